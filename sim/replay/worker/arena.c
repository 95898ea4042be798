#include "replay/worker/arena.h"

#include "core/integers.h"
#include "replay/backend.h"

typedef struct {
    gint64 offset, size_bytes;
} Block;

typedef struct {
    const SimProgram *program;
    SimSide side;
    SimArena *arena;
    GArray *holes;     /* Block, in the order of their offsets */
    GHashTable *alive; /* an instance, to its offset */
    GArray *in_flight; /* Block: freed by an operation beside the compute stream */
    gint64 held_bytes;
} Planner;

static gint64 padded_bytes(const Planner *planner, guint buffer)
{
    const SimBuffer *entry = sim_program_buffer(planner->program, buffer);
    return sim_buffer_side(entry) == planner->side
               ? sim_round_up(entry->size_bytes, SIM_ARENA_ALIGNMENT_BYTES)
               : 0;
}

/* Best fit. The last hole has no end. */
static gint64 take(Planner *planner, gint64 size_bytes)
{
    Block *holes = (Block *)planner->holes->data;
    guint best = planner->holes->len - 1;
    for (guint i = 0; i < planner->holes->len; i++)
        best = holes[i].size_bytes >= size_bytes && holes[i].size_bytes < holes[best].size_bytes
                   ? i
                   : best;
    gint64 offset = holes[best].offset;
    holes[best] = (Block){offset + size_bytes, holes[best].size_bytes - size_bytes};
    if (holes[best].size_bytes == 0)
        g_array_remove_index(planner->holes, best);

    planner->held_bytes += size_bytes;
    planner->arena->peak_bytes = MAX(planner->arena->peak_bytes, planner->held_bytes);
    planner->arena->size_bytes = MAX(planner->arena->size_bytes, offset + size_bytes);
    return offset;
}

static void give_back(Planner *planner, Block block)
{
    if (block.size_bytes == 0)
        return;
    planner->held_bytes -= block.size_bytes;
    guint index = 0;
    while (g_array_index(planner->holes, Block, index).offset < block.offset)
        index++;
    g_array_insert_val(planner->holes, index, block);

    for (guint i = index + 1; i > 0 && i >= index; i--) {
        Block *holes = (Block *)planner->holes->data;
        if (holes[i - 1].offset + holes[i - 1].size_bytes == holes[i].offset) {
            holes[i - 1].size_bytes += holes[i].size_bytes;
            g_array_remove_index(planner->holes, i);
        }
    }
}

static gint64 instance_of(const Planner *planner, const SimCall *call, const SimBufferUse *use)
{
    SimBufferScope scope = sim_program_buffer(planner->program, use->buffer)->scope;
    gint64 unit = scope >= SIM_SCOPE_UNIT ? call->unit + use->unit_offset + 1 : 0;
    gint64 microbatch = scope == SIM_SCOPE_PASS ? call->microbatch + use->microbatch_offset + 1 : 0;
    return ((microbatch << 16) + unit) * planner->program->buffers->len + use->buffer;
}

/* What one operation allocates lies side by side, so that a joined matmul can write it as one. */
static void allocate(Planner *planner, const SimCursor *at)
{
    gint64 total_bytes = 0;
    for (guint i = 0; i < at->op->n_uses; i++)
        total_bytes += at->op->uses[i].flags & SIM_USE_ALLOCATE
                           ? padded_bytes(planner, at->op->uses[i].buffer)
                           : 0;
    gint64 offset = total_bytes > 0 ? take(planner, total_bytes) : 0;

    for (guint i = 0; i < at->op->n_uses; i++) {
        const SimBufferUse *use = &at->op->uses[i];
        if (use->flags & SIM_USE_ALLOCATE) {
            gint64 instance = instance_of(planner, at->call, use);
            g_hash_table_insert(planner->alive, g_memdup2(&instance, sizeof instance),
                                g_memdup2(&offset, sizeof offset));
            offset += padded_bytes(planner, use->buffer);
        }
    }
}

static void place_use(Planner *planner, const SimCursor *at, const SimBufferUse *use)
{
    const SimBuffer *buffer = sim_program_buffer(planner->program, use->buffer);
    gint64 instance = instance_of(planner, at->call, use);
    const gint64 *offset = buffer->scope == SIM_SCOPE_RESIDENT
                               ? &planner->arena->resident_offsets[use->buffer]
                               : g_hash_table_lookup(planner->alive, &instance);
    if (offset == NULL)
        sim_backend_fail(SIM_BACKEND_FAILED,
                         "\"%s\" uses the buffer \"%s\", which is not allocated", at->op->name,
                         buffer->name);
    Block block = {*offset, padded_bytes(planner, use->buffer)};
    g_array_append_val(planner->arena->use_offsets, block.offset);

    if (use->flags & SIM_USE_FREE) {
        g_hash_table_remove(planner->alive, &instance);
        if (at->op->stream == SIM_STREAM_COMPUTE || planner->side == SIM_ON_HOST)
            give_back(planner, block);
        else
            g_array_append_val(planner->in_flight, block);
    }
}

/* What a message frees is reused after the compute stream's next wait. A send that overlaps may
 * outlast that, and then carries other numbers, which changes no time. */
static void place_op(Planner *planner, const SimCursor *at)
{
    const SimOp *op = at->op;
    if (op->stream == SIM_STREAM_COMPUTE &&
        (op->wait_streams != 0 || op->wait_event != SIM_NO_EVENT)) {
        for (guint i = 0; i < planner->in_flight->len; i++)
            give_back(planner, g_array_index(planner->in_flight, Block, i));
        g_array_set_size(planner->in_flight, 0);
    }
    allocate(planner, at);
    for (guint i = 0; i < op->n_uses; i++)
        place_use(planner, at, &op->uses[i]);
}

SimArena sim_arena_plan(const SimProgram *program, SimSide side)
{
    SimArena arena = {.resident_offsets = g_new0(gint64, program->buffers->len + 1),
                      .use_offsets = g_array_new(FALSE, FALSE, sizeof(gint64))};
    g_autoptr(GArray) holes = g_array_new(FALSE, FALSE, sizeof(Block));
    g_autoptr(GArray) in_flight = g_array_new(FALSE, FALSE, sizeof(Block));
    g_autoptr(GHashTable) alive =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    g_array_append_vals(holes, &(Block){0, G_MAXINT64}, 1);
    Planner planner = {program, side, &arena, holes, alive, in_flight, 0};

    for (guint i = 0; i < program->buffers->len; i++) {
        if (sim_program_buffer(program, i)->scope == SIM_SCOPE_RESIDENT)
            arena.resident_offsets[i] = take(&planner, padded_bytes(&planner, i));
    }
    arena.resident_bytes = arena.size_bytes;
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);)
        place_op(&planner, &at);
    return arena;
}
