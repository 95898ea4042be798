#include "model/transformer.h"

#include <math.h>

#include "core/units.h"
#include "model/layers.h"

typedef struct {
    const SimWorkload *workload;
    SimTransformerShape shape;
    SimGraph *graph;
} Builder;

static const char residual[] = "bSh";

static Builder start_unit(const SimWorkload *workload, const SimTransformerShape *shape)
{
    SimGraph *graph = sim_graph_new(sim_workload_storage_dtype(workload));
    sim_graph_define_dim(graph, 'b', SIM_DIM_BATCH, workload->micro_batch * workload->parallel.dp);
    sim_graph_define_dim(graph, 's', "seq", workload->seq);
    sim_graph_define_dim(graph, 'S', SIM_DIM_RESIDUAL_SEQ, workload->seq);
    sim_graph_define_dim(graph, 't', "key_seq", workload->seq);
    sim_graph_define_dim(graph, 'h', "hidden", shape->hidden);
    sim_graph_define_dim(graph, 'g', SIM_DIM_KV_HEADS, shape->kv_heads);
    sim_graph_define_dim(graph, 'r', "heads_per_kv_head", shape->heads / shape->kv_heads);
    sim_graph_define_dim(graph, 'd', "head_dim", shape->head_dim);
    sim_graph_define_dim(graph, 'f', SIM_DIM_FFN, shape->ffn);
    sim_graph_define_dim(graph, 'v', SIM_DIM_VOCAB, shape->vocab);
    sim_graph_define_dim(graph, 'p', "positions", shape->learned_positions);
    return (Builder){workload, *shape, graph};
}

static gint tag(const Builder *builder, gint tensor, SimKeepTag keep_tag)
{
    sim_graph_tensor(builder->graph, tensor)->keep_tag = keep_tag;
    return tensor;
}

static gint norm(const Builder *builder, const char *name, gint input)
{
    SimNodeKind kind =
        builder->shape.norm == SIM_NORM_RMS ? SIM_NODE_RMS_NORM : SIM_NODE_LAYER_NORM;
    return sim_layer_norm(builder->graph, kind, name, input);
}

/* In fp8 a linear layer's input is cast first, and the cast is what is sent and saved. */
static gint matmul_input(const Builder *builder, const char *name, gint input)
{
    if (builder->workload->precision != SIM_FP8)
        return input;
    gint cast = sim_layer_map(builder->graph, SIM_NODE_CAST, name, input, SIM_NO_TENSOR);
    sim_graph_tensor(builder->graph, cast)->dtype = SIM_FP8;
    return cast;
}

static gint linear(const Builder *builder, gint input, SimLinear layer)
{
    layer.dtype = builder->workload->precision;
    return sim_layer_linear(builder->graph, input, layer);
}

/* For matmuls that stay in 16 bits under fp8: attention and the head. */
static SimDtype wide_matmul_dtype(const Builder *builder)
{
    SimDtype precision = builder->workload->precision;
    return precision == SIM_FP8 ? builder->graph->dtype : precision;
}

static SimNode *attention_node(const Builder *builder, SimNodeKind kind, const char *name,
                               gint queries, gint keys)
{
    SimGraph *graph = builder->graph;
    SimNode *node = sim_graph_add_node(graph, graph->forward, kind, name);
    node->dtype = wide_matmul_dtype(builder);
    sim_node_read(node, sim_graph_operand(graph, queries, NULL));
    sim_node_read(node, sim_graph_operand(graph, keys, "btgd"));
    return node;
}

static gint flash_attention(const Builder *builder, gint q, gint k, gint v, gint64 window)
{
    SimGraph *graph = builder->graph;
    SimNode *node = attention_node(builder, SIM_NODE_ATTENTION, "attention", q, k);
    node->window = window;
    sim_node_read(node, sim_graph_operand(graph, v, "btgd"));
    gint output = sim_layer_add_output(graph, "", "bsgrd", graph->dtype);
    gint log_sums = sim_layer_add_output(graph, ".lse", "bgrs", SIM_FP32);
    sim_graph_tensor(graph, tag(builder, log_sums, SIM_KEEP_ATTENTION))->is_in_attention = TRUE;
    return output;
}

static gint score_matrix_attention(const Builder *builder, gint q, gint k, gint v)
{
    SimGraph *graph = builder->graph;
    attention_node(builder, SIM_NODE_EINSUM, "scores", q, k);
    gint scores = sim_layer_add_output(graph, "", "bgrst", graph->dtype);
    gint weights = sim_layer_map(graph, SIM_NODE_SOFTMAX, "softmax", scores, SIM_NO_TENSOR);
    if (builder->shape.dropout)
        weights = sim_layer_dropout(graph, "softmax_dropout", weights);
    for (gint tensor = scores; tensor < (gint)graph->tensors->len; tensor++)
        sim_graph_tensor(graph, tensor)->is_in_attention = TRUE;

    attention_node(builder, SIM_NODE_EINSUM, "attention", weights, v);
    return sim_layer_add_output(graph, "", "bsgrd", graph->dtype);
}

