/* DeepSpeed's estimators of the memory that model states take under ZeRO stages 2 and 3. */
#pragma once

#include <glib.h>

typedef struct {
    gint64 total_params;
    gint64 largest_layer_params; /* 0 if unknown, which leaves out stage 3 */
    gint64 gpus_per_node, nodes;
    double buffer_factor; /* on the host's figure only */
} SimZeroSetup;

typedef struct {
    gint64 stage;
    gboolean offload_optimizer, offload_param;
    gboolean zero_init; /* whether stage 3 builds the model already sharded */
} SimZeroChoice;

typedef struct {
    SimZeroChoice choice;
    double host_bytes; /* of a node */
    double gpu_bytes;
    double gpu_bytes_2021; /* by the formula that DeepSpeed's manual shows for stage 2 */
} SimZeroEstimate;

enum { SIM_MAX_ZERO_ESTIMATES = 8 };

/* Fills @rows in the order of DeepSpeed's tables, and returns their number. */
guint sim_zero_estimate(const SimZeroSetup *setup, SimZeroEstimate *rows);
