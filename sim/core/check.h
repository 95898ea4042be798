/* The schedule checker. */
#pragma once

#include "core/schedule.h"

/* Proves that the members of every communicator post the same messages in the same order, and
 * that no cycle of waits spans ranks. The error names the operations at fault. */
gboolean sim_schedule_check(const SimSchedule *schedule, GError **error);
