/* What faults cost: a step beside the healthy one. Both do nothing if @healthy is NULL. */
#pragma once

#include "study/breakdown.h"

void cli_print_faults(const SimExperiment *experiment, const SimBreakdown *breakdown,
                      const SimBreakdown *healthy);
void cli_add_faults(cJSON *root, const SimExperiment *experiment, const SimBreakdown *breakdown,
                    const SimBreakdown *healthy);
