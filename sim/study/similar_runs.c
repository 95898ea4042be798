#include "study/similar_runs.h"

#include <math.h>

#include "core/error.h"
#include "core/io/catalogue.h"
#include "core/job/device.h"
#include "core/units.h"

/* A job still counts as inside within these factors of the measured counts and of the devices'
 * rates, and this far above the measured shares. */
static const double count_margin = 2, rate_margin = 1.4, share_margin = 0.1;

static char *name_machine(const char *platform)
{
    const SimCatalogueFile *entry = sim_catalogue_find(SIM_CATALOGUE_PLATFORMS, platform);
    if (entry == NULL)
        return NULL;
    g_autoptr(GRegex) memory_size = g_regex_new("-\\d+gb$", 0, 0, NULL);
    return g_regex_replace_literal(memory_size, entry->name, -1, 0, "", 0, NULL);
}

/* Variants of one chip differ in these keys; with any other it is not the chip that was measured.
 */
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

/* Each brings in a part of the model that runs without it do not test. */
static void list_features(const SimWorkload *workload, GPtrArray *names)
{
    const SimZeroOptions *zero = &workload->runtime.zero_optimization;
    const struct {
        const char *name;
        gboolean is_present;
    } features[] = {
        {"experts", workload->transformer.experts > 0},
        {"an encoder", workload->transformer.encoder_layers > 0},
        {"fp8", workload->runtime.precision == SIM_FP8},
        {"32-bit matmuls",
         workload->runtime.precision == SIM_FP32 || workload->runtime.precision == SIM_TF32},
        {"context parallelism", workload->parallel.cp > 1},
        {"a zero-bubble schedule", has_zero_bubble(&workload->parallel)},
        {"offloaded activations", workload->runtime.recompute.offload != 0},
        {"offloaded states", workload->runtime.offload_optimizer.device != SIM_TIER_DEVICE ||
                                 workload->runtime.offload_param.device != SIM_TIER_DEVICE},
        {"ZeRO++", zero->zero_quantized_weights || zero->zero_quantized_gradients ||
                       zero->zero_hpz_partition_size > 1},
        {"a named mesh", workload->parallel.mesh.is_given},
        {"a changed device", changes_device(workload->settings)},
        {"faults", has_faults(workload->settings)},
        {"measured kernel times", workload->runtime.kernels.times != NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(features); i++) {
        if (features[i].is_present)
            g_ptr_array_add(names, (gpointer)features[i].name);
    }
}

static gboolean is_on_same_stack(const cJSON *group, const SimSimilarRuns *job)
{
    return g_strcmp0(sim_json_text(group, "machine"), job->machine) == 0 &&
           g_str_equal(sim_json_text(group, "framework"), job->framework);
}

static double number_at(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(sim_json_member(object, key));
}

static SimErrors read_errors(const cJSON *object)
{
    return (SimErrors){number_at(object, "mean_abs_error"), number_at(object, "least_error"),
                       number_at(object, "most_error")};
}

static void look_up(SimSimilarRuns *similar, const cJSON *groups)
{
    g_autoptr(cJSON) features = sim_json_list_texts(similar->features);
    for (const cJSON *group = groups->child; group != NULL; group = group->next) {
        if (is_on_same_stack(group, similar) &&
            cJSON_Compare(sim_json_member(group, "features"), features, TRUE)) {
            similar->n_runs = (guint)number_at(group, "runs");
            similar->fitted = read_errors(group);
            similar->left_out = read_errors(sim_json_member(group, "left_out"));
        }
    }
}

/* @unit is NULL for the share of exposed communication, of which only more is new. */
static SimScale place_on_scale(const SimSimilarRuns *similar, const cJSON *groups, SimScale scale,
                               const char *unit, double margin, GPtrArray *notes)
{
    double least = NAN;
    double most = NAN;
    for (const cJSON *group = groups->child; group != NULL; group = group->next) {
        if (is_on_same_stack(group, similar)) {
            least = fmin(least, number_at(sim_json_member(group, "least"), scale.key));
            most = fmax(most, number_at(sim_json_member(group, "most"), scale.key));
        }
    }
    scale.is_outside = unit == NULL ? scale.value > most + margin
                                    : scale.value > most * margin || scale.value < least / margin;
    if (scale.is_outside && unit == NULL)
        sim_warn(notes,
                 "outside what was measured: runs of %s on %s spend at most %.0f%% of a step in "
                 "exposed communication",
                 similar->framework, similar->machine, 100 * most);
    else if (scale.is_outside)
        sim_warn(notes, "outside what was measured: runs of %s on %s have %s to %s %s",
                 similar->framework, similar->machine, sim_format_count(least).text,
                 sim_format_count(most).text, unit);
    return scale;
}

static void place_on_scales(SimSimilarRuns *similar, const cJSON *groups,
                            const SimExperiment *experiment, const SimBreakdown *breakdown)
{
    const SimWorkload *workload = experiment->workload;
    double n_devices = experiment->schedule->n_ranks;
    double exposed_s = 0;
    for (guint i = 0; i < breakdown->exposed->len; i++)
        exposed_s += g_array_index(breakdown->exposed, SimAxisTime, i).time_s;
    const SimDevice *device = sim_platform_device(experiment->platform, 0);
    const struct {
        const char *key, *unit;
        double value, margin;
    } rows[SIM_N_SCALES] = {
        {"devices", "devices", n_devices, count_margin},
        {"parameters", "parameters", (double)experiment->model->n_parameters, count_margin},
        {"seq", "tokens in a sequence", (double)workload->seq, count_margin},
        {"tokens_per_device", "tokens in a step for each device",
         (double)workload->parallel.global_batch * (double)workload->seq / n_devices, count_margin},
        {"exposed_share", NULL, exposed_s / breakdown->step_s, share_margin},
        {"power_limit_w", "W as a device's power limit",
         device->power_limit_w > 0 ? MIN(device->power_limit_w, device->rated_power_w)
                                   : device->rated_power_w,
         rate_margin},
        {"memory_gb_per_s", "GB/s of memory bandwidth", device->memory_bytes_per_s / 1e9,
         rate_margin},
    };
    for (guint i = 0; i < SIM_N_SCALES; i++) {
        similar->scales[i] =
            place_on_scale(similar, groups, (SimScale){rows[i].key, .value = rows[i].value},
                           rows[i].unit, rows[i].margin, workload->notes);
        similar->is_outside |= similar->scales[i].is_outside;
    }
}

SimSimilarRuns *sim_find_similar_runs(const SimExperiment *experiment,
                                      const SimBreakdown *breakdown)
{
    const SimWorkload *workload = experiment->workload;
    const SimCatalogueFile *framework =
        sim_catalogue_find(SIM_CATALOGUE_FRAMEWORKS, workload->framework);
    g_autoptr(cJSON) table = cJSON_Parse(sim_catalogue_find("accuracy", "similar")->text);
    SimSimilarRuns *similar = g_new(SimSimilarRuns, 1);
    *similar = (SimSimilarRuns){
        .machine = name_machine(workload->platform.name),
        .framework = framework != NULL ? framework->name : workload->framework,
        .features = g_ptr_array_new(),
        .fitted = read_errors(NULL),
        .left_out = read_errors(NULL),
        .overall_error = number_at(table, "left_out_error"),
    };
    if (workload->kind != SIM_WORKLOAD_TRANSFORMER) {
        g_ptr_array_add(similar->features, "a model other than a transformer in training");
        return similar;
    }
    list_features(workload, similar->features);
    look_up(similar, sim_json_member(table, "groups"));
    place_on_scales(similar, sim_json_member(table, "groups"), experiment, breakdown);
    return similar;
}

void sim_similar_runs_free(SimSimilarRuns *similar)
{
    g_ptr_array_unref(similar->features);
    g_free(similar->machine);
    g_free(similar);
}
