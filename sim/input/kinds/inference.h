/* The two kinds of forward-only workload. */
#pragma once

#include "input/kinds/kinds.h"

extern const SimInputKind sim_input_diffusion, sim_input_mapped_model;
