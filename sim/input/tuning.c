#include "input/tuning.h"

#include <inttypes.h>

#include "core/error.h"
#include "core/job/precision.h"
#include "input/module_names.h"
#include "model/families/preference.h"

/* In the order of their bits in SimTowers. */
static const char *const part_names[] = {"vision", "audio", "projector", "language", NULL};

gboolean sim_read_frozen_parts(SimWorkload *workload, GError **error)
{
    g_auto(GStrv) names = sim_read_names(workload->settings, "freeze", error);
    for (guint i = 0; names != NULL && part_names[i] != NULL; i++)
        workload->towers.frozen |= (guint)g_strv_contains((const char **)names, part_names[i]) << i;
    return names != NULL;
}

static void freeze_unit(const SimModelSpec *spec, const SimModelUnit *unit)
{
    for (guint i = 0; i < unit->n_blocks; i++)
        sim_spec_block(spec, unit->first_block + i)->is_frozen = TRUE;
}

/* @range has matched "layers", "layers.3" or "layers.0-15". The layers of towers do not count. */
static gboolean freeze_layers(const SimWorkload *workload, const GMatchInfo *range, GError **error)
{
    const SimModelSpec *spec = workload->model;
    guint64 n_layers = spec->units->len - 2 - spec->n_tower_units - spec->n_mtp_units;
    g_auto(GStrv) parts = g_match_info_fetch_all(range);
    guint n_parts = g_strv_length(parts);
    guint64 first = n_parts > 1 ? g_ascii_strtoull(parts[1], NULL, 10) : 0;
    guint64 last = n_parts > 1 ? g_ascii_strtoull(parts[n_parts - 1], NULL, 10) : n_layers - 1;
    if (first > last || last >= n_layers)
        return sim_settings_refuse(workload->settings, "freeze", error,
                                   "the model has no %s; name some of layers.0-%" PRIu64, parts[0],
                                   n_layers - 1);
    for (guint64 layer = first; layer <= last; layer++)
        freeze_unit(spec, sim_spec_unit(spec, 1 + spec->n_tower_units + (guint)layer));
    return TRUE;
}

/* Freezes the layers that freeze names, and leaves its modules in the tuning. */
static gboolean read_frozen(SimWorkload *workload, const SimModuleNames *known, GError **error)
{
    g_auto(GStrv) names = sim_read_names(workload->settings, "freeze", error);
    g_autoptr(GRegex) layers =
        g_regex_new("^(?:model\\.)?layers(?:\\.(\\d+)(?:-(\\d+))?)?$", 0, 0, NULL);
    g_autoptr(GPtrArray) modules = g_ptr_array_new();
    for (char **name = names; name != NULL && *name != NULL; name++) {
        g_autoptr(GMatchInfo) range = NULL;
        if (g_regex_match(layers, *name, 0, &range)) {
            if (!freeze_layers(workload, range, error))
                return FALSE;
        } else if (!g_strv_contains(part_names, *name) || workload->towers.frozen == 0) {
            g_ptr_array_add(modules, *name);
        }
    }
    g_ptr_array_add(modules, NULL);
    return names != NULL && sim_resolve_modules(known, "freeze", (GStrv)modules->pdata,
                                                &workload->tuning.frozen, error);
}

static gboolean read_lora(SimWorkload *workload, const SimModuleNames *known, GError **error)
{
    const SimSettings *settings = workload->settings;
    SimLora *lora = &workload->tuning.lora;
    if (lora->rank == 0)
        return !sim_settings_is_given(settings, "lora") ||
               sim_settings_get(settings, "lora.rank") != NULL ||
               sim_settings_refuse(settings, "lora.rank", error, "is missing; give one, such as 8");
    g_auto(GStrv) targets = sim_read_names(settings, "lora.targets", error);
    if (targets == NULL)
        return FALSE;
    if (targets[0] == NULL)
        return sim_settings_refuse(settings, "lora.targets", error,
                                   "is missing; give all-linear, or layers such as q_proj,v_proj");
    g_auto(GStrv) saved = sim_read_names(settings, "lora.modules_to_save", error);
    return saved != NULL && sim_resolve_targets(known, targets, &lora->targets, error) &&
           sim_resolve_modules(known, "lora.modules_to_save", saved, &lora->modules_to_save, error);
}

