#include "input/schema.h"

static const char *const norm_names[] = {"layer", "rms", NULL};
static const char *const optimizer_names[] = {"adam", "adamw", "sgd", "momentum", NULL};
const char *const sim_recompute_names[] = {"none", "selective", "per-op", "full", NULL};
static const char *const keep_names[] = {"input", "q",      "k",       "v", "attention",
                                         "out",   "mlp_in", "mlp_out", NULL};
static const char *const sync_names[] = {"every", "last", "chunk", NULL};
static const char *const padding_names[] = {"flat", "per-tensor", NULL};

/* A key that is named as its field is, and one that is not. */
#define KEY(field, kind) #field, SIM_KEY_##kind, offsetof(SimWorkload, field)
#define NAMED(name, field, kind) name, SIM_KEY_##kind, offsetof(SimWorkload, field)

const SimKey sim_workload_keys[] = {
    {KEY(model.name, TEXT),
     .help = "a catalogue name or the path of a config.json; also written as model"},
    {KEY(model.layers, COUNT), .help = "transformer layers", .min = 1, .max = 1e4,
     .is_required = TRUE},
    {KEY(model.hidden, COUNT), .help = "width of the residual stream", .min = 1, .max = 1e6,
     .is_required = TRUE},
    {KEY(model.heads, COUNT), .help = "query heads", .min = 1, .max = 1e4, .is_required = TRUE},
    {KEY(model.kv_heads, COUNT), .help = "key and value heads; heads if absent", .min = 1,
     .max = 1e4},
    {KEY(model.head_dim, COUNT), .help = "width of a head; hidden / heads if absent", .min = 1,
     .max = 1e6},
    {KEY(model.ffn, COUNT), .help = "inner width of the MLP", .min = 1, .max = 1e7,
     .is_required = TRUE},
    {KEY(model.vocab, COUNT), .help = "tokens in the vocabulary", .min = 1, .max = 1e8,
     .is_required = TRUE},
    {KEY(model.gated, FLAG), .help = "whether the MLP has a gate, as SwiGLU does",
     .fallback = "false"},
    {KEY(model.tied_embeddings, FLAG), .help = "whether the head shares the embedding table",
     .fallback = "false"},
    {KEY(model.learned_positions, COUNT), .help = "rows of a learned position table", .min = 0,
     .max = 1e8, .fallback = "0"},
    {KEY(model.rotary, FLAG),
     .help = "rotary positions; on for a gated model with no learned positions"},
    {KEY(model.norm, CHOICE), .help = "rms for a gated model if absent, else layer",
     .choices = norm_names},
    {KEY(model.qk_norm, FLAG), .help = "a norm on each query and key head", .fallback = "false"},
    {KEY(model.post_norms, FLAG), .help = "norms after attention and the MLP as well as before",
     .fallback = "false"},
    {KEY(model.bias, FLAG), .help = "biases on the linear layers; on unless the model is gated"},
    {KEY(model.qkv_bias, FLAG), .help = "overrides bias for q, k and v"},
    {KEY(model.out_bias, FLAG), .help = "overrides bias for attention's output"},
    {KEY(model.mlp_bias, FLAG), .help = "overrides bias for the MLP"},
    {KEY(model.dropout, FLAG), .help = "dropout on attention and on the residual branches",
     .fallback = "false"},
    {KEY(model.sliding_window, COUNT), .help = "keys that a query sees; 0 for all", .min = 0,
     .max = 1e9, .fallback = "0"},
    {KEY(model.sliding_layer_fraction, NUMBER), .help = "share of the layers that use the window",
     .min = 0, .max = 1, .fallback = "1"},

    {KEY(framework, TEXT), .help = "a catalogue name or a file of defaults and habits",
     .fallback = SIM_DEFAULT_FRAMEWORK},
    {KEY(seq, COUNT), .help = "tokens in a sequence", .min = 1, .max = 1e8, .is_required = TRUE},
    {KEY(global_batch, COUNT), .help = "sequences in a step", .min = 1, .max = 1e9,
     .is_required = TRUE},
    {KEY(micro_batch, COUNT), .help = "sequences in a pass on one data-parallel replica", .min = 1,
     .max = 1e6, .fallback = "1"},
    {KEY(precision, CHOICE), .help = "the type of matmuls; fp8 keeps the rest in bf16",
     .choices = sim_dtype_names, .fallback = "bf16"},
    {KEY(grad_dtype, CHOICE), .help = "the type of gradients; the weights' type if absent",
     .choices = sim_dtype_names},
    {KEY(optimizer, CHOICE), .help = "adam and adamw keep two fp32 moments, momentum one, sgd none",
     .choices = optimizer_names, .fallback = "adam"},

    {KEY(parallel.dp, COUNT), .help = "data-parallel degree", .min = 1, .max = SIM_MAX_DEVICES,
     .fallback = "1"},
    {KEY(parallel.tp, COUNT), .help = "tensor-parallel degree", .min = 1, .max = SIM_MAX_DEVICES,
     .fallback = "1"},
    {KEY(parallel.pp, COUNT), .help = "pipeline-parallel degree", .min = 1, .max = SIM_MAX_DEVICES,
     .fallback = "1"},
    {KEY(parallel.zero, COUNT),
     .help = "1 shards the optimizer, 2 also gradients, 3 also weights (FSDP)", .min = 0, .max = 3,
     .fallback = "0"},
    {KEY(parallel.shard, COUNT),
     .help = "size of the sharding group inside dp; all of dp if absent", .min = 1,
     .max = SIM_MAX_DEVICES},
    {KEY(parallel.sequence_parallel, FLAG), .help = "shard the residual stream over tp",
     .fallback = "false"},
    {KEY(parallel.schedule, TEXT),
     .help = "gpipe, 1f1b or interleaved; if absent, 1f1b, or interleaved with chunks"},
    {KEY(parallel.chunks, COUNT), .help = "model chunks on a rank", .min = 1, .max = 1e4,
     .fallback = "1"},
    {KEY(parallel.microbatch_group, COUNT),
     .help = "micro-batches that an interleaved chunk runs in a row; pp if absent", .min = 1,
     .max = 1e9},
    {KEY(parallel.stage_layers, COUNT_LIST),
     .help = "layers in each of the pp x chunks stages; as even as possible if absent", .min = 0,
     .max = 1e4},
    {KEY(parallel.embedding_is_layer, FLAG),
     .help = "the embedding and the head each take a layer's slot", .fallback = "false"},

    {NAMED("recompute", recompute.mode, CHOICE), .help = "what the backward pass computes again",
     .choices = sim_recompute_names, .fallback = "none"},
    {KEY(recompute.every, COUNT),
     .help = "in place of a mode: recompute one layer in this many, in full", .min = 1, .max = 1e4,
     .fallback = "1"},
    {KEY(recompute.keep, CHOICE_SET),
     .help = "in place of a mode: recompute all but these and the input", .choices = keep_names},

    {KEY(kernels.attention, CHOICE), .help = "vendor is the device's best",
     .choices = sim_attention_names, .fallback = "flash2"},
    {KEY(kernels.compiled, FLAG), .help = "fuse chains of pointwise kernels, norms and the loss",
     .fallback = "false"},
    {KEY(kernels.fused_norm, FLAG), .help = "one kernel for an RMS norm", .fallback = "true"},
    {KEY(kernels.fused_loss, FLAG),
     .help = "one kernel for the loss, with no fp32 copy of the logits", .fallback = "false"},
    {KEY(kernels.times, TEXT),
     .help = "a file from replay --solo, in place of the kernel model; or name it as a FILE"},

    {KEY(overlap.dp, FLAG), .help = "reduce gradients and gather weights beside compute",
     .fallback = "true"},
    {KEY(overlap.tp, FLAG), .help = "pipeline tensor-parallel collectives with their matmuls",
     .fallback = "false"},
    {KEY(overlap.pp, FLAG), .help = "send and receive between stages beside compute",
     .fallback = "false"},

    {KEY(buckets.size, COUNT),
     .help = "elements at which a gradient bucket closes, for zero 0 and 1", .min = 1, .max = 1e15,
     .fallback = "4e7"},
    {KEY(buckets.size_per_rank, COUNT),
     .help = "raises the default size to this many elements for each dp rank", .min = 0, .max = 1e9,
     .fallback = "0"},
    {KEY(buckets.first_stage_only, FLAG), .help = "other stages use one bucket for each chunk",
     .fallback = "false"},

    {KEY(fsdp.prefetch, COUNT), .help = "layers whose weights are gathered ahead, for zero 3",
     .min = 0, .max = 1e4, .fallback = "1"},
    {KEY(fsdp.reshard_after_forward, FLAG_OR_COUNT),
     .help = "free gathered weights until the backward pass, or keep them over this many ranks",
     .min = 1, .max = SIM_MAX_DEVICES, .fallback = "true"},
    {KEY(fsdp.gradient_sync, CHOICE),
     .help = "backward passes that reduce, for zero 2 and 3; every, or chunk in a pipeline",
     .choices = sync_names},
    {KEY(fsdp.replica_sync, CHOICE),
     .help = "which of those also all-reduce between sharding groups", .choices = sync_names,
     .fallback = "every"},
    {KEY(fsdp.padding, CHOICE),
     .help = "pad a layer as one buffer, or each tensor's first dimension",
     .choices = padding_names, .fallback = "flat"},
    {KEY(fsdp.fp32_shards, FLAG), .help = "zero 3 keeps weights and gradients in fp32 only",
     .fallback = "false"},

    {NAMED("habits.launch_time", habits.launch_s, NUMBER),
     .help = "host time to issue one operation", .min = 0, .max = 1, .unit = SIM_UNIT_SECONDS,
     .fallback = "0"},
    {KEY(habits.allocator_slack, NUMBER),
     .help = "what the allocator holds on top of short-lived buffers, as a share of them", .min = 0,
     .max = 10, .fallback = "0"},
    {KEY(habits.vocab_multiple, COUNT), .help = "pad the vocabulary to this times tp", .min = 1,
     .max = 1e6, .fallback = "1"},
    {KEY(habits.async_tp_backward, FLAG),
     .help = "backward tensor-parallel collectives run beside the layer's other matmul",
     .fallback = "false"},
    {KEY(habits.overlap_param_gather, FLAG),
     .help = "with overlap.dp, zero 1 and 2 gather weights during the next forward pass",
     .fallback = "false"},
    {KEY(habits.recompute_whole_layer, FLAG),
     .help = "full recompute also repeats what the backward pass does not need",
     .fallback = "false"},

    {KEY(platform.name, TEXT),
     .help = "a catalogue name, a SimGrid XML file or a catalogue-style JSON file",
     .fallback = SIM_DEFAULT_PLATFORM},
    {NAMED("platform.node_bandwidth", platform.node_bytes_per_s, NUMBER),
     .help = "a node's NICs together, one way", .min = 1e6, .max = 1e18,
     .unit = SIM_UNIT_BYTES_PER_S},
    {KEY(platform.oversubscription, NUMBER), .help = "at the spine", .min = 1, .max = 1e4,
     .fallback = "1"},
    {KEY(platform.topology, TEXT),
     .help = "chips of one TPU slice, such as 4x8x8; the usual shape if absent"},
    {KEY(platform.slices, COUNT), .help = "TPU slices joined by DCN; as few as will do if absent",
     .min = 1, .max = 1024},
    {0},
};

