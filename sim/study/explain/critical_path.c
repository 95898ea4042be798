/* The path is found backwards from the operation that ends last. A message leads to the member that
 * posted it last, and every operation to its cause on its own rank. */
#include "study/explain/critical_path.h"

#include "core/sorting.h"
#include "study/explain/causes.h"

/* One slot of one lane. Its n-th message is the n-th of all its peers. */
typedef struct {
    guint communicator;
    GArray *positions;  /* guint: the operation of each message */
    GArray *arrivals_s; /* double: when each ended, if the slot receives and that is known */
    GArray *peers;      /* SimMember, distinct, with lanes for ranks; NULL until needed */
} Port;

typedef struct {
    const SimProgram *program;
    const SimSpan *spans;
    SimCause *causes; /* NULL until the path comes by */
    Port *ports;
} Lane;

typedef struct {
    const SimSchedule *schedule;
    const SimPlatform *platform;
    const SimTimeline *timeline;
    Lane *lanes;
    GArray *steps;
    double time_s; /* back to which the path is known */
} Walk;

typedef struct {
    guint lane, position;
} Place;

static Lane open_lane(const SimProgram *program, const SimLane *recorded)
{
    Lane lane = {program, recorded->spans, .ports = g_new0(Port, program->slots->len + 1)};
    for (guint slot = 0; slot < program->slots->len; slot++) {
        lane.ports[slot].positions = g_array_new(FALSE, FALSE, sizeof(guint));
        lane.ports[slot].arrivals_s = g_array_new(FALSE, FALSE, sizeof(double));
    }
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        for (guint i = 0; i < at.op->n_messages; i++)
            g_array_append_vals(lane.ports[at.op->messages[i].slot].positions,
                                &(guint){at.n_visited - 1}, 1);
    }
    for (guint i = 0; recorded->arrivals != NULL && i < recorded->arrivals->len; i++) {
        const SimArrival *arrival = &g_array_index(recorded->arrivals, SimArrival, i);
        g_array_append_val(lane.ports[arrival->slot].arrivals_s, arrival->span.end_s);
    }
    return lane;
}

static void close_lane(Lane *lane)
{
    for (guint slot = 0; slot < lane->program->slots->len; slot++) {
        g_array_unref(lane->ports[slot].positions);
        g_array_unref(lane->ports[slot].arrivals_s);
        g_clear_pointer(&lane->ports[slot].peers, g_array_unref);
    }
    g_free(lane->ports);
    g_free(lane->causes);
}

static void connect_ports(Walk *walk)
{
    for (guint communicator = 0; communicator < walk->schedule->communicators->len;
         communicator++) {
        guint n_members = 0;
        const SimMember *members = sim_schedule_members(walk->schedule, communicator, &n_members);
        for (guint i = 0; i < n_members; i++) {
            guint lane = walk->timeline->lane_of_rank[members[i].rank];
            if (walk->timeline->lanes[lane].rank == members[i].rank)
                walk->lanes[lane].ports[members[i].slot].communicator = communicator;
        }
    }
}

static const GArray *peers_of(const Walk *walk, Port *port)
{
    if (port->peers != NULL)
        return port->peers;
    port->peers = g_array_new(FALSE, FALSE, sizeof(SimMember));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint n_members = 0;
    const SimMember *members = sim_schedule_members(walk->schedule, port->communicator, &n_members);
    for (guint i = 0; i < n_members; i++) {
        SimMember peer = {walk->timeline->lane_of_rank[members[i].rank], members[i].slot};
        if (g_hash_table_add(seen, &walk->lanes[peer.rank].ports[peer.slot]))
            g_array_append_val(port->peers, peer);
    }
    return port->peers;
}

static const SimCause *cause_at(Walk *walk, Place place)
{
    Lane *lane = &walk->lanes[place.lane];
    guint rank = walk->timeline->lanes[place.lane].rank;
    if (lane->causes == NULL)
        lane->causes =
            sim_find_causes(walk->schedule, walk->timeline, place.lane,
                            walk->platform != NULL &&
                                sim_device_is_serial(sim_platform_device(walk->platform, rank)));
    return &lane->causes[place.position];
}

static const SimSpan *span_at(const Walk *walk, Place place)
{
    return &walk->lanes[place.lane].spans[place.position];
}

/* How many messages the slot of @op's message @index had before that one. */
static guint count_earlier(const Port *port, const SimOp *op, guint position, guint index)
{
    g_assert(port->positions != NULL);
    guint low = 0;
    for (guint high = port->positions->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(port->positions, guint, middle) < position)
            low = middle + 1;
        else
            high = middle;
    }
    for (guint i = 0; i < index; i++)
        low += op->messages[i].slot == op->messages[index].slot;
    return low;
}

