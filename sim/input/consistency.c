#include "input/consistency.h"

#include <inttypes.h>

#include "core/error.h"
#include "core/integers.h"
#include "input/blocks.h"
#include "input/frameworks/framework.h"
#include "input/optimizer.h"
#include "input/precision.h"
#include "input/unused_settings.h"

/* In a tensor or a model, so that byte counts stay within 63 bits. */
static const double max_elements = 1e15;
static const double max_layer_passes = 2e6;

/* The divisors of @total on either side of @value, as "16 or 32". */
static SimText nearest_divisors(gint64 total, gint64 value)
{
    gint64 below = 1;
    gint64 above = G_MAXINT64;
    for (gint64 small = 1; small * small <= total; small++) {
        gint64 pair[] = {small, total / small};
        for (int i = 0; i < 2 && total % small == 0; i++) {
            below = pair[i] < value ? MAX(below, pair[i]) : below;
            above = pair[i] > value ? MIN(above, pair[i]) : above;
        }
    }
    SimText text;
    if (above == G_MAXINT64)
        g_snprintf(text.text, sizeof text.text, "%" PRId64, below);
    else
        g_snprintf(text.text, sizeof text.text, "%" PRId64 " or %" PRId64, below, above);
    return text;
}

static gboolean check_divides(const SimWorkload *workload, const char *key, gint64 value,
                              const char *total_key, gint64 total, GError **error)
{
    return total % value == 0 ||
           sim_settings_refuse(workload->settings, key, error,
                               "%" PRId64 " does not divide %s (%" PRId64
                               "); the nearest that would is %s",
                               value, total_key, total, nearest_divisors(total, value).text);
}

static gboolean check_batch(const SimWorkload *workload, GError **error)
{
    gint64 batch = workload->parallel.global_batch;
    gint64 dp = workload->parallel.dp;
    gint64 micro_batch = workload->parallel.micro_batch;
    gint64 round = dp * micro_batch;
    if (batch % round == 0)
        return TRUE;

    g_autoptr(GString) remedy = g_string_new("use global_batch ");
    if (batch > round)
        g_string_append_printf(remedy, "%" PRId64 " or ", batch / round * round);
    g_string_append_printf(remedy, "%" PRId64, sim_round_up(batch, round));
    if (batch % micro_batch == 0)
        g_string_append_printf(remedy, ", or parallel.dp %s",
                               nearest_divisors(batch / micro_batch, dp).text);
    if (batch % dp == 0)
        g_string_append_printf(remedy, ", or micro_batch %s",
                               nearest_divisors(batch / dp, micro_batch).text);
    return sim_settings_refuse(workload->settings, "global_batch", error,
                               "%" PRId64
                               " is not a multiple of parallel.dp x micro_batch (%" PRId64
                               " x %" PRId64 "); %s",
                               batch, dp, micro_batch, remedy->str);
}

static gboolean check_latent_attention(const SimWorkload *workload, GError **error)
{
    static const char *const keys[] = {"model.mla.kv_rank", "model.mla.qk_nope_dim",
                                       "model.mla.qk_rope_dim", "model.mla.v_dim"};
    for (gsize i = 0;
         i < G_N_ELEMENTS(keys) && sim_settings_is_given(workload->settings, "model.mla"); i++) {
        if (sim_settings_get(workload->settings, keys[i]) == NULL)
            return sim_settings_refuse(workload->settings, keys[i], error,
                                       "missing, and latent attention needs it; add it");
    }
    return TRUE;
}

static gboolean check_encoder(const SimWorkload *workload, GError **error)
{
    const SimTransformerShape *model = &workload->transformer;
    if (model->encoder_layers > model->layers)
        return sim_settings_refuse(workload->settings, "model.encoder_layers", error,
                                   "is part of model.layers (%" PRId64 "); give no more than that",
                                   model->layers);
    if (model->encoder_layers == 0 || model->encoder_layers == model->layers)
        return TRUE;
    if (model->mla.kv_rank > 0)
        return sim_settings_refuse(
            workload->settings, "model.encoder_layers", error,
            "latent attention to an encoder is not modelled; remove one of the two");
    if (workload->parallel.pp > 1 && workload->runtime.recompute.group > 1)
        return sim_settings_refuse(
            workload->settings, "recompute.group", error,
            "groups are not modelled in a pipeline of an encoder and a decoder; set it to 1");
    sim_note(workload->notes, "the encoder and the decoder each take seq tokens");
    return TRUE;
}

