/* Schedules as files, for replay workers: a line that names the format, then one GVariant. */
#pragma once

#include "core/schedule.h"

gboolean sim_schedule_save(const SimSchedule *schedule, const char *path, GError **error);

/* The schedule has passed sim_schedule_check(). */
SimSchedule *sim_schedule_load(const char *path, GError **error);
