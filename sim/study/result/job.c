#include "study/result/job.h"

#include <inttypes.h>

#include "input/schema.h"
#include "study/result/sections.h"
#include "study/traffic.h"

char *sim_describe_model(const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    const char *name = workload->transformer.name;
    return g_strdup_printf("%s: %s parameters", name != NULL ? name : workload->kind_name,
                           sim_format_count((double)experiment->model->n_parameters).text);
}

static void append_modules(GString *text, guint modules, const char *const *names)
{
    for (guint i = 0; names[i] != NULL; i++) {
        if (modules >> i & 1)
            g_string_append_printf(text, "%s%s", names[i], modules >> i > 1 ? "+" : "");
    }
    if (modules == 0)
        g_string_append(text, "none");
}

static void append_recompute(GString *text, const SimRecompute *recompute)
{
    g_string_append(text, ", recompute ");
    if (recompute->mode == SIM_RECOMPUTE_MODULES) {
        append_modules(text, recompute->modules, sim_recomputed_module_names);
        if (recompute->offload_modules != 0)
            append_modules(g_string_append(text, ", offload "), recompute->offload_modules,
                           sim_offloaded_module_names);
        return;
    }
    if (recompute->mode == SIM_RECOMPUTE_KEEP) {
        g_string_append(text, recompute->offload != 0 ? "of what is not kept or offloaded"
                                                      : "of what is not kept");
        return;
    }
    if (recompute->every > 1)
        g_string_append_printf(text, "of 1 layer in %" PRId64, recompute->every);
    else
        g_string_append(text, sim_recompute_names[recompute->mode]);
    if (recompute->layers > 0)
        g_string_append_printf(text, ", up to %" PRId64 " layers of a chunk", recompute->layers);
    if (recompute->group > 1)
        g_string_append_printf(text, ", in groups of %" PRId64, recompute->group);
}

static void describe_layout(cJSON *result, const SimExperiment *experiment)
{
    const SimParallelism *parallel = &experiment->workload->parallel;
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "dp %" PRId64 " x tp %" PRId64 " x pp %" PRId64, parallel->dp,
                    parallel->tp, parallel->pp);
    if (parallel->cp > 1)
        g_string_append_printf(text, " x cp %" PRId64 " (%s)", parallel->cp,
                               sim_exchange_names[parallel->cp_exchange]);
    if (experiment->workload->transformer.experts > 0)
        g_string_append_printf(text, ", experts on ep %" PRId64 " x tp %" PRId64, parallel->ep,
                               parallel->expert_tp);
    if (parallel->zero > 0)
        g_string_append_printf(text, ", zero %" PRId64 " over %" PRId64, parallel->zero,
                               parallel->shard);
    if (parallel->sequence_parallel && parallel->tp > 1)
        g_string_append(text, ", sequence parallel");
    if (parallel->pp > 1)
        g_string_append_printf(text, ", %s", experiment->schedule->order_name);
    if (parallel->pp > 1 && parallel->chunks > 1)
        g_string_append_printf(text, " x %" PRId64, parallel->chunks);
    append_recompute(text, &experiment->workload->runtime.recompute);
    sim_result_describe(result, "layout", "%s", text->str);
}

/* What a tower is and what it is given, as that has defaults. */
static void add_tower(cJSON *result, const SimTowers *towers, SimTowerKind kind)
{
    const SimTower *tower = &towers->towers[kind];
    gboolean is_frozen = (towers->frozen & 1U << kind) != 0;
    const char *plural = sim_plural((double)tower->n_inputs);
    g_autofree char *inputs =
        kind == SIM_TOWER_VISION
            ? g_strdup_printf("image%s of %" PRId64 " x %" PRId64, plural, tower->side, tower->side)
            : g_strdup_printf("clip%s", plural);
    sim_result_describe(result, sim_tower_names[kind],
                        "%" PRId64 " layers%s; %" PRId64 " %s in a sequence, each %" PRId64
                        " tokens in and %" PRId64 " out",
                        tower->layers, is_frozen ? ", frozen" : "", tower->n_inputs, inputs,
                        sim_tower_tokens(tower), sim_tower_output_tokens(tower));
    cJSON *object = cJSON_AddObjectToObject(result, sim_tower_names[kind]);
    cJSON_AddNumberToObject(object, "count", (double)tower->n_inputs);
    sim_add_if_known(object, "size", (double)tower->side);
    cJSON_AddNumberToObject(object, "tokens", (double)sim_tower_tokens(tower));
    cJSON_AddNumberToObject(object, "output_tokens", (double)sim_tower_output_tokens(tower));
    cJSON_AddBoolToObject(object, "frozen", is_frozen);
}

static void describe_trained(cJSON *result, const SimExperiment *experiment)
{
    static const char *const storage[] = {"", "; frozen linear weights in nf4",
                                          "; frozen linear weights in int8"};
    const SimModel *model = experiment->model;
    const SimTuning *tuning = &experiment->workload->tuning;
    g_autofree char *lora = g_strdup_printf(", by LoRA of rank %" PRId64, tuning->lora.rank);
    if (model->n_trainable_parameters != model->n_parameters)
        sim_result_describe(result, "trained", "%s parameters%s%s",
                            sim_format_count((double)model->n_trainable_parameters).text,
                            tuning->lora.rank > 0 ? lora : "", storage[tuning->quantization]);
}

