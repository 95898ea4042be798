/* DeepSpeed's estimates beside our own figure, as text and as JSON. */
#pragma once

#include "study/memory/footprint.h"
#include "study/memory/zero_job.h"

void cli_print_estimates(const SimZeroTables *tables);
void cli_print_comparison(const SimZeroTables *tables, const SimExperiment *experiment,
                          const SimFootprint *footprint);

/* Each adds to the member "deepspeed" of @root, which the first makes. */
void cli_add_estimates(cJSON *root, const SimZeroTables *tables);
void cli_add_comparison(cJSON *root, const SimZeroTables *tables, const SimExperiment *experiment,
                        const SimFootprint *footprint);
