#include "plan/memory.h"

#include <string.h>

void sim_memory_add_resident(const SimProgram *program, double *kind_bytes)
{
    for (guint i = 0; i < program->buffers->len; i++) {
        const SimBuffer *buffer = sim_program_buffer(program, i);
        kind_bytes[buffer->kind] +=
            buffer->scope == SIM_SCOPE_RESIDENT && buffer->tier == SIM_TIER_DEVICE
                ? (double)buffer->size_bytes
                : 0;
    }
}

gboolean sim_memory_apply(const SimProgram *program, const SimOp *op, SimUseFlags flag,
                          double *kind_bytes)
{
    gboolean changed = FALSE;
    for (guint i = 0; i < op->n_uses; i++) {
        const SimBuffer *buffer = sim_program_buffer(program, op->uses[i].buffer);
        if ((op->uses[i].flags & flag) && buffer->tier == SIM_TIER_DEVICE) {
            kind_bytes[buffer->kind] +=
                (double)(flag == SIM_USE_FREE ? -buffer->size_bytes : buffer->size_bytes);
            changed = TRUE;
        }
    }
    return changed;
}

double sim_memory_total_bytes(const double *kind_bytes)
{
    double total = 0;
    for (guint kind = 0; kind < SIM_N_MEMORY_KINDS; kind++)
        total += kind_bytes[kind];
    return total;
}

/* Among the buffers alive in the operation before @end, adding up those of one name. */
static void find_largest(const SimProgram *program, guint end, SimMemoryPeak *peak)
{
    guint n_buffers = program->buffers->len;
    g_autofree gint64 *n_alive = g_new0(gint64, n_buffers);
    for (SimCursor at = {.program = program}; at.n_visited < end && sim_cursor_next(&at);) {
        for (guint i = 0; i < at.op->n_uses; i++) {
            guint flags = at.op->uses[i].flags;
            n_alive[at.op->uses[i].buffer] +=
                ((flags & SIM_USE_ALLOCATE) != 0) - ((flags & SIM_USE_FREE) && at.n_visited < end);
        }
    }
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < n_buffers; i++) {
        const SimBuffer *buffer = sim_program_buffer(program, i);
        gint64 n_instances = buffer->scope == SIM_SCOPE_RESIDENT ? 1 : n_alive[i];
        if (buffer->tier != SIM_TIER_DEVICE || n_instances == 0)
            continue;
        double *sum_bytes = g_hash_table_lookup(by_name, buffer->name);
        if (sum_bytes == NULL)
            g_hash_table_insert(by_name, (gpointer)buffer->name, sum_bytes = g_new0(double, 1));
        *sum_bytes += (double)buffer->size_bytes * (double)n_instances;
        if (*sum_bytes > peak->largest_bytes) {
            peak->largest_bytes = *sum_bytes;
            peak->largest_name = buffer->name;
        }
    }
}

SimMemoryPeak sim_find_memory_peak(const SimProgram *program)
{
    double kind_bytes[SIM_N_MEMORY_KINDS] = {0};
    sim_memory_add_resident(program, kind_bytes);
    SimMemoryPeak peak = {.resident_bytes = sim_memory_total_bytes(kind_bytes), .largest_name = ""};
    guint peak_end = 0;

    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        gboolean grew =
            sim_memory_apply(program, at.op, SIM_USE_ALLOCATE, kind_bytes) || at.n_visited == 1;
        if (grew && sim_memory_total_bytes(kind_bytes) > peak.peak_bytes) {
            peak.peak_bytes = sim_memory_total_bytes(kind_bytes);
            memcpy(peak.kind_bytes, kind_bytes, sizeof kind_bytes);
            peak.phase = at.op->phase;
            peak_end = at.n_visited;
        }
        peak.most_activation_bytes =
            MAX(peak.most_activation_bytes, kind_bytes[SIM_MEMORY_ACTIVATIONS]);
        sim_memory_apply(program, at.op, SIM_USE_FREE, kind_bytes);
    }
    find_largest(program, peak_end, &peak);
    return peak;
}

double sim_find_tier_peak_bytes(const SimProgram *program, SimTier tier)
{
    double held_bytes = 0;
    gboolean varies = FALSE;
    for (guint i = 0; i < program->buffers->len; i++) {
        const SimBuffer *buffer = sim_program_buffer(program, i);
        if (buffer->tier == tier && buffer->scope == SIM_SCOPE_RESIDENT)
            held_bytes += (double)buffer->size_bytes;
        else
            varies |= buffer->tier == tier;
    }
    double peak_bytes = held_bytes;
    for (SimCursor at = {.program = program}; varies && sim_cursor_next(&at);) {
        double freed_bytes = 0;
        for (const SimBufferUse *use = at.op->uses; use < at.op->uses + at.op->n_uses; use++) {
            const SimBuffer *buffer = sim_program_buffer(program, use->buffer);
            double size_bytes = buffer->tier == tier ? (double)buffer->size_bytes : 0;
            held_bytes += use->flags & SIM_USE_ALLOCATE ? size_bytes : 0;
            freed_bytes += use->flags & SIM_USE_FREE ? size_bytes : 0;
        }
        peak_bytes = MAX(peak_bytes, held_bytes);
        held_bytes -= freed_bytes;
    }
    return peak_bytes;
}