static gboolean check_quantization(const SimWorkload *workload, GError **error)
{
    const SimSettings *settings = workload->settings;
    SimQuantization quantization = workload->tuning.quantization;
    if (quantization == SIM_QUANTIZE_NONE)
        return TRUE;
    if (workload->tuning.lora.rank == 0 && !sim_settings_is_given(settings, "freeze"))
        return sim_settings_refuse(settings, "quantization", error,
                                   "is for frozen weights, and all of them train; add lora.rank "
                                   "and lora.targets, or remove the key");
    if (sim_quantizes(&workload->runtime))
        return sim_settings_refuse(settings, "quantization", error,
                                   "widens weights to a 16-bit or 32-bit type, and precision is "
                                   "%s; set precision to bf16",
                                   sim_dtype_names[workload->runtime.precision]);
    if (workload->transformer.experts > 0 && workload->runtime.habits.has_transformers_modules)
        sim_warn(workload->notes,
                 "the experts stay in 16 bits, as bitsandbytes quantizes only linear layers and "
                 "transformers 5 stacks the experts. If yours are quantized, set "
                 "habits.transformers_modules=false");
    if (quantization == SIM_QUANTIZE_INT8)
        sim_warn(workload->notes, "int8 weights are widened for each matmul, as nf4 ones are. "
                                  "bitsandbytes multiplies in 8 bits and treats outliers apart, "
                                  "which is often slower");
    return TRUE;
}

static gboolean add_objective(SimWorkload *workload, GError **error)
{
    const SimTransformerShape *shape = &workload->transformer;
    if (workload->tuning.objective != SIM_OBJECTIVE_DPO)
        return TRUE;
    if (shape->encoder_layers > 0 || shape->mtp_layers > 0 || workload->diffusion.n_components > 0)
        return sim_settings_refuse(workload->settings, "objective", error,
                                   "dpo is modelled for decoders without prediction modules; "
                                   "remove the key");
    gboolean shares_weights = workload->tuning.lora.rank > 0;
    sim_add_reference_model(workload->model, shares_weights);
    sim_note(workload->notes, "a sample of dpo is two sequences of seq tokens; the reference is %s",
             shares_weights ? "the model without its adapters" : "a frozen copy of the model");
    if (workload->parallel.zero == 3 && workload->parallel.shard > 1)
        sim_warn(workload->notes,
                 "under zero 3 each layer of the reference is gathered with the model's own. A "
                 "real job gathers it apart, and so sends %s",
                 shares_weights ? "more" : "less");
    return TRUE;
}

static gboolean check_trains(const SimWorkload *workload, GError **error)
{
    g_autoptr(SimModel) model =
        sim_model_record(workload->model, &(SimGraphOptions){&workload->runtime, .batch = 1});
    return model->n_trainable_parameters > 0 || model->is_too_large ||
           sim_settings_refuse(workload->settings, "freeze", error,
                               "leaves nothing to train; name fewer parts");
}

gboolean sim_tune_model(SimWorkload *workload, GError **error)
{
    const SimSettings *settings = workload->settings;
    gboolean names_modules = workload->tuning.lora.rank > 0 ||
                             sim_settings_is_given(settings, "lora") ||
                             sim_settings_is_given(settings, "freeze");
    g_autoptr(SimModuleNames) known = names_modules ? sim_list_module_names(workload) : NULL;
    if (names_modules &&
        !(read_frozen(workload, known, error) && read_lora(workload, known, error)))
        return FALSE;
    workload->model->tuning = workload->tuning;
    return (!sim_settings_is_given(settings, "freeze") || check_trains(workload, error)) &&
           check_quantization(workload, error) && add_objective(workload, error);
}
