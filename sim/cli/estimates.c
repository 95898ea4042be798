#include "cli/estimates.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/command.h"
#include "core/units.h"
#include "study/memory/memory_parts.h"

static const struct {
    const char *label, *key;
} parts[SIM_N_MEMORY_PARTS] = {
    [SIM_PART_MODEL_STATES] = {"model states", "model_states_bytes"},
    [SIM_PART_ACTIVATIONS] = {"activations", "activations_bytes"},
    [SIM_PART_BUFFERS] = {"buckets, gathered weights", "communication_bytes"},
    [SIM_PART_FP32_GRADIENTS] = {"fp32 gradients in update", "fp32_gradients_bytes"},
};

static double gib(double size_bytes)
{
    return size_bytes / (1 << 30);
}

static const char *device_name(gboolean is_offloaded)
{
    return is_offloaded ? "cpu" : "none";
}

static void print_setup(const SimZeroSetup *setup)
{
    printf("DeepSpeed's estimates of model states, in GiB (which it prints as \"GB\")\n  %s "
           "parameters",
           sim_format_count((double)setup->total_params).text);
    if (setup->largest_layer_params > 0)
        printf(", %s in the largest layer",
               sim_format_count((double)setup->largest_layer_params).text);
    printf("\n  %" PRId64 " node%s of %" PRId64 " GPU%s; the host's figure has a factor of %g\n",
           setup->nodes, setup->nodes > 1 ? "s" : "", setup->gpus_per_node,
           setup->gpus_per_node > 1 ? "s" : "", setup->buffer_factor);
}

static void print_row(const SimZeroEstimate *row, gboolean is_job)
{
    const SimZeroChoice *choice = &row->choice;
    printf("%-8s %9.2f %9.2f", is_job ? "this job" : "", gib(row->host_bytes), gib(row->gpu_bytes));
    if (choice->stage == 2)
        printf(" %9.2f  offload_optimizer=%s\n", gib(row->gpu_bytes_2021),
               device_name(choice->offload_optimizer));
    else
        printf("  offload_param=%-4s offload_optimizer=%-4s zero_init=%d\n",
               device_name(choice->offload_param), device_name(choice->offload_optimizer),
               choice->zero_init);
}

void cli_print_estimates(const SimZeroTables *tables)
{
    print_setup(&tables->setup);
    for (guint i = 0; i < tables->n_rows; i++) {
        gint64 stage = tables->rows[i].choice.stage;
        if (i == 0 || stage != tables->rows[i - 1].choice.stage)
            printf("\nZeRO-%-3" PRId64 "%10s%10s%s\n", stage, "per host", "per GPU",
                   stage == 2 ? "   in 2021" : "");
        print_row(&tables->rows[i], (gint)i == tables->job_row);
    }
    for (guint i = 0; i < tables->caveats->len; i++)
        printf("%s  %s.\n", i == 0 ? "\n" : "", (const char *)tables->caveats->pdata[i]);
}

typedef struct {
    SimMemoryParts parts;
    double host_bytes, nvme_bytes; /* of a node with as many GPUs as those of the tables */
} OurFigures;

static OurFigures measure(const SimZeroTables *tables, const SimExperiment *experiment,
                          const SimFootprint *footprint)
{
    const SimSchedule *schedule = experiment->schedule;
    const SimProgram *program = schedule->programs->pdata[footprint->fullest - footprint->stages];
    double scale = (double)MIN(tables->setup.gpus_per_node, schedule->n_ranks) /
                   (double)MIN(experiment->workload->parallel.node_devices, schedule->n_ranks);
    return (OurFigures){sim_divide_memory(program), scale * footprint->host_bytes,
                        scale * footprint->nvme_bytes};
}

/* A negative size leaves a dash. */
static void print_line(const char *label, double their_bytes, double our_bytes, double most_bytes)
{
    printf("  %-26s", label);
    if (their_bytes >= 0)
        printf(" %9.2f", gib(their_bytes));
    else
        printf(" %9s", "-");
    printf(" %9.2f", gib(our_bytes));
    if (most_bytes >= 0)
        printf(" %9.2f", gib(most_bytes));
    printf("\n");
}

