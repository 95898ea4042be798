#include "engine/channels.h"

#include <math.h>

#include "core/error.h"
#include "core/interrupt.h"
#include "cost/algorithms.h"
#include "cost/dispatch.h"
#include "cost/kernel_time.h"
#include "cost/rings.h"
#include "platform/fabric/network.h"

typedef struct {
    double sum_ps, weight;
} Latencies;

/* What the current channel has put on a link. */
typedef struct {
    gint64 latency_ps; /* whole, so that equal routes add up equally in any order */
    guint weight;      /* summed over the edges */
    guint largest;     /* of their weights, which is what counts on a link that is not shared */
} LinkLoad;

typedef struct {
    SimChannels *result;
    SimPlatform *platform;
    const SimSlot *slot;           /* of the first member of the current communicator */
    GArray *ranks;                 /* of that communicator */
    GArray *sorted_ranks;          /* the same, by domain */
    GArray *edges[SIM_N_PATTERNS]; /* of its patterns */
    SimRoutes routes;
    GArray *loads;       /* LinkLoad, by link */
    GArray *crossed;     /* guint: the links whose weight is not 0 */
    Latencies near, far; /* of the edges within, and between, domains */
    double latency_max_ps;
    gboolean lists_unshared;
} Routing;

typedef enum { KEEPS_NO_MORE, KEEPS_EDGES, KEEPS_UNSHARED_LINKS } Kept;

static void add_new_links(Routing *routing)
{
    guint first = routing->loads->len;
    g_array_set_size(routing->loads, routing->platform->links->len);
    for (guint i = first; i < routing->loads->len; i++) {
        const SimLink *link = sim_platform_link(routing->platform, i);
        g_array_index(routing->loads, LinkLoad, i) =
            (LinkLoad){.latency_ps = llrint(link->latency_s * 1e12)};
    }
}

static gboolean add_edges(Routing *routing, const GArray *edges, GError **error)
{
    if (sim_is_interrupted())
        return sim_fail(error, "interrupted");
    if (!sim_platform_route(routing->platform, edges, &routing->routes, error))
        return FALSE;
    add_new_links(routing);
    if (routing->result->edges != NULL)
        g_array_append_vals(routing->result->edges, edges->data, edges->len);

    LinkLoad *loads = (LinkLoad *)routing->loads->data;
    const SimPlace *places = routing->platform->places;
    const guint *links = (const guint *)routing->routes.links->data;
    for (guint i = 0, next = 0; i < edges->len; i++) {
        SimEdge edge = g_array_index(edges, SimEdge, i);
        guint64 sum_ps = 0;
        for (guint end = g_array_index(routing->routes.ends, guint, i); next < end; next++) {
            LinkLoad *load = &loads[links[next]];
            if (G_UNLIKELY(load->weight == 0))
                g_array_append_vals(routing->crossed, &links[next], 1);
            sum_ps += (guint64)load->latency_ps;
            load->weight += edge.weight;
            load->largest = MAX(load->largest, edge.weight);
        }
        double latency_ps = (double)sum_ps;
        gboolean is_near = routing->slot->role == SIM_SLOT_HOST ||
                           places[edge.from].domain == places[edge.to].domain;
        Latencies *latencies = is_near ? &routing->near : &routing->far;
        latencies->sum_ps += edge.weight * latency_ps;
        latencies->weight += edge.weight;
        routing->latency_max_ps = MAX(routing->latency_max_ps, latency_ps);
    }
    return TRUE;
}

/* Moves the loads to @channel. */
static void list_crossings(Routing *routing, SimChannel *channel)
{
    GArray *crossings = routing->result->crossings;
    g_array_set_size(crossings, channel->first_crossing + routing->crossed->len);
    for (guint i = 0; i < routing->crossed->len; i++) {
        guint link = g_array_index(routing->crossed, guint, i);
        LinkLoad *load = &g_array_index(routing->loads, LinkLoad, link);
        const SimLink *crossed = sim_platform_link(routing->platform, link);
        if (!crossed->is_shared)
            channel->unshared_s_per_byte =
                MAX(channel->unshared_s_per_byte, load->largest / crossed->bytes_per_s);
        if (load->weight > 0 && (crossed->is_shared || routing->lists_unshared))
            g_array_index(crossings, SimCrossing,
                          channel->first_crossing + channel->n_crossings++) =
                (SimCrossing){link, load->weight};
        load->weight = load->largest = 0;
    }
    g_array_set_size(crossings, channel->first_crossing + channel->n_crossings);
    g_array_set_size(routing->crossed, 0);
}

