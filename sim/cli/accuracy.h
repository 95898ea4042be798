/* How far a predicted step can be trusted: the error on similar measured runs. */
#pragma once

#include "core/workload.h"

void cli_print_accuracy(const SimWorkload *workload);
void cli_add_accuracy(cJSON *root, const SimWorkload *workload);
