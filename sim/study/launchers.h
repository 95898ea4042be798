/* A workload in the terms of the framework that will run it. */
#pragma once

#include "core/workload.h"

/* Flags for pretrain_gpt.py, a group on each line, or NULL unless the framework is a Megatron. They
 * are read back, and each key that comes out otherwise goes to @unsaid. The caller frees them. */
char *sim_write_megatron_flags(const SimWorkload *workload, GPtrArray *unsaid);

/* NULL unless the framework follows DeepSpeed's rules. What only the model's code can arrange goes
 * to @unsaid. The caller frees it. */
cJSON *sim_write_deepspeed_config(const SimWorkload *workload, GPtrArray *unsaid);
