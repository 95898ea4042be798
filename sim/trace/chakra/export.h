/* Writes a schedule as Chakra execution traces, a file for each rank. docs/chakra.md has the
 * mapping. */
#pragma once

#include "core/io/json.h"
#include "core/schedule.h"
#include "platform/platform.h"

typedef struct {
    const SimSchedule *schedule;
    const SimPlatform *platform;    /* that times the kernels */
    const cJSON *platform_settings; /* the workload's platform section, for reading back */
    const char *prefix;             /* the files are PREFIX.RANK.et */
    guint first_rank, n_ranks;
} SimChakraExport;

/* Returns the number of nodes written, or 0 with @error set. */
guint64 sim_write_chakra(const SimChakraExport *export, GError **error);
