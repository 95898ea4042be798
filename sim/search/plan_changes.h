/* A planner places a DLRM's tables anew at each point of a sweep, and by estimates. So a row may
 * differ from the others by its plan, and not only by its values. */
#pragma once

#include <glib.h>

/* Says so in the "reason" of each result whose plan is not that of the first. @results has
 * the JSON text of each point, or NULL. */
void sim_mark_plan_changes(GPtrArray *results);
