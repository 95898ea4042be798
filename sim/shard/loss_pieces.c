#include "shard/loss_pieces.h"

#include "core/integers.h"

static gint64 count_tokens(const SimKernel *kernel)
{
    return kernel->function == SIM_FUNCTION_WEIGHT_GRADIENT ? kernel->matmul.k
           : kernel->function == SIM_FUNCTION_MATMUL        ? kernel->matmul.m
                                                            : kernel->block.rows;
}

/* Liger's pieces have about as many logits as the head's input has elements, and a power of two of
 * tokens. */
static gint64 count_liger_pieces(const SimNode *head, gint64 n_tokens)
{
    gint64 widening =
        sim_divide_up(sim_columns(head->outputs->tensor), sim_columns(head->inputs->tensor));
    gint64 piece = 1;
    while (piece < sim_divide_up(n_tokens, widening))
        piece *= 2;
    return sim_divide_up(n_tokens, piece);
}

gint64 sim_count_loss_pieces(const SimLocalGraph *local, const SimLocalOp *op)
{
    const SimRuntime *runtime = local->runtime;
    const SimNode *forward = sim_node_forward(op->node);
    gboolean is_loss = forward->kind == SIM_NODE_CROSS_ENTROPY;
    const SimTensor *logits = (is_loss ? forward->inputs : forward->outputs)->tensor;
    if (!logits->is_in_pieces || !(is_loss || op->node->kind == SIM_NODE_EINSUM))
        return 1;
    gint64 n_tokens = count_tokens(&op->kernel);
    if (runtime->loss_chunks > 1)
        return CLAMP(n_tokens, 1, runtime->loss_chunks);
    return MAX(count_liger_pieces(local->graph->forward->pdata[logits->first_node], n_tokens), 1);
}

/* A fused linear loss uses the same memory for one piece after another. */
static void shrink_result(SimLocalGraph *local, const SimLocalOp *op, gint64 n_pieces)
{
    SimValue *result = sim_local_value(local, op->writes.values[0]);
    gint64 elements = result->size_bytes / sim_dtype_bytes(result->dtype);
    if (local->runtime->kernels.fused_linear_loss)
        result->size_bytes = sim_array_bytes(result->dtype, sim_divide_up(elements, n_pieces));
}

/* Each piece reads all the weights again, or adds to their whole gradient. A fused linear loss sums
 * that in the weights' type. */
void sim_cut_matmul(SimLocalGraph *local, SimLocalOp *op, gint64 n_pieces)
{
    SimMatmulShape *shape = &op->kernel.matmul;
    gboolean sums_tokens = op->kernel.function == SIM_FUNCTION_WEIGHT_GRADIENT;
    gint64 *n_tokens = sums_tokens ? &shape->k : &shape->m;
    *n_tokens = sim_divide_up(*n_tokens, n_pieces);
    SimDtype result_dtype = sums_tokens && local->runtime->kernels.fused_linear_loss
                                ? local->graph->dtype
                                : sim_local_value(local, op->writes.values[0])->dtype;
    op->kernel.traffic_bytes =
        sim_array_bytes(op->kernel.dtype, (shape->m + shape->n) * shape->k) +
        sim_array_bytes(result_dtype, (sums_tokens ? 2 : 1) * shape->m * shape->n);
    if (op->node->gradient_of == NULL)
        shrink_result(local, op, n_pieces);
}

/* Whether each piece of the result takes the memory of the piece that it comes from. */
static gboolean replaces_input(const SimLocalGraph *local, const SimLocalOp *op)
{
    return sim_local_value(local, op->writes.values[0])->size_bytes <=
           sim_local_value(local, op->reads.values[0])->size_bytes;
}

void sim_append_loss_pieces(SimLocalGraph *local, SimLocalOp op, gint64 n_pieces, guint n_passes,
                            gint64 copy_bytes)
{
    gint64 result_bytes = sim_local_value(local, op.writes.values[0])->size_bytes;
    shrink_result(local, &op, n_pieces);
    SimLocalOp joined = {sim_join_name(op.name, ".pieces"), .kind = SIM_OP_MARKER,
                         .writes = op.writes};
    gboolean replaces = replaces_input(local, &op);
    if (replaces) {
        op.writes = (SimValueSet){0};
        copy_bytes += local->runtime->kernels.fused_linear_loss ? 0 : result_bytes;
    }
    SimValue copies = {"loss.copies", SIM_MEMORY_ACTIVATIONS, sim_divide_up(copy_bytes, n_pieces),
                       .dtype = SIM_MASK};
    if (copies.size_bytes > 0)
        sim_value_set_add(&op.writes, sim_local_add_value(local, copies));
    op.kernel.block.rows = sim_divide_up(op.kernel.block.rows, n_pieces);
    op.kernel.traffic_bytes /= n_pieces;
    for (gint64 i = 0; i < n_pieces * n_passes; i++)
        sim_local_append(local, op);
    if (replaces)
        sim_local_append(local, joined);
}
