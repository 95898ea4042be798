#include "input/unused_settings.h"

#include "core/error.h"
#include "core/job/precision.h"

void sim_note_unused_keys(const SimWorkload *workload, const SimUnusedKey *rows, gsize n_rows)
{
    for (const SimUnusedKey *row = rows; row < rows + n_rows; row++) {
        if (row->is_unused && sim_settings_is_given(workload->settings, row->key))
            sim_note(workload->notes, "%s has no effect %s", row->key, row->reason);
    }
}

static void note_layout(const SimWorkload *workload)
{
    const SimParallelism *parallel = &workload->parallel;
    const SimRuntime *runtime = &workload->runtime;
    const SimOffload *offload = &runtime->offload_optimizer;
    gboolean no_tp = parallel->tp == 1;
    gboolean no_pp = parallel->pp == 1;
    const SimUnusedKey rows[] = {
        {"overlap.tp", runtime->overlap.tp && no_tp, "with tp 1"},
        {"parallel.sequence_parallel", parallel->sequence_parallel && no_tp, "with tp 1"},
        {"overlap.pp", runtime->overlap.pp && no_pp, "with pp 1"},
        {"parallel.embedding_is_layer", no_pp, "with pp 1"},
        {"parallel.balance_stages",
         parallel->balance_stages && (no_pp || parallel->stage_layers != NULL),
         "with pp 1, or beside parallel.stage_layers"},
        {"parallel.stage_layers", no_pp && parallel->chunks == 1, "with one stage"},
        {"parallel.zero",
         parallel->zero > 0 && parallel->shard == 1 && !sim_shards_alone(parallel, runtime),
         "where a sharding group is one rank"},
        {"parallel.shard", parallel->zero == 0, "with zero 0"},
        {"parallel.cp_exchange", parallel->cp == 1 && parallel->cp_exchange != SIM_EXCHANGE_RING,
         "with cp 1"},
        {"offload_optimizer.ratio", offload->ratio != 1 && offload->device == SIM_TIER_DEVICE,
         "without offload_optimizer.device"},
        {"offload_optimizer.pin_memory", !offload->pin_memory && offload->device != SIM_TIER_HOST,
         "unless offload_optimizer.device is cpu"},
        {"offload_param.pin_memory",
         !runtime->offload_param.pin_memory && runtime->offload_param.device != SIM_TIER_HOST,
         "unless offload_param.device is cpu"},
        {"fsdp.replica_sync", parallel->shard >= parallel->dp * parallel->cp,
         "where all of dp is one sharding group"},
        {"recompute.every", runtime->recompute.every > workload->transformer.layers,
         "above the number of layers"},
    };
    sim_note_unused_keys(workload, rows, G_N_ELEMENTS(rows));
}

static void note_kernels(const SimWorkload *workload)
{
    const SimTransformerShape *model = &workload->transformer;
    const SimKernelChoices *kernels = &workload->runtime.kernels;
    gboolean slides = model->sliding_window > 0;
    const char *compiled = "with kernels.compiled, which fuses them all";
    const SimUnusedKey rows[] = {
        {"model.qk_norm", model->qk_norm && model->mla.kv_rank > 0,
         "on latent attention, whose latents always have norms"},
        {"kernels.fused_adapters", workload->tuning.lora.rank == 0, "without lora.rank"},
        {"double_quantization", workload->tuning.quantization != SIM_QUANTIZE_NF4, "without nf4"},
        {"model.qk_norm_kind", !model->qk_norm, "without model.qk_norm"},
        {"model.indexer", model->indexer.top_k == 0, "without model.indexer.top_k"},
        {"model.mtp_shared", model->mtp_shared && model->mtp_layers < 2,
         "below 2 model.mtp_layers"},
        {"model.mtp_blocks", model->mtp_layers == 0, "without model.mtp_layers"},
        {"model.sliding_layer_fraction", !slides, "without model.sliding_window"},
        {"model.sliding_window", slides && kernels->attention <= SIM_ATTENTION_FUSED_SOFTMAX,
         "on attention that builds the whole score matrix"},
        {"kernels.fused_norm", !kernels->fused_norm && model->norm != SIM_NORM_RMS,
         "on layer norms, which are always one kernel"},
        {"kernels.fused_norm", kernels->compiled && !kernels->fused_norm, compiled},
        {"kernels.fused_pointwise", kernels->compiled && !kernels->fused_pointwise, compiled},
        {"kernels.fused_gate", kernels->compiled && !kernels->fused_gate, compiled},
        {"kernels.fused_rotary", kernels->compiled && !kernels->fused_rotary, compiled},
        {"kernels.fused_dropout", kernels->compiled && !kernels->fused_dropout, compiled},
        {"habits.loss_arrays", kernels->fused_loss, "with kernels.fused_loss"},
        {"kernels.jit_loss", kernels->jit_loss && kernels->fused_loss, "with kernels.fused_loss"},
    };
    sim_note_unused_keys(workload, rows, G_N_ELEMENTS(rows));
}

