/* Turns each program's slots into communicators of real ranks, which completes the schedule. */
#pragma once

#include "plan/builder.h"

/* Gives each rank the program of its stage and class, and adds the communicator behind each slot.
 * @peers has, for each program, a GArray of SimPeers by slot. The classes of a stage have the same.
 */
void sim_add_communicators(SimSchedule *schedule, const SimLayout *layout, const GPtrArray *peers);
