/* What the frameworks refuse to run, though it can be simulated. analysis/export_agreement.py holds
 * the rules of Megatron and DeepSpeed to those tools. */
#include "core/error.h"
#include "core/job/precision.h"
#include "search/launchers.h"

typedef struct {
    gboolean is_broken;
    const char *key, *reason;
} Rule;

static gboolean check_rules(const SimWorkload *workload, const Rule *rules, gsize n_rules,
                            GError **error)
{
    for (const Rule *rule = rules; rule < rules + n_rules; rule++) {
        if (rule->is_broken)
            return sim_settings_refuse(workload->settings, rule->key, error, "%s", rule->reason);
    }
    return TRUE;
}

static gboolean check_megatron(const SimWorkload *workload, GError **error)
{
    const SimRuntime *runtime = &workload->runtime;
    const SimParallelism *parallel = &workload->parallel;
    const SimTransformerShape *model = &workload->transformer;
    gboolean interleaves = parallel->pp > 1 && parallel->chunks > 1;
    gboolean offloads = runtime->offload_optimizer.device != SIM_TIER_DEVICE;
    gboolean is_adam = runtime->optimizer < SIM_OPTIMIZER_SGD;
    gboolean trades_heads = parallel->cp > 1 && parallel->cp_exchange == SIM_EXCHANGE_ALL_TO_ALL &&
                            sim_layers_have(model, &sim_block_attention);
    gint64 n_instances = parallel->zero > 0 ? parallel->dp * parallel->cp / parallel->shard : 1;
    const Rule rules[] = {
        {runtime->overlap.tp && parallel->tp > 1 && !parallel->sequence_parallel, "overlap.tp",
         "Megatron needs sequence parallelism for it; set parallel.sequence_parallel to true"},
        {interleaves && parallel->pp == 2 && !runtime->overlap.pp, "parallel.chunks",
         "Megatron interleaves two stages only with overlap.pp; turn that on, or change "
         "parallel.pp"},
        {!interleaves && parallel->pp > 1 && runtime->overlap.pp, "overlap.pp",
         "Megatron overlaps transfers only when it interleaves; remove it"},
        {interleaves && sim_microbatches_per_step(parallel) < parallel->pp, "parallel.chunks",
         "Megatron interleaves only with a micro-batch for each stage; raise global_batch"},
        {parallel->cp > 1 && workload->seq % (2 * parallel->cp) != 0, "parallel.cp",
         "Megatron needs seq to be a multiple of twice that; change one of the two"},
        {trades_heads && model->kv_heads % (parallel->tp * parallel->cp) != 0,
         "parallel.cp_exchange",
         "Megatron's all-to-all needs tp x cp to divide the key-value heads; use ring"},
        {model->experts > 0 && model->bias && parallel->expert_tp > 1, "parallel.expert_tp",
         "Megatron does not split experts that have biases; set it to 1"},
        {model->experts > 0 && sim_count_expert_replicas(parallel) % n_instances != 0,
         "parallel.shard",
         "Megatron needs a copy of every expert in each sharding group; raise it"},
        {model->mtp_layers > 0 && model->learned_positions > 0, "model.mtp_layers",
         "Megatron has no prediction modules with learned positions; remove one"},
        {runtime->optimizer >= SIM_OPTIMIZER_ADAM_8BIT, "optimizer",
         "Megatron has no 8-bit Adam and no Adafactor; use adam"},
        {offloads && !is_adam, "offload_optimizer.device",
         "Megatron offloads only Adam; remove it, or change the optimizer"},
        {offloads && parallel->zero == 0, "parallel.zero",
         "Megatron offloads only its distributed optimizer; set it to 1"},
        {!is_adam && runtime->optimizer != SIM_OPTIMIZER_MUON && parallel->zero > 0,
         "parallel.zero", "Megatron's distributed optimizer has no SGD; set it to 0"},
    };
    return check_rules(workload, rules, G_N_ELEMENTS(rules), error);
}