/* A tower has both attention and MLPs. */
static gboolean attends(const SimWorkload *workload)
{
    return sim_layers_attend(&workload->transformer) || sim_has_towers(&workload->towers);
}

static gboolean has_mlp(const SimWorkload *workload)
{
    return sim_layers_have(&workload->transformer, &sim_block_mlp) ||
           sim_has_towers(&workload->towers);
}

static void note_modules(const SimWorkload *workload)
{
    const SimTransformerShape *model = &workload->transformer;
    guint recomputed = workload->runtime.recompute.modules;
    guint offloaded = sim_offloaded_parts(&workload->runtime.recompute);
    gboolean is_dense = !sim_layers_have(model, &sim_block_experts);
    const char *key = "recompute.modules";
    const SimUnusedKey rows[] = {
        {"recompute",
         workload->runtime.recompute.mode == SIM_RECOMPUTE_SELECTIVE && !attends(workload),
         "as selective without attention"},
        {key, recomputed & SIM_PART_CORE_ATTN && !attends(workload),
         "on core_attn without attention"},
        {key, recomputed & SIM_PART_MLA_UP_PROJ && model->mla.kv_rank == 0,
         "on mla_up_proj without latent attention"},
        {key, recomputed & SIM_PART_MLP && !has_mlp(workload), "on mlp without dense layers"},
        {key, recomputed & (SIM_PART_MOE | SIM_PART_MOE_ACT) && is_dense,
         "on moe and moe_act without experts"},
        {key, recomputed & SIM_PART_SHARED_EXPERTS && model->shared_expert_ffn == 0,
         "on shared_experts without any"},
        {"recompute.offload_modules",
         offloaded & (SIM_PART_EXPERT_FC1 | SIM_PART_MOE_ACT) && is_dense,
         "on expert_fc1 and moe_act without experts"},
        {"recompute.offload_modules",
         offloaded & (SIM_PART_QKV_LINEAR | SIM_PART_CORE_ATTN | SIM_PART_ATTN_PROJ) &&
             !attends(workload),
         "on qkv_linear, core_attn and attn_proj without attention"},
        {"documents", !sim_layers_attend(model), "without attention"},
    };
    sim_note_unused_keys(workload, rows, G_N_ELEMENTS(rows));
}

static gboolean layers_have_part(const SimTransformerShape *model, SimLayerPart part)
{
    for (const SimBlockType *const *type = sim_layer_blocks; *type != NULL; type++) {
        if ((*type)->part == part && sim_layers_have(model, *type))
            return TRUE;
    }
    return FALSE;
}

