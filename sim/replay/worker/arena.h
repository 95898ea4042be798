/* Where each buffer lies in one block of memory, settled before the replay starts, so that
 * a step allocates nothing. */
#pragma once

#include "core/program.h"

/* Each has an arena. A replay keeps in the host's memory what belongs on NVMe. */
typedef enum { SIM_ON_DEVICE, SIM_ON_HOST, SIM_N_SIDES } SimSide;

static inline SimSide sim_buffer_side(const SimBuffer *buffer)
{
    return buffer->tier == SIM_TIER_DEVICE ? SIM_ON_DEVICE : SIM_ON_HOST;
}

enum { SIM_ARENA_ALIGNMENT_BYTES = 256 };

/* The offsets of the other side's buffers mean nothing. */
typedef struct {
    gint64 size_bytes;
    gint64 resident_bytes;    /* at its start */
    gint64 peak_bytes;        /* the most that buffers hold at one time */
    gint64 *resident_offsets; /* by buffer, for those that are resident */
    GArray *use_offsets;      /* gint64: for each use of each operation, in issue order */
    char *start;              /* once it is allocated */
} SimArena;

/* Ends the job if a buffer is used while it is not allocated. */
SimArena sim_arena_plan(const SimProgram *program, SimSide side);
