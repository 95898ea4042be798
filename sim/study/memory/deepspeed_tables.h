/* DeepSpeed's estimators of the memory that model states take under ZeRO stages 2 and 3. */
#pragma once

#include "core/io/json.h"

typedef struct {
    gint64 total_params;
    gint64 largest_layer_params; /* 0 if unknown, which leaves out stage 3 */
    gint64 gpus_per_node, nodes;
    double buffer_factor; /* on the host's figure only */
} SimZeroSetup;

typedef struct {
    gint stage;
    gboolean offload_optimizer, offload_param;
    gboolean zero_init; /* whether stage 3 builds the model already sharded */
} SimZeroChoice;

/* Adds "zero2" and "zero3", with rows in the order of DeepSpeed's tables. Marks that of @job. */
void sim_add_deepspeed_tables(cJSON *section, const SimZeroSetup *setup, SimZeroChoice job);
