#include "search/chains.h"

#include <math.h>
#include <string.h>

#include "core/draw.h"
#include "core/queue.h"
#include "cost/op_time.h"
#include "engine/channels.h"

static gboolean is_same_cost(const SimSlotCost *a, const SimSlotCost *b)
{
    if (a->program != b->program || a->slot != b->slot || a->cost.latency_s != b->cost.latency_s ||
        memcmp(&a->cost.model.shape, &b->cost.model.shape, sizeof(SimGroupShape)) != 0)
        return FALSE;
    for (guint i = 0; i < SIM_N_PATTERNS; i++) {
        const SimPatternCost *x = &a->cost.model.costs[i];
        const SimPatternCost *y = &b->cost.model.costs[i];
        if (x->s_per_byte != y->s_per_byte || x->latency_s != y->latency_s ||
            x->near_latency_s != y->near_latency_s || x->far_latency_s != y->far_latency_s)
            return FALSE;
    }
    return TRUE;
}

static void add_if_new(GArray *slot_costs, SimSlotCost slot_cost)
{
    for (guint i = 0; i < slot_costs->len; i++) {
        if (is_same_cost(&slot_cost, &g_array_index(slot_costs, SimSlotCost, i)))
            return;
    }
    g_array_append_val(slot_costs, slot_cost);
}

typedef struct {
    guint communicator, program, slot;
} Chosen;

/* Only the chosen communicators are routed. */
GArray *sim_find_slot_costs(const SimExperiment *experiment, const gboolean *is_taken)
{
    const SimSchedule *whole = experiment->schedule;
    g_autofree guint *first_ranks = g_new0(guint, whole->programs->len);
    for (guint rank = whole->n_ranks; rank-- > 0;)
        first_ranks[whole->program_of_rank[rank]] = rank;
    g_autoptr(GArray) communicators = g_array_new(FALSE, FALSE, sizeof(SimCommunicator));
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(Chosen));
    for (guint i = 0; i < whole->communicators->len; i++) {
        guint n_members = 0;
        const SimMember *members = sim_schedule_members(whole, i, &n_members);
        guint n_before = chosen->len;
        for (const SimMember *member = members; member < members + n_members; member++) {
            Chosen one = {communicators->len, whole->program_of_rank[member->rank], member->slot};
            if (is_taken != NULL ? is_taken[one.slot] : member->rank == first_ranks[one.program])
                g_array_append_val(chosen, one);
        }
        if (chosen->len > n_before)
            g_array_append_val(communicators,
                               g_array_index(whole->communicators, SimCommunicator, i));
    }
    SimSchedule part = *whole;
    part.communicators = communicators;
    g_autoptr(SimChannels) channels = sim_channels_route(&part, experiment->platform, NULL);
    GArray *slot_costs = g_array_new(FALSE, FALSE, sizeof(SimSlotCost));
    for (guint i = 0; channels != NULL && i < chosen->len; i++) {
        Chosen one = g_array_index(chosen, Chosen, i);
        SimGroupCost cost =
            sim_channels_cost(channels, &part, experiment->platform, one.communicator);
        add_if_new(slot_costs, (SimSlotCost){cost, one.program, one.slot});
    }
    return slot_costs;
}

static const SimProgram *program_of(const SimBoundChain *chain)
{
    return chain->experiment->schedule->programs->pdata[chain->program];
}

static double find_least_slowdown(const SimPlatform *platform)
{
    double least = platform->paces != NULL ? INFINITY : 1;
    for (guint rank = 0; platform->paces != NULL && rank < platform->n_devices; rank++) {
        SimPace pace = platform->paces[rank];
        least = fmin(least, pace.slowdown * sim_least_factor(pace.log_variance));
    }
    return least;
}

SimBoundChain *sim_bound_chain_new(const SimExperiment *experiment, guint program,
                                   const GArray *slot_costs)
{
    SimBoundChain *chain = g_new(SimBoundChain, 1);
    *chain = (SimBoundChain){experiment, slot_costs, .program = program,
                             .slowdown = find_least_slowdown(experiment->platform)};
    guint n_ops = program_of(chain)->ops->len;
    chain->op_times_s = g_new(double, n_ops);
    for (guint i = 0; i < n_ops; i++)
        chain->op_times_s[i] = -1;
    chain->event_ends_s = g_new(double, program_of(chain)->n_events + 1);
    sim_bound_chain_restart(chain);
    return chain;
}

void sim_bound_chain_free(SimBoundChain *chain)
{
    g_free(chain->event_ends_s);
    g_free(chain->op_times_s);
    g_free(chain);
}

