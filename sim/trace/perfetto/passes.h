/* The usual picture of a pipeline: F3 is micro-batch 3 going forward, B3 going back, W3 its
 * weights' gradients, and F3&B1 two passes whose kernels alternate. */
#pragma once

#include "core/timeline.h"

typedef struct {
    char name[64];
    SimSpan span;
} SimPassSlice;

/* SimPassSlice, in order, from the @spans of the program's operations. The caller frees it. */
GArray *sim_list_pass_slices(const SimProgram *program, const SimSpan *spans);
