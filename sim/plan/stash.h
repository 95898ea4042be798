/* Activations that wait for their backward pass in the host's memory. */
#pragma once

#include "plan/builder.h"

typedef struct SimStash SimStash;

/* NULL if no unit of the rank offloads anything. */
SimStash *sim_stash_new(SimBuilder *builder);
void sim_stash_free(SimStash *stash);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimStash, sim_stash_free)

/* Call around each unit's share of a @pass, but for a pass of weight gradients. */
void sim_stash_before_unit(SimStash *stash, const SimPass *pass, guint unit);
void sim_stash_after_unit(SimStash *stash, const SimPass *pass, guint unit);
