/* Writes a model's shape as Megatron's flags. */
#pragma once

#include "plan/pipeline/pipeline.h"
#include "search/flag_text.h"

/* Whether Megatron has layers like those of @model. */
gboolean sim_megatron_has_layers(const SimTransformerShape *model);

/* Whether they are written as a hybrid pattern, which also cuts the stages. */
gboolean sim_megatron_takes_pattern(const SimTransformerShape *model);

void sim_flag_model(SimFlagText *flags, const SimPipeline *pipeline);
