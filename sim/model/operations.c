#include "model/operations.h"

#include <math.h>

static gint64 extent_of(const SimShare *share, const SimOperand *operand, guint dim)
{
    return sim_class_extent(&operand->tensor->shape.dims[dim], share->rank_class) /
           share->n_parts[sim_subscript_at(operand, dim)];
}

static gint64 leading_elements(const SimShare *share, const SimOperand *operand, guint n_dims)
{
    gint64 elements = 1;
    for (guint dim = 0; dim < n_dims; dim++)
        elements *= extent_of(share, operand, dim);
    return elements;
}

static gint64 share_elements(const SimShare *share, const SimOperand *operand)
{
    return leading_elements(share, operand, operand->tensor->shape.rank);
}

static SimRowShape as_rows(const SimShare *share, const SimOperand *operand, guint n_column_dims)
{
    guint rank = operand->tensor->shape.rank;
    gint64 rows = leading_elements(share, operand, rank - MIN(n_column_dims, rank));
    return (SimRowShape){rows, share_elements(share, operand) / MAX(rows, 1), 0};
}

static void shape_rows(const SimNode *node, const SimShare *share, SimKernel *kernel)
{
    kernel->block = as_rows(share, kernel->is_backward ? node->inputs : node->outputs, 1);
}

static void shape_sum(const SimNode *node, const SimShare *share, SimKernel *kernel)
{
    kernel->block = as_rows(share, node->inputs, node->outputs->tensor->shape.rank);
}

static void shape_permute(const SimNode *node, const SimShare *share, SimKernel *kernel)
{
    shape_rows(node, share, kernel);
    kernel->block.depth = 1;
}

/* Its gradient is a product with a mask, and so has two inputs. */
static void shape_relu(const SimNode *node, const SimShare *share, SimKernel *kernel)
{
    shape_rows(node, share, kernel);
    kernel->function = kernel->is_backward ? SIM_FUNCTION_ADD : SIM_FUNCTION_COPY;
}

static void shape_embedding(const SimNode *node, const SimShare *share, SimKernel *kernel)
{
    shape_rows(node, share, kernel);
    kernel->block.depth = extent_of(share, &sim_node_forward(node)->inputs[1], 0);
}

/* A lookup reads only the rows that it writes. */
static gint64 read_embedding(const SimNode *node, const SimShare *share, guint input)
{
    gboolean is_table = node->inputs[input].tensor->role == SIM_TENSOR_PARAMETER;
    return share_elements(share, is_table ? node->outputs : &node->inputs[input]);
}

/* Once for the moments, and once to apply them. */
static gint64 read_group_norm(const SimNode *node, const SimShare *share, guint input)
{
    return (input == 0 ? 2 : 1) * share_elements(share, &node->inputs[input]);
}

/* The left operand decides the batch: it may have work for only some of a stack of weights. */
static SimMatmulShape einsum_shape(const SimNode *node, const SimShare *share)
{
    const SimOperand *left = &node->inputs[0];
    const SimOperand *right = &node->inputs[1];
    SimMatmulShape shape = {1, 1, 1, 1};
    for (guint dim = 0; left->subscripts[dim] != '\0'; dim++) {
        guint letter = sim_subscript_at(left, dim);
        *(!sim_has_subscript(right, letter)          ? &shape.m
          : sim_has_subscript(node->outputs, letter) ? &shape.batch
                                                     : &shape.k) *= extent_of(share, left, dim);
    }
    for (guint dim = 0; right->subscripts[dim] != '\0'; dim++)
        shape.n *= sim_has_subscript(left, sim_subscript_at(right, dim))
                       ? 1
                       : extent_of(share, right, dim);
    return shape;
}

static void shape_einsum(const SimNode *node, const SimShare *share, SimKernel *kernel)
{
    kernel->matmul = einsum_shape(node, share);
}

static gint64 read_einsum(const SimNode *node, const SimShare *share, guint input)
{
    if (input != 1)
        return share_elements(share, &node->inputs[input]);
    SimMatmulShape shape = einsum_shape(node, share);
    return shape.batch * shape.k * shape.n;
}

