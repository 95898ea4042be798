/* `replay --solo`: runs one rank's kernels on a real device, with no messages, and hands on their
 * times as a table. */
#pragma once

#include "cost/kernel_table.h"
#include "replay/launcher.h"

/* Replays the program of @rank, and then, one by one, the kernels that only other ranks have. Adds
 * the times of all to @table. Returns the first replay's result, which the caller frees. */
cJSON *sim_replay_solo(const SimSchedule *schedule, guint rank, const SimReplayOptions *options,
                       SimKernelTable *table, GPtrArray *notes, GError **error);
