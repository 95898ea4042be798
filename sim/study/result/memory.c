#include "study/result/memory.h"

#include "core/error.h"
#include "core/units.h"
#include "input/kinds/kinds.h"
#include "platform/open.h"
#include "study/loading.h"
#include "study/memory/memory_parts.h"
#include "study/result/job.h"
#include "study/result/sections.h"

static const gint64 max_params = 1000000000000000;
static const double max_buffer_factor = 100;

void sim_add_memory_options(GArray *options, SimMemoryRequest *request)
{
    SimZeroSetup *given = &request->given;
    const SimOption table[] = {
        {"total-params", "N", "For DeepSpeed's estimates, in place of a model; such as 2851e6",
         .count = &given->total_params, 1, max_params},
        {"largest-layer-params", "N", "The most parameters that one module owns directly",
         .count = &given->largest_layer_params, 1, max_params},
        {"gpus-per-node", "N", "For the estimates; the job's if absent, or 1",
         .count = &given->gpus_per_node, 1, SIM_MAX_DEVICES},
        {"nodes", "N", "For the estimates; the job's if absent, or 1", .count = &given->nodes, 1,
         SIM_MAX_DEVICES},
        {"buffer-factor", "F", "DeepSpeed's margin on the host's memory; 1.5 if absent",
         .text = &request->buffer_factor},
        {0},
    };
    sim_options_add(options, table);
}

static gboolean parse_buffer_factor(const char *text, double *factor, GError **error)
{
    return text == NULL ||
           (sim_parse_quantity(text, SIM_UNIT_NONE, factor) && *factor >= 1 &&
            *factor <= max_buffer_factor) ||
           sim_refuse(error, "--buffer-factor: \"%s\" is not valid; give a number from 1 to %g",
                      text, max_buffer_factor);
}

/* Our own figures, divided as DeepSpeed's are, and for a node with as many GPUs as in its tables.
 */
static void add_comparison(cJSON *estimates, const SimExperiment *experiment,
                           const SimFootprint *footprint)
{
    const SimSchedule *schedule = experiment->schedule;
    cJSON *ours =
        sim_divide_memory(schedule->programs->pdata[footprint->fullest - footprint->stages]);
    cJSON_AddItemToObject(estimates, "ours", ours);
    double scale = MIN(sim_json_number(estimates, "gpus_per_node", 1), schedule->n_ranks) /
                   (double)MIN(experiment->workload->parallel.node_devices, schedule->n_ranks);
    cJSON_AddNumberToObject(ours, "host_bytes", scale * footprint->host_bytes);
    cJSON_AddNumberToObject(ours, "nvme_bytes", scale * footprint->nvme_bytes);
}

static cJSON *measure_job(const SimExperiment *experiment, const SimMemoryRequest *request,
                          const SimZeroSetup *given, GError **error)
{
    const SimWorkload *workload = experiment->workload;
    cJSON *estimates = NULL;
    if (sim_trains_layers(experiment->workload)) {
        if ((estimates = sim_estimate_as_deepspeed(given, workload, error)) == NULL)
            return NULL;
    } else if (given->total_params || given->largest_layer_params || given->gpus_per_node ||
               given->nodes || request->buffer_factor) {
        (void)sim_refuse(error, "DeepSpeed's estimates are for the training of a transformer; "
                                "remove their options, or give them without a workload");
        return NULL;
    }
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    if (experiment->platform->healthy != NULL)
        sim_note(workload->notes, "of the faults, only another device's capacity bears on memory");
    if (estimates != NULL &&
        experiment->model->n_trainable_parameters < experiment->model->n_parameters)
        sim_note(workload->notes, "DeepSpeed's estimates take all weights to train");
    if (workload->training.tokens > 0)
        sim_note(workload->notes, "the training keys are for `shardsim run`");

    cJSON *result = sim_job_result(experiment, request->is_brief);
    sim_result_add_footprint(result, footprint);
    if (estimates != NULL) {
        add_comparison(estimates, experiment, footprint);
        cJSON_AddItemToObject(result, "deepspeed", estimates);
    }
    sim_result_add_notes(result, workload->notes);
    return result;
}

