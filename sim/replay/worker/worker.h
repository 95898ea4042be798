/* One rank of a replay. MPI starts the ranks and aligns them; the back end does the work. main.c
 * takes the rank through the stages below, in order. Each adds to the SimWorker, which lasts as
 * long as the process. */
#pragma once

#include "core/timeline.h"
#include "replay/host_kernels.h"
#include "replay/launcher.h"
#include "replay/worker/arena.h"

typedef struct {
    void *to;
    const void *from;
    gint64 size_bytes;
    gboolean is_within_host;
} SimCopy;

/* An operation in issue order, with its addresses. It has launches, payloads, a host launch, a
 * copy, or none of them. */
typedef struct {
    const SimOp *op;
    guint op_index;
    guint first_launch, n_launches; /* in the worker's launches */
    SimPayload *payloads;           /* one for each message */
    SimHostLaunch *host_launch;
    SimCopy *copy;
} SimTask;

typedef struct {
    void *group; /* the back end's */
    int index;   /* of this rank in it */
} SimConnection;

typedef struct {
    SimReplayOptions options;
    int rank, n_ranks, local_rank, n_local_ranks;
    const SimSchedule *schedule;
    const SimProgram *program;
    SimBackendDevice device;
    int n_host_threads;

    SimArena arenas[SIM_N_SIDES];
    gint64 workspace_bytes;     /* on the device, outside its arena */
    SimConnection *connections; /* by slot */
    guint n_payloads_checked;
    SimTask *tasks;   /* by position in issue order */
    GArray *launches; /* SimLaunch: in one list, so that a step reads them without cache misses */

    GArray *steps_s;       /* double, for each timed step */
    GPtrArray *step_spans; /* for each, this rank's SimSpan list */
    GArray *disturbed_s;   /* double, for each step that was set aside */
} SimWorker;

/* memory.c */

/* Collective. Every rank knows that its arenas fit before any rank takes memory. */
void sim_worker_allocate(SimWorker *worker);

/* Memory outside the arenas. */
typedef struct {
    void *data;
    gint64 size_bytes;
} SimWorkspace;

SimWorkspace sim_worker_add_workspace(SimWorker *worker, SimSide side, gint64 size_bytes);

void sim_worker_fill_memory(const SimWorker *worker);

/* Infinities and NaNs change how long arithmetic takes, and how much power it draws. */
void sim_worker_check_finite(const SimWorker *worker);

/* connect.c: connects every group that this rank is in, and checks each distinct message in it
 * once. Overwrites the device's arena. */
void sim_worker_connect(SimWorker *worker);

/* bind.c: makes the tasks. */
void sim_worker_bind(SimWorker *worker);

/* step.c */

/* The events that a step needs from the back end. */
guint sim_step_n_events(const SimProgram *program);

/* Collective. Runs one step from a common instant, and fills @spans by position. Returns the time
 * until the last rank is done. @kind and @number name the step if it fails. */
double sim_run_step(const SimWorker *worker, const char *kind, guint number, SimSpan *spans);

/* measure.c: collective. Takes the steps. Unless the options keep all, it takes more while some are
 * disturbed, and keeps the quickest. */
void sim_worker_measure(SimWorker *worker);

/* report.c: collective. Rank 0 writes the trace if there is to be one, and writes the result to
 * @result_path or else prints its summary. */
void sim_worker_report(const SimWorker *worker, const char *result_path);

/* trace.c: on rank 0. Takes over each rank's SimSpan list in @spans. */
void sim_worker_write_trace(const SimWorker *worker, const cJSON *result, GPtrArray *spans,
                            GError **error);
