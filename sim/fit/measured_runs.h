/* Training runs that somebody measured, read from JSON lines or a CSV table. */
#pragma once

#include <math.h>

#include "core/io/json.h"

/* Seconds and bytes; 0 where there is no figure. */
typedef struct {
    double step_s, peak_bytes, reserved_bytes, device_bytes;
    gboolean fits;
} SimRunFigures;

typedef struct {
    char *id, *source;
    char *place;     /* FILE:LINE */
    gboolean is_row; /* of a table, and so with the same keys as the others */
    cJSON *workload;
    SimRunFigures measured;

    /* Once it is simulated, one of these is set. */
    cJSON *predicted; /* as `run --json` prints it */
    char *refusal;
} SimMeasuredRun;

/* NAN if the run was refused. */
static inline double sim_predicted_step_s(const SimMeasuredRun *run)
{
    return sim_json_number(run->predicted, "step_s", NAN);
}

/* The SimMeasuredRun of each line of the files in the NULL-terminated @paths. Workloads are not
 * checked here. */
GPtrArray *sim_measured_runs_load(char *const *paths, GPtrArray *notes, GError **error);

/* Drops the runs of any source but those in the NULL-terminated @names, each of which must occur.
 */
gboolean sim_measured_runs_keep(GPtrArray *runs, char *const *names, GError **error);

/* The sources of @runs, sorted and NULL-terminated. The caller frees the array alone. */
const char **sim_measured_sources(const GPtrArray *runs);