/* Blocks of one @type may differ from layer to layer. */
static gboolean check_each(const SimWorkload *workload, const SimBlockType *type,
                           gboolean (*check)(const SimWorkload *, const SimTransformerShape *,
                                             GError **),
                           GError **error)
{
    g_autoptr(GPtrArray) shapes = sim_list_layer_blocks(&workload->transformer, type);
    for (guint i = 0; i < shapes->len; i++) {
        if (!check(workload, shapes->pdata[i], error))
            return FALSE;
    }
    return TRUE;
}

static gboolean check_attention(const SimWorkload *workload, const SimTransformerShape *model,
                                GError **error)
{
    const SimSettings *settings = workload->settings;
    gboolean has_own_values = model->value_dim > 0 && model->value_dim != model->head_dim;
    if (model->head_dim == 0)
        return sim_settings_refuse(settings, "model.heads", error,
                                   "%" PRId64 " does not divide model.hidden (%" PRId64
                                   "); give model.head_dim",
                                   model->heads, model->hidden);
    if (model->mla.kv_rank > 0 && (model->value_dim > 0 || model->attention_gate ||
                                   model->value_norm || model->keys_are_values))
        return sim_settings_refuse(settings, "model.mla", error,
                                   "goes with none of model.value_dim, attention_gate, value_norm "
                                   "and keys_are_values; remove it or them");
    if (model->keys_are_values && has_own_values)
        return sim_settings_refuse(settings, "model.value_dim", error,
                                   "values that are the keys have their width; remove it");
    if ((model->sliding_window > 0) + (model->attention_chunk > 0) + (model->indexer.top_k > 0) > 1)
        return sim_settings_refuse(settings, "model", error,
                                   "a layer has only one of sliding_window, attention_chunk and "
                                   "indexer.top_k; give each to its own layers in model.blocks");
    return check_divides(workload, "model.kv_heads", model->kv_heads, "model.heads", model->heads,
                         error);
}

static gboolean check_model(const SimWorkload *workload, GError **error)
{
    const SimTransformerShape *model = &workload->transformer;
    if (!sim_check_blocks(workload, error) || !check_latent_attention(workload, error) ||
        !check_encoder(workload, error))
        return FALSE;
    if (model->learned_positions > 0 && workload->seq > model->learned_positions)
        sim_note(workload->notes, "seq is longer than the model's %" PRId64 " learned positions",
                 model->learned_positions);
    return sim_check_precision(workload, error) && sim_check_optimizer(workload, error) &&
           check_each(workload, &sim_block_attention, check_attention, error);
}

static gboolean check_sequence_parallelism(const SimWorkload *workload, GError **error)
{
    gint64 tp = workload->parallel.tp;
    if (!workload->parallel.sequence_parallel || workload->seq % tp == 0)
        return TRUE;
    return sim_settings_refuse(workload->settings, "seq", error,
                               "sequence parallelism needs a multiple of parallel.tp (%" PRId64
                               "); use %" PRId64 ", or set parallel.sequence_parallel to false",
                               tp, sim_round_up(workload->seq, tp));
}

static gboolean check_split_heads(const SimWorkload *workload, const SimTransformerShape *model,
                                  GError **error)
{
    gint64 tp = workload->parallel.tp;
    gboolean repeats_kv_heads = tp > model->kv_heads && tp % model->kv_heads == 0;
    if (repeats_kv_heads)
        sim_warn(workload->notes, "tp exceeds kv_heads, so each rank has a copy of one key-value "
                                  "head; keeping the copies equal is not modelled");
    return check_divides(workload, "parallel.tp", tp, "model.heads", model->heads, error) &&
           (repeats_kv_heads ||
            check_divides(workload, "parallel.tp", tp, "model.kv_heads", model->kv_heads, error));
}

static gboolean check_split_ffn(const SimWorkload *workload, const SimTransformerShape *model,
                                GError **error)
{
    return workload->parallel.mesh.is_given ||
           check_divides(workload, "parallel.tp", workload->parallel.tp, "model.ffn", model->ffn,
                         error);
}

static gboolean check_exchanged_heads(const SimWorkload *workload, const SimTransformerShape *model,
                                      GError **error)
{
    const SimParallelism *parallel = &workload->parallel;
    gint64 kv_heads = MAX(model->kv_heads, parallel->tp);
    if (kv_heads % (parallel->tp * parallel->cp) == 0)
        return TRUE;
    if (model->heads / kv_heads % parallel->cp != 0)
        return sim_settings_refuse(workload->settings, "parallel.cp_exchange", error,
                                   "all-to-all needs cp (%" PRId64
                                   ") to divide a rank's key-value heads (%" PRId64
                                   ") or the query heads of each (%" PRId64 "); use ring",
                                   parallel->cp, kv_heads / parallel->tp, model->heads / kv_heads);
    sim_warn(workload->notes, "there are too few key-value heads for an all-to-all over cp, so "
                              "they are gathered; Megatron refuses this");
    return TRUE;
}

