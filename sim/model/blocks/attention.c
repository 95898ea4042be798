/* An attention block: its projections, plain or latent, its key-value cache, and its output. */
#include "model/attention.h"
#include "model/blocks/blocks.h"
#include "model/blocks/indexer.h"
#include "model/linear.h"

enum { STREAM, MEMORY, COSINES, SINES }; /* its inputs */

typedef struct {
    SimRecorder *rec;
    const SimAttentionBlock *block;
    SimTensor *const *inputs;
    SimAttention core;
    SimTensor *gate;         /* of the output, or NULL */
    SimTensor *query_source; /* the input of the queries' last projection */
    SimDim batch, seq, kv_heads, group, head_dim, value_dim;
} Attention;

static const char *named(const Attention *attention, const char *name)
{
    return sim_join_name(attention->core.prefix, name);
}

static SimTensor *project(const Attention *attention, SimTensor *x, SimLinear linear)
{
    linear.has_bias = attention->block->qkv_bias &&
                      !(attention->block->lacks_key_bias && g_str_equal(linear.name, "k"));
    linear.name = named(attention, linear.name);
    return sim_projection(attention->rec, x, linear, attention->rec->runtime->kernels.fused_qkv);
}

static SimTensor *normalise(const Attention *a, const char *name, const char *module, SimTensor *x)
{
    return sim_norm(a->rec, x, (SimNorm){named(a, name), module, .kind = a->block->norm});
}

static SimTensor *rotate(const Attention *a, const char *name, SimTensor *x)
{
    return sim_rotate(a->rec, name, x, a->inputs[COSINES], a->inputs[SINES]);
}

static SimShape query_shape(const Attention *a)
{
    return SIM_SHAPE(a->batch, a->seq, a->kv_heads, a->group, a->head_dim);
}

/* Of the keys or the values that come from @source. */
static SimShape key_shape(const Attention *a, const SimTensor *source, SimDim width)
{
    return SIM_SHAPE(a->batch, sim_dim_as(source->shape.dims[1], SIM_DIM_SEQ), a->kv_heads, width);
}

/* A norm over all heads of a token needs a sum from each tp rank. */
static SimTensor *normalise_heads(const Attention *a, const char *name, SimTensor *x)
{
    SimRecorder *rec = a->rec;
    if (a->block->qk_norm_kind == SIM_QK_NORM_HEAD)
        return normalise(a, name, name, x);
    sim_add_node(rec, SIM_NODE_RMS_NORM, named(a, name));
    sim_read(rec, x);
    if (a->block->qk_norm_kind == SIM_QK_NORM_UNWEIGHTED)
        return sim_write(rec, x->shape, x->dtype);
    SimShape heads = {0};
    for (guint dim = 2; dim < x->shape.rank; dim++)
        heads.dims[heads.rank++] = x->shape.dims[dim];
    sim_read_parameter(rec, name, "weight", heads);
    SimTensor *y = sim_write(rec, x->shape, x->dtype);
    sim_save(rec, ".squares", SIM_SHAPE(x->shape.dims[0], x->shape.dims[1]), SIM_FP32);
    return y;
}

static SimShape output_shape(const Attention *a)
{
    return sim_with_last_dim(query_shape(a), a->value_dim);
}

static void project_heads(Attention *a, SimTensor *x)
{
    SimAttention *core = &a->core;
    SimTensor *memory = a->inputs[MEMORY];
    core->q = project(a, x, (SimLinear){"q", "q_proj", .shape = query_shape(a)});
    if (a->block->output_gate)
        a->gate =
            project(a, x, (SimLinear){"q_gate", "q_proj", output_shape(a), .joins_previous = TRUE});
    x = memory != NULL ? sim_matmul_input(a->rec, "encoder_cast", memory) : x;
    core->k = project(
        a, x,
        (SimLinear){"k", "k_proj", key_shape(a, x, a->head_dim), .joins_previous = memory == NULL});
    SimShape values = key_shape(a, x, a->value_dim);
    core->v = a->block->keys_are_values
                  ? sim_view(a->rec, core->k, values)
                  : project(a, x, (SimLinear){"v", "v_proj", values, .joins_previous = TRUE});
    sim_declare(a->rec, "o_proj");
    if (a->block->value_norm)
        core->v = sim_apply(a->rec, SIM_NODE_RMS_NORM, named(a, "v_norm"), core->v, NULL);
    else if (a->block->keys_are_values)
        core->v = sim_map(a->rec, named(a, "v"), core->v);
    if (a->block->qk_norm) {
        core->q = normalise_heads(a, "q_norm", core->q);
        core->k = normalise_heads(a, "k_norm", core->k);
    }
    if (a->block->rotary) {
        core->q = rotate(a, "q_rotary", core->q);
        core->k = rotate(a, "k_rotary", core->k);
    }
}

