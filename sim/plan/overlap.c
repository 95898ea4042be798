#include "plan/overlap.h"

static gboolean is_matmul(const SimLocalOp *op)
{
    return op->kind == SIM_OP_KERNEL && sim_kernel_family(&op->kernel) == SIM_KERNEL_MATMUL;
}

static SimPhase pass_of(const SimLocalGraph *local, guint index)
{
    SimPhase phase = sim_local_op(local, index)->phase;
    return phase == SIM_PHASE_RECOMPUTE ? SIM_PHASE_BACKWARD : phase;
}

guint sim_end_of_pass(const SimLocalGraph *local, guint index, SimPhase pass)
{
    while (index < local->ops->len && pass_of(local, index) == pass)
        index++;
    return index;
}

static gboolean is_tensor_parallel(const SimLocalGraph *local, const SimLocalOp *op)
{
    return op->axes != 0 && op->axes == local->layout->tp;
}

/* The first kernel that must wait for the collective or the copy at @index. If there is none in its
 * pass, the index at which the pass ends. */
static guint find_waiter(const SimLocalGraph *local, guint index)
{
    const SimLocalOp *collective = sim_local_op(local, index);
    const SimRuntime *runtime = local->runtime;
    gboolean is_async = collective->is_async ||
                        (is_tensor_parallel(local, collective) &&
                         (runtime->overlap.tp || (runtime->habits.async_tp_backward &&
                                                  collective->phase >= SIM_PHASE_BACKWARD)));
    guint end = sim_end_of_pass(local, index, pass_of(local, index));
    for (guint i = index + 1; i < end; i++) {
        const SimLocalOp *op = sim_local_op(local, i);
        if (op->kind != SIM_OP_COLLECTIVE &&
            (!is_async || (sim_local_op_feeds(collective, op) && !op->runs_beside_collective)))
            return i;
    }
    return end;
}

void sim_overlap_assign_waiters(SimLocalGraph *local)
{
    for (guint i = 0; i < local->ops->len; i++) {
        SimLocalOp *op = sim_local_op(local, i);
        if ((op->kind == SIM_OP_COLLECTIVE || op->kind == SIM_OP_OFFLOAD) && !op->is_prefetch)
            op->waiter = find_waiter(local, i);
    }
}

/* PyTorch code joins or sums the pieces in a kernel of its own. */
static void insert_staging(SimLocalGraph *local, guint index, const SimLocalOp *collective)
{
    SimDtype dtype = local->graph->dtype;
    SimLocalOp copy = {
        "join pieces", collective->phase,
        .kernel = {SIM_FUNCTION_COPY, dtype, .traffic_bytes = 2 * collective->message_bytes,
                   .block = {1, collective->message_bytes / sim_dtype_bytes(dtype), 0}}};
    sim_local_insert(local, index, copy);
}

/* Cuts the matmul at @index along its rows. The larger part goes right after the collective at
 * @collective, which it neither waits for nor holds up; the rest stays on the other side. */
static void split_matmul(SimLocalGraph *local, guint index, guint collective)
{
    SimLocalOp *matmul = sim_local_op(local, index);
    gint64 n_ranks = sim_mesh_size(&local->layout->mesh, sim_local_op(local, collective)->axes);
    gint64 own_rows = matmul->kernel.matmul.m / n_ranks;
    if (own_rows == 0)
        return;

    SimLocalOp beside = *matmul;
    matmul->kernel.matmul.m = own_rows;
    matmul->kernel.traffic_bytes /= n_ranks;
    beside.kernel.matmul.m -= own_rows;
    beside.kernel.traffic_bytes -= matmul->kernel.traffic_bytes;
    beside.runs_beside_collective = TRUE;
    sim_local_insert(local, collective + 1, beside);
    if (local->runtime->habits.stages_tp_overlap)
        insert_staging(local, collective + 2, sim_local_op(local, collective));
}

/* As a ring does it: with t ranks, the pair takes max(collective, (t - 1) / t matmul) + matmul / t.
 * A collective that already has a kernel to hide behind is left alone. */
void sim_overlap_split_matmuls(SimLocalGraph *local)
{
    for (guint i = 0; local->runtime->overlap.tp && i < local->ops->len; i++) {
        const SimLocalOp *op = sim_local_op(local, i);
        if (!is_tensor_parallel(local, op) || find_waiter(local, i) != i + 1)
            continue;
        const SimLocalOp *before = i > 0 ? op - 1 : NULL;
        if (op->collective == SIM_ALL_GATHER &&
            i + 1 < sim_end_of_pass(local, i, pass_of(local, i)) && is_matmul(op + 1))
            split_matmul(local, i + 1, i);
        else if (op->collective != SIM_ALL_GATHER && before != NULL && is_matmul(before) &&
                 before->phase == op->phase && sim_local_op_feeds(before, op))
            split_matmul(local, i - 1, i);
    }
}

void sim_overlap_prefetch_weights(SimLocalGraph *local)
{
    for (guint i = 0, earliest = 0; i < local->ops->len; i++) {
        SimLocalOp op = *sim_local_op(local, i);
        if (op.moves_weights && op.is_async && pass_of(local, earliest) == pass_of(local, i))
            sim_local_move_up(local, i, earliest++);
        earliest = is_matmul(&op) ? i : earliest;
    }
}

void sim_overlap_shared_experts(SimLocalGraph *local)
{
    for (guint i = 0; local->runtime->moe.shared_expert_overlap && i < local->ops->len; i++) {
        SimLocalOp op = *sim_local_op(local, i);
        if (op.kind != SIM_OP_COLLECTIVE || !(op.parts & SIM_PART_DISPATCH))
            continue;
        guint earliest = i;
        while (earliest > 0 &&
               (sim_local_op(local, earliest - 1)->parts & SIM_PART_SHARED_EXPERTS) &&
               sim_local_op(local, earliest - 1)->phase == op.phase &&
               !sim_local_op_feeds(sim_local_op(local, earliest - 1), &op))
            earliest--;
        sim_local_op(local, i)->is_async = TRUE;
        sim_local_move_up(local, i, earliest);
    }
}
