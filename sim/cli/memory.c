#include <stdio.h>

#include "cli/summary.h"

static void print_stages(const SimFootprint *footprint)
{
    printf("\n%5s", "stage");
    for (guint kind = 0; kind < SIM_N_MEMORY_KINDS; kind++)
        printf("%*s", kind == SIM_MEMORY_COMMUNICATION ? 15 : 12, sim_memory_kind_names[kind]);
    printf("%10s%10s  %s\n%5s%12s%12s%12s%12s%15s%10s%10s\n", "peak", "reserved", "peak in", "",
           "GB", "GB", "GB", "GB", "GB", "GB", "GB");

    for (guint i = 0; i < footprint->n_stages; i++) {
        const SimStageFootprint *stage = &footprint->stages[i];
        printf("%5u", i);
        for (guint kind = 0; kind < SIM_N_MEMORY_KINDS; kind++)
            printf("%*.2f", kind == SIM_MEMORY_COMMUNICATION ? 15 : 12,
                   stage->peak.kind_bytes[kind] / 1e9);
        gboolean is_over = stage->capacity_bytes > 0 && sim_footprint_excess_bytes(stage) > 0;
        printf("%10.2f%10.2f  %s%s\n", stage->peak.peak_bytes / 1e9, stage->reserved_bytes / 1e9,
               sim_phase_names[stage->peak.phase], is_over ? ", does not fit" : "");
    }
}

static gboolean run(CliArguments *arguments, GError **error)
{
    g_autoptr(SimExperiment) experiment = cli_load_experiment(arguments, NULL, error);
    if (experiment == NULL)
        return FALSE;
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);

    if (arguments->wants_json) {
        cJSON *root = cJSON_CreateObject();
        cli_add_header(root, experiment);
        cli_add_footprint(root, footprint);
        cli_add_notes(root, experiment->workload->notes);
        cli_print_json(root);
        return TRUE;
    }
    cli_print_header(experiment);
    cli_print_verdict(footprint);
    cli_print_activation_peak(footprint);
    print_stages(footprint);
    cli_print_notes(experiment->workload->notes);
    return TRUE;
}

const CliCommand cli_memory = {
    .name = "memory",
    .operands = "FILE...",
    .summary = "Peak memory by pipeline stage and by kind, without timing",
    .example = "workloads/llama3-70b-h100.json --set recompute=selective",
    .takes_platform = TRUE,
    .takes_workload = TRUE,
    .run = run,
};
