#include "shard/local.h"

#include <string.h>

#include "shard/context.h"
#include "shard/launches.h"
#include "shard/split.h"

/* An input in the placement and type that a kernel needs. */
typedef struct {
    gint tensor, source;
    SimPlacement placement;
    SimDtype dtype;
    gint value;
    gboolean lasts; /* beyond the nodes of one origin */
} Copy;

typedef struct {
    SimLocalGraph *local;
    SimPhase phase;
    const gboolean *is_kept;
    const SimNode *node; /* that is being lowered */
} Lowering;

gboolean sim_value_set_has(const SimValueSet *set, gint value)
{
    for (guint i = 0; i < set->n_values; i++) {
        if (set->values[i] == value)
            return TRUE;
    }
    return FALSE;
}

void sim_value_set_add(SimValueSet *set, gint value)
{
    if (value == SIM_NO_VALUE || sim_value_set_has(set, value))
        return;
    g_assert(set->n_values < SIM_MAX_LOCAL_OPERANDS);
    set->values[set->n_values++] = value;
}

gboolean sim_local_op_feeds(const SimLocalOp *producer, const SimLocalOp *consumer)
{
    for (guint i = 0; i < producer->writes.n_values; i++) {
        if (sim_value_set_has(&consumer->reads, producer->writes.values[i]))
            return TRUE;
    }
    return FALSE;
}

gint sim_local_add_value(SimLocalGraph *local, SimValue value)
{
    return (gint)g_array_append_val(local->values, value)->len - 1;
}

static gint add_value(SimLocalGraph *local, const char *name, SimMemoryKind kind, gint64 size_bytes,
                      SimDtype dtype)
{
    return sim_local_add_value(local, (SimValue){name, kind, size_bytes, .dtype = dtype});
}

static gint add_placed_value(SimLocalGraph *local, gint tensor, const SimPlacement *placement)
{
    const SimTensor *whole = sim_graph_tensor(local->graph, tensor);
    guint n_parts = sim_mesh_size(&local->layout->mesh, sim_placement_split_axes(placement));
    gint64 size_bytes =
        sim_graph_elements(local->graph, tensor) / n_parts * sim_dtype_bytes(whole->dtype);
    return add_value(local, whole->name, SIM_MEMORY_ACTIVATIONS, size_bytes, whole->dtype);
}

static const char *suffixed(const char *name, const char *suffix)
{
    g_autofree char *joined = g_strconcat(name, ".", suffix, NULL);
    return g_intern_string(joined);
}

/* On a named mesh nobody asked for a collective, so its name says what did. */
static const char *name_collective(const Lowering *lowering, const char *tensor,
                                   SimCollective collective)
{
    const char *name = suffixed(tensor, sim_collective_names[collective]);
    g_autofree char *caused = g_strconcat(name, " for ", lowering->node->name, NULL);
    return lowering->local->workload->parallel.mesh.is_given ? g_intern_string(caused) : name;
}

/* Returns the value in its new placement. The larger side of a collective is a communication
 * buffer. */
static gint move(const Lowering *lowering, gint tensor, gint value, const SimPlacement *from,
                 const SimPlacement *to)
{
    SimLocalGraph *local = lowering->local;
    const char *name = sim_graph_tensor(local->graph, tensor)->name;
    SimTensorRole role = sim_graph_tensor(local->graph, tensor)->role;
    gint64 total_bytes = sim_graph_elements(local->graph, tensor) *
                         sim_dtype_bytes(sim_local_value(local, value)->dtype);
    SimReshard reshard = sim_reshard(&local->layout->mesh, from, to);

    for (guint i = 0; i < reshard.n_steps; i++) {
        const SimReshardStep *step = &reshard.steps[i];
        SimLocalOp op = {
            .name = name_collective(lowering, name, step->collective),
            .phase = lowering->phase,
            .axes = step->axes,
            .collective = step->collective,
            .message_bytes = sim_reshard_step_bytes(step, total_bytes),
        };
        op.moves_weights = role == SIM_TENSOR_PARAMETER;
        op.is_async = role != SIM_TENSOR_ACTIVATION && local->workload->runtime.overlap.dp;
        sim_value_set_add(&op.reads, value);
        if (step->collective == SIM_REDUCE_SCATTER)
            sim_local_value(local, value)->kind = SIM_MEMORY_COMMUNICATION;
        if (step->collective != SIM_ALL_REDUCE) {
            gboolean grows = step->collective == SIM_ALL_GATHER &&
                             (role != SIM_TENSOR_ACTIVATION ||
                              !sim_graph_tensor(local->graph, tensor)->stays_gathered);
            value =
                add_value(local, grows ? op.name : name,
                          grows ? SIM_MEMORY_COMMUNICATION : SIM_MEMORY_ACTIVATIONS,
                          total_bytes / step->n_parts_after, sim_local_value(local, value)->dtype);
        }
        sim_value_set_add(&op.writes, value);
        g_array_append_val(local->ops, op);
    }
    return value;
}

