#include "trace/schedule_ranges.h"

#include "core/job/parallelism.h"

enum { MAX_EVENTS = 1 << 24 };

static gboolean has_valid_operands(const SimProgram *program, const SimOp *op)
{
    for (guint i = 0; i < op->n_messages; i++) {
        if (op->messages[i].slot >= program->slots->len || op->messages[i].size_bytes < 0)
            return FALSE;
    }
    for (guint i = 0; i < op->n_uses; i++) {
        if (op->uses[i].buffer >= program->buffers->len)
            return FALSE;
    }
    return op->kind != SIM_OP_COLLECTIVE || op->n_messages == 1;
}

static gboolean is_valid_op(const SimProgram *program, const SimOp *op)
{
    return op->kind <= SIM_OP_OFFLOAD && op->stream < program->streams->len &&
           MAX(op->wait_event, op->signal_event) <= program->n_events &&
           op->phase <= SIM_PHASE_WEIGHT_GRADIENT && op->collective < SIM_N_COLLECTIVES &&
           op->resource < SIM_N_HOST_RESOURCES && op->kernel.function < SIM_N_FUNCTIONS &&
           op->kernel.dtype < SIM_N_DTYPES && has_valid_operands(program, op);
}

static gboolean is_valid_buffer(const SimBuffer *buffer)
{
    return buffer->kind < SIM_N_MEMORY_KINDS && buffer->scope <= SIM_SCOPE_PASS &&
           buffer->size_bytes >= 0 && buffer->dtype < SIM_N_DTYPES && buffer->tier < SIM_N_TIERS;
}

static gboolean is_valid_program(const SimProgram *program)
{
    gboolean is_valid = program->n_events <= MAX_EVENTS && program->length <= G_MAXINT32;
    for (guint i = 0; i < program->slots->len; i++) {
        const SimSlot *slot = sim_program_slot(program, i);
        is_valid &= slot->role <= SIM_SLOT_RECEIVE && slot->stream < program->streams->len;
    }
    for (guint i = 0; i < program->buffers->len; i++)
        is_valid &= is_valid_buffer(sim_program_buffer(program, i));
    for (guint i = 0; i < program->ops->len; i++)
        is_valid &= is_valid_op(program, sim_program_op(program, i));
    for (guint i = 0; i < program->calls->len; i++) {
        const SimCall *call = &g_array_index(program->calls, SimCall, i);
        is_valid &= (guint64)call->first_op + call->n_ops <= program->ops->len;
    }
    return is_valid;
}

/* Only once each rank is known to have a program. */
static gboolean has_valid_members(const SimSchedule *schedule)
{
    guint64 n_listed = 0;
    for (guint i = 0; i < schedule->communicators->len; i++) {
        const SimCommunicator *group = &g_array_index(schedule->communicators, SimCommunicator, i);
        if (group->n_members == 0 || group->first_member != n_listed)
            return FALSE;
        n_listed += group->n_members;
    }
    for (guint i = 0; i < schedule->members->len; i++) {
        const SimMember *member = &g_array_index(schedule->members, SimMember, i);
        if (member->rank >= schedule->n_ranks ||
            member->slot >= sim_schedule_program(schedule, member->rank)->slots->len)
            return FALSE;
    }
    return n_listed == schedule->members->len;
}

gboolean sim_schedule_is_in_range(const SimSchedule *schedule)
{
    gboolean is_valid = schedule->n_ranks > 0 && schedule->n_ranks <= SIM_MAX_DEVICES &&
                        schedule->precision < SIM_N_DTYPES;
    for (guint rank = 0; rank < schedule->n_ranks; rank++)
        is_valid &= schedule->program_of_rank[rank] < schedule->programs->len;
    for (guint i = 0; i < schedule->programs->len; i++)
        is_valid &= is_valid_program(schedule->programs->pdata[i]);
    return is_valid && has_valid_members(schedule);
}
