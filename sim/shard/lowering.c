#include "shard/lowering.h"

#include <string.h>

#include "core/job/precision.h"
#include "shard/context.h"
#include "shard/embedding/lookups.h"
#include "shard/launches.h"
#include "shard/parameters.h"
#include "shard/split.h"

/* An input in the placement and type that a kernel needs. */
typedef struct {
    guint tensor;
    gint source;
    SimPlacement placement;
    SimDtype dtype;
    gint value;
    gboolean lasts; /* beyond the nodes that share their inputs */
} Copy;

typedef struct {
    SimLocalGraph *local;
    const gboolean *is_kept;
    const SimNode *node; /* that is being lowered */
} Lowering;

/* A result, between its kernel and its resting placement. */
typedef struct {
    const SimTensor *tensor;
    gint value;
    SimPlacement placement;
} Result;

static gint add_value(SimLocalGraph *local, const char *name, SimMemoryKind kind, gint64 size_bytes,
                      SimDtype dtype)
{
    return sim_local_add_value(local, (SimValue){name, kind, size_bytes, .dtype = dtype});
}

/* As if all ranks had this one's share. */
static gint64 count_elements(const SimLocalGraph *local, const SimTensor *tensor)
{
    gint64 elements = 1;
    for (guint dim = 0; dim < tensor->shape.rank; dim++)
        elements *= sim_class_extent(&tensor->shape.dims[dim], local->rank_class);
    return elements;
}

static gint64 count_placed(const SimLocalGraph *local, const SimTensor *tensor,
                           const SimPlacement *placement)
{
    return count_elements(local, tensor) /
           sim_mesh_size(&local->layout->mesh, sim_placement_split_axes(placement));
}

static gint64 placed_bytes(const SimLocalGraph *local, const SimTensor *tensor,
                           const SimPlacement *placement)
{
    return sim_tensor_bytes(local->runtime, tensor->dtype, count_placed(local, tensor, placement));
}

/* What @elements of @tensor take in @dtype. A gradient with block scales has two casts that are
 * both read at once: one for the input's gradient, and one for the weights'. */
static gint64 value_bytes(const SimLocalGraph *local, const SimTensor *tensor, SimDtype dtype,
                          gint64 elements)
{
    gboolean has_two = tensor->gradient_of != NULL && sim_has_block_scales(local->runtime, dtype);
    return (has_two ? 2 : 1) * sim_tensor_bytes(local->runtime, dtype, elements);
}

static gint add_placed_value(SimLocalGraph *local, const SimTensor *tensor,
                             const SimPlacement *placement)
{
    return add_value(local, tensor->name,
                     tensor->is_weight_copy ? SIM_MEMORY_WEIGHTS : SIM_MEMORY_ACTIVATIONS,
                     placed_bytes(local, tensor, placement), tensor->dtype);
}

/* On a named mesh nobody asked for a collective, so its name says what did. */
static const char *name_collective(const Lowering *lowering, const char *tensor,
                                   SimCollective collective)
{
    const char *name = sim_format_name("%s.%s", tensor, sim_collective_names[collective]);
    gboolean names_cause = lowering->local->layout->parallel->mesh.is_given;
    return names_cause ? sim_format_name("%s for %s", name, lowering->node->name) : name;
}

/* Returns the value in its new placement. The larger side of a collective is a communication
 * buffer. Where ranks have unequal shares, an all-to-all has the size of the largest. */