void sim_bound_chain_restart(SimBoundChain *chain)
{
    const SimProgram *program = program_of(chain);
    for (guint stream = 0; stream < program->streams->len; stream++)
        chain->stream_ends_s[stream] = stream == SIM_STREAM_COMPUTE ? 0 : -INFINITY;
    for (guint event = 0; event <= program->n_events; event++)
        chain->event_ends_s[event] = -INFINITY;
}

static double time_message_s(const SimBoundChain *chain, const SimOp *op, SimMessage message)
{
    double least_s = INFINITY;
    for (guint i = 0; i < chain->slot_costs->len; i++) {
        const SimSlotCost *slot_cost = &g_array_index(chain->slot_costs, SimSlotCost, i);
        if (slot_cost->program == chain->program && slot_cost->slot == message.slot)
            least_s = fmin(least_s, sim_collective_time_s(op->collective, &slot_cost->cost,
                                                          (double)message.size_bytes));
    }
    return isfinite(least_s) ? least_s : 0;
}

/* On the fastest kind of device, which has its host to itself. */
double sim_bound_chain_op_time_s(SimBoundChain *chain, guint op_index)
{
    if (chain->op_times_s[op_index] >= 0)
        return chain->op_times_s[op_index];
    const SimOp *op = sim_program_op(program_of(chain), op_index);
    const GArray *devices = chain->experiment->platform->devices;
    double time_s = INFINITY;
    for (guint i = 0; i < devices->len; i++)
        time_s = fmin(time_s, sim_op_time_s(&(SimSchedule){.n_ranks = 1},
                                            &g_array_index(devices, SimDevice, i), op));
    time_s *= op->kind == SIM_OP_KERNEL ? chain->slowdown : 1;
    for (guint i = 0; i < op->n_messages; i++)
        time_s = fmax(time_s, time_message_s(chain, op, op->messages[i]));
    return chain->op_times_s[op_index] = time_s;
}

double sim_bound_chain_add(SimBoundChain *chain, const SimOp *op, double time_s, double issued_s)
{
    guint n_streams = program_of(chain)->streams->len;
    double start_s = MAX(issued_s, chain->event_ends_s[op->wait_event]);
    for (guint32 left = op->wait_streams | SIM_STREAM_BIT(op->stream);
         left != 0 && (guint)__builtin_ctz(left) < n_streams; left &= left - 1)
        start_s = MAX(start_s, chain->stream_ends_s[__builtin_ctz(left)]);
    if (op->signal_event != SIM_NO_EVENT)
        chain->event_ends_s[op->signal_event] = start_s + time_s;
    return chain->stream_ends_s[op->stream] = start_s + time_s;
}

static guint find_oldest_stream(const SimQueue *queue)
{
    guint oldest = (guint)__builtin_ctz(queue->busy_streams);
    for (guint32 left = queue->busy_streams; left != 0; left &= left - 1) {
        guint stream = (guint)__builtin_ctz(left);
        oldest = queue->first[stream]->position < queue->first[oldest]->position ? stream : oldest;
    }
    return oldest;
}

/* The engine's own queue says when the host has issued each operation. Here it never fills. */
static double walk_program_s(SimBoundChain *chain)
{
    const SimProgram *program = program_of(chain);
    SimQueue queue;
    sim_queue_init(&queue, program, chain->experiment->schedule->launch_s,
                   chain->experiment->schedule->message_extra_s, FALSE);
    double last_s = 0;
    while (queue.busy_streams != 0) {
        guint stream = find_oldest_stream(&queue);
        const SimQueued *entry = queue.first[stream];
        double time_s =
            sim_bound_chain_op_time_s(chain, (guint)(entry->op - sim_program_op(program, 0)));
        double end_s = sim_bound_chain_add(chain, entry->op, time_s, entry->issued_s);
        last_s = MAX(last_s, end_s);
        sim_queue_retire(&queue, stream, entry == queue.host_waits_for ? end_s : 0);
    }
    sim_queue_clear(&queue);
    return last_s;
}

double sim_bound_planned_step_s(const SimExperiment *experiment)
{
    g_autoptr(GArray) slot_costs = sim_find_slot_costs(experiment, NULL);
    double bound_s = 0;
    for (guint program = 0; program < experiment->schedule->programs->len; program++) {
        g_autoptr(SimBoundChain) chain = sim_bound_chain_new(experiment, program, slot_costs);
        bound_s = fmax(bound_s, walk_program_s(chain));
    }
    return bound_s;
}
