/* The error of the step on measured runs like a given job. It is looked up in
 * traces/accuracy/similar.json, which analysis/accuracy.py writes and the library has built in.
 *
 * Two jobs are similar if they have the same machine, framework and set of features. */
#pragma once

#include "study/breakdown.h"

/* Errors are predicted / measured - 1, and NAN if there are no runs. */
typedef struct {
    double mean_abs, least, most;
} SimErrors;

enum { SIM_N_SCALES = 7 };

/* A way in which a job can lie beyond all runs of its machine and framework. */
typedef struct {
    const char *key;
    double value;
    gboolean is_outside;
} SimScale;

typedef struct {
    char *machine; /* the catalogue's name, without a memory size; NULL for a platform file */
    const char *framework;
    GPtrArray *features; /* static strings */

    guint n_runs;
    SimErrors fitted, left_out; /* with the runs' own source in the fit, and without it */
    double overall_error;       /* the mean over all sources, each left out */
    SimScale scales[SIM_N_SCALES];
    gboolean is_outside; /* on any scale */
} SimSimilarRuns;

/* Warns of each scale on which the job lies outside. */
SimSimilarRuns *sim_find_similar_runs(const SimExperiment *experiment,
                                      const SimBreakdown *breakdown);
void sim_similar_runs_free(SimSimilarRuns *similar);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimSimilarRuns, sim_similar_runs_free)
