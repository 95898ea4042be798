/* The defaults that depend on other keys. */
#include "core/integers.h"
#include "input/optimizer.h"
#include "input/precision.h"
#include "input/schema.h"

enum { USUAL_NODE_DEVICES = 8 };

/* Of a trained router. docs/experts.md has the runs that show it. */
static const double usual_imbalance = 1.4;

static gboolean is_absent(const SimWorkload *workload, const char *key)
{
    return sim_settings_get(workload->settings, key) == NULL;
}

static void derive_shape(SimWorkload *workload)
{
    SimTransformerShape *model = &workload->transformer;
    if (is_absent(workload, "model.kv_heads"))
        model->kv_heads = model->heads;
    if (is_absent(workload, "model.head_dim") && model->hidden % model->heads == 0)
        model->head_dim = model->hidden / model->heads;
    if (model->mla.kv_rank > 0) {
        model->head_dim = model->mla.qk_nope_dim + model->mla.qk_rope_dim;
        model->kv_heads = model->heads;
    }
    if (is_absent(workload, "model.expert_ffn"))
        model->expert_ffn = model->ffn;
    if (is_absent(workload, "model.expert_layer_offset"))
        model->expert_layer_offset = model->expert_layer_period - 1;
    if (is_absent(workload, "model.rotary"))
        model->rotary = model->gated && !model->alibi && model->learned_positions == 0 &&
                        model->relative_positions == 0;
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
    if (is_absent(workload, "parallel.shard") && !workload->parallel.mesh.is_given)
        parallel->shard = parallel->dp * parallel->cp;
    if (is_absent(workload, "parallel.expert_tp") && !workload->parallel.mesh.is_given)
        parallel->expert_tp = parallel->ep > 1 ? 1 : parallel->tp;
    if (workload->transformer.experts > 0 &&
        !sim_settings_is_given(workload->settings, "parallel.sequence_parallel"))
        parallel->sequence_parallel = TRUE;
    /* As in FSDP2, a group of one rank means false, and the whole sharding group means true. */
    gint64 *reshard = &workload->runtime.fsdp.reshard_after_forward;
    *reshard = *reshard == 1                                             ? 0
               : *reshard == SIM_KEY_TRUE || *reshard == parallel->shard ? 1
                                                                         : *reshard;
    if (parallel->embedding_is_layer &&
        !sim_settings_is_given(workload->settings, "parallel.balance_stages"))
        parallel->balance_stages = FALSE;
    if (is_absent(workload, "fsdp.gradient_sync"))
        workload->runtime.fsdp.gradient_sync = parallel->pp > 1 ? SIM_SYNC_CHUNK : SIM_SYNC_EVERY;
}

static void derive_bucket_size(SimWorkload *workload)
{
    SimBuckets *buckets = &workload->runtime.buckets;
    if (sim_settings_is_given(workload->settings, "buckets.size"))
        return;
    if (buckets->size_bytes > 0)
        buckets->size =
            sim_divide_up(buckets->size_bytes, sim_dtype_bytes(workload->runtime.grad_dtype));
    buckets->size =
        MAX(buckets->size, buckets->size_per_rank * workload->parallel.dp * workload->parallel.cp);
}

static void derive_kernels(SimWorkload *workload)
{
    SimKernelChoices *kernels = &workload->runtime.kernels;
    if (is_absent(workload, "kernels.fused_gate"))
        kernels->fused_gate = kernels->fused_pointwise;
    if (is_absent(workload, "kernels.fused_permute"))
        kernels->fused_permute = kernels->fused_pointwise;
    if (is_absent(workload, "kernels.fused_rotary"))
        kernels->fused_rotary = kernels->fused_pointwise;
    if (is_absent(workload, "kernels.fused_dropout"))
        kernels->fused_dropout = kernels->fused_pointwise;
}

/* DeepSeek-V3 trained with 20 SMs for DeepEP, and Megatron-Bridge gives HybridEP 32. */
static void derive_routing(SimWorkload *workload)
{
    SimRouting *moe = &workload->runtime.moe;
    if (moe->n_sms == 0)
        moe->n_sms = moe->dispatcher == SIM_DISPATCH_HYBRIDEP ? 32 : 20;
    moe->is_in_turn = workload->runtime.habits.balances_in_turn && moe->is_balanced &&
                      sim_settings_is_given(workload->settings, "moe.balanced");
    const SimTransformerShape *model = &workload->transformer;
    if (!moe->is_balanced && !sim_settings_is_given(workload->settings, "moe.imbalance") &&
        model->top_k > 0)
        moe->imbalance = MIN(usual_imbalance, MIN((double)workload->parallel.ep,
                                                  (double)model->experts / (double)model->top_k));
}

void sim_schema_derive_defaults(SimWorkload *workload)
{
    derive_shape(workload);
    derive_layout(workload);
    derive_kernels(workload);
    sim_derive_types(workload);
    sim_derive_optimizer(workload);
    derive_routing(workload);
    derive_bucket_size(workload);
    if (is_absent(workload, "communication_data_type"))
        workload->runtime.communication_data_type = workload->runtime.grad_dtype;
    if (is_absent(workload, "habits.message_launch_time") ||
        (sim_settings_is_given(workload->settings, "habits.launch_time") &&
         !sim_settings_is_given(workload->settings, "habits.message_launch_time")))
        workload->runtime.habits.message_launch_s = workload->runtime.habits.launch_s;
    if (workload->runtime.habits.launch_s == 0 &&
        !sim_settings_is_given(workload->settings, "habits.hook_time"))
        workload->runtime.habits.hook_s = 0;
    workload->runtime.offload_param.ratio = 1;
    workload->parallel.node_devices = USUAL_NODE_DEVICES;
    workload->runtime.recompute.keep |= workload->runtime.recompute.offload;
    if (!is_absent(workload, "recompute.keep") || workload->runtime.recompute.offload != 0)
        workload->runtime.recompute.mode = SIM_RECOMPUTE_KEEP;
    else if (!is_absent(workload, "recompute.every") || !is_absent(workload, "recompute.layers") ||
             !is_absent(workload, "recompute.group"))
        workload->runtime.recompute.mode = SIM_RECOMPUTE_FULL;
    else if (workload->runtime.recompute.modules != 0 ||
             workload->runtime.recompute.offload_modules != 0)
        workload->runtime.recompute.mode = SIM_RECOMPUTE_MODULES;
}