void cli_print_comparison(const SimZeroTables *tables, const SimExperiment *experiment,
                          const SimFootprint *footprint)
{
    const SimZeroEstimate none = {.host_bytes = -1, .gpu_bytes = -1};
    const SimZeroEstimate *row = tables->job_row >= 0 ? &tables->rows[tables->job_row] : &none;
    OurFigures ours = measure(tables, experiment, footprint);

    printf("\n%-28s%10s%10s%10s\n", "This job, in GiB", "DeepSpeed", "our peak", "at most");
    for (guint part = 0; part < SIM_N_MEMORY_PARTS; part++)
        print_line(parts[part].label, part == SIM_PART_MODEL_STATES ? row->gpu_bytes : -1,
                   ours.parts.at_peak_bytes[part], ours.parts.most_bytes[part]);
    const SimStageFootprint *stage = footprint->fullest;
    print_line("per GPU", row->gpu_bytes, stage->peak.peak_bytes, -1);
    print_line("  with slack and runtime", -1, stage->reserved_bytes + stage->runtime_bytes, -1);
    print_line("per host", row->host_bytes, ours.host_bytes, -1);
    if (ours.nvme_bytes > 0)
        print_line("per host, on NVMe", -1, ours.nvme_bytes, -1);
    if (row != &none)
        printf("\n  DeepSpeed has no term for the fp32 copy; its model states have 4 bytes a "
               "gradient\n"
               "  to allow for it. Its host figure includes start-up and the factor; ours has "
               "neither.\n");
}

static void add_row(cJSON *object, const SimZeroEstimate *row, gboolean is_job)
{
    cJSON_AddBoolToObject(object, "offload_optimizer", row->choice.offload_optimizer);
    if (row->choice.stage == 3) {
        cJSON_AddBoolToObject(object, "offload_param", row->choice.offload_param);
        cJSON_AddBoolToObject(object, "zero_init", row->choice.zero_init);
    }
    cJSON_AddNumberToObject(object, "host_bytes", row->host_bytes);
    cJSON_AddNumberToObject(object, "gpu_bytes", row->gpu_bytes);
    if (row->choice.stage == 2)
        cJSON_AddNumberToObject(object, "gpu_bytes_2021", row->gpu_bytes_2021);
    cJSON_AddBoolToObject(object, "is_this_job", is_job);
}

void cli_add_estimates(cJSON *root, const SimZeroTables *tables)
{
    const SimZeroSetup *setup = &tables->setup;
    cJSON *object = cJSON_AddObjectToObject(root, "deepspeed");
    cJSON_AddNumberToObject(object, "total_params", (double)setup->total_params);
    cli_add_if_known(object, "largest_layer_params", (double)setup->largest_layer_params);
    cJSON_AddNumberToObject(object, "gpus_per_node", (double)setup->gpus_per_node);
    cJSON_AddNumberToObject(object, "nodes", (double)setup->nodes);
    cJSON_AddNumberToObject(object, "buffer_factor", setup->buffer_factor);

    cJSON *zero2 = cJSON_AddArrayToObject(object, "zero2");
    cJSON *zero3 = cJSON_AddArrayToObject(object, "zero3");
    for (guint i = 0; i < tables->n_rows; i++)
        add_row(cli_append_object(tables->rows[i].choice.stage == 2 ? zero2 : zero3),
                &tables->rows[i], (gint)i == tables->job_row);
    cJSON_AddItemToObject(object, "caveats", sim_json_list_texts(tables->caveats));
}

void cli_add_comparison(cJSON *root, const SimZeroTables *tables, const SimExperiment *experiment,
                        const SimFootprint *footprint)
{
    OurFigures ours = measure(tables, experiment, footprint);
    cJSON *object = cJSON_AddObjectToObject(cJSON_GetObjectItem(root, "deepspeed"), "ours");
    cJSON *at_peak = cJSON_AddObjectToObject(object, "at_peak");
    cJSON *at_most = cJSON_AddObjectToObject(object, "at_most");
    for (guint part = 0; part < SIM_N_MEMORY_PARTS; part++) {
        cJSON_AddNumberToObject(at_peak, parts[part].key, ours.parts.at_peak_bytes[part]);
        cJSON_AddNumberToObject(at_most, parts[part].key, ours.parts.most_bytes[part]);
    }
    cJSON_AddNumberToObject(object, "host_bytes", ours.host_bytes);
    cJSON_AddNumberToObject(object, "nvme_bytes", ours.nvme_bytes);
}
