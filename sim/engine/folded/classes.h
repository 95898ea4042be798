/* Sorts ranks, communicators and links into classes whose members behave alike, so that the engine
 * need simulate only one of each. */
#pragma once

#include "engine/channels.h"

/* Classes are numbered in the order of their first members. */
typedef struct {
    guint n_items, n_classes;
    guint *class_of;
    guint *first_of; /* by class */
} SimPartition;

typedef struct {
    SimPartition ranks, groups, links;
} SimClasses;

/* Without @folds, everything is in a class of its own. */
SimClasses *sim_find_classes(const SimSchedule *schedule, const SimPlatform *platform,
                             const SimChannels *channels, gboolean folds);
void sim_classes_free(SimClasses *classes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimClasses, sim_classes_free)
