/* Replicas whose packed documents differ have attention kernels that differ. Those that are alike
 * make one class of ranks, and the one with the most work comes first. */
#pragma once

#include "shard/layout.h"

enum { SIM_MAX_DOCUMENT_CLASSES = 16 };

typedef struct {
    double lengths[SIM_MAX_DOCUMENT_CLASSES]; /* by class */
    guint class_of_rank[];
} SimDocumentClasses;

/* Gives @layout its classes, which it borrows from the result. The caller frees that with g_free().
 * NULL without a list of lengths. */
SimDocumentClasses *sim_spread_documents(SimLayout *layout, GPtrArray *notes);
