/* A planner places a DLRM's tables anew at each point of a sweep, and by estimates. So a row may
 * differ from the others by its plan, and not only by its values. */
#pragma once

#include "search/sweep.h"

/* Says so in the "reason" of each result whose plan is not that of the first. */
void cli_mark_plan_changes(SimSweep *sweep);
