#include "shard/split.h"

#include <string.h>

typedef struct {
    gboolean is_seen;
    SimAxes every,
        any; /* the axes on which every input with the subscript splits it, and any does */
} Votes;

static void record_extents(SimSplit *split, const SimGraph *graph, const SimOperand *operand)
{
    const char *shape = sim_graph_tensor(graph, operand->tensor)->shape;
    for (guint dim = 0; shape[dim] != '\0'; dim++)
        split->extents[(guchar)operand->subscripts[dim]] = sim_graph_dim(graph, shape[dim])->extent;
}

static SimTuple keep_axes(const SimMesh *mesh, SimTuple order, SimAxes axes)
{
    guint set = 0;
    for (guint axis = 0; axis < SIM_MAX_NAMED_AXES && order != 0; axis++)
        set |= mesh->named[axis] & axes ? 1U << axis : 0;
    return sim_tuple_filter(order, set);
}

static double count_split_elements(const SimSplit *split, const SimMesh *mesh,
                                   const SimOperand *operand)
{
    double elements = (double)sim_split_elements(split, operand, SIM_MAX_RANK);
    for (const char *letter = operand->subscripts; *letter != '\0'; letter++)
        elements /= sim_mesh_size(mesh, split->axes[(guchar)*letter]);
    return elements;
}

/* Where one operand alone splits a summed subscript, XLA gathers it, unless it is larger than the
 * result and can be spread over just the ranks that share a block of that. Those then sum. */
static void split_lopsided_sum(SimSplit *split, const SimLayout *layout, const SimGraph *graph,
                               const SimNode *node)
{
    const SimMesh *mesh = &layout->mesh;
    SimPlacement result = sim_split_place(split, &node->outputs[0], FALSE);
    SimAxes spare = layout->grids[SIM_GRID_DENSE].model & ~sim_placement_split_axes(&result);
    guint n_split = 0;
    guchar chosen = 0;
    for (guint i = 0; i < 2; i++) {
        const SimOperand *input = &node->inputs[i];
        SimPlacement placement = sim_layout_place(layout, graph, input->tensor);
        for (guint dim = 0; input->subscripts[dim] != '\0'; dim++) {
            SimAxes axes = placement.dims[dim];
            if (axes == 0 || strchr(node->outputs[0].subscripts, input->subscripts[dim]) != NULL)
                continue;
            n_split++;
            gboolean spreads =
                axes == spare ||
                (!(axes & spare) && sim_mesh_size(mesh, spare) % sim_mesh_size(mesh, axes) == 0);
            if (spreads &&
                split->extents[(guchar)input->subscripts[dim]] % sim_mesh_size(mesh, spare) == 0 &&
                count_split_elements(split, mesh, input) >
                    count_split_elements(split, mesh, &node->outputs[0]))
                chosen = (guchar)input->subscripts[dim];
        }
    }
    if (n_split != 1 || chosen == 0)
        return;
    split->axes[chosen] = spare;
    for (guint axis = 0; axis < SIM_MAX_NAMED_AXES; axis++) {
        if ((mesh->named[axis] & spare) && !(sim_tuple_set(split->orders[chosen]) & (1U << axis)))
            split->orders[chosen] = sim_tuple_append(split->orders[chosen], axis);
    }
}

SimSplit sim_split_choose(const SimLayout *layout, const SimGraph *graph, const SimNode *node)
{
    SimSplit split = {0};
    Votes votes[G_N_ELEMENTS(split.axes)] = {0};
    for (guint i = 0; i < node->n_inputs; i++) {
        const SimOperand *input = &node->inputs[i];
        SimPlacement placement = sim_layout_place(layout, graph, input->tensor);
        record_extents(&split, graph, input);
        for (guint dim = 0; input->subscripts[dim] != '\0'; dim++) {
            Votes *vote = &votes[(guchar)input->subscripts[dim]];
            vote->every = (vote->is_seen ? vote->every : ~0U) & placement.dims[dim];
            vote->any |= placement.dims[dim];
            vote->is_seen = TRUE;
            split.orders[(guchar)input->subscripts[dim]] =
                MAX(split.orders[(guchar)input->subscripts[dim]], placement.orders[dim]);
        }
    }
    for (guint i = 0; i < node->n_outputs; i++)
        record_extents(&split, graph, &node->outputs[i]);

    const SimOperand *result = &node->outputs[0];
    SimAxes taken = 0;
    for (guint letter = 'a'; letter <= 'z'; letter++) {
        if (strchr(result->subscripts, (int)letter) == NULL && node->kind != SIM_NODE_ATTENTION) {
            split.axes[letter] = votes[letter].every & ~taken;
            taken |= split.axes[letter];
        }
    }
    SimPlacement placement = sim_layout_place(layout, graph, result->tensor);
    for (guint dim = 0; result->subscripts[dim] != '\0'; dim++) {
        guchar letter = (guchar)result->subscripts[dim];
        split.axes[letter] =
            placement.dims[dim] & ~taken &
            (votes[letter].is_seen && layout->specs == NULL ? votes[letter].any : ~0U);
        split.orders[letter] = placement.orders[dim];
    }
    if (layout->specs != NULL && node->kind == SIM_NODE_EINSUM && taken == 0)
        split_lopsided_sum(&split, layout, graph, node);
    for (guint letter = 'a'; letter <= 'z'; letter++) {
        split.extents[letter] /= sim_mesh_size(&layout->mesh, split.axes[letter]);
        split.orders[letter] = keep_axes(&layout->mesh, split.orders[letter], split.axes[letter]);
    }
    return split;
}

