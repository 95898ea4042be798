/* A rank's device memory, divided into model states and what an estimate of those leaves out. */
#pragma once

#include "core/io/json.h"
#include "core/program.h"

/* "at_peak", which adds up to the peak, and "at_most", with each part at its own time. The caller
 * frees the object. */
cJSON *sim_divide_memory(const SimProgram *program);
