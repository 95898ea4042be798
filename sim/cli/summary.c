#include "cli/summary.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "cli/kinds.h"
#include "study/trace_job.h"
#include "study/traffic.h"

SimExperiment *cli_load_experiment(const CliArguments *arguments,
                                   const SimExperimentOptions *options, GError **error)
{
    if (cli_count_operands(arguments) == 0 && arguments->sources.assignments == NULL) {
        (void)sim_refuse(error, "no workload; name a file, or see `%s --help`", g_get_prgname());
        return NULL;
    }
    return sim_experiment_load_for(&arguments->sources,
                                   options != NULL ? options : &(SimExperimentOptions){0}, error);
}

void cli_print_header(const SimExperiment *experiment)
{
    const SimPlatform *platform = experiment->platform;
    printf("# %s\n", PACKAGE_STRING);
    cli_kind_of(experiment)->print_job(experiment);
    if (platform != NULL && !sim_experiment_ignores_platform(experiment))
        printf("# platform  %s: %s device%s, %s\n", platform->name,
               sim_format_count(platform->n_devices).text, platform->n_devices > 1 ? "s" : "",
               platform->network);
    for (guint i = 0; platform != NULL && i < platform->faults->len; i++)
        printf("# fault     %s\n", (const char *)platform->faults->pdata[i]);
    printf("\n");
}

void cli_add_header(cJSON *root, const SimExperiment *experiment)
{
    cJSON_AddStringToObject(root, "version", PACKAGE_VERSION);
    if (experiment->platform != NULL)
        cJSON_AddStringToObject(root, "platform", experiment->platform->name);
    const GPtrArray *faults = experiment->platform != NULL ? experiment->platform->faults : NULL;
    if (faults != NULL && faults->len > 0)
        cJSON_AddItemToObject(root, "faults", sim_json_list_texts(faults));
    cJSON_AddStringToObject(root, "framework", experiment->workload->framework);
    cJSON_AddNumberToObject(root, "devices", experiment->schedule->n_ranks);
    cJSON_AddStringToObject(root, "precision",
                            sim_dtype_names[experiment->workload->runtime.precision]);
    cJSON_AddNumberToObject(root, "parameters", (double)experiment->model->n_parameters);
    cJSON_AddNumberToObject(root, "active_parameters",
                            (double)experiment->model->n_active_parameters);
    if (cli_kind_of(experiment)->add_plan != NULL)
        cli_kind_of(experiment)->add_plan(root, experiment);
}

static void print_host(const SimFootprint *footprint)
{
    if (footprint->host_bytes == 0)
        return;
    printf("Host    %s a node", sim_format_bytes(footprint->host_bytes).text);
    if (footprint->host_capacity_bytes > 0)
        printf(" of %s: %s", sim_format_bytes(footprint->host_capacity_bytes).text,
               sim_footprint_overfills_host(footprint) ? "DOES NOT FIT" : "fits");
    if (footprint->nvme_bytes > 0)
        printf("; and %s on its NVMe drives", sim_format_bytes(footprint->nvme_bytes).text);
    printf("\n");
}

void cli_print_verdict(const SimFootprint *footprint)
{
    const SimStageFootprint *stage = footprint->fullest;
    double excess_bytes = sim_footprint_excess_bytes(stage);
    if (stage->peak.peak_bytes == 0) {
        printf("Memory  not modelled: the schedule has no buffers\n");
        return;
    }
    gboolean is_startup = sim_footprint_peaks_at_startup(stage);
    printf("Memory  %s%s", sim_format_bytes(excess_bytes + stage->capacity_bytes).text,
           is_startup ? " at start-up," : "");
    if (stage->capacity_bytes == 0) {
        printf("; the capacity is unknown\n");
    } else if (stage->is_tight) {
        printf(" of %s: fits, but only if the allocator frees its cache; tensors leave %s\n",
               sim_format_bytes(stage->capacity_bytes).text,
               sim_format_bytes(stage->reserved_bytes - stage->peak.peak_bytes).text);
    } else if (excess_bytes <= 0) {
        printf(" of %s: fits, with %s to spare\n", sim_format_bytes(stage->capacity_bytes).text,
               sim_format_bytes(fabs(excess_bytes)).text);
    } else {
        SimMemoryKind kind = sim_footprint_largest_kind(stage);
        printf(" of %s: DOES NOT FIT, over by %s\n", sim_format_bytes(stage->capacity_bytes).text,
               sim_format_bytes(excess_bytes).text);
        if (is_startup)
            printf(
                "        A device builds the whole model before it is sharded; a step takes %s.\n",
                sim_format_bytes(stage->reserved_bytes + stage->runtime_bytes).text);
        else
            printf("        The largest part is %s (%s); the largest buffer is \"%s\" (%s).\n",
                   sim_memory_kind_names[kind], sim_format_bytes(stage->peak.kind_bytes[kind]).text,
                   stage->peak.largest_name, sim_format_bytes(stage->peak.largest_bytes).text);
    }
    print_host(footprint);
}

