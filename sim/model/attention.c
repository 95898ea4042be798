#include "model/attention.h"

#include <math.h>

#include "core/job/documents.h"
#include "core/job/precision.h"
#include "model/linear.h"

enum { BATCH, SEQ, KV_HEADS, GROUP }; /* the dimensions of queries */

/* pairs = w (2 seq + 1 - w) / 2 */
gint64 sim_window_with_pairs(gint64 seq, double pairs)
{
    double span = 2 * (double)seq + 1;
    return CLAMP(llround((span - sqrt(MAX(span * span - 8 * pairs, 0))) / 2), 1, seq);
}

static gint64 window_of(const SimAttention *attention)
{
    gint64 seq = attention->q->shape.dims[SEQ].extent;
    if (attention->pairs > 0)
        return sim_window_with_pairs(seq, attention->pairs);
    return attention->window > 0 ? MIN(attention->window, seq) : seq;
}

/* A multiplication and an addition for each element of @operand's width and each pair that the
 * mask leaves. */
static double count_flops(const SimRecorder *rec, const SimAttention *attention,
                          const SimTensor *operand)
{
    const SimDim *q = attention->q->shape.dims;
    double pairs =
        attention->is_unmasked ? (double)q[SEQ].extent * (double)operand->shape.dims[SEQ].extent
        : attention->pairs > 0 ? attention->pairs
                               : sim_attention_pairs(q[SEQ].extent, window_of(attention));
    if (!attention->is_unmasked && rec->document_length > 0)
        pairs = sim_packed_pairs(q[SEQ].extent, window_of(attention), rec->document_length);
    return 2 * pairs * (double)(q[BATCH].extent * q[KV_HEADS].extent * q[GROUP].extent) *
           (double)sim_columns(operand);
}

static SimNode *add_node(SimRecorder *rec, const SimAttention *attention, SimNodeKind kind,
                         const char *name)
{
    return sim_add_node(rec, kind, sim_join_name(attention->prefix, name));
}

/* What masks the scores, or is added to them. */
static void read_score_parameters(SimRecorder *rec, const SimAttention *attention)
{
    const SimDim *q = attention->q->shape.dims;
    sim_read(rec, attention->selection);
    if (attention->entries != NULL)
        sim_read_renamed(rec, attention->entries, SEQ, "entries");
    if (attention->has_sinks)
        sim_read_parameter(rec, "", "sinks", SIM_SHAPE(q[KV_HEADS], q[GROUP]));
    if (attention->relative_positions > 0)
        sim_read_parameter(
            rec, "", "positions",
            SIM_SHAPE(sim_whole("buckets", attention->relative_positions), q[KV_HEADS], q[GROUP]));
}

static SimTensor *write_result(SimRecorder *rec, const SimAttention *attention)
{
    return sim_write(rec, sim_with_last_dim(attention->q->shape, sim_last_dim(attention->v)),
                     rec->dtype);
}

/* In fp8, the casts of the queries, keys and values are saved in their place. */
static SimTensor *attention_input(SimRecorder *rec, SimTensor *x)
{
    return sim_has_fp8_part(rec->runtime, SIM_FP8_ATTENTION)
               ? sim_quantize(rec, sim_join_name(x->name, "_cast"), x, SIM_FP8)
               : x;
}

/* FlashAttention saves each query's log-sum-exp in place of its scores. PyTorch's own kernel has no
 * TF32. */
static SimTensor *attend_fused(SimRecorder *rec, const SimAttention *attention)
{
    const SimDim *q = attention->q->shape.dims;
    SimTensor *queries = attention_input(rec, attention->q);
    SimTensor *keys = attention_input(rec, attention->k);
    SimTensor *values = attention_input(rec, attention->v);
    SimNode *node = add_node(rec, attention, SIM_NODE_ATTENTION, "attention");
    node->dtype = queries->dtype == SIM_FP8 ? SIM_FP8
                  : rec->runtime->is_eager  ? rec->dtype
                                            : sim_wide_matmul_dtype(rec);
    node->window = window_of(attention);
    node->is_unmasked = attention->is_unmasked;
    node->document_length = attention->is_unmasked ? 0 : rec->document_length;
    node->flops =
        count_flops(rec, attention, attention->k) + count_flops(rec, attention, attention->v);
    sim_read(rec, queries);
    sim_read_renamed(rec, keys, SEQ, "keys");
    sim_read_renamed(rec, values, SEQ, "keys");
    read_score_parameters(rec, attention);
    SimTensor *result = write_result(rec, attention);
    SimTensor *log_sums =
        sim_save(rec, ".lse", SIM_SHAPE(q[BATCH], q[KV_HEADS], q[GROUP], q[SEQ]), SIM_FP32);
    if (log_sums != NULL) {
        log_sums->keep_tag = SIM_KEEP_ATTENTION;
        log_sums->is_in_attention = TRUE;
    }
    return result;
}