typedef struct {
    Place last_poster;
    double end_s; /* where that is unknown, when it was posted */
    const char *axis;
} Message;

/* On real hardware a send can be over before its peer comes; that peer has then delayed nothing. */
static Message follow_message(const Walk *walk, Place place, const SimOp *op, guint index)
{
    const Lane *lane = &walk->lanes[place.lane];
    Port *port = &lane->ports[op->messages[index].slot];
    guint number = count_earlier(port, op, place.position, index);
    Message message = {place, 0, sim_program_slot(lane->program, op->messages[index].slot)->axis};
    const GArray *peers = peers_of(walk, port);
    for (guint i = 0; i < peers->len; i++) {
        SimMember peer = g_array_index(peers, SimMember, i);
        const Port *other = &walk->lanes[peer.rank].ports[peer.slot];
        Place posted = {peer.rank, g_array_index(other->positions, guint, number)};
        double posted_s = span_at(walk, posted)->start_s;
        if (posted_s > span_at(walk, message.last_poster)->start_s &&
            posted_s <= span_at(walk, place)->end_s)
            message.last_poster = posted;
        if (other->arrivals_s->len == other->positions->len)
            message.end_s = g_array_index(other->arrivals_s, double, number);
    }
    message.end_s = MAX(message.end_s, span_at(walk, message.last_poster)->start_s);
    return message;
}

/* Of sends and receives that are issued together, the one that ended last holds the rank up. */
static Message follow_last_message(const Walk *walk, Place place, const SimOp *op)
{
    Message last = {place, -1, NULL};
    for (guint i = 0; i < op->n_messages; i++) {
        Message message = follow_message(walk, place, op, i);
        if (message.end_s > last.end_s ||
            (message.end_s == last.end_s && span_at(walk, message.last_poster)->start_s >
                                                span_at(walk, last.last_poster)->start_s))
            last = message;
    }
    return last;
}

static void go_back_to(Walk *walk, double time_s, SimPathStep step)
{
    step.span = (SimSpan){MAX(time_s, 0), walk->time_s};
    if (step.span.start_s < step.span.end_s) {
        g_array_append_val(walk->steps, step);
        walk->time_s = step.span.start_s;
    }
}

/* Adds the operation at @place and the host's time before it, and returns what came before. */
static Place step_back(Walk *walk, Place place)
{
    const SimProgram *program = walk->lanes[place.lane].program;
    const SimCause *here = cause_at(walk, place);
    const SimOp *op = sim_program_op(program, here->op_index);
    Message message = follow_last_message(walk, place, op);
    go_back_to(walk, span_at(walk, message.last_poster)->start_s,
               (SimPathStep){place.lane, op,
                             &g_array_index(program->calls, SimCall, here->call_index),
                             .axis = message.axis});

    Place before = {message.last_poster.lane, cause_at(walk, message.last_poster)->cause};
    go_back_to(walk, before.position != SIM_NO_CAUSE ? span_at(walk, before)->end_s : 0,
               (SimPathStep){.lane = before.lane});
    return before;
}

static Place find_last_end(const Walk *walk)
{
    Place last = {0, SIM_NO_CAUSE};
    for (Place place = {0}; place.lane < walk->timeline->n_lanes; place.lane++) {
        for (place.position = 0; place.position < walk->lanes[place.lane].program->length;
             place.position++) {
            if (last.position == SIM_NO_CAUSE ||
                span_at(walk, place)->end_s > span_at(walk, last)->end_s)
                last = place;
        }
    }
    return last;
}

GArray *sim_find_critical_path(const SimSchedule *schedule, const SimPlatform *platform,
                               const SimTimeline *timeline)
{
    g_autofree Lane *lanes = g_new0(Lane, timeline->n_lanes);
    Walk walk = {schedule, platform, timeline, lanes,
                 .steps = g_array_new(FALSE, FALSE, sizeof(SimPathStep))};
    guint64 n_ops = 0;
    for (guint i = 0; i < timeline->n_lanes; i++) {
        lanes[i] =
            open_lane(sim_schedule_program(schedule, timeline->lanes[i].rank), &timeline->lanes[i]);
        n_ops += lanes[i].program->length;
    }
    connect_ports(&walk);

    Place place = find_last_end(&walk);
    walk.time_s = place.position != SIM_NO_CAUSE ? span_at(&walk, place)->end_s : 0;
    /* The count only runs out if the clocks of measured ranks contradict each other. */
    for (; place.position != SIM_NO_CAUSE && n_ops > 0; n_ops--)
        place = step_back(&walk, place);
    go_back_to(&walk, 0, (SimPathStep){.lane = place.lane});

    sim_sort_by_field(walk.steps, offsetof(SimPathStep, span.start_s));
    for (guint i = 0; i < timeline->n_lanes; i++)
        close_lane(&lanes[i]);
    return walk.steps;
}