static void note_graphs(const SimWorkload *workload)
{
    const SimTransformerShape *model = &workload->transformer;
    guint scopes = workload->runtime.cuda_graphs;
    const char *key = "cuda_graphs";
    const SimUnusedKey rows[] = {
        {key,
         scopes & SIM_GRAPH_ATTENTION && !attends(workload) &&
             !layers_have_part(model, SIM_PART_LINEAR_ATTENTION),
         "on attn without attention"},
        {key, scopes & SIM_GRAPH_STATE_SPACE && !layers_have_part(model, SIM_PART_STATE_SPACE),
         "on mamba without such blocks"},
        {key, scopes & SIM_GRAPH_MLP && !has_mlp(workload), "on mlp without dense layers"},
        {key,
         scopes & (SIM_GRAPH_ROUTER | SIM_GRAPH_TOKEN_COUNTS) &&
             !sim_layers_have(model, &sim_block_experts),
         "on moe_router and moe_preprocess without experts"},
    };
    sim_note_unused_keys(workload, rows, G_N_ELEMENTS(rows));
}

static void note_precision(const SimWorkload *workload)
{
    const SimRuntime *runtime = &workload->runtime;
    gboolean is_wide = !sim_quantizes(runtime);
    const char *wide = "unless precision is fp8, mxfp8 or nvfp4";
    const SimUnusedKey rows[] = {
        {"fp8_recipe", runtime->precision != SIM_FP8, "unless precision is fp8"},
        {"fp8_param_gather", runtime->fp8_param_gather && is_wide, wide},
        {"fp8_param_gather",
         runtime->fp8_param_gather && runtime->precision == SIM_MXFP8 &&
             (workload->parallel.zero == 2 ||
              (workload->parallel.zero == 3 && runtime->fsdp.fp32_shards)),
         "on mxfp8 with zero 2 or fp32 shards, as its weights are gathered in bf16"},
        {"fp8_parts", runtime->fp8_parts != 0 && is_wide, wide},
        {"fp8_parts",
         sim_has_fp8_part(runtime, SIM_FP8_DISPATCH) && workload->transformer.experts == 0,
         "on the dispatch without model.experts"},
        {"optimizer_state_dtype", sim_count_moments(runtime) == 0,
         "with sgd, which has no moments"},
        {"master_weights", sim_storage_dtype(runtime) == SIM_FP32, "on fp32 weights"},
    };
    sim_note_unused_keys(workload, rows, G_N_ELEMENTS(rows));
}

static gboolean has_pageable_states(const SimRuntime *runtime)
{
    return (runtime->offload_optimizer.device == SIM_TIER_HOST &&
            !runtime->offload_optimizer.pin_memory) ||
           (runtime->offload_param.device == SIM_TIER_HOST && !runtime->offload_param.pin_memory);
}

