/* Replays a schedule on this machine: starts the workers under mpirun, and hands on the JSON result
 * that they write. */
#pragma once

#include "core/io/json.h"
#include "core/schedule.h"
#include "replay/backends.h"

enum { SIM_DEFAULT_WARMUP = 2, SIM_DEFAULT_STEPS = 11, SIM_DEFAULT_TIMEOUT_S = 60 };

typedef struct {
    const SimBackendKind *backend;
    const char *worker_path; /* NULL for the back end's own */
    gint64 n_warmup, n_steps;
    gboolean keeps_all;     /* disturbed steps too, in place of retaking them */
    double budget_s;        /* for all steps together; 0 for no limit */
    double timeout_s;       /* for one operation */
    const char *trace_path; /* or NULL */
} SimReplayOptions;

/* Returns the result that worker/report.c describes, which the caller frees. Refuses a schedule
 * that would not fit in memory. If a signal interrupts it, it ends the workers and then raises that
 * signal again. */
cJSON *sim_replay(const SimSchedule *schedule, const SimReplayOptions *options, GPtrArray *notes,
                  GError **error);
