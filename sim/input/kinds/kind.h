/* What each kind of workload gives to the table in kinds.c: keys of its own, those that it shares
 * with a transformer's training, and its checks. */
#pragma once

#include "core/job/keys.h"
#include "input/workload.h"

typedef struct {
    const char *name;      /* as model.kind has it; NULL if it has no model */
    const char *title;     /* for messages and `shardsim keys`, such as "a DLRM" */
    const char *items;     /* that its batch is made of; NULL if that is unknown */
    const char *framework; /* where none is named; NULL for the usual one */

    const SimKey *keys;               /* fill fields of the workload */
    gboolean is_chosen_by_keys;       /* any of which tells it from a transformer's training */
    const char *const *choosing_keys; /* or NULL; any of them tells it from a later kind */

    /* Keys or whole sections of the transformer's table, besides framework and platform; NULL for
     * all. The others have their defaults, or 1 if they are required. */
    const char *const *shared_keys;
    const char *const *unshared_keys; /* the exceptions to that; or NULL */

    /* Checks the workload, sets parallel.dp and whatever else follows, and makes its model. */
    gboolean (*finish)(SimWorkload *workload, GError **error);

    const char *layout_keys; /* that a search may vary, as glob patterns; NULL if there are none */

    /* Optional: gives values to required keys that this model can do without. */
    void (*add_defaults)(SimSettings *settings);
} SimInputKind;

extern const SimInputKind sim_input_transformer, sim_input_trace, sim_input_dlrm,
    sim_input_diffusion_training, sim_input_diffusion, sim_input_mapped_model, sim_input_mlp,
    sim_input_einsums;
