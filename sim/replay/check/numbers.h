/* Moving numbers between the host's doubles and a device's arrays, in any type. */
#pragma once

#include "replay/backend.h"

/* Values are cut toward zero to the array's type. SIM_FP8 is E4M3. */
void sim_array_write(SimArray array, int64_t first, int64_t count, const double *values);
void sim_array_read(SimArray array, int64_t first, int64_t count, double *values);

/* Uniform, with mean 0 and variance 1; 0 or 1 for masks. */
void sim_array_fill_random(SimArray array, int64_t count, uint32_t seed);

/* Zeroed host memory, or the end of the job. */
void *sim_host_allocate(int64_t count, size_t element_bytes);
