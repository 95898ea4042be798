/* The model states that stay in memory from step to step, on the device and on its host. */
#pragma once

#include "plan/builder.h"

/* Adds their buffers, as yet without a size. */
void sim_add_state_buffers(SimBuilder *builder);

/* Call once the groups are formed. */
void sim_size_state_buffers(SimBuilder *builder);

/* The part of @elements whose optimizer state is not on the device. */
gint64 sim_offloaded_elements(const SimBuilder *builder, gint64 elements);
