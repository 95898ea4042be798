/* What a replay measured, and its form as a file. */
#pragma once

#include "core/io/json.h"
#include "core/schedule.h"
#include "replay/backend.h"

/* Of a stored operation: its mean in a step, over the steps that left it undisturbed. */
typedef struct {
    double duration_s;
    double gap_s; /* since the operation before it on its stream ended */
} SimOpTiming;

typedef struct {
    double peak_bytes;      /* the most that its buffers held at one time */
    double reserved_bytes;  /* what it took from the device: its arena and workspaces */
    double process_bytes;   /* the most host memory that the process had, as the kernel counts */
    double offloaded_bytes; /* the most that its buffers for the host and NVMe held */
} SimRankMemory;

typedef struct {
    SimRankMemory memory;
    SimOpTiming *timings; /* by stored operation */
} SimRankResult;

typedef struct {
    SimBackendDevice device; /* of rank 0 */
    guint n_warmup;
    guint n_checked;     /* payloads, on rank 0 */
    GArray *steps_s;     /* double: the steps that count */
    GArray *disturbed_s; /* and those that were set aside */
    guint n_ranks;
    SimRankResult *ranks;
} SimReplayResult;

/* With room for every rank of @schedule. */
SimReplayResult *sim_replay_result_new(const SimSchedule *schedule);
void sim_replay_result_free(SimReplayResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimReplayResult, sim_replay_result_free)

/* The index of the step with the median time. */
guint sim_replay_median_step(const SimReplayResult *result);

/* The mean distance of a step from the median, as a share of it. */
double sim_replay_spread(const SimReplayResult *result);

/* Adds the step's median and spread, and the memory, to @root. */
void sim_replay_result_summarise(const SimReplayResult *result, cJSON *root);

/* The same, as lines for people. The caller frees them. */
char *sim_replay_result_describe(const SimReplayResult *result);

gboolean sim_replay_result_save(const SimReplayResult *result, const SimSchedule *schedule,
                                const char *path, GError **error);
SimReplayResult *sim_replay_result_load(const SimSchedule *schedule, const char *path,
                                        GError **error);
