/* A job in the terms of DeepSpeed's estimators. */
#pragma once

#include "core/job/workload.h"
#include "study/memory/zero_estimates.h"

typedef struct {
    SimZeroSetup setup;
    SimZeroEstimate rows[SIM_MAX_ZERO_ESTIMATES];
    guint n_rows;
    gint job_row;       /* -1 if none describes the job */
    GPtrArray *caveats; /* where the job departs from what the estimators assume */
} SimZeroTables;

/* Fields of @given that are 0 come from @workload, or are DeepSpeed's defaults. Without a
 * @workload, @given needs total_params. */
SimZeroTables *sim_zero_tables_new(const SimZeroSetup *given, const SimWorkload *workload);
void sim_zero_tables_free(SimZeroTables *tables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimZeroTables, sim_zero_tables_free)
