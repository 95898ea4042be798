/* Simulating an experiment and printing the answer, for run and for replay --solo. */
#pragma once

#include "cli/summary.h"

typedef struct {
    char *trace_path, *trace_ranks; /* as typed, or NULL */
    char *kineto_folder;
    gboolean no_fold, wants_json;
} CliPredictionOptions;

gboolean cli_predict(SimExperiment *experiment, const CliPredictionOptions *options,
                     GError **error);

/* What `run --json` prints. The caller frees it. */
cJSON *cli_predict_as_json(SimExperiment *experiment, GError **error);
