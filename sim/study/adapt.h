/* The last step in loading a job: it takes on what only its machine, its back end or its trace can
 * say. After these calls nothing changes a workload. */
#pragma once

#include "input/workload.h"
#include "platform/platform.h"
#include "trace/import.h"

/* @who has no type but @name, which may be NULL for no limit. */
gboolean sim_adapt_precision(SimWorkload *workload, const char *name, const char *who,
                             GError **error);

/* Takes the devices' one type, their host's size and launch time, and the platform's physical axes.
 * Warns of what a device leaves unknown. */
gboolean sim_adapt_to_platform(SimWorkload *workload, const SimPlatform *platform, GError **error);

/* Takes the number of ranks; and from an export, the platform, unless the user names another. */
gboolean sim_adapt_to_trace(SimWorkload *workload, const SimImport *trace, GError **error);
