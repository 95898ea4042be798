/* Peak memory, read off the buffers' lifetimes in issue order. */
#pragma once

#include "core/program.h"

typedef struct {
    double peak_bytes;
    double resident_bytes;
    double kind_bytes[SIM_N_MEMORY_KINDS]; /* at the peak */
    double most_activation_bytes;          /* at any time, which may be another */
    SimPhase phase;                        /* of the peak */
    const char *largest_name;              /* the buffer whose instances then take the most */
    double largest_bytes;
} SimMemoryPeak;

/* On the device, as all below but the next. */
SimMemoryPeak sim_find_memory_peak(const SimProgram *program);

double sim_find_tier_peak_bytes(const SimProgram *program, SimTier tier);

/* Each adds to @kind_bytes, which has an entry for each SimMemoryKind. */
void sim_memory_add_resident(const SimProgram *program, double *kind_bytes);

/* @flag is SIM_USE_ALLOCATE, or SIM_USE_FREE to subtract. Returns whether @op had such a use. */
gboolean sim_memory_apply(const SimProgram *program, const SimOp *op, SimUseFlags flag,
                          double *kind_bytes);

double sim_memory_total_bytes(const double *kind_bytes);
