#include <string.h>

#include "cli/kinds.h"
#include "cli/prediction.h"
#include "cli/progress.h"
#include "cli/results.h"
#include "cli/search_output.h"
#include "search/launchers.h"

enum { DEFAULT_BEST = 5, MAX_BEST = 1000, DEFAULT_LIMIT = 1000 };

static struct {
    char *devices, *top, *limit, *jobs, *output_path, *export_path;
    char **variations;
    gboolean is_exhaustive;
} options;

static gboolean parse_options(SimSearchOptions *parsed, gint64 *n_devices, GError **error)
{
    gint64 n_best = DEFAULT_BEST;
    gint64 limit = DEFAULT_LIMIT;
    if ((options.devices &&
         !cli_parse_count("--devices", options.devices, 1, SIM_MAX_DEVICES, n_devices, error)) ||
        (options.top && !cli_parse_count("--top", options.top, 1, MAX_BEST, &n_best, error)) ||
        (options.limit &&
         !cli_parse_count("--limit", options.limit, 1, SIM_MAX_LAYOUTS, &limit, error)))
        return FALSE;
    if (options.limit != NULL && options.is_exhaustive)
        return sim_refuse(error, "--limit: --exhaustive has none; remove one of the two");
    *parsed = (SimSearchOptions){
        .predict = cli_predict_as_json,
        .n_best = (guint)n_best,
        .max_simulations = (guint)limit,
        .is_exhaustive = options.is_exhaustive,
        .show_progress = cli_show_progress,
    };
    return cli_parse_jobs(options.jobs, &parsed->n_jobs, error);
}

/* NULL unless the files describe a job of this size by themselves. */
static cJSON *predict_given(const SimSources *sources, const SimSpace *space)
{
    g_autoptr(SimWorkload) workload = sim_workload_load(sources, NULL);
    if (workload == NULL || sim_count_devices(&workload->parallel) != space->n_devices)
        return NULL;
    g_autoptr(SimExperiment) experiment = sim_experiment_load(sources, NULL);
    return experiment != NULL ? cli_predict_as_json(experiment, NULL) : NULL;
}

/* What the export needs of the tool that gets it. */
static void note_demands(const CliSearchAnswer *answer, const SimWorkload *workload)
{
    if (answer->megatron_environment != NULL)
        sim_note(answer->notes,
                 "on GPUs before Blackwell, Megatron takes these flags only after `export %s`",
                 answer->megatron_environment);
    if (answer->megatron_flags != NULL && workload->parallel.zero > 1)
        sim_note(answer->notes,
                 "Megatron's FSDP refuses to start if CUDA_DEVICE_MAX_CONNECTIONS is 1; unset it");
    if (answer->megatron_flags != NULL && sim_is_legacy_megatron(workload))
        sim_note(answer->notes,
                 "Megatron 0.21 has no legacy models, and runs these flags on Core's own layers; "
                 "read them back with --set framework=megatron-legacy");
    const cJSON *zero = sim_json_member(answer->deepspeed_config, "zero_optimization");
    if (sim_json_member(zero, "mics_shard_size") != NULL)
        sim_warn(answer->notes, "parallel.shard needs MiCS, which DeepSpeed 0.20 has dropped; use "
                                "an older one, or do not set the key");
}

static void translate_winner(CliSearchAnswer *answer)
{
    SimSources sources =
        sim_space_sources(answer->space, sim_json_member(answer->winner->result, "workload"));
    g_autoptr(SimWorkload) workload = sim_workload_load(&sources, NULL);
    if (workload == NULL || !answer->space->has_degrees)
        return;
    answer->megatron_flags = sim_write_megatron_flags(workload, answer->unsaid);
    answer->deepspeed_config = sim_write_deepspeed_config(workload, answer->unsaid);
    if (answer->megatron_flags != NULL)
        answer->megatron_environment = sim_megatron_environment(workload);
    note_demands(answer, workload);
    if (answer->unsaid->len == 0)
        return;
    g_ptr_array_add(answer->unsaid, NULL);
    g_autofree char *keys = g_strjoinv(", ", (char **)answer->unsaid->pdata);
    sim_note(answer->notes, "%s does not say all of the winner; your code must see to %s",
             answer->megatron_flags != NULL ? "Megatron's command line" : "the DeepSpeed config",
             keys);
}

static void add_notes(CliSearchAnswer *answer)
{
    const SimCandidate *winner = answer->winner;
    double bound_s = answer->search->bound_s;
    if (winner != NULL && bound_s < winner->step_s)
        sim_note(answer->notes,
                 "the search stopped at its --limit, so another layout may be faster, by no more "
                 "than %.1f%%",
                 100 * (1 - bound_s / winner->step_s));
    const cJSON *given = answer->given;
    if (winner != NULL && !cJSON_IsFalse(sim_json_member(given, "fits")) &&
        (winner->is_tight || !cli_result_is_tight(given)) &&
        cJSON_GetNumberValue(sim_json_member(given, "step_s")) < winner->step_s)
        sim_note(answer->notes, "the layout as given is faster, with values that the search did "
                                "not try; --set or --vary adds them");
    const SimCandidate *shown = winner != NULL ? winner : answer->search->closest;
    g_autoptr(GPtrArray) notes = cli_list_notes(shown != NULL ? shown->result : NULL);
    for (guint i = 0; i < notes->len; i++)
        sim_note(answer->notes, "%s", (const char *)notes->pdata[i]);
}

