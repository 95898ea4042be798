/* Kinds of workload other than the training of a transformer. Each has keys of its own, and takes
 * some of a transformer's. */
#pragma once

#include "core/job/keys.h"
#include "core/job/workload.h"

typedef struct {
    const char *title; /* for messages and `shardsim keys`, such as "a DLRM" */
    SimWorkloadKind kind;
    gboolean (*claims)(const SimSettings *settings);
    const char *framework; /* where none is named */

    const SimKey *keys; /* fill the workload's details, which start as zeros */
    gsize details_bytes;
    GDestroyNotify free_details;
    /* Keys or whole sections of the transformer's table, besides framework and platform. The
     * others have their defaults, or 1 if they are required. */
    const char *const *shared_keys;

    /* Checks the workload, and sets parallel.dp and whatever else follows from the details. */
    gboolean (*finish)(SimWorkload *workload, GError **error);

    const char *layout_keys; /* that a search may vary, as glob patterns; NULL if there are none */
} SimInputKind;

extern const SimInputKind *const sim_input_kinds[]; /* NULL ends it */

/* NULL for a transformer. */
const SimInputKind *sim_input_kind_of(const SimSettings *settings);

/* Whether model.kind is @name. */
gboolean sim_settings_name_kind(const SimSettings *settings, const char *name);

/* Fills and checks @workload, whose framework has been applied. */
gboolean sim_input_kind_read(const SimInputKind *kind, SimWorkload *workload, GError **error);
