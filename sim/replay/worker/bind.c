/* Turning a program into tasks, before the first step. */
#include "replay/worker/binder.h"
#include "replay/worker/watch.h"

static SimTask bind_with(SimBinder *binder, void (*bind)(SimBinder *), const GArray *list)
{
    guint first = list->len;
    bind(binder);
    return (SimTask){binder->op, .first = first, .count = list->len - first};
}

static SimTask bind_op(SimBinder *binder)
{
    const SimWorker *worker = binder->worker;
    if (binder->op->kind == SIM_OP_KERNEL)
        return bind_with(binder, sim_bind_kernel, worker->launches);
    if (binder->op->kind != SIM_OP_OFFLOAD)
        return bind_with(binder, sim_bind_messages, worker->wires);
    if (binder->op->resource == SIM_HOST_CPU)
        return bind_with(binder, sim_bind_host_kernel, worker->host_launches);
    return bind_with(binder, sim_bind_copy, worker->copies);
}

void sim_worker_bind(SimWorker *worker)
{
    g_autofree gint64 *cursors = g_new0(gint64, worker->program->buffers->len + 1);
    g_autoptr(GArray) prepared = g_array_new(FALSE, FALSE, sizeof(SimBoundLaunch));
    g_autoptr(GArray) is_taken = g_array_new(FALSE, TRUE, sizeof(gboolean));
    SimBinder binder = {worker, cursors, .prepared = prepared, .is_taken = is_taken};
    worker->tasks = g_array_new(FALSE, FALSE, sizeof(SimTask));
    worker->launches = g_array_new(FALSE, FALSE, sizeof(SimBoundLaunch));
    worker->host_launches = g_array_new(FALSE, FALSE, sizeof(SimHostLaunch));
    worker->copies = g_array_new(FALSE, FALSE, sizeof(SimCopy));
    worker->wires = g_array_new(FALSE, FALSE, sizeof(SimWire));

    sim_watch_stage(FALSE, "preparing kernels");
    for (SimCursor at = {.program = worker->program}; sim_cursor_next(&at);
         binder.first_use += at.op->n_uses) {
        binder.op = at.op;
        g_array_set_size(g_array_set_size(is_taken, 0), at.op->n_uses);
        sim_watch_op(at.n_visited - 1, FALSE);
        SimTask task = bind_op(&binder);
        task.op_index = at.op_index;
        g_array_append_val(worker->tasks, task);
    }
}
