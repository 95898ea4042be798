/* The keys "fits" and "memory" of a result. */
#pragma once

#include "study/memory/footprint.h"
#include "study/result/result.h"

void sim_result_add_footprint(cJSON *result, const SimFootprint *footprint);
