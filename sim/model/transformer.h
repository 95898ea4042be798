/* Decoder transformers. */
#pragma once

#include "core/job/workload.h"
#include "model/model.h"

/* One micro-batch of all data-parallel replicas, with the vocabulary and heads padded for tp. */
SimModel *sim_transformer_build(const SimWorkload *workload);