static gboolean write_text(SimOutput *output, const char *text, GError **error)
{
    if (output == NULL)
        return TRUE;
    sim_output_write(output, text, strlen(text));
    return sim_output_commit(output, error);
}

static gboolean write_winner(const CliSearchAnswer *answer, SimOutput *workload_file,
                             SimOutput *export_file, GError **error)
{
    if (answer->winner == NULL) {
        if (workload_file != NULL || export_file != NULL)
            sim_note(answer->notes, "there is no winner, so no file is written");
        return TRUE;
    }
    g_autoptr(cJSON) members =
        cJSON_Duplicate(sim_json_member(answer->winner->result, "workload"), TRUE);
    cJSON_AddNumberToObject(members, "format", 1);
    g_autofree char *workload = cli_format_members(members);
    g_autofree char *exported = answer->deepspeed_config != NULL
                                    ? cli_format_members(answer->deepspeed_config)
                                    : g_strdup(answer->megatron_flags);
    return write_text(workload_file, workload, error) && write_text(export_file, exported, error);
}

static gboolean check_export(const SimWorkload *sample, GError **error)
{
    g_autoptr(GPtrArray) unsaid = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *flags = sim_write_megatron_flags(sample, unsaid);
    g_autoptr(cJSON) config = sim_write_deepspeed_config(sample, unsaid);
    return flags != NULL || config != NULL ||
           sim_refuse(error,
                      "--export: is for megatron, megatron-legacy and deepspeed, and the framework "
                      "is %s; set framework, or write the workload with -o",
                      sample->framework);
}

/* The files are opened first, so that a bad path costs no search. */
static gboolean search_space(SimSpace *space, const SimSearchOptions *parsed,
                             const CliArguments *arguments, GError **error)
{
    g_autoptr(SimOutput) workload_file = NULL;
    g_autoptr(SimOutput) export_file = NULL;
    if ((options.output_path && !(workload_file = sim_output_open(options.output_path, error))) ||
        (options.export_path && (!check_export(space->sample, error) ||
                                 !(export_file = sim_output_open(options.export_path, error)))))
        return FALSE;
    g_autoptr(SimSearch) search = sim_search(space, parsed, error);
    if (search == NULL)
        return FALSE;

    g_autoptr(GPtrArray) unsaid = g_ptr_array_new_with_free_func(g_free);
    CliSearchAnswer answer = {
        .space = space,
        .search = search,
        .winner = search->best->len > 0 ? search->best->pdata[0] : NULL,
        .items = cli_kind_of(&(SimExperiment){.workload = space->sample})->items,
        .unsaid = unsaid,
        .notes = space->notes,
    };
    if (answer.winner != NULL) {
        answer.given = predict_given(&arguments->sources, space);
        translate_winner(&answer);
    }
    add_notes(&answer);
    gboolean is_written = write_winner(&answer, workload_file, export_file, error);
    if (is_written)
        (arguments->wants_json ? cli_print_search_json : cli_print_search)(&answer);
    cJSON_Delete(answer.given);
    cJSON_Delete(answer.deepspeed_config);
    g_free(answer.megatron_flags);
    return is_written;
}

static gboolean search_layouts(CliArguments *arguments, GError **error)
{
    SimSearchOptions parsed;
    gint64 n_devices = 0;
    if (cli_count_operands(arguments) == 0 && arguments->sources.assignments == NULL)
        return sim_refuse(error, "no workload; name a file, or see `%s --help`", g_get_prgname());
    g_autoptr(GPtrArray) variations = sim_variations_parse(options.variations, error);
    if (variations == NULL || !parse_options(&parsed, &n_devices, error))
        return FALSE;
    g_autoptr(SimSpace) space = sim_space_open(&arguments->sources, variations, n_devices, error);
    return space != NULL && search_space(space, &parsed, arguments, error);
}

static const GOptionEntry entries[] = {
    {"devices", 0, 0, G_OPTION_ARG_FILENAME, &options.devices,
     "How many there are; the workload's own count if absent", "N"},
    {"vary", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.variations,
     "Try these values for a key, in place of the usual ones; may repeat", "KEY=A,B,C"},
    {"top", 0, 0, G_OPTION_ARG_FILENAME, &options.top, "List this many; 5 if absent", "N"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output_path,
     "Write the winner as a workload", "OUT.json"},
    {"export", 0, 0, G_OPTION_ARG_FILENAME, &options.export_path,
     "Write it as Megatron flags or a DeepSpeed config", "OUT"},
    {"limit", 0, 0, G_OPTION_ARG_FILENAME, &options.limit,
     "Give up the proof after this many simulations; 1,000 if absent", "N"},
    {"exhaustive", 0, 0, G_OPTION_ARG_NONE, &options.is_exhaustive,
     "Simulate every layout that fits: slower, with the same winner", NULL},
    {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &options.jobs,
     "Layouts to simulate at a time; one a core if absent", "N"},
    {0},
};

const CliCommand cli_search = {
    .name = "search",
    .operands = "FILE... --devices N",
    .summary = "Find the fastest layouts that fit; keys given with --set stay fixed",
    .example = "workloads/llama3-70b-h100.json --devices 512 -o best.json",
    .takes_platform = TRUE,
    .takes_workload = TRUE,
    .options = entries,
    .run = search_layouts,
};
