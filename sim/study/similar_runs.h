/* The error of the step on measured runs like a given job. It is looked up in
 * traces/accuracy/similar.json, which analysis/accuracy.py writes and the library has built in.
 *
 * Two jobs are similar if they have the same machine, framework and set of features. */
#pragma once

#include "core/workload.h"

typedef struct {
    char *machine; /* the catalogue's name, without a memory size; NULL for a platform file */
    const char *framework;
    GPtrArray *features; /* static strings */

    /* Errors are predicted / measured - 1, and NAN if there are no runs. */
    guint n_runs;
    double mean_abs_error, least_error, most_error;
} SimSimilarRuns;

SimSimilarRuns *sim_find_similar_runs(const SimWorkload *workload);
void sim_similar_runs_free(SimSimilarRuns *similar);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimSimilarRuns, sim_similar_runs_free)
