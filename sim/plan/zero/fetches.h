/* Zero 3 tensor by tensor, as DeepSpeed and Paddle have it: each module fetches its weights, asks
 * for those that come next, and releases its own. */
#pragma once

#include "plan/builder.h"

typedef struct SimFetcher SimFetcher;

/* Records the order of use, and sets its hooks. The builder's rank has the whole model. NULL for a
 * job that does not go tensor by tensor. */
SimFetcher *sim_fetcher_new(SimBuilder *builder);
void sim_fetcher_free(SimFetcher *fetcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimFetcher, sim_fetcher_free)

/* @module is the index of a hook. */
void sim_fetch_module(SimFetcher *fetcher, guint module);
void sim_release_module(SimFetcher *fetcher, guint module);