/* An implicit GEMM: a row for each output pixel, and the window's inputs as the inner dimension. */
static void shape_convolution(const SimNode *node, const SimShare *share, SimKernel *kernel)
{
    const SimNode *forward = sim_node_forward(node);
    SimRowShape result = as_rows(share, forward->outputs, 1);
    gint64 inner = share_elements(share, &forward->inputs[1]) / result.columns;
    if (kernel->function == SIM_FUNCTION_WEIGHT_GRADIENT)
        kernel->matmul = (SimMatmulShape){1, inner, result.columns, result.rows};
    else if (kernel->is_backward)
        kernel->matmul = (SimMatmulShape){1, result.rows, inner, result.columns};
    else
        kernel->matmul = (SimMatmulShape){1, result.rows, result.columns, inner};
}

/* Queries are (batch, seq, key-value heads, heads of each, width). Keys and values lack the fourth.
 */
static void shape_attention(const SimNode *node, const SimShare *share, SimKernel *kernel)
{
    const SimOperand *queries = &sim_node_forward(node)->inputs[0];
    const SimOperand *values = &sim_node_forward(node)->inputs[2];
    gint64 head_dim = extent_of(share, queries, 4);
    kernel->attention = (SimAttentionShape){
        .batch = extent_of(share, queries, 0),
        .seq = extent_of(share, queries, 1),
        .kv_heads = extent_of(share, queries, 2),
        .heads = extent_of(share, queries, 2) * extent_of(share, queries, 3),
        .head_dim = head_dim,
        .value_dim = extent_of(share, values, 3) != head_dim ? extent_of(share, values, 3) : 0,
        .window = node->window,
        .n_unmasked_keys = node->is_unmasked ? extent_of(share, values, 1) : 0,
    };
}

/* The plainest kernel of its family that has its bytes, and among matmuls also its FLOPs. */
static void shape_generic(const SimNode *node, const SimShare *share, SimKernel *kernel)
{
    static const SimFunction functions[SIM_N_KERNEL_FAMILIES] = {
        [SIM_KERNEL_MATMUL] = SIM_FUNCTION_MATMUL,   [SIM_KERNEL_ATTENTION] = SIM_FUNCTION_MATMUL,
        [SIM_KERNEL_NORM] = SIM_FUNCTION_RMS_NORM,   [SIM_KERNEL_SOFTMAX] = SIM_FUNCTION_SOFTMAX,
        [SIM_KERNEL_ACTIVATION] = SIM_FUNCTION_GELU, [SIM_KERNEL_POINTWISE] = SIM_FUNCTION_COPY,
        [SIM_KERNEL_EMBEDDING] = SIM_FUNCTION_COPY,  [SIM_KERNEL_OPTIMIZER] = SIM_FUNCTION_COPY,
    };
    const SimNode *forward = sim_node_forward(node);
    kernel->function = functions[forward->family];
    shape_rows(node, share, kernel);

    /* The backward pass computes its scratch again, and then a gradient for each of two factors. */
    kernel->traffic_bytes = llround((kernel->is_backward ? 3 : 1) * forward->scratch_bytes *
                                    (double)share_elements(share, forward->outputs) /
                                    (double)sim_elements(forward->outputs->tensor));
    if (kernel->function != SIM_FUNCTION_MATMUL)
        return;
    kernel->function = forward->scratch_bytes > 0 ? SIM_FUNCTION_SCAN : SIM_FUNCTION_MATMUL;
    double element_flops = (kernel->is_backward ? 2 : 1) * forward->flops /
                           (double)sim_elements(forward->outputs->tensor);
    kernel->matmul = (SimMatmulShape){1, kernel->block.rows, kernel->block.columns,
                                      MAX(llround(element_flops / 2), 1)};
}

