/* Checks a back end's kernels against reference.h, at small and awkward shapes. */
#pragma once

#include <stdio.h>

#include "replay/backend.h"

/* The back end must be open, with a stream and an event at least. These take 10 MiB of its memory,
 * print a line for each case to @report, and return the number of cases that failed. */
unsigned sim_self_check_kernels(const SimBackendDevice *device, FILE *report);
unsigned sim_self_check_function(const SimBackendDevice *device, SimFunction function,
                                 FILE *report);

/* The same for copies to and from the host, and for the kernels that run there. */
unsigned sim_self_check_host(FILE *report);