static gint attention_branch(const Builder *builder, gint input, gint64 window)
{
    const SimTransformerShape *shape = &builder->shape;
    gint x = matmul_input(builder, "qkv_cast", norm(builder, "attention_norm", input));
    gint q = linear(builder, x, (SimLinear){"q", "bsgrd", .has_bias = shape->qkv_bias});
    gint k = linear(builder, x, (SimLinear){"k", "bsgd", shape->qkv_bias, .joins_previous = TRUE});
    gint v = linear(builder, x, (SimLinear){"v", "bsgd", shape->qkv_bias, .joins_previous = TRUE});
    if (shape->qk_norm) {
        q = norm(builder, "q_norm", q);
        k = norm(builder, "k_norm", k);
    }
    if (shape->rotary) {
        q = sim_layer_map(builder->graph, SIM_NODE_ROTARY, "q_rotary", q, SIM_NO_TENSOR);
        k = sim_layer_map(builder->graph, SIM_NODE_ROTARY, "k_rotary", k, SIM_NO_TENSOR);
    }
    tag(builder, q, SIM_KEEP_Q);
    tag(builder, k, SIM_KEEP_K);
    tag(builder, v, SIM_KEEP_V);

    gint mixed = builder->workload->kernels.attention > SIM_ATTENTION_FUSED_SOFTMAX
                     ? flash_attention(builder, q, k, v, window)
                     : score_matrix_attention(builder, q, k, v);
    mixed = matmul_input(builder, "out_cast", tag(builder, mixed, SIM_KEEP_ATTENTION));
    gint output = linear(builder, mixed, (SimLinear){"out", residual, .has_bias = shape->out_bias});
    return tag(builder, output, SIM_KEEP_OUT);
}

static gint mlp_branch(const Builder *builder, gint input)
{
    gboolean has_bias = builder->shape.mlp_bias;
    gboolean is_gated = builder->shape.gated;
    gint x = matmul_input(builder, "up_cast", norm(builder, "mlp_norm", input));
    gint gate = SIM_NO_TENSOR;
    if (is_gated)
        gate = tag(builder, linear(builder, x, (SimLinear){"gate", "bsf", .has_bias = has_bias}),
                   SIM_KEEP_MLP_IN);
    gint up = tag(
        builder, linear(builder, x, (SimLinear){"up", "bsf", has_bias, .joins_previous = is_gated}),
        SIM_KEEP_MLP_IN);

    gint active = sim_layer_map(builder->graph, is_gated ? SIM_NODE_GLU : SIM_NODE_GELU,
                                is_gated ? "glu" : "gelu", up, gate);
    active = matmul_input(builder, "down_cast", active);
    gint output = linear(builder, active, (SimLinear){"down", residual, .has_bias = has_bias});
    return tag(builder, output, SIM_KEEP_MLP_OUT);
}

static gint join_residual(const Builder *builder, const char *prefix, gint stream, gint branch)
{
    g_autofree char *norm_name = g_strconcat(prefix, "_post_norm", NULL);
    g_autofree char *dropout_name = g_strconcat(prefix, "_dropout", NULL);
    g_autofree char *sum_name = g_strconcat(prefix, "_residual", NULL);
    if (builder->shape.post_norms)
        branch = norm(builder, norm_name, branch);
    if (builder->shape.dropout)
        branch = sim_layer_dropout(builder->graph, dropout_name, branch);
    return sim_layer_map(builder->graph, SIM_NODE_ADD, sum_name, stream, branch);
}

static gint add_input(const Builder *builder)
{
    builder->graph->input =
        sim_graph_add_tensor(builder->graph, "input", SIM_TENSOR_ACTIVATION, residual);
    return tag(builder, builder->graph->input, SIM_KEEP_INPUT);
}

static SimGraph *build_layer(Builder builder, gint64 window)
{
    gint x = add_input(&builder);
    x = join_residual(&builder, "attention", x, attention_branch(&builder, x, window));
    builder.graph->output = join_residual(&builder, "mlp", x, mlp_branch(&builder, x));
    return builder.graph;
}

static void tie_last_weight(const Builder *builder)
{
    gint weight = sim_layer_last(builder->graph)->inputs[1].tensor;
    sim_graph_tensor(builder->graph, weight)->is_tied = builder->shape.tied_embeddings;
}