static const SimOperation operations[SIM_N_NODE_KINDS] = {
    [SIM_NODE_EINSUM] = {SIM_FUNCTION_MATMUL, .gradient = SIM_GRADIENT_PRODUCT,
                         .shape_kernel = shape_einsum, .count_read = read_einsum},
    [SIM_NODE_CONVOLUTION] = {SIM_FUNCTION_MATMUL, .gradient = SIM_GRADIENT_PRODUCT,
                              .shape_kernel = shape_convolution},
    [SIM_NODE_ATTENTION] = {SIM_FUNCTION_ATTENTION, SIM_SPLIT_NO_SUMS, .saves_inputs = TRUE,
                            .saves_result = TRUE, .shape_kernel = shape_attention},
    [SIM_NODE_ADD] = {SIM_FUNCTION_ADD, .gradient = SIM_GRADIENT_IDENTITY},
    [SIM_NODE_MULTIPLY] = {SIM_FUNCTION_ADD, .gradient = SIM_GRADIENT_PRODUCT},
    [SIM_NODE_CAST] = {SIM_FUNCTION_COPY, .gradient = SIM_GRADIENT_IDENTITY},
    [SIM_NODE_MAP] = {.function = SIM_FUNCTION_COPY},
    [SIM_NODE_CONCAT] = {SIM_FUNCTION_COPY, .gradient = SIM_GRADIENT_SLICES},
    [SIM_NODE_SUM] = {SIM_FUNCTION_COLUMN_SUM, .shape_kernel = shape_sum},
    [SIM_NODE_LAYER_NORM] = {SIM_FUNCTION_LAYER_NORM, .saves_inputs = TRUE},
    [SIM_NODE_GROUP_NORM] = {SIM_FUNCTION_LAYER_NORM, .saves_inputs = TRUE,
                             .count_read = read_group_norm},
    [SIM_NODE_RMS_NORM] = {SIM_FUNCTION_RMS_NORM, .saves_inputs = TRUE},
    [SIM_NODE_ROTARY] = {.function = SIM_FUNCTION_ROTARY},
    [SIM_NODE_RELU] = {SIM_FUNCTION_COPY, .saves_result = TRUE, .shape_kernel = shape_relu},
    [SIM_NODE_GELU] = {SIM_FUNCTION_GELU, .saves_inputs = TRUE},
    [SIM_NODE_GLU] = {SIM_FUNCTION_GLU, .saves_inputs = TRUE},
    [SIM_NODE_SOFTMAX] = {SIM_FUNCTION_SOFTMAX, .saves_result = TRUE},
    [SIM_NODE_DROPOUT] = {.function = SIM_FUNCTION_DROPOUT},
    [SIM_NODE_EMBEDDING] = {SIM_FUNCTION_EMBEDDING, .shape_kernel = shape_embedding,
                            .count_read = read_embedding},
    [SIM_NODE_EMBEDDING_BAGS] = {SIM_FUNCTION_EMBEDDING_BAG, .split = SIM_SPLIT_BY_TABLE},
    [SIM_NODE_JOIN_FEATURES] = {SIM_FUNCTION_COPY, .split = SIM_SPLIT_BY_TABLE},
    [SIM_NODE_CROSS_ENTROPY] = {SIM_FUNCTION_LOSS, .gradient = SIM_GRADIENT_LOSS,
                                .saves_result = TRUE},
    [SIM_NODE_POINTWISE_LOSS] = {SIM_FUNCTION_COPY, .gradient = SIM_GRADIENT_LOSS,
                                 .saves_result = TRUE},
    [SIM_NODE_PERMUTE] = {SIM_FUNCTION_COPY, .shape_kernel = shape_permute},
    [SIM_NODE_GENERIC] = {SIM_FUNCTION_COPY, SIM_SPLIT_NO_SUMS, .saves_inputs = TRUE,
                          .shape_kernel = shape_generic},
    [SIM_NODE_MOVE] = {.split = SIM_SPLIT_NONE},
    [SIM_NODE_VIEW] = {.split = SIM_SPLIT_NONE},
    [SIM_NODE_HOLD] = {.split = SIM_SPLIT_NONE},
};

const SimOperation *sim_operation(const SimNode *node)
{
    return &operations[node->kind];
}

SimKernel sim_node_kernel(const SimNode *node, const SimShare *share)
{
    const SimOperation *operation = sim_operation(node);
    SimKernel kernel = {operation->function, node->dtype, .is_backward = node->gradient_of != NULL};
    if (kernel.function == SIM_FUNCTION_MATMUL &&
        node->outputs->tensor->role == SIM_TENSOR_PARAMETER_GRADIENT)
        kernel.function = SIM_FUNCTION_WEIGHT_GRADIENT;
    (operation->shape_kernel != NULL ? operation->shape_kernel : shape_rows)(node, share, &kernel);
    return kernel;
}

gint64 sim_node_count_read(const SimNode *node, const SimShare *share, guint input)
{
    const SimOperation *operation = sim_operation(node);
    return operation->count_read != NULL ? operation->count_read(node, share, input)
                                         : share_elements(share, &node->inputs[input]);
}

/* Each factor that needs a gradient costs the product once more. Any other operation is taken to be
 * two products. */
double sim_node_step_flops(const SimNode *node)
{
    if (node->flops == 0 || !node->outputs->tensor->needs_gradient)
        return node->flops;
    if (sim_operation(node)->gradient != SIM_GRADIENT_PRODUCT)
        return 3 * node->flops;
    return node->flops *
           (1 + node->inputs[0].tensor->needs_gradient + node->inputs[1].tensor->needs_gradient);
}
