/* Megatron's recomputation and offload by module: which nodes of a layer run again and when, and
 * which of its saved activations go to the host. */
#pragma once

#include "shard/local.h"

enum { SIM_NEVER_DUE = G_MAXINT };

/* Clears @is_kept, by tensor, for what the recomputed @parts drop. Returns, for each forward node,
 * the backward node before which it runs again, or SIM_NEVER_DUE. The caller frees that. */
guint *sim_plan_part_reruns(const SimGraph *graph, guint parts, gboolean *is_kept);

/* Marks the activations that only @parts save for the backward pass, once all passes are lowered.
 */
void sim_offload_parts(SimLocalGraph *local, guint parts);
