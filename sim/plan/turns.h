/* Writing the programs of GPUs that one Python thread drives in turn. Operations are written in
 * that thread's order, so every send meets its receive. */
#pragma once

#include "core/schedule.h"

typedef struct {
    gboolean is_made;
    guint send_slot, receive_slot;
} SimTurnLink;

typedef struct {
    SimSchedule *schedule;
    GHashTable *units;  /* a name, to its number + 1 */
    gint unit;          /* of what is written next */
    GArray *calls;      /* written, and not yet issued */
    SimTurnLink *links; /* by sender and receiver */
} SimTurns;

SimTurns *sim_turns_new(SimSchedule *schedule);
void sim_turns_free(SimTurns *turns);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimTurns, sim_turns_free)

/* @name must outlive @turns. */
void sim_turns_set_unit(SimTurns *turns, const char *name);

guint sim_turns_add_buffer(SimTurns *turns, gint gpu, SimBuffer buffer);

/* A buffer has one instance at a time, whichever unit uses it. */
static inline SimBufferUse sim_turns_use(const SimTurns *turns, guint buffer, guint flags)
{
    return (SimBufferUse){buffer, flags, -turns->unit, 0};
}

void sim_turns_write(SimTurns *turns, gint gpu, const SimOp *op);
void sim_turns_release(SimTurns *turns, gint gpu, guint buffer);

/* tensor.to(device): from @buffer on one GPU to a new one on another, which it returns. */
guint sim_turns_transfer(SimTurns *turns, gint from, guint buffer, gint to);

/* The same between tiers. The thread waits for it, as it does with pageable memory. */
void sim_turns_copy(SimTurns *turns, gint gpu, const char *name, SimHostResource resource,
                    SimBufferUse from, SimBufferUse to, gint64 size_bytes);

/* Issues what has been written since the last time, as so many micro-batches. */
void sim_turns_issue(SimTurns *turns, gint64 n_repeats);

/* The operations that doing so would bring the schedule to. */
double sim_turns_count(const SimTurns *turns, gint64 n_repeats);
