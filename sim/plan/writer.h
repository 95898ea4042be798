/* The one writer: it stores a local graph's operations in a program, with their streams and waits
 * and the lifetimes of their buffers. Every planned schedule gets its kernels this way. */
#pragma once

#include "shard/local.h"

typedef struct {
    SimBufferUse use; /* its flags say whether these operations allocate it, and free it */
    gboolean is_bound;
    gint first_op, last_op; /* -1 if no operation touches it */
    gint next_held;         /* another value that is held until the same operation */
} SimLifetime;

typedef struct {
    SimProgram *program;
    const SimLocalGraph *local;
    SimLifetime *lifetimes; /* by value */
    gint *first_held;       /* by operation: a value that it frees without touching it */
    guint *positions;       /* by operation: its place in the program's store */
    guint n_stored;
    GArray *awaited; /* operations beside the compute stream that nothing has waited for yet */
    GArray *uses;    /* SimBufferUse, of the operation that is being stored */
} SimWriter;

/* The operations of @local have their slots and their waiters. */
SimWriter *sim_writer_new(SimProgram *program, const SimLocalGraph *local);
void sim_writer_free(SimWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimWriter, sim_writer_free)

/* Puts @value in an instance of a buffer that is there already. Of SIM_USE_ALLOCATE and
 * SIM_USE_FREE, the flags of @use have what these operations do to it. Other values get buffers of
 * their own. */
void sim_writer_bind(SimWriter *writer, gint value, SimBufferUse use);

/* Stores the operations up to @end, and a wait in @phase for what only that end waits for. Each use
 * of a buffer is @unit_offset from the unit that calls it. Returns the end of the program's store.
 */
guint sim_writer_store(SimWriter *writer, guint end, SimPhase phase, gint unit_offset);
