/* What the planning passes share while they write the program of one pipeline rank. */
#pragma once

#include "core/schedule.h"
#include "model/model.h"
#include "plan/pipeline/pipeline.h"
#include "shard/local.h"

typedef struct {
    guint first, end;
} SimRange;

/* How the ranks behind a slot are found. */
typedef enum {
    SIM_PEERS_AXES,      /* along mesh axes */
    SIM_PEERS_MIRROR,    /* pipeline ranks r and p - 1 - r */
    SIM_PEERS_SEND_NEXT, /* the four ends of transfers between neighbours */
    SIM_PEERS_RECEIVE_PREVIOUS,
    SIM_PEERS_SEND_PREVIOUS,
    SIM_PEERS_RECEIVE_NEXT,
} SimPeerRule;

typedef struct {
    SimAxes axes;
    const SimGrid *grid;          /* whose weights or gradients travel; NULL for other traffic */
    const SimProcessGroup *group; /* NULL for the usual one along those axes */
    SimPeerRule rule;
} SimPeers;

static inline gboolean sim_peers_equal(const SimPeers *a, const SimPeers *b)
{
    return a->rule == b->rule && a->axes == b->axes && a->grid == b->grid && a->group == b->group;
}

/* A parameter of a stored unit. Positions count in the program's store. */
typedef struct {
    SimLocalParameter local;
    guint weights, gradients; /* the buffers that kernels use */
    guint own_gradient;       /* in place of the last, where gradients are packed; else 0 */
    SimRange uses[SIM_PHASE_BACKWARD + 1]; /* the operations from its first use to its last */
    guint first_gradient_op, gradient_op;  /* that write its gradient first, and last */
} SimUnitParameter;

/* An activation that can wait for the backward pass on the host. */
typedef struct {
    guint device_buffer, host_buffer;
} SimOffloaded;

/* The operations of a unit, stored once for all units that are alike. */
typedef struct {
    const SimGraph *graph;
    SimRecomputeMode recompute;
    GArray *parameters; /* SimUnitParameter, in the model's order */
    GArray *offloaded;  /* SimOffloaded */
    guint first_op, first_backward_op, first_deferred_op, end_op;
    guint end_update_op; /* those after @end_op run once, before the optimizer */
    gint64 frozen_bytes;
} SimStoredUnit;

typedef struct SimParameterGroup SimParameterGroup;

/* A parameter of one unit. */
typedef struct SimRankTensor {
    const SimUnitParameter *parameter;
    const SimTensor *whole; /* before tensor and expert parallelism split it */
    SimGridKind grid;
    guint index, unit, chunk;
    gint64 elements;
    struct SimRankTensor *original; /* itself, or the embedding's table if it is the head's */
    guint synced_event;             /* of the message that brings its new weights, if any */
    guint owner;                    /* where ranks own whole tensors */
    gboolean is_persistent;         /* with zero 3: it always stays gathered */
} SimRankTensor;

static inline SimRankTensor *sim_rank_tensor(const GPtrArray *tensors, guint index)
{
    return tensors->pdata[index];
}

static inline gboolean sim_is_frozen(const SimRankTensor *tensor)
{
    return !tensor->whole->needs_gradient;
}

typedef enum {
    SIM_WEIGHTS_SHARDED,
    SIM_WEIGHTS_SECONDARY,
    SIM_WEIGHTS_IN_FLIGHT,
    SIM_WEIGHTS_GATHERED
} SimWeightState;

typedef enum {
    SIM_REDUCE_IN_EVERY_PASS,
    SIM_REDUCE_AT_CHUNK_CHANGE, /* when the rank's backward passes turn to another chunk */
    SIM_REDUCE_IN_LAST_PASS,
    SIM_REDUCE_AFTER_PASSES,
} SimReductionTime;

/* Parameters whose gradients travel together: a bucket, or in FSDP a unit's. */
struct SimParameterGroup {
    const SimGrid *grid;
    GPtrArray *tensors;  /* SimRankTensor */
    gint64 elements;     /* that train, padded to split evenly */
    guint unit, last_op; /* after which it is reduced */

    SimReductionTime time;
    SimCollective collective;
    SimAxes axes;
    guint n_calls;         /* among which its elements are divided */
    gint64 largest_slice;  /* of them that one rank owns; 0 if all own an even share */
    gboolean is_staged;    /* it is copied into its buffer first */
    gboolean is_transient; /* that buffer lives only until the reduction is over */
    guint gradients, reduced_event;
    gboolean holds_gradients;
    gboolean is_packed; /* its buffer comes only when its tensors' own gradients are copied in */
    guint shard;        /* its part of the sum, where that is dropped after each update; else 0 */
    guint n_reductions; /* so far */

    /* In FSDP, weights travel in the same groups. */
    gboolean is_root; /* the embedding and the head, where one stage has both */
    gint64 n_frozen;  /* further elements, which are gathered and never reduced */
    guint weights, secondary_weights, gathered_event;
    guint gather_buffer;        /* that same buffer, or one that they are copied from */
    gboolean has_gather_buffer; /* which is allocated, for a gather that is yet to be issued */
    SimWeightState weight_state;
};

/* A message that brings updated weights from their owners. */
typedef struct {
    const SimGrid *grid;
    SimCollective collective;
    gint64 size_bytes;
    guint buffer, event;
} SimParamSync;

/* Work between two kernels of a unit, as in a PyTorch hook. At one position, kinds run in this
 * order. */
