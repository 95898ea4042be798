/* The formulas of estimate_zero2_model_states_mem_needs and its stage 3 twin. A parameter takes 16
 * bytes in fp32 (master weight, gradient, two moments), and 2 more as a 16-bit weight. */
#include "study/memory/deepspeed_tables.h"

#include <math.h>
#include <string.h>

#include "study/result/result.h"

static const SimZeroChoice choices[] = {
    {2, TRUE, FALSE, FALSE}, {2, FALSE, FALSE, FALSE}, {3, TRUE, TRUE, TRUE},
    {3, TRUE, TRUE, FALSE},  {3, TRUE, FALSE, TRUE},   {3, TRUE, FALSE, FALSE},
    {3, FALSE, FALSE, TRUE}, {3, FALSE, FALSE, FALSE},
};

static double shard_bytes(const SimZeroSetup *setup, gint64 parameter_bytes)
{
    gint64 size_bytes =
        parameter_bytes * setup->total_params / (setup->gpus_per_node * setup->nodes);
    return (double)size_bytes;
}

/* At start-up each process builds the model in fp32 on its host. With offload, DeepSpeed's code
 * counts the processes of all nodes. Its manual still shows the GPU's formula of 2021. */
static void estimate_stage_2(cJSON *row, const SimZeroSetup *setup, gboolean offloads)
{
    double total = (double)setup->total_params;
    gint64 host_bytes = offloads ? MAX(4 * setup->gpus_per_node * setup->nodes, 16)
                                 : 4 * setup->gpus_per_node; /* for each parameter */
    cJSON_AddNumberToObject(row, "host_bytes",
                            floor(total * (double)host_bytes * setup->buffer_factor));
    cJSON_AddNumberToObject(row, "gpu_bytes", 2 * total + (offloads ? 0 : shard_bytes(setup, 18)));
    cJSON_AddNumberToObject(row, "gpu_bytes_2021",
                            offloads ? 2 * total : 4 * total + shard_bytes(setup, 16));
}

/* A GPU holds the 16-bit weights and gradients of one gathered module, and its shard. */
static void estimate_stage_3(cJSON *row, const SimZeroSetup *setup, const SimZeroChoice *choice)
{
    double total = (double)setup->total_params;
    double largest = (double)setup->largest_layer_params;
    gint64 offloaded_bytes = choice->offload_param ? 18 : choice->offload_optimizer ? 16 : 0;
    double node_share = 1 / (double)setup->nodes;
    double start_up_bytes = 4 * (double)setup->gpus_per_node;
    double host_bytes = largest * start_up_bytes;
    if (!choice->zero_init)
        host_bytes = total * MAX(start_up_bytes, (double)offloaded_bytes * node_share);
    else if (choice->offload_optimizer)
        host_bytes = total * (double)offloaded_bytes * node_share;

    cJSON_AddBoolToObject(row, "offload_param", choice->offload_param);
    cJSON_AddBoolToObject(row, "zero_init", choice->zero_init);
    cJSON_AddNumberToObject(row, "host_bytes", floor(host_bytes * setup->buffer_factor));
    cJSON_AddNumberToObject(row, "gpu_bytes",
                            4 * largest + shard_bytes(setup, 18 - offloaded_bytes));
}

void sim_add_deepspeed_tables(cJSON *section, const SimZeroSetup *setup, SimZeroChoice job)
{
    cJSON *zero2 = cJSON_AddArrayToObject(section, "zero2");
    cJSON *zero3 = cJSON_AddArrayToObject(section, "zero3");
    for (const SimZeroChoice *choice = choices; choice < choices + G_N_ELEMENTS(choices);
         choice++) {
        if (choice->stage == 3 && setup->largest_layer_params == 0)
            break;
        cJSON *row = sim_append_object(choice->stage == 2 ? zero2 : zero3);
        cJSON_AddBoolToObject(row, "offload_optimizer", choice->offload_optimizer);
        if (choice->stage == 2)
            estimate_stage_2(row, setup, choice->offload_optimizer);
        else
            estimate_stage_3(row, setup, choice);
        cJSON_AddBoolToObject(row, "is_this_job", memcmp(choice, &job, sizeof job) == 0);
    }
}
