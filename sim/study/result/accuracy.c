/* The key "accuracy": the error of the step on measured runs like a given job. It is looked up in
 * traces/accuracy/similar.json, which analysis/accuracy.py writes and the library has built in.
 *
 * Two jobs are similar if they have the same machine, framework and set of features. */
#include <math.h>

#include "core/error.h"
#include "core/io/catalogue.h"
#include "core/job/device.h"
#include "core/job/precision.h"
#include "core/units.h"
#include "platform/fabric/fabric.h"
#include "study/result/sections.h"

/* A job still counts as inside within these factors of the measured counts and of the devices'
 * rates, and this far above the measured shares. */
static const double count_margin = 2, rate_margin = 1.4, share_margin = 0.1;

/* The catalogue's name without a memory size; NULL for a platform file. */
static char *name_machine(const char *platform)
{
    const SimCatalogueFile *entry = sim_catalogue_find(SIM_CATALOGUE_PLATFORMS, platform);
    if (entry == NULL)
        return NULL;
    g_autoptr(GRegex) memory_size = g_regex_new("-\\d+gb$", 0, 0, NULL);
    return g_regex_replace_literal(memory_size, entry->name, -1, 0, "", 0, NULL);
}

/* Variants of one chip differ only in these keys. Any other makes it a different chip. */
static gboolean changes_device(const SimSettings *settings)
{
    static const char *const variable[] = {"name",        "memory",      "memory_bandwidth",
                                           "power_limit", "host_memory", NULL};
    g_autoptr(cJSON) overrides = sim_settings_section(settings, "platform.device");
    for (const cJSON *item = overrides->child; item != NULL; item = item->next) {
        g_autofree char *key = g_strconcat(SIM_DEVICE_PREFIX, item->string, NULL);
        if (!g_strv_contains(variable, item->string) && sim_settings_is_given(settings, key))
            return TRUE;
    }
    return FALSE;
}

static gboolean has_zero_bubble(const SimParallelism *parallel)
{
    static const char *const plain[] = {"gpipe", "1f1b", "interleaved", NULL};
    if (parallel->pp == 1 || parallel->schedule == NULL)
        return FALSE;
    g_autofree char *name = g_ascii_strdown(parallel->schedule, -1);
    return !g_strv_contains(plain, name);
}

static gboolean has_faults(const SimSettings *settings)
{
    const SimSetting *faults = sim_settings_get(settings, "faults");
    return faults != NULL && cJSON_GetArraySize(faults->value) > 0;
}

/* The measured runs are on the catalogue's own fabrics, at whatever rate their NICs have. */
static gboolean changes_fabric(const SimExperiment *experiment)
{
    const SimPlatformRequest *request = &experiment->workload->platform;
    const SimFabric *fabric = sim_platform_base(experiment->platform)->fabric;
    if (fabric == NULL)
        return FALSE;
    const SimMachineSpec *spec = &fabric->spec;
    return spec->scale_up_kind != spec->own_scale_up_kind ||
           (request->node_nics > 0 && spec->node_nics < spec->node_devices) ||
           spec->pcie_switch_devices > 1 ||
           (request->domain_devices > 0 && request->domain_devices != spec->node_devices) ||
           request->scale_up_bytes_per_s > 0 || request->is_twisted ||
           spec->network.wiring != SIM_WIRING_RAILS ||
           spec->network.routing != SIM_ROUTING_BALANCED ||
           spec->network.core_oversubscription > 1 || spec->network.n_sites > 1;
}

/* On 24 ranks of one domain, its combine was measured at under half the rate that is simulated. */
static gboolean has_wide_deepep(const SimExperiment *experiment)
{
    enum { USUAL_RANKS = 8 };
    const SimWorkload *workload = experiment->workload;
    const SimFabric *fabric = sim_platform_base(experiment->platform)->fabric;
    return workload->runtime.moe.dispatcher == SIM_DISPATCH_DEEPEP && fabric != NULL &&
           MIN(workload->parallel.ep, fabric->spec.domain_devices) > USUAL_RANKS;
}

