/* What-if analysis: the step, simulated again with one resource free at a time. */
#pragma once

#include "core/io/json.h"
#include "core/timeline.h"
#include "platform/platform.h"

typedef enum {
    SIM_FREE_AXIS,     /* its messages take no time, but ranks still wait for each other there */
    SIM_FREE_MESSAGES, /* the same on every axis */
    SIM_FREE_BUBBLE,   /* stages wait neither for each other nor for each other's messages */
    SIM_FREE_OFFLOAD,  /* no copies to or from the host, and no kernels on its CPU */
    SIM_FREE_LAUNCH,   /* the host issues everything at once */
} SimFreed;

typedef struct {
    SimFreed freed;
    const char *axis; /* of SIM_FREE_AXIS */
    double step_s;
} SimWorth;

/* A SimWorth for each resource that @schedule uses, the shortest step first. */
GArray *sim_find_worths(const SimSchedule *schedule, SimPlatform *platform, GError **error);

/* To follow "with": "free tp communication". The caller frees it. */
char *sim_worth_describe(const SimWorth *worth);

/* "worth" of a result, for a step of @step_s. The caller frees it. */
cJSON *sim_list_worths(const GArray *worths, double step_s);
