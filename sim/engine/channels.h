/* Routes each pattern of traffic that a communicator uses, such as its rings, over the platform.
 * Each becomes a channel: the links that it crosses and its cost, which folding starts from. */
#pragma once

#include "core/schedule.h"
#include "cost/collective.h"
#include "platform/platform.h"

enum { SIM_MAX_ALL_PAIRS_MEMBERS = 8192 };

/* The summed weight of a channel's edges on one shared link. */
typedef struct {
    guint link, weight;
} SimCrossing;

typedef struct {
    SimPattern pattern;
    guint first_crossing, n_crossings;
    guint first_edge, n_edges; /* where the edges are kept */
    SimPatternCost cost;
    double unshared_s_per_byte; /* what the links that are not shared allow */
} SimChannel;

typedef struct {
    SimGroupShape shape;
    const SimNccl *nccl; /* the platform owns it */
    guint first_channel, n_channels;
} SimRoutedGroup;

typedef struct {
    GArray *groups;    /* SimRoutedGroup, by communicator */
    GArray *channels;  /* SimChannel */
    GArray *crossings; /* SimCrossing */
    GArray *edges;     /* SimEdge; NULL unless they are kept */
} SimChannels;

SimChannels *sim_channels_route(const SimSchedule *schedule, SimPlatform *platform, GError **error);

/* The same, and keeps the edges. */
SimChannels *sim_channels_route_edges(const SimSchedule *schedule, SimPlatform *platform,
                                      GError **error);

/* The same as the first, but links that are not shared have crossings too. Not for an engine. */
SimChannels *sim_channels_route_all_links(const SimSchedule *schedule, SimPlatform *platform,
                                          GError **error);

void sim_channels_free(SimChannels *channels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimChannels, sim_channels_free)

SimGroupCost sim_channels_cost(const SimChannels *channels, const SimSchedule *schedule,
                               const SimPlatform *platform, guint communicator);

static inline const SimChannel *sim_channel(const SimChannels *channels, guint index)
{
    return &g_array_index(channels->channels, SimChannel, index);
}

static inline const SimCrossing *sim_channel_crossings(const SimChannels *channels,
                                                       const SimChannel *channel)
{
    return &g_array_index(channels->crossings, SimCrossing, channel->first_crossing);
}
