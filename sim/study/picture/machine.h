/* The "machine" of a report, for pages/machine.js: where the ranks lie, the groups of each axis,
 * and how busy each tier of links is. docs/explaining.md has its keys. */
#pragma once

#include "core/io/json.h"
#include "study/experiment.h"

gboolean sim_result_add_machine(cJSON *result, const SimExperiment *experiment, GError **error);
