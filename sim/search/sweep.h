/* One simulation for each point of a product of values. */
#pragma once

#include <signal.h>

#include "search/journal.h"
#include "search/variations.h"
#include "study/experiment.h"

/* Gives what `run --json` prints. */
typedef cJSON *(*SimPredict)(SimExperiment *experiment, GError **error);

/* A result is a prediction with its "workload", the "values" of its point and a "status": "ok",
 * or else "does not fit", "invalid" or "failed" with a "reason". The last two have no figures. */
typedef struct {
    const SimSources *sources;
    const GPtrArray *variations;
    SimPredict predict;
    guint part, n_parts; /* it takes the points whose number leaves @part over @n_parts */
    guint n_jobs;
    SimJournal *journal;                /* or NULL */
    const volatile sig_atomic_t *stops; /* once it is set; or NULL */
    void (*show_progress)(guint n_done, guint n_points, const char *noun);

    /* Set by sim_sweep_run(). Text takes a tenth of the room of a tree. */
    GPtrArray *results;     /* by point: one line of JSON, or NULL */
    GPtrArray *paths_read;  /* by point: a GStrv, if it was simulated */
    guint n_wanted, n_done; /* of this part */
    guint n_kept;           /* found in the journal */
    guint n_outdated;       /* found there too, but their files have changed */
} SimSweep;

/* Refuses input that is wrong at every point for one and the same reason. The caller clears the
 * sweep, also after a failure. */
gboolean sim_sweep_run(SimSweep *sweep, GError **error);
void sim_sweep_clear(SimSweep *sweep);

/* Refuses a finished sweep in which no point has figures. */
gboolean sim_sweep_check_results(const SimSweep *sweep, GError **error);

/* Writes the results so far to a journal that has none of them. */
gboolean sim_sweep_save(const SimSweep *sweep, SimJournal *journal, GError **error);

/* Why a prediction does not fit, or NULL if it does. The caller frees it. */
char *sim_describe_misfit(const cJSON *prediction);
