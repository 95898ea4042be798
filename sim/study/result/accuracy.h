/* The key "accuracy": the error of the step on measured runs like a given job. It is looked up in
 * traces/accuracy/similar.json, which analysis/accuracy.py writes and the library has built in.
 *
 * Two jobs are similar if they have the same machine, framework and set of features. */
#pragma once

#include "study/breakdown.h"
#include "study/result/result.h"

/* Warns of each scale on which the job lies beyond all runs of its machine and framework. */
void sim_result_add_accuracy(cJSON *result, const SimExperiment *experiment,
                             const SimBreakdown *step);
