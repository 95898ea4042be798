/* Plain autograd where nothing is reduced: each gradient is a tensor of its own, which comes with
 * the first backward pass and goes with the update. */
#include "plan/zero/groups.h"
#include "plan/zero/schemes.h"

static void form_tensor_groups(SimBuilder *builder, const SimGrid *grid, GPtrArray *tensors)
{
    SimParameterGroup model = {grid, .collective = SIM_REDUCE_SCATTER,
                               .time = builder->steps_in_backward ? SIM_REDUCE_IN_EVERY_PASS
                                                                  : SIM_REDUCE_AFTER_PASSES};
    sim_sort_by_gradient(tensors);
    for (guint i = 0; i < tensors->len; i++) {
        model.elements = sim_rank_tensor(tensors, i)->elements;
        sim_add_tensor_group(builder, tensors->pdata[i], model);
        sim_count_states(builder, model.elements, model.elements);
    }
}

static void form_groups(SimBuilder *builder)
{
    sim_for_each_grid(builder, FALSE, form_tensor_groups);
}

const SimShardingScheme sim_scheme_autograd = {form_groups, .blocks_reductions = TRUE,
                                               .has_own_gradients = TRUE};
