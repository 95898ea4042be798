/* What validate prints about a list of SimMeasuredRun that have been simulated. */
#pragma once

#include "fit/measured_runs.h"

void cli_print_scores(const GPtrArray *runs, guint n_worst);
void cli_print_scores_json(const GPtrArray *runs, guint n_worst, const GPtrArray *notes);
