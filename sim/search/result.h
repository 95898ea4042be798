/* A sweep and a search, each from the user's sources to the JSON that --json prints. Neither prints
 * anything or changes what it is given. report/ renders the results. */
#pragma once

#include "input/sources.h"
#include "search/options.h"

/* One simulation for each combination of the varied values. The caller frees the result.
 *
 * The items of "results" are cJSON_Raw, since text takes a tenth of the memory of a tree. A sweep
 * that is stopped, or in which no point has figures, sets @error and still returns its rows. */
cJSON *sim_sweep_result(const SimSources *sources, const SimSweepOptions *options, GError **error);

/* The fastest layouts that fit. The caller frees the result. */
cJSON *sim_search_result(const SimSources *sources, const SimSearchOptions *options,
                         GError **error);

/* Why the result of a run does not fit, or NULL if it does. The caller frees the text. */
char *sim_describe_out_of_memory(const cJSON *run);