static void note_habits(const SimWorkload *workload)
{
    const SimParallelism *parallel = &workload->parallel;
    const SimRuntime *runtime = &workload->runtime;
    const SimHabits *habits = &runtime->habits;
    gboolean has_tp = parallel->tp > 1;
    gboolean has_sp = has_tp && parallel->sequence_parallel;
    gboolean transfers_block = parallel->pp > 1 && !runtime->overlap.pp;
    gboolean has_wide_gradients = runtime->grad_dtype != sim_storage_dtype(runtime);
    const SimUnusedKey rows[] = {
        {"habits.keeps_gathered_inputs", habits->keeps_gathered_inputs && !has_sp,
         "without tp and sequence parallelism"},
        {"habits.hook_time",
         habits->hook_s > 0 && !runtime->is_eager && !sim_shards_by_tensor(parallel, runtime) &&
             !(habits->sharding_rules == SIM_RULES_DEEPSPEED && parallel->zero > 0) &&
             !(habits->sharding_rules == SIM_RULES_PADDLE && parallel->zero == 3),
         "in training, except under DeepSpeed's ZeRO or where tensors are gathered one by one"},
        {"habits.staging_bandwidth", !runtime->is_eager && !has_pageable_states(runtime),
         "without an offload to pageable memory"},
        {"habits.page_fault_bandwidth", !runtime->is_eager, "in training"},
        {"habits.repeats_kv_heads", !runtime->is_eager, "in training"},
        {"habits.transposes_convolutions", !runtime->is_eager, "in training"},
        {"habits.copies_tp_inputs", habits->copies_tp_inputs && !has_tp, "with tp 1"},
        {"habits.deferred_head_gradients",
         habits->n_deferred_head_gradients > 0 && (parallel->pp == 1 || parallel->zero >= 2),
         "with pp 1, or zero 2 or 3"},
        {"habits.grouped_workspace", workload->transformer.experts == 0, "without experts"},
        {"kernels.fused_weighting", workload->transformer.experts == 0, "without experts"},
        {"habits.model_init", parallel->zero < 3, "below zero 3"},
        {"habits.stages_tp_overlap", habits->stages_tp_overlap && !(has_tp && runtime->overlap.tp),
         "without tp and overlap.tp"},
        {"habits.async_tp_backward", habits->async_tp_backward && !has_tp, "with tp 1"},
        {"habits.transfers_block_host", habits->transfers_block_host && !transfers_block,
         "with pp 1 or overlap.pp"},
        {"habits.scatters_transfers",
         habits->scatters_transfers && (!transfers_block || !has_tp || has_sp),
         "with pp 1, tp 1, overlap.pp or sequence parallelism"},
        {"habits.spare_gradients", habits->spare_gradients != SIM_SPARE_NONE && parallel->zero >= 2,
         "with zero 2 or 3"},
        {"habits.spare_gradients",
         habits->spare_gradients == SIM_SPARE_ALL && parallel->zero < 2 && !has_wide_gradients,
         "as all, where gradients have the weights' type"},
        {"habits.recompute_whole_layer",
         habits->recompute_whole_layer && runtime->recompute.mode != SIM_RECOMPUTE_FULL,
         "without full recomputation"},
    };
    sim_note_unused_keys(workload, rows, G_N_ELEMENTS(rows));
}

static void note_experts(const SimWorkload *workload)
{
    const SimTransformerShape *model = &workload->transformer;
    const SimParallelism *parallel = &workload->parallel;
    const SimRouting *moe = &workload->runtime.moe;
    gboolean is_dense = model->experts == 0;
    gboolean is_uneven = !is_dense && (moe->imbalance != 1 || moe->expert_tokens != NULL);
    gboolean pads = !is_dense && moe->pad_to_capacity;
    const char *dense = "without model.experts";
    const SimUnusedKey rows[] = {
        {"model.top_k", is_dense, dense},
        {"model.expert_ffn", is_dense, dense},
        {"model.shared_expert_ffn", is_dense, dense},
        {"model.dense_layers", is_dense, dense},
        {"model.expert_layer_period", is_dense, dense},
        {"model.expert_layer_offset", is_dense, dense},
        {"model.capacity_factor", is_dense, dense},
        {"model.router_bias", is_dense, dense},
        {"model.expert_groups", is_dense, dense},
        {"model.top_groups", is_dense, dense},
        {"model.expert_latent", is_dense, dense},
        {"model.expert_norms", is_dense, dense},
        {"model.shared_expert_gate", is_dense || model->shared_expert_ffn == 0,
         "without shared experts"},
        {"moe", is_dense, dense},
        {"kernels.fused_experts", is_dense && workload->runtime.kernels.fused_experts, dense},
        {"habits.balances_in_turn", workload->runtime.habits.balances_in_turn && !moe->is_in_turn,
         "unless moe.balanced is given as true"},
        {"moe.sms", !is_dense && !sim_deduplicates(moe->dispatcher), "without deepep or hybridep"},
        {"moe.dispatcher", !is_dense && sim_deduplicates(moe->dispatcher) && parallel->ep == 1,
         "with ep 1"},
        {"moe.shared_expert_overlap",
         !is_dense && moe->shared_expert_overlap && model->shared_expert_ffn == 0,
         "without shared experts"},
        {"parallel.expert_tp",
         is_dense && parallel->expert_tp != 1 && parallel->expert_tp != parallel->tp, dense},
        {"moe.imbalance", is_uneven && parallel->ep == 1, "with ep 1"},
        {"moe.expert_tokens",
         is_uneven && (parallel->ep == 1 || (pads && model->capacity_factor > 0)),
         "with ep 1, or where experts are padded to their capacity"},
        {"moe.seed", !is_dense && (moe->imbalance == 1 || moe->expert_tokens != NULL),
         "without moe.imbalance"},
        {"moe.imbalance", is_uneven && pads && model->capacity_factor > 0,
         "where experts are padded to their capacity"},
        {"moe.balanced",
         !is_dense && !moe->is_balanced &&
             (moe->expert_tokens != NULL ||
              sim_settings_is_given(workload->settings, "moe.imbalance")),
         "beside moe.imbalance or moe.expert_tokens"},
        {"moe.balanced",
         !is_dense && !moe->is_balanced &&
             (parallel->ep == 1 || (pads && model->capacity_factor > 0)),
         "with ep 1, or where experts are padded to their capacity"},
        {"moe.overlap",
         !is_dense && moe->overlap &&
             parallel->global_batch == parallel->dp * parallel->micro_batch,
         "with one micro-batch"},
        {"moe.pad_to_capacity", pads && model->capacity_factor == 0,
         "without model.capacity_factor"},
    };
    sim_note_unused_keys(workload, rows, G_N_ELEMENTS(rows));
}

