/* How the user of a forward-only job asks accelerate or diffusers to place its modules. It is part
 * of a job's parallelism, and shard/device_map reads it. input/kinds has the meaning of each field.
 */
#pragma once

#include <glib.h>

enum { SIM_MAX_MAPPED_GPUS = 64 };

/* Where weights lie: a GPU's index, or one of these. */
enum { SIM_ON_CPU = SIM_MAX_MAPPED_GPUS, SIM_ON_DISK, SIM_N_LOCATIONS };

enum { SIM_NO_LOCATION = -1, SIM_NO_BUDGET = -1 };

typedef enum {
    SIM_MAP_AUTO,
    SIM_MAP_BALANCED,
    SIM_MAP_BALANCED_LOW_0,
    SIM_MAP_SEQUENTIAL,
    SIM_MAP_EXPLICIT,
} SimMapStrategy;

extern const char *const sim_map_strategy_names[];

/* Whose get_balanced_memory() shrinks the budgets. */
typedef enum { SIM_BALANCER_ACCELERATE, SIM_BALANCER_TRANSFORMERS_5 } SimBalancer;

typedef struct {
    const char *path; /* of a module; interned */
    gint location;
} SimMapEntry;

typedef struct {
    gint64 bytes[SIM_N_LOCATIONS]; /* SIM_NO_BUDGET for one that is not listed */
} SimBudgets;

typedef struct {
    gboolean is_given;
    SimMapStrategy strategy;
    GArray *entries; /* SimMapEntry, of an explicit map */
    SimBudgets max_memory;
    gboolean has_max_memory;
    SimBalancer balancer;
    gboolean model_cpu_offload, sequential_cpu_offload, disk_offload;
    gboolean uses_diffusers; /* which saves all components but the text encoders */
    gint64 max_shard_bytes;  /* 0 for each library's default */
} SimDeviceMapRequest;

static inline gboolean sim_location_is_gpu(gint location)
{
    return location >= 0 && location < SIM_MAX_MAPPED_GPUS;
}
