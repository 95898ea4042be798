/* Simulating an experiment and printing the answer, for run and for replay --solo. */
#pragma once

#include "cli/summary.h"

typedef struct {
    char *kineto_folder;
    char *trace_path, *trace_ranks, *report_path; /* as typed, or NULL */
    gboolean no_fold, explains, wants_json;
} CliPredictionOptions;

gboolean cli_predict(SimExperiment *experiment, const CliPredictionOptions *options,
                     GError **error);

/* What `run --json` prints. The caller frees it. */
cJSON *cli_predict_as_json(SimExperiment *experiment, GError **error);
