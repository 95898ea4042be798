/* The one writer: it stores a local graph's operations in a program, with their streams and waits
 * and the lifetimes of their buffers. Every planned schedule gets its kernels this way. */
#pragma once

#include "shard/local.h"

typedef struct SimWriter SimWriter;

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

/* Where the operation at @index has been stored. */
guint sim_writer_position(const SimWriter *writer, guint index);

/* The buffer of @value, and the last operation that needs it; -1 if that is none of these. */
guint sim_writer_buffer(const SimWriter *writer, gint value, gint *last_op);
