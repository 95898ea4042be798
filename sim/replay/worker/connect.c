/* Connects the groups, and checks that their messages arrive intact. All ranks go through the
 * communicators in the schedule's order, so that none waits for ever. */
#include <inttypes.h>
#include <mpi.h>

#include "replay/check/payload.h"
#include "replay/worker/watch.h"
#include "replay/worker/worker.h"

void sim_backend_share(const SimGroupSetup *group, void *data, size_t size_bytes)
{
    if (group->index > 0)
        MPI_Recv(data, (int)size_bytes, MPI_BYTE, group->ranks[0], 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    for (int i = 1; group->index == 0 && i < group->n_members; i++)
        MPI_Send(data, (int)size_bytes, MPI_BYTE, group->ranks[i], 0, MPI_COMM_WORLD);
}

static gboolean is_listed(const GArray *cases, const SimPayloadCase *wanted)
{
    for (guint i = 0; i < cases->len; i++) {
        const SimPayloadCase *known = &g_array_index(cases, SimPayloadCase, i);
        if (known->collective == wanted->collective && known->size_bytes == wanted->size_bytes &&
            known->dtype == wanted->dtype && known->is_in_place == wanted->is_in_place)
            return TRUE;
    }
    return FALSE;
}

/* The distinct messages on @slot. Every member takes them from the first member's program. */
static GArray *list_cases(const SimProgram *program, guint slot, SimPayloadCase common)
{
    GArray *cases = g_array_new(FALSE, FALSE, sizeof(SimPayloadCase));
    for (guint index = 0; index < program->ops->len; index++) {
        const SimOp *op = sim_program_op(program, index);
        for (guint i = 0; i < op->n_messages; i++) {
            common.is_transfer = op->kind == SIM_OP_TRANSFER;
            common.collective = op->collective;
            common.is_in_place = common.is_transfer ||
                                 (op->n_uses == 1 && sim_collective_works_in_place(op->collective));
            common.dtype = sim_program_buffer(program, op->uses[i].buffer)->dtype;
            common.size_bytes = sim_collective_payload_bytes(
                op->collective, op->messages[i].size_bytes, common.dtype, common.n_members);
            if (op->messages[i].slot == slot && !is_listed(cases, &common))
                g_array_append_val(cases, common);
        }
    }
    return cases;
}

/* @space is the arena, until a message outgrows it, as one that needs a workspace may. */
static void check_group(SimWorker *worker, SimWorkspace *space, const SimMember *members,
                        guint n_members, guint own_slot)
{
    const SimConnection *connection = &worker->connections[own_slot];
    const SimSlot *slot = sim_program_slot(worker->program, own_slot);
    SimPayloadCase common = {connection->group, connection->index, .n_members = (int)n_members};
    g_autoptr(GArray) cases =
        list_cases(sim_schedule_program(worker->schedule, members->rank), members->slot, common);

    for (guint i = 0; i < cases->len; i++) {
        const SimPayloadCase *message = &g_array_index(cases, SimPayloadCase, i);
        const char *name =
            message->is_transfer ? "transfer" : sim_collective_names[message->collective];
        sim_watch_stage(TRUE, "checking payloads");
        gint64 size_bytes = sim_payload_space_bytes(message);
        if (space->size_bytes < size_bytes)
            *space = sim_worker_add_workspace(worker, SIM_ON_DEVICE, size_bytes);
        gint64 wrong = sim_check_payload(message, slot->stream, space->data);
        if (wrong >= 0)
            sim_backend_fail(SIM_BACKEND_FAILED,
                             "corrupted payload: element %" PRId64 " of the %s of %" PRId64
                             " bytes over %s arrived wrong",
                             wrong, name, message->size_bytes, slot->axis);
    }
    worker->n_payloads_checked += cases->len;
}

void sim_worker_connect(SimWorker *worker)
{
    SimWorkspace space = {worker->arenas[SIM_ON_DEVICE].start,
                          worker->arenas[SIM_ON_DEVICE].size_bytes};
    worker->connections = g_new0(SimConnection, worker->program->slots->len + 1);
    for (guint communicator = 0; communicator < worker->schedule->communicators->len;
         communicator++) {
        guint n_members = 0;
        const SimMember *members = sim_schedule_members(worker->schedule, communicator, &n_members);
        g_autofree int *ranks = g_new(int, n_members);
        SimGroupSetup setup = {-1, (int)n_members, ranks};
        for (guint i = 0; i < n_members; i++) {
            ranks[i] = (int)members[i].rank;
            setup.index = ranks[i] == worker->rank ? (int)i : setup.index;
        }
        if (setup.index < 0)
            continue;
        guint slot = members[setup.index].slot;
        sim_watch_stage(TRUE, "connecting its %s group",
                        sim_program_slot(worker->program, slot)->axis);
        worker->connections[slot] = (SimConnection){sim_backend_connect(&setup), setup.index};
        check_group(worker, &space, members, n_members, slot);
    }
}
