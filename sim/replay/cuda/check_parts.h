/* The parts of the GPU self-check besides replay/check/self_check.h. Each needs an open back end,
 * prints a line for each case, and returns the number that failed. */
#pragma once

#include "replay/backend.h"

enum { SIM_CHECK_STREAMS = 3, SIM_CHECK_EVENTS = 4, SIM_CHECK_MAX_RANKS = 64 };

/* That streams wait for events, and that events keep the host's time. */
unsigned sim_check_streams(void);

/* Every rank calls this. It is left out of a build without NCCL. */
unsigned sim_check_messages(const SimBackendDevice *device, int rank, int n_ranks);

/* Prints what large kernels of that family achieve. */
void sim_print_speeds(const SimBackendDevice *device, SimKernelFamily family);
