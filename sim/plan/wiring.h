/* From slots to real ranks. */
#pragma once

#include "plan/builder.h"

/* Gives each rank its stage's program, and adds the communicator behind each slot. @peers has, for
 * each program, a GArray of SimPeers by slot. */
void sim_wire_ranks(SimSchedule *schedule, const SimLayout *layout, const GPtrArray *peers);
