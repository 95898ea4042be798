/* Each kind of unit on a pipeline rank as stored operations: it is lowered, its ports and
 * parameters are bound to the rank's buffers, and the writer stores it. passes.h then calls those
 * operations. */
#pragma once

#include "plan/builder.h"

void sim_store_units(SimBuilder *builder);
void sim_stored_unit_free(SimStoredUnit *stored);
