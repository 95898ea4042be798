/* The runtime: how a framework runs a job, from its number types and kernels to its gradient
 * buckets and host times. It is one of the four values of a job. input/schema.c has the meaning of
 * each field. */
#pragma once

#include <glib.h>

#include "core/dispatch.h"
#include "core/job/host.h"
#include "core/kernel.h"

/* What cuda_graphs can name. */
typedef enum {
    SIM_GRAPH_STEP = 1 << 0,
    SIM_GRAPH_ATTENTION = 1 << 1,
    SIM_GRAPH_STATE_SPACE = 1 << 2,
    SIM_GRAPH_MLP = 1 << 3,
    SIM_GRAPH_ROUTER = 1 << 4,
    SIM_GRAPH_TOKEN_COUNTS = 1 << 5,
} SimGraphScope;

typedef struct {
    SimDispatcher dispatcher;
    double imbalance;
    gint64 n_sms, seed;
    GArray *expert_tokens; /* gint64, or NULL */
    gboolean pad_to_capacity, is_balanced, overlap, shared_expert_overlap;
    gboolean is_in_turn; /* a forced balance deals the experts out in turn */
} SimRouting;

typedef enum {
    SIM_RECOMPUTE_NONE,
    SIM_RECOMPUTE_SELECTIVE,
    SIM_RECOMPUTE_PER_OP,
    SIM_RECOMPUTE_FULL,
    SIM_RECOMPUTE_KEEP,
    SIM_RECOMPUTE_MODULES,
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

/* Megatron's modules of a layer, each before those that lie inside it. recompute.modules names the
 * first seven, and recompute.offload_modules seven from the sixth on. */
typedef enum {
    SIM_PART_NORM = 1 << 0,
    SIM_PART_MLA_UP_PROJ = 1 << 1,
    SIM_PART_MLP = 1 << 2,
    SIM_PART_MOE = 1 << 3,
    SIM_PART_SHARED_EXPERTS = 1 << 4,
    SIM_PART_CORE_ATTN = 1 << 5,
    SIM_PART_MOE_ACT = 1 << 6,
    SIM_PART_ATTN_NORM = 1 << 7,
    SIM_PART_QKV_LINEAR = 1 << 8,
    SIM_PART_ATTN_PROJ = 1 << 9,
    SIM_PART_MLP_NORM = 1 << 10,
    SIM_PART_EXPERT_FC1 = 1 << 11,

    /* No key names these. */
    SIM_PART_STATE_SPACE = 1 << 12,
    SIM_PART_ROUTER = 1 << 13,
    SIM_PART_TOKEN_COUNTS = 1 << 14,
    SIM_PART_DISPATCH = 1 << 15, /* with the combine, and the permutations */
    SIM_PART_EXPERTS = 1 << 16,
    SIM_PART_LINEAR_ATTENTION = 1 << 17,
} SimLayerPart;

typedef struct {
    SimRecomputeMode mode;
    gint64 every;          /* the mode applies to one layer in this many */
    gint64 layers;         /* and to no more than the first so many of a chunk */
    gint64 group;          /* layers that are computed again together, from the first one's input */
    guint keep, offload;   /* SimKeepTag bits */
    guint modules;         /* SimLayerPart bits */
    guint offload_modules; /* the same, counted from SIM_PART_CORE_ATTN */
} SimRecompute;

static inline guint sim_offloaded_parts(const SimRecompute *recompute)
{
    return recompute->offload_modules * SIM_PART_CORE_ATTN;
}

/* torch.optim's three ways to step. */
typedef enum { SIM_STEP_FUSED, SIM_STEP_FOREACH, SIM_STEP_SINGLE_TENSOR } SimStepMethod;

typedef struct {
    SimAttentionMethod attention;
    SimStepMethod optimizer;
    gboolean compiled, fused_norm, fused_loss, fused_linear_loss, jit_loss, fused_accumulation;
    gboolean fused_pointwise; /* only the default of the next three */
    gboolean fused_gate, fused_rotary, fused_dropout;
    gboolean fused_qkv, fused_gate_up, fused_permute, fused_experts, fused_weighting,
        fused_adapters;
    const char *times; /* the path of measured kernel times, or NULL */
} SimKernelChoices;

typedef enum {
    SIM_OPTIMIZER_ADAM,
    SIM_OPTIMIZER_ADAMW,
    SIM_OPTIMIZER_SGD,
    SIM_OPTIMIZER_MOMENTUM,
    SIM_OPTIMIZER_MUON,
    SIM_OPTIMIZER_ADAM_8BIT,
    SIM_OPTIMIZER_ADAFACTOR,
} SimOptimizer;

/* Where the scales of fp8 tensors come from. */
typedef enum { SIM_RECIPE_TENSORWISE, SIM_RECIPE_DELAYED, SIM_RECIPE_BLOCKWISE } SimFp8Recipe;

/* What a quantized precision may take in besides the layers' linear matmuls. */
typedef enum {
    SIM_FP8_ATTENTION = 1 << 0,
    SIM_FP8_HEAD = 1 << 1,
    SIM_FP8_DISPATCH = 1 << 2,
} SimFp8Part;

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
    gboolean pin_memory;
} SimOffload;

