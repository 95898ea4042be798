/* Turns a program's operations into launches, copies and messages, by giving each operand an
 * address.
 *
 * Operands are their operation's buffers, in order. One that is smaller than its buffer, such as a
 * layer's matrix in the flat weights, takes the next slice of it, so that a step goes through all
 * the weights as a real one does. One that no buffer holds in a single piece and in the right type
 * takes a workspace of random numbers. */
#pragma once

#include "replay/worker/worker.h"

/* The first is only read, so it keeps its numbers. Then comes one for each output of a kernel. */
enum {
    SIM_INPUT_WORKSPACE,
    SIM_OUTPUT_WORKSPACE,
    SIM_ARRIVAL_WORKSPACE = SIM_OUTPUT_WORKSPACE + SIM_MAX_LAUNCH_OUTPUTS,
    SIM_N_WORKSPACES,
};

typedef struct {
    SimWorker *worker;
    gint64 *cursors; /* by buffer: where its next slice starts */
    SimWorkspace workspaces[SIM_N_SIDES][SIM_N_WORKSPACES][SIM_N_DTYPES];
    GArray *prepared; /* SimLaunch, one for each plan */

    const SimOp *op;    /* being bound */
    guint first_use;    /* of it, in the arenas' offsets */
    gboolean *is_taken; /* by its uses */
} SimBinder;

const SimBuffer *sim_binder_buffer(const SimBinder *binder, guint use);

/* The next slice of the buffer of @use, or that buffer and those right after it in memory, which
 * are then taken. NULL if they do not hold @size_bytes. */
void *sim_binder_take(SimBinder *binder, guint use, gint64 size_bytes);

void *sim_binder_workspace(SimBinder *binder, SimSide side, guint kind, SimDtype dtype,
                           gint64 size_bytes);

/* bind_kernels.c */
void sim_bind_kernel(SimBinder *binder); /* appends to the worker's launches */
SimHostLaunch *sim_bind_host_kernel(SimBinder *binder);

/* bind_moves.c */
SimPayload *sim_bind_messages(SimBinder *binder);
SimCopy *sim_bind_copy(SimBinder *binder);