static gboolean check_tensor_parallelism(const SimWorkload *workload, GError **error)
{
    if (workload->parallel.mesh.is_given &&
        workload->parallel.mesh.indivisible == SIM_INDIVISIBLE_PAD)
        return TRUE;
    return check_each(workload, &sim_block_attention, check_split_heads, error) &&
           check_each(workload, &sim_block_mlp, check_split_ffn, error) &&
           check_sequence_parallelism(workload, error);
}

/* A ring cuts the sequence into two chunks for each rank, to balance the causal mask. */
static gboolean check_context_parallelism(SimWorkload *workload, GError **error)
{
    SimParallelism *parallel = &workload->parallel;
    if (parallel->cp == 1)
        return TRUE;
    if (workload->runtime.kernels.attention <= SIM_ATTENTION_FUSED_SOFTMAX &&
        parallel->cp_exchange != SIM_EXCHANGE_ALL_GATHER) {
        sim_warn(workload->notes, "attention that builds the whole score matrix gathers its keys "
                                  "and values over cp, whatever parallel.cp_exchange says");
        parallel->cp_exchange = SIM_EXCHANGE_ALL_GATHER;
    }
    gboolean is_all_to_all = parallel->cp_exchange == SIM_EXCHANGE_ALL_TO_ALL;
    gint64 n_parts = parallel->sequence_parallel ? parallel->tp : 1;
    gint64 multiple = parallel->cp * n_parts * (is_all_to_all || n_parts % 2 == 0 ? 1 : 2);
    if (workload->seq % multiple != 0)
        return sim_settings_refuse(workload->settings, "seq", error,
                                   "parallel.cp of %" PRId64 " needs a multiple of %" PRId64
                                   "; use %" PRId64,
                                   parallel->cp, multiple, sim_round_up(workload->seq, multiple));

    return !is_all_to_all ||
           check_each(workload, &sim_block_attention, check_exchanged_heads, error);
}

static gboolean check_expert_groups(const SimWorkload *workload, GError **error)
{
    const SimTransformerShape *model = &workload->transformer;
    if ((model->expert_groups > 0) != (model->top_groups > 0) ||
        model->top_groups > model->expert_groups)
        return sim_settings_refuse(workload->settings, "model.top_groups", error,
                                   "give both it and model.expert_groups, and no more than those");
    if (model->expert_groups == 0)
        return TRUE;
    return check_divides(workload, "model.expert_groups", model->expert_groups, "model.experts",
                         model->experts, error) &&
           (model->experts / model->expert_groups * model->top_groups >= model->top_k ||
            sim_settings_refuse(workload->settings, "model.top_groups", error,
                                "they have fewer experts than model.top_k; give more"));
}

/* These are Megatron's rules. */
static gboolean check_dispatch(const SimWorkload *workload, GError **error)
{
    const SimRuntime *runtime = &workload->runtime;
    const SimRouting *moe = &runtime->moe;
    const SimSettings *settings = workload->settings;
    gboolean pads = moe->pad_to_capacity && workload->transformer.capacity_factor > 0;
    gint64 n_counted = 0;
    for (guint i = 0; moe->expert_tokens != NULL && i < moe->expert_tokens->len; i++)
        n_counted |= g_array_index(moe->expert_tokens, gint64, i);
    if (moe->expert_tokens != NULL &&
        (moe->expert_tokens->len != workload->transformer.experts || n_counted == 0 ||
         sim_settings_is_given(settings, "moe.imbalance")))
        return sim_settings_refuse(settings, "moe.expert_tokens", error,
                                   "give a count for each of the %" PRId64
                                   " experts, not all 0, and no moe.imbalance",
                                   workload->transformer.experts);
    if (moe->is_balanced && sim_settings_is_given(settings, "moe.balanced") &&
        (moe->imbalance > 1 || moe->expert_tokens != NULL))
        return sim_settings_refuse(settings, "moe.balanced", error,
                                   "forces even routing; remove it, or the imbalance");
    if ((runtime->cuda_graphs & SIM_GRAPH_STEP) && !pads &&
        moe->dispatcher != SIM_DISPATCH_HYBRIDEP && runtime->habits.awaits_token_counts)
        return sim_settings_refuse(
            settings, "cuda_graphs", error,
            "a graph of the whole step cannot wait for token counts; set moe.dispatcher to "
            "hybridep, give model.capacity_factor, or name parts such as attn");
    if (sim_deduplicates(moe->dispatcher) && workload->parallel.mesh.is_given)
        return sim_settings_refuse(settings, "moe.dispatcher", error,
                                   "%s is not for a named mesh; use all-to-all",
                                   sim_dispatcher_names[moe->dispatcher]);
    if (moe->overlap &&
        (workload->parallel.ep == 1 || runtime->recompute.mode == SIM_RECOMPUTE_FULL ||
         runtime->habits.sharding_rules != SIM_RULES_TORCH))
        return sim_settings_refuse(settings, "moe.overlap", error,
                                   "needs parallel.ep over 1, no full recomputation, and neither "
                                   "DeepSpeed nor Paddle; change that, or set it to false");
    return TRUE;
}

