/* The keys of a recommendation model. */
#pragma once

#include "input/kinds/kinds.h"

extern const SimInputKind sim_input_dlrm;
