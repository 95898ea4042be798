/* The keys of fine-tuning: lora, freeze, quantization and objective. It turns the names that PEFT
 * and torchtune use into those of the model's modules, and checks that the model has them. */
#pragma once

#include "input/workload.h"

/* Before the model is made: sets the parts of a model with towers that freeze names. */
gboolean sim_read_frozen_parts(SimWorkload *workload, GError **error);

/* Changes the workload's model, which trains. */
gboolean sim_tune_model(SimWorkload *workload, GError **error);
