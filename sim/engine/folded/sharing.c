/* Progressive filling: the rates of all flows rise together, and a flow stops rising when it
 * reaches its own limit or one of its links is full. An update covers only the flows that are
 * connected, through shared links, to one that started or ended.
 *
 * Rates are kept as times per byte, as in fold.c, and no sum depends on the order of the flows.
 * So a folded run rounds just as the whole one does. */
#include "engine/folded/sharing.h"

#include <math.h>

typedef struct {
    double bytes_per_s;
    GPtrArray *flows; /* SimFlow: the active ones */
    gboolean has_changed;
    /* During an update. */
    guint64 weight;           /* of the rising flows */
    guint64 stopping_weight;  /* of those among them that stop at the present rate */
    double spare_bytes_per_s; /* left for them */
} Link;

struct SimSharing {
    Link *links;
    guint n_links;
    SimEventQueue *events;
    GPtrArray *changed_links;
    GPtrArray *connected_links, *connected_flows; /* those being updated */
};

SimSharing *sim_sharing_new(const GArray *links_bytes_per_s, SimEventQueue *events)
{
    Link *links = g_new(Link, links_bytes_per_s->len);
    for (guint i = 0; i < links_bytes_per_s->len; i++)
        links[i] = (Link){g_array_index(links_bytes_per_s, double, i), .flows = g_ptr_array_new()};
    SimSharing *sharing = g_new(SimSharing, 1);
    *sharing = (SimSharing){links,
                            links_bytes_per_s->len,
                            events,
                            g_ptr_array_new(),
                            g_ptr_array_new(),
                            g_ptr_array_new()};
    return sharing;
}

void sim_sharing_free(SimSharing *sharing)
{
    for (guint i = 0; i < sharing->n_links; i++)
        g_ptr_array_unref(sharing->links[i].flows);
    g_free(sharing->links);
    g_ptr_array_unref(sharing->changed_links);
    g_ptr_array_unref(sharing->connected_links);
    g_ptr_array_unref(sharing->connected_flows);
    g_free(sharing);
}

static SimCrossing crossing_at(const SimFlow *flow, guint index)
{
    return g_array_index(flow->crossings, SimCrossing, index);
}

static void mark_changed(SimSharing *sharing, Link *link)
{
    if (!link->has_changed)
        g_ptr_array_add(sharing->changed_links, link);
    link->has_changed = TRUE;
}

static void expect_end(SimSharing *sharing, const SimFlow *flow)
{
    sim_events_add(sharing->events,
                   (SimEvent){sim_flow_end_s(flow), flow->target, SIM_EVENT_FLOW_END, 0});
}

void sim_sharing_start(SimSharing *sharing, SimFlow *flow, double size_bytes, double now_s)
{
    flow->is_active = TRUE;
    flow->since_s = now_s;
    flow->left_bytes = size_bytes;
    flow->s_per_byte = flow->alone_s_per_byte;
    gboolean is_alone = TRUE;
    for (guint i = 0; i < flow->crossings->len; i++) {
        Link *link = &sharing->links[crossing_at(flow, i).link];
        g_ptr_array_add(link->flows, flow);
        if (link->flows->len > 1) {
            mark_changed(sharing, link);
            is_alone = FALSE;
        }
    }
    if (is_alone)
        expect_end(sharing, flow);
}

void sim_sharing_end(SimSharing *sharing, SimFlow *flow)
{
    flow->is_active = FALSE;
    for (guint i = 0; i < flow->crossings->len; i++) {
        Link *link = &sharing->links[crossing_at(flow, i).link];
        g_ptr_array_remove_fast(link->flows, flow);
        if (link->flows->len > 0)
            mark_changed(sharing, link);
    }
}

static void connect_flow(SimSharing *sharing, SimFlow *flow)
{
    flow->is_rising = TRUE;
    g_ptr_array_add(sharing->connected_flows, flow);
    for (guint i = 0; i < flow->crossings->len; i++) {
        Link *link = &sharing->links[crossing_at(flow, i).link];
        if (link->weight == 0) {
            link->spare_bytes_per_s = link->bytes_per_s;
            link->has_changed = FALSE;
            g_ptr_array_add(sharing->connected_links, link);
        }
        link->weight += crossing_at(flow, i).weight;
    }
}