static gboolean check_experts(const SimWorkload *workload, GError **error)
{
    const SimTransformerShape *model = &workload->transformer;
    const SimParallelism *parallel = &workload->parallel;
    if (model->experts == 0)
        return parallel->ep == 1 ||
               sim_settings_refuse(workload->settings, "parallel.ep", error,
                                   "the model has no experts; set it to 1, or give model.experts");
    if (model->top_k == 0 || model->top_k > model->experts)
        return sim_settings_refuse(workload->settings, "model.top_k", error,
                                   "%s; give the experts that a token goes to, from 1 to %" PRId64,
                                   model->top_k == 0 ? "missing" : "too many", model->experts);
    if (model->expert_layer_offset >= model->expert_layer_period)
        return sim_settings_refuse(workload->settings, "model.expert_layer_offset", error,
                                   "give less than model.expert_layer_period (%" PRId64 ")",
                                   model->expert_layer_period);
    if (parallel->tp > 1 && !parallel->sequence_parallel)
        return sim_settings_refuse(workload->settings, "parallel.sequence_parallel", error,
                                   "experts need it with tp, as in Megatron; set it to true");
    double most = MIN((double)parallel->ep, (double)model->experts / (double)model->top_k);
    if (parallel->ep > 1 && workload->runtime.moe.imbalance > most)
        return sim_settings_refuse(
            workload->settings, "moe.imbalance", error,
            "no rank can have over %g times the mean; give no more than that", most);
    gint64 n_ranks = parallel->dp * parallel->cp * parallel->tp;
    return check_expert_groups(workload, error) && check_dispatch(workload, error) &&
           check_divides(workload, "parallel.tp", parallel->tp, "model.shared_expert_ffn",
                         model->shared_expert_ffn, error) &&
           check_divides(workload, "parallel.ep", parallel->ep, "model.experts", model->experts,
                         error) &&
           check_divides(workload, "parallel.ep", parallel->ep, "dp x cp x tp", n_ranks, error) &&
           check_divides(workload, "parallel.expert_tp", parallel->expert_tp, "dp x cp x tp / ep",
                         n_ranks / parallel->ep, error) &&
           check_divides(workload, "parallel.expert_tp", parallel->expert_tp, "model.expert_ffn",
                         model->expert_ffn, error);
}

static gboolean check_sharding(const SimWorkload *workload, GError **error)
{
    const SimParallelism *parallel = &workload->parallel;
    return check_divides(workload, "parallel.shard", parallel->shard,
                         parallel->cp > 1 ? "dp x cp" : "parallel.dp", parallel->dp * parallel->cp,
                         error) &&
           check_divides(workload, "zero_optimization.zero_hpz_partition_size",
                         parallel->zero == 3
                             ? workload->runtime.zero_optimization.zero_hpz_partition_size
                             : 1,
                         "the sharding group", parallel->shard, error) &&
           check_divides(workload, "fsdp.reshard_after_forward",
                         MAX(workload->runtime.fsdp.reshard_after_forward, 1), "the sharding group",
                         parallel->shard, error);
}

