#include "core/timeline.h"

void sim_timeline_free(SimTimeline *timeline)
{
    for (guint i = 0; i < timeline->n_lanes; i++) {
        g_free(timeline->lanes[i].times.exposed_s);
        g_free(timeline->lanes[i].spans);
        g_clear_pointer(&timeline->lanes[i].arrivals, g_array_unref);
    }
    g_free(timeline->lanes);
    g_free(timeline->lane_of_rank);
    g_free(timeline);
}
