/* Marks the points of a sweep at which a DLRM's planner placed the tables differently. Such a row
 * differs from the others by its plan, and not only by the varied values. */
#pragma once

#include <glib.h>

/* Says so in the "reason" of each result whose plan is not that of the first. @results has
 * the JSON text of each point, or NULL. */
void sim_mark_plan_changes(GPtrArray *results);
