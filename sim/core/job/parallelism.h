/* Parallelism: how a job's batch and model are spread over its devices. It is one of the four
 * values of a job, and `shard` and `plan` read it. input/schema.c has the meaning of each field. */
#pragma once

#include "core/job/device_map.h"
#include "core/job/documents.h"
#include "core/job/einsums.h"
#include "core/job/embeddings.h"
#include "core/job/named_mesh.h"
#include "core/job/settings.h"

enum { SIM_MAX_DEVICES = 1 << 20 };

typedef enum { SIM_EXCHANGE_RING, SIM_EXCHANGE_ALL_TO_ALL, SIM_EXCHANGE_ALL_GATHER } SimExchange;

typedef struct {
    gint64 global_batch, micro_batch;
    gint64 dp, tp, pp, cp, ep, expert_tp, zero, shard, chunks, microbatch_group;
    gint64 tower_stages;
    SimExchange cp_exchange;
    const char *schedule, *order;
    GArray *stage_layers; /* gint64; NULL to cut evenly */
    gboolean embedding_is_layer, balance_stages, sequence_parallel;
    SimDocuments documents;
    gint64 node_devices; /* that share a host; the platform says, where there is one */

    /* In place of the degrees, a job may have one of these. */
    SimNamedMesh mesh;               /* the degrees are then what its rules amount to */
    const SimEinsumProgram *program; /* with a mesh: it has specs in place of rules; or NULL */
    SimEmbeddings embeddings;
    SimDeviceMapRequest device_map;

    const SimSettings *settings; /* where each value came from, for messages */
} SimParallelism;

static inline guint sim_count_devices(const SimParallelism *parallel)
{
    if (parallel->mesh.is_given)
        return (guint)sim_named_mesh_size(&parallel->mesh);
    return (guint)(parallel->dp * parallel->tp * parallel->pp * parallel->cp);
}

/* Whether tp, pp and the other degrees are the user's own way to spread the job. */
static inline gboolean sim_is_by_degrees(const SimParallelism *parallel)
{
    return !parallel->mesh.is_given && parallel->embeddings.tables == NULL &&
           !parallel->device_map.is_given;
}

/* Copies of each expert. */
static inline gint64 sim_count_expert_replicas(const SimParallelism *parallel)
{
    return parallel->dp * parallel->cp * parallel->tp / (parallel->ep * parallel->expert_tp);
}

/* Passes that each data-parallel replica makes in a step. */
static inline guint sim_microbatches_per_step(const SimParallelism *parallel)
{
    return (guint)(parallel->global_batch / (parallel->dp * parallel->micro_batch));
}
