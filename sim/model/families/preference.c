#include "model/families/preference.h"

static SimBlock as_reference(SimBlock block, gboolean shares_weights)
{
    for (guint i = 0; i < SIM_MAX_PORTS; i++) {
        if (block.inputs[i] != NULL)
            block.inputs[i] = sim_join_name("reference_", block.inputs[i]);
        if (block.outputs[i] != NULL)
            block.outputs[i] = sim_join_name("reference_", block.outputs[i]);
    }
    block.is_frozen = block.is_reference = TRUE;
    block.reuses_weights |= shares_weights;
    return block;
}

/* The model goes first, as in TRL, so its logits are still held when the reference makes its own.
 */
void sim_add_reference_model(SimModelSpec *spec, gboolean shares_weights)
{
    g_autoptr(GArray) units = NULL;
    g_autoptr(GArray) blocks = NULL;
    sim_spec_take_apart(spec, &units, &blocks);
    for (guint i = 0; i < units->len; i++) {
        SimModelUnit unit = g_array_index(units, SimModelUnit, i);
        const SimBlock *own = &g_array_index(blocks, SimBlock, unit.first_block);
        sim_spec_reopen_unit(spec, unit);
        for (guint block = 0; block < unit.n_blocks; block++)
            sim_spec_add_block(spec, own[block]);
        for (guint block = 0; block < unit.n_blocks; block++)
            sim_spec_add_block(spec, as_reference(own[block], shares_weights));
    }
}