/* @workload may be NULL. @remedy says how to get our own figure. */
static cJSON *only_estimate(const SimZeroSetup *given, const SimWorkload *workload,
                            const char *remedy, GError **error)
{
    cJSON *estimates = sim_estimate_as_deepspeed(given, workload, error);
    if (estimates == NULL)
        return NULL;
    cJSON *result = sim_result_new();
    if (workload != NULL && workload->transformer.name != NULL)
        sim_result_describe(result, "model", "%s", workload->transformer.name);
    cJSON_AddNumberToObject(result, "parameters", sim_json_number(estimates, "total_params", 0));
    cJSON_AddNullToObject(result, "fits");
    cJSON_AddNullToObject(result, "memory");
    cJSON_AddItemToObject(result, "deepspeed", estimates);

    g_autoptr(GPtrArray) notes = workload != NULL ? g_ptr_array_ref(workload->notes)
                                                  : g_ptr_array_new_with_free_func(g_free);
    sim_note(notes,
             "the estimates leave out activations, buckets and the update's fp32 copy of the "
             "gradients; %s",
             remedy);
    sim_result_add_notes(result, notes);
    return result;
}

/* 1 for a value that the loader will refuse. */
static guint degree(const SimSettings *settings, const char *key)
{
    const SimSetting *setting = sim_settings_get(settings, key);
    double value = setting != NULL ? sim_json_as_number(setting->value) : 1;
    return value >= 1 && value <= SIM_MAX_DEVICES ? (guint)value : 1;
}

/* Gives placeholders to seq and the batch where @settings lack them, so nothing that depends on
 * them may be reported. */
static SimWorkload *load_with_placeholders(SimSources sources, const SimSettings *settings,
                                           GError **error)
{
    /* The shortest sequence that every layout can cut. */
    g_autofree char *seq = g_strdup_printf("seq=%.0f", 2.0 * degree(settings, "parallel.tp") *
                                                           degree(settings, "parallel.cp"));
    gboolean lacks_batch = sim_settings_get(settings, "global_batch") == NULL;
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    for (char **given = sources.assignments; given != NULL && *given != NULL; given++)
        g_strv_builder_add(list, *given);
    if (sim_settings_get(settings, "seq") == NULL)
        g_strv_builder_add(list, seq);
    if (lacks_batch)
        g_strv_builder_add(list, "gradient_accumulation_steps=1");
    if (lacks_batch && sim_settings_get(settings, "micro_batch") == NULL)
        g_strv_builder_add(list, "micro_batch=1");
    g_auto(GStrv) assignments = g_strv_builder_end(list);
    sources.assignments = assignments;
    return sim_workload_load(&sources, error);
}

/* For @sources that did not load, for the reason in @error. If they have a model and a layout but
 * lack seq or the batch, the estimates take the place of that error. */
static cJSON *estimate_without_batch(const SimSources *sources, const SimZeroSetup *given,
                                     GError **error)
{
    g_autoptr(SimSettings) settings = sim_sources_merge(sources, NULL, NULL, NULL);
    if (settings == NULL || !sim_settings_train_layers(settings))
        return NULL;
    gboolean has_seq = sim_settings_get(settings, "seq") != NULL;
    gboolean has_batch = sim_settings_get(settings, "global_batch") != NULL;
    if (has_seq && has_batch)
        return NULL;

    g_clear_error(error);
    g_autoptr(SimWorkload) workload = load_with_placeholders(*sources, settings, error);
    if (workload == NULL)
        return NULL;
    g_autoptr(SimPlatform) platform = sim_platform_open(
        &workload->platform, sim_count_devices(&workload->parallel), workload->notes, error);
    if (platform == NULL)
        return NULL;
    workload->parallel.node_devices = sim_platform_device(platform, 0)->host_devices;
    const char *missing = has_seq ? "global_batch" : has_batch ? "seq" : "seq and global_batch";
    g_autofree char *remedy = g_strconcat("for our own figure, --set ", missing, NULL);
    return only_estimate(given, workload, remedy, error);
}

static gboolean check_counts_suffice(const SimSources *sources, const SimZeroSetup *given,
                                     GError **error)
{
    if (given->total_params == 0)
        return sim_refuse(error, "no workload; name a file or give --total-params, or see "
                                 "`shardsim memory --help`");
    return sources->platform == NULL ||
           sim_refuse(error, "--platform: needs a workload; with --total-params alone, give "
                             "--gpus-per-node and --nodes");
}

static gboolean is_empty(char **words)
{
    return words == NULL || *words == NULL;
}

cJSON *sim_memory_result(const SimSources *sources, const SimMemoryRequest *request, GError **error)
{
    SimZeroSetup given = request->given;
    if (!parse_buffer_factor(request->buffer_factor, &given.buffer_factor, error))
        return NULL;
    if (is_empty(sources->files) && is_empty(sources->assignments) && sources->object == NULL)
        return check_counts_suffice(sources, &given, error)
                   ? only_estimate(&given, NULL,
                                   "our own figure needs a model, seq and global_batch", error)
                   : NULL;

    g_autoptr(SimExperiment) experiment = sim_experiment_load(sources, error);
    return experiment != NULL ? measure_job(experiment, request, &given, error)
                              : estimate_without_batch(sources, &given, error);
}
