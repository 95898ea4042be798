#include "input/unused_settings.h"

#include "core/error.h"

static void note_unless(const SimWorkload *workload, gboolean applies, const char *key,
                        const char *reason)
{
    if (!applies && sim_settings_is_given(workload->settings, key))
        sim_note(workload->notes, "%s has no effect %s", key, reason);
}

/* Flags that are off ask for nothing, so only those that are on can be idle. */
static void note_idle_layout(const SimWorkload *workload)
{
    const SimParallelism *parallel = &workload->parallel;
    note_unless(workload, parallel->tp > 1 || !workload->runtime.overlap.tp, "overlap.tp",
                "with tp 1");
    note_unless(workload, parallel->tp > 1 || !parallel->sequence_parallel,
                "parallel.sequence_parallel", "with tp 1");
    note_unless(workload, parallel->pp > 1 || !workload->runtime.overlap.pp, "overlap.pp",
                "with pp 1");
    note_unless(workload, parallel->pp > 1, "parallel.embedding_is_layer", "with pp 1");
    note_unless(workload,
                !parallel->balance_stages || (parallel->pp > 1 && parallel->stage_layers == NULL),
                "parallel.balance_stages", "with pp 1, or beside parallel.stage_layers");
    note_unless(workload, parallel->pp * parallel->chunks > 1, "parallel.stage_layers",
                "with one stage");
    note_unless(workload,
                parallel->shard > 1 || parallel->zero == 0 ||
                    sim_shards_alone(&workload->parallel, &workload->runtime),
                "parallel.zero", "where a sharding group is one rank");
    note_unless(workload, parallel->zero > 0, "parallel.shard", "with zero 0");
    note_unless(workload, parallel->cp > 1 || parallel->cp_exchange == SIM_EXCHANGE_RING,
                "parallel.cp_exchange", "with cp 1");
    note_unless(workload,
                workload->runtime.offload_optimizer.device != SIM_TIER_DEVICE ||
                    workload->runtime.offload_optimizer.ratio == 1,
                "offload_optimizer.ratio", "without offload_optimizer.device");
    note_unless(workload, parallel->shard < parallel->dp * parallel->cp, "fsdp.replica_sync",
                "where all of dp is one sharding group");
    note_unless(workload, workload->runtime.recompute.every <= workload->transformer.layers,
                "recompute.every", "above the number of layers");
}

static void note_idle_torch(const SimWorkload *workload)
{
    gint64 zero = workload->parallel.zero;
    note_unless(workload, zero < 2, "buckets", "with zero 2 or 3, where each layer is a bucket");
    note_unless(workload, zero >= 2 || workload->runtime.overlap.dp, "buckets",
                "without overlap.dp, where each chunk is one bucket");
    note_unless(workload, !sim_settings_is_given(workload->settings, "buckets.size"),
                "buckets.size_per_rank", "beside buckets.size");
    note_unless(workload, !sim_settings_is_given(workload->settings, "buckets.size"),
                "buckets.size_bytes", "beside buckets.size");
    note_unless(workload, zero >= 2, "fsdp", "with zero 0 or 1");
    note_unless(
        workload,
        !workload->runtime.fsdp.by_tensor ||
            sim_shards_by_tensor(&workload->parallel, &workload->runtime),
        "fsdp.by_tensor",
        "outside zero 3, in a pipeline, without overlap.dp, or beside FSDP's other settings");
    note_unless(workload, zero != 2, "fsdp.prefetch", "with zero 2");
    note_unless(workload, zero != 2, "fsdp.reshard_after_forward", "with zero 2");
    note_unless(workload, zero != 2, "fsdp.fp32_shards", "with zero 2");
    note_unless(workload, workload->runtime.overlap.dp, "fsdp.prefetch", "without overlap.dp");
    note_unless(workload,
                !workload->runtime.buckets.pad_for_high_busbw ||
                    (workload->runtime.buckets.aligned && zero == 1),
                "buckets.pad_for_high_busbw", "without buckets.aligned and zero 1");
}

static void note_idle_kernels(const SimWorkload *workload)
{
    note_unless(workload, workload->transformer.mla.kv_rank == 0 || !workload->transformer.qk_norm,
                "model.qk_norm", "on latent attention, whose latents always have norms");
    note_unless(workload, workload->transformer.sliding_window > 0, "model.sliding_layer_fraction",
                "without model.sliding_window");
    note_unless(workload,
                workload->runtime.kernels.attention > SIM_ATTENTION_FUSED_SOFTMAX ||
                    workload->transformer.sliding_window == 0,
                "model.sliding_window", "on attention that builds the whole score matrix");
    note_unless(workload,
                workload->transformer.norm == SIM_NORM_RMS || workload->runtime.kernels.fused_norm,
                "kernels.fused_norm", "on layer norms, which are always one kernel");
}

