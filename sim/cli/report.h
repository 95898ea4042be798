/* The HTML report of a comparison. */
#pragma once

#include "core/io/json.h"

/* What a report calls the two sides of a comparison, the simulated one of which is the first. */
const char *const *cli_label_sides(gboolean is_only_one_measured);

/* @result is what `compare --json` prints. Takes over @timeline, which is NULL if @error is set. */
gboolean cli_write_comparison(const char *path, const cJSON *result, cJSON *timeline,
                              const char *const *labels, GError **error);