/* Each brings in a part of the model that runs without it do not test. */
static void list_features(const SimExperiment *experiment, cJSON *names)
{
    const SimWorkload *workload = experiment->workload;
    const SimZeroOptions *zero = &workload->runtime.zero_optimization;
    const struct {
        const char *name;
        gboolean is_present;
    } features[] = {
        {"experts", workload->transformer.experts > 0},
        {"DeepEP on over 8 ranks of one domain", has_wide_deepep(experiment)},
        {"DeepEP 2", workload->runtime.moe.dispatcher == SIM_DISPATCH_DEEPEP_V2},
        {"a vision or audio tower", sim_has_towers(&workload->towers)},
        {"a diffusion transformer", workload->diffusion.n_components > 0},
        {"packed documents", workload->parallel.documents.is_given},
        {"an encoder", workload->transformer.encoder_layers > 0},
        {"layers of chosen blocks", workload->transformer.patterns != NULL},
        {"sparse attention", workload->transformer.indexer.top_k > 0},
        {"several residual streams", workload->transformer.residual_streams > 1},
        {"LoRA", workload->tuning.lora.rank > 0},
        {"frozen modules", sim_settings_is_given(workload->settings, "freeze")},
        {"nf4", workload->tuning.quantization == SIM_QUANTIZE_NF4},
        {"int8", workload->tuning.quantization == SIM_QUANTIZE_INT8},
        {"DPO", workload->tuning.objective == SIM_OBJECTIVE_DPO},
        {"fp8", workload->runtime.precision == SIM_FP8},
        {"mxfp8", workload->runtime.precision == SIM_MXFP8},
        {"nvfp4", workload->runtime.precision == SIM_NVFP4},
        {"fp8 attention", sim_has_fp8_part(&workload->runtime, SIM_FP8_ATTENTION)},
        {"Muon", workload->runtime.optimizer == SIM_OPTIMIZER_MUON},
        {"Adafactor", workload->runtime.optimizer == SIM_OPTIMIZER_ADAFACTOR},
        {"a fused linear loss", workload->runtime.kernels.fused_linear_loss},
        {"32-bit matmuls",
         workload->runtime.precision == SIM_FP32 || workload->runtime.precision == SIM_TF32},
        {"context parallelism", workload->parallel.cp > 1},
        {"a zero-bubble schedule", has_zero_bubble(&workload->parallel)},
        {"offloaded activations", workload->runtime.recompute.offload != 0 ||
                                      workload->runtime.recompute.offload_modules != 0},
        {"offloaded states", workload->runtime.offload_optimizer.device != SIM_TIER_DEVICE ||
                                 workload->runtime.offload_param.device != SIM_TIER_DEVICE},
        {"deferred head gradients", workload->runtime.habits.n_deferred_head_gradients > 0},
        {"ZeRO++", zero->zero_quantized_weights || zero->zero_quantized_gradients ||
                       zero->zero_hpz_partition_size > 1},
        {"a named mesh", workload->parallel.mesh.is_given},
        {"a changed device", changes_device(workload->settings)},
        {"another fabric", changes_fabric(experiment)},
        {"SimGrid's own options", sim_settings_is_given(workload->settings, "simgrid")},
        {"jobs beside it", experiment->has_neighbours},
        {"faults", has_faults(workload->settings)},
        {"measured kernel times", experiment->kernel_times != NULL},
    };
    for (const SimBlockType *const *type = sim_layer_blocks; *type != NULL; type++) {
        if ((*type)->keys != NULL && sim_layers_have(&workload->transformer, *type))
            cJSON_AddItemToArray(names,
                                 cJSON_CreateString(sim_join_name((*type)->name, " blocks")));
    }
    for (gsize i = 0; i < G_N_ELEMENTS(features); i++) {
        if (features[i].is_present)
            cJSON_AddItemToArray(names, cJSON_CreateString(features[i].name));
    }
}

static gboolean agree_on(const char *key, const cJSON *group, const cJSON *accuracy)
{
    return cJSON_Compare(sim_json_member(group, key), sim_json_member(accuracy, key), TRUE);
}

static gboolean is_on_same_stack(const cJSON *group, const cJSON *accuracy)
{
    return agree_on("machine", group, accuracy) && agree_on("framework", group, accuracy);
}

/* An error is predicted / measured - 1. Without a @group it is NAN, which cJSON prints as null. */
static void copy_errors(cJSON *object, const cJSON *group)
{
    static const char *const keys[] = {"mean_abs_error", "least_error", "most_error"};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        cJSON_AddNumberToObject(object, keys[i], sim_json_number(group, keys[i], NAN));
}

static void add_errors(cJSON *accuracy, const cJSON *groups)
{
    const cJSON *group = groups->child;
    while (group != NULL &&
           !(is_on_same_stack(group, accuracy) && agree_on("features", group, accuracy)))
        group = group->next;
    cJSON_AddNumberToObject(accuracy, "runs", sim_json_number(group, "runs", 0));
    copy_errors(accuracy, group);
    cJSON_AddBoolToObject(accuracy, "used_in_fit", group != NULL);
    copy_errors(cJSON_AddObjectToObject(accuracy, "left_out"), sim_json_member(group, "left_out"));
}