void cli_print_activation_peak(const SimFootprint *footprint)
{
    const SimMemoryPeak *peak = &footprint->fullest->peak;
    if (peak->phase == SIM_PHASE_UPDATE)
        printf("  The peak comes in the update. Before it, activations reach %s.\n",
               sim_format_bytes(peak->most_activation_bytes).text);
}

static void add_stage(cJSON *object, const SimStageFootprint *stage)
{
    cJSON_AddStringToObject(object, "name", stage->name);
    cJSON_AddNumberToObject(object, "peak_bytes", stage->peak.peak_bytes);
    cJSON_AddNumberToObject(object, "reserved_bytes", stage->reserved_bytes);
    cJSON_AddNumberToObject(object, "runtime_bytes", stage->runtime_bytes);
    cli_add_if_known(object, "startup_bytes", stage->startup_bytes);
    cJSON_AddBoolToObject(object, "is_tight", stage->is_tight);
    cli_add_if_known(object, "capacity_bytes", stage->capacity_bytes);
    cJSON_AddStringToObject(object, "peak_phase", sim_phase_names[stage->peak.phase]);
    cJSON_AddNumberToObject(object, "most_activations_bytes", stage->peak.most_activation_bytes);
    cJSON *kinds = cJSON_AddObjectToObject(object, "by_kind");
    for (guint kind = 0; kind < SIM_N_MEMORY_KINDS; kind++) {
        g_autofree char *key = g_strconcat(sim_memory_kind_names[kind], "_bytes", NULL);
        cJSON_AddNumberToObject(kinds, key, stage->peak.kind_bytes[kind]);
    }
}

void cli_add_footprint(cJSON *root, const SimFootprint *footprint)
{
    const SimStageFootprint *fullest = footprint->fullest;
    double excess_bytes = sim_footprint_excess_bytes(fullest);
    gboolean is_known = fullest->capacity_bytes > 0 && fullest->peak.peak_bytes > 0;
    cJSON_AddItemToObject(
        root, "fits",
        is_known ? cJSON_CreateBool(excess_bytes <= 0 && !sim_footprint_overfills_host(footprint))
                 : cJSON_CreateNull());

    cJSON *memory = cJSON_AddObjectToObject(root, "memory");
    add_stage(memory, fullest);
    cJSON_AddItemToObject(memory, "over_bytes",
                          is_known ? cJSON_CreateNumber(MAX(excess_bytes, 0)) : cJSON_CreateNull());
    cJSON_AddStringToObject(memory, "largest_kind",
                            sim_memory_kind_names[sim_footprint_largest_kind(fullest)]);
    cJSON_AddStringToObject(memory, "largest_buffer", fullest->peak.largest_name);
    cJSON_AddNumberToObject(memory, "largest_buffer_bytes", fullest->peak.largest_bytes);
    cJSON_AddNumberToObject(memory, "host_bytes", footprint->host_bytes);
    cli_add_if_known(memory, "host_capacity_bytes", footprint->host_capacity_bytes);
    cJSON_AddNumberToObject(memory, "nvme_bytes", footprint->nvme_bytes);
    cJSON_AddNumberToObject(memory, "stage", (double)(fullest - footprint->stages));
    cJSON *stages = cJSON_AddArrayToObject(memory, "stages");
    for (guint i = 0; i < footprint->n_stages; i++)
        add_stage(cli_append_object(stages), &footprint->stages[i]);
}

void cli_print_bar(const char *label, const char *value, double share)
{
    g_autofree char *bar = g_strnfill((gsize)lround(40 * share), '#');
    printf("  %-18s%10s %6.1f%%%s%s\n", label, value, 100 * share, *bar != '\0' ? "  " : "", bar);
}

void cli_print_traffic(const SimProgram *program, guint rank)
{
    g_autoptr(GArray) rows = sim_sum_traffic(program);
    g_autofree char *title = g_strdup_printf("Traffic of rank %u", rank);
    if (rows->len > 0)
        printf("\n%-27s%10s%8s%10s\n", title, "size", "ranks", "calls");
    for (guint i = 0; i < rows->len; i++) {
        const SimTraffic *row = &g_array_index(rows, SimTraffic, i);
        g_autofree char *label = g_strconcat(row->axis, " ", row->op, NULL);
        printf("  %-25s%10s%8u%10s\n", label, sim_format_bytes(row->size_bytes).text,
               row->group_size, sim_format_count(row->count).text);
    }
}

void cli_add_traffic(cJSON *root, const SimProgram *program)
{
    g_autoptr(GArray) rows = sim_sum_traffic(program);
    cJSON *list = cJSON_AddArrayToObject(root, "collectives");
    for (guint i = 0; i < rows->len; i++) {
        const SimTraffic *row = &g_array_index(rows, SimTraffic, i);
        cJSON *object = cli_append_object(list);
        cJSON_AddStringToObject(object, "op", row->op);
        cJSON_AddStringToObject(object, "axis", row->axis);
        cJSON_AddNumberToObject(object, "group_size", row->group_size);
        cJSON_AddNumberToObject(object, "count", row->count);
        cJSON_AddNumberToObject(object, "bytes", row->size_bytes);
    }
}