/* A breadth-first search from @first. */
static void find_connected(SimSharing *sharing, SimFlow *first)
{
    g_ptr_array_set_size(sharing->connected_links, 0);
    g_ptr_array_set_size(sharing->connected_flows, 0);
    connect_flow(sharing, first);
    for (guint i = 0; i < sharing->connected_links->len; i++) {
        const Link *link = sharing->connected_links->pdata[i];
        for (guint f = 0; f < link->flows->len; f++) {
            SimFlow *flow = link->flows->pdata[f];
            if (!flow->is_rising)
                connect_flow(sharing, flow);
        }
    }
}

/* The rate at which the rising flows fill @link; 0 if it has none. */
static double full_s_per_byte(const Link *link)
{
    return link->weight > 0 ? (double)link->weight / link->spare_bytes_per_s : 0;
}

/* The rate at which the next flow stops rising; 0 if all have stopped. */
static double next_limit_s_per_byte(const SimSharing *sharing)
{
    double s_per_byte = 0;
    for (guint i = 0; i < sharing->connected_flows->len; i++) {
        const SimFlow *flow = sharing->connected_flows->pdata[i];
        if (flow->is_rising)
            s_per_byte = MAX(s_per_byte, flow->alone_s_per_byte);
    }
    for (guint i = 0; i < sharing->connected_links->len; i++)
        s_per_byte = MAX(s_per_byte, full_s_per_byte(sharing->connected_links->pdata[i]));
    return s_per_byte;
}

static void stop_rising(SimSharing *sharing, SimFlow *flow, double s_per_byte, double now_s)
{
    if (!flow->is_rising)
        return;
    flow->is_rising = FALSE;
    for (guint i = 0; i < flow->crossings->len; i++)
        sharing->links[crossing_at(flow, i).link].stopping_weight += crossing_at(flow, i).weight;
    if (s_per_byte == flow->s_per_byte)
        return;
    flow->left_bytes -= (now_s - flow->since_s) / flow->s_per_byte;
    flow->since_s = now_s;
    flow->s_per_byte = s_per_byte;
}

static void stop_flows_at_limit(SimSharing *sharing, double s_per_byte, double now_s)
{
    for (guint i = 0; i < sharing->connected_flows->len; i++) {
        SimFlow *flow = sharing->connected_flows->pdata[i];
        if (flow->alone_s_per_byte >= s_per_byte)
            stop_rising(sharing, flow, s_per_byte, now_s);
    }
    Link **links = (Link **)sharing->connected_links->pdata;
    for (guint i = 0; i < sharing->connected_links->len; i++) {
        if (full_s_per_byte(links[i]) < s_per_byte)
            continue;
        for (guint f = 0; f < links[i]->flows->len; f++)
            stop_rising(sharing, links[i]->flows->pdata[f], s_per_byte, now_s);
    }
    for (guint i = 0; i < sharing->connected_links->len; i++) {
        links[i]->spare_bytes_per_s -= (double)links[i]->stopping_weight / s_per_byte;
        links[i]->weight -= links[i]->stopping_weight;
        links[i]->stopping_weight = 0;
    }
}

/* Only the first to end need events, as their end brings another update of all the rest. */
static void expect_first_ends(SimSharing *sharing)
{
    SimFlow **flows = (SimFlow **)sharing->connected_flows->pdata;
    double first_s = INFINITY;
    for (guint i = 0; i < sharing->connected_flows->len; i++)
        first_s = MIN(first_s, sim_flow_end_s(flows[i]));
    for (guint i = 0; i < sharing->connected_flows->len; i++) {
        if (sim_flow_end_s(flows[i]) == first_s)
            expect_end(sharing, flows[i]);
    }
}

void sim_sharing_update(SimSharing *sharing, double now_s)
{
    for (guint i = 0; i < sharing->changed_links->len; i++) {
        Link *link = sharing->changed_links->pdata[i];
        if (link->has_changed && link->flows->len > 0) {
            find_connected(sharing, link->flows->pdata[0]);
            for (double s_per_byte; (s_per_byte = next_limit_s_per_byte(sharing)) > 0;)
                stop_flows_at_limit(sharing, s_per_byte, now_s);
            expect_first_ends(sharing);
        }
        link->has_changed = FALSE;
    }
    g_ptr_array_set_size(sharing->changed_links, 0);
}
