/* A number for each rank, in few bytes where the numbers are regular.
 *
 * A run is [first, count, step, count, step, ...]. It starts as the one number @first, and each
 * pair repeats all that it has so far @count times, @step higher each time. So [0, 2, 0, 3, 1] is
 * 0 0 1 1 2 2. A list of runs gives their numbers one after another. */
#pragma once

#include "core/io/json.h"

cJSON *sim_list_runs(const guint *values, guint n_values);