static void note_idle_fusions(const SimWorkload *workload)
{
    const SimKernelChoices *kernels = &workload->runtime.kernels;
    const char *compiled = "with kernels.compiled, which fuses them all";
    note_unless(workload, !kernels->compiled || kernels->fused_norm, "kernels.fused_norm",
                compiled);
    note_unless(workload, !kernels->compiled || kernels->fused_pointwise, "kernels.fused_pointwise",
                compiled);
    note_unless(workload, !kernels->compiled || kernels->fused_gate, "kernels.fused_gate",
                compiled);
    note_unless(workload, !kernels->compiled || kernels->fused_rotary, "kernels.fused_rotary",
                compiled);
    note_unless(workload, !kernels->compiled || kernels->fused_dropout, "kernels.fused_dropout",
                compiled);
    note_unless(workload, !kernels->fused_loss, "habits.loss_arrays", "with kernels.fused_loss");
    note_unless(workload, !kernels->fused_loss || !kernels->jit_loss, "kernels.jit_loss",
                "with kernels.fused_loss");
}

static void note_idle_habits(const SimWorkload *workload)
{
    const SimHabits *habits = &workload->runtime.habits;
    const SimParallelism *parallel = &workload->parallel;
    gboolean has_tp = parallel->tp > 1;
    gboolean transfers_block = parallel->pp > 1 && !workload->runtime.overlap.pp;
    note_unless(workload, !habits->keeps_gathered_inputs || (has_tp && parallel->sequence_parallel),
                "habits.keeps_gathered_inputs", "without tp and sequence parallelism");
    note_unless(workload, !habits->copies_tp_inputs || has_tp, "habits.copies_tp_inputs",
                "with tp 1");
    note_unless(workload, parallel->zero == 3, "habits.model_init", "below zero 3");
    note_unless(workload, !habits->stages_tp_overlap || (has_tp && workload->runtime.overlap.tp),
                "habits.stages_tp_overlap", "without tp and overlap.tp");
    note_unless(workload, !habits->async_tp_backward || has_tp, "habits.async_tp_backward",
                "with tp 1");
    note_unless(workload, !habits->transfers_block_host || transfers_block,
                "habits.transfers_block_host", "with pp 1 or overlap.pp");
    note_unless(workload,
                !habits->scatters_transfers ||
                    (transfers_block && has_tp && !parallel->sequence_parallel),
                "habits.scatters_transfers", "with pp 1, tp 1, overlap.pp or sequence parallelism");
    note_unless(workload, habits->spare_gradients == SIM_SPARE_NONE || parallel->zero < 2,
                "habits.spare_gradients", "with zero 2 or 3");
    note_unless(workload,
                habits->spare_gradients != SIM_SPARE_ALL || parallel->zero >= 2 ||
                    workload->runtime.grad_dtype != sim_storage_dtype(&workload->runtime),
                "habits.spare_gradients", "as all, where gradients have the weights' type");
    note_unless(workload,
                !habits->recompute_whole_layer ||
                    workload->runtime.recompute.mode == SIM_RECOMPUTE_FULL,
                "habits.recompute_whole_layer", "without full recomputation");
}

static void note_idle_experts(const SimWorkload *workload)
{
    static const char *const keys[] = {
        "model.top_k",           "model.expert_ffn",          "model.shared_expert_ffn",
        "model.dense_layers",    "model.expert_layer_period", "model.expert_layer_offset",
        "model.capacity_factor", "model.router_bias",         "moe"};
    const SimTransformerShape *model = &workload->transformer;
    const SimParallelism *parallel = &workload->parallel;
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        note_unless(workload, model->experts > 0, keys[i], "without model.experts");
    note_unless(workload,
                model->experts > 0 || parallel->expert_tp == 1 ||
                    parallel->expert_tp == parallel->tp,
                "parallel.expert_tp", "without model.experts");
    if (model->experts == 0)
        return;
    gboolean is_even = workload->runtime.moe.imbalance == 1;
    note_unless(workload, is_even || parallel->ep > 1, "moe.imbalance", "with ep 1");
    note_unless(workload,
                is_even || model->capacity_factor == 0 || !workload->runtime.moe.pad_to_capacity,
                "moe.imbalance", "where experts are padded to their capacity");
    note_unless(workload, model->capacity_factor > 0 || !workload->runtime.moe.pad_to_capacity,
                "moe.pad_to_capacity", "without model.capacity_factor");
}

