/* MLPs and graphs of einsums, with a partition spec for any of their tensors. */
#pragma once

#include "input/kinds/kinds.h"

extern const SimInputKind sim_input_mlp, sim_input_einsums;
