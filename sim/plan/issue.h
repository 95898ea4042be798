/* Appends single operations, and chains of them beside the compute stream, to the builder's
 * program. */
#pragma once

#include "plan/builder.h"

void sim_issue(SimBuilder *builder, SimOp op, gint unit);

/* Makes the compute stream wait for @event, which may be SIM_NO_EVENT, and for @streams. */
void sim_issue_wait(SimBuilder *builder, guint event, guint32 streams);

/* Allocates or frees @buffer at this point of the compute stream. */
void sim_issue_mark(SimBuilder *builder, guint buffer, SimUseFlags flags, gint unit);

/* The host's time in the Python hooks of @n_tensors tensors. */
void sim_issue_hooks(SimBuilder *builder, guint n_tensors);

void sim_issue_kernel(SimBuilder *builder, const char *name, SimKernel kernel,
                      const SimBufferUse *uses, guint n_uses, gint unit);

/* Operations beside the compute stream, each of which follows the one before. The first follows
 * @wait_event, or if there is none, the compute stream. */
typedef struct {
    const char *name;
    gint unit;
    guint wait_event;
    guint event;     /* that each of them signals, or SIM_NO_EVENT */
    guint32 streams; /* that they are on, so far */
} SimChain;

/* In place. Along no axes there is nothing to send, but @use may still allocate. */
void sim_chain_collective(SimBuilder *builder, SimChain *chain, SimCollective collective,
                          SimPeers peers, gint64 size_bytes, SimBufferUse use);

/* The collectives that take a flat buffer of @size_bytes from one placement to another. */
void sim_chain_move(SimBuilder *builder, SimChain *chain, const SimGrid *grid, SimPlacement from,
                    SimPlacement to, gint64 size_bytes, SimBufferUse use);

/* Between any two tiers. NVMe and the device are joined through the host's staging buffer. */
void sim_chain_copy(SimBuilder *builder, SimChain *chain, SimBufferUse from, SimBufferUse to,
                    gint64 size_bytes);

/* One copy over a link of the host, or a kernel on its CPU. */
void sim_chain_offload(SimBuilder *builder, SimChain *chain, SimHostResource resource,
                       SimKernel kernel, const SimBufferUse *uses, guint n_uses);