static void note_idle_deepspeed(const SimWorkload *workload)
{
    const SimZeroOptions *options = &workload->runtime.zero_optimization;
    gint64 zero = workload->parallel.zero;
    const char *below = "below stage 3";
    note_unless(workload, zero > 0, "zero_optimization", "with stage 0");
    note_unless(workload, zero > 0 || !workload->runtime.overlap.dp, "overlap.dp",
                "with DeepSpeed's stage 0");
    note_unless(workload, workload->parallel.pp == 1 || !workload->runtime.overlap.dp, "overlap.dp",
                "in DeepSpeed's pipeline");
    if (zero == 0)
        return;
    static const char *const stage3_keys[] = {
        "stage3_prefetch_bucket_size",        "stage3_max_live_parameters",
        "stage3_max_reuse_distance",          "stage3_param_persistence_threshold",
        "stage3_model_persistence_threshold", "sub_group_size"};
    for (gsize i = 0; i < G_N_ELEMENTS(stage3_keys); i++) {
        g_autofree char *key = g_strconcat("zero_optimization.", stage3_keys[i], NULL);
        note_unless(workload, zero == 3, key, below);
    }
    note_unless(workload, zero < 3 || options->use_multi_rank_bucket_allreduce,
                "zero_optimization.use_multi_rank_bucket_allreduce", "in stage 3");
    note_unless(workload, zero == 3 || options->zero_hpz_partition_size == 1,
                "zero_optimization.zero_hpz_partition_size", below);
    note_unless(workload, zero == 3 || !options->zero_quantized_weights,
                "zero_optimization.zero_quantized_weights", below);
    note_unless(workload, zero == 3 || !options->zero_quantized_gradients,
                "zero_optimization.zero_quantized_gradients", below);
}

static void note_idle_paddle(const SimWorkload *workload)
{
    const SimPaddleOptions *paddle = &workload->runtime.paddle;
    const char *size_key = "sharding_comm_buffer_size_MB";
    gboolean is_stage1 = workload->parallel.zero == 1;
    note_unless(workload, is_stage1 || !paddle->split_param, "paddle.split_param",
                "outside stage 1");
    note_unless(workload, is_stage1 || !paddle->tensor_fusion, "paddle.tensor_fusion",
                "outside stage 1");
    note_unless(workload, workload->parallel.zero < 3 || !workload->runtime.overlap.dp,
                "overlap.dp", "in Paddle's stage 3, whose reductions always block");
    if (paddle->comm_buffer_size_mib <= 0)
        return;
    if (!is_stage1)
        note_unless(workload, FALSE, size_key, "outside stage 1");
    else if (workload->parallel.pp > 1 && workload->runtime.overlap.dp)
        note_unless(workload, FALSE, size_key,
                    "where a pipeline overlaps the sharding traffic: it makes buffers of 128 MiB, "
                    "or one for each of several chunks");
    else
        note_unless(workload,
                    paddle->split_param || paddle->tensor_fusion || workload->runtime.overlap.dp,
                    size_key, "in stage 1 without split_param, tensor fusion or overlap");
}

void sim_note_unused_settings(const SimWorkload *workload)
{
    SimShardingRules rules = workload->runtime.habits.sharding_rules;
    note_idle_layout(workload);
    note_idle_kernels(workload);
    note_idle_fusions(workload);
    note_idle_habits(workload);
    note_idle_experts(workload);
    if (rules == SIM_RULES_DEEPSPEED)
        note_idle_deepspeed(workload);
    else if (rules == SIM_RULES_PADDLE)
        note_idle_paddle(workload);
    if (rules == SIM_RULES_TORCH || (rules == SIM_RULES_PADDLE && workload->parallel.zero == 0)) {
        note_idle_torch(workload);
    } else {
        note_unless(workload, FALSE, "buckets", "under this framework, which has its own rules");
        note_unless(workload, FALSE, "fsdp", "under this framework, which has its own rules");
    }
    note_unless(workload, rules == SIM_RULES_DEEPSPEED, "zero_optimization",
                "unless the framework is deepspeed");
    note_unless(workload, rules == SIM_RULES_PADDLE, "paddle", "unless the framework is paddle");
    note_unless(workload, rules == SIM_RULES_PADDLE, "sharding_comm_buffer_size_MB",
                "unless the framework is paddle");
}
