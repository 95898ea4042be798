#include "study/similar_runs.h"

#include <math.h>

#include "core/catalogue.h"
#include "core/device.h"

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
    const SimZeroOptions *zero = &workload->zero_optimization;
    const struct {
        const char *name;
        gboolean is_present;
    } features[] = {
        {"experts", workload->model.experts > 0},
        {"an encoder", workload->model.encoder_layers > 0},
        {"fp8", workload->precision == SIM_FP8},
        {"32-bit matmuls", workload->precision == SIM_FP32 || workload->precision == SIM_TF32},
        {"context parallelism", workload->parallel.cp > 1},
        {"a zero-bubble schedule", has_zero_bubble(&workload->parallel)},
        {"offloaded activations", workload->recompute.offload != 0},
        {"offloaded states", workload->offload_optimizer.device != SIM_TIER_DEVICE ||
                                 workload->offload_param.device != SIM_TIER_DEVICE},
        {"ZeRO++", zero->zero_quantized_weights || zero->zero_quantized_gradients ||
                       zero->zero_hpz_partition_size > 1},
        {"a named mesh", workload->mesh.is_given},
        {"a changed device", changes_device(workload->settings)},
        {"faults", has_faults(workload->settings)},
        {"measured kernel times", workload->kernels.times != NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(features); i++) {
        if (features[i].is_present)
            g_ptr_array_add(names, (gpointer)features[i].name);
    }
}

static gboolean is_like(const cJSON *group, const SimSimilarRuns *job)
{
    g_autoptr(cJSON) features = sim_json_list_texts(job->features);
    return g_strcmp0(sim_json_member(group, "machine")->valuestring, job->machine) == 0 &&
           g_str_equal(sim_json_member(group, "framework")->valuestring, job->framework) &&
           cJSON_Compare(sim_json_member(group, "features"), features, TRUE);
}

static void look_up(SimSimilarRuns *similar)
{
    g_autoptr(cJSON) table = cJSON_Parse(sim_catalogue_find("accuracy", "similar")->text);
    for (const cJSON *group = table->child; group != NULL; group = group->next) {
        if (is_like(group, similar)) {
            similar->n_runs = (guint)sim_json_member(group, "runs")->valueint;
            similar->mean_abs_error = sim_json_member(group, "mean_abs_error")->valuedouble;
            similar->least_error = sim_json_member(group, "least_error")->valuedouble;
            similar->most_error = sim_json_member(group, "most_error")->valuedouble;
        }
    }
}

SimSimilarRuns *sim_find_similar_runs(const SimWorkload *workload)
{
    const SimCatalogueFile *framework =
        sim_catalogue_find(SIM_CATALOGUE_FRAMEWORKS, workload->framework);
    SimSimilarRuns *similar = g_new(SimSimilarRuns, 1);
    *similar = (SimSimilarRuns){
        .machine = name_machine(workload->platform.name),
        .framework = framework != NULL ? framework->name : workload->framework,
        .features = g_ptr_array_new(),
        .mean_abs_error = NAN,
        .least_error = NAN,
        .most_error = NAN,
    };
    if (workload->kind != SIM_WORKLOAD_TRANSFORMER) {
        g_ptr_array_add(similar->features, "a model other than a transformer in training");
        return similar;
    }
    list_features(workload, similar->features);
    look_up(similar);
    return similar;
}

void sim_similar_runs_free(SimSimilarRuns *similar)
{
    g_ptr_array_unref(similar->features);
    g_free(similar->machine);
    g_free(similar);
}
