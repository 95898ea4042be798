/* Says in a few words why one layout is slower than another. */
#pragma once

#include "core/io/json.h"

/* The parts of the step in which two results of runs differ most, such as
 * "exposed tp +1.2 s, bubble -300 ms". The caller frees the text. */
char *sim_describe_difference(const cJSON *result, const cJSON *winner);
