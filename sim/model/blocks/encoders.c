#include "model/blocks/encoders.h"

#include "model/linear.h"

enum { BATCH, SEQ }; /* the dimensions of a stream */

/* A layout's padding makes tokens of its own. */
static SimDim token_dim(const SimRecorder *rec, gint64 tokens)
{
    return sim_padded_dim(rec, "seq", tokens, SIM_DIM_RESIDUAL_SEQ);
}

static SimTensor *project(SimRecorder *rec, const char *name, SimTensor *x, SimDim columns,
                          gboolean has_bias)
{
    return sim_linear(rec, x,
                      (SimLinear){name, name, sim_with_last_dim(x->shape, columns),
                                  .has_bias = has_bias, .stays_wide = TRUE});
}

/* A convolution is a matmul on its windows, laid side by side. */
static SimTensor *convolve(SimRecorder *rec, const char *name, const SimStemBlock *block,
                           SimTensor *x, gint64 tokens, gint64 window_values)
{
    SimShape windows =
        SIM_SHAPE(sim_dim(rec, "batch", rec->options->batch * block->n_inputs, SIM_DIM_BATCH),
                  token_dim(rec, tokens), sim_whole("window", window_values));
    x = sim_apply_as(rec, SIM_NODE_MAP, sim_join_name(name, "_windows"), windows, x, NULL);
    return project(rec, name, x, sim_padded_dim(rec, "hidden", block->hidden, SIM_DIM_HIDDEN),
                   block->bias);
}

/* Adds to @x rows of a new table, by ids that come with the batch. */
static SimTensor *add_rows(SimRecorder *rec, const char *name, SimTensor *x, gint64 n_rows)
{
    SimTensor *ids = sim_add_argument(rec, "ids", SIM_TENSOR_DATA,
                                      SIM_SHAPE(x->shape.dims[BATCH], x->shape.dims[SEQ]));
    SimShape table = SIM_SHAPE(sim_whole("rows", n_rows), sim_last_dim(x));
    return sim_add(rec, sim_join_name("add_", name), x,
                   sim_embedding(rec, name, name, ids, table, x->shape));
}

static void embed_patches(SimRecorder *rec, SimBlockCall *call)
{
    const SimStemBlock *block = call->shape;
    SimTensor *x = convolve(rec, "patches", block, NULL, block->tokens, block->patch_values);
    if (block->class_token) {
        sim_add_node(rec, SIM_NODE_MAP, "class_token");
        sim_read(rec, x);
        sim_read_parameter(rec, "", "class_token", SIM_SHAPE(sim_last_dim(x)));
        x = sim_write(rec, x->shape, rec->dtype);
    }
    call->outputs[0] =
        block->positions > 0 ? add_rows(rec, "patch_positions", x, block->positions) : x;
}

/* Whisper's two convolutions are three frames wide, and the second halves the rate. Its positions
 * are sinusoids in a table that never trains. */
static void embed_sound(SimRecorder *rec, SimBlockCall *call)
{
    const SimStemBlock *block = call->shape;
    SimTensor *x = convolve(rec, "conv1", block, NULL, 2 * block->tokens, 3 * block->patch_values);
    x = sim_activate(rec, "conv1_gelu", x);
    x = convolve(rec, "conv2", block, x, block->tokens, 3 * block->hidden);
    x = sim_activate(rec, "conv2_gelu", x);
    rec->is_frozen = TRUE;
    call->outputs[0] = add_rows(rec, "frame_positions", x, block->positions);
}

static void project_tokens(SimRecorder *rec, SimBlockCall *call)
{
    const SimProjectorBlock *block = call->shape;
    const SimNorm norm = {"projector_norm", "projector.norm", .kind = block->norm};
    SimTensor *x = call->inputs[0];
    SimShape merged = SIM_SHAPE(x->shape.dims[BATCH], token_dim(rec, block->tokens),
                                sim_whole("merged", sim_columns(x) * block->merge));
    if (block->has_norm && !block->normalises_merged)
        x = sim_norm(rec, x, norm);
    x = sim_apply_as(rec, SIM_NODE_MAP, "merge", merged, x, NULL);
    if (block->has_norm && block->normalises_merged)
        x = sim_norm(rec, x, norm);
    for (guint i = 0; block->widths[i] > 0; i++) {
        const char *name = sim_format_name("projector%u", i + 1);
        x = i > 0 ? sim_activate(rec, "projector_gelu", x) : x;
        x = project(rec, name, x, sim_whole(name, block->widths[i]), block->bias);
    }
    call->outputs[0] = x;
}

static void insert_tokens(SimRecorder *rec, SimBlockCall *call)
{
    call->outputs[0] =
        sim_apply(rec, SIM_NODE_MAP, "insert_tokens", call->inputs[0], call->inputs[1]);
}

