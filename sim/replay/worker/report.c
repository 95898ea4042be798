/* Gathering the measurements on rank 0: the result as JSON, and the median step as a trace. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "replay/result.h"
#include "replay/statistics.h"
#include "replay/worker/watch.h"
#include "replay/worker/worker.h"
#include "trace/perfetto/perfetto.h"

/* Sends @own to rank 0, where it lands in @gathered. Other ranks pass NULL for that. */
static void collect(const SimWorker *worker, int rank, const void *own, void *gathered,
                    gsize n_doubles)
{
    if (worker->rank == 0 && rank == 0)
        memcpy(gathered, own, n_doubles * sizeof(double));
    else if (worker->rank == 0)
        MPI_Recv(gathered, (int)n_doubles, MPI_DOUBLE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    else
        MPI_Send(own, (int)n_doubles, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
}

static SimOpTiming *time_stored_ops(const SimWorker *worker, const SimMeasurements *measured)
{
    gsize n_ops = worker->program->ops->len;
    gsize n_steps = measured->spans->len;
    g_autofree double *durations_s = g_new0(double, n_ops *n_steps);
    g_autofree double *gaps_s = g_new0(double, n_ops *n_steps);
    g_autofree guint *n_calls = g_new0(guint, n_ops);
    for (gsize step = 0; step < n_steps; step++) {
        const SimSpan *spans = measured->spans->pdata[step];
        double free_since_s[SIM_MAX_STREAMS] = {0};
        for (guint position = 0; position < worker->tasks->len; position++) {
            const SimTask *task = &g_array_index(worker->tasks, SimTask, position);
            durations_s[task->op_index * n_steps + step] +=
                spans[position].end_s - spans[position].start_s;
            gaps_s[task->op_index * n_steps + step] +=
                spans[position].start_s - free_since_s[task->op->stream];
            free_since_s[task->op->stream] = spans[position].end_s;
            n_calls[task->op_index] += step == 0;
        }
    }
    SimOpTiming *timings = g_new0(SimOpTiming, n_ops);
    for (gsize op = 0; op < n_ops; op++) {
        timings[op].duration_s =
            sim_undisturbed_mean(durations_s + op * n_steps, n_steps) / MAX(n_calls[op], 1);
        timings[op].gap_s =
            sim_undisturbed_mean(gaps_s + op * n_steps, n_steps) / MAX(n_calls[op], 1);
    }
    return timings;
}

static SimRankMemory measure_memory(const SimWorker *worker)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    const SimMemory *device = &worker->memories[SIM_ON_DEVICE];
    return (SimRankMemory){(double)device->arena->peak_bytes,
                           (double)(device->arena->size_bytes + device->workspace_bytes),
                           1024 * (double)usage.ru_maxrss,
                           (double)worker->memories[SIM_ON_HOST].arena->peak_bytes};
}

static SimReplayResult *gather_result(const SimWorker *worker, const SimMeasurements *measured)
{
    SimRankMemory memory = measure_memory(worker);
    g_autofree SimOpTiming *timings = time_stored_ops(worker, measured);
    SimReplayResult *result = sim_replay_result_new(worker->schedule);
    for (int rank = 0; rank < worker->n_ranks; rank++) {
        if (worker->rank != 0 && worker->rank != rank)
            continue;
        gsize n_ops = sim_schedule_program(worker->schedule, (guint)rank)->ops->len;
        collect(worker, rank, &memory, &result->ranks[rank].memory, sizeof memory / sizeof(double));
        collect(worker, rank, timings, result->ranks[rank].timings,
                n_ops * sizeof *timings / sizeof(double));
    }
    result->device = worker->device;
    result->n_warmup = measured->n_warmup;
    result->n_checked = measured->n_checked;
    g_array_append_vals(result->steps_s, measured->steps_s->data, measured->steps_s->len);
    g_array_append_vals(result->disturbed_s, measured->disturbed_s->data,
                        measured->disturbed_s->len);
    return result;
}

/* The spans of the operations of @member's rank that have a message on its slot, one for each. */
static GArray *list_message_spans(const SimSchedule *schedule, const SimTimeline *timeline,
                                  SimMember member)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(SimSpan));
    for (SimCursor at = {.program = sim_schedule_program(schedule, member.rank)};
         sim_cursor_next(&at);) {
        for (guint i = 0; i < at.op->n_messages; i++) {
            if (at.op->messages[i].slot == member.slot)
                g_array_append_val(spans, timeline->lanes[member.rank].spans[at.n_visited - 1]);
        }
    }
    return spans;
}

