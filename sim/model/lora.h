/* LoRA (Hu et al., 2021). A targeted linear layer y = W x becomes y = W x + s B A dropout(x), where
 * A has as many rows as the rank. */
#pragma once

#include "model/tuning.h"

/* Records the adapters of the layers that would train. It freezes nothing. */
void sim_add_adapters(SimRecorder *rec, const SimLora *lora);