static gboolean check_recompute(const SimWorkload *workload, GError **error)
{
    const SimRecompute *recompute = &workload->runtime.recompute;
    const char *key = "recompute.group";
    if ((recompute->modules | recompute->offload_modules) != 0 &&
        recompute->mode != SIM_RECOMPUTE_MODULES)
        return sim_settings_refuse(
            workload->settings,
            recompute->modules != 0 ? "recompute.modules" : "recompute.offload_modules", error,
            "does not go with recompute.every, layers, group, keep or offload; keep one");
    if (recompute->group == 1)
        return TRUE;
    if (recompute->mode != SIM_RECOMPUTE_FULL || recompute->every > 1 || recompute->layers > 0)
        return sim_settings_refuse(workload->settings, key, error,
                                   "goes with no other key of recompute; keep one");
    return workload->parallel.zero < 3 ||
           sim_settings_refuse(workload->settings, key, error,
                               "groups of layers are not modelled with zero 3; set it to 1");
}

static gboolean check_limits(const SimWorkload *workload, GError **error)
{
    const SimTransformerShape *model = &workload->transformer;
    const SimParallelism *parallel = &workload->parallel;
    if ((double)(parallel->dp * parallel->tp) * (double)(parallel->pp * parallel->cp) >
        SIM_MAX_DEVICES)
        return sim_settings_refuse(workload->settings, "parallel.dp", error,
                                   "dp x tp x pp x cp is over the limit of %d devices; lower one",
                                   SIM_MAX_DEVICES);

    double width = (double)MAX(MAX(model->hidden, model->ffn),
                               MAX(model->vocab, model->heads * model->head_dim));
    width = MAX(width, (double)model->experts * (double)model->expert_ffn +
                           (double)model->shared_expert_ffn);
    width =
        MAX(width, (double)model->heads * (double)MAX(model->mla.v_dim, model->head_dim) *
                       (double)MAX(MAX(model->mla.q_rank, model->mla.kv_rank) / model->hidden, 1));
    if (8 * (double)model->layers * (double)model->hidden * width > max_elements)
        return sim_settings_refuse(
            workload->settings, "model.hidden", error,
            "the model is over the limit of about 1e15 parameters; check its shape");
    width = MAX(width, (double)(model->experts * model->hidden));
    if (workload->runtime.kernels.attention <= SIM_ATTENTION_FUSED_SOFTMAX)
        width = MAX(width, (double)(model->heads * workload->seq));
    if ((double)(parallel->dp * parallel->micro_batch) * (double)workload->seq * width >
            1e3 * max_elements ||
        (double)parallel->micro_batch * (double)workload->seq * width > max_elements)
        return sim_settings_refuse(
            workload->settings, "seq", error,
            "an activation is over the limit of 1e15 elements; lower seq or micro_batch");

    gint64 n_microbatches = parallel->global_batch / (parallel->dp * parallel->micro_batch);
    if ((double)(n_microbatches * (model->layers + 2)) > max_layer_passes)
        return sim_settings_refuse(
            workload->settings, "global_batch", error,
            "%" PRId64 " micro-batches of %" PRId64
            " layers, an embedding and a head are over the limit of two million "
            "layer passes; lower it, or raise micro_batch or parallel.dp",
            n_microbatches, model->layers);
    return TRUE;
}

gboolean sim_check_consistency(SimWorkload *workload, GError **error)
{
    if (!check_model(workload, error) || !check_batch(workload, error) ||
        !check_limits(workload, error) || !check_tensor_parallelism(workload, error) ||
        !check_context_parallelism(workload, error) || !check_experts(workload, error) ||
        !check_sharding(workload, error) || !check_recompute(workload, error) ||
        !sim_check_framework_rules(workload, error))
        return FALSE;
    sim_note_unused_settings(workload);
    return TRUE;
}

gboolean sim_training_check(const SimWorkload *workload, GError **error)
{
    const SimSettings *settings = workload->settings;
    const SimTraining *training = &workload->training;
    if (!sim_settings_is_given(settings, "training"))
        return TRUE;
    if (training->tokens == 0)
        return sim_settings_refuse(settings, "training.tokens", error,
                                   "missing, and the other training keys need it; add the length "
                                   "of the run, such as 15e12");
    if (training->checkpoint_bytes_per_s == 0 &&
        (training->failure_rate > 0 || training->checkpoint_interval_s > 0))
        return sim_settings_refuse(
            settings, "training.checkpoint_bandwidth", error,
            "missing, and a run with failures or checkpoints needs it; add a rate such as 100GB/s");
    if (training->failure_rate == 0)
        sim_note(workload->notes, "the run never fails%s; set training.failure_rate",
                 training->restart_s > 0 ? ", so training.restart_time has no effect" : "");
    else if (!sim_settings_is_given(settings, "training.restart_time"))
        sim_note(workload->notes,
                 "after a failure the job reads its checkpoint at once; set "
                 "training.restart_time to what finding and replacing a node takes");
    return TRUE;
}
