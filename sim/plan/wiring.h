/* From slots to real ranks. */
#pragma once

#include "plan/builder.h"

/* Gives each rank the program of its stage and class, and adds the communicator behind each slot.
 * @peers has, for each program, a GArray of SimPeers by slot. The classes of a stage have the same.
 */
void sim_wire_ranks(SimSchedule *schedule, const SimLayout *layout, const GPtrArray *peers);
