/* A timeline: when the operations of a schedule ran. Ranks that behave alike share one lane. */
#pragma once

#include "core/schedule.h"

typedef struct {
    double start_s, end_s;
} SimSpan;

/* A message on its way to the lane's rank. */
typedef struct {
    guint slot;
    SimSpan span;
} SimArrival;

/* What the compute stream was doing, or waiting for. The parts add up to the step. */
typedef struct {
    double compute_s, bubble_s, host_s, offload_s;
    double *exposed_s; /* by slot */
} SimLaneTimes;

typedef struct {
    guint rank;         /* the lowest of its class */
    guint n_ranks;      /* in the class */
    SimLaneTimes times; /* simulated timelines only */
    double end_s;       /* of its last operation; simulated timelines only */
    double peak_bytes;  /* measured timelines only */
    SimSpan *spans;     /* by position in issue order; NULL unless recorded */
    GArray *arrivals;   /* SimArrival; NULL unless recorded */
} SimLane;

typedef struct {
    gboolean is_measured;
    double step_s;
    guint n_lanes;
    SimLane *lanes;
    guint *lane_of_rank;
} SimTimeline;

void sim_timeline_free(SimTimeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimTimeline, sim_timeline_free)