static gint move(const Lowering *lowering, const SimTensor *tensor, gint value,
                 const SimPlacement *from, const SimPlacement *to)
{
    SimLocalGraph *local = lowering->local;
    SimDtype dtype = sim_local_value(local, value)->dtype;
    gboolean is_activation = tensor->role == SIM_TENSOR_ACTIVATION;
    SimReshard reshard = sim_reshard(&local->layout->mesh, from, to);
    for (const SimReshardStep *step = reshard.steps; step < reshard.steps + reshard.n_steps;
         step++) {
        gint64 own_total_bytes = value_bytes(local, tensor, dtype, count_elements(local, tensor));
        SimLocalOp op = {
            .name = name_collective(lowering, tensor->name, step->collective),
            .kind = SIM_OP_COLLECTIVE,
            .axes = step->axes,
            .collective = step->collective,
            .message_bytes = sim_reshard_step_bytes(
                step, value_bytes(local, tensor, dtype, sim_elements(tensor))),
            .own_bytes = sim_reshard_step_bytes(step, own_total_bytes),
            .moves_weights = tensor->role == SIM_TENSOR_PARAMETER,
            .is_async = !is_activation && local->runtime->overlap.dp,
            .reads = SIM_VALUES(value),
        };
        if (step->collective != SIM_ALL_TO_ALL)
            op.message_bytes = op.own_bytes;
        if (step->collective == SIM_REDUCE_SCATTER)
            sim_local_value(local, value)->kind = SIM_MEMORY_COMMUNICATION;
        if (step->collective != SIM_ALL_REDUCE) {
            gboolean grows =
                step->collective == SIM_ALL_GATHER && !(is_activation && tensor->stays_gathered);
            value = add_value(local, grows ? op.name : tensor->name,
                              grows ? SIM_MEMORY_COMMUNICATION : SIM_MEMORY_ACTIVATIONS,
                              own_total_bytes / step->n_parts_after, dtype);
        }
        op.writes = SIM_VALUES(value);
        sim_local_append(local, op);
    }
    return value;
}

static gint quantize(SimLocalGraph *local, const SimTensor *tensor, gint value, SimDtype dtype)
{
    gint64 elements = (gint64)((double)sim_local_value(local, value)->size_bytes /
                               sim_element_bytes(tensor->dtype));
    const char *name = sim_join_name(tensor->name, ".cast");
    gint cast = add_value(local, name, SIM_MEMORY_ACTIVATIONS,
                          value_bytes(local, tensor, dtype, elements), dtype);
    SimKernel kernel = sim_flat_kernel(SIM_FUNCTION_COPY, sim_dtype_stored(tensor->dtype), elements,
                                       sim_cast_traffic_bytes(local->runtime, dtype, elements));
    sim_local_append_kernel(local, name, kernel, SIM_VALUES(value), cast);
    return cast;
}

/* Quantized weights are widened for each matmul, and dropped after it. */
static gint dequantize(SimLocalGraph *local, const SimTensor *tensor, gint value,
                       const SimPlacement *resting)
{
    gint64 elements = count_placed(local, tensor, resting);
    const char *name = sim_join_name(tensor->name, ".widen");
    gint64 size_bytes = sim_array_bytes(tensor->dtype, elements);
    gint wide = add_value(local, name, SIM_MEMORY_ACTIVATIONS, size_bytes, tensor->dtype);
    SimKernel kernel = sim_flat_kernel(SIM_FUNCTION_COPY, tensor->dtype, elements,
                                       sim_stored_bytes(tensor, elements) + size_bytes);
    sim_local_append_kernel(local, name, kernel, SIM_VALUES(value), wide);
    return wide;
}

/* Weights are quantized once a step, with the update, so here only activations are. Attention reads
 * its own results back as it wrote them. */
static SimDtype operand_dtype(const SimNode *node, const SimTensor *tensor)
{
    gboolean is_as_written = node->kind == SIM_NODE_ATTENTION && tensor->gradient_of == NULL;
    return sim_dtype_is_quantized(node->dtype) && !is_as_written ? node->dtype : tensor->dtype;
}

