#include <stdio.h>
#include <string.h>

#include "cli/estimates.h"
#include "cli/kinds.h"
#include "cli/summary.h"
#include "core/units.h"
#include "study/memory/unbatched.h"

enum { MAX_NAMED_ROWS = 16 };

static const gint64 max_params = 1000000000000000;
static const double max_buffer_factor = 100;

static struct {
    char *total_params, *largest_layer_params, *gpus_per_node, *nodes, *buffer_factor;
} options;

static gboolean parse_if_given(const char *option, const char *text, gint64 max, gint64 *count,
                               GError **error)
{
    return text == NULL || cli_parse_count(option, text, 1, max, count, error);
}

static gboolean parse_setup(SimZeroSetup *setup, GError **error)
{
    if (options.buffer_factor != NULL &&
        !(sim_parse_quantity(options.buffer_factor, SIM_UNIT_NONE, &setup->buffer_factor) &&
          setup->buffer_factor >= 1 && setup->buffer_factor <= max_buffer_factor))
        return sim_refuse(error, "--buffer-factor: \"%s\" is not valid; give a number from 1 to %g",
                          options.buffer_factor, max_buffer_factor);
    return parse_if_given("--total-params", options.total_params, max_params, &setup->total_params,
                          error) &&
           parse_if_given("--largest-layer-params", options.largest_layer_params, max_params,
                          &setup->largest_layer_params, error) &&
           parse_if_given("--gpus-per-node", options.gpus_per_node, SIM_MAX_DEVICES,
                          &setup->gpus_per_node, error) &&
           parse_if_given("--nodes", options.nodes, SIM_MAX_DEVICES, &setup->nodes, error);
}

static SimZeroTables *make_tables(const SimZeroSetup *given, const SimWorkload *workload,
                                  GError **error)
{
    g_autoptr(SimZeroTables) tables = sim_zero_tables_new(given, workload);
    const SimZeroSetup *setup = &tables->setup;
    if (setup->largest_layer_params <= setup->total_params)
        return g_steal_pointer(&tables);
    (void)sim_refuse(error,
                     "--largest-layer-params: %s is more than the %s parameters in all; lower it, "
                     "or raise --total-params",
                     sim_format_count((double)setup->largest_layer_params).text,
                     sim_format_count((double)setup->total_params).text);
    return NULL;
}

static const char *remark_on(const SimStageFootprint *stage)
{
    if (stage->capacity_bytes == 0 || sim_footprint_excess_bytes(stage) <= 0)
        return stage->is_tight ? ", tight" : "";
    return sim_footprint_peaks_at_startup(stage) ? ", does not fit at start-up" : ", does not fit";
}

/* A pipeline's stages are numbered. Other programs go by their names. */
static void print_stages(const SimFootprint *footprint, gboolean is_pipeline)
{
    int width = (int)strlen("stage");
    for (guint i = 0; !is_pipeline && i < footprint->n_stages; i++)
        width = MAX(width, (int)strlen(footprint->stages[i].name));
    printf("\n%*s", width, is_pipeline ? "stage" : "");
    for (guint kind = 0; kind < SIM_N_MEMORY_KINDS; kind++)
        printf("%*s", kind == SIM_MEMORY_COMMUNICATION ? 15 : 12, sim_memory_kind_names[kind]);
    printf("%10s%10s%10s  %s\n%*s%12s%12s%12s%12s%15s%10s%10s%10s\n", "peak", "reserved", "runtime",
           "peak in", width, "", "GB", "GB", "GB", "GB", "GB", "GB", "GB", "GB");

    for (guint i = 0; i < footprint->n_stages; i++) {
        const SimStageFootprint *stage = &footprint->stages[i];
        if (!is_pipeline && i >= MAX_NAMED_ROWS && stage != footprint->fullest)
            continue;
        if (is_pipeline)
            printf("%*u", width, i);
        else
            printf("%-*s", width, stage->name);
        for (guint kind = 0; kind < SIM_N_MEMORY_KINDS; kind++)
            printf("%*.2f", kind == SIM_MEMORY_COMMUNICATION ? 15 : 12,
                   stage->peak.kind_bytes[kind] / 1e9);
        printf("%10.2f%10.2f%10.2f  %s%s\n", stage->peak.peak_bytes / 1e9,
               stage->reserved_bytes / 1e9, stage->runtime_bytes / 1e9,
               sim_phase_names[stage->peak.phase], remark_on(stage));
    }
    if (!is_pipeline && footprint->n_stages > MAX_NAMED_ROWS)
        printf("These are the first and the fullest of %u; --json has all.\n", footprint->n_stages);
}

