/* A checked workload: a model, a batch and how both are spread over a platform.
 * input/schema.c has the meaning and the default of every field. */
#pragma once

#include "core/job/host.h"
#include "core/job/named_mesh.h"
#include "core/job/settings.h"
#include "core/kernel.h"

enum { SIM_MAX_DEVICES = 1 << 20 };

typedef enum { SIM_NORM_LAYER, SIM_NORM_RMS } SimNormKind;

/* Multi-head latent attention (DeepSeek-V2). A @kv_rank of 0 stands for ordinary attention. */
typedef struct {
    gint64 q_rank, kv_rank, qk_nope_dim, qk_rope_dim, v_dim;
} SimLatentShape;

typedef struct {
    const char *name; /* NULL for a bare shape */
    gint64 layers, hidden, heads, kv_heads, head_dim, ffn, vocab;
    gint64 learned_positions, sliding_window;
    double sliding_layer_fraction;
    SimNormKind norm;
    gboolean gated, tied_embeddings, rotary, dropout, qk_norm, post_norms;
    gboolean bias, qkv_bias, out_bias, mlp_bias, router_bias, attention_sinks;
    gint64 experts, top_k, expert_ffn, shared_expert_ffn;
    gint64 dense_layers, expert_layer_period, expert_layer_offset;
    double capacity_factor; /* 0 drops no token */
    SimLatentShape mla;
    gint64 encoder_layers, relative_positions;
} SimTransformerShape;

typedef enum { SIM_DISPATCH_ALL_TO_ALL, SIM_DISPATCH_ALL_GATHER } SimDispatcher;

typedef struct {
    SimDispatcher dispatcher;
    double imbalance;
    gboolean pad_to_capacity;
} SimRouting;

typedef enum { SIM_EXCHANGE_RING, SIM_EXCHANGE_ALL_TO_ALL, SIM_EXCHANGE_ALL_GATHER } SimExchange;

typedef struct {
    gint64 dp, tp, pp, cp, ep, expert_tp, zero, shard, chunks, microbatch_group;
    SimExchange cp_exchange;
    const char *schedule, *order;
    GArray *stage_layers; /* gint64; NULL to cut evenly */
    gboolean embedding_is_layer, balance_stages, sequence_parallel;
} SimParallelism;

typedef enum {
    SIM_RECOMPUTE_NONE,
    SIM_RECOMPUTE_SELECTIVE,
    SIM_RECOMPUTE_PER_OP,
    SIM_RECOMPUTE_FULL,
    SIM_RECOMPUTE_KEEP,
} SimRecomputeMode;

/* The activations of a layer that recompute.keep can name. */
typedef enum {
    SIM_KEEP_INPUT = 1 << 0,
    SIM_KEEP_Q = 1 << 1,
    SIM_KEEP_K = 1 << 2,
    SIM_KEEP_V = 1 << 3,
    SIM_KEEP_ATTENTION = 1 << 4,
    SIM_KEEP_OUT = 1 << 5,
    SIM_KEEP_MLP_IN = 1 << 6,
    SIM_KEEP_MLP_OUT = 1 << 7,
} SimKeepTag;

typedef struct {
    SimRecomputeMode mode;
    gint64 every;        /* the mode applies to one layer in this many */
    gint64 layers;       /* and to no more than the first so many of a chunk */
    gint64 group;        /* layers that are computed again together, from the first one's input */
    guint keep, offload; /* SimKeepTag bits */
} SimRecompute;

typedef struct {
    SimAttentionMethod attention;
    gboolean compiled, fused_norm, fused_loss, jit_loss, fused_accumulation;
    gboolean fused_pointwise; /* only the default of the next three */
    gboolean fused_gate, fused_rotary, fused_dropout;
    gboolean fused_qkv, fused_gate_up;
    const char *times; /* the path of measured kernel times, or NULL */
} SimKernelChoices;

typedef enum {
    SIM_OPTIMIZER_ADAM,
    SIM_OPTIMIZER_ADAMW,
    SIM_OPTIMIZER_SGD,
    SIM_OPTIMIZER_MOMENTUM
} SimOptimizer;

/* On which backward passes gradients are reduced. */
typedef enum { SIM_SYNC_EVERY, SIM_SYNC_LAST, SIM_SYNC_CHUNK } SimSyncRule;

typedef enum { SIM_PADDING_FLAT, SIM_PADDING_PER_TENSOR } SimPadding;

typedef struct {
    gint64 prefetch;
    gint64 reshard_after_forward; /* 0 keeps the weights, 1 reshards fully, k over k ranks */
    SimSyncRule gradient_sync, replica_sync;
    SimPadding padding;
    gboolean fp32_shards, by_tensor;
} SimFsdp;

typedef struct {
    gint64 size, size_per_rank; /* elements */
    gint64 size_bytes;          /* 0, or what stands for the default size */
    gboolean first_stage_only, aligned, pad_for_high_busbw;
} SimBuckets;

/* DeepSpeed's zero_optimization, under its own names. Sizes are elements. */
typedef struct {
    gint64 reduce_bucket_size, sub_group_size;
    gboolean contiguous_gradients, reduce_scatter, use_multi_rank_bucket_allreduce;
    gint64 stage3_prefetch_bucket_size, stage3_max_live_parameters, stage3_max_reuse_distance;
    gint64 stage3_param_persistence_threshold, stage3_model_persistence_threshold;
    gint64 zero_hpz_partition_size;
    gboolean zero_quantized_weights, zero_quantized_gradients;
} SimZeroOptions;

