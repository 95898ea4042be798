#include "plan/pipeline/stages.h"

#include <math.h>

#include "core/error.h"
#include "shard/sharded_model.h"

static gboolean cut_as_listed(const SimParallelism *parallel, guint n_layers, guint n_stages,
                              guint *layers, GError **error)
{
    const GArray *list = parallel->stage_layers;
    const char *key = "parallel.stage_layers";
    if (list->len != n_stages)
        return sim_settings_refuse(parallel->settings, key, error, "lists %u stages; list all %u",
                                   list->len, n_stages);
    guint total = 0;
    for (guint stage = 0; stage < n_stages; stage++) {
        layers[stage] = (guint)g_array_index(list, gint64, stage);
        total += layers[stage];
        if (layers[stage] == 0 && stage > 0 && stage + 1 < n_stages)
            return sim_settings_refuse(
                parallel->settings, key, error,
                "stage %u is empty; only the first and the last may have no layer", stage);
    }
    if (total != n_layers)
        return sim_settings_refuse(parallel->settings, key, error,
                                   "adds up to %u; make it add up to the model's %u layers", total,
                                   n_layers);
    return TRUE;
}

/* Spare slots go to the earliest stages, away from the head. */
static gboolean cut_evenly(const SimParallelism *parallel, guint n_layers, guint n_stages,
                           guint *layers, GError **error)
{
    guint n_end_slots = parallel->embedding_is_layer ? 1 : 0;
    guint n_slots = n_layers + 2 * n_end_slots;
    if (n_stages > n_slots)
        return sim_settings_refuse(parallel->settings, "parallel.pp", error,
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

/* Of a unit's matmuls with weights. */
static double count_weight_flops(const SimGraph *graph)
{
    double flops = 0;
    for (guint i = 0; i < graph->forward->len; i++) {
        const SimNode *node = graph->forward->pdata[i];
        flops +=
            node->kind == SIM_NODE_EINSUM && sim_node_parameter(node) != NULL ? node->flops : 0;
    }
    return flops;
}

/* The last stage takes what the head leaves of an even share, and the others divide the rest. */
static void balance_against_head(const SimModelSpec *spec, const SimRuntime *runtime,
                                 guint n_layers, guint n_stages, guint *layers)
{
    g_autoptr(SimModel) model = sim_record_unsharded(spec, runtime, 1);
    guint last_layer = spec->n_tower_units + n_layers;
    double head = 0; /* in layers, with any that predict further tokens */
    for (guint unit = last_layer + 1; unit < model->units->len; unit++)
        head += count_weight_flops(model->units->pdata[unit]) /
                count_weight_flops(model->units->pdata[last_layer]);
    double last = floor((n_layers + head) / n_stages - head + 0.5);
    layers[n_stages - 1] = (guint)CLAMP(last, 0, n_layers - (n_stages - 1));
    guint n_left = n_layers - layers[n_stages - 1];
    for (guint stage = 0; stage + 1 < n_stages; stage++)
        layers[stage] = n_left / (n_stages - 1) + (stage < n_left % (n_stages - 1));
}

/* The layers in each of @n_stages, which come after any that the towers have to themselves. */
static guint *cut_layers(const SimModelSpec *spec, const SimParallelism *parallel,
                         const SimRuntime *runtime, guint n_stages, GPtrArray *notes,
                         GError **error)
{
    guint n_layers = spec->units->len - 2 - spec->n_tower_units - spec->n_mtp_units;
    g_autofree guint *layers = g_new0(guint, MIN(n_stages, n_layers + 2));
    gboolean is_listed = parallel->stage_layers != NULL && n_stages <= n_layers + 2;
    if (!(is_listed ? cut_as_listed : cut_evenly)(parallel, n_layers, n_stages, layers, error))
        return NULL;

    if (is_listed && parallel->embedding_is_layer)
        sim_note(notes, "parallel.embedding_is_layer has no effect with parallel.stage_layers");
    if (!is_listed && parallel->balance_stages && n_stages > 1 && n_stages <= n_layers)
        balance_against_head(spec, runtime, n_layers, n_stages, layers);
    if (parallel->tower_stages == 0 || layers[0] > 0 || n_stages == 1)
        return g_steal_pointer(&layers);
    sim_settings_set_error(parallel->settings, "parallel.tower_stages", error,
                           "the stage after the towers would be empty; give it a layer");
    return NULL;
}

guint *sim_cut_stages(const SimModelSpec *spec, const SimParallelism *parallel,
                      const SimRuntime *runtime, guint n_stages, GPtrArray *notes, GError **error)
{
    if (spec->units->len == 1)
        return g_memdup2((guint[]){0, 1}, 2 * sizeof(guint));
    guint n_leading = 1 + spec->n_tower_units; /* with the embedding */
    guint n_own = (guint)parallel->tower_stages;
    guint most = MIN(n_stages - 1, spec->n_tower_units);
    if (n_own > most) {
        sim_settings_set_error(parallel->settings, "parallel.tower_stages", error,
                               "each needs a tower's layer, and the model's own layers need a "
                               "stage; give at most %u",
                               most);
        return NULL;
    }
    g_autofree guint *layers = cut_layers(spec, parallel, runtime, n_stages - n_own, notes, error);
    if (layers == NULL)
        return NULL;

    guint *first_units = g_new0(guint, n_stages + 1);
    for (guint stage = 1; stage <= n_own; stage++)
        first_units[stage] = 1 + stage * spec->n_tower_units / n_own;
    for (guint stage = n_own; stage < n_stages; stage++)
        first_units[stage + 1] = (stage == 0 ? n_leading : first_units[stage]) +
                                 layers[stage - n_own] + (stage + 1 == n_stages);
    first_units[n_stages] += spec->n_mtp_units;
    return first_units;
}
