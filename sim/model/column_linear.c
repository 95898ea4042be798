#include "model/column_linear.h"

#include <string.h>

/* Experts have their tokens from the dispatch, and a latent's projection is not split. */
static gboolean takes_own_input(const SimWorkload *workload, const SimLinear *layer)
{
    return workload->runtime.habits.copies_tp_inputs && workload->parallel.tp > 1 &&
           workload->runtime.precision != SIM_FP8 && layer->experts == NULL &&
           strchr(layer->shape, 'S') == NULL;
}

/* Paddle's ColumnParallelLinear saves a copy of its input, except where it overlaps its backward
 * all-reduce. With sequence parallelism the gather is that copy. */
static gint own_input(const SimUnitBuilder *unit, const char *layer_name, gint input)
{
    gboolean gathers = unit->workload->parallel.sequence_parallel;
    if (!gathers && unit->workload->runtime.habits.async_tp_backward)
        return input;
    g_autofree char *name = g_strconcat(layer_name, "_input", NULL);
    gint own = sim_layer_map(unit->graph, gathers ? SIM_NODE_VIEW : SIM_NODE_CAST, name, input,
                             SIM_NO_TENSOR);
    sim_graph_tensor(unit->graph, own)->stays_gathered =
        sim_graph_tensor(unit->graph, input)->stays_gathered;
    return own;
}

/* Projections behind one gather also share one reduce-scatter, so they count as one matmul. */
static gboolean shares_gather(const SimWorkload *workload)
{
    return workload->parallel.tp > 1 && workload->parallel.sequence_parallel &&
           !workload->runtime.habits.copies_tp_inputs;
}

gint sim_column_linear(const SimUnitBuilder *unit, gint input, SimLinear layer, gboolean is_fused)
{
    layer.joins_previous = layer.joins_previous && (is_fused || shares_gather(unit->workload));
    if (layer.joins_previous)
        input = sim_layer_last(unit->graph)->inputs[0].tensor;
    else if (takes_own_input(unit->workload, &layer))
        input = own_input(unit, layer.name, input);
    return sim_unit_linear(unit, input, layer);
}