static gboolean answer_job(const CliArguments *arguments, const SimZeroSetup *given,
                           const SimExperiment *experiment, GError **error)
{
    gboolean is_transformer = experiment->workload->kind == SIM_WORKLOAD_TRANSFORMER;
    if (!is_transformer && (options.total_params || options.largest_layer_params ||
                            options.gpus_per_node || options.nodes || options.buffer_factor))
        return sim_refuse(error, "DeepSpeed's estimates are for the training of a transformer; "
                                 "remove their options, or give them without a workload");
    g_autoptr(SimZeroTables) tables =
        is_transformer ? make_tables(given, experiment->workload, error) : NULL;
    if (is_transformer && tables == NULL)
        return FALSE;
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    if (experiment->platform->healthy != NULL)
        sim_note(experiment->workload->notes,
                 "of the faults, only another device's capacity bears on memory");
    if (experiment->workload->training.tokens > 0)
        sim_note(experiment->workload->notes, "the training keys are for `shardsim run`");

    if (arguments->wants_json) {
        cJSON *root = cJSON_CreateObject();
        cli_add_header(root, experiment);
        cli_add_footprint(root, footprint);
        if (tables != NULL) {
            cli_add_estimates(root, tables);
            cli_add_comparison(root, tables, experiment, footprint);
        }
        cli_add_notes(root, experiment->workload->notes);
        cli_print_json(root);
        return TRUE;
    }
    cli_print_header(experiment);
    cli_print_verdict(footprint);
    cli_print_activation_peak(footprint);
    cli_print_warnings(experiment->workload->notes);
    if (footprint->fullest->peak.peak_bytes > 0)
        print_stages(footprint, is_transformer);
    cli_print_plan(experiment);
    if (tables != NULL) {
        printf("\n");
        cli_print_estimates(tables);
        cli_print_comparison(tables, experiment, footprint);
    }
    cli_print_other_notes(experiment->workload->notes);
    return TRUE;
}

/* @workload may be NULL. */
static gboolean answer_estimates(const CliArguments *arguments, const SimZeroSetup *given,
                                 const SimWorkload *workload, const GPtrArray *notes,
                                 GError **error)
{
    g_autoptr(SimZeroTables) tables = make_tables(given, workload, error);
    if (tables == NULL)
        return FALSE;
    if (arguments->wants_json) {
        cJSON *root = cJSON_CreateObject();
        cJSON_AddStringToObject(root, "version", PACKAGE_VERSION);
        cJSON_AddNumberToObject(root, "parameters", (double)tables->setup.total_params);
        cJSON_AddNullToObject(root, "fits");
        cJSON_AddNullToObject(root, "memory");
        cli_add_estimates(root, tables);
        cli_add_notes(root, notes);
        cli_print_json(root);
        return TRUE;
    }
    printf("# %s\n", PACKAGE_STRING);
    if (workload != NULL && workload->transformer.name != NULL)
        printf("# model     %s\n", workload->transformer.name);
    printf("\n");
    cli_print_estimates(tables);
    cli_print_notes(notes);
    return TRUE;
}

#define LEFT_OUT                                                                                   \
    "the estimates leave out activations, buckets and the update's fp32 copy of the gradients"

static gboolean answer_counts(const CliArguments *arguments, const SimZeroSetup *given,
                              GError **error)
{
    if (given->total_params == 0)
        return sim_refuse(error,
                          "no workload; name a file or give --total-params, or see `%s --help`",
                          g_get_prgname());
    if (arguments->sources.platform != NULL)
        return sim_refuse(error, "--platform: needs a workload; with --total-params alone, give "
                                 "--gpus-per-node and --nodes");
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    sim_note(notes, LEFT_OUT "; our own figure needs a model, seq and global_batch");
    return answer_estimates(arguments, given, NULL, notes, error);
}

static gboolean run(CliArguments *arguments, GError **error)
{
    SimZeroSetup given = {0};
    if (!parse_setup(&given, error))
        return FALSE;
    if (cli_count_operands(arguments) == 0 && arguments->sources.assignments == NULL)
        return answer_counts(arguments, &given, error);

    g_autoptr(SimExperiment) experiment = cli_load_experiment(arguments, NULL, error);
    if (experiment != NULL)
        return answer_job(arguments, &given, experiment, error);
    const char *missing = sim_find_missing_batch(&arguments->sources);
    if (missing == NULL)
        return FALSE;

    g_clear_error(error);
    g_autoptr(SimWorkload) workload = sim_load_unbatched(&arguments->sources, error);
    if (workload == NULL)
        return FALSE;
    sim_note(workload->notes, LEFT_OUT "; for our own figure, --set %s", missing);
    return answer_estimates(arguments, &given, workload, workload->notes, error);
}

static const GOptionEntry entries[] = {
    {"total-params", 0, 0, G_OPTION_ARG_FILENAME, &options.total_params,
     "For DeepSpeed's estimates, in place of a model; such as 2851e6", "N"},
    {"largest-layer-params", 0, 0, G_OPTION_ARG_FILENAME, &options.largest_layer_params,
     "The most parameters that one module owns directly", "N"},
    {"gpus-per-node", 0, 0, G_OPTION_ARG_FILENAME, &options.gpus_per_node,
     "For the estimates; the job's if absent, or 1", "N"},
    {"nodes", 0, 0, G_OPTION_ARG_FILENAME, &options.nodes,
     "For the estimates; the job's if absent, or 1", "N"},
    {"buffer-factor", 0, 0, G_OPTION_ARG_FILENAME, &options.buffer_factor,
     "DeepSpeed's margin on the host's memory; 1.5 if absent", "F"},
    {0},
};

const CliCommand cli_memory = {
    .name = "memory",
    .operands = "[FILE...]",
    .summary = "Peak memory by stage and by kind, beside DeepSpeed's estimates",
    .example = "workloads/llama3-70b-h100.json --set recompute=selective",
    .takes_platform = TRUE,
    .takes_workload = TRUE,
    .options = entries,
    .run = run,
};
