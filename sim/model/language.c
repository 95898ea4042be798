/* A language model of transformers: one forward pass, or generate(). Modules have Llama's names,
 * or GPT-2's outer ones where positions are learned. */
#include <inttypes.h>
#include <math.h>

#include "core/integers.h"
#include "core/units.h"
#include "model/networks.h"

typedef struct {
    const char *embedding, *layers, *norm;
} Names;

static const Names llama_names = {"model.embed_tokens", "model.layers", "model.norm"};
static const Names gpt2_names = {"transformer.wte", "transformer.h", "transformer.ln_f"};

typedef struct {
    SimNetwork *net;
    const SimTransformerShape *shape;
    gint64 batch;
    gint64 n_keys, max_keys; /* in this call, and in the last */
    SimActivation cosines, sines;
    SimActivation *caches; /* keys and values, by layer */
} Decoder;

static SimActivation norm(const Decoder *decoder, const char *path, SimActivation x, gint64 width)
{
    if (decoder->shape->norm == SIM_NORM_RMS)
        return sim_eager_rms_norm(decoder->net, path, x, width);
    SimActivation normed =
        sim_eager_layer_norm(decoder->net, path, sim_view(x, x.rows * (x.columns / width), width));
    return sim_view(normed, x.rows, x.columns);
}

static void project_heads(const Decoder *decoder, SimActivation x, SimActivation *qkv)
{
    const SimTransformerShape *shape = decoder->shape;
    SimNetwork *net = decoder->net;
    for (guint i = 0; i < 3; i++)
        qkv[i] = sim_eager_linear(net, (const char *[]){"q_proj", "k_proj", "v_proj"}[i], x,
                                  (i == 0 ? shape->heads : shape->kv_heads) * shape->head_dim,
                                  shape->qkv_bias);
    sim_net_declare(net, "o_proj");
    for (guint i = 0; shape->qk_norm && i < 2; i++)
        qkv[i] = norm(decoder, i == 0 ? "q_norm" : "k_norm", qkv[i], shape->head_dim);
}

/* DeepSeek-V2, section 2.1. Whole heads are rebuilt from the latents, and cached. */
static void project_through_latents(const Decoder *decoder, SimActivation x, SimActivation *qkv)
{
    const SimTransformerShape *shape = decoder->shape;
    const SimLatentShape *mla = &shape->mla;
    SimNetwork *net = decoder->net;
    SimActivation q = x;
    if (mla->q_rank > 0)
        q = norm(decoder, "q_a_layernorm",
                 sim_eager_linear(net, "q_a_proj", x, mla->q_rank, shape->qkv_bias), mla->q_rank);
    qkv[0] = sim_eager_linear(net, mla->q_rank > 0 ? "q_b_proj" : "q_proj", q,
                              shape->heads * shape->head_dim, FALSE);
    SimActivation latent = sim_eager_linear(net, "kv_a_proj_with_mqa", x,
                                            mla->kv_rank + mla->qk_rope_dim, shape->qkv_bias);
    SimActivation kv =
        norm(decoder, "kv_a_layernorm", sim_view(latent, x.rows, mla->kv_rank), mla->kv_rank);
    kv = sim_eager_linear(net, "kv_b_proj", kv, shape->heads * (mla->qk_nope_dim + mla->v_dim),
                          FALSE);
    qkv[1] = sim_eager_gather(net, "join_keys", x.rows, qkv[0].columns,
                              sim_view(kv, x.rows, shape->heads * mla->qk_nope_dim), latent);
    qkv[2] = sim_view(kv, x.rows, shape->heads * mla->v_dim);
}

static gint64 window_of(const Decoder *decoder, gint64 layer)
{
    return sim_layer_has_window(decoder->shape, layer) ? decoder->shape->sliding_window
                                                       : G_MAXINT64;
}

/* A DynamicCache copies all that it holds to append a token. It is given its final size at once. */
static SimActivation append_to_cache(const Decoder *decoder, SimActivation *cache, SimActivation x,
                                     gint64 window)
{
    if (cache->value == 0) {
        *cache = sim_eager_gather(decoder->net, "cache",
                                  MAX(x.rows, decoder->batch * MIN(decoder->max_keys, window)),
                                  x.columns, x, SIM_NONE);
        return sim_view(*cache, x.rows, x.columns);
    }
    SimActivation filled =
        sim_view(*cache, decoder->batch * MIN(decoder->n_keys, window), x.columns);
    return sim_eager_into(decoder->net, "cache", SIM_FUNCTION_COPY, filled, x, filled);
}

