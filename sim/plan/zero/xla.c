/* Zero 3 as a compiler lays it out: each weight is gathered for its own matmul, and each gradient
 * scattered as it appears. The scheduler starts them early, as far as memory allows. */
#include "core/integers.h"
#include "plan/zero/groups.h"
#include "plan/zero/schemes.h"

enum { WINDOW_ELEMENTS = 1000000000 }; /* an estimate, and DeepSpeed's limit for the same purpose */

static void form_tensor_groups(SimBuilder *builder, const SimGrid *grid, GPtrArray *tensors)
{
    gint64 n_shards = sim_builder_size(builder, grid->shard);
    SimParameterGroup model = {grid, .time = SIM_REDUCE_IN_EVERY_PASS,
                               .collective = SIM_REDUCE_SCATTER};
    sim_sort_by_gradient(tensors);
    for (guint i = 0; i < tensors->len; i++) {
        model.elements = sim_round_up(sim_rank_tensor(tensors, i)->elements, n_shards);
        sim_shard_group(builder, sim_add_tensor_group(builder, tensors->pdata[i], model));
    }
}

/* Two layers are kept under way in each direction, or of large layers as little as a half. */
static void form_groups(SimBuilder *builder)
{
    gint64 layer = sim_largest_layer_elements(builder, FALSE);
    gint64 window = CLAMP(WINDOW_ELEMENTS, layer / 2, 2 * layer);
    builder->scheme.max_reducing = builder->scheme.prefetch = builder->scheme.max_live = window;
    sim_for_each_grid(builder, FALSE, form_tensor_groups);
}

const SimShardingScheme sim_scheme_xla = {form_groups, .is_fsdp = TRUE};
