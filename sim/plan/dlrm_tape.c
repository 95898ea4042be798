#include "plan/dlrm_tape.h"

#include <math.h>

static const double max_count = 1e17;

typedef struct {
    guint event;  /* that the buffer's next reader waits for */
    guint source; /* of the message, which stays allocated until then */
} Arrival;

SimTape sim_tape_start(void)
{
    return (SimTape){sim_program_new(""), .arrivals = g_array_new(FALSE, TRUE, sizeof(Arrival))};
}

static void mark_lifetimes(SimProgram *program)
{
    g_autofree SimBufferUse **last_uses = g_new0(SimBufferUse *, program->buffers->len);
    for (guint i = 0; i < program->ops->len; i++) {
        const SimOp *op = sim_program_op(program, i);
        for (SimBufferUse *use = (SimBufferUse *)op->uses; use < op->uses + op->n_uses; use++) {
            if (sim_program_buffer(program, use->buffer)->scope == SIM_SCOPE_RESIDENT)
                continue;
            use->flags |= last_uses[use->buffer] == NULL ? SIM_USE_ALLOCATE : 0;
            last_uses[use->buffer] = use;
        }
    }
    for (guint i = 0; i < program->buffers->len; i++) {
        if (last_uses[i] != NULL)
            last_uses[i]->flags |= SIM_USE_FREE;
    }
}

SimProgram *sim_tape_finish(SimTape *tape)
{
    mark_lifetimes(tape->program);
    sim_program_call(tape->program, (SimCall){0, tape->program->ops->len, 0, 0});
    g_clear_pointer(&tape->arrivals, g_array_unref);
    return g_steal_pointer(&tape->program);
}

gint64 sim_tape_count(SimTape *tape, double value)
{
    tape->is_too_large |= value > max_count;
    return (gint64)ceil(MIN(value, max_count));
}

static guint add_buffer(SimTape *tape, SimBuffer buffer, double elements)
{
    buffer.name = g_intern_string(buffer.name);
    buffer.size_bytes = sim_tape_count(tape, elements) * sim_dtype_bytes(buffer.dtype);
    g_array_set_size(tape->arrivals, tape->arrivals->len + 1);
    return sim_program_add_buffer(tape->program, buffer);
}

guint sim_tape_add_resident(SimTape *tape, const char *name, SimMemoryKind kind, double elements,
                            SimDtype dtype)
{
    return add_buffer(tape, (SimBuffer){name, kind, SIM_SCOPE_RESIDENT, .dtype = dtype}, elements);
}

guint sim_tape_add_passing(SimTape *tape, const char *name, SimMemoryKind kind, double elements,
                           SimDtype dtype)
{
    return add_buffer(tape, (SimBuffer){name, kind, SIM_SCOPE_PASS, .dtype = dtype}, elements);
}

double sim_tape_bytes(const SimTape *tape, guint buffer)
{
    return (double)sim_program_buffer(tape->program, buffer)->size_bytes;
}

guint sim_tape_signal(SimTape *tape)
{
    GArray *ops = tape->program->ops;
    return g_array_index(ops, SimOp, ops->len - 1).signal_event =
               sim_program_add_event(tape->program);
}

void sim_tape_await_stream(SimTape *tape, guint stream)
{
    sim_program_store(tape->program, &(SimOp){SIM_OP_MARKER, .name = "wait", .phase = tape->phase,
                                              .wait_streams = SIM_STREAM_BIT(stream)});
}

void sim_tape_await_buffer(SimTape *tape, guint buffer)
{
    Arrival *arrival = &g_array_index(tape->arrivals, Arrival, buffer);
    if (arrival->event == SIM_NO_EVENT)
        return;
    SimUses uses = SIM_USES(SIM_READ(buffer), SIM_READ(arrival->source));
    sim_program_store(tape->program, &(SimOp){SIM_OP_MARKER, .name = "wait", .phase = tape->phase,
                                              .wait_event = arrival->event, .uses = uses.items,
                                              .n_uses = uses.count});
    arrival->event = SIM_NO_EVENT;
}

/* As in PyTorch, it is the compute stream that waits, even on behalf of another message. */
void sim_tape_issue(SimTape *tape, SimOp op, SimUses uses)
{
    for (guint i = 0; i < uses.count; i++) {
        const SimBufferUse *use = &uses.items[i];
        if (use->flags & SIM_USE_READ) {
            sim_tape_await_buffer(tape, use->buffer);
        } else if (op.kind == SIM_OP_COLLECTIVE &&
                   sim_program_buffer(tape->program, use->buffer)->scope == SIM_SCOPE_PASS) {
            op.signal_event = sim_program_add_event(tape->program);
            g_array_index(tape->arrivals, Arrival, use->buffer) =
                (Arrival){op.signal_event, uses.items->buffer};
        }
    }
    op.name = g_intern_string(op.name);
    op.phase = tape->phase;
    op.uses = uses.items;
    op.n_uses = uses.count;
    sim_program_store(tape->program, &op);
}

void sim_tape_kernel(SimTape *tape, const char *name, SimKernel kernel, double traffic_bytes,
                     SimUses uses)
{
    kernel.traffic_bytes = sim_tape_count(tape, traffic_bytes);
    sim_tape_issue(tape, (SimOp){SIM_OP_KERNEL, .name = name, .kernel = kernel}, uses);
}

void sim_tape_map(SimTape *tape, const char *name, SimFunction function, SimDtype dtype,
                  double traffic_bytes, SimUses uses)
{
    gint64 bytes_each = (function == SIM_FUNCTION_ADD ? 3 : 2) * sim_dtype_bytes(dtype);
    gint64 elements = sim_tape_count(tape, traffic_bytes / (double)bytes_each);
    if (elements > 0)
        sim_tape_kernel(tape, name, (SimKernel){function, dtype, .block = {1, elements, 0}},
                        traffic_bytes, uses);
}
