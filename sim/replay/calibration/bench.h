/* Builds schedules that run kernels and messages by themselves, with every rank doing the same, and
 * reads their operations' times from the replay's result. */
#pragma once

#include "core/io/json.h"
#include "core/schedule.h"

typedef struct {
    SimSchedule *schedule;
    SimProgram *program;
    guint pools[SIM_N_TIERS][SIM_N_DTYPES]
               [3]; /* resident buffers that stand for model states, or 0 */
    gint64 pool_bytes;
    guint group_slot;
} SimBench;

/* States are taken in turn from pools of at least @pool_bytes, so that they are no more in a
 * cache than a real model's are. The caller frees the schedule. */
SimBench sim_bench_new(guint n_ranks, SimDtype precision, gint64 pool_bytes);

/* Each stores an operation and returns its index, without issuing it. A kernel with no traffic is
 * given that of its operands. */
guint sim_bench_store_kernel(SimBench *bench, SimKernel kernel);
guint sim_bench_store_collective(SimBench *bench, SimCollective collective, gint64 size_bytes);

/* A copy of @size_bytes, or for the host's CPU an Adam step on as many bytes of fp32 weights. */
guint sim_bench_store_offload(SimBench *bench, SimHostResource resource, gint64 size_bytes);

void sim_bench_issue(SimBench *bench, guint op, guint n_times);

/* Makes the compute stream wait for all that is issued. */
void sim_bench_wait(SimBench *bench);

typedef struct {
    double duration_s;
    double gap_s; /* since the operation before it on its stream ended */
} SimOpTiming;

/* By stored operation of @program, which every rank ran. The caller frees the list. */
SimOpTiming *sim_bench_timings(const SimProgram *program, const cJSON *result);