static gint cast_to_fp8(const Lowering *lowering, const SimTensor *tensor, gint value)
{
    SimLocalGraph *local = lowering->local;
    gint64 size_bytes = sim_local_value(local, value)->size_bytes;
    gint64 elements = size_bytes / sim_dtype_bytes(tensor->dtype);
    SimLocalOp op = {
        .name = suffixed(tensor->name, "cast"),
        .phase = lowering->phase,
        .kernel = {SIM_FUNCTION_COPY, tensor->dtype, .traffic_bytes = elements * SIM_FP8_CAST_BYTES,
                   .block = {1, elements, 0}},
    };
    gint cast = add_value(local, op.name, SIM_MEMORY_ACTIVATIONS, elements, SIM_FP8);
    sim_value_set_add(&op.reads, value);
    sim_value_set_add(&op.writes, cast);
    g_array_append_val(local->ops, op);
    return cast;
}

/* Weights are cast to fp8 once a step, with the update, so here only activations are. */
static SimDtype operand_dtype(const SimNode *node, const SimTensor *tensor)
{
    return node->dtype == SIM_FP8 ? SIM_FP8 : tensor->dtype;
}

/* The value that a kernel reads for @input, gathering and casting it on first use. */
static gint fetch(const Lowering *lowering, const SimNode *node, const SimSplit *split,
                  const SimOperand *input)
{
    SimLocalGraph *local = lowering->local;
    const SimTensor *tensor = sim_graph_tensor(local->graph, input->tensor);
    gint source = local->value_of_tensor[input->tensor];
    if (source == SIM_NO_VALUE)
        return source;

    SimPlacement resting = sim_layout_place(local->layout, local->graph, input->tensor);
    Copy wanted = {input->tensor,
                   source,
                   sim_split_place(split, input, FALSE),
                   operand_dtype(node, tensor),
                   source,
                   tensor->stays_gathered ||
                       (local->keeps_gradient_copies && tensor->gradient_of != SIM_NO_TENSOR)};
    for (guint i = 0; i < local->copies->len; i++) {
        const Copy *copy = &g_array_index(local->copies, Copy, i);
        if (memcmp(copy, &wanted, offsetof(Copy, value)) == 0)
            return copy->value;
    }
    if (wanted.dtype != tensor->dtype && tensor->role == SIM_TENSOR_ACTIVATION)
        wanted.value = cast_to_fp8(lowering, tensor, wanted.value);
    wanted.value = move(lowering, input->tensor, wanted.value, &resting, &wanted.placement);
    g_array_append_val(local->copies, wanted);
    return wanted.value;
}

static void read_inputs(const Lowering *lowering, const SimNode *node, const SimSplit *split,
                        SimLocalOp *op)
{
    for (guint i = 0; i < node->n_inputs; i++) {
        const SimTensor *tensor = sim_graph_tensor(lowering->local->graph, node->inputs[i].tensor);
        gint value = fetch(lowering, node, split, &node->inputs[i]);
        if (value == SIM_NO_VALUE || sim_value_set_has(&op->reads, value))
            continue;
        sim_value_set_add(&op->reads, value);
        /* A lookup reads only the rows that it writes. */
        const SimOperand *touched = node->kind == SIM_NODE_EMBEDDING && !node->is_backward
                                        ? node->outputs
                                        : &node->inputs[i];
        op->kernel.traffic_bytes += sim_split_elements(split, touched, SIM_MAX_RANK) *
                                    sim_dtype_bytes(operand_dtype(node, tensor));
    }
}

/* A result, between its kernel and its resting placement. */
typedef struct {
    gint tensor, value;
    SimPlacement placement;
} Result;

static SimLocalParameter *parameter_of_gradient(const SimLocalGraph *local, gint gradient,
                                                gint *value)
{
    guint index =
        (guint)local->value_of_tensor[sim_graph_tensor(local->graph, gradient)->gradient_of] / 2;
    *value = sim_gradient_value(index);
    return &g_array_index(local->parameters, SimLocalParameter, index);
}

/* Sums over the data-parallel axes and tp are left to the planner. A gradient that needs no more
 * than a sum accumulates where it rests, with a read and a write. */
