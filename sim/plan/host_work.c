#include "plan/host_work.h"

static gboolean is_matmul(const SimLocalOp *op)
{
    return op->kind == SIM_OP_KERNEL && sim_kernel_family(&op->kernel) == SIM_KERNEL_MATMUL;
}

/* An epilogue saves reading its matmul's result back, and still writes its own. */
static gboolean fuse(const SimLocalGraph *local, SimLocalOp *previous, const SimLocalOp *op)
{
    if (!(op->parts & SIM_PART_EXPERTS) || op->kind != SIM_OP_KERNEL || is_matmul(op) ||
        previous->kind != SIM_OP_KERNEL || previous->phase != op->phase ||
        !sim_local_op_feeds(previous, op) || op->kernel.function == SIM_FUNCTION_COLUMN_SUM ||
        previous->reads.n_values + op->reads.n_values > SIM_MAX_LOCAL_OPERANDS ||
        previous->writes.n_values + op->writes.n_values > SIM_MAX_LOCAL_OPERANDS)
        return FALSE;
    gint64 traffic_bytes = op->kernel.traffic_bytes;
    for (guint i = 0; i < op->reads.n_values; i++) {
        if (sim_value_set_has(&previous->writes, op->reads.values[i]))
            traffic_bytes -= sim_local_value(local, op->reads.values[i])->size_bytes;
        else
            sim_value_set_add(&previous->reads, op->reads.values[i]);
    }
    for (guint i = 0; i < op->writes.n_values; i++)
        sim_value_set_add(&previous->writes, op->writes.values[i]);
    previous->kernel.traffic_bytes += MAX(traffic_bytes, 0);
    return TRUE;
}

void sim_fuse_experts(SimLocalGraph *local)
{
    for (guint i = 1; local->runtime->kernels.fused_experts && i < local->ops->len; i++) {
        if (fuse(local, sim_local_op(local, i - 1), sim_local_op(local, i)))
            sim_local_remove(local, i--);
    }
}

/* DeepEP's Python code lays out, allocates and records about this many things around each of its
 * kernels. */
enum { N_EXCHANGE_OPERATORS = 8 };

/* Megatron adds each expert's bias by itself: a slice, a product with the weights and a sum. */
enum { N_BIAS_OPERATORS = 3 };

static guint count_operators(const SimLocalGraph *local, const SimLocalOp *op)
{
    const SimRuntime *runtime = local->runtime;
    if (op->kind == SIM_OP_COLLECTIVE)
        return (op->parts & SIM_PART_DISPATCH) && sim_deduplicates(runtime->moe.dispatcher)
                   ? N_EXCHANGE_OPERATORS
                   : 0;
    if (op->parts & SIM_PART_EXPERTS) {
        gboolean has_bias = op->kernel.function == SIM_FUNCTION_COLUMN_SUM ||
                            (is_matmul(op) && op->node != NULL && op->node->n_inputs > 2);
        guint n_each = (guint)(is_matmul(op) || op->kernel.function == SIM_FUNCTION_COPY) +
                       (has_bias ? N_BIAS_OPERATORS : 0);
        gint64 n_own =
            local->graph->exchange.choice.experts /
            sim_mesh_size(&local->layout->mesh, local->layout->rules[SIM_DIM_EXPERTS].axes);
        return sim_loops_over_experts(runtime) ? n_each * (guint)n_own : 0;
    }
    gboolean repeats = op > sim_local_op(local, 0) && op[-1].node == op->node;
    return op->node != NULL && !repeats
               ? sim_node_forward(op->node)->n_operators[op->node->gradient_of != NULL]
               : 0;
}

/* Fused experts read their sizes on the device, and only HybridEP needs none on the host either. */
static gboolean holds_host(const SimRuntime *runtime, const SimLocalOp *op)
{
    return op->node != NULL && op->node->gives_token_counts &&
           runtime->habits.awaits_token_counts && !(runtime->cuda_graphs & SIM_GRAPH_STEP) &&
           !(runtime->kernels.fused_experts && runtime->moe.dispatcher == SIM_DISPATCH_HYBRIDEP);
}

