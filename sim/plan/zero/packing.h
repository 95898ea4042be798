/* Gradients under PyTorch's FSDP. Autograd makes a tensor for each; FSDP packs a unit's into the
 * buffer that it reduces, and zero_grad() drops the resulting shards after every update. */
#pragma once

#include "plan/builder.h"

/* Whether the rank has no gradients at the start of a step. */
gboolean sim_drops_shards(const SimJob *job);

/* Allocates the group's buffer, fills it and frees what it was filled from. */
void sim_pack_gradients(SimBuilder *builder, SimParameterGroup *group);

/* Adds a finished reduction to the group's shard. */
void sim_keep_shard(SimBuilder *builder, const SimParameterGroup *group);

/* The update takes the shards as one buffer of the same size. No stream may be using them. */
void sim_join_shards(SimBuilder *builder);
