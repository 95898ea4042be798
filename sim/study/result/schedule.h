/* The results of `schedule`: one rank's operations, or the Chakra traces that were written. */
#pragma once

#include "study/experiment.h"

/* All but "operations", of which there can be millions. The caller frees it. */
cJSON *sim_schedule_result(const SimExperiment *experiment, guint rank, gboolean is_brief);

/* Calls @visit with each entry of "operations", in issue order, until it returns FALSE. */
typedef gboolean (*SimOperationVisitor)(const cJSON *operation, gpointer data);
void sim_visit_operations(const SimSchedule *schedule, guint rank, SimOperationVisitor visit,
                          gpointer data);

/* Writes @prefix.RANK.et for @n_ranks ranks from @first_rank. The caller frees the result. */
cJSON *sim_chakra_result(const SimExperiment *experiment, const char *prefix, guint first_rank,
                         guint n_ranks, GError **error);