typedef enum {
    SIM_HOOK_RELEASE,
    SIM_HOOK_REDUCE,
    SIM_HOOK_ALLOCATE, /* a transient gradient */
    SIM_HOOK_FETCH,
} SimHookKind;

typedef struct {
    guint before_op;
    SimHookKind kind;
    guint index; /* of the group, or of the step in the order of fetches */
} SimHook;

/* What the builder knows about each unit of its rank. */
typedef struct {
    SimStoredUnit *stored;
    SimRange tensors;
    GArray *inputs, *outputs;               /* SimCrossing, if it starts or ends a stage */
    GSList *hooks[2];                       /* SimHook: in the forward and the backward pass */
    SimParameterGroup *groups[SIM_N_GRIDS]; /* in FSDP; each may be NULL */
    guint n_visitors; /* passes that are in it now: two, where overlapped ones cross */
} SimRankUnit;

typedef struct SimBuilder SimBuilder;

/* A framework's way to shard model states. Sizes are elements. */
typedef struct {
    void (*form_groups)(SimBuilder *builder);
    gboolean is_fsdp;           /* it follows the fsdp keys */
    gboolean is_by_unit;        /* FSDP's way with zero 2 and 3; the others go tensor by tensor */
    gboolean has_own_gradients; /* each tensor's is a buffer, even below zero 2 */
    gint64 max_reducing;        /* of earlier groups, that may be under way when another starts */
    gboolean hooks_gradients;   /* Python code takes each one into its bucket */
    gboolean overlaps_param_sync, blocks_reductions;
    gint64 max_staged_gradient; /* a larger one has a buffer of its own */
    gint64 max_persistent_weight;
    gint64 prefetch, max_live, max_reuse_distance;
    gboolean prefetches_one_module, coalesces_gathers;
} SimShardingScheme;

struct SimBuilder {
    /* The job, which is the same for all ranks. */
    const SimParallelism *parallel;
    const SimRuntime *runtime;
    const SimModel *model;
    const SimLayout *layout;
    const SimPipeline *pipeline;
    GPtrArray *notes;
    guint n_units;
    gint64 zero; /* the job's stage, or 0 where that has no effect */
    gboolean is_pipelined, packs_gradients;
    gboolean drops_shards; /* zero_grad() frees the gradients, so a step starts with none */
    gboolean steps_in_backward;
    SimShardingScheme scheme;

    guint rank; /* in the pipeline */
    guint rank_class;
    const GArray *order; /* SimPass */
    SimProgram *program;
    GArray *peers; /* SimPeers, by slot */
    GPtrArray *stored_units;
    GData *port_buffers; /* by name */
    SimRankUnit *units;  /* of the whole model; other ranks' are not stored */
    GPtrArray *tensors;  /* SimRankTensor, in the model's order */
    GPtrArray *groups;   /* SimParameterGroup */
    GArray *param_syncs; /* SimParamSync */

    struct {
        guint weights, quantized_weights, gradients, optimizer, persistent_weights, bucket;
        guint frozen_weights, paged_moments;
        guint host_weights, host_gradients, host_optimizer, host_staging;
        guint activation;
    } buffers;
    struct {
        gint64 weights, gradients; /* that rest on this rank */
        gint64 frozen;             /* of those weights, in FSDP */
        gint64 owned;              /* that it updates */
    } elements;
    gint64 moment_bytes;        /* of the owned elements, wherever they lie */
    double spilled_share;       /* of those, if they are paged, for which the device has no room */
    GArray *sub_groups;         /* gint64: the owned elements, as they are updated in turn */
    gboolean streams_gradients; /* to the host, bucket by bucket */
    GQueue reducing[SIM_N_GRIDS]; /* SimParameterGroup whose buffer is in use, oldest first */
    guint32 loader_streams;       /* for which the update does not wait */
    struct SimFetcher *fetcher;   /* either may be NULL */
    struct SimActivationOffload *activation_offload;

    SimPhase phase; /* of what is issued next */
    gint microbatch;
};

SimRange sim_builder_units(const SimBuilder *builder, guint chunk);

static inline guint sim_builder_size(const SimBuilder *builder, SimAxes axes)
{
    return sim_mesh_size(&builder->layout->mesh, axes);
}

static inline SimBuffer *sim_builder_buffer(const SimBuilder *builder, guint buffer)
{
    return sim_program_buffer(builder->program, buffer);
}

static inline gint64 sim_builder_bytes(const SimBuilder *builder, guint buffer)
{
    return sim_builder_buffer(builder, buffer)->size_bytes;
}

static inline SimDtype sim_builder_dtype(const SimBuilder *builder, guint buffer)
{
    return sim_builder_buffer(builder, buffer)->dtype;
}

void sim_builder_set_elements(SimBuilder *builder, guint buffer, gint64 elements);
guint sim_builder_add_buffer(SimBuilder *builder, SimBuffer buffer, gint64 elements);

void sim_builder_add_hook(SimBuilder *builder, guint unit, gboolean is_backward, SimHook hook);

/* The slot for @peers, added on first use. */
guint sim_builder_slot(SimBuilder *builder, SimPeers peers);

/* The first micro-batches, whose head gets its weight gradient late. The last one never does, as it
 * starts the reduction. */
static inline guint sim_count_deferred_heads(const SimBuilder *builder)
{
    gboolean may_defer = builder->is_pipelined && builder->zero < 2 && !builder->packs_gradients &&
                         !builder->pipeline->schedule->splits_backward;
    return may_defer ? (guint)MIN(builder->runtime->habits.n_deferred_head_gradients,
                                  builder->pipeline->shape.n_microbatches - 1)
                     : 0;
}
