/* transformers' CLIPTextModel and T5EncoderModel. */
#include <inttypes.h>

#include "model/attention.h"
#include "model/blocks/components.h"
#include "model/linear.h"

/* A row of a new table for each of @ids. */
static SimTensor *look_up(SimRecorder *rec, const char *path, SimTensor *ids, gint64 n_rows,
                          gint64 columns)
{
    return sim_embedding(rec, path, path, ids, sim_matrix(n_rows, columns),
                         sim_matrix(sim_elements(ids), columns));
}

static SimTensor *clip_layer(SimRecorder *rec, const SimComponent *clip, SimTensor *x)
{
    sim_declare(rec, "self_attn.k_proj self_attn.v_proj layer_norm1 mlp");
    SimTensor *normed = sim_layer_norm(rec, "layer_norm1", x);
    sim_enter(rec, "self_attn");
    SimTensor *qkv[3];
    qkv[0] = sim_dense(rec, "q_proj", normed, clip->hidden, TRUE);
    qkv[1] = sim_dense(rec, "k_proj", normed, clip->hidden, TRUE);
    qkv[2] = sim_dense(rec, "v_proj", normed, clip->hidden, TRUE);
    SimTensor *y = sim_attend_matrices(rec, 1, clip->heads, qkv, (SimAttention){0});
    y = sim_leave(rec, sim_dense(rec, "out_proj", y, clip->hidden, TRUE));
    x = sim_add(rec, "residual", x, y);

    y = sim_dense(rec, "mlp.fc1", sim_layer_norm(rec, "layer_norm2", x), clip->ffn, TRUE);
    y = sim_dense(rec, "mlp.fc2", sim_activate(rec, "gelu", y), clip->hidden, TRUE);
    return sim_add(rec, "residual", x, y);
}

static void clip_text_model(SimRecorder *rec, SimBlockCall *call)
{
    const SimComponent *clip = call->shape;
    SimTensor *ids = call->inputs[0];
    sim_enter(rec, "text_model.embeddings");
    SimTensor *x = look_up(rec, "token_embedding", ids, clip->vocab, clip->hidden);
    SimTensor *positions = look_up(rec, "position_embedding", ids, clip->positions, clip->hidden);
    x = sim_leave(rec, sim_add(rec, "add", x, positions));
    for (gint64 layer = 0; layer < clip->layers; layer++) {
        sim_enter(rec, "text_model.encoder.layers.%" PRId64, layer)->no_split_class =
            "CLIPEncoderLayer";
        x = sim_leave(rec, clip_layer(rec, clip, x));
    }
    x = sim_layer_norm(rec, "text_model.final_layer_norm", x);
    if (clip->class == SIM_CLASS_CLIP_WITH_PROJECTION)
        sim_dense(rec, "text_projection", sim_view(rec, x, sim_matrix(1, sim_columns(x))),
                  clip->pooled_dim, FALSE);
    call->outputs[0] = x;
}

/* The first block makes the bias of the scores, and all use it. */
static SimTensor *t5_attention(SimRecorder *rec, const SimComponent *t5, gint64 batch, SimTensor *x,
                               SimTensor **bias)
{
    gint64 seq = sim_rows(x) / batch;
    sim_enter(rec, "layer.0.SelfAttention");
    SimTensor *qkv[3];
    for (guint i = 0; i < 3; i++)
        qkv[i] =
            sim_dense(rec, (const char *[]){"q", "k", "v"}[i], x, t5->heads * t5->head_dim, FALSE);
    sim_declare(rec, "o");
    if (*bias == NULL) {
        SimTensor *buckets = sim_gather(rec, "buckets", seq * seq, 1, NULL, NULL);
        *bias = look_up(rec, "relative_attention_bias", buckets, t5->positions, t5->heads);
    }
    x = sim_attend_matrices(rec, batch, t5->heads, qkv,
                            (SimAttention){.bias = *bias, .is_unmasked = TRUE});
    return sim_leave(rec, sim_dense(rec, "o", x, t5->hidden, FALSE));
}

/* In fp16, transformers keeps the last layer in fp32, where T5's activations would overflow. */
static SimTensor *t5_mlp(SimRecorder *rec, const SimComponent *t5, SimTensor *x)
{
    sim_enter(rec, "layer.1.DenseReluDense");
    SimTensor *y =
        sim_activate(rec, "gelu", sim_dense(rec, t5->gated ? "wi_0" : "wi", x, t5->ffn, FALSE));
    if (t5->gated)
        y = sim_multiply(rec, "gate", y, sim_dense(rec, "wi_1", x, t5->ffn, FALSE));
    SimDtype dtype = rec->dtype;
    if (dtype == SIM_FP16 && !rec->runtime->has_one_dtype)
        rec->dtype = rec->weight_dtype = SIM_FP32;
    y = sim_dense(rec, "wo", sim_cast(rec, y, rec->dtype), t5->hidden, FALSE);
    rec->dtype = rec->weight_dtype = dtype;
    return sim_leave(rec, y);
}

/* It has its table under two names. */
static void t5_encoder_model(SimRecorder *rec, SimBlockCall *call)
{
    const SimComponent *t5 = call->shape;
    gint64 batch = call->inputs[0]->shape.dims[0].extent;
    SimTensor *x = look_up(rec, "shared", call->inputs[0], t5->vocab, t5->hidden);
    SimModule *alias = sim_module(rec, "encoder.embed_tokens.weight");
    sim_module_tie(sim_module(rec, "shared.weight"), alias);
    sim_last_node(rec)->inputs[1].tensor->module = alias;
    SimTensor *bias = NULL;
    for (gint64 layer = 0; layer < t5->layers; layer++) {
        sim_enter(rec, "encoder.block.%" PRId64, layer)->no_split_class = "T5Block";
        sim_declare(rec, "layer.0.SelfAttention layer.1.DenseReluDense");
        SimTensor *normed = sim_rms_norm(rec, "layer.0.layer_norm", x);
        x = sim_add(rec, "residual", x, t5_attention(rec, t5, batch, normed, &bias));
        normed = sim_rms_norm(rec, "layer.1.layer_norm", x);
        x = sim_leave(rec, sim_add(rec, "residual", x, t5_mlp(rec, t5, normed)));
    }
    x = sim_rms_norm(rec, "encoder.final_layer_norm", x);
    sim_declare(rec, "encoder.dropout");
    call->outputs[0] = x;
}

const SimBlockType sim_block_clip = {"clip", clip_text_model, .shape_bytes = sizeof(SimComponent)};
const SimBlockType sim_block_t5_encoder = {"t5_encoder", t5_encoder_model,
                                           .shape_bytes = sizeof(SimComponent)};
