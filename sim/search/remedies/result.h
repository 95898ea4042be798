/* "remedies" in the result of a job that does not fit: changes that make it fit, each simulated.
 * docs/make-it-fit.md lists its keys. */
#pragma once

#include "input/sources.h"

/* @result is that of `run` or `memory` for @sources, or NULL. It gains nothing unless its job
 * trains layers and does not fit. Returns @result. */
cJSON *sim_result_add_remedies(cJSON *result, const SimSources *sources);