typedef struct {
    gint64 comm_buffer_size_mib; /* Paddle's default if not positive */
    gboolean split_param, tensor_fusion;
} SimPaddleOptions;

typedef struct {
    SimTier device;
    double ratio; /* the share that is offloaded */
} SimOffload;

/* Whose rules say how parameters and gradients are grouped, and when they travel. */
typedef enum { SIM_RULES_TORCH, SIM_RULES_DEEPSPEED, SIM_RULES_PADDLE } SimShardingRules;

/* Gradients in the weights' type that are held beside the accumulated ones. */
typedef enum { SIM_SPARE_NONE, SIM_SPARE_LAYER, SIM_SPARE_ALL } SimSpareGradients;

/* What a device holds of the weights before zero 3 has sharded them. */
typedef enum { SIM_INIT_UNKNOWN, SIM_INIT_WHOLE, SIM_INIT_SHARDED } SimModelInit;

typedef struct {
    double launch_s, message_launch_s, allocator_slack;
    SimSpareGradients spare_gradients;
    gboolean keeps_gathered_inputs, stages_tp_overlap, transfers_block_host, scatters_transfers;
    gint64 vocab_multiple, loss_arrays, workspace_bytes;
    SimShardingRules sharding_rules;
    SimModelInit model_init;
    gboolean copies_tp_inputs, widens_gradients;
    gboolean async_tp_backward, overlap_param_gather, recompute_whole_layer, clips_gradients;
} SimHabits;

typedef struct {
    const char *name;     /* a catalogue entry or a path */
    const char *topology; /* NULL for the usual shape */
    double node_bytes_per_s, oversubscription;
    gint64 slices;               /* 0 for as few as will do */
    gint64 segment;              /* 0 for the largest block that keeps groups whole */
    const SimSettings *settings; /* has the platform.device overrides */
} SimPlatformRequest;

/* A whole run. A 0 is absent. */
typedef struct {
    double tokens, failure_rate, price;
    double checkpoint_bytes_per_s, checkpoint_interval_s, restart_s;
} SimTraining;

/* Each has a row in input/kinds/kinds.c, study/experiment.c and cli/kinds.c. */
typedef enum {
    SIM_WORKLOAD_TRANSFORMER,
    SIM_WORKLOAD_EINSUMS, /* an MLP, or a graph that the user writes, on a named mesh */
    SIM_WORKLOAD_DLRM,
    SIM_WORKLOAD_INFERENCE, /* forward passes of a language model under a device map */
    SIM_WORKLOAD_DIFFUSION,
    SIM_WORKLOAD_TRACE, /* a recording of a real job */
    SIM_N_WORKLOAD_KINDS,
} SimWorkloadKind;

typedef struct {
    SimWorkloadKind kind;
    gpointer details; /* what a kind other than a transformer has read from its own keys */
    GDestroyNotify free_details;

    SimTransformerShape model;
    const char *framework;
    gint64 seq, global_batch, micro_batch;
    struct {
        gint64 devices, gradient_accumulation_steps;
    } shorthand; /* only for input/batch.c, which turns them into dp and the batch */
    SimDtype precision, grad_dtype, communication_data_type;
    gboolean has_one_dtype; /* the device or the back end has no type but the precision */
    SimOptimizer optimizer;
    SimParallelism parallel;
    SimNamedMesh mesh; /* where there is one, the degrees are what its rules amount to */
    SimRouting moe;
    SimRecompute recompute;
    SimKernelChoices kernels;
    struct {
        gboolean dp, tp, pp;
    } overlap;
    SimBuckets buckets;
    SimFsdp fsdp;
    SimZeroOptions zero_optimization;
    SimPaddleOptions paddle;
    SimOffload offload_optimizer, offload_param;
    SimHabits habits;
    SimPlatformRequest platform;
    SimTraining training;
    gint64 node_devices; /* that share a host; the platform says, where there is one */

    SimSettings *settings; /* where each value came from */
    GPtrArray *notes;      /* what any stage assumed or left unmodelled */
} SimWorkload;

/* Takes over @settings. */
SimWorkload *sim_workload_new(SimSettings *settings);
void sim_workload_free(SimWorkload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimWorkload, sim_workload_free)

guint sim_workload_devices(const SimWorkload *workload);

/* Copies of each expert. */
gint64 sim_workload_expert_dp(const SimWorkload *workload);

/* Passes that each data-parallel replica makes in a step. */
guint sim_workload_microbatches(const SimWorkload *workload);

/* The type of weights and activations: fp8 and tf32 only change what matmuls do. */
SimDtype sim_workload_storage_dtype(const SimWorkload *workload);

/* Running averages that the optimizer keeps for each parameter. */
gint64 sim_workload_moments(const SimWorkload *workload);

/* Whether fsdp.by_tensor holds: it gives way to a pipeline and to FSDP's other settings. */
gboolean sim_workload_shards_by_tensor(const SimWorkload *workload);

/* Whether FSDP widens, narrows and packs even in a sharding group of one rank. */
gboolean sim_workload_shards_alone(const SimWorkload *workload);

/* Whether each weight's gradient is a tensor of its own in the weights' type, as autograd makes it,
 * until FSDP packs those of a unit for their reduction. */
gboolean sim_workload_packs_gradients(const SimWorkload *workload);

gboolean sim_layer_has_experts(const SimTransformerShape *shape, gint64 layer);

/* Layers of full attention are spread evenly, each after its sliding ones. */
gboolean sim_layer_has_window(const SimTransformerShape *shape, gint64 layer);