static SimGraph *build_embedding(Builder builder)
{
    SimGraph *graph = builder.graph;
    gint x = sim_layer_embedding(graph, "embedding", "bs", "vh", residual);
    tie_last_weight(&builder);
    if (builder.shape.learned_positions > 0) {
        gint positions = sim_layer_embedding(graph, "positions", "bS", "ph", residual);
        x = sim_layer_map(graph, SIM_NODE_ADD, "add_positions", x, positions);
    }
    graph->output = builder.shape.dropout ? sim_layer_dropout(graph, "embedding_dropout", x) : x;
    return graph;
}

/* The loss keeps its softmax for the backward pass. Its statistics (each row's maximum, target
 * logit and sum of exponentials) span the vocabulary; a fused kernel packs the last two. */
static SimGraph *build_head(Builder builder)
{
    SimGraph *graph = builder.graph;
    gint x = norm(&builder, "final_norm", add_input(&builder));
    gint logits = sim_layer_linear(
        graph, x, (SimLinear){"logits", "bsv", .dtype = wide_matmul_dtype(&builder)});
    tie_last_weight(&builder);

    gboolean is_fused = builder.workload->kernels.fused_loss || builder.workload->kernels.compiled;
    gint softmax = sim_layer_map(graph, SIM_NODE_LOSS, "loss", logits, SIM_NO_TENSOR);
    sim_graph_tensor(graph, softmax)->dtype = is_fused ? graph->dtype : SIM_FP32;
    sim_graph_define_dim(graph, 'n', "statistics", is_fused ? 2 : 1);
    sim_layer_add_output(graph, ".max", "bs", SIM_FP32);
    sim_layer_add_output(graph, ".sum", "bsn", SIM_FP32);
    if (!is_fused)
        sim_layer_add_output(graph, ".target", "bs", SIM_FP32);
    return graph;
}

/* Keys that a query of @layer sees. Full layers are spread evenly, each after its sliding ones. */
static gint64 window_of_layer(const SimWorkload *workload, gint64 layer)
{
    const SimTransformerShape *shape = &workload->model;
    double full = 1 - shape->sliding_layer_fraction + 1e-9;
    gboolean is_full = floor((double)(layer + 1) * full) > floor((double)layer * full);
    return shape->sliding_window == 0 || is_full ? workload->seq
                                                 : MIN(shape->sliding_window, workload->seq);
}

static SimModel *build_model(const SimWorkload *workload, const SimTransformerShape *shape)
{
    SimModel *model = sim_model_new();
    sim_model_append(model, build_embedding(start_unit(workload, shape)));
    SimGraph *by_window[2] = {NULL, NULL};
    for (gint64 layer = 0; layer < shape->layers; layer++) {
        gint64 window = window_of_layer(workload, layer);
        SimGraph **graph = &by_window[window < workload->seq];
        if (*graph == NULL)
            *graph = build_layer(start_unit(workload, shape), window);
        sim_model_append(model, *graph);
    }
    sim_model_append(model, build_head(start_unit(workload, shape)));
    return model;
}

/* The matmuls of one forward pass and a backward pass of twice that. Attention counts the pairs
 * that the causal mask leaves; recomputation and padding count nothing. */
static double count_step_flops(const SimWorkload *workload)
{
    const SimTransformerShape *shape = &workload->model;
    gint64 layer_weights = shape->hidden * (2 * (shape->heads + shape->kv_heads) * shape->head_dim +
                                            (shape->gated ? 3 : 2) * shape->ffn);
    double weights = (double)(shape->layers * layer_weights + shape->vocab * shape->hidden);
    double pairs = 0;
    for (gint64 layer = 0; layer < shape->layers; layer++)
        pairs += sim_attention_pairs(workload->seq, window_of_layer(workload, layer));
    double forward =
        2 * weights * (double)workload->seq + 4 * pairs * (double)(shape->heads * shape->head_dim);
    return 3 * forward * (double)workload->global_batch;
}

SimModel *sim_transformer_build(const SimWorkload *workload)
{
    SimTransformerShape padded = workload->model;
    padded.vocab =
        sim_round_up(padded.vocab, workload->habits.vocab_multiple * workload->parallel.tp);
    padded.kv_heads = MAX(padded.kv_heads, workload->parallel.tp);

    g_autoptr(SimModel) unpadded = build_model(workload, &workload->model);
    SimModel *model = build_model(workload, &padded);
    model->n_parameters = sim_model_count_parameters(unpadded);
    model->step_flops = count_step_flops(workload);
    return model;
}
