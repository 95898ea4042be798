/* One rank of a replay. MPI starts the ranks and aligns them; the back end does the work. */
#pragma once

#include "core/timeline.h"
#include "replay/arena.h"
#include "replay/backend.h"
#include "replay/host_kernels.h"

/* A launch with its plan. */
typedef struct {
    SimLaunch launch;
    void *plan;
} SimBoundLaunch;

typedef struct {
    void *to;
    const void *from;
    gint64 size_bytes;
    gboolean is_within_host;
} SimCopy;

/* An operation in issue order, with its addresses. */
typedef struct {
    const SimOp *op;
    guint op_index;
    guint first, count; /* in the worker's launches, host launches, copies or wires */
} SimTask;

typedef struct {
    void *group; /* the back end's */
    int index;   /* of this rank in it */
} SimConnection;

typedef struct {
    SimArena *arena;
    char *start;
    gint64 workspace_bytes; /* outside it */
} SimMemory;

typedef struct {
    int rank, n_ranks, local_rank, n_local_ranks;
    const SimSchedule *schedule;
    const SimProgram *program;
    SimBackendDevice device;
    int n_host_threads;
    SimMemory memories[SIM_N_SIDES];
    SimConnection *connections; /* by slot */
    GArray *tasks;              /* SimTask */
    GArray *launches;           /* SimBoundLaunch */
    GArray *host_launches;      /* SimHostLaunch */
    GArray *copies;             /* SimCopy */
    GArray *wires;              /* SimWire */
} SimWorker;

/* memory.c */

void sim_worker_plan_memory(SimWorker *worker);

/* Collective. Every rank knows that its buffers fit before any rank takes memory. */
void sim_worker_allocate(SimWorker *worker);

/* Memory that lasts as long as the back end is open. */
void *sim_allocate_on(SimSide side, gint64 size_bytes);

void sim_worker_fill_memory(const SimWorker *worker);

/* Infinities and NaNs change how long arithmetic takes, and how much power it draws. */
void sim_worker_check_finite(const SimWorker *worker);

/* connect.c */

/* Connects every group that this rank is in, and checks each distinct message in it once.
 * Returns the number of messages checked. Overwrites the arena. */
guint sim_worker_connect(SimWorker *worker);

/* bind.c */

/* Fills in the tasks, and what they refer to. */
void sim_worker_bind(SimWorker *worker);

/* step.c */

/* The events that a step needs from the back end. */
guint sim_step_n_events(const SimProgram *program);

/* What to add to this machine's clock to get that of rank 0. Collective. */
double sim_align_clock(const SimWorker *worker);

/* Runs one step with all ranks, from a common instant, and fills @spans by position. Returns the
 * time until the last rank is done. */
double sim_run_step(const SimWorker *worker, double clock_offset_s, SimSpan *spans);

/* measure.c */

typedef struct {
    GArray *steps_s;     /* double, for each timed step */
    GPtrArray *spans;    /* for each, this rank's SimSpan list */
    GArray *disturbed_s; /* double, for each step that was set aside */
    guint n_warmup, n_checked;
} SimMeasurements;

typedef struct {
    int n_warmup, n_steps;
    double budget_s; /* for all steps together; 0 for no limit */
    gboolean keeps_all;
} SimStepPlan;

/* Collective. Unless it keeps all, it takes more steps while some are disturbed, and keeps the
 * quickest. */
void sim_worker_measure(const SimWorker *worker, const SimStepPlan *plan,
                        SimMeasurements *measured);

/* report.c */

/* Collective. Rank 0 writes the files that are named, or else prints the result. */
void sim_worker_report(const SimWorker *worker, const SimMeasurements *measured,
                       const char *result_path, const char *trace_path);
