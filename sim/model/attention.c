/* Attention: its projections, plain or latent, and its core, fused or as a matrix of scores. */
#include "model/column_linear.h"

typedef struct {
    const SimUnitBuilder *unit;
    SimAttentionKind kind;
    gint q, k, v;
    const char *output_shape, *log_sums_shape;
    gboolean keys_match_queries; /* a rank starts with the keys of its own queries alone */
} Attention;

static const char *named(const Attention *attention, const char *name)
{
    g_autofree char *full = g_strconcat(attention->kind.is_cross ? "cross_" : "", name, NULL);
    return g_intern_string(full);
}

static gint project(const Attention *attention, gint input, const char *name, const char *shape,
                    gboolean joins_previous)
{
    SimLinear layer = {named(attention, name), shape, attention->unit->shape.qkv_bias,
                       .joins_previous = joins_previous};
    return sim_column_linear(attention->unit, input, layer,
                             attention->unit->workload->runtime.kernels.fused_qkv);
}

/* The layer's own input stands in for the encoder's output, which has its shape. */
static void project_heads(Attention *attention, gint x, gint input)
{
    const SimUnitBuilder *unit = attention->unit;
    gboolean is_cross = attention->kind.is_cross;
    attention->q = project(attention, x, "q", "bsgrd", FALSE);
    x = is_cross ? sim_unit_matmul_input(unit, "encoder_cast", input) : x;
    attention->k = project(attention, x, "k", "bsgd", !is_cross);
    attention->v = project(attention, x, "v", "bsgj", TRUE);
    if (unit->shape.qk_norm) {
        attention->q = sim_unit_norm(unit, named(attention, "q_norm"), attention->q);
        attention->k = sim_unit_norm(unit, named(attention, "k_norm"), attention->k);
    }
    if (unit->shape.rotary && !is_cross) {
        attention->q =
            sim_layer_map(unit->graph, SIM_NODE_ROTARY, "q_rotary", attention->q, SIM_NO_TENSOR);
        attention->k =
            sim_layer_map(unit->graph, SIM_NODE_ROTARY, "k_rotary", attention->k, SIM_NO_TENSOR);
    }
}

/* DeepSeek-V2, section 2.1. Training rebuilds whole heads from the latents. All heads share one
 * rotary key, which is joined to each. */
static void project_through_latents(Attention *attention, gint x)
{
    const SimUnitBuilder *unit = attention->unit;
    gint q = x;
    if (unit->shape.mla.q_rank > 0) {
        q = sim_unit_norm(unit, "q_latent_norm", project(attention, x, "q_down", "bSa", FALSE));
        q = sim_unit_matmul_input(unit, "q_latent_cast", q);
    }
    q = sim_unit_linear(unit, q, (SimLinear){"q", .shape = "bsgrd"});
    attention->q = sim_layer_map(unit->graph, SIM_NODE_ROTARY, "q_rotary", q, SIM_NO_TENSOR);

    gint latent = project(attention, x, "kv_down", "bSl", FALSE);
    gint rotary_key = project(attention, x, "k_rope", "bSi", TRUE);
    latent = sim_unit_matmul_input(unit, "kv_latent_cast",
                                   sim_unit_norm(unit, "kv_latent_norm", latent));
    gint k = sim_unit_linear(unit, latent, (SimLinear){"k", .shape = "bsgo"});
    attention->v = sim_unit_linear(unit, latent, (SimLinear){"v", "bsgj", .joins_previous = TRUE});
    attention->k = sim_layer_reshape(unit->graph, SIM_NODE_ROTARY, "k_rotary", k, "bsgd");
    sim_layer_read(unit->graph, rotary_key);
}

/* Ulysses (Jacobs et al., 2023): a rank trades its part of the sequence for a part of the heads.
 * With too few key-value heads to go round, only queries are traded, and the rest is gathered. */
static void exchange_heads(Attention *attention)
{
    const SimParallelism *parallel = &attention->unit->workload->parallel;
    SimGraph *graph = attention->unit->graph;
    gboolean splits_kv = attention->unit->shape.kv_heads % (parallel->tp * parallel->cp) == 0;
    attention->q = sim_layer_reshape(graph, SIM_NODE_MOVE, named(attention, "q_heads"),
                                     attention->q, splits_kv ? "btGrd" : "btgRd");
    attention->output_shape = splits_kv ? "btGrj" : "btgRj";
    attention->log_sums_shape = splits_kv ? "bGrt" : "bgRt";
    if (!splits_kv)
        return;
    attention->k =
        sim_layer_reshape(graph, SIM_NODE_MOVE, named(attention, "k_heads"), attention->k, "btGd");
    attention->v =
        sim_layer_reshape(graph, SIM_NODE_MOVE, named(attention, "v_heads"), attention->v, "btGj");
}

static SimNode *add_core_node(const Attention *attention, SimNodeKind kind, const char *name)
{
    SimGraph *graph = attention->unit->graph;
    SimNode *node = sim_graph_add_node(graph, graph->forward, kind, named(attention, name));
    node->dtype = sim_unit_wide_dtype(attention->unit);
    return node;
}

