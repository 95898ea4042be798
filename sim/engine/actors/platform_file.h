/* The platform as SimGrid gets it for the actors: a user's own file with its faults, or a file
 * written for a generated machine. */
#pragma once

#include "platform/platform.h"
#include "simgrid/s4u.h"

typedef struct {
    SimXmlSource written;          /* its text is NULL unless the machine is generated */
    GPtrArray *host_names, *names; /* by endpoint; and those of the changed links */
    GArray *changes;               /* SimS4uLinkChange */
    GPtrArray *options;
    gboolean charges_latency; /* SimGrid adds that of the route to each message */
} SimActorPlatform;

/* A generated machine's file has routes only for @edges. Sets the platform's part of @setup, which
 * borrows from the result. */
SimActorPlatform *sim_actor_platform_new(SimPlatform *platform, const GArray *edges,
                                         SimS4uSetup *setup);
void sim_actor_platform_free(SimActorPlatform *described);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimActorPlatform, sim_actor_platform_free)
