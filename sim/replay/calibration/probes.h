/* The probes that calibration runs, as a schedule, and where the fit finds each of them. They are
 * the same whatever will be simulated afterwards. */
#pragma once

#include "replay/backends.h"
#include "replay/calibration/bench.h"

/* The indices are of stored operations. With one rank, there are no collectives. */
typedef struct {
    SimBench bench;
    gint64 scale;                       /* of the matrices' sides */
    guint n_host_devices;               /* ranks that share a host's cores and memory */
    guint tiny_kernel, tiny_collective; /* too small to take any time but their latency */
    struct {
        guint first, end;
    } kernels, collectives;
    guint offloads[SIM_N_HOST_RESOURCES];
    /* One kernel, alone and beside a collective. */
    guint lone_kernel, overlapped_kernel, overlapping_collective;
} SimProbes;

/* @dtypes has a bit for each type whose matmuls to time. The caller frees the bench's schedule. */
SimProbes sim_probes_new(const SimBackendKind *backend, guint n_ranks, guint dtypes);
