/* Writes a workload in the terms of the framework that will run it. The workload must be one that a
 * launcher can run: the training of a transformer, divided by dp, tp, pp and cp. */
#pragma once

#include "input/workload.h"

gboolean sim_is_megatron(const SimWorkload *workload); /* of any age */
gboolean sim_is_legacy_megatron(const SimWorkload *workload);
gboolean sim_is_deepspeed(const SimWorkload *workload); /* or one that follows its rules */

/* Refuses a layout that the workload's framework would. */
gboolean sim_check_launchable(const SimWorkload *workload, GError **error);

/* The NAME=VALUE that Megatron must find in its environment on Hopper and older, or NULL. */
const char *sim_megatron_environment(const SimWorkload *workload);

/* Flags for pretrain_gpt.py, a group on each line, or NULL unless the framework is a Megatron. They
 * are read back, and each key that comes out otherwise goes to @left_out. The caller frees them. */
char *sim_write_megatron_flags(const SimWorkload *workload, GPtrArray *left_out);

/* NULL unless the framework is DeepSpeed. What only the model's code can arrange goes
 * to @left_out. The caller frees it. */
cJSON *sim_write_deepspeed_config(const SimWorkload *workload, GPtrArray *left_out);
