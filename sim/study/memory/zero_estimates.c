/* The formulas of estimate_zero2_model_states_mem_needs and its stage 3 twin. A parameter takes 16
 * bytes in fp32 (master weight, gradient, two moments), and 2 more as a 16-bit weight. */
#include "study/memory/zero_estimates.h"

#include <math.h>

static const SimZeroChoice choices[SIM_MAX_ZERO_ESTIMATES] = {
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
 * counts the processes of all nodes. */
static void estimate_stage_2(const SimZeroSetup *setup, SimZeroEstimate *row)
{
    double total = (double)setup->total_params;
    if (row->choice.offload_optimizer) {
        row->gpu_bytes = row->gpu_bytes_2021 = 2 * total;
        row->host_bytes = total * (double)MAX(4 * setup->gpus_per_node * setup->nodes, 16);
    } else {
        row->gpu_bytes = 2 * total + shard_bytes(setup, 18);
        row->gpu_bytes_2021 = 4 * total + shard_bytes(setup, 16);
        row->host_bytes = total * 4 * (double)setup->gpus_per_node;
    }
}

/* A GPU holds the 16-bit weights and gradients of one gathered module, and its shard. */
static void estimate_stage_3(const SimZeroSetup *setup, SimZeroEstimate *row)
{
    const SimZeroChoice *choice = &row->choice;
    double total = (double)setup->total_params;
    double largest = (double)setup->largest_layer_params;
    gint64 offloaded_bytes = choice->offload_param ? 18 : choice->offload_optimizer ? 16 : 0;
    row->gpu_bytes = row->gpu_bytes_2021 = 4 * largest + shard_bytes(setup, 18 - offloaded_bytes);

    double node_share = 1 / (double)setup->nodes;
    double start_up_bytes = 4 * (double)setup->gpus_per_node;
    if (!choice->zero_init)
        row->host_bytes = total * MAX(start_up_bytes, (double)offloaded_bytes * node_share);
    else if (choice->offload_optimizer)
        row->host_bytes = total * (double)offloaded_bytes * node_share;
    else
        row->host_bytes = largest * start_up_bytes;
}

guint sim_zero_estimate(const SimZeroSetup *setup, SimZeroEstimate *rows)
{
    guint n_rows = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(choices); i++) {
        if (choices[i].stage == 3 && setup->largest_layer_params == 0)
            continue;
        SimZeroEstimate *row = &rows[n_rows++];
        *row = (SimZeroEstimate){.choice = choices[i]};
        if (choices[i].stage == 2)
            estimate_stage_2(setup, row);
        else
            estimate_stage_3(setup, row);
        row->host_bytes = floor(row->host_bytes * setup->buffer_factor);
    }
    return n_rows;
}
