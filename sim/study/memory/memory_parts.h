/* A rank's device memory, divided into model states and what an estimate of those leaves out. */
#pragma once

#include "core/program.h"

typedef enum {
    SIM_PART_MODEL_STATES,
    SIM_PART_ACTIVATIONS,
    SIM_PART_BUFFERS,        /* buckets, gathered weights and other messages */
    SIM_PART_FP32_GRADIENTS, /* the copy that the update makes */
    SIM_N_MEMORY_PARTS,
} SimMemoryPart;

typedef struct {
    double at_peak_bytes[SIM_N_MEMORY_PARTS]; /* which add up to the peak */
    double most_bytes[SIM_N_MEMORY_PARTS];    /* each at its own time */
} SimMemoryParts;

SimMemoryParts sim_divide_memory(const SimProgram *program);
