/* The HTML report of a run, and of a comparison. */
#pragma once

#include "study/explain/explanation.h"
#include "study/memory/footprint.h"

/* @result is what `run --explain --json` prints. Commits @output. */
gboolean cli_write_report(SimOutput *output, const SimExperiment *experiment, const cJSON *result,
                          const SimExplanation *explanation, const SimFootprint *footprint,
                          GError **error);

/* What a report calls the two sides of a comparison, the simulated one of which is the first. */
const char *const *cli_label_sides(gboolean is_only_one_measured);

/* @result is what `compare --json` prints. Takes over @timeline, which is NULL if @error is set. */
gboolean cli_write_comparison(const char *path, const cJSON *result, cJSON *timeline,
                              const char *const *labels, GError **error);