SimPlacement sim_split_place(const SimSplit *split, const SimOperand *operand, gboolean is_output)
{
    SimPlacement placement = {0};
    for (guint dim = 0; operand->subscripts[dim] != '\0'; dim++) {
        placement.dims[dim] = split->axes[(guchar)operand->subscripts[dim]];
        placement.orders[dim] = split->orders[(guchar)operand->subscripts[dim]];
    }
    for (guint letter = 'a'; letter <= 'z' && is_output; letter++) {
        if (strchr(operand->subscripts, (int)letter) == NULL)
            placement.partial |= split->axes[letter];
    }
    return placement;
}

gint64 sim_split_elements(const SimSplit *split, const SimOperand *operand, guint n_subscripts)
{
    gint64 elements = 1;
    for (guint dim = 0; dim < n_subscripts && operand->subscripts[dim] != '\0'; dim++)
        elements *= split->extents[(guchar)operand->subscripts[dim]];
    return elements;
}

static SimMatmulShape matmul_shape(const SimSplit *split, const SimNode *node)
{
    SimMatmulShape shape = {1, 1, 1, 1};
    for (int letter = 'a'; letter <= 'z'; letter++) {
        gboolean in_left = strchr(node->inputs[0].subscripts, letter) != NULL;
        gboolean in_right = strchr(node->inputs[1].subscripts, letter) != NULL;
        gboolean in_result = strchr(node->outputs[0].subscripts, letter) != NULL;
        if (in_left && in_right)
            *(in_result ? &shape.batch : &shape.k) *= split->extents[letter];
        else if (in_left || in_right)
            *(in_left ? &shape.m : &shape.n) *= split->extents[letter];
    }
    return shape;
}

/* Attention's subscripts are batch, seq, kv_heads, the heads of each, and head_dim or value_dim. */
static SimAttentionShape attention_shape(const SimSplit *split, const SimNode *node,
                                         SimAttentionMethod method)
{
    const gint64 *extents = split->extents;
    return (SimAttentionShape){
        .batch = extents['b'],
        .seq = extents['s'],
        .kv_heads = extents['g'],
        .heads = extents['g'] * extents['r'],
        .head_dim = extents['d'],
        .value_dim = extents['j'] != extents['d'] ? extents['j'] : 0,
        .window = node->window,
        .n_unmasked_keys = node->is_unmasked ? extents['s'] : 0,
        .method = method,
    };
}

static SimFunction function_of(const SimGraph *graph, const SimNode *node)
{
    static const SimFunction functions[] = {
        [SIM_NODE_EINSUM] = SIM_FUNCTION_MATMUL,
        [SIM_NODE_ATTENTION] = SIM_FUNCTION_ATTENTION,
        [SIM_NODE_ADD] = SIM_FUNCTION_ADD,
        [SIM_NODE_CAST] = SIM_FUNCTION_COPY,
        [SIM_NODE_SUM] = SIM_FUNCTION_COLUMN_SUM,
        [SIM_NODE_LAYER_NORM] = SIM_FUNCTION_LAYER_NORM,
        [SIM_NODE_RMS_NORM] = SIM_FUNCTION_RMS_NORM,
        [SIM_NODE_ROTARY] = SIM_FUNCTION_ROTARY,
        [SIM_NODE_GELU] = SIM_FUNCTION_GELU,
        [SIM_NODE_GLU] = SIM_FUNCTION_GLU,
        [SIM_NODE_SOFTMAX] = SIM_FUNCTION_SOFTMAX,
        [SIM_NODE_DROPOUT] = SIM_FUNCTION_DROPOUT,
        [SIM_NODE_EMBEDDING] = SIM_FUNCTION_EMBEDDING,
        [SIM_NODE_LOSS] = SIM_FUNCTION_LOSS,
        [SIM_NODE_SQUARED_ERROR] = SIM_FUNCTION_COPY,
        [SIM_NODE_PERMUTE] = SIM_FUNCTION_COPY,
    };
    SimTensorRole role = sim_graph_tensor(graph, node->outputs[0].tensor)->role;
    if (node->kind == SIM_NODE_EINSUM && role == SIM_TENSOR_PARAMETER_GRADIENT)
        return SIM_FUNCTION_WEIGHT_GRADIENT;
    return functions[node->kind];
}

/* A sum keeps its columns; for any other kernel they are the last dimension. */
static SimRowShape row_shape(const SimSplit *split, const SimNode *node)
{
    const SimOperand *largest = node->is_backward ? &node->inputs[0] : &node->outputs[0];
    gsize n_column_dims = node->kind == SIM_NODE_SUM ? strlen(node->outputs[0].subscripts) : 1;
    gint64 rows =
        sim_split_elements(split, largest, (guint)(strlen(largest->subscripts) - n_column_dims));
    SimRowShape shape = {rows, sim_split_elements(split, largest, SIM_MAX_RANK) / rows,
                         node->kind == SIM_NODE_PERMUTE};
    if (node->kind == SIM_NODE_EMBEDDING)
        shape.depth =
            sim_split_elements(split, node->is_backward ? &node->outputs[0] : &node->inputs[1], 1);
    return shape;
}

SimKernel sim_split_kernel(const SimSplit *split, const SimGraph *graph, const SimNode *node,
                           SimAttentionMethod attention)
{
    SimKernel kernel = {function_of(graph, node), node->dtype, .is_backward = node->is_backward};
    if (node->kind == SIM_NODE_EINSUM)
        kernel.matmul = matmul_shape(split, node);
    else if (node->kind == SIM_NODE_ATTENTION)
        kernel.attention = attention_shape(split, node, attention);
    else
        kernel.block = row_shape(split, node);
    return kernel;
}