static Result write_parameter_gradient(SimLocalGraph *local, Result result, SimLocalOp *op)
{
    SimLocalParameter *parameter = parameter_of_gradient(local, result.tensor, &result.value);
    parameter->partial =
        result.placement.partial & (local->layout->grids[parameter->grid].data | local->layout->tp);
    result.placement.partial &= ~parameter->partial;
    SimPlacement resting = sim_layout_place(local->layout, local->graph, result.tensor);
    SimReshard reshard = sim_reshard(&local->layout->mesh, &result.placement, &resting);
    if (reshard.n_steps > (reshard.n_steps > 0 && reshard.steps[0].collective == SIM_ALL_REDUCE) ||
        (reshard.n_steps > 0 &&
         sim_placement_split_axes(&result.placement) != sim_placement_split_axes(&resting)))
        result.value = add_placed_value(local, result.tensor, &result.placement);
    if (!sim_workload_packs_gradients(local->workload))
        op->kernel.traffic_bytes += sim_local_value(local, result.value)->size_bytes;
    return result;
}

static void write_outputs(SimLocalGraph *local, const SimNode *node, const SimSplit *split,
                          SimLocalOp *op, GArray *results)
{
    for (guint i = 0; i < node->n_outputs; i++) {
        const SimOperand *output = &node->outputs[i];
        Result result = {output->tensor, .placement = sim_split_place(split, output, TRUE)};
        if (sim_graph_tensor(local->graph, output->tensor)->role == SIM_TENSOR_PARAMETER_GRADIENT)
            result = write_parameter_gradient(local, result, op);
        else
            result.value = add_placed_value(local, output->tensor, &result.placement);
        sim_value_set_add(&op->writes, result.value);
        op->kernel.traffic_bytes += sim_local_value(local, result.value)->size_bytes;
        g_array_append_val(results, result);
    }
}

static void settle_result(const Lowering *lowering, const Result *result)
{
    SimLocalGraph *local = lowering->local;
    SimPlacement resting = sim_layout_place(local->layout, local->graph, result->tensor);
    gint value = move(lowering, result->tensor, result->value, &result->placement, &resting);
    if (sim_graph_tensor(local->graph, result->tensor)->role == SIM_TENSOR_PARAMETER_GRADIENT) {
        gint gradient = SIM_NO_VALUE;
        parameter_of_gradient(local, result->tensor, &gradient);
        if (value != gradient) /* the last collective delivers it */
            sim_value_set_add(&sim_local_op(local, local->ops->len - 1)->writes, gradient);
    } else if (lowering->is_kept == NULL || !lowering->is_kept[result->tensor])
        local->value_of_tensor[result->tensor] = value;
}

/* "q.wgrad" and "k.wgrad" make "q+k.wgrad". */
static const char *joined_name(const char *first, const char *second)
{
    g_autofree char *name = g_strdup_printf("%.*s+%s", (int)strcspn(first, "."), first, second);
    return g_intern_string(name);
}

/* One kernel for @nodes. Einsums that share their result join along k, others along n. */
static void lower_kernel(Lowering *lowering, SimNode *const *nodes, guint n_nodes)
{
    SimLocalGraph *local = lowering->local;
    g_autoptr(GArray) results = g_array_new(FALSE, FALSE, sizeof(Result));

    SimLocalOp op = {.name = nodes[0]->name, .phase = lowering->phase};
    lowering->node = nodes[0];

    for (guint i = 0; i < n_nodes; i++) {
        SimSplit split = sim_split_choose(local->layout, local->graph, nodes[i]);
        SimKernel kernel = sim_split_kernel(&split, local->graph, nodes[i],
                                            local->workload->runtime.kernels.attention);
        gboolean shares_result =
            i > 0 && nodes[i]->outputs[0].tensor == nodes[0]->outputs[0].tensor;
        if (i == 0) {
            op.kernel = kernel;
        } else {
            op.name = joined_name(op.name, nodes[i]->name);
            op.kernel.matmul.k += shares_result ? kernel.matmul.k : 0;
            op.kernel.matmul.n += shares_result ? 0 : kernel.matmul.n;
        }
        read_inputs(lowering, nodes[i], &split, &op);
        if (!shares_result)
            write_outputs(local, nodes[i], &split, &op, results);
    }
    if (nodes[0]->kind == SIM_NODE_ATTENTION && local->layout->cp != 0 &&
        local->workload->parallel.cp_exchange != SIM_EXCHANGE_ALL_TO_ALL)
        sim_append_context_attention(local, op);
    else
        sim_append_launches(local, nodes[0], op);
    for (guint i = 0; i < results->len; i++)
        settle_result(lowering, &g_array_index(results, Result, i));
}

static void lower_move(const Lowering *lowering, const SimNode *node)
{
    SimLocalGraph *local = lowering->local;
    gint input = node->inputs[0].tensor;
    Result result = {node->outputs[0].tensor, .value = local->value_of_tensor[input]};
    result.placement = sim_layout_place(local->layout, local->graph,
                                        node->kind == SIM_NODE_MOVE ? input : result.tensor);
    settle_result(lowering, &result);
}

static void drop_passing_copies(GArray *copies)
{
    for (guint i = copies->len; i-- > 0;) {
        if (!g_array_index(copies, Copy, i).lasts)
            g_array_remove_index_fast(copies, i);
    }
}

