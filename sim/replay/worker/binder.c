#include "replay/worker/binder.h"

#include "core/integers.h"
#include "replay/check/numbers.h"

const SimBuffer *sim_binder_buffer(const SimBinder *binder, guint use)
{
    return sim_program_buffer(binder->worker->program, binder->op->uses[use].buffer);
}

static char *address_of(const SimBinder *binder, guint use)
{
    const SimArena *arena =
        &binder->worker->arenas[sim_buffer_side(sim_binder_buffer(binder, use))];
    return arena->start + g_array_index(arena->use_offsets, gint64, binder->first_use + use);
}

/* The bytes in the buffer of @use and those that follow it in memory, until @size_bytes are
 * reached. With @takes, marks them as taken. */
static gint64 join_neighbours(SimBinder *binder, guint use, gint64 size_bytes, gboolean takes)
{
    const SimBuffer *first = sim_binder_buffer(binder, use);
    gint64 held_bytes = 0;
    for (guint i = use; i < binder->op->n_uses && (i == use || held_bytes < size_bytes); i++) {
        const SimBuffer *buffer = sim_binder_buffer(binder, i);
        if (buffer->tier == first->tier && buffer->dtype == first->dtype &&
            address_of(binder, i) == address_of(binder, use) + held_bytes &&
            !((binder->op->uses[i].flags ^ binder->op->uses[use].flags) & SIM_USE_WRITE)) {
            held_bytes += buffer->size_bytes;
            binder->is_taken[i] |= takes;
        }
    }
    return held_bytes;
}

void *sim_binder_take(SimBinder *binder, guint use, gint64 size_bytes)
{
    if (join_neighbours(binder, use, size_bytes, FALSE) < size_bytes)
        return NULL;
    join_neighbours(binder, use, size_bytes, TRUE);
    gint64 *cursor = &binder->cursors[binder->op->uses[use].buffer];
    gint64 start = *cursor + size_bytes <= sim_binder_buffer(binder, use)->size_bytes ? *cursor : 0;
    *cursor = start + sim_round_up(size_bytes, SIM_ARENA_ALIGNMENT_BYTES);
    return address_of(binder, use) + start;
}

/* Each kind of workspace grows by doubling, and earlier operations keep the old one. */
void *sim_binder_workspace(SimBinder *binder, SimSide side, guint kind, SimDtype dtype,
                           gint64 size_bytes)
{
    SimWorkspace *workspace = &binder->workspaces[side][kind][dtype];
    size_bytes = MAX(size_bytes, sim_dtype_bytes(dtype));
    if (workspace->size_bytes < size_bytes) {
        *workspace = sim_worker_add_workspace(binder->worker, side,
                                              MAX(size_bytes, 2 * workspace->size_bytes));
        sim_array_fill_random((SimArray){workspace->data, dtype},
                              workspace->size_bytes / sim_dtype_bytes(dtype), kind);
    }
    return workspace->data;
}