static SimActivation attend(const Decoder *decoder, gint64 layer, SimActivation x)
{
    const SimTransformerShape *shape = decoder->shape;
    SimNetwork *net = decoder->net;
    SimModule *module = sim_net_enter(net, "self_attn");
    if (shape->attention_sinks)
        sim_net_tensor(net, module, "sinks", SIM_MODULE_PARAMETER, shape->heads, 1);
    SimActivation qkv[3];
    (shape->mla.kv_rank > 0 ? project_through_latents : project_heads)(decoder, x, qkv);
    for (guint i = 0; decoder->cosines.value != 0 && i < 2; i++)
        qkv[i] = sim_eager_rotary(net, qkv[i], decoder->cosines, decoder->sines);

    gint64 window = window_of(decoder, layer);
    for (guint i = 1; i < 3; i++)
        qkv[i] = append_to_cache(decoder, &decoder->caches[2 * layer + i - 1], qkv[i], window);
    gint64 seq = x.rows / decoder->batch;
    SimAttentionShape heads = {decoder->batch,
                               shape->heads,
                               shape->kv_heads,
                               seq,
                               shape->head_dim,
                               MIN(window, seq),
                               .n_unmasked_keys =
                                   seq < decoder->n_keys ? MIN(decoder->n_keys, window) : 0,
                               .value_dim = shape->mla.v_dim};
    x = sim_eager_attention(net, heads, qkv, SIM_NONE);
    return sim_net_leave(net, sim_eager_linear(net, "o_proj", x, shape->hidden, shape->out_bias));
}

static SimActivation feed_forward(const Decoder *decoder, const char *path, SimActivation x,
                                  gint64 ffn)
{
    const SimTransformerShape *shape = decoder->shape;
    SimNetwork *net = decoder->net;
    sim_net_enter(net, "%s", path);
    SimActivation y = sim_eager_activate(
        net, "activate",
        sim_eager_linear(net, shape->gated ? "gate_proj" : "up_proj", x, ffn, shape->mlp_bias));
    if (shape->gated)
        y = sim_eager_combine(net, "gate", y,
                              sim_eager_linear(net, "up_proj", x, ffn, shape->mlp_bias));
    return sim_net_leave(net,
                         sim_eager_linear(net, "down_proj", y, shape->hidden, shape->mlp_bias));
}

/* One grouped matmul. Tokens spread over as many experts as they can, evenly. */
static SimActivation expert_linear(const Decoder *decoder, const char *name, SimActivation x,
                                   gint64 columns)
{
    SimNetwork *net = decoder->net;
    gint64 n_experts = decoder->shape->experts;
    gint64 n_busy = MIN(n_experts, x.rows);
    SimModule *experts = sim_net_module(net, "experts");
    SimModule *weights =
        sim_net_tensor(net, experts, name, SIM_MODULE_PARAMETER, n_experts * columns, x.columns);
    g_autofree char *bias_name = g_strconcat(name, "_bias", NULL);
    if (decoder->shape->mlp_bias)
        sim_net_tensor(net, experts, bias_name, SIM_MODULE_PARAMETER, n_experts, columns);
    SimStep step = {name,
                    sim_eager_matmul(net, (SimMatmulShape){n_busy, sim_divide_up(x.rows, n_busy),
                                                           columns, x.columns}),
                    {x},
                    {0, x.rows, columns, x.dtype},
                    .weights = experts};
    step.kernel.traffic_bytes = weights->size_bytes / n_experts * n_busy;
    return sim_net_record(net, step);
}

