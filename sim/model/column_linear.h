/* The linear layers that read a branch's input: q, k and v, and the MLP's first. */
#pragma once

#include "model/parts.h"

/* Unless @is_fused, @layer is a kernel of its own even where it could join the previous one, and
 * its input's gradient is summed over tp by itself. */
gint sim_column_linear(const SimUnitBuilder *unit, gint input, SimLinear layer, gboolean is_fused);
