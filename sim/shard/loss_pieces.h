/* A head and its loss that run over pieces of a micro-batch's tokens: loss_chunks, and a fused
 * linear cross-entropy. */
#pragma once

#include "shard/local.h"

/* The pieces in which @op runs; 1 unless it reads or writes such logits, or their gradient. */
gint64 sim_count_loss_pieces(const SimLocalGraph *local, const SimLocalOp *op);

/* Turns one of the head's matmuls into that of one piece. */
void sim_cut_matmul(SimLocalGraph *local, SimLocalOp *op, gint64 n_pieces);

/* Appends a loss or its gradient, as @n_passes kernels for each piece. @copy_bytes is what it would
 * hold for a moment, beside its operands, if it were whole. */
void sim_append_loss_pieces(SimLocalGraph *local, SimLocalOp op, gint64 n_pieces, guint n_passes,
                            gint64 copy_bytes);