static SimActivation mix_experts(const Decoder *decoder, SimActivation x)
{
    const SimTransformerShape *shape = decoder->shape;
    SimNetwork *net = decoder->net;
    sim_net_enter(net, "mlp");
    SimActivation scores = sim_eager_linear(net, "gate", x, shape->experts, shape->router_bias);
    scores = sim_eager_into(net, "softmax", SIM_FUNCTION_SOFTMAX,
                            (SimActivation){0, x.rows, shape->experts, x.dtype}, scores, SIM_NONE);
    scores = sim_eager_gather(net, "top_k", x.rows, shape->top_k, scores, SIM_NONE);

    SimActivation y = sim_eager_gather(net, "permute", x.rows * shape->top_k, x.columns, x, scores);
    y = expert_linear(decoder, shape->gated ? "gate_up_proj" : "up_proj", y,
                      shape->expert_ffn * (shape->gated ? 2 : 1));
    SimActivation half = sim_view(y, y.rows, shape->expert_ffn);
    y = sim_eager_activate(net, "activate", half);
    y = expert_linear(decoder, "down_proj",
                      shape->gated ? sim_eager_combine(net, "gate", y, half) : y, shape->hidden);
    if (x.rows == decoder->batch * decoder->n_keys) /* in the first call */
        net->n_idle_parameters += sim_net_module(net, "experts")->n_parameters / shape->experts *
                                  (shape->experts - shape->top_k);
    y = sim_eager_gather(net, "unpermute", x.rows, x.columns,
                         sim_eager_combine(net, "weigh", y, scores), SIM_NONE);
    if (shape->shared_expert_ffn > 0)
        y = sim_eager_combine(net, "add_shared", y,
                              feed_forward(decoder, "shared_experts", x, shape->shared_expert_ffn));
    return sim_net_leave(net, y);
}

static SimActivation run_layer(const Decoder *decoder, gint64 layer, SimActivation x)
{
    const SimTransformerShape *shape = decoder->shape;
    sim_net_declare(decoder->net, "self_attn mlp");
    SimActivation y = attend(decoder, layer, norm(decoder, "input_layernorm", x, shape->hidden));
    if (shape->post_norms)
        y = norm(decoder, "post_attention_layernorm", y, shape->hidden);
    x = sim_eager_combine(decoder->net, "residual", x, y);

    y = norm(decoder, shape->post_norms ? "pre_feedforward_layernorm" : "post_attention_layernorm",
             x, shape->hidden);
    y = sim_layer_has_experts(shape, layer) ? mix_experts(decoder, y)
                                            : feed_forward(decoder, "mlp", y, shape->ffn);
    if (shape->post_norms)
        y = norm(decoder, "post_feedforward_layernorm", y, shape->hidden);
    return sim_eager_combine(decoder->net, "residual", x, y);
}

static SimActivation embed(Decoder *decoder, const Names *names, SimActivation ids)
{
    const SimTransformerShape *shape = decoder->shape;
    SimNetwork *net = decoder->net;
    SimActivation x = sim_eager_embedding(net, names->embedding, ids, shape->vocab, shape->hidden);
    if (shape->learned_positions > 0) {
        x = sim_eager_combine(net, "add_positions", x,
                              sim_eager_embedding(net, "transformer.wpe", ids,
                                                  shape->learned_positions, shape->hidden));
        sim_net_declare(net, "transformer.drop");
    }
    sim_net_declare(net, names->layers);
    sim_net_declare(net, names->norm);
    if (shape->rotary) {
        /* Its two buffers are in fp32, and have an entry for each pair of dimensions. */
        gint64 width = shape->mla.kv_rank > 0 ? shape->mla.qk_rope_dim : shape->head_dim;
        SimModule *rotary = sim_net_enter(net, names == &llama_names ? "model.rotary_emb"
                                                                     : "transformer.rotary_emb");
        sim_module_make_tensor(sim_module_at(net->tree, rotary, "inv_freq"),
                               SIM_MODULE_UNSAVED_BUFFER, 0, 4 * width);
        decoder->cosines =
            sim_eager_gather(net, "cos", ids.rows / decoder->batch, width, ids, SIM_NONE);
        decoder->sines =
            sim_net_leave(net, sim_eager_combine(net, "sin", decoder->cosines, SIM_NONE));
    }
    return sim_net_hold(net, x);
}