/* Windows at an image's edge are smaller. Here all have the largest size that tiles it. */
static void view_windows(SimRecorder *rec, SimBlockCall *call)
{
    SimShape shape = call->inputs[call->inputs[1] != NULL]->shape;
    if (call->inputs[1] == NULL) {
        gint64 least = token_dim(rec, 1).extent;
        gint64 window = token_dim(rec, *(const gint64 *)call->shape).extent;
        while (window > least && shape.dims[SEQ].extent % window != 0)
            window -= least;
        shape.dims[BATCH].extent *= MAX(shape.dims[SEQ].extent / window, 1);
        shape.dims[SEQ].extent = window;
    }
    call->outputs[0] = sim_view(rec, call->inputs[0], shape);
}

static void hold_idle_weights(SimRecorder *rec, SimBlockCall *call)
{
    rec->is_frozen = TRUE;
    sim_add_node(rec, SIM_NODE_HOLD, "idle");
    sim_read_parameter(rec, "idle", "weight",
                       SIM_SHAPE(sim_whole("elements", *(const gint64 *)call->shape)));
}

static void add_token_types(SimRecorder *rec, SimBlockCall *call)
{
    call->outputs[0] = add_rows(rec, "token_types", call->inputs[0], *(const gint64 *)call->shape);
}

static void padded_mlp(SimRecorder *rec, SimBlockCall *call)
{
    SimMlpBlock block = *(const SimMlpBlock *)call->shape;
    block.ffn = sim_padded_dim(rec, "ffn", block.ffn, SIM_DIM_FFN).extent;
    SimBlockCall padded = {&block, .inputs = {call->inputs[0]}};
    sim_block_mlp.forward(rec, &padded);
    call->outputs[0] = padded.outputs[0];
}

/* A whole sample is judged by its first token. */
static void classify(SimRecorder *rec, SimBlockCall *call)
{
    const SimClassifierBlock *block = call->shape;
    SimTensor *x = call->inputs[0];
    SimDim pooled = sim_whole("pooled", sim_columns(x));
    if (!block->labels_each_token)
        x = sim_apply_as(rec, SIM_NODE_MAP, "first_token",
                         SIM_SHAPE(x->shape.dims[BATCH], sim_last_dim(x)), x, NULL);
    if (block->pooler)
        x = sim_activate(rec, "tanh", project(rec, "pooler", x, pooled, TRUE));
    if (block->labels > 0)
        x = project(rec, "classifier", x, sim_whole("labels", block->labels), TRUE);
    sim_apply(rec, SIM_NODE_POINTWISE_LOSS, "label_loss", x, NULL);
}

static void transform_for_logits(SimRecorder *rec, SimBlockCall *call)
{
    SimTensor *x = call->inputs[0];
    x = project(rec, "transform", x, sim_whole("transformed", sim_columns(x)), TRUE);
    x = sim_activate(rec, "transform_gelu", x);
    x = sim_norm(rec, x, (SimNorm){"transform_norm", "transform.norm", .kind = SIM_NORM_LAYER});
    call->outputs[0] = sim_view(rec, x, call->inputs[0]->shape);
}

static void add_logit_bias(SimRecorder *rec, SimBlockCall *call)
{
    call->outputs[0] = sim_add_bias(rec, "lm_head", call->inputs[0]);
}

const SimBlockType sim_block_patches = {"patches", embed_patches,
                                        .shape_bytes = sizeof(SimStemBlock)};
const SimBlockType sim_block_sound = {"sound", embed_sound, .shape_bytes = sizeof(SimStemBlock)};
const SimBlockType sim_block_projector = {"projector", project_tokens,
                                          .shape_bytes = sizeof(SimProjectorBlock)};
const SimBlockType sim_block_insert_tokens = {"insert_tokens", .forward = insert_tokens};
const SimBlockType sim_block_windows = {"windows", view_windows, .shape_bytes = sizeof(gint64)};
const SimBlockType sim_block_idle_weights = {"idle_weights", hold_idle_weights,
                                             .shape_bytes = sizeof(gint64)};
const SimBlockType sim_block_token_types = {"token_types", add_token_types,
                                            .shape_bytes = sizeof(gint64)};
const SimBlockType sim_block_padded_mlp = {"mlp", padded_mlp, .shape_bytes = sizeof(SimMlpBlock)};
const SimBlockType sim_block_classifier = {"classifier", classify,
                                           .shape_bytes = sizeof(SimClassifierBlock)};
const SimBlockType sim_block_masked_lm_transform = {"masked_lm_transform",
                                                    .forward = transform_for_logits};
const SimBlockType sim_block_logit_bias = {"logit_bias", .forward = add_logit_bias};