static void start_product(SimRecorder *rec, const SimAttention *attention, const char *name,
                          SimTensor *left, SimTensor *right)
{
    SimNode *node = add_node(rec, attention, SIM_NODE_EINSUM, name);
    node->dtype = sim_wide_matmul_dtype(rec);
    node->flops = count_flops(rec, attention, right);
    sim_read(rec, left);
    sim_read_renamed(rec, right, SEQ, "keys");
}

static SimTensor *attend_by_scores(SimRecorder *rec, const SimAttention *attention)
{
    const SimDim *q = attention->q->shape.dims;
    SimDim keys = sim_whole("keys", attention->k->shape.dims[SEQ].extent);
    start_product(rec, attention, "scores", attention->q, attention->k);
    SimTensor *scores =
        sim_write(rec, SIM_SHAPE(q[BATCH], q[KV_HEADS], q[GROUP], q[SEQ], keys), rec->dtype);
    guint first_tensor = scores->index;
    if (attention->bias != NULL)
        scores = sim_add(rec, "bias_scores", scores, attention->bias);
    else if (rec->runtime->is_eager && rec->runtime->kernels.attention == SIM_ATTENTION_UNFUSED)
        scores = sim_map(rec, "scale_scores", scores);
    if (attention->has_alibi) /* which a fused kernel works out as it goes */
        scores = sim_map(rec, "alibi", scores);

    add_node(rec, attention, SIM_NODE_SOFTMAX, "softmax")->window =
        attention->is_unmasked ? 0 : q[SEQ].extent;
    sim_read(rec, scores);
    read_score_parameters(rec, attention);
    SimTensor *weights = sim_write(rec, scores->shape, rec->dtype);
    if (attention->has_dropout)
        weights = sim_dropout(rec, sim_join_name(attention->prefix, "softmax_dropout"), weights);
    for (guint i = first_tensor; i < rec->graph->tensors->len; i++)
        sim_graph_tensor(rec->graph, i)->is_in_attention = TRUE;

    start_product(rec, attention, "attention", weights, attention->v);
    return write_result(rec, attention);
}

SimTensor *sim_attend(SimRecorder *rec, const SimAttention *attention)
{
    sim_hold(rec, attention->q)->keep_tag = SIM_KEEP_Q;
    sim_hold(rec, attention->k)->keep_tag = SIM_KEEP_K;
    sim_hold(rec, attention->v)->keep_tag = SIM_KEEP_V;
    gboolean is_fused =
        attention->bias == NULL && rec->runtime->kernels.attention > SIM_ATTENTION_FUSED_SOFTMAX;
    SimTensor *result = (is_fused ? attend_fused : attend_by_scores)(rec, attention);
    result->keep_tag = SIM_KEEP_ATTENTION;
    return result;
}

SimTensor *sim_attend_matrices(SimRecorder *rec, gint64 batch, gint64 heads, SimTensor *const *qkv,
                               SimAttention attention)
{
    SimDim samples = sim_whole("batch", batch);
    SimDim kv_heads = sim_whole("kv_heads", heads);
    SimDim queries = sim_whole("seq", sim_divide_up(sim_rows(qkv[0]), batch));
    SimDim keys = sim_whole("seq", sim_divide_up(sim_rows(qkv[1]), batch));
    gint64 width = MAX(sim_columns(qkv[0]) / heads, 1);
    attention.prefix = "";
    attention.q = sim_view(
        rec, qkv[0],
        SIM_SHAPE(samples, queries, kv_heads, sim_whole("group", 1), sim_whole("head_dim", width)));
    attention.k =
        sim_view(rec, qkv[1], SIM_SHAPE(samples, keys, kv_heads, sim_whole("head_dim", width)));
    attention.v =
        sim_view(rec, qkv[2], SIM_SHAPE(samples, keys, kv_heads, sim_whole("value_dim", width)));
    return sim_view(rec, sim_attend(rec, &attention), sim_matrix(sim_rows(qkv[0]), heads * width));
}

SimTensor *sim_rotate(SimRecorder *rec, const char *name, SimTensor *x, SimTensor *cosines,
                      SimTensor *sines)
{
    if (cosines == NULL)
        return sim_apply(rec, SIM_NODE_ROTARY, name, x, NULL);
    SimTensor *half = sim_view(rec, x, sim_matrix(sim_rows(x), MAX(sim_columns(x) / 2, 1)));
    SimTensor *turned = sim_apply_as(rec, SIM_NODE_CONCAT, "rotary_join", x->shape,
                                     sim_map(rec, "rotary_negate", half), half);
    SimTensor *first = sim_multiply(rec, "rotary_cos", sim_cast(rec, x, cosines->dtype), cosines);
    SimTensor *second = sim_multiply(rec, "rotary_sin", sim_cast(rec, turned, sines->dtype), sines);
    return sim_cast(rec, sim_add(rec, "rotary_sum", first, second), x->dtype);
}
