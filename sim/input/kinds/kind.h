/* What a kind of workload other than a transformer's training gives to the table in kinds.c: keys
 * of its own, those that it shares with a transformer, and its checks. */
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

extern const SimInputKind sim_input_trace, sim_input_dlrm, sim_input_diffusion,
    sim_input_mapped_model, sim_input_mlp, sim_input_einsums;

/* Whether model.kind is @name. */
static inline gboolean sim_settings_name_kind(const SimSettings *settings, const char *name)
{
    const SimSetting *kind = sim_settings_get(settings, "model.kind");
    return kind != NULL && cJSON_IsString(kind->value) &&
           g_ascii_strcasecmp(kind->value->valuestring, name) == 0;
}
