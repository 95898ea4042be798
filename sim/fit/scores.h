/* How far predictions are from measurements. An error is predicted / measured - 1, and 1 for a
 * run that was refused. A figure that no run bears on is NAN. */
#pragma once

#include "fit/mean.h"
#include "fit/measured_runs.h"

typedef struct {
    const char *name;
    guint n_runs, n_timed;
    double mean, median, max; /* of the absolute errors of the step */
    double bias;              /* the mean error of the timed runs that were answered */
    double memory_error;      /* over every peak and reserved figure */
} SimSourceScore;

typedef struct {
    guint n_runs, n_refused;
    GArray *sources;                  /* SimSourceScore, by name */
    SimMean step_error, memory_error; /* means over the sources, which weigh the same */
    SimMean peak_error;               /* the mean over runs */
    SimMean fits_right, oom_right; /* shares of the runs that fitted, and of those that did not */
    SimMean pairs_ordered, regret; /* see fit/ranking.h */
} SimScores;

/* The scores refer to @runs. */
SimScores *sim_score_runs(const GPtrArray *runs);
void sim_scores_free(SimScores *scores);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimScores, sim_scores_free)

/* NAN if the run was refused. */
double sim_predicted_step_s(const SimMeasuredRun *run);

/* NAN if the run was not timed. */
double sim_step_error(const SimMeasuredRun *run);