static void read_as(const Attention *attention, gint tensor, const char *subscripts)
{
    SimGraph *graph = attention->unit->graph;
    sim_node_read(sim_layer_last(graph), sim_graph_operand(graph, tensor, subscripts));
}

static gint write_as(const Attention *attention, const char *suffix, const char *shape,
                     SimDtype dtype, const char *subscripts)
{
    SimGraph *graph = attention->unit->graph;
    gint output = sim_layer_add_output(graph, suffix, shape, dtype);
    SimNode *node = sim_layer_last(graph);
    node->outputs[node->n_outputs - 1] = sim_graph_operand(graph, output, subscripts);
    return output;
}

/* What is added to the scores. */
static void read_score_parameters(const Attention *attention)
{
    if (attention->unit->shape.attention_sinks)
        sim_layer_read_parameter(attention->unit->graph, ".sinks", "gr");
    if (attention->kind.has_position_table)
        sim_layer_read_parameter(attention->unit->graph, ".positions", "qgr");
}

static gint flash_core(const Attention *attention)
{
    SimGraph *graph = attention->unit->graph;
    SimNode *node = add_core_node(attention, SIM_NODE_ATTENTION, "attention");
    node->window = attention->kind.window;
    node->is_unmasked = attention->kind.is_unmasked;
    read_as(attention, attention->q, "bsgrd");
    read_as(attention, attention->k, attention->keys_match_queries ? "bsgd" : "btgd");
    read_as(attention, attention->v, attention->keys_match_queries ? "bsgj" : "btgj");
    read_score_parameters(attention);
    gint output = write_as(attention, "", attention->output_shape, graph->dtype, "bsgrj");
    gint log_sums = write_as(attention, ".lse", attention->log_sums_shape, SIM_FP32, "bgrs");
    sim_unit_tag(attention->unit, log_sums, SIM_KEEP_ATTENTION);
    sim_graph_tensor(graph, log_sums)->is_in_attention = TRUE;
    return output;
}

static gint score_matrix_core(const Attention *attention)
{
    SimGraph *graph = attention->unit->graph;
    add_core_node(attention, SIM_NODE_EINSUM, "scores");
    read_as(attention, attention->q, NULL);
    read_as(attention, attention->k, "btgd");
    gint scores = sim_layer_add_output(graph, "", "bgrst", graph->dtype);
    gint weights =
        sim_layer_map(graph, SIM_NODE_SOFTMAX, named(attention, "softmax"), scores, SIM_NO_TENSOR);
    sim_layer_last(graph)->window =
        attention->kind.is_unmasked ? 0 : attention->unit->workload->seq;
    read_score_parameters(attention);
    if (attention->unit->shape.dropout)
        weights = sim_layer_dropout(graph, named(attention, "softmax_dropout"), weights);
    for (gint tensor = scores; tensor < (gint)graph->tensors->len; tensor++)
        sim_graph_tensor(graph, tensor)->is_in_attention = TRUE;

    add_core_node(attention, SIM_NODE_EINSUM, "attention");
    read_as(attention, weights, NULL);
    read_as(attention, attention->v, "btgj");
    return sim_layer_add_output(graph, "", "bsgrj", graph->dtype);
}

gint sim_attention_branch(const SimUnitBuilder *unit, gint input, SimAttentionKind kind)
{
    const SimParallelism *parallel = &unit->workload->parallel;
    Attention attention = {unit, kind, .output_shape = "bsgrj", .log_sums_shape = "bgrs",
                           .keys_match_queries = parallel->cp_exchange == SIM_EXCHANGE_RING};
    gint x = sim_unit_norm(unit, named(&attention, "attention_norm"), input);
    x = sim_unit_matmul_input(unit, named(&attention, "qkv_cast"), x);
    sim_graph_tensor(unit->graph, x)->stays_gathered =
        unit->workload->runtime.habits.keeps_gathered_inputs;
    if (unit->shape.mla.kv_rank > 0)
        project_through_latents(&attention, x);
    else
        project_heads(&attention, x, input);

    gboolean trades_heads = parallel->cp > 1 && parallel->cp_exchange == SIM_EXCHANGE_ALL_TO_ALL;
    if (trades_heads)
        exchange_heads(&attention);
    sim_unit_tag(unit, attention.q, SIM_KEEP_Q);
    sim_unit_tag(unit, attention.k, SIM_KEEP_K);
    sim_unit_tag(unit, attention.v, SIM_KEEP_V);
    gboolean is_fused = unit->workload->runtime.kernels.attention > SIM_ATTENTION_FUSED_SOFTMAX;
    gint mixed = is_fused ? flash_core(&attention) : score_matrix_core(&attention);
    sim_unit_tag(unit, mixed, SIM_KEEP_ATTENTION);
    if (trades_heads)
        mixed = sim_layer_reshape(unit->graph, SIM_NODE_MOVE, named(&attention, "attention_seq"),
                                  mixed, "bsgrj");

    mixed = sim_unit_matmul_input(unit, named(&attention, "out_cast"), mixed);
    SimLinear out = {named(&attention, "out"), SIM_RESIDUAL_SHAPE,
                     .has_bias = unit->shape.out_bias};
    return sim_unit_tag(unit, sim_unit_linear(unit, mixed, out), SIM_KEEP_OUT);
}
