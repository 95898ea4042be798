/* Kinds of workload other than the training of a transformer. Each has keys of its own, and takes
 * some of a transformer's. */
#pragma once

#include "core/job/keys.h"
#include "input/workload.h"

typedef struct {
    const char *title; /* for messages and `shardsim keys`, such as "a DLRM" */
    const char *items; /* that its batch is made of; NULL if that is unknown */
    gboolean (*claims)(const SimSettings *settings);
    const char *framework; /* where none is named */

    const SimKey *keys; /* fill fields of the workload */

    /* Keys or whole sections of the transformer's table, besides framework and platform. The
     * others have their defaults, or 1 if they are required. */
    const char *const *shared_keys;

    /* Checks the workload, sets parallel.dp and whatever else follows, and makes its model. */
    gboolean (*finish)(SimWorkload *workload, GError **error);

    const char *layout_keys; /* that a search may vary, as glob patterns; NULL if there are none */
} SimInputKind;

extern const SimInputKind *const sim_input_kinds[]; /* NULL ends it */

/* NULL for a transformer. */
const SimInputKind *sim_input_kind_of(const SimSettings *settings);

/* The keys that a search may vary, as glob patterns; NULL if there are none. */
const char *sim_layout_keys(const SimSettings *settings);

/* Whether they train a stack of layers, and so take seq, a batch and the parallel degrees. */
gboolean sim_settings_train_layers(const SimSettings *settings);

/* Whether model.kind is @name. */
gboolean sim_settings_name_kind(const SimSettings *settings, const char *name);

/* Fills and checks @workload, whose framework has been applied. */
gboolean sim_input_kind_read(const SimInputKind *kind, SimWorkload *workload, GError **error);