typedef struct {
    const char *key;
    const char *unit; /* NULL for the share of exposed communication, which has no lower limit */
    double value, margin;
} Scale;

static void add_scale(cJSON *accuracy, const cJSON *groups, const Scale *scale, GPtrArray *notes)
{
    double least = NAN;
    double most = NAN;
    for (const cJSON *group = groups->child; group != NULL; group = group->next) {
        if (is_on_same_stack(group, accuracy)) {
            least = fmin(least, sim_json_number(sim_json_member(group, "least"), scale->key, NAN));
            most = fmax(most, sim_json_number(sim_json_member(group, "most"), scale->key, NAN));
        }
    }
    cJSON_AddNumberToObject(cJSON_GetObjectItem(accuracy, "scales"), scale->key, scale->value);
    gboolean is_outside = scale->unit == NULL ? scale->value > most + scale->margin
                                              : scale->value > most * scale->margin ||
                                                    scale->value < least / scale->margin;
    if (!is_outside)
        return;

    cJSON_AddItemToArray(cJSON_GetObjectItem(accuracy, "outside"), cJSON_CreateString(scale->key));
    g_autofree char *range =
        scale->unit == NULL
            ? g_strdup_printf("spend at most %.0f%% of a step in exposed communication", 100 * most)
        : least == most
            ? g_strdup_printf("all have %s %s", sim_format_count(most).text, scale->unit)
            : g_strdup_printf("have %s to %s %s", sim_format_count(least).text,
                              sim_format_count(most).text, scale->unit);
    sim_warn(notes, "outside what was measured: runs of %s on %s %s",
             sim_json_text(accuracy, "framework"), sim_json_text(accuracy, "machine"), range);
}

static void add_scales(cJSON *accuracy, const cJSON *groups, const SimExperiment *experiment,
                       const SimBreakdown *step)
{
    const SimWorkload *workload = experiment->workload;
    double n_devices = experiment->schedule->n_ranks;
    double exposed_s = 0;
    for (const cJSON *axis = step->exposed->child; axis != NULL; axis = axis->next)
        exposed_s += axis->valuedouble;
    const SimDevice *device = sim_platform_device(experiment->platform, 0);
    const Scale scales[] = {
        {"devices", "devices", n_devices, count_margin},
        {"parameters", "parameters", (double)experiment->model->n_parameters, count_margin},
        {"seq", "tokens in a sequence", (double)workload->seq, count_margin},
        {"tokens_per_device", "tokens in a step for each device",
         sim_step_tokens(workload) / n_devices, count_margin},
        {"exposed_share", NULL, exposed_s / step->step_s, share_margin},
        {"power_limit_w", "W as a device's power limit",
         device->power_limit_w > 0 ? MIN(device->power_limit_w, device->rated_power_w)
                                   : device->rated_power_w,
         rate_margin},
        {"memory_gb_per_s", "GB/s of memory bandwidth", device->memory_bytes_per_s / 1e9,
         rate_margin},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(scales); i++)
        add_scale(accuracy, groups, &scales[i], workload->notes);
}

void sim_result_add_accuracy(cJSON *result, const SimExperiment *experiment,
                             const SimBreakdown *step)
{
    const SimWorkload *workload = experiment->workload;
    const SimCatalogueFile *framework =
        sim_catalogue_find(SIM_CATALOGUE_FRAMEWORKS, workload->framework);
    g_autofree char *machine = name_machine(workload->platform.name);
    cJSON *accuracy = cJSON_AddObjectToObject(result, "accuracy");
    sim_add_text_if_known(accuracy, "machine", machine);
    cJSON_AddStringToObject(accuracy, "framework",
                            framework != NULL ? framework->name : workload->framework);
    cJSON *features = cJSON_AddArrayToObject(accuracy, "features");
    if (sim_trains_layers(workload))
        list_features(experiment, features);
    else
        cJSON_AddItemToArray(features,
                             cJSON_CreateString("a model other than a transformer in training"));

    g_autoptr(cJSON) table = cJSON_Parse(sim_catalogue_find("accuracy", "similar")->text);
    add_errors(accuracy, sim_json_member(table, "groups"));
    cJSON_AddNumberToObject(accuracy, "overall_error",
                            sim_json_number(table, "left_out_error", NAN));
    cJSON_AddObjectToObject(accuracy, "scales");
    cJSON_AddArrayToObject(accuracy, "outside");
    if (sim_trains_layers(workload))
        add_scales(accuracy, sim_json_member(table, "groups"), experiment, step);
}