/* All pairs are routed a source at a time, which bounds the memory. */
static gboolean add_pairs(Routing *routing, const SimChannel *channel, const SimGroupShape *shape,
                          GError **error)
{
    const guint *ranks = (const guint *)routing->sorted_ranks->data;
    guint n_ranks = shape->n_members;
    if (n_ranks > SIM_MAX_ALL_PAIRS_MEMBERS)
        return sim_refuse(error, "an all-to-all over %u ranks is over the limit of %d; use fewer",
                          n_ranks, SIM_MAX_ALL_PAIRS_MEMBERS);

    for (guint source = 0; source < n_ranks; source++) {
        gboolean is_direct = channel->pattern == SIM_PATTERN_ALL_PAIRS;
        GArray *edges =
            g_array_set_size(routing->edges[channel->pattern], is_direct ? n_ranks - 1 : 0);
        for (guint i = 0, target = source; i < edges->len; i++) {
            target = target + 1 < n_ranks ? target + 1 : 0;
            g_array_index(edges, SimEdge, i) = (SimEdge){ranks[source], ranks[target], 1};
        }
        if (!is_direct)
            sim_lay_rail_pairs(ranks, shape, source, edges);
        if (!add_edges(routing, edges, error))
            return FALSE;
    }
    return TRUE;
}

/* The rings were laid when the shape was found. */
static gboolean add_pattern(Routing *routing, const SimChannel *channel, const SimGroupShape *shape,
                            GError **error)
{
    SimPattern pattern = channel->pattern;
    GArray *edges = routing->edges[pattern];
    if (pattern == SIM_PATTERN_ALL_PAIRS || pattern == SIM_PATTERN_RAIL_PAIRS)
        return add_pairs(routing, channel, shape, error);
    if (routing->slot->role == SIM_SLOT_HOST) {
        SimEdge edge = sim_host_edge(routing->platform, g_array_index(routing->ranks, guint, 0),
                                     routing->slot->resource);
        g_array_append_val(g_array_set_size(edges, 0), edge);
    } else if (pattern == SIM_PATTERN_TREE || pattern == SIM_PATTERN_SWITCH) {
        sim_lay_hierarchy(routing->platform, (const guint *)routing->sorted_ranks->data, shape,
                          pattern, g_array_set_size(edges, 0));
    } else if (pattern == SIM_PATTERN_SHIFT || pattern == SIM_PATTERN_ONE_WAY) {
        const guint *ranks = (const guint *)routing->ranks->data;
        guint n_shifts = shape->n_members > 1 ? shape->n_members : 0; /* no route to oneself */
        g_array_set_size(edges, pattern == SIM_PATTERN_SHIFT ? n_shifts : 1);
        for (guint i = 0; i < edges->len; i++)
            g_array_index(edges, SimEdge, i) =
                (SimEdge){ranks[i], ranks[(i + 1) % routing->ranks->len], 1};
    }
    return add_edges(routing, edges, error);
}

static double mean_s(Latencies latencies)
{
    return latencies.weight > 0 ? 1e-12 * (latencies.sum_ps / latencies.weight) : 0;
}

