#include "input/consistency.h"

#include <inttypes.h>

#include "core/error.h"

static const double max_elements =
    1e15; /* in a tensor or a model: byte counts stay within 63 bits */
static const double max_layer_passes = 2e6;

/* The divisors of @total on either side of @value, as "16 or 32". */
static char *nearest_divisors(gint64 total, gint64 value)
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
    if (above == G_MAXINT64)
        return g_strdup_printf("%" PRId64, below);
    return g_strdup_printf("%" PRId64 " or %" PRId64, below, above);
}

static gboolean check_divides(const SimWorkload *workload, const char *key, gint64 value,
                              const char *total_key, gint64 total, GError **error)
{
    if (total % value == 0)
        return TRUE;
    g_autofree char *nearest = nearest_divisors(total, value);
    return sim_settings_refuse(workload->settings, key, error,
                               "%" PRId64 " does not divide %s (%" PRId64
                               "); the nearest that would is %s",
                               value, total_key, total, nearest);
}

static gboolean check_batch(const SimWorkload *workload, GError **error)
{
    gint64 batch = workload->global_batch;
    gint64 round = workload->parallel.dp * workload->micro_batch;
    if (batch % round == 0)
        return TRUE;

    g_autoptr(GString) remedy = g_string_new("use global_batch ");
    if (batch > round)
        g_string_append_printf(remedy, "%" PRId64 " or ", batch / round * round);
    g_string_append_printf(remedy, "%" PRId64, (batch / round + 1) * round);
    if (batch % workload->micro_batch == 0) {
        g_autofree char *nearest =
            nearest_divisors(batch / workload->micro_batch, workload->parallel.dp);
        g_string_append_printf(remedy, ", or parallel.dp %s", nearest);
    }
    if (batch % workload->parallel.dp == 0) {
        g_autofree char *nearest =
            nearest_divisors(batch / workload->parallel.dp, workload->micro_batch);
        g_string_append_printf(remedy, ", or micro_batch %s", nearest);
    }
    return sim_settings_refuse(workload->settings, "global_batch", error,
                               "%" PRId64
                               " is not a multiple of parallel.dp x micro_batch (%" PRId64
                               " x %" PRId64 "); %s",
                               batch, workload->parallel.dp, workload->micro_batch, remedy->str);
}

static gboolean check_model(const SimWorkload *workload, GError **error)
{
    const SimTransformerShape *model = &workload->model;
    if (model->head_dim == 0)
        return sim_settings_refuse(workload->settings, "model.heads", error,
                                   "%" PRId64 " does not divide model.hidden (%" PRId64
                                   "); give model.head_dim",
                                   model->heads, model->hidden);
    if (model->learned_positions > 0 && workload->seq > model->learned_positions)
        sim_note(workload->notes, "seq is longer than the model's %" PRId64 " learned positions",
                 model->learned_positions);
    if (workload->grad_dtype == SIM_TF32 || workload->grad_dtype == SIM_FP8)
        return sim_settings_refuse(workload->settings, "grad_dtype", error,
                                   "%s is only for matmuls; use fp32, bf16 or fp16",
                                   sim_dtype_names[workload->grad_dtype]);
    return check_divides(workload, "model.kv_heads", model->kv_heads, "model.heads", model->heads,
                         error);
}

static gboolean check_sequence_parallelism(const SimWorkload *workload, GError **error)
{
    gint64 tp = workload->parallel.tp;
    if (!workload->parallel.sequence_parallel || workload->seq % tp == 0)
        return TRUE;
    return sim_settings_refuse(workload->settings, "seq", error,
                               "sequence parallelism needs a multiple of parallel.tp (%" PRId64
                               "); use %" PRId64 ", or set parallel.sequence_parallel to false",
                               tp, (workload->seq / tp + 1) * tp);
}

static gboolean check_tensor_parallelism(const SimWorkload *workload, GError **error)
{
    const SimTransformerShape *model = &workload->model;
    const char *key = "parallel.tp";
    gint64 tp = workload->parallel.tp;
    gboolean repeats_kv_heads = tp > model->kv_heads && tp % model->kv_heads == 0;
    if (repeats_kv_heads)
        sim_note(workload->notes, "tp exceeds kv_heads, so each rank has a copy of one key-value "
                                  "head; keeping the copies "
                                  "equal is not modelled");
    return check_divides(workload, key, tp, "model.heads", model->heads, error) &&
           (repeats_kv_heads ||
            check_divides(workload, key, tp, "model.kv_heads", model->kv_heads, error)) &&
           check_divides(workload, key, tp, "model.ffn", model->ffn, error) &&
           check_sequence_parallelism(workload, error);
}

