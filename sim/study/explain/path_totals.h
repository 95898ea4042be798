/* Sums a critical path by part, by operation and by rank, into "critical_path" of a result. */
#pragma once

#include "core/io/json.h"
#include "study/explain/critical_path.h"

/* @path is a GArray of SimPathStep. The caller frees the section. */
cJSON *sim_sum_path(const GArray *path, const SimTimeline *timeline);
