/* What calibration runs. It is the same whatever will be simulated afterwards. */
#pragma once

#include "replay/backends.h"
#include "replay/calibration/bench.h"

/* The indices are of stored operations. */
typedef struct {
    SimSchedule *schedule;
    GArray *kernels, *collectives; /* guint */
    guint offloads[SIM_N_HOST_RESOURCES];
    guint n_host_devices;  /* ranks that share a host's cores and memory */
    guint tiny_kernel;     /* too small to take any time but its launch */
    guint tiny_collective; /* with one rank, there are no collectives and none of the rest */
    guint lone_kernel, overlapped_kernel,
        overlapping_collective; /* one kernel, alone and beside a collective */
} SimProbes;

/* @dtypes has a bit for each type whose matmuls to time. */
SimProbes *sim_probes_new(const SimBackendKind *backend, guint n_ranks, guint dtypes);
void sim_probes_free(SimProbes *probes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimProbes, sim_probes_free)