/* Whose rules say how parameters and gradients are grouped, and when they travel. */
typedef enum { SIM_RULES_TORCH, SIM_RULES_DEEPSPEED, SIM_RULES_PADDLE } SimShardingRules;

/* Gradients in the weights' type that are held beside the accumulated ones. */
typedef enum { SIM_SPARE_NONE, SIM_SPARE_LAYER, SIM_SPARE_ALL } SimSpareGradients;

/* What a device holds of the weights before zero 3 has sharded them. */
typedef enum { SIM_INIT_UNKNOWN, SIM_INIT_WHOLE, SIM_INIT_SHARDED } SimModelInit;

typedef struct {
    double launch_s, message_launch_s, operator_s, allocator_slack;
    double hook_s, staging_bytes_per_s, page_fault_bytes_per_s;
    gboolean repeats_kv_heads, transposes_convolutions;
    gboolean launches_each_expert, awaits_token_counts, balances_in_turn;
    SimSpareGradients spare_gradients;
    gboolean keeps_gathered_inputs, stages_tp_overlap, transfers_block_host, scatters_transfers;
    gint64 vocab_multiple, loss_arrays, workspace_bytes, grouped_workspace_bytes;
    gint64 n_deferred_head_gradients, n_kept_quantized_inputs;
    gboolean has_transformers_modules, widens_adapter_inputs;
    SimShardingRules sharding_rules;
    SimModelInit model_init;
    gboolean copies_tp_inputs, widens_gradients, frees_gradients, wide_embedding_moments;
    gboolean async_tp_backward, overlap_param_gather, recompute_whole_layer, clips_gradients;
} SimHabits;

typedef struct {
    SimDtype precision, grad_dtype, communication_data_type;
    gboolean has_one_dtype; /* the device or the back end has no type but the precision */
    gboolean is_eager;      /* the model runs as transformers and diffusers write it, op by op */
    SimFp8Recipe fp8_recipe;
    guint fp8_parts; /* SimFp8Part bits */
    gboolean fp8_param_gather;
    gboolean takes_any_fp8_layout; /* the device's fp8 matmuls need no transposed copies */
    SimOptimizer optimizer;
    SimDtype optimizer_state_dtype;
    gboolean master_weights, optimizer_paged, optimizer_in_backward;
    double usable_bytes; /* of the smallest device, less what its runtime takes; 0 if unknown */
    gint64 loss_chunks;
    SimRouting moe;
    guint cuda_graphs; /* SimGraphScope bits */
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
    struct {
        double samples_per_s; /* of one rank; 0 for no limit */
        gboolean overlap;
    } data_loader;
    SimHabits habits;
} SimRuntime;

/* What the thread adds to a copy of pageable memory, which it takes through a pinned buffer of the
 * driver's. Memory that @is_fresh from the allocator is also mapped, page by page. */
static inline double sim_staging_s(const SimHabits *habits, gint64 size_bytes, gboolean is_fresh)
{
    const double rates[] = {habits->staging_bytes_per_s,
                            is_fresh ? habits->page_fault_bytes_per_s : 0};
    double time_s = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(rates); i++)
        time_s += rates[i] > 0 ? (double)size_bytes / rates[i] : 0;
    return time_s;
}

/* The type of weights and activations: tf32 and the quantized types only change what matmuls do. */
static inline SimDtype sim_storage_dtype(const SimRuntime *runtime)
{
    return sim_dtype_stored(runtime->precision);
}

static inline gboolean sim_loops_over_experts(const SimRuntime *runtime)
{
    return runtime->habits.launches_each_expert && !runtime->kernels.fused_experts;
}
