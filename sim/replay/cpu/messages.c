/* Streams on one thread. Kernels, copies and collectives run as they are issued. Only transfers
 * stay pending, so a stream is a queue of MPI requests and of the events behind them. */
#include <glib.h>
#include <mpi.h>
#include <string.h>

#include "replay/clock.h"
#include "replay/cpu/cpu.h"

enum { NO_EVENT = -1 };

typedef struct {
    MPI_Comm communicator;
    int index, n_members;
} Group;

typedef struct {
    MPI_Request request;
    gint event; /* if it is an event and no request */
} Pending;

static struct {
    guint n_streams;
    GQueue *streams;       /* Pending */
    double *event_times_s; /* negative while the event is pending */
} state;

void cpu_open_streams(const SimBackendSetup *setup)
{
    state.n_streams = setup->n_streams;
    state.streams = g_new0(GQueue, setup->n_streams);
    state.event_times_s = g_new0(double, setup->n_events);
}

void *sim_backend_connect(const SimGroupSetup *setup)
{
    Group *group = g_new(Group, 1);
    *group = (Group){MPI_COMM_NULL, setup->index, setup->n_members};
    MPI_Group world = MPI_GROUP_NULL;
    MPI_Group members = MPI_GROUP_NULL;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, setup->n_members, setup->ranks, &members);
    MPI_Comm_create_group(MPI_COMM_WORLD, members, 1, &group->communicator);
    MPI_Group_free(&members);
    MPI_Group_free(&world);
    return group;
}

void sim_backend_disconnect_all(void)
{
    /* MPI_Finalize() frees the communicators. */
}

/* Lets MPI move what it can, and stamps the events that their streams have reached. */
static void make_progress(void)
{
    for (guint stream = 0; stream < state.n_streams; stream++) {
        for (Pending *first; (first = g_queue_peek_head(&state.streams[stream])) != NULL;) {
            int is_done = TRUE;
            if (first->event == NO_EVENT)
                MPI_Test(&first->request, &is_done, MPI_STATUS_IGNORE);
            else
                state.event_times_s[first->event] = sim_clock_s();
            if (!is_done)
                break;
            g_free(g_queue_pop_head(&state.streams[stream]));
        }
    }
}

static void drain(unsigned stream)
{
    while (!g_queue_is_empty(&state.streams[stream]))
        make_progress();
}

void sim_backend_copy(unsigned stream, void *to, const void *from, int64_t size_bytes)
{
    drain(stream);
    memcpy(to, from, (size_t)size_bytes);
}

void sim_backend_call_on_host(unsigned stream, void (*function)(void *), void *data)
{
    drain(stream);
    function(data);
}

static int count_of(int64_t size_bytes)
{
    if (size_bytes / (int64_t)sizeof(float) > G_MAXINT)
        sim_backend_fail(SIM_BACKEND_REFUSED,
                         "MPI cannot send over 8 GiB at once; use a smaller model or buckets.size");
    return (int)(size_bytes / (int64_t)sizeof(float));
}

static void reduce_scatter(const Group *group, const SimPayload *payload)
{
    int64_t part_bytes = payload->size_bytes / group->n_members;
    gboolean is_in_place = payload->receive == (char *)payload->send + group->index * part_bytes;
    /* Open MPI 4 runs this form faster than MPI_Reduce_scatter_block. */
    g_autofree int *counts = g_new(int, group->n_members);
    for (int i = 0; i < group->n_members; i++)
        counts[i] = count_of(part_bytes);
    MPI_Reduce_scatter(is_in_place ? MPI_IN_PLACE : payload->send,
                       is_in_place ? payload->send : payload->receive, counts, MPI_FLOAT, MPI_SUM,
                       group->communicator);
    if (is_in_place && group->index > 0) /* MPI leaves the part at the start */
        memcpy(payload->receive, payload->send, (size_t)part_bytes);
}

static void all_reduce(const Group *group, const SimPayload *payload)
{
    MPI_Allreduce(payload->send == payload->receive ? MPI_IN_PLACE : payload->send,
                  payload->receive, count_of(payload->size_bytes), MPI_FLOAT, MPI_SUM,
                  group->communicator);
}

