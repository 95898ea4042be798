/* Builds what the event loop runs: one rank and one communicator for each class, and one link for
 * each class of links that several communicators compete for. */
#pragma once

#include "engine/classes.h"

/* A flow of one class of channel, standing for the flows of all its members at once. */
typedef struct {
    double s_per_byte; /* with no competition */
    GArray *crossings; /* SimCrossing, of folded links; NULL if it competes for none */
} SimFoldedChannel;

typedef struct {
    SimGroupModel model;
    double overlap_loss;                 /* the share of its rate that it loses beside kernels */
    double latency_s;                    /* to start a message */
    double slowdowns[SIM_N_COLLECTIVES]; /* from sim_find_slowdowns() */
    GArray *members;                     /* SimMember, distinct, with rank classes for ranks */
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

/* A collective holds its links for longer, by the least efficiency among the members. Raises each
 * of the SIM_N_COLLECTIVES @slowdowns to that factor. */
void sim_find_slowdowns(const SimSchedule *schedule, const SimPlatform *platform,
                        guint communicator, double *slowdowns);