/* Returns the logits of @n_kept tokens. */
static SimActivation run_model(Decoder *decoder, SimActivation ids, gint64 n_kept)
{
    const SimTransformerShape *shape = decoder->shape;
    const Names *names = shape->learned_positions > 0 ? &gpt2_names : &llama_names;
    SimNetwork *net = decoder->net;
    sim_net_enter(net, "%s", "");
    SimActivation x = embed(decoder, names, ids);
    for (gint64 layer = 0; layer < shape->layers; layer++) {
        sim_net_enter(net, "%s.%" PRId64, names->layers, layer)->no_split_class = "DecoderLayer";
        x = sim_net_leave(net, run_layer(decoder, layer, x));
    }
    x = norm(decoder, names->norm, x, shape->hidden);
    if (shape->tied_embeddings)
        sim_module_tie(sim_net_module(net, names->embedding)->children->pdata[0],
                       sim_net_module(net, "lm_head.weight"));
    return sim_net_leave(
        net, sim_eager_linear(net, "lm_head", sim_view(x, n_kept, x.columns), shape->vocab, FALSE));
}

static void choose_tokens(SimNetwork *net, SimActivation logits, SimActivation tokens)
{
    logits =
        sim_eager_into(net, "copy_logits", SIM_FUNCTION_COPY,
                       (SimActivation){0, logits.rows, logits.columns, SIM_FP32}, logits, SIM_NONE);
    sim_eager_into(net, "argmax", SIM_FUNCTION_COPY, tokens, logits, SIM_NONE);
}

/* The work of a later token is linear in the keys before it, so all are run at the mean length. */
static void generate(Decoder *decoder, SimActivation ids, gint64 n_tokens)
{
    SimNetwork *net = decoder->net;
    SimActivation tokens = sim_view(ids, decoder->batch, 1);
    choose_tokens(net, run_model(decoder, ids, decoder->batch), tokens);
    if (n_tokens == 1)
        return;
    sim_net_begin_pass(net, net->tree->root, n_tokens - 1);
    decoder->n_keys += n_tokens / 2;
    choose_tokens(net, run_model(decoder, tokens, decoder->batch), tokens);
}

static void run_encoder(SimNetwork *net, const SimTransformerShape *shape, gint64 batch,
                        SimActivation ids)
{
    SimComponent t5 = {.layers = shape->layers,
                       .hidden = shape->hidden,
                       .heads = shape->heads,
                       .head_dim = shape->head_dim,
                       .ffn = shape->ffn,
                       .vocab = shape->vocab,
                       .positions = shape->relative_positions,
                       .gated = shape->gated};
    sim_net_enter(net, "%s", "");
    SimActivation encoded = sim_net_leave(net, sim_call_t5(net, &t5, batch, ids));
    sim_eager_combine(net, "return", encoded, SIM_NONE);
}

SimNetwork *sim_language_network(const SimWorkload *workload)
{
    const SimInference *inference = workload->details;
    gint64 seq = inference->prompt_tokens;
    SimNetwork *net =
        sim_network_new(workload->runtime.precision, workload->runtime.kernels.attention);
    net->has_one_dtype = workload->runtime.has_one_dtype;
    g_autofree SimActivation *caches =
        g_new0(SimActivation, 2 * (gsize)workload->transformer.layers);
    Decoder decoder = {net,
                       &workload->transformer,
                       workload->parallel.global_batch,
                       seq,
                       seq + MAX(inference->max_new_tokens - 1, 0),
                       .caches = caches};

    sim_net_begin_pass(net, sim_net_add_component(net, ""), 1);
    SimActivation ids =
        sim_eager_gather(net, "input_ids", decoder.batch * seq, 1, SIM_NONE, SIM_NONE);
    if (workload->transformer.encoder_layers > 0) {
        run_encoder(net, &workload->transformer, decoder.batch, ids);
        return net;
    }
    if (inference->max_new_tokens > 0) {
        generate(&decoder, ids, inference->max_new_tokens);
    } else {
        SimActivation logits = run_model(&decoder, ids, ids.rows);
        sim_eager_into(net, "argmax", SIM_FUNCTION_COPY, ids, logits, SIM_NONE);
    }
    for (gint64 i = 0; i < 2 * workload->transformer.layers; i++)
        sim_net_keep(net, caches[i]);
    return net;
}