/* The job of training a stack of layers: its model, batch and layout. */
static void add_pipeline(cJSON *result, const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    gint64 n_active = experiment->model->n_active_parameters;
    guint n_microbatches = sim_microbatches_per_step(&workload->parallel);
    g_autofree char *model = sim_describe_model(experiment);
    g_autofree char *active =
        g_strdup_printf(" (%s active)", sim_format_count((double)n_active).text);
    sim_result_describe(result, "model", "%s%s, %" PRId64 " layers, %s, %s", model,
                        n_active != experiment->model->n_parameters ? active : "",
                        workload->transformer.layers, sim_dtype_names[workload->runtime.precision],
                        workload->framework);
    describe_trained(result, experiment);
    for (SimTowerKind kind = 0; kind < SIM_N_TOWERS; kind++) {
        if (workload->towers.towers[kind].layers > 0)
            add_tower(result, &workload->towers, kind);
    }
    sim_result_describe(result, "batch",
                        "%s%s x %s tokens, in %u micro-batch%s of %" PRId64 " on each replica",
                        sim_format_count((double)workload->parallel.global_batch).text,
                        sim_sample_sequences(&workload->tuning) == 2 ? " pairs" : "",
                        sim_format_count((double)workload->seq).text, n_microbatches,
                        n_microbatches > 1 ? "es" : "", workload->parallel.micro_batch);
    describe_layout(result, experiment);
    cJSON_AddNumberToObject(result, "pipeline_stages", (double)workload->parallel.pp);
}

static void add_einsums(cJSON *result, const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    const SimEinsumProgram *program = workload->parallel.program;
    sim_result_describe(result, "model", "%s: %s parameters, %s, %s%s",
                        program->widths != NULL ? "MLP" : "einsums",
                        sim_format_count((double)experiment->model->n_parameters).text,
                        sim_dtype_names[workload->runtime.precision], workload->framework,
                        program->trains ? "" : ", forward only");
    sim_result_describe(result, "batch", "%s",
                        sim_format_count((double)workload->parallel.global_batch).text);
}

/* What was recorded, and how much of it is timed anew. */
static void add_trace(cJSON *result, const SimExperiment *experiment)
{
    const SimImport *import = experiment->trace;
    guint n_ranks = experiment->schedule->n_ranks;
    sim_result_describe(result, "trace", "%s: %u file%s, %s rank%s%s%s", import->format,
                        import->n_files, sim_plural(import->n_files),
                        sim_format_count(n_ranks).text, sim_plural(n_ranks),
                        import->device ? ", on " : "", import->device ? import->device : "");
    if (import->n_steps > 1)
        sim_result_describe(result, "steps", "%u of the profiler, which count as one step below",
                            import->n_steps);

    cJSON *trace = cJSON_AddObjectToObject(result, "trace");
    cJSON_AddStringToObject(trace, "format", import->format);
    cJSON_AddNumberToObject(trace, "files", import->n_files);
    sim_add_text_if_known(trace, "device", import->device);
    sim_add_if_known(trace, "span_s", import->span_s);
    sim_add_if_known(trace, "profiler_steps", import->n_steps);
    sim_add_if_known(trace, "peak_bytes", import->peak_bytes);
    cJSON_AddNumberToObject(trace, "collectives_retimed", import->n_retimed);
    cJSON_AddNumberToObject(trace, "collectives_as_recorded", import->n_kept);
}

static void add_platform(cJSON *result, const SimExperiment *experiment)
{
    const SimPlatform *platform = experiment->platform;
    if (!sim_experiment_ignores_platform(experiment))
        sim_result_describe(result, "platform", "%s: %s device%s, %s", platform->name,
                            sim_format_count(platform->n_devices).text,
                            sim_plural(platform->n_devices), platform->network);
    cJSON_AddStringToObject(result, "platform", platform->name);
    if (platform->faults->len > 0)
        cJSON_AddItemToObject(result, "faults", sim_json_list_texts(platform->faults));
}

static void add_sections(cJSON *result, const SimExperiment *experiment, gboolean is_brief)
{
    if (sim_trains_layers(experiment->workload))
        add_pipeline(result, experiment);
    if (experiment->workload->parallel.program != NULL)
        add_einsums(result, experiment);
    if (experiment->workload->parallel.mesh.is_given)
        sim_result_add_mesh(result, experiment, is_brief);
    if (experiment->placing.embeddings != NULL)
        sim_result_add_embeddings(result, experiment, is_brief);
    if (experiment->placing.device_map != NULL)
        sim_result_add_device_map(result, experiment);
    if (experiment->trace != NULL)
        add_trace(result, experiment);
}

cJSON *sim_job_result(const SimExperiment *experiment, gboolean is_brief)
{
    const SimWorkload *workload = experiment->workload;
    cJSON *result = sim_result_new();
    cJSON_AddObjectToObject(result, "job");
    sim_add_text_if_known(result, "model_name", workload->transformer.name);
    cJSON_AddStringToObject(result, "framework", workload->framework);
    cJSON_AddNumberToObject(result, "devices", experiment->schedule->n_ranks);
    cJSON_AddStringToObject(result, "precision", sim_dtype_names[workload->runtime.precision]);
    cJSON_AddNumberToObject(result, "parameters", (double)experiment->model->n_parameters);
    cJSON_AddNumberToObject(result, "trainable_parameters",
                            (double)experiment->model->n_trainable_parameters);
    cJSON_AddNumberToObject(result, "active_parameters",
                            (double)experiment->model->n_active_parameters);
    sim_add_text_if_known(result, "items", workload->items);
    add_sections(result, experiment, is_brief);
    if (experiment->platform != NULL)
        add_platform(result, experiment);
    return result;
}

void sim_result_add_traffic(cJSON *result, const SimSchedule *schedule, guint rank)
{
    cJSON_AddNumberToObject(result, "collectives_rank", rank);
    sim_list_traffic(cJSON_AddArrayToObject(result, "collectives"),
                     sim_schedule_program(schedule, rank), FALSE);
}