static SimShape latent_shape(const SimTensor *x, const char *name, gint64 width)
{
    return sim_with_last_dim(x->shape, sim_whole(name, width));
}

/* DeepSeek-V2, section 2.1. Whole heads are rebuilt from the latents. All heads share one rotary
 * key, which is joined to each. The rotations follow all the projections. */
static void project_through_latents(Attention *a, SimTensor *x)
{
    SimRecorder *rec = a->rec;
    const SimLatentShape *mla = &a->block->mla;
    SimTensor *q = x;
    if (mla->q_rank > 0) {
        q = project(
            a, x,
            (SimLinear){"q_down", "q_a_proj", .shape = latent_shape(x, "q_rank", mla->q_rank)});
        q = sim_matmul_input(rec, "q_latent_cast",
                             normalise(a, "q_latent_norm", "q_a_layernorm", q));
        a->query_source = q;
    }
    rec->parts |= SIM_PART_MLA_UP_PROJ;
    q = sim_linear(
        rec, q, (SimLinear){"q", mla->q_rank > 0 ? "q_b_proj" : "q_proj", .shape = query_shape(a)});
    rec->parts &= ~(guint)SIM_PART_MLA_UP_PROJ;

    const char *down = "kv_a_proj_with_mqa";
    SimTensor *latent = project(
        a, x, (SimLinear){"kv_down", down, .shape = latent_shape(x, "kv_rank", mla->kv_rank)});
    SimTensor *rotary_key =
        project(a, x,
                (SimLinear){"k_rope", down, latent_shape(x, "qk_rope_dim", mla->qk_rope_dim),
                            .joins_previous = TRUE});
    latent = sim_matmul_input(rec, "kv_latent_cast",
                              normalise(a, "kv_latent_norm", "kv_a_layernorm", latent));
    rec->parts |= SIM_PART_MLA_UP_PROJ;
    SimShape plain = key_shape(a, x, sim_whole("qk_nope_dim", mla->qk_nope_dim));
    SimTensor *k = sim_linear(rec, latent, (SimLinear){"k", "kv_b_proj", .shape = plain});
    a->core.v = sim_linear(
        rec, latent,
        (SimLinear){"v", "kv_b_proj", key_shape(a, x, a->value_dim), .joins_previous = TRUE});

    SimShape whole = key_shape(a, x, a->head_dim);
    gboolean has_tables = a->inputs[COSINES] != NULL;
    if (has_tables)
        k = sim_apply_as(rec, SIM_NODE_CONCAT, "join_keys", whole, k, rotary_key);
    a->core.q = rotate(a, "q_rotary", q);
    a->core.k = has_tables ? rotate(a, "k_rotary", k)
                           : sim_apply_as(rec, SIM_NODE_ROTARY, "k_rotary", whole, k, rotary_key);
}

/* transformers' DynamicCache copies all that it holds to append a token. It is given its final size
 * at once. Returns the keys or values to attend to. */
static SimTensor *append_to_cache(const Attention *attention, const char *name, SimTensor *x)
{
    SimRecorder *rec = attention->rec;
    SimTensor **cache = sim_cache(rec, name);
    if (cache == NULL)
        return x;
    gint64 window = attention->block->window > 0 ? attention->block->window : G_MAXINT64;
    window = attention->block->chunk > 0 ? attention->block->chunk : window;
    SimShape shape = x->shape;
    if (*cache == NULL) {
        shape.dims[1].extent = MAX(rec->tokens.seq, MIN(rec->tokens.n_final, window));
        *cache = sim_apply_as(rec, SIM_NODE_MAP, "cache", shape, x, NULL);
        return sim_view(rec, *cache, x->shape);
    }
    shape.dims[1].extent = MIN(rec->tokens.n_cached + rec->tokens.seq, window);
    SimTensor *filled = sim_view(rec, *cache, shape);
    return sim_apply_into(rec, SIM_NODE_CONCAT, "cache", filled, x, filled);
}

/* A query sees as many chosen keys as it would in a window of top_k. A new token reads only those
 * of the cache. */
static void choose_keys(Attention *a)
{
    const SimIndexerShape *indexer = &a->block->indexer;
    SimAttention *core = &a->core;
    if (indexer->heads > 0)
        core->selection = sim_index_tokens(a->rec, indexer, a->inputs[STREAM], a->query_source);
    core->window = indexer->top_k;
    for (guint i = 0; i < 2 && a->rec->tokens.n_cached > 0; i++) {
        SimTensor **cached = i == 0 ? &core->k : &core->v;
        SimShape shape = (*cached)->shape;
        shape.dims[1].extent = MIN(shape.dims[1].extent, indexer->top_k);
        *cached = sim_view(a->rec, *cached, shape);
    }
}