static gboolean check_sharding(const SimWorkload *workload, GError **error)
{
    const SimParallelism *parallel = &workload->parallel;
    return check_divides(workload, "parallel.shard", parallel->shard, "parallel.dp", parallel->dp,
                         error) &&
           check_divides(workload, "fsdp.reshard_after_forward",
                         MAX(workload->fsdp.reshard_after_forward, 1), "the sharding group",
                         parallel->shard, error);
}

static gboolean check_limits(const SimWorkload *workload, GError **error)
{
    const SimTransformerShape *model = &workload->model;
    const SimParallelism *parallel = &workload->parallel;
    if (parallel->dp * parallel->tp * parallel->pp > SIM_MAX_DEVICES)
        return sim_settings_refuse(workload->settings, "parallel.dp", error,
                                   "dp x tp x pp is over the limit of %d devices; lower one",
                                   SIM_MAX_DEVICES);

    double width = (double)MAX(MAX(model->hidden, model->ffn),
                               MAX(model->vocab, model->heads * model->head_dim));
    if (8 * (double)model->layers * (double)model->hidden * width > max_elements)
        return sim_settings_refuse(
            workload->settings, "model.hidden", error,
            "the model is over the limit of about 1e15 parameters; check its shape");
    if (workload->kernels.attention <= SIM_ATTENTION_FUSED_SOFTMAX)
        width = MAX(width, (double)(model->heads * workload->seq));
    if ((double)(parallel->dp * workload->micro_batch) * (double)workload->seq * width >
            1e3 * max_elements ||
        (double)workload->micro_batch * (double)workload->seq * width > max_elements)
        return sim_settings_refuse(
            workload->settings, "seq", error,
            "an activation is over the limit of 1e15 elements; lower seq or micro_batch");

    gint64 n_microbatches = workload->global_batch / (parallel->dp * workload->micro_batch);
    if ((double)(n_microbatches * (model->layers + 2)) > max_layer_passes)
        return sim_settings_refuse(workload->settings, "global_batch", error,
                                   "%" PRId64 " micro-batches of %" PRId64
                                   " layers are over the limit of two million "
                                   "layer passes; lower it, or raise micro_batch or parallel.dp",
                                   n_microbatches, model->layers);
    return TRUE;
}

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
    note_unless(workload, parallel->tp > 1 || !workload->overlap.tp, "overlap.tp", "with tp 1");
    note_unless(workload, parallel->tp > 1 || !parallel->sequence_parallel,
                "parallel.sequence_parallel", "with tp 1");
    note_unless(workload, parallel->pp > 1 || !workload->overlap.pp, "overlap.pp", "with pp 1");
    note_unless(workload, parallel->pp > 1, "parallel.embedding_is_layer", "with pp 1");
    note_unless(workload, parallel->shard > 1 || parallel->zero == 0, "parallel.zero",
                "where a sharding group is one rank");
    note_unless(workload, parallel->shard < parallel->dp, "fsdp.replica_sync",
                "where all of dp is one sharding group");
    note_unless(workload, workload->recompute.every <= workload->model.layers, "recompute.every",
                "above the number of layers");
}

static void note_idle_settings(const SimWorkload *workload)
{
    gint64 zero = workload->parallel.zero;
    note_unless(workload, zero > 0, "parallel.shard", "with zero 0");
    note_unless(workload, zero < 2, "buckets", "with zero 2 or 3, where each layer is a bucket");
    note_unless(workload, zero >= 2 || workload->overlap.dp, "buckets",
                "without overlap.dp, where each chunk is one bucket");
    note_unless(workload, !sim_settings_is_given(workload->settings, "buckets.size"),
                "buckets.size_per_rank", "beside buckets.size");
    note_unless(workload, zero >= 2, "fsdp", "with zero 0 or 1");
    note_unless(workload, zero != 2, "fsdp.prefetch", "with zero 2");
    note_unless(workload, zero != 2, "fsdp.reshard_after_forward", "with zero 2");
    note_unless(workload, zero != 2, "fsdp.fp32_shards", "with zero 2");
    note_unless(workload, workload->overlap.dp, "fsdp.prefetch", "without overlap.dp");
    note_unless(workload, workload->model.sliding_window > 0, "model.sliding_layer_fraction",
                "without model.sliding_window");
    note_unless(workload,
                workload->kernels.attention > SIM_ATTENTION_FUSED_SOFTMAX ||
                    workload->model.sliding_window == 0,
                "model.sliding_window", "on attention that builds the whole score matrix");
    note_unless(workload, workload->model.norm == SIM_NORM_RMS || workload->kernels.fused_norm,
                "kernels.fused_norm", "on layer norms, which are always one kernel");
}

gboolean sim_check_consistency(SimWorkload *workload, GError **error)
{
    if (!check_model(workload, error) || !check_batch(workload, error) ||
        !check_limits(workload, error) || !check_tensor_parallelism(workload, error) ||
        !check_sharding(workload, error))
        return FALSE;
    note_idle_layout(workload);
    note_idle_settings(workload);
    return TRUE;
}