static void note_torch(const SimWorkload *workload)
{
    const SimRuntime *runtime = &workload->runtime;
    const SimBuckets *buckets = &runtime->buckets;
    gint64 zero = workload->parallel.zero;
    gboolean has_size = sim_settings_is_given(workload->settings, "buckets.size");
    const SimUnusedKey rows[] = {
        {"buckets", zero >= 2, "with zero 2 or 3, where each layer is a bucket"},
        {"buckets", zero < 2 && !runtime->overlap.dp,
         "without overlap.dp, where each chunk is one bucket"},
        {"buckets.size_per_rank", has_size, "beside buckets.size"},
        {"buckets.size_bytes", has_size, "beside buckets.size"},
        {"fsdp", zero < 2, "with zero 0 or 1"},
        {"fsdp.by_tensor",
         runtime->fsdp.by_tensor && !sim_shards_by_tensor(&workload->parallel, runtime),
         "outside zero 3, in a pipeline, without overlap.dp, or beside FSDP's other settings"},
        {"fsdp.prefetch", zero == 2, "with zero 2"},
        {"fsdp.reshard_after_forward", zero == 2, "with zero 2"},
        {"fsdp.fp32_shards", zero == 2, "with zero 2"},
        {"fsdp.prefetch", !runtime->overlap.dp, "without overlap.dp"},
        {"buckets.pad_for_high_busbw",
         buckets->pad_for_high_busbw && !(buckets->aligned && zero == 1),
         "without buckets.aligned and zero 1"},
    };
    sim_note_unused_keys(workload, rows, G_N_ELEMENTS(rows));
}

#define ZERO "zero_optimization."