/* All inputs are fetched first, so that a later kernel's gather can run beside an earlier kernel.
 */
static void lower_origin(Lowering *lowering, SimNode *const *nodes, guint n_nodes)
{
    lowering->node = nodes[0];
    if (nodes[0]->kind == SIM_NODE_MOVE || nodes[0]->kind == SIM_NODE_VIEW) {
        lower_move(lowering, nodes[0]);
        return;
    }
    drop_passing_copies(lowering->local->copies);
    for (guint i = 0; i < n_nodes; i++) {
        SimSplit split =
            sim_split_choose(lowering->local->layout, lowering->local->graph, nodes[i]);
        lowering->node = nodes[i];
        for (guint input = 0; input < nodes[i]->n_inputs; input++)
            fetch(lowering, nodes[i], &split, &nodes[i]->inputs[input]);
    }
    for (guint start = 0, end = 0; start < n_nodes; start = end) {
        for (end = start + 1; end < n_nodes && nodes[end]->joins_previous;)
            end++;
        lower_kernel(lowering, nodes + start, end - start);
    }
}

void sim_local_graph_append(SimLocalGraph *local, const GPtrArray *nodes, SimPhase phase,
                            const gboolean *is_kept)
{
    Lowering lowering = {local, phase, is_kept, NULL};
    SimNode *const *list = (SimNode *const *)nodes->pdata;
    for (guint start = 0, end = 0; start < nodes->len; start = end) {
        for (end = start + 1; end < nodes->len && list[end]->origin == list[start]->origin;)
            end++;
        lower_origin(&lowering, list + start, end - start);
    }
}

static gint add_parameter(SimLocalGraph *local, gint index)
{
    const SimTensor *tensor = sim_graph_tensor(local->graph, index);
    SimPlacement resting = sim_layout_place(local->layout, local->graph, index);
    SimLocalParameter parameter = {1, 1, .tensor = tensor,
                                   .grid = tensor->is_expert ? local->layout->n_grids - 1
                                                             : SIM_GRID_DENSE};
    for (guint dim = 0; tensor->shape[dim] != '\0'; dim++)
        *(dim < tensor->n_row_dims ? &parameter.rows : &parameter.row_elements) *=
            sim_graph_dim(local->graph, tensor->shape[dim])->extent /
            sim_mesh_size(&local->layout->mesh, resting.dims[dim]);
    g_array_append_val(local->parameters, parameter);

    gint64 elements = parameter.rows * parameter.row_elements;
    SimDtype gradient_dtype = sim_workload_packs_gradients(local->workload)
                                  ? tensor->dtype
                                  : local->workload->runtime.grad_dtype;
    gint weights = add_value(local, tensor->name, SIM_MEMORY_WEIGHTS,
                             elements * sim_dtype_bytes(tensor->dtype), tensor->dtype);
    add_value(local, tensor->name, SIM_MEMORY_GRADIENTS, elements * sim_dtype_bytes(gradient_dtype),
              gradient_dtype);
    return weights;
}

SimLocalGraph *sim_local_graph_new(const SimWorkload *workload, const SimLayout *layout,
                                   const SimGraph *graph)
{
    SimLocalGraph *local = g_new(SimLocalGraph, 1);
    *local = (SimLocalGraph){
        .workload = workload,
        .layout = layout,
        .graph = graph,
        .values = g_array_new(FALSE, FALSE, sizeof(SimValue)),
        .ops = g_array_new(FALSE, FALSE, sizeof(SimLocalOp)),
        .parameters = g_array_new(FALSE, FALSE, sizeof(SimLocalParameter)),
        .value_of_tensor = g_new(gint, graph->tensors->len),
        .copies = g_array_new(FALSE, FALSE, sizeof(Copy)),
    };
    for (gint tensor = 0; tensor < (gint)graph->tensors->len; tensor++)
        local->value_of_tensor[tensor] =
            sim_graph_tensor(graph, tensor)->role == SIM_TENSOR_PARAMETER
                ? add_parameter(local, tensor)
                : SIM_NO_VALUE;
    for (gint tensor = 0; tensor < (gint)graph->tensors->len; tensor++) {
        if (tensor != graph->input && tensor != graph->output_gradient &&
            !sim_graph_tensor(graph, tensor)->is_argument)
            continue;
        SimPlacement resting = sim_layout_place(layout, graph, tensor);
        local->value_of_tensor[tensor] = add_placed_value(local, tensor, &resting);
    }
    return local;
}

void sim_local_graph_free(SimLocalGraph *local)
{
    g_array_unref(local->values);
    g_array_unref(local->ops);
    g_array_unref(local->parameters);
    g_array_unref(local->copies);
    g_free(local->value_of_tensor);
    g_free(local);
}
