/* The quantized copies of the layers' weights: what they take, what travels when ranks gather them,
 * and the casts that renew them once a step. */
#pragma once

#include "plan/builder.h"

/* Whether the quantized weights have no 16-bit copy beside them. */
gboolean sim_weights_rest_quantized(const SimBuilder *builder);

/* How much less than in 16 bits a gather of the SimRankTensor in @tensors moves, in a whole number
 * of elements for each rank. */
gint64 sim_count_spared_gather_bytes(const SimBuilder *builder, gpointer *tensors, guint n_tensors);

/* Sizes the buffer of the copies, and takes from that of the weights what these replace. */
void sim_size_quantized_weights(SimBuilder *builder);

void sim_cast_weights(SimBuilder *builder);