/* Each chunk has a causal mask of its own. 0 if there is only one. */
static double count_chunk_pairs(gint64 seq, gint64 chunk)
{
    if (chunk == 0 || chunk >= seq)
        return 0;
    gint64 n_whole = seq / chunk;
    return (double)n_whole * sim_attention_pairs(chunk, chunk) +
           sim_attention_pairs(seq % chunk, chunk);
}

/* transformers' repeat_kv, which attention by scores always needs. */
static void repeat_kv_heads(Attention *a)
{
    const SimRuntime *runtime = a->rec->runtime;
    if (!runtime->is_eager || a->group.extent == 1 ||
        !(runtime->habits.repeats_kv_heads || runtime->kernels.attention == SIM_ATTENTION_UNFUSED))
        return;
    a->kv_heads.extent *= a->group.extent;
    a->group.extent = 1;
    a->core.q = sim_view(a->rec, a->core.q, query_shape(a));
    for (guint i = 0; i < 2; i++) {
        SimTensor **x = i == 0 ? &a->core.k : &a->core.v;
        SimShape shape = (*x)->shape;
        shape.dims[2] = a->kv_heads;
        *x = sim_apply_as(a->rec, SIM_NODE_MAP, "repeat_kv", shape, *x, NULL);
    }
}

static SimTensor *attend(Attention *a)
{
    if (a->block->indexer.top_k > 0)
        choose_keys(a);
    Attention repeated = *a;
    repeat_kv_heads(&repeated);
    SimTensor *x = sim_attend(a->rec, &repeated.core);
    if (repeated.group.extent != a->group.extent)
        x = sim_view(a->rec, x, output_shape(a));
    return a->gate != NULL ? sim_glu(a->rec, named(a, "output_gate"), x, a->gate) : x;
}

/* Key-value heads are repeated where a layout has more ranks to split them over. */
static Attention start(SimRecorder *rec, const SimAttentionBlock *block, SimTensor *const *inputs)
{
    SimDim kv_heads = sim_padded_dim(rec, "kv_heads", block->kv_heads, SIM_DIM_HEADS);
    return (Attention){
        rec,
        block,
        inputs,
        .core = {.prefix = inputs[MEMORY] != NULL ? "cross_" : "",
                 .window = block->window,
                 .is_unmasked = block->is_unmasked || rec->tokens.n_cached > 0,
                 .has_dropout = block->dropout,
                 .has_sinks = block->sinks,
                 .relative_positions = block->relative_positions,
                 .pairs = count_chunk_pairs(inputs[STREAM]->shape.dims[1].extent, block->chunk),
                 .has_alibi = block->alibi},
        .query_source = inputs[STREAM],
        .batch = inputs[STREAM]->shape.dims[0],
        .seq = sim_dim_as(inputs[STREAM]->shape.dims[1], SIM_DIM_SEQ),
        .kv_heads = kv_heads,
        .group = sim_whole("group", sim_divide_up(block->heads, kv_heads.extent)),
        .head_dim = sim_whole("head_dim", block->head_dim),
        .value_dim = sim_whole("value_dim", block->mla.kv_rank > 0 ? block->mla.v_dim
                                            : block->value_dim > 0 ? block->value_dim
                                                                   : block->head_dim),
    };
}

static void forward(SimRecorder *rec, SimBlockCall *call)
{
    const SimAttentionBlock *block = call->shape;
    Attention attention = start(rec, block, call->inputs);
    sim_enter(rec, call->inputs[MEMORY] != NULL ? "encoder_attn" : "self_attn");
    sim_declare(rec, block->sinks ? "sinks" : "");
    rec->parts = SIM_PART_QKV_LINEAR;
    SimTensor *x = sim_matmul_input(rec, named(&attention, "qkv_cast"), call->inputs[STREAM]);
    x->stays_gathered = rec->runtime->habits.keeps_gathered_inputs;
    (block->mla.kv_rank > 0 ? project_through_latents : project_heads)(&attention, x);
    attention.core.k = append_to_cache(&attention, "keys", attention.core.k);
    attention.core.v = append_to_cache(&attention, "values", attention.core.v);

    rec->parts = SIM_PART_CORE_ATTN;
    x = attend(&attention);
    rec->parts = SIM_PART_ATTN_PROJ;
    x = sim_matmul_input(rec, named(&attention, "out_cast"), x);
    x = sim_linear(rec, x,
                   (SimLinear){named(&attention, "out"), "o_proj", call->inputs[STREAM]->shape,
                               .has_bias = block->out_bias});
    x->keep_tag = SIM_KEEP_OUT;
    call->outputs[0] = sim_leave(rec, x);
}

const SimBlockType sim_block_attention = {"attention", forward, sizeof(SimAttentionBlock),
                                          .module = "self_attn"};
