/* Builds what the event loop runs: one rank and one communicator for each class, and one link for
 * each class of links that several communicators compete for. */
#pragma once

#include "engine/folded/classes.h"

/* A flow of one class of channel, standing for the flows of all its members at once. */
typedef struct {
    double s_per_byte; /* with no competition */
    GArray *crossings; /* SimCrossing, of folded links; NULL if it competes for none */
} SimFoldedChannel;

typedef struct {
    SimGroupCost cost;
    GArray *members; /* SimMember, distinct, with rank classes for ranks */
    SimFoldedChannel channels[SIM_N_PATTERNS];
    gboolean is_free; /* its members wait for each other, and for nothing more */
} SimFoldedGroup;

typedef struct {
    SimClasses *classes;
    SimFoldedGroup *groups;    /* by class */
    GArray *links_bytes_per_s; /* double */
} SimFold;

SimFold *sim_fold(const SimSchedule *schedule, SimPlatform *platform, gboolean folds,
                  GError **error);
void sim_fold_free(SimFold *fold);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimFold, sim_fold_free)