/* A message is on its way from the start of its send to the end of its receive. */
static void add_arrivals(const SimSchedule *schedule, SimTimeline *timeline)
{
    for (guint communicator = 0; communicator < schedule->communicators->len; communicator++) {
        guint n_members = 0;
        const SimMember *members = sim_schedule_members(schedule, communicator, &n_members);
        if (sim_program_slot(sim_schedule_program(schedule, members->rank), members->slot)->role !=
            SIM_SLOT_SEND)
            continue;
        g_autoptr(GArray) sends = list_message_spans(schedule, timeline, members[0]);
        g_autoptr(GArray) receives = list_message_spans(schedule, timeline, members[1]);
        for (guint i = 0; i < sends->len; i++) {
            SimArrival arrival = {members[1].slot,
                                  {g_array_index(sends, SimSpan, i).start_s,
                                   g_array_index(receives, SimSpan, i).end_s}};
            g_array_append_val(timeline->lanes[members[1].rank].arrivals, arrival);
        }
    }
}

static SimTimeline *gather_timeline(const SimWorker *worker, const SimMeasurements *measured,
                                    const SimReplayResult *result)
{
    guint step = sim_replay_median_step(result);
    const SimSpan *own = measured->spans->pdata[step];
    if (worker->rank != 0) {
        collect(worker, worker->rank, own, NULL, 2 * worker->program->length);
        return NULL;
    }
    guint n_ranks = worker->schedule->n_ranks;
    SimTimeline *timeline = g_new(SimTimeline, 1);
    *timeline = (SimTimeline){TRUE, g_array_index(measured->steps_s, double, step), n_ranks,
                              g_new0(SimLane, n_ranks), g_new(guint, n_ranks)};
    for (guint rank = 0; rank < n_ranks; rank++) {
        guint64 length = sim_schedule_program(worker->schedule, rank)->length;
        timeline->lane_of_rank[rank] = rank;
        timeline->lanes[rank] =
            (SimLane){rank, 1, .peak_bytes = result->ranks[rank].memory.peak_bytes,
                      .spans = g_new(SimSpan, length),
                      .arrivals = g_array_new(FALSE, FALSE, sizeof(SimArrival))};
        collect(worker, (int)rank, own, timeline->lanes[rank].spans, 2 * length);
    }
    add_arrivals(worker->schedule, timeline);
    return timeline;
}

static void write_trace(const SimSchedule *schedule, const SimTimeline *timeline, const char *path,
                        GError **error)
{
    g_autoptr(SimOutput) output = sim_output_open(path, error);
    if (output == NULL)
        return;
    sim_write_perfetto(output, schedule, timeline, NULL);
    sim_output_commit(output, error);
}

void sim_worker_report(const SimWorker *worker, const SimMeasurements *measured,
                       const char *result_path, const char *trace_path)
{
    sim_watch_stage(TRUE, "gathering the results");
    g_autoptr(SimReplayResult) result = gather_result(worker, measured);
    g_autoptr(SimTimeline) timeline =
        trace_path != NULL ? gather_timeline(worker, measured, result) : NULL;
    sim_watch_finish();
    if (worker->rank != 0)
        return;

    g_autoptr(GError) error = NULL;
    if (timeline != NULL)
        write_trace(worker->schedule, timeline, trace_path, &error);
    if (error == NULL && result_path != NULL)
        sim_replay_result_save(result, worker->schedule, result_path, &error);
    sim_watch_check(error);
    if (result_path == NULL) {
        g_autofree char *summary = sim_replay_result_describe(result);
        (void)fputs(summary, stdout);
    }
}
