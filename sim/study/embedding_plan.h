/* The plan of a job's embedding tables on its platform, with notes on what that leaves out. */
#pragma once

#include "input/workload.h"
#include "platform/platform.h"
#include "shard/embedding/plan.h"

SimEmbeddingPlan *sim_plan_embeddings(const SimWorkload *workload, SimPlatform *platform,
                                      GError **error);
