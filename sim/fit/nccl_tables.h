/* Works out what the tables of nccl-tests do not state: collective, ranks and device. */
#pragma once

#include "input/formats/nccl_log.h"

/* What the user says, for tables that do not. */
typedef struct {
    const SimCollective *collective; /* or NULL */
    guint n_ranks;                   /* or 0 */
} SimNcclHints;

/* Sets the table's collective and ranks, or refuses, naming the option that would settle it. */
gboolean sim_nccl_identify(SimNcclTable *table, const SimNcclHints *hints, GPtrArray *notes,
                           GError **error);

/* Sets @platform to the catalogue's entry for the device that @tables name, or to NULL if they name
 * none that it has. Refuses tables from different devices. */
gboolean sim_nccl_find_platform(const GPtrArray *tables, const char **platform, GError **error);