static void all_gather(const Group *group, const SimPayload *payload)
{
    int64_t part_bytes = payload->size_bytes / group->n_members;
    gboolean is_in_place = payload->send == (char *)payload->receive + group->index * part_bytes;
    MPI_Allgather(is_in_place ? MPI_IN_PLACE : payload->send, count_of(part_bytes), MPI_FLOAT,
                  payload->receive, count_of(part_bytes), MPI_FLOAT, group->communicator);
}

static void all_to_all(const Group *group, const SimPayload *payload)
{
    int count = count_of(payload->size_bytes / group->n_members);
    MPI_Alltoall(payload->send, count, MPI_FLOAT, payload->receive, count, MPI_FLOAT,
                 group->communicator);
}

static void broadcast(const Group *group, const SimPayload *payload)
{
    if (group->index == 0 && payload->send != payload->receive)
        memcpy(payload->receive, payload->send, (size_t)payload->size_bytes);
    MPI_Bcast(payload->receive, count_of(payload->size_bytes), MPI_FLOAT, 0, group->communicator);
}

static void reduce(const Group *group, const SimPayload *payload)
{
    gboolean is_in_place = group->index == 0 && payload->send == payload->receive;
    MPI_Reduce(is_in_place ? MPI_IN_PLACE : payload->send,
               group->index == 0 ? payload->receive : NULL, count_of(payload->size_bytes),
               MPI_FLOAT, MPI_SUM, 0, group->communicator);
}

static void shift(const Group *group, const SimPayload *payload)
{
    int n = group->n_members;
    int count = count_of(payload->size_bytes);
    MPI_Sendrecv(payload->send, count, MPI_FLOAT, (group->index + 1) % n, 0, payload->receive,
                 count, MPI_FLOAT, (group->index + n - 1) % n, 0, group->communicator,
                 MPI_STATUS_IGNORE);
}

void sim_backend_collective(unsigned stream, SimCollective collective, const SimPayload *payload)
{
    static void (*const collectives[SIM_N_COLLECTIVES])(const Group *, const SimPayload *) = {
        [SIM_ALL_REDUCE] = all_reduce,
        [SIM_ALL_GATHER] = all_gather,
        [SIM_REDUCE_SCATTER] = reduce_scatter,
        [SIM_ALL_TO_ALL] = all_to_all,
        [SIM_BROADCAST] = broadcast,
        [SIM_REDUCE] = reduce,
        [SIM_SENDRECV] = shift,
    };
    drain(stream);
    collectives[collective](payload->group, payload);
}

void sim_backend_transfer(unsigned stream, const SimPayload *payloads, unsigned n_payloads)
{
    for (const SimPayload *payload = payloads; payload < payloads + n_payloads; payload++) {
        const Group *group = payload->group;
        Pending *pending = g_new(Pending, 1);
        pending->event = NO_EVENT;
        if (payload->send != NULL)
            MPI_Isend(payload->send, count_of(payload->size_bytes), MPI_FLOAT, 1, 0,
                      group->communicator, &pending->request);
        else
            MPI_Irecv(payload->receive, count_of(payload->size_bytes), MPI_FLOAT, 0, 0,
                      group->communicator, &pending->request);
        g_queue_push_tail(&state.streams[stream], pending);
    }
}

void sim_backend_record(unsigned stream, unsigned event)
{
    make_progress();
    gboolean is_idle = g_queue_is_empty(&state.streams[stream]);
    state.event_times_s[event] = is_idle ? sim_clock_s() : -1;
    if (!is_idle)
        g_queue_push_tail(&state.streams[stream],
                          g_memdup2(&(Pending){MPI_REQUEST_NULL, (gint)event}, sizeof(Pending)));
}

void sim_backend_synchronize(unsigned event)
{
    while (state.event_times_s[event] < 0)
        make_progress();
}

void sim_backend_wait(unsigned stream G_GNUC_UNUSED, unsigned event)
{
    sim_backend_synchronize(event);
}

double sim_backend_elapsed_s(unsigned from_event, unsigned to_event)
{
    return state.event_times_s[to_event] - state.event_times_s[from_event];
}