/* The value that a kernel reads for @input, gathering and casting it on first use. */
static gint fetch(const Lowering *lowering, const SimNode *node, const SimSplit *split,
                  const SimOperand *input)
{
    SimLocalGraph *local = lowering->local;
    const SimTensor *tensor = input->tensor;
    gint source = local->value_of_tensor[tensor->index];
    if (source == SIM_NO_VALUE)
        return source;

    Copy wanted = {
        .tensor = tensor->index,
        .source = source,
        .placement = sim_split_place(split, input, FALSE),
        .dtype = operand_dtype(node, tensor),
        .value = source,
        .lasts =
            tensor->stays_gathered || (local->keeps_gradient_copies && tensor->gradient_of != NULL),
    };
    for (guint i = 0; i < local->copies->len; i++) {
        const Copy *copy = &g_array_index(local->copies, Copy, i);
        if (memcmp(copy, &wanted, offsetof(Copy, value)) == 0)
            return copy->value;
    }

    SimPlacement resting = sim_layout_place(local->layout, tensor);
    guint n_ops = local->ops->len;
    gboolean is_cast = wanted.dtype != tensor->dtype && tensor->role == SIM_TENSOR_ACTIVATION;
    gboolean is_cast_last = (local->parts & SIM_PART_EXPERTS) != 0; /* the dispatcher gathers */
    if (tensor->storage.scale_group > 0)
        wanted.value = dequantize(local, tensor, wanted.value, &resting);
    if (is_cast && !is_cast_last)
        wanted.value = quantize(local, tensor, wanted.value, wanted.dtype);
    wanted.value = move(lowering, tensor, wanted.value, &resting, &wanted.placement);
    if (is_cast && is_cast_last)
        wanted.value = quantize(local, tensor, wanted.value, wanted.dtype);
    if (local->ops->len > n_ops)
        g_array_append_val(local->copies, wanted);
    return wanted.value;
}

/* A kernel reads a value once, unless it has views of different parts. */
static void read_inputs(const Lowering *lowering, const SimNode *node, const SimSplit *split,
                        SimLocalOp *op)
{
    for (guint i = 0; i < node->n_inputs; i++) {
        const SimTensor *tensor = node->inputs[i].tensor;
        gint value = fetch(lowering, node, split, &node->inputs[i]);
        gboolean is_read = sim_value_set_has(&op->reads, value) &&
                           (node->joins_previous || tensor->alias_of == NULL);
        if (value == SIM_NO_VALUE || is_read)
            continue;
        sim_value_set_add(&op->reads, value);
        op->kernel.traffic_bytes += sim_array_bytes(operand_dtype(node, tensor),
                                                    sim_node_count_read(node, &split->share, i));
    }
}

static guint parameter_of_gradient(const SimLocalGraph *local, const SimTensor *gradient)
{
    return (guint)local->value_of_tensor[gradient->gradient_of->index] / 2;
}

/* Sums over the data-parallel axes and tp are left to the planner. A gradient that needs no more
 * than a sum accumulates where it rests, with a read and a write. */
static void write_parameter_gradient(SimLocalGraph *local, Result *result, SimLocalOp *op)
{
    const SimLayout *layout = local->layout;
    guint index = parameter_of_gradient(local, result->tensor);
    SimLocalParameter *parameter = &g_array_index(local->parameters, SimLocalParameter, index);
    SimPlacement resting = sim_layout_place(layout, result->tensor);

    /* A rank that traded its tokens for some of the heads has zeros for the other heads. */
    for (guint dim = 0; dim < SIM_MAX_RANK; dim++) {
        SimAxes traded = result->placement.dims[dim] & layout->cp & ~resting.dims[dim];
        result->placement.dims[dim] &= ~traded;
        result->placement.partial |= traded;
    }
    parameter->partial =
        result->placement.partial & (layout->grids[parameter->grid].data | layout->tp);
    result->placement.partial &= ~parameter->partial;

    SimReshard reshard = sim_reshard(&layout->mesh, &result->placement, &resting);
    gboolean rests =
        reshard.n_steps == 0 ||
        (reshard.n_steps == 1 && reshard.steps[0].collective == SIM_ALL_REDUCE &&
         sim_placement_split_axes(&result->placement) == sim_placement_split_axes(&resting));
    result->value = rests ? sim_gradient_value(index)
                          : add_placed_value(local, result->tensor, &result->placement);
    gint64 n_passes = sim_writes_gradients_anew(layout->parallel, local->runtime) ? 1 : 2;
    op->kernel.traffic_bytes += n_passes * sim_local_value(local, result->value)->size_bytes;
}

