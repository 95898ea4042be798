/* Writes a workload in the terms of the framework that will run it. The workload must be one that a
 * launcher can run: the training of a transformer, divided by dp, tp, pp and cp. */
#pragma once

#include "input/workload.h"

gboolean sim_is_megatron(const SimWorkload *workload);  /* of any age */
gboolean sim_is_deepspeed(const SimWorkload *workload); /* or one that follows its rules */

/* Refuses a layout that the workload's framework would. */
gboolean sim_check_launchable(const SimWorkload *workload, GError **error);

/* Adds "megatron_flags" for pretrain_gpt.py, a group on each line, and "megatron_environment". The
 * flags are read back, and each key that comes out otherwise goes to @left_out, after a ", ". The
 * workload's layers must be ones that Megatron has. */
void sim_export_megatron(cJSON *result, const SimWorkload *workload, GString *left_out,
                         GPtrArray *notes);

/* Adds "deepspeed_config". What only the model's code can arrange goes to @left_out likewise. */
void sim_export_deepspeed(cJSON *result, const SimWorkload *workload, GString *left_out,
                          GPtrArray *notes);
