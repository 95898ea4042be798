/* The kernels that an offload runs on the host's CPU, beside any back end: OPTIMIZER, COPY and
 * SQUARE_SUM, as backend.h defines them, in fp32, fp16 and bf16. */
#pragma once

#include "replay/backend.h"

enum { SIM_MAX_HOST_THREADS = 256 };

typedef struct {
    SimLaunch launch; /* on memory from sim_backend_allocate_host() */
    int n_threads;    /* the most that it may use */
} SimHostLaunch;

bool sim_host_has_function(SimFunction function);

/* Takes a SimHostLaunch, in the form that sim_backend_call_on_host() wants. */
void sim_host_launch(void *host_launch);
