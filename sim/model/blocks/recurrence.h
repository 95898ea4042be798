/* What the recurrent blocks share: state spaces and linear attention. Their tensors are (batch,
 * seq, groups, ...), and tp splits the groups. */
#pragma once

#include "model/blocks/blocks.h"

/* The first dimensions of a block's tensors. */
typedef struct {
    SimDim batch, seq, groups;
} SimRecurrentDims;

/* Enters @module, and returns the input of its projections. Fills @dims, for @n_groups that the
 * user knows as @key. */
SimTensor *sim_enter_recurrence(SimRecorder *rec, const char *module, SimTensor *stream,
                                const char *key, gint64 n_groups, SimRecurrentDims *dims);

/* Projects @y back to the shape of @stream, and leaves the module. */
SimTensor *sim_leave_recurrence(SimRecorder *rec, SimTensor *y, const SimTensor *stream,
                                gboolean has_bias);

/* A recurrence needs the whole sequence, so context parallelism trades it for groups, as Megatron
 * does; and then back. */
SimTensor *sim_gather_sequence(SimRecorder *rec, const char *name, SimTensor *x);
SimTensor *sim_scatter_sequence(SimRecorder *rec, const char *name, SimTensor *x);

/* A causal convolution of each channel by itself, with SiLU in the same kernel. */
SimTensor *sim_short_convolution(SimRecorder *rec, SimTensor *x, gint64 n_taps, gboolean has_bias);

/* What a scan does for one token, over all heads. */
typedef struct {
    double flops;
    double scratch_bytes;    /* that its kernels write for one another, and read */
    guint n_more_kernels[2]; /* than one, which the host launches; forward and backward */
} SimScanWork;

/* Starts the scan of @x. Its other operands follow. */
void sim_add_scan(SimRecorder *rec, SimTensor *x, SimScanWork work);

/* The tokens of its own chunk that a token meets, on average. */
static inline double sim_chunk_pairs(gint64 chunk, gint64 seq)
{
    return (double)(MIN(chunk, seq) + 1) / 2;
}

/* In generation, each call reads and writes what the earlier tokens have left. */
void sim_update_state(SimRecorder *rec, const char *name, SimShape shape, SimTensor *x);

/* A norm of @y and its product with an activation of @gate, in one kernel. */
SimTensor *sim_gated_norm(SimRecorder *rec, SimTensor *y, SimTensor *gate, SimShape weight);
