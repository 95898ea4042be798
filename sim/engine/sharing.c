/* Flows on links that others use too. A flow that is alone on its links ends at a known time, and
 * is only an event. When a second one joins it, SimGrid takes over both. The event then marks the
 * earliest time at which the flow can end: until one is overdue, the agenda may run ahead. */
#include "engine/state.h"
#include "simgrid/flows.h"

gboolean sim_flow_meets_others(const SimEngine *engine, const SimGroupState *group)
{
    const GArray *links = sim_group_channel(group)->links;
    for (guint i = 0; i < links->len; i++) {
        if (engine->links[g_array_index(links, guint, i)].n_flows > 0)
            return TRUE;
    }
    return FALSE;
}

static void hand_over(SimEngine *engine, SimGroupState *group, double size_bytes)
{
    const GArray *route = sim_group_channel(group)->route;
    if (engine->n_shared_flows++ == 0)
        engine->network_s = engine->now_s;
    group->flow = SIM_FLOW_SHARED;
    sim_flows_start((const guint *)route->data, route->len, size_bytes, group->index);
}

void sim_flow_start(SimEngine *engine, SimGroupState *group)
{
    const SimFoldedChannel *channel = sim_group_channel(group);
    gboolean is_alone = TRUE;
    for (guint i = 0; i < channel->links->len; i++) {
        SimLinkState *link = &engine->links[g_array_index(channel->links, guint, i)];
        SimGroupState *other = link->first;
        if (other != NULL && other->flow == SIM_FLOW_ALONE)
            hand_over(engine, other,
                      (other->due_s - engine->now_s) / sim_group_channel(other)->s_per_byte);
        is_alone &= link->n_flows == 0;
    }
    double size_bytes = group->plan.phases[group->phase].size_bytes;
    group->due_s = engine->now_s + size_bytes * channel->s_per_byte;
    sim_agenda_add(&engine->agenda, (SimEvent){group->due_s, group->index, SIM_EVENT_FLOW_DUE, 0});
    group->flow = SIM_FLOW_ALONE;
    if (!is_alone)
        hand_over(engine, group, size_bytes);
    for (guint i = 0; i < channel->links->len; i++) {
        SimLinkState *link = &engine->links[g_array_index(channel->links, guint, i)];
        *link = (SimLinkState){link->n_flows + 1, is_alone ? group : NULL};
    }
}

void sim_flow_end(SimEngine *engine, SimGroupState *group)
{
    const GArray *links = sim_group_channel(group)->links;
    for (guint i = 0; i < links->len; i++) {
        SimLinkState *link = &engine->links[g_array_index(links, guint, i)];
        *link = (SimLinkState){link->n_flows - 1, NULL};
    }
    engine->n_shared_flows -= group->flow != SIM_FLOW_ALONE;
    engine->n_overdue_flows -= group->flow == SIM_FLOW_OVERDUE;
    group->flow = SIM_FLOW_NONE;
    sim_group_end_phase(engine, group);
}

/* By rounding, SimGrid may have ended the flow just before its event. */
void sim_flow_fall_due(SimEngine *engine, SimGroupState *group)
{
    if (group->due_s > engine->now_s)
        return;
    if (group->flow == SIM_FLOW_ALONE) {
        sim_flow_end(engine, group);
    } else if (group->flow == SIM_FLOW_SHARED) {
        group->flow = SIM_FLOW_OVERDUE;
        engine->n_overdue_flows++;
    }
}
