#include "shard/launches.h"

#include "core/job/precision.h"
#include "shard/loss_pieces.h"

/* An operation is a series of passes over its operands. */
typedef struct {
    guint count;
    double widening; /* of a pass's traffic */
} Passes;

static Passes loss_passes(const SimRuntime *runtime, gboolean is_backward)
{
    if (runtime->kernels.fused_loss || runtime->kernels.compiled)
        return (Passes){1, 1};
    if (runtime->kernels.jit_loss && is_backward)
        return (Passes){1, 1};
    /* Cast, maximum and softmax. Eager code goes back through a dense one-hot gradient. */
    return (Passes){is_backward && runtime->habits.loss_arrays > 1 ? 4 : 3, 1};
}

/* The node's own operands are one read and one copy. */
static Passes cast_passes(const SimRuntime *runtime, const SimTensor *cast)
{
    gint64 elements = sim_elements(cast);
    gint64 own_bytes =
        sim_array_bytes(SIM_BF16, elements) + sim_tensor_bytes(runtime, cast->dtype, elements);
    return (Passes){1, (double)sim_cast_traffic_bytes(runtime, cast->dtype, elements) /
                           (double)own_bytes};
}

/* The counts follow PyTorch's operators, and agree with docs/kernels.md's tables where those have
 * the kernel. */
static Passes passes_of(const SimRuntime *runtime, const SimNode *node)
{
    const SimKernelChoices *kernels = &runtime->kernels;
    gboolean is_backward = node->gradient_of != NULL;
    if (runtime->is_eager) /* its graph has each pass as a node */
        return (Passes){1, 1};
    if (node->kind == SIM_NODE_CROSS_ENTROPY)
        return loss_passes(runtime, is_backward);
    if (node->kind == SIM_NODE_CAST && sim_dtype_is_quantized(node->outputs->tensor->dtype))
        return cast_passes(runtime, node->outputs->tensor);
    if (kernels->compiled)
        return (Passes){1, 1};
    /* A gather with its index; and to sum rows, a product, zeros and atomic additions. */
    if (node->kind == SIM_NODE_PERMUTE && !kernels->fused_permute)
        return (Passes){3, 1};
    /* Cast, square, mean, scale, cast and weight. With half of the operands in fp32, a pass moves
     * 6 bytes an element, and 9 going back; the node's own operands make 8 and 10. */
    if (node->kind == SIM_NODE_RMS_NORM && !kernels->fused_norm)
        return is_backward ? (Passes){12, 9.0 / 10} : (Passes){6, 6.0 / 8};
    if (node->kind == SIM_NODE_SOFTMAX && kernels->attention == SIM_ATTENTION_UNFUSED)
        return (Passes){3, 1};                              /* scale, mask, softmax */
    if (node->kind == SIM_NODE_SOFTMAX && node->window > 0) /* reads only below the diagonal */
        return (Passes){1, is_backward ? 2.0 / 3 : 3.0 / 4};
    if (node->kind == SIM_NODE_GLU && !kernels->fused_gate)
        return (Passes){is_backward ? 2 : 1, 1};
    if (node->kind == SIM_NODE_ROTARY && !kernels->fused_rotary)
        return (Passes){4, 1}; /* swap the halves, two products, a sum */
    return (Passes){1, 1};
}

static gboolean is_fusible(const SimLocalOp *op)
{
    SimKernelFamily family = sim_kernel_family(&op->kernel);
    return op->kind == SIM_OP_KERNEL && op->kernel.function != SIM_FUNCTION_LOSS &&
           (family == SIM_KERNEL_POINTWISE || family == SIM_KERNEL_ACTIVATION ||
            family == SIM_KERNEL_NORM || family == SIM_KERNEL_SOFTMAX);
}

/* A compiler merges a kernel into the one that feeds it, and saves reading that result back.
 * Without one, only a dropout and the sum after it may be merged. */
static gboolean fuse_with_previous(SimLocalGraph *local, const SimLocalOp *op)
{
    if (local->ops->len == 0)
        return FALSE;
    const SimKernelChoices *kernels = &local->runtime->kernels;
    SimLocalOp *previous = sim_local_op(local, local->ops->len - 1);
    gboolean adds_dropout =
        op->node->kind == SIM_NODE_ADD && previous->kernel.function == SIM_FUNCTION_DROPOUT;
    if (!(kernels->compiled || (kernels->fused_dropout && adds_dropout)) || !is_fusible(previous) ||
        !is_fusible(op) || previous->phase != local->phase ||
        previous->reads.n_values + op->reads.n_values > SIM_MAX_LOCAL_OPERANDS ||
        previous->writes.n_values + op->writes.n_values > SIM_MAX_LOCAL_OPERANDS)
        return FALSE;

    SimLocalOp fused = *previous;
    gint64 saved_bytes = 0;
    for (guint i = 0; i < op->reads.n_values; i++) {
        if (sim_value_set_has(&previous->writes, op->reads.values[i]))
            saved_bytes += sim_local_value(local, op->reads.values[i])->size_bytes;
        else
            sim_value_set_add(&fused.reads, op->reads.values[i]);
    }
    if (saved_bytes == 0)
        return FALSE;

    for (guint i = 0; i < op->writes.n_values; i++)
        sim_value_set_add(&fused.writes, op->writes.values[i]);
    if (sim_kernel_family(&previous->kernel) == SIM_KERNEL_POINTWISE &&
        op->kernel.function != SIM_FUNCTION_COLUMN_SUM)
        fused.kernel = op->kernel;
    fused.kernel.traffic_bytes =
        previous->kernel.traffic_bytes + op->kernel.traffic_bytes - saved_bytes;
    fused.name = sim_format_name("%s+%s", previous->name, op->name);
    *previous = fused;
    return TRUE;
}

