/* Checks a back end's kernels against reference.h, at small and awkward shapes. */
#pragma once

#include "replay/backend.h"

/* The back end must be open, with a stream and an event at least. This takes 10 MiB of its memory,
 * prints a line for each case, and returns the number of cases that failed. */
unsigned sim_self_check_family(const SimBackendDevice *device, SimKernelFamily family);

/* The same for copies to and from the host, and for the kernels that run there. */
unsigned sim_self_check_host(void);
