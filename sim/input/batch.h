/* The two products that launchers state in different ways:
 *   devices = dp x tp x pp x cp
 *   global_batch = micro_batch x gradient_accumulation_steps x dp */
#pragma once

#include "core/job/settings.h"

/* The count under the workload key @key: its default if absent, 0 if it has none. A bad value
 * gives the same, and sets @error unless that is already set. */
gint64 sim_batch_read_count(const SimSettings *settings, const char *key, GError **error);

/* Turns devices and gradient_accumulation_steps into parallel.dp, global_batch and micro_batch.
 * Where values contradict each other, the earliest gives way. @has_launcher says that another
 * program's file was read, whose user does not expect our defaults. */
gboolean sim_batch_resolve(SimSettings *settings, gboolean has_launcher, GPtrArray *notes,
                           GError **error);