static void write_outputs(SimLocalGraph *local, const SimNode *node, const SimSplit *split,
                          SimLocalOp *op, GArray *results)
{
    for (const SimOperand *output = node->outputs; output < node->outputs + node->n_outputs;
         output++) {
        const SimTensor *tensor = output->tensor;
        Result result = {tensor, .placement = sim_split_place(split, output, TRUE)};
        if (tensor->role == SIM_TENSOR_PARAMETER_GRADIENT) {
            write_parameter_gradient(local, &result, op);
        } else {
            result.value = tensor->alias_of != NULL
                               ? local->value_of_tensor[tensor->alias_of->index]
                               : add_placed_value(local, tensor, &result.placement);
            op->kernel.traffic_bytes += placed_bytes(local, tensor, &result.placement);
        }
        sim_value_set_add(&op->writes, result.value);
        g_array_append_val(results, result);
    }
}

static void settle_result(const Lowering *lowering, const Result *result)
{
    SimLocalGraph *local = lowering->local;
    const SimTensor *tensor = result->tensor;
    SimPlacement resting = sim_layout_place(local->layout, tensor);
    gint value = move(lowering, tensor, result->value, &result->placement, &resting);
    if (tensor->role == SIM_TENSOR_PARAMETER_GRADIENT) {
        gint gradient = sim_gradient_value(parameter_of_gradient(local, tensor));
        if (value != gradient) /* the last collective delivers it */
            sim_value_set_add(&sim_local_op(local, local->ops->len - 1)->writes, gradient);
    } else if (lowering->is_kept == NULL || !lowering->is_kept[tensor->index]) {
        local->value_of_tensor[tensor->index] = value;
    }
}

/* One kernel for @nodes. Einsums that share their result join along k, others along n.
 * "q.wgrad" and "k.wgrad" make "q+k.wgrad". */
static void lower_kernel(Lowering *lowering, SimNode *const *nodes, const SimSplit *splits,
                         guint n_nodes)
{
    SimLocalGraph *local = lowering->local;
    g_autoptr(GArray) results = g_array_new(FALSE, FALSE, sizeof(Result));
    SimLocalOp op = {nodes[0]->name, .node = nodes[0],
                     .kernel = sim_node_kernel(nodes[0], &splits[0].share)};
    lowering->node = nodes[0];
    for (guint i = 0; i < n_nodes; i++) {
        gboolean shares_result = i > 0 && nodes[i]->outputs->tensor == nodes[0]->outputs->tensor;
        if (i > 0) {
            SimMatmulShape shape = sim_node_kernel(nodes[i], &splits[i].share).matmul;
            op.name =
                sim_format_name("%.*s+%s", (int)strcspn(op.name, "."), op.name, nodes[i]->name);
            op.kernel.matmul.k += shares_result ? shape.k : 0;
            op.kernel.matmul.n += shares_result ? 0 : shape.n;
        }
        read_inputs(lowering, nodes[i], &splits[i], &op);
        if (!shares_result)
            write_outputs(local, nodes[i], &splits[i], &op, results);
    }

    op.kernel.is_blockwise = nodes[0]->kind == SIM_NODE_EINSUM && op.kernel.dtype == SIM_FP8 &&
                             local->runtime->fp8_recipe == SIM_RECIPE_BLOCKWISE;
    if (nodes[0]->kind == SIM_NODE_ATTENTION) {
        op.kernel.attention.method = local->runtime->kernels.attention;
        sim_append_attention(local, op);
    } else {
        sim_append_launches(local, op);
    }
    for (guint i = 0; i < results->len; i++)
        settle_result(lowering, &g_array_index(results, Result, i));
}

