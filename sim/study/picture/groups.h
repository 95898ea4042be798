/* Sorts a schedule's communicators into groupings, each of which a picture can colour: the groups
 * of one axis that share no rank. An axis may have several, such as the shards and the replicas of
 * dp. Ranks joined by a chain of sends and receives are one group. */
#pragma once

#include "core/schedule.h"
#include "study/explain/link_use.h"

enum { SIM_MAX_GROUPINGS = 24 };

typedef struct {
    const char *axis;
    gboolean is_chain;
    guint size; /* of its largest group */
    guint n_groups;
    guint *group_of_rank; /* from 1, in the order of their first ranks; 0 for a rank in none */
    SimKindSet kinds;     /* of the links that its traffic crosses */
} SimGrouping;

/* A list of SimGrouping, those whose first group ends at the lowest rank first. @kinds is by
 * communicator. @n_left_out gets the number of communicators that fit none of them. */
GPtrArray *sim_find_groupings(const SimSchedule *schedule, const SimKindSet *kinds,
                              guint *n_left_out);
