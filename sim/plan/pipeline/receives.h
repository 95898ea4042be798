/* Decides where in its order each pipeline rank posts its receives. transfers.h issues them. */
#pragma once

#include "plan/pipeline/pipeline.h"

typedef struct {
    guint before_pass; /* an index in the receiver's order */
    SimPass consumer;
} SimReceive;

/* For each pipeline rank, a GArray of SimReceive in the order of @before_pass.
 *
 * The orders are played on an ideal clock, and a message is received at the first break after it
 * is sent. Every wait then points back in that clock, so even blocking transfers cannot deadlock.
 */
GPtrArray *sim_plan_receives(const SimPipeline *pipeline);