/* Data goes round a ring, so a step costs the mean edge. Direct patterns wait for the slowest. */
static SimPatternCost find_cost(const Routing *routing, const SimChannel *channel)
{
    Latencies all = {routing->near.sum_ps + routing->far.sum_ps,
                     routing->near.weight + routing->far.weight};
    gboolean is_ring =
        channel->pattern == SIM_PATTERN_RINGS || channel->pattern == SIM_PATTERN_SLICES;
    SimPatternCost cost = {is_ring ? mean_s(all) : 1e-12 * routing->latency_max_ps,
                           mean_s(routing->near), mean_s(routing->far),
                           1e-12 * routing->latency_max_ps, channel->unshared_s_per_byte};
    const SimCrossing *crossings = sim_channel_crossings(routing->result, channel);
    for (guint i = 0; i < channel->n_crossings; i++) {
        const SimLink *link = sim_platform_link(routing->platform, crossings[i].link);
        if (link->is_shared)
            cost.s_per_byte = MAX(cost.s_per_byte, crossings[i].weight / link->bytes_per_s);
    }
    return cost;
}

static gboolean add_channel(Routing *routing, SimPattern pattern, const SimGroupShape *shape,
                            GError **error)
{
    SimChannel channel = {pattern, .first_crossing = routing->result->crossings->len};
    const GArray *kept = routing->result->edges;
    channel.first_edge = kept != NULL ? kept->len : 0;
    routing->near = routing->far = (Latencies){0};
    routing->latency_max_ps = 0;
    if (!add_pattern(routing, &channel, shape, error))
        return FALSE;
    channel.n_edges = kept != NULL ? kept->len - channel.first_edge : 0;
    list_crossings(routing, &channel);
    channel.cost = find_cost(routing, &channel);
    g_array_append_val(routing->result->channels, channel);
    return TRUE;
}

static SimGroupShape find_shape(Routing *routing)
{
    if (routing->slot->role != SIM_SLOT_GROUP)
        return (SimGroupShape){.is_one_way = TRUE, .n_members = 2};
    GArray *ranks = g_array_append_vals(g_array_set_size(routing->sorted_ranks, 0),
                                        routing->ranks->data, routing->ranks->len);
    GArray *rings = g_array_set_size(routing->edges[SIM_PATTERN_RINGS], 0);
    GArray *slices = g_array_set_size(routing->edges[SIM_PATTERN_SLICES], 0);
    return sim_lay_rings(routing->platform, (guint *)ranks->data, ranks->len, rings, slices);
}

/* Whether the @trees load no shared link more than the @ring does, and are as fast. */
static gboolean stands_in(Routing *routing, const SimChannel *ring, const SimChannel *trees)
{
    const double negligible_s = 1e-5; /* more than the switches of one site add to an edge */
    LinkLoad *loads = (LinkLoad *)routing->loads->data;
    const SimCrossing *of_ring = sim_channel_crossings(routing->result, ring);
    const SimCrossing *of_trees = sim_channel_crossings(routing->result, trees);
    gboolean is_alike = ring->cost.s_per_byte == trees->cost.s_per_byte &&
                        fabs(ring->cost.far_latency_s - trees->cost.far_latency_s) < negligible_s;
    for (guint i = 0; i < ring->n_crossings; i++)
        loads[of_ring[i].link].weight = of_ring[i].weight;
    for (guint i = 0; i < trees->n_crossings; i++)
        is_alike &= of_trees[i].weight <= loads[of_trees[i].link].weight ||
                    !sim_platform_link(routing->platform, of_trees[i].link)->is_shared;
    for (guint i = 0; i < ring->n_crossings; i++)
        loads[of_ring[i].link].weight = 0;
    return is_alike;
}

/* A ring along each rail is quicker to route than trees, and leaves all domains alike for folding.
 * Both are tried here, unless only the NICs can limit them. Two domains have one way to be joined.
 */
static gboolean choose_tree_edges(Routing *routing, SimGroupShape *shape, GError **error)
{
    if (shape->n_domains <= 2 || sim_network_is_non_blocking(routing->platform))
        return TRUE;
    SimChannels *result = routing->result;
    guint first = result->channels->len;
    for (shape->lays_trees = 0; shape->lays_trees < 2; shape->lays_trees++) {
        if (!add_channel(routing, SIM_PATTERN_TREE, shape, error))
            return FALSE;
    }
    const SimChannel *ring = sim_channel(result, first);
    shape->lays_trees = !stands_in(routing, ring, ring + 1);
    g_array_set_size(result->crossings, ring->first_crossing);
    if (result->edges != NULL)
        g_array_set_size(result->edges, ring->first_edge);
    g_array_set_size(result->channels, first);
    return TRUE;
}

