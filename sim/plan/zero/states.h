/* The model states that stay in memory from step to step, on the device and on its host. */
#pragma once

#include "plan/builder.h"

/* Adds their buffers, as yet without a size. */
void sim_add_state_buffers(SimBuilder *builder);

/* Call once the groups are formed. */
void sim_size_state_buffers(SimBuilder *builder);

/* The part of @elements whose optimizer state is not on the device. */
gint64 sim_offloaded_elements(const SimBuilder *builder, gint64 elements);

/* Whether the optimizer updates an fp32 copy of narrower weights. */
gboolean sim_has_master_copy(const SimBuilder *builder);

/* The moments and the weights that the host's optimizer has for @elements. */
gint64 sim_host_state_bytes(const SimRuntime *runtime, gint64 elements);

/* What @elements of the weights take at rest. FSDP never widens the @n_frozen among them. */
gint64 sim_shard_bytes(const SimBuilder *builder, gint64 elements, gint64 n_frozen);
