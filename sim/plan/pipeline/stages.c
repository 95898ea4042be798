#include "plan/pipeline/stages.h"

#include <math.h>

#include "core/error.h"

static gboolean cut_as_listed(const SimWorkload *workload, guint n_layers, guint n_stages,
                              guint *layers, GError **error)
{
    const GArray *list = workload->parallel.stage_layers;
    const char *key = "parallel.stage_layers";
    if (list->len != n_stages)
        return sim_settings_refuse(workload->settings, key, error, "lists %u stages; list all %u",
                                   list->len, n_stages);
    guint total = 0;
    for (guint stage = 0; stage < n_stages; stage++) {
        layers[stage] = (guint)g_array_index(list, gint64, stage);
        total += layers[stage];
        if (layers[stage] == 0 && stage > 0 && stage + 1 < n_stages)
            return sim_settings_refuse(
                workload->settings, key, error,
                "stage %u is empty; only the first and the last may have no layer", stage);
    }
    if (total != n_layers)
        return sim_settings_refuse(workload->settings, key, error,
                                   "adds up to %u; make it add up to the model's %u layers", total,
                                   n_layers);
    if (workload->parallel.embedding_is_layer)
        sim_note(workload->notes,
                 "parallel.embedding_is_layer has no effect with parallel.stage_layers");
    return TRUE;
}

/* Spare slots go to the earliest stages, away from the head. */
static gboolean cut_evenly(const SimWorkload *workload, guint n_layers, guint n_stages,
                           guint *layers, GError **error)
{
    guint n_end_slots = workload->parallel.embedding_is_layer ? 1 : 0;
    guint n_slots = n_layers + 2 * n_end_slots;
    if (n_stages > n_slots)
        return sim_settings_refuse(workload->settings, "parallel.pp", error,
                                   "pp x chunks makes %u stages, but the model fills only %u; "
                                   "lower parallel.pp or parallel.chunks%s",
                                   n_stages, n_slots,
                                   n_stages <= n_layers + 2 ? ", or set parallel.embedding_is_layer"
                                                            : "");
    for (guint stage = 0; stage < n_stages; stage++)
        layers[stage] = n_slots / n_stages + (stage < n_slots % n_stages);
    layers[0] -= n_end_slots;
    layers[n_stages - 1] -= n_end_slots;
    return TRUE;
}

/* The head's work in layers, taking each weight that a token meets as one multiplication. */
static double head_layers(const SimTransformerShape *shape)
{
    gint64 ffn = shape->experts > 0 ? shape->top_k * shape->expert_ffn + shape->shared_expert_ffn
                                    : shape->ffn;
    return (double)shape->vocab / (double)(2 * (shape->heads + shape->kv_heads) * shape->head_dim +
                                           (shape->gated ? 3 : 2) * ffn);
}

/* The last stage takes what the head leaves of an even share, and the others divide the rest. */
static void make_room_for_head(const SimTransformerShape *shape, guint n_layers, guint n_stages,
                               guint *layers)
{
    double head = head_layers(shape);
    double last = floor((n_layers + head) / n_stages - head + 0.5);
    layers[n_stages - 1] = (guint)CLAMP(last, 0, n_layers - (n_stages - 1));
    guint n_left = n_layers - layers[n_stages - 1];
    for (guint stage = 0; stage + 1 < n_stages; stage++)
        layers[stage] = n_left / (n_stages - 1) + (stage < n_left % (n_stages - 1));
}

guint *sim_cut_stages(const SimWorkload *workload, guint n_layers, guint n_stages, GError **error)
{
    g_autofree guint *layers = g_new0(guint, MIN(n_stages, n_layers + 2));
    gboolean is_listed = workload->parallel.stage_layers != NULL && n_stages <= n_layers + 2;
    if (!(is_listed ? cut_as_listed : cut_evenly)(workload, n_layers, n_stages, layers, error))
        return NULL;

    if (!is_listed && workload->parallel.balance_stages && n_stages > 1 && n_stages <= n_layers)
        make_room_for_head(&workload->transformer, n_layers, n_stages, layers);

    guint *first_units = g_new0(guint, n_stages + 1);
    for (guint stage = 0; stage < n_stages; stage++)
        first_units[stage + 1] =
            first_units[stage] + layers[stage] + (stage == 0) + (stage + 1 == n_stages);
    return first_units;
}
