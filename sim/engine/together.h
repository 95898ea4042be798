/* Runs several jobs on one platform at once. Each repeats its step, so they meet in every phase of
 * one another. */
#pragma once

#include "engine/engine.h"

typedef struct {
    const SimSchedule *schedule;
    guint first_rank; /* on the platform; each job follows the one before */
    double step_s;    /* by itself; needed to run it with others */
} SimTenant;

/* The timeline of tenants[@watched], in its own ranks, while the others are idle. */
SimTimeline *sim_simulate_alone(const SimTenant *tenants, guint n_tenants, guint watched,
                                SimPlatform *platform, GError **error);

/* The same while they all run: its mean step over the time of the longest. */
SimTimeline *sim_simulate_together(const SimTenant *tenants, guint n_tenants, guint watched,
                                   SimPlatform *platform, GError **error);
