#include "shard/launches.h"

/* An unfused operation is a series of passes over its operands. */
typedef struct {
    guint n_forward, n_backward;
    double widening; /* of a pass's traffic, where half of the operands are fp32 copies */
} Passes;

static Passes passes_of(const SimKernelChoices *kernels, SimNodeKind kind)
{
    if (kernels->compiled)
        return (Passes){1, 1, 1};
    if (kind == SIM_NODE_RMS_NORM && !kernels->fused_norm)
        return (Passes){6, 10, 1.5}; /* cast, square, mean, scale, cast, weight */
    if (kind == SIM_NODE_SOFTMAX && kernels->attention == SIM_ATTENTION_UNFUSED)
        return (Passes){3, 3, 1}; /* scale, mask, softmax */
    if (kind == SIM_NODE_LOSS && !kernels->fused_loss)
        return (Passes){3, 3, 1}; /* cast, maximum, softmax */
    return (Passes){1, 1, 1};
}

static gboolean is_fusible(const SimLocalOp *op)
{
    SimKernelFamily family = sim_kernel_family(&op->kernel);
    return op->axes == 0 && (family == SIM_KERNEL_POINTWISE || family == SIM_KERNEL_ACTIVATION ||
                             family == SIM_KERNEL_NORM || family == SIM_KERNEL_SOFTMAX);
}

/* A compiler merges a kernel into the one that feeds it, and saves reading that result back. */
static gboolean fuse_with_previous(SimLocalGraph *local, const SimLocalOp *op)
{
    SimLocalOp *previous = local->ops->len > 0 ? sim_local_op(local, local->ops->len - 1) : NULL;
    if (previous == NULL || !is_fusible(previous) || !is_fusible(op) ||
        previous->phase != op->phase ||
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
    g_autofree char *name = g_strconcat(previous->name, "+", op->name, NULL);
    fused.name = g_intern_string(name);
    *previous = fused;
    return TRUE;
}

void sim_append_launches(SimLocalGraph *local, const SimNode *node, SimLocalOp op)
{
    const SimKernelChoices *kernels = &local->workload->kernels;
    if (kernels->compiled && fuse_with_previous(local, &op))
        return;

    Passes passes = passes_of(kernels, node->kind);
    if (op.kernel.dtype != SIM_FP32)
        op.kernel.traffic_bytes = (gint64)((double)op.kernel.traffic_bytes * passes.widening);
    for (guint i = 0; i < (node->is_backward ? passes.n_backward : passes.n_forward); i++)
        g_array_append_val(local->ops, op);
}