/* Shared experts go with the router, unless they overlap the dispatch. */
static guint list_captured_parts(const SimRuntime *runtime)
{
    const guint by_scope[] = {
        G_MAXUINT,
        SIM_PART_QKV_LINEAR | SIM_PART_CORE_ATTN | SIM_PART_ATTN_PROJ | SIM_PART_LINEAR_ATTENTION,
        SIM_PART_STATE_SPACE,
        SIM_PART_MLP,
        SIM_PART_ROUTER | (runtime->moe.shared_expert_overlap ? 0 : SIM_PART_SHARED_EXPERTS),
        SIM_PART_TOKEN_COUNTS,
    };
    guint parts = 0;
    for (guint scope = 0; scope < G_N_ELEMENTS(by_scope); scope++)
        parts |= runtime->cuda_graphs >> scope & 1 ? by_scope[scope] : 0;
    return parts;
}

/* Those of the first block from @index on, in the direction of @step and within the pass. */
static guint find_block_parts(const SimLocalGraph *local, guint index, gint step)
{
    SimPhase phase = sim_local_op(local, index)->phase;
    guint parts = 0;
    for (guint i = index;
         parts == 0 && i < local->ops->len && sim_local_op(local, i)->phase == phase;
         i += (guint)step)
        parts = sim_local_op(local, i)->parts & SIM_PART_NORM ? 0 : sim_local_op(local, i)->parts;
    return parts;
}

/* A norm or a sum between blocks goes with the block after it, and a layer's last sum with the
 * block before. */
static gboolean is_captured(const SimLocalGraph *local, guint index)
{
    const SimLocalOp *op = sim_local_op(local, index);
    gint step = op->phase == SIM_PHASE_BACKWARD ? -1 : 1;
    guint parts = find_block_parts(local, index, step);
    parts = parts != 0 ? parts : find_block_parts(local, index, -step);
    return op->kind != SIM_OP_HOST_WAIT && op->phase != SIM_PHASE_UPDATE &&
           ((local->runtime->cuda_graphs & SIM_GRAPH_STEP) ||
            (parts & list_captured_parts(local->runtime)));
}

/* A graph's input is copied into a fixed buffer, one for each layer and micro-batch in flight. */
static void add_static_buffers(SimLocalGraph *local, guint index)
{
    const SimLocalOp *first = sim_local_op(local, index);
    const SimValue *input =
        sim_local_value(local, local->value_of_tensor[local->graph->inputs->tensor->index]);
    SimLocalOp copy = {"graph input", first->phase,
                       .kernel = sim_flat_kernel(SIM_FUNCTION_COPY, input->dtype,
                                                 input->size_bytes / sim_dtype_bytes(input->dtype),
                                                 2 * input->size_bytes)};
    if (first->phase == SIM_PHASE_FORWARD)
        copy.writes = SIM_VALUES(
            sim_local_add_value(local, (SimValue){"graph buffers", SIM_MEMORY_ACTIVATIONS,
                                                  input->size_bytes, .dtype = input->dtype}));
    sim_local_insert(local, index, copy);
}

/* The backward graph is the last to need them. */
static void hold_static_buffers(SimLocalGraph *local, guint first_value)
{
    guint last = local->ops->len - 1;
    while (last > 0 && sim_local_op(local, last)->phase != SIM_PHASE_BACKWARD)
        last--;
    for (guint value = first_value; value < local->values->len; value++)
        sim_local_value(local, (gint)value)->held_until = last;
}

void sim_add_host_work(SimLocalGraph *local)
{
    const SimRuntime *runtime = local->runtime;
    const SimHabits *habits = &runtime->habits;
    guint n_values = local->values->len;
    for (guint i = 0; i < local->ops->len; i++) {
        SimLocalOp *op = sim_local_op(local, i);
        op->kernel.is_looped =
            is_matmul(op) && (op->parts & SIM_PART_EXPERTS) && sim_loops_over_experts(runtime);
        gboolean is_in_graph = runtime->cuda_graphs != 0 && is_captured(local, i);
        gboolean opens_graph = is_in_graph && !(runtime->cuda_graphs & SIM_GRAPH_STEP) &&
                               (i == 0 || op[-1].phase != op->phase || !is_captured(local, i - 1));
        if (is_in_graph)
            op->extra_launches = opens_graph ? 0 : -1;
        else if (habits->launch_s > 0)
            op->extra_launches = count_operators(local, op) * habits->operator_s / habits->launch_s;
        if (holds_host(runtime, op))
            sim_local_insert(
                local, i + 1,
                (SimLocalOp){"await token counts", op->phase, .kind = SIM_OP_HOST_WAIT});
        if (opens_graph && local->graph->n_inputs > 0)
            add_static_buffers(local, i++);
    }
    hold_static_buffers(local, n_values);
}
