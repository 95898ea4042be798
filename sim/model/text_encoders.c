/* transformers' CLIPTextModel and T5EncoderModel. */
#include <inttypes.h>

#include "model/networks.h"

static SimActivation clip_layer(SimNetwork *net, const SimComponent *clip, SimActivation x)
{
    sim_net_declare(net, "self_attn.k_proj self_attn.v_proj layer_norm1 mlp");
    SimActivation normed = sim_eager_layer_norm(net, "layer_norm1", x);
    sim_net_enter(net, "self_attn");
    SimActivation qkv[3];
    qkv[0] = sim_eager_linear(net, "q_proj", normed, clip->hidden, TRUE);
    qkv[1] = sim_eager_linear(net, "k_proj", normed, clip->hidden, TRUE);
    qkv[2] = sim_eager_linear(net, "v_proj", normed, clip->hidden, TRUE);
    SimAttentionShape shape = {1,      clip->heads,    clip->heads,
                               x.rows, clip->head_dim, .window = x.rows};
    SimActivation y = sim_eager_attention(net, shape, qkv, SIM_NONE);
    y = sim_net_leave(net, sim_eager_linear(net, "out_proj", y, clip->hidden, TRUE));
    x = sim_eager_combine(net, "residual", x, y);

    y = sim_eager_linear(net, "mlp.fc1", sim_eager_layer_norm(net, "layer_norm2", x), clip->ffn,
                         TRUE);
    y = sim_eager_linear(net, "mlp.fc2", sim_eager_activate(net, "gelu", y), clip->hidden, TRUE);
    return sim_eager_combine(net, "residual", x, y);
}

SimActivation sim_call_clip(SimNetwork *net, const SimComponent *clip, SimActivation ids)
{
    sim_net_enter(net, "text_model.embeddings");
    SimActivation x = sim_eager_embedding(net, "token_embedding", ids, clip->vocab, clip->hidden);
    SimActivation positions =
        sim_eager_embedding(net, "position_embedding", ids, clip->positions, clip->hidden);
    x = sim_net_leave(net, sim_eager_combine(net, "add", x, positions));
    for (gint64 layer = 0; layer < clip->layers; layer++) {
        sim_net_enter(net, "text_model.encoder.layers.%" PRId64, layer)->no_split_class =
            "CLIPEncoderLayer";
        x = sim_net_leave(net, clip_layer(net, clip, x));
    }
    x = sim_eager_layer_norm(net, "text_model.final_layer_norm", x);
    if (clip->class == SIM_CLASS_CLIP_WITH_PROJECTION)
        sim_eager_linear(net, "text_projection", sim_view(x, 1, x.columns), clip->pooled_dim,
                         FALSE);
    return x;
}

/* The first block makes the bias of the scores, and all use it. */
static SimActivation t5_attention(SimNetwork *net, const SimComponent *t5, gint64 batch,
                                  SimActivation x, SimActivation *bias)
{
    gint64 seq = x.rows / batch;
    sim_net_enter(net, "layer.0.SelfAttention");
    SimActivation qkv[3];
    for (guint i = 0; i < 3; i++)
        qkv[i] = sim_eager_linear(net, (const char *[]){"q", "k", "v"}[i], x,
                                  t5->heads * t5->head_dim, FALSE);
    sim_net_declare(net, "o");
    if (bias->value == 0) {
        SimActivation buckets = sim_eager_gather(net, "buckets", seq * seq, 1, SIM_NONE, SIM_NONE);
        *bias =
            sim_eager_embedding(net, "relative_attention_bias", buckets, t5->positions, t5->heads);
    }
    SimAttentionShape shape = {
        batch, t5->heads, t5->heads, seq, t5->head_dim, seq, .n_unmasked_keys = seq};
    x = sim_eager_attention(net, shape, qkv, *bias);
    return sim_net_leave(net, sim_eager_linear(net, "o", x, t5->hidden, FALSE));
}

/* In fp16, transformers keeps the last layer in fp32, where T5's activations would overflow. */
static SimActivation t5_mlp(SimNetwork *net, const SimComponent *t5, SimActivation x)
{
    sim_net_enter(net, "layer.1.DenseReluDense");
    SimActivation y = sim_eager_activate(
        net, "gelu", sim_eager_linear(net, t5->gated ? "wi_0" : "wi", x, t5->ffn, FALSE));
    if (t5->gated)
        y = sim_eager_combine(net, "gate", y, sim_eager_linear(net, "wi_1", x, t5->ffn, FALSE));
    SimDtype dtype = net->dtype;
    if (dtype == SIM_FP16 && !net->has_one_dtype)
        net->dtype = net->weight_dtype = SIM_FP32;
    y = sim_eager_linear(net, "wo", sim_eager_cast(net, y, net->dtype), t5->hidden, FALSE);
    net->dtype = net->weight_dtype = dtype;
    return sim_net_leave(net, y);
}

SimActivation sim_call_t5(SimNetwork *net, const SimComponent *t5, gint64 batch, SimActivation ids)
{
    SimModule *table = sim_net_tensor(net, sim_net_module(net, "shared"), "weight",
                                      SIM_MODULE_PARAMETER, t5->vocab, t5->hidden);
    sim_module_tie(table, sim_net_module(net, "encoder.embed_tokens.weight"));
    SimActivation x = sim_eager_embedding(net, "encoder.embed_tokens", ids, t5->vocab, t5->hidden);
    SimActivation bias = SIM_NONE;
    for (gint64 layer = 0; layer < t5->layers; layer++) {
        sim_net_enter(net, "encoder.block.%" PRId64, layer)->no_split_class = "T5Block";
        sim_net_declare(net, "layer.0.SelfAttention layer.1.DenseReluDense");
        SimActivation normed = sim_eager_rms_norm(net, "layer.0.layer_norm", x, t5->hidden);
        x = sim_eager_combine(net, "residual", x, t5_attention(net, t5, batch, normed, &bias));
        normed = sim_eager_rms_norm(net, "layer.1.layer_norm", x, t5->hidden);
        x = sim_net_leave(net, sim_eager_combine(net, "residual", x, t5_mlp(net, t5, normed)));
    }
    x = sim_eager_rms_norm(net, "encoder.final_layer_norm", x, t5->hidden);
    sim_net_declare(net, "encoder.dropout");
    return x;
}
