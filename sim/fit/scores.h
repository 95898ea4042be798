/* How far predictions are from measurements. An error is predicted / measured - 1, and 1 for a
 * run that was refused. docs/validate.md defines the figures; one that no run bears on is null. */
#pragma once

#include "fit/measured_runs.h"

/* Adds the figures over all @runs, their "counts", and "by_source". */
void sim_add_scores(cJSON *result, const GPtrArray *runs);

/* NAN if the run was not timed. */
double sim_step_error(const SimMeasuredRun *run);