/* @collectives has a bit for each SimCollective that the communicator runs. */
static gboolean add_group(Routing *routing, guint collectives, GError **error)
{
    const SimNccl *nccl =
        sim_group_nccl(routing->platform, (const guint *)routing->ranks->data, routing->ranks->len);
    SimGroupModel model = {find_shape(routing), .nccl = *nccl, .exchange = routing->slot->exchange};
    sim_shape_exchange(&model.exchange, &model.shape);
    gboolean may_use_trees = (collectives >> SIM_ALL_REDUCE & 1) != 0 &&
                             nccl->algorithm != SIM_ALGORITHM_RING &&
                             (nccl->tree_efficiency > 0 || nccl->nvls_efficiency > 0);
    if (may_use_trees && !choose_tree_edges(routing, &model.shape, error))
        return FALSE;
    SimRoutedGroup group = {model.shape, nccl, .first_channel = routing->result->channels->len};
    guint patterns = 0;
    for (; collectives != 0; collectives &= collectives - 1) {
        SimCollective collective = (SimCollective)__builtin_ctz(collectives);
        patterns |= sim_collective_patterns(collective, &model);
        if (routing->slot->role != SIM_SLOT_HOST)
            sim_note_ignored_choices(collective, &model, routing->platform->notes);
    }
    for (; patterns != 0; patterns &= patterns - 1, group.n_channels++) {
        if (!add_channel(routing, (SimPattern)__builtin_ctz(patterns), &group.shape, error))
            return FALSE;
    }
    g_array_append_val(routing->result->groups, group);
    return TRUE;
}

/* For each program, an array by slot with a bit for each SimCollective used there. */
static GPtrArray *find_collectives(const SimSchedule *schedule)
{
    GPtrArray *by_program = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < schedule->programs->len; i++) {
        const SimProgram *program = schedule->programs->pdata[i];
        guint *by_slot = g_new0(guint, program->slots->len + 1);
        for (guint index = 0; index < program->ops->len; index++) {
            const SimOp *op = sim_program_op(program, index);
            gboolean uses_links = op->measured_s == 0 || op->n_messages > 1;
            for (guint message = 0; uses_links && message < op->n_messages; message++)
                by_slot[op->messages[message].slot] |= 1U << op->collective;
        }
        g_ptr_array_add(by_program, by_slot);
    }
    return by_program;
}

static gboolean add_groups(Routing *routing, const SimSchedule *schedule, GError **error)
{
    g_autoptr(GPtrArray) collectives = find_collectives(schedule);
    for (guint communicator = 0; communicator < schedule->communicators->len; communicator++) {
        guint n_members = 0;
        const SimMember *members = sim_schedule_members(schedule, communicator, &n_members);
        g_array_set_size(routing->ranks, n_members);
        for (guint i = 0; i < n_members; i++)
            g_array_index(routing->ranks, guint, i) = members[i].rank;

        routing->slot =
            sim_program_slot(sim_schedule_program(schedule, members->rank), members->slot);
        const guint *by_slot = collectives->pdata[schedule->program_of_rank[members->rank]];
        if (!add_group(routing, by_slot[members->slot], error))
            return FALSE;
    }
    return TRUE;
}

static SimChannels *route(const SimSchedule *schedule, SimPlatform *platform, Kept kept,
                          GError **error)
{
    g_autoptr(SimChannels) channels = g_new(SimChannels, 1);
    channels->groups = g_array_new(FALSE, FALSE, sizeof(SimRoutedGroup));
    channels->channels = g_array_new(FALSE, FALSE, sizeof(SimChannel));
    channels->crossings = g_array_sized_new(FALSE, FALSE, sizeof(SimCrossing), 1);
    channels->edges = kept == KEEPS_EDGES ? g_array_new(FALSE, FALSE, sizeof(SimEdge)) : NULL;

    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) sorted_ranks = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) route_links = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) route_ends = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) loads = g_array_new(FALSE, FALSE, sizeof(LinkLoad));
    g_autoptr(GArray) crossed = g_array_new(FALSE, FALSE, sizeof(guint));
    Routing routing = {channels,       platform,          NULL,
                       ranks,          sorted_ranks,      .routes = {route_links, route_ends},
                       .loads = loads, .crossed = crossed};
    routing.lists_unshared = kept == KEEPS_UNSHARED_LINKS;
    for (guint pattern = 0; pattern < SIM_N_PATTERNS; pattern++)
        routing.edges[pattern] = g_array_new(FALSE, FALSE, sizeof(SimEdge));

    gboolean is_routed = add_groups(&routing, schedule, error);

    for (guint pattern = 0; pattern < SIM_N_PATTERNS; pattern++)
        g_array_unref(routing.edges[pattern]);
    return is_routed ? g_steal_pointer(&channels) : NULL;
}

