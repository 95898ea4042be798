/* The lightning indexer of sparse attention (DeepSeek-V3.2, section 2.1), which chooses the keys
 * that each query sees. */
#pragma once

#include "model/blocks/blocks.h"

/* The indexer is trained by a loss of its own, so no gradient passes through it to @x. */
SimTensor *sim_detach(SimRecorder *rec, SimTensor *x);

/* Scores all earlier @keys for each token of @stream, with queries from @latent, and returns the
 * positions of the best. There is one key for every @tokens_per_key tokens. */
SimTensor *sim_choose_keys(SimRecorder *rec, const SimIndexerShape *shape, SimTensor *stream,
                           SimTensor *latent, SimTensor *keys, gint64 tokens_per_key);

/* The same with a key for each token, which it projects from @stream. */
SimTensor *sim_index_tokens(SimRecorder *rec, const SimIndexerShape *shape, SimTensor *stream,
                            SimTensor *latent);
