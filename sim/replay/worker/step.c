/* Runs one step, and times it. Each operation has an event before and after it, which gives its
 * span and lets other streams wait for it. */
#include <mpi.h>
#include <string.h>

#include "replay/clock.h"
#include "replay/worker/watch.h"
#include "replay/worker/worker.h"

enum { ORIGIN_EVENT = 0, NONE = 0, N_CLOCK_ROUNDS = 20 };

static guint start_event(guint position)
{
    return 1 + 2 * position;
}

static guint end_event(guint position)
{
    return 2 + 2 * position;
}

guint sim_step_n_events(const SimProgram *program)
{
    return start_event((guint)program->length);
}

/* Returns what to add to this machine's clock to get that of rank 0. By Cristian's method: rank 0
 * read its clock half-way through the quickest round trip. */
static double align_clock(const SimWorker *worker)
{
    double offset_s = 0;
    double quickest_s = G_MAXDOUBLE;
    for (int peer = 1; peer < worker->n_ranks; peer++) {
        sim_watch_stage(TRUE, "aligning clocks");
        for (int round = 0; round < N_CLOCK_ROUNDS && (worker->rank == 0 || worker->rank == peer);
             round++) {
            double asked_s = sim_clock_s();
            double answer_s = 0;
            if (worker->rank == 0) {
                MPI_Recv(NULL, 0, MPI_BYTE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
                MPI_Send(&(double){sim_clock_s()}, 1, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD);
                continue;
            }
            MPI_Sendrecv(NULL, 0, MPI_BYTE, 0, 0, &answer_s, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
            double trip_s = sim_clock_s() - asked_s;
            offset_s = trip_s < quickest_s ? answer_s - (asked_s + trip_s / 2) : offset_s;
            quickest_s = MIN(quickest_s, trip_s);
        }
    }
    return offset_s;
}

/* Waits until an instant that all ranks agree on. Returns how late this rank marked it. */
static double start_together(double clock_offset_s)
{
    const double notice_s = 1e-3;
    double start_s = sim_clock_s() + clock_offset_s + notice_s;
    MPI_Allreduce(MPI_IN_PLACE, &start_s, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    double late_s = -1;
    while (late_s < 0)
        late_s = sim_clock_s() + clock_offset_s - start_s;
    sim_backend_record(SIM_STREAM_COMPUTE, ORIGIN_EVENT);
    return late_s;
}

static void copy_within_host(void *data)
{
    const SimCopy *copy = data;
    memmove(copy->to, copy->from, (size_t)copy->size_bytes);
}

static gboolean may_wait_for_peers(const SimOp *op)
{
    return op->kind != SIM_OP_KERNEL && op->kind != SIM_OP_OFFLOAD;
}

/* CUDA's own copy between two places on the host would hold back the thread that issues it. */
static void execute(const SimWorker *worker, const SimTask *task)
{
    const SimOp *op = task->op;
    if (op->kind == SIM_OP_KERNEL) {
        for (guint i = 0; i < task->n_launches; i++)
            sim_backend_launch(&g_array_index(worker->launches, SimLaunch, task->first_launch + i));
    } else if (op->kind == SIM_OP_COLLECTIVE) {
        sim_backend_collective(op->stream, op->collective, task->payloads);
    } else if (op->kind == SIM_OP_TRANSFER) {
        sim_backend_transfer(op->stream, task->payloads, op->n_messages);
    } else if (task->host_launch != NULL) {
        sim_backend_call_on_host(op->stream, sim_host_launch, task->host_launch);
    } else if (task->copy != NULL && task->copy->is_within_host) {
        sim_backend_call_on_host(op->stream, copy_within_host, task->copy);
    } else if (task->copy != NULL) {
        sim_backend_copy(op->stream, task->copy->to, task->copy->from, task->copy->size_bytes);
    }
}

static void issue_step(const SimWorker *worker)
{
    guint last_on_stream[SIM_MAX_STREAMS] = {NONE};
    g_autofree guint *signallers = g_new0(guint, worker->program->n_events + 1);
    for (guint position = 0; position < worker->program->length; position++) {
        const SimOp *op = worker->tasks[position].op;
        sim_watch_op(position, TRUE);
        if (last_on_stream[op->stream] == NONE)
            sim_backend_wait(op->stream, ORIGIN_EVENT);
        if (signallers[op->wait_event] != NONE)
            sim_backend_wait(op->stream, signallers[op->wait_event]);
        for (guint stream = 0; stream < worker->program->streams->len; stream++) {
            if ((op->wait_streams & SIM_STREAM_BIT(stream)) && stream != op->stream &&
                last_on_stream[stream] != NONE)
                sim_backend_wait(op->stream, last_on_stream[stream]);
        }

        sim_watch_op(position, may_wait_for_peers(op));
        sim_backend_record(op->stream, start_event(position));
        execute(worker, &worker->tasks[position]);
        sim_backend_record(op->stream, last_on_stream[op->stream] = end_event(position));
        if (op->signal_event != SIM_NO_EVENT)
            signallers[op->signal_event] = end_event(position);
        if (op->kind == SIM_OP_HOST_WAIT)
            sim_backend_synchronize(end_event(position));
    }
}

double sim_run_step(const SimWorker *worker, const char *kind, guint number, SimSpan *spans)
{
    double clock_offset_s = align_clock(worker);
    sim_watch_stage(TRUE, "running %s %u", kind, number);
    double late_s = start_together(clock_offset_s);
    issue_step(worker);

    double step_s = 0;
    for (guint position = 0; position < worker->program->length; position++) {
        sim_watch_op(position, may_wait_for_peers(worker->tasks[position].op));
        sim_backend_synchronize(end_event(position));
        spans[position] =
            (SimSpan){late_s + sim_backend_elapsed_s(ORIGIN_EVENT, start_event(position)),
                      late_s + sim_backend_elapsed_s(ORIGIN_EVENT, end_event(position))};
        step_s = MAX(step_s, spans[position].end_s);
    }
    sim_watch_stage(TRUE, "waiting for the step to end");
    MPI_Allreduce(MPI_IN_PLACE, &step_s, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return step_s;
}
