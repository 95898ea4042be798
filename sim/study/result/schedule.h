/* The results of `schedule`: one rank's operations, or the Chakra traces that were written. */
#pragma once

#include "study/experiment.h"

/* All but "operations", of which there can be millions. The caller frees it. */
cJSON *sim_schedule_result(const SimExperiment *experiment, guint rank, gboolean is_brief);

/* The entry of "operations" for the one that @at has reached. The caller frees it. */
cJSON *sim_schedule_operation(const SimSchedule *schedule, const SimCursor *at);

/* Writes @prefix.RANK.et for @n_ranks ranks from @first_rank. The caller frees the result. */
cJSON *sim_chakra_result(const SimExperiment *experiment, const char *prefix, guint first_rank,
                         guint n_ranks, GError **error);
