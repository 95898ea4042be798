/* How long links are busy in a step, by kind of link. A link is one direction of a cable. */
#pragma once

#include "study/breakdown.h"

/* The links whose names start alike, up to the first digit, and that carry anything. */
typedef struct {
    char *kind, *busiest; /* such as "nic" and "nic3_UP" */
    guint n_links;
    double mean_s;
    double busy_s, bytes_per_s; /* of the busiest */
    GArray *axes;               /* SimAxisTime, which add up to @busy_s */
} SimLinkUse;

/* SimLinkUse, the busiest first. A link is busy for as long as its traffic would take at its full
 * rate. Links that are not shared never hold anything up together, and are left out. */
GArray *sim_find_link_use(const SimSchedule *schedule, SimPlatform *platform, GError **error);
