/* Max-min fair sharing of links between flows. It is told when flows start and end, and puts the
 * time of the next end on the engine's event queue. */
#pragma once

#include "engine/channels.h"
#include "engine/events.h"

typedef struct {
    /* The caller sets these. */
    guint target;            /* of its SIM_EVENT_FLOW_END */
    const GArray *crossings; /* SimCrossing: a link of weight w carries w times the flow's rate */
    double alone_s_per_byte; /* its own limit, which also stands for links that are not shared */

    gboolean is_active;
    double since_s, left_bytes; /* when its rate last changed, and what was left then */
    double s_per_byte;
    gboolean is_rising; /* during an update, until its new rate is found */
} SimFlow;

typedef struct SimSharing SimSharing;

/* @links_bytes_per_s holds doubles. An event that it adds to @events is out of date, and is to be
 * dropped, unless sim_flow_is_due() when its time comes. */
SimSharing *sim_sharing_new(const GArray *links_bytes_per_s, SimEventQueue *events);
void sim_sharing_free(SimSharing *sharing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimSharing, sim_sharing_free)

void sim_sharing_start(SimSharing *sharing, SimFlow *flow, double size_bytes, double now_s);
void sim_sharing_end(SimSharing *sharing, SimFlow *flow);

/* Gives the flows their new rates. Call it before the clock moves on, so that all the starts and
 * ends of one instant cost one update. */
void sim_sharing_update(SimSharing *sharing, double now_s);

/* At the present rate. */
static inline double sim_flow_end_s(const SimFlow *flow)
{
    return flow->since_s + flow->left_bytes * flow->s_per_byte;
}

static inline gboolean sim_flow_is_due(const SimFlow *flow, double now_s)
{
    return flow->is_active && sim_flow_end_s(flow) <= now_s;
}