static void lower_without_kernel(const Lowering *lowering, const SimNode *node)
{
    SimLocalGraph *local = lowering->local;
    if (node->kind == SIM_NODE_HOLD) {
        for (guint i = 0; i < node->n_inputs; i++)
            sim_local_hold(local, local->value_of_tensor[node->inputs[i].tensor->index]);
        return;
    }
    const SimTensor *input = node->inputs->tensor;
    Result result = {node->outputs->tensor, .value = local->value_of_tensor[input->index]};
    result.placement =
        sim_layout_place(local->layout, node->kind == SIM_NODE_MOVE ? input : result.tensor);
    settle_result(lowering, &result);
}

static void drop_temporary_copies(GArray *copies)
{
    for (guint i = copies->len; i-- > 0;) {
        if (!g_array_index(copies, Copy, i).lasts)
            g_array_remove_index_fast(copies, i);
    }
}

/* Nodes that share their inputs fetch them all first, so that a later kernel's gather can run
 * beside an earlier kernel. */
static void lower_together(Lowering *lowering, SimNode *const *nodes, guint n_nodes)
{
    SimLocalGraph *local = lowering->local;
    g_autofree SimSplit *splits = g_new(SimSplit, n_nodes);
    drop_temporary_copies(local->copies);
    for (guint i = 0; i < n_nodes; i++) {
        splits[i] = sim_split_choose(local->layout, nodes[i], local->rank_class);
        lowering->node = nodes[i];
        for (guint input = 0; input < nodes[i]->n_inputs; input++)
            fetch(lowering, nodes[i], &splits[i], &nodes[i]->inputs[input]);
    }
    for (guint start = 0, end = 0; start < n_nodes; start = end) {
        for (end = start + 1; end < n_nodes && nodes[end]->joins_previous;)
            end++;
        lower_kernel(lowering, nodes + start, splits + start, end - start);
    }
}

void sim_lower_nodes(SimLocalGraph *local, SimNode *const *nodes, guint n_nodes, SimPhase phase,
                     const gboolean *is_kept)
{
    Lowering lowering = {local, is_kept, NULL};
    local->phase = phase;
    for (guint start = 0, end = 0; start < n_nodes; start = end) {
        const SimNode *node = lowering.node = nodes[start];
        for (end = start + 1;
             end < n_nodes && nodes[end]->leader == node->leader && node->leader != NULL;)
            end++;
        local->parts = sim_node_forward(node)->parts;
        SimSplitRule rule = sim_operation(node)->split;
        if (rule == SIM_SPLIT_NONE)
            lower_without_kernel(&lowering, node);
        else if (rule == SIM_SPLIT_BY_TABLE)
            sim_lower_tables(local, node);
        else
            lower_together(&lowering, nodes + start, end - start);
    }
}

SimLocalGraph *sim_start_lowering(const SimGraph *graph, const SimLayout *layout,
                                  const SimRuntime *runtime, guint rank_class)
{
    SimLocalGraph *local = sim_local_graph_new();
    local->graph = graph;
    local->layout = layout;
    local->runtime = runtime;
    local->rank_class = rank_class;
    local->parameters = g_array_new(FALSE, FALSE, sizeof(SimLocalParameter));
    local->copies = g_array_new(FALSE, FALSE, sizeof(Copy));
    local->value_of_tensor = g_new(gint, graph->tensors->len);

    sim_lower_parameters(local);
    for (guint i = 0; i < graph->tensors->len; i++) {
        const SimTensor *tensor = sim_graph_tensor(graph, i);
        if (tensor->is_argument) {
            SimPlacement resting = sim_layout_place(layout, tensor);
            local->value_of_tensor[i] = add_placed_value(local, tensor, &resting);
        }
    }
    return local;
}