/* What a loss holds for a moment beside the array that it saves. Going forward, Megatron's compiled
 * pieces cannot work in place. Going back, an eager loss has more fp32 arrays, and its own result
 * comes when one of them is gone. */
static gint64 loss_copy_bytes(const SimLocalGraph *local, const SimLocalOp *op)
{
    const SimRuntime *runtime = local->runtime;
    const SimValue *result = sim_local_value(local, op->writes.values[0]);
    gint64 wide_bytes =
        result->size_bytes / sim_dtype_bytes(result->dtype) * sim_dtype_bytes(SIM_FP32);
    if (runtime->kernels.fused_loss)
        return 0;
    return op->node->gradient_of != NULL
               ? MAX((runtime->habits.loss_arrays - 1) * wide_bytes - result->size_bytes, 0)
               : runtime->kernels.jit_loss * wide_bytes;
}

static void add_loss_copies(SimLocalGraph *local, SimLocalOp *op)
{
    SimValue copies = {"loss.copies", SIM_MEMORY_ACTIVATIONS, loss_copy_bytes(local, op),
                       .dtype = SIM_MASK};
    if (copies.size_bytes > 0)
        sim_value_set_add(&op->writes, sim_local_add_value(local, copies));
}

static void append_repeated(SimLocalGraph *local, SimLocalOp op, gint64 count)
{
    for (gint64 i = 0; i < count; i++)
        sim_local_append(local, op);
}

/* Autograd adds up the gradients of a chunked head, even where it would take a single one as it is.
 */
static gboolean accumulates_apart(const SimLocalGraph *local, const SimLocalOp *op, gint64 n_pieces)
{
    const SimRuntime *runtime = local->runtime;
    return op->kernel.function == SIM_FUNCTION_WEIGHT_GRADIENT &&
           !runtime->kernels.fused_accumulation &&
           (!sim_writes_gradients_anew(local->layout->parallel, runtime) ||
            (n_pieces > 1 && !runtime->kernels.fused_linear_loss));
}

/* The matmul writes its gradient in the weights' type, and a second kernel adds that to the sum.
 * The pieces of a fused linear loss add up in place first. */
static void append_unfused_accumulation(SimLocalGraph *local, SimLocalOp op, gint64 n_pieces)
{
    const SimMatmulShape *shape = &op.kernel.matmul;
    const SimValue *sum = sim_local_value(local, op.writes.values[0]);
    gint64 elements = shape->batch * shape->m * shape->n;
    gint64 narrow_bytes = elements * sim_dtype_bytes(local->graph->dtype);
    gint64 sum_bytes = 2 * elements * sim_dtype_bytes(sum->dtype);
    SimLocalOp add = {sim_join_name(op.name, ".accumulate"), .writes = op.writes};
    add.kernel =
        sim_flat_kernel(SIM_FUNCTION_COPY, local->graph->dtype, elements, narrow_bytes + sum_bytes);
    gint narrow =
        sim_local_add_value(local, (SimValue){op.name, SIM_MEMORY_COMMUNICATION, narrow_bytes,
                                              .dtype = local->graph->dtype});
    sim_value_set_add(&add.reads, narrow);
    op.writes = add.reads;
    op.kernel.traffic_bytes += narrow_bytes - sum_bytes;
    gint64 n_sums = local->runtime->kernels.fused_linear_loss ? 1 : n_pieces;
    if (n_pieces > 1)
        sim_cut_matmul(local, &op, n_pieces);
    for (gint64 i = 0; i < n_sums; i++) {
        append_repeated(local, op, n_pieces / n_sums);
        sim_local_append(local, add);
    }
}

/* PyTorch's pointwise kernels load vectors only where all operands have the result's shape. */
static gboolean is_strided(const SimNode *node)
{
    gboolean has_smaller_input = FALSE;
    for (guint i = 0; i < node->n_inputs; i++)
        has_smaller_input |=
            sim_elements(node->inputs[i].tensor) < sim_elements(node->outputs->tensor);
    return has_smaller_input && (node->kind == SIM_NODE_CONCAT || node->kind == SIM_NODE_MAP ||
                                 node->kind == SIM_NODE_ADD || node->kind == SIM_NODE_MULTIPLY);
}

void sim_append_launches(SimLocalGraph *local, SimLocalOp op)
{
    const SimNode *node = op.node;
    const SimRuntime *runtime = local->runtime;
    Passes passes = passes_of(runtime, node);
    if (op.kernel.dtype != SIM_FP32 || node->kind == SIM_NODE_RMS_NORM)
        op.kernel.traffic_bytes = (gint64)((double)op.kernel.traffic_bytes * passes.widening);
    op.kernel.is_strided = runtime->is_eager && is_strided(node);
    if (fuse_with_previous(local, &op))
        return;
    gint64 n_pieces = sim_count_loss_pieces(local, &op);
    if (accumulates_apart(local, &op, n_pieces)) {
        append_unfused_accumulation(local, op, n_pieces);
    } else if (n_pieces > 1 && node->kind == SIM_NODE_EINSUM) {
        sim_cut_matmul(local, &op, n_pieces);
        append_repeated(local, op, n_pieces);
    } else if (n_pieces > 1) {
        sim_append_loss_pieces(local, op, n_pieces, passes.count,
                               runtime->kernels.compiled ? 0 : loss_copy_bytes(local, &op));
    } else {
        if (node->kind == SIM_NODE_CROSS_ENTROPY)
            add_loss_copies(local, &op);
        append_repeated(local, op, passes.count);
    }
}
