/* A rank's two arenas: allocating them, filling them with random numbers, and checking those at the
 * end. */
#include <math.h>
#include <mpi.h>

#include "core/units.h"
#include "replay/check/numbers.h"
#include "replay/host_memory.h"
#include "replay/worker/watch.h"
#include "replay/worker/worker.h"

static void check_room(const SimWorker *worker, const char *place, gint64 needed_bytes,
                       gint64 free_bytes)
{
    if (needed_bytes > free_bytes)
        sim_backend_fail(SIM_BACKEND_REFUSED,
                         "the replay would not fit in %s: rank %d needs %s and has %s; use a "
                         "smaller model or batch",
                         place, worker->rank, sim_format_bytes((double)needed_bytes).text,
                         sim_format_bytes((double)free_bytes).text);
}

void sim_worker_allocate(SimWorker *worker)
{
    gint64 device_bytes = worker->arenas[SIM_ON_DEVICE].size_bytes;
    gint64 host_bytes = worker->arenas[SIM_ON_HOST].size_bytes;
    check_room(worker, "memory", device_bytes + (sim_backend_runs_on_host ? host_bytes : 0),
               worker->device.free_bytes);
    check_room(worker, "the host's memory", host_bytes,
               sim_host_memory().available_bytes / worker->n_local_ranks);
    sim_watch_stage(TRUE, "waiting for the others to start");
    MPI_Barrier(MPI_COMM_WORLD);
    sim_watch_stage(FALSE, "allocating memory");
    worker->arenas[SIM_ON_DEVICE].start = sim_backend_allocate(device_bytes);
    worker->arenas[SIM_ON_HOST].start = sim_backend_allocate_host(host_bytes);
}

SimWorkspace sim_worker_add_workspace(SimWorker *worker, SimSide side, gint64 size_bytes)
{
    if (side == SIM_ON_HOST)
        return (SimWorkspace){sim_backend_allocate_host(size_bytes), size_bytes};
    worker->workspace_bytes += size_bytes;
    return (SimWorkspace){sim_backend_allocate(size_bytes), size_bytes};
}

static SimArray resident_array(const SimWorker *worker, guint index)
{
    const SimBuffer *buffer = sim_program_buffer(worker->program, index);
    const SimArena *arena = &worker->arenas[sim_buffer_side(buffer)];
    return (SimArray){arena->start + arena->resident_offsets[index], buffer->dtype};
}

void sim_worker_fill_memory(const SimWorker *worker)
{
    for (guint i = 0; i < worker->program->buffers->len; i++) {
        const SimBuffer *buffer = sim_program_buffer(worker->program, i);
        sim_watch_stage(FALSE, "filling its buffers");
        if (buffer->scope == SIM_SCOPE_RESIDENT)
            sim_array_fill_random(resident_array(worker, i),
                                  buffer->size_bytes / sim_dtype_bytes(buffer->dtype),
                                  (guint)worker->rank * 64 + i);
    }
    SimDtype dtype = sim_dtype_stored(worker->schedule->precision);
    for (SimSide side = 0; side < SIM_N_SIDES; side++) {
        const SimArena *arena = &worker->arenas[side];
        sim_array_fill_random((SimArray){arena->start + arena->resident_bytes, dtype},
                              (arena->size_bytes - arena->resident_bytes) / sim_dtype_bytes(dtype),
                              (guint)worker->rank);
    }
}

void sim_worker_check_finite(const SimWorker *worker)
{
    enum { N_SAMPLES = 1 << 14 };
    g_autofree double *values = g_new(double, N_SAMPLES);
    for (guint i = 0; i < worker->program->buffers->len; i++) {
        const SimBuffer *buffer = sim_program_buffer(worker->program, i);
        gint64 count = buffer->scope == SIM_SCOPE_RESIDENT
                           ? MIN(buffer->size_bytes / sim_dtype_bytes(buffer->dtype), N_SAMPLES)
                           : 0;
        if (count > 0)
            sim_array_read(resident_array(worker, i), 0, count, values);
        for (gint64 element = 0; element < count; element++) {
            if (!isfinite(values[element]))
                sim_backend_fail(SIM_BACKEND_FAILED,
                                 "\"%s\" is no longer finite, so the times cannot be trusted",
                                 buffer->name);
        }
    }
}
