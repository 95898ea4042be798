/* Checks the indices of a schedule that was read from a file. */
#pragma once

#include "core/schedule.h"

/* Whether each points at something that exists, as sim_schedule_check() assumes. */
gboolean sim_schedule_is_in_range(const SimSchedule *schedule);