SimChannels *sim_channels_route(const SimSchedule *schedule, SimPlatform *platform, GError **error)
{
    return route(schedule, platform, KEEPS_NO_MORE, error);
}

SimChannels *sim_channels_route_edges(const SimSchedule *schedule, SimPlatform *platform,
                                      GError **error)
{
    return route(schedule, platform, KEEPS_EDGES, error);
}

SimChannels *sim_channels_route_all_links(const SimSchedule *schedule, SimPlatform *platform,
                                          GError **error)
{
    return route(schedule, platform, KEEPS_UNSHARED_LINKS, error);
}

/* An offload takes nothing from kernels. Its links are held for longer where the device's own rate
 * is below theirs. */
static SimGroupCost cost_of_offload(SimGroupCost cost, const SimDevice *device,
                                    SimHostResource resource)
{
    double device_s_per_byte = 1 / sim_offload_bytes_per_s(device, resource, 1);
    cost.model.nccl = (SimNccl){0};
    cost.latency_s = device->kernel_latency_s;
    cost.slowdowns[SIM_SENDRECV] =
        MAX(device_s_per_byte / cost.model.costs[SIM_PATTERN_ONE_WAY].s_per_byte, 1);
    return cost;
}

SimGroupCost sim_channels_cost(const SimChannels *channels, const SimSchedule *schedule,
                               const SimPlatform *platform, guint communicator)
{
    const SimRoutedGroup *group = &g_array_index(channels->groups, SimRoutedGroup, communicator);
    SimGroupCost cost = {.model = {group->shape, .nccl = *group->nccl}};
    for (guint c = 0; c < group->n_channels; c++) {
        const SimChannel *channel = sim_channel(channels, group->first_channel + c);
        cost.model.costs[channel->pattern] = channel->cost;
    }
    guint n_members = 0;
    const SimMember *members = sim_schedule_members(schedule, communicator, &n_members);
    const SimSlot *slot =
        sim_program_slot(sim_schedule_program(schedule, members->rank), members->slot);
    cost.model.exchange = slot->exchange;
    cost.model.dispatch = sim_platform_device(platform, members->rank)->dispatch;
    if (slot->role == SIM_SLOT_HOST)
        return cost_of_offload(cost, sim_platform_device(platform, members->rank), slot->resource);
    for (guint i = 0; i < n_members; i++) {
        const SimDevice *device = sim_platform_device(platform, members[i].rank);
        cost.latency_s = MAX(cost.latency_s, device->collective_latency_s);
        if (!sim_deduplicates(slot->exchange.dispatcher)) /* whose SMs are their own */
            cost.overlap_loss =
                MAX(cost.overlap_loss, 1 - sim_efficiency(device->overlap_efficiency));
        for (guint kind = 0; kind < SIM_N_COLLECTIVES; kind++) {
            double efficiency =
                group->shape.is_one_way ? 1 : sim_efficiency(device->collective_efficiencies[kind]);
            cost.slowdowns[kind] = MAX(cost.slowdowns[kind], 1 / efficiency);
        }
    }
    return cost;
}

void sim_channels_free(SimChannels *channels)
{
    g_array_unref(channels->groups);
    g_array_unref(channels->channels);
    g_array_unref(channels->crossings);
    g_clear_pointer(&channels->edges, g_array_unref);
    g_free(channels);
}
