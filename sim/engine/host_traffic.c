#include "engine/host_traffic.h"

#include "platform/fabric/node.h"

static gboolean is_modelled_offload(const SimOp *op)
{
    return op->kind == SIM_OP_OFFLOAD && op->measured_s == 0;
}

static gboolean has_offloads(const SimSchedule *schedule)
{
    for (guint i = 0; i < schedule->programs->len; i++) {
        const SimProgram *program = schedule->programs->pdata[i];
        for (guint op = 0; op < program->ops->len; op++) {
            if (is_modelled_offload(sim_program_op(program, op)))
                return TRUE;
        }
    }
    return FALSE;
}

static guint find_slot(SimProgram *program, const SimOp *op)
{
    for (guint index = 0; index < program->slots->len; index++) {
        const SimSlot *slot = sim_program_slot(program, index);
        if (slot->role == SIM_SLOT_HOST && slot->resource == op->resource &&
            slot->stream == op->stream)
            return index;
    }
    return sim_program_add_slot(
        program, (SimSlot){"offload", SIM_SLOT_HOST, 1, op->stream, .resource = op->resource});
}

static SimProgram *route_program(const SimProgram *program, const SimPlatform *platform)
{
    SimProgram *copy = sim_program_copy_frame(program);
    for (guint i = 0; i < program->ops->len; i++) {
        SimOp op = *sim_program_op(program, i);
        SimMessage message;
        if (is_modelled_offload(&op) && sim_platform_reaches_host(platform, op.resource)) {
            message = (SimMessage){find_slot(copy, &op), op.kernel.traffic_bytes};
            op.collective = SIM_SENDRECV;
            op.messages = &message;
            op.n_messages = 1;
        }
        sim_program_store(copy, &op);
    }
    sim_program_repeat_calls(copy, program);
    return copy;
}

SimSchedule *sim_route_offloads(const SimSchedule *schedule, SimPlatform *platform)
{
    if (!has_offloads(schedule))
        return NULL;
    sim_add_host_links(sim_platform_base(platform));
    if (sim_platform_base(platform)->host_parts == 0)
        return NULL;
    SimSchedule *routed = sim_schedule_new(schedule->n_ranks);
    routed->launch_s = schedule->launch_s;
    routed->message_extra_s = schedule->message_extra_s;
    for (guint i = 0; i < schedule->unit_names->len; i++)
        g_ptr_array_add(routed->unit_names, g_strdup(schedule->unit_names->pdata[i]));
    routed->takes_turns = schedule->takes_turns;
    g_array_append_vals(routed->communicators, schedule->communicators->data,
                        schedule->communicators->len);
    g_array_append_vals(routed->members, schedule->members->data, schedule->members->len);
    for (guint i = 0; i < schedule->programs->len; i++)
        g_ptr_array_add(routed->programs, route_program(schedule->programs->pdata[i], platform));
    for (guint rank = 0; rank < schedule->n_ranks; rank++) {
        routed->program_of_rank[rank] = schedule->program_of_rank[rank];
        for (guint slot = sim_schedule_program(schedule, rank)->slots->len;
             slot < sim_schedule_program(routed, rank)->slots->len; slot++)
            sim_schedule_add_communicator(routed, &(SimMember){rank, slot}, 1);
    }
    return routed;
}
