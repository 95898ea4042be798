/* Zero 3 as a compiler lays it out: each weight is gathered for its own matmul, and each gradient
 * scattered as it appears. The scheduler starts them early, as far as memory allows. */
#include "core/integers.h"
#include "core/units.h"
#include "plan/zero/groups.h"
#include "plan/zero/schemes.h"
#include "shard/lowering.h"

enum { WINDOW_ELEMENTS = 1000000000 }; /* an estimate, and DeepSpeed's limit for the same purpose */

static void form_tensor_groups(SimBuilder *builder, const SimGrid *grid, GPtrArray *tensors)
{
    gint64 n_shards = sim_builder_size(builder, grid->shard);
    sim_sort_by_gradient(tensors);
    for (guint i = 0; i < tensors->len; i++) {
        SimRankTensor *tensor = tensors->pdata[i];
        SimParameterGroup *group = sim_add_group(
            builder, (SimParameterGroup){.grid = grid,
                                         .elements = sim_round_up(tensor->elements, n_shards),
                                         .time = SIM_REDUCE_IN_EVERY_PASS,
                                         .collective = SIM_REDUCE_SCATTER,
                                         .is_transient = TRUE});
        sim_group_add_tensor(group, tensor);
        sim_builder_set_elements(builder, group->gradients, group->elements);
        sim_count_states(builder, group->elements, group->elements / n_shards);
    }
}

static void form_groups(SimBuilder *builder)
{
    sim_for_each_grid(builder, FALSE, form_tensor_groups);
}

/* One rank's part of the largest layer, before it is sharded. */
static gint64 layer_elements(const SimJob *job)
{
    const GPtrArray *units = job->model->units;
    gint64 largest = 0;
    const SimGraph *previous = NULL;
    for (guint unit = 1; unit + 1 < units->len; previous = units->pdata[unit++]) {
        if (units->pdata[unit] == previous)
            continue;
        g_autoptr(SimLocalGraph) local =
            sim_start_lowering(units->pdata[unit], &job->layout, job->runtime, 0);
        gint64 elements = 0;
        for (guint i = 0; i < local->parameters->len; i++) {
            const SimLocalParameter *parameter =
                &g_array_index(local->parameters, SimLocalParameter, i);
            elements += parameter->rows * parameter->row_elements;
        }
        largest = MAX(largest, elements);
    }
    return largest;
}

/* Two layers are kept under way in each direction, or of large layers as little as a half. */
SimShardingScheme sim_scheme_xla(const SimJob *job)
{
    gint64 layer = layer_elements(job);
    gint64 window = CLAMP(WINDOW_ELEMENTS, layer / 2, 2 * layer);
    return (SimShardingScheme){
        .form_groups = form_groups,
        .is_fsdp = TRUE,
        .max_reducing = window,
        .prefetch = window,
        .max_live = window,
    };
}
