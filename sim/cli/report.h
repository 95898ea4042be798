/* The HTML report of a run. */
#pragma once

#include "study/explanation.h"
#include "study/footprint.h"

/* @result is what `run --explain --json` prints. Commits @output. */
gboolean cli_write_report(SimOutput *output, const SimExperiment *experiment, const cJSON *result,
                          const SimExplanation *explanation, const SimFootprint *footprint,
                          GError **error);