static gboolean check_megatron_types(const SimWorkload *workload, GError **error)
{
    const SimRuntime *runtime = &workload->runtime;
    gint64 zero = workload->parallel.zero;
    gboolean narrows = runtime->optimizer_state_dtype != SIM_FP32;
    const Rule rules[] = {
        {sim_quantizes(runtime) && runtime->fp8_param_gather && zero == 0, "parallel.zero",
         "Megatron gathers quantized weights only in its distributed optimizer; set it to 1"},
        {narrows && runtime->optimizer >= SIM_OPTIMIZER_SGD, "optimizer_state_dtype",
         "Megatron narrows only Adam's moments; remove it, or change the optimizer"},
        {narrows && zero == 0, "parallel.zero",
         "Megatron narrows moments only in its distributed optimizer; set it to 1"},
        {runtime->optimizer == SIM_OPTIMIZER_MUON && zero > 1, "parallel.zero",
         "Megatron's FSDP has no Muon with split projections; set it to 1"},
    };
    return check_rules(workload, rules, G_N_ELEMENTS(rules), error);
}

static gboolean check_megatron_modules(const SimWorkload *workload, GError **error)
{
    const SimRuntime *runtime = &workload->runtime;
    guint recomputed = runtime->recompute.modules;
    guint offloaded = sim_offloaded_parts(&runtime->recompute);
    gboolean is_delayed =
        runtime->precision == SIM_FP8 && runtime->fp8_recipe == SIM_RECIPE_DELAYED;
    const Rule rules[] = {
        {recomputed & SIM_PART_MLA_UP_PROJ && workload->transformer.mla.kv_rank == 0,
         "recompute.modules", "Megatron takes mla_up_proj only with latent attention; remove it"},
        {recomputed & (SIM_PART_NORM | SIM_PART_MOE_ACT) && is_delayed, "recompute.modules",
         "Megatron does not recompute layernorm or moe_act under delayed scaling; change "
         "fp8_recipe"},
        {offloaded & SIM_PART_ATTN_PROJ && !(offloaded & SIM_PART_CORE_ATTN),
         "recompute.offload_modules", "Megatron offloads attn_proj only with core_attn; add that"},
        {offloaded & (SIM_PART_EXPERT_FC1 | SIM_PART_MOE_ACT) && recomputed & SIM_PART_MOE,
         "recompute.offload_modules",
         "Megatron offloads nothing inside a recomputed moe; remove expert_fc1 and moe_act"},
    };
    return check_rules(workload, rules, G_N_ELEMENTS(rules), error);
}

static gboolean check_megatron_experts(const SimWorkload *workload, GError **error)
{
    const SimRuntime *runtime = &workload->runtime;
    const SimRouting *moe = &runtime->moe;
    const SimTransformerShape *model = &workload->transformer;
    gboolean gathers = moe->dispatcher == SIM_DISPATCH_ALL_GATHER;
    gboolean overlaps_shared = moe->shared_expert_overlap && model->shared_expert_ffn > 0;
    const Rule rules[] = {
        {(moe->overlap || overlaps_shared) && gathers, "moe.dispatcher",
         "Megatron overlaps nothing with an all-gather of tokens; use all-to-all"},
        {moe->overlap && (moe->shared_expert_overlap || runtime->recompute.modules & SIM_PART_MOE),
         "moe.overlap",
         "Megatron takes it with neither moe.shared_expert_overlap nor a recomputed moe; remove "
         "one"},
        {moe->overlap && sim_storage_dtype(runtime) == SIM_FP32, "moe.overlap",
         "Megatron needs 16-bit weights for it; change precision"},
        {moe->overlap && model->mtp_shared && model->mtp_layers > 1, "moe.overlap",
         "Megatron takes it with no repeated prediction module; remove one"},
        {overlaps_shared && runtime->recompute.modules & SIM_PART_SHARED_EXPERTS,
         "moe.shared_expert_overlap", "Megatron does not recompute those then; remove one"},
        {sim_deduplicates(moe->dispatcher) && moe->dispatcher != SIM_DISPATCH_HYBRIDEP &&
             model->capacity_factor > 0 && moe->pad_to_capacity,
         "moe.dispatcher", "Megatron's DeepEP does not pad to capacity; use all-to-all"},
    };
    return model->experts == 0 || check_rules(workload, rules, G_N_ELEMENTS(rules), error);
}