static void note_deepspeed(const SimWorkload *workload)
{
    const SimZeroOptions *options = &workload->runtime.zero_optimization;
    gint64 zero = workload->parallel.zero;
    gboolean overlaps = workload->runtime.overlap.dp;
    gboolean is_below = zero == 1 || zero == 2;
    const char *below = "below stage 3";
    const SimUnusedKey rows[] = {
        {"zero_optimization", zero == 0, "with stage 0"},
        {"overlap.dp", overlaps && zero == 0, "with DeepSpeed's stage 0"},
        {"overlap.dp", overlaps && workload->parallel.pp > 1, "in DeepSpeed's pipeline"},
        {ZERO "stage3_prefetch_bucket_size", is_below, below},
        {ZERO "stage3_max_live_parameters", is_below, below},
        {ZERO "stage3_max_reuse_distance", is_below, below},
        {ZERO "stage3_param_persistence_threshold", is_below, below},
        {ZERO "stage3_model_persistence_threshold", is_below, below},
        {ZERO "sub_group_size", is_below, below},
        {ZERO "use_multi_rank_bucket_allreduce",
         !options->use_multi_rank_bucket_allreduce && zero == 3, "in stage 3"},
        {ZERO "zero_hpz_partition_size", is_below && options->zero_hpz_partition_size > 1, below},
        {ZERO "zero_quantized_weights", is_below && options->zero_quantized_weights, below},
        {ZERO "zero_quantized_gradients", is_below && options->zero_quantized_gradients, below},
    };
    sim_note_unused_keys(workload, rows, G_N_ELEMENTS(rows));
}

static void note_paddle(const SimWorkload *workload)
{
    const SimPaddleOptions *paddle = &workload->runtime.paddle;
    const char *size_key = "sharding_comm_buffer_size_MB";
    gboolean has_size = paddle->comm_buffer_size_mib > 0;
    gboolean is_stage1 = workload->parallel.zero == 1;
    gboolean overlaps = workload->runtime.overlap.dp;
    gboolean fuses = paddle->split_param || paddle->tensor_fusion || overlaps;
    const SimUnusedKey rows[] = {
        {"paddle.split_param", paddle->split_param && !is_stage1, "outside stage 1"},
        {"paddle.tensor_fusion", paddle->tensor_fusion && !is_stage1, "outside stage 1"},
        {"overlap.dp", overlaps && workload->parallel.zero == 3,
         "in Paddle's stage 3, whose reductions always block"},
        {size_key, has_size && !is_stage1, "outside stage 1"},
        {size_key, has_size && is_stage1 && overlaps && workload->parallel.pp > 1,
         "where a pipeline overlaps the sharding traffic: it makes buffers of 128 MiB, or one for "
         "each of several chunks"},
        {size_key, has_size && is_stage1 && !fuses,
         "in stage 1 without split_param, tensor fusion or overlap"},
    };
    sim_note_unused_keys(workload, rows, G_N_ELEMENTS(rows));
}

void sim_note_unused_settings(const SimWorkload *workload)
{
    gboolean is_deepspeed = workload->runtime.habits.sharding_rules == SIM_RULES_DEEPSPEED;
    gboolean is_paddle = workload->runtime.habits.sharding_rules == SIM_RULES_PADDLE;
    gboolean has_own_rules = is_deepspeed || (is_paddle && workload->parallel.zero > 0);
    note_layout(workload);
    note_kernels(workload);
    note_modules(workload);
    note_graphs(workload);
    note_precision(workload);
    note_habits(workload);
    note_experts(workload);
    if (has_pageable_states(&workload->runtime) &&
        !sim_settings_is_given(workload->settings, "offload_optimizer.pin_memory") &&
        !sim_settings_is_given(workload->settings, "offload_param.pin_memory"))
        sim_note(workload->notes,
                 "offloaded states are taken to be pageable; if yours are pinned, set "
                 "offload_optimizer.pin_memory and offload_param.pin_memory");
    if (is_deepspeed)
        note_deepspeed(workload);
    if (is_paddle)
        note_paddle(workload);
    if (!has_own_rules)
        note_torch(workload);
    const SimUnusedKey rows[] = {
        {"buckets", has_own_rules, "under this framework, which has its own rules"},
        {"fsdp", has_own_rules, "under this framework, which has its own rules"},
        {"zero_optimization", !is_deepspeed, "unless the framework is deepspeed"},
        {"paddle", !is_paddle, "unless the framework is paddle"},
        {"sharding_comm_buffer_size_MB", !is_paddle, "unless the framework is paddle"},
    };
    sim_note_unused_keys(workload, rows, G_N_ELEMENTS(rows));
}
