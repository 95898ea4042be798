/* The memory of the machine that this process is on. */
#pragma once

#include <stdint.h>

typedef struct {
    int64_t total_bytes, available_bytes;
} SimHostMemory;

/* From the kernel's own estimate, and within the limit of the control group. */
SimHostMemory sim_host_memory(void);