static gboolean check_megatron_graphs(const SimWorkload *workload, GError **error)
{
    const SimRuntime *runtime = &workload->runtime;
    const SimTransformerShape *model = &workload->transformer;
    guint graphs = runtime->cuda_graphs & SIM_GRAPH_STEP ? 0 : runtime->cuda_graphs;
    guint recomputed =
        runtime->recompute.modules |
        (runtime->recompute.mode == SIM_RECOMPUTE_SELECTIVE ? SIM_PART_CORE_ATTN : 0);
    const Rule rules[] = {
        {graphs != 0 && runtime->recompute.mode == SIM_RECOMPUTE_FULL, "cuda_graphs",
         "Megatron has no graphs of modules under full recomputation; remove one"},
        {graphs & SIM_GRAPH_TOKEN_COUNTS && !(graphs & SIM_GRAPH_ROUTER), "cuda_graphs",
         "Megatron takes moe_preprocess only with moe_router; add that"},
        {graphs & SIM_GRAPH_ROUTER && (model->experts == 0 || recomputed & SIM_PART_MOE),
         "cuda_graphs", "Megatron takes moe_router only with experts that it does not recompute"},
        {graphs & SIM_GRAPH_MLP &&
             (!sim_layers_have(model, &sim_block_mlp) || runtime->moe.overlap),
         "cuda_graphs", "Megatron takes mlp only with dense layers, and without moe.overlap"},
        {model->dropout && ((graphs & SIM_GRAPH_ATTENTION && recomputed & SIM_PART_CORE_ATTN) ||
                            (graphs & SIM_GRAPH_MLP && recomputed & SIM_PART_MLP)),
         "cuda_graphs", "Megatron cannot recompute a dropout inside a graph; remove one"},
    };
    return check_rules(workload, rules, G_N_ELEMENTS(rules), error);
}

static gboolean check_deepspeed(const SimWorkload *workload, GError **error)
{
    gboolean is_sharded = workload->parallel.zero > 0;
    const Rule rules[] = {
        {!is_sharded && workload->runtime.grad_dtype != sim_storage_dtype(&workload->runtime),
         "parallel.zero",
         "DeepSpeed's stage 0 keeps gradients in the weights' type; set it to 1, or remove "
         "grad_dtype"},
        {!is_sharded && workload->runtime.offload_optimizer.device != SIM_TIER_DEVICE,
         "parallel.zero", "DeepSpeed's stage 0 offloads nothing; set it to 1 or more"},
    };
    return check_rules(workload, rules, G_N_ELEMENTS(rules), error);
}

/* torch.distributed.pipelining cuts an interleaved step into equal rounds. */
static gboolean check_pytorch_pipeline(const SimWorkload *workload, GError **error)
{
    const SimParallelism *parallel = &workload->parallel;
    const char *schedule = parallel->schedule != NULL ? parallel->schedule : "1f1b";
    gint64 n_microbatches = sim_microbatches_per_step(parallel);
    gboolean interleaves =
        parallel->pp > 1 && parallel->chunks > 1 &&
        (parallel->schedule == NULL || g_str_has_prefix(schedule, "interleaved"));
    const Rule rules[] = {
        {!interleaves && g_str_equal(schedule, "1f1b") && n_microbatches < parallel->pp,
         "parallel.pp",
         "PyTorch's 1F1B needs a micro-batch for each stage; lower it, or raise global_batch"},
        {interleaves && n_microbatches % MAX(n_microbatches / parallel->pp, 1) != 0,
         "parallel.chunks",
         "PyTorch interleaves only equal rounds of micro-batches; make them a multiple of "
         "parallel.pp"},
    };
    return check_rules(workload, rules, G_N_ELEMENTS(rules), error);
}

gboolean sim_is_megatron(const SimWorkload *workload)
{
    return g_ascii_strcasecmp(workload->framework, "megatron-legacy") == 0 ||
           g_ascii_strcasecmp(workload->framework, "megatron") == 0;
}

gboolean sim_is_deepspeed(const SimWorkload *workload)
{
    return workload->runtime.habits.sharding_rules == SIM_RULES_DEEPSPEED;
}

gboolean sim_check_launchable(const SimWorkload *workload, GError **error)
{
    if (sim_is_megatron(workload))
        return check_megatron(workload, error) && check_megatron_types(workload, error) &&
               check_megatron_modules(workload, error) && check_megatron_experts(workload, error) &&
               check_megatron_graphs(workload, error);
    if (sim_is_deepspeed(workload))
        return check_deepspeed(workload, error);
    return g_ascii_strcasecmp(workload->framework, "fsdp2") != 0 ||
           check_pytorch_pipeline(workload, error);
}
