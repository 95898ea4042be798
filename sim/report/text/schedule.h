/* The text of the results of `schedule`. A listing is its start, each of its operations, and its
 * end, so that the operations need not all be in memory. */
#pragma once

#include "report/text.h"

void sim_print_schedule_start(GString *out, const cJSON *result);
void sim_print_operation(GString *out, const cJSON *operation);
void sim_print_schedule_end(GString *out, const cJSON *result);

void sim_print_chakra_files(GString *out, const cJSON *result);
