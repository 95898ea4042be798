/* How long links are busy in a step, as "links" of a result. A link is one direction of a cable,
 * and is busy for as long as its traffic would take at its full rate. Links that are not shared
 * never hold anything up together, and are left out. */
#pragma once

#include "core/io/json.h"
#include "core/schedule.h"
#include "platform/platform.h"

/* An entry for each kind of link, the busiest first. The caller frees the list. */
cJSON *sim_find_link_use(const SimSchedule *schedule, SimPlatform *platform, GError **error);
