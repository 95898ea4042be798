/* How long links are busy in a step, as "links" of a result. A link is one direction of a cable,
 * and is busy for as long as its traffic would take at its full rate. */
#pragma once

#include "core/io/json.h"
#include "core/schedule.h"
#include "platform/platform.h"

enum { SIM_MAX_LINK_KINDS = 20 }; /* in a list */

/* Bit i stands for entry i of a list, and bit SIM_MAX_LINK_KINDS for the kinds left out of it. */
typedef guint32 SimKindSet;

/* An entry for each kind of link, the busiest first. Links that are not shared never hold anything
 * up together, and are left out. The caller frees the list. */
cJSON *sim_find_link_use(const SimSchedule *schedule, SimPlatform *platform, GError **error);

/* The same with those links. @kinds gets what each communicator crosses; the caller frees it, also
 * after an error. */
cJSON *sim_find_use_of_all_links(const SimSchedule *schedule, SimPlatform *platform,
                                 SimKindSet **kinds, GError **error);

/* "nic3_UP" is a "nic", "peer0-1_node5_UP" a "peer", and "star_link_3" a "star_link". The caller
 * frees it. */
char *sim_link_kind(const char *name);