static gboolean is_absent(const SimWorkload *workload, const char *key)
{
    return sim_settings_get(workload->settings, key) == NULL;
}

static void derive_shape(SimWorkload *workload)
{
    SimTransformerShape *model = &workload->model;
    if (is_absent(workload, "model.kv_heads"))
        model->kv_heads = model->heads;
    if (is_absent(workload, "model.head_dim") && model->hidden % model->heads == 0)
        model->head_dim = model->hidden / model->heads;
    if (is_absent(workload, "model.rotary"))
        model->rotary = model->gated && model->learned_positions == 0;
    if (is_absent(workload, "model.norm"))
        model->norm = model->gated ? SIM_NORM_RMS : SIM_NORM_LAYER;
    if (is_absent(workload, "model.bias"))
        model->bias = !model->gated;
    if (is_absent(workload, "model.qkv_bias"))
        model->qkv_bias = model->bias;
    if (is_absent(workload, "model.out_bias"))
        model->out_bias = model->bias;
    if (is_absent(workload, "model.mlp_bias"))
        model->mlp_bias = model->bias;
}

static void derive_layout(SimWorkload *workload)
{
    SimParallelism *parallel = &workload->parallel;
    if (is_absent(workload, "parallel.shard"))
        parallel->shard = parallel->dp;
    /* As in FSDP2, a group of one rank means false, and the whole sharding group means true. */
    gint64 *reshard = &workload->fsdp.reshard_after_forward;
    *reshard = *reshard == 1                                             ? 0
               : *reshard == SIM_KEY_TRUE || *reshard == parallel->shard ? 1
                                                                         : *reshard;
    if (is_absent(workload, "fsdp.gradient_sync"))
        workload->fsdp.gradient_sync = parallel->pp > 1 ? SIM_SYNC_CHUNK : SIM_SYNC_EVERY;
    if (!sim_settings_is_given(workload->settings, "buckets.size"))
        workload->buckets.size =
            MAX(workload->buckets.size, workload->buckets.size_per_rank * parallel->dp);
}

gboolean sim_schema_read(SimWorkload *workload, GError **error)
{
    if (!sim_keys_read(sim_workload_keys, workload->settings, "", workload, error))
        return FALSE;

    derive_shape(workload);
    derive_layout(workload);
    if (is_absent(workload, "grad_dtype"))
        workload->grad_dtype = sim_workload_storage_dtype(workload);
    if (!is_absent(workload, "recompute.keep"))
        workload->recompute.mode = SIM_RECOMPUTE_KEEP;
    else if (!is_absent(workload, "recompute.every"))
        workload->recompute.mode = SIM_RECOMPUTE_FULL;
    return TRUE;
}
