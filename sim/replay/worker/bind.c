/* Turns a rank's program into tasks, before the first step. binder.h says how. */
#include "replay/worker/binder.h"
#include "replay/worker/watch.h"

static SimTask bind_op(SimBinder *binder, guint op_index)
{
    const SimOp *op = binder->op;
    SimTask task = {op, op_index, .first_launch = binder->worker->launches->len};
    if (op->kind == SIM_OP_KERNEL)
        sim_bind_kernel(binder);
    else if (op->kind != SIM_OP_OFFLOAD)
        task.payloads = sim_bind_messages(binder);
    else if (op->resource == SIM_HOST_CPU)
        task.host_launch = sim_bind_host_kernel(binder);
    else
        task.copy = sim_bind_copy(binder);
    task.n_launches = binder->worker->launches->len - task.first_launch;
    return task;
}

void sim_worker_bind(SimWorker *worker)
{
    g_autofree gint64 *cursors = g_new0(gint64, worker->program->buffers->len + 1);
    g_autoptr(GArray) prepared = g_array_new(FALSE, FALSE, sizeof(SimLaunch));
    SimBinder binder = {worker, cursors, .prepared = prepared};
    worker->tasks = g_new(SimTask, worker->program->length);
    worker->launches = g_array_new(FALSE, FALSE, sizeof(SimLaunch));

    sim_watch_stage(FALSE, "preparing kernels");
    for (SimCursor at = {.program = worker->program}; sim_cursor_next(&at);) {
        g_autofree gboolean *is_taken = g_new0(gboolean, at.op->n_uses);
        binder.op = at.op;
        binder.is_taken = is_taken;
        sim_watch_op(at.n_visited - 1, FALSE);
        worker->tasks[at.n_visited - 1] = bind_op(&binder, at.op_index);
        binder.first_use += at.op->n_uses;
    }
}
