#include "model/transformer.h"

#include <math.h>

#include "core/integers.h"
#include "core/units.h"
#include "model/parts.h"

/* What sets a layer apart from the others. Layers with equal traits share a graph. */
typedef enum {
    SLIDES = 1 << 0,
    HAS_EXPERTS = 1 << 1,
    IS_ENCODER = 1 << 2,
    STARTS_STACK = 1 << 3, /* and so holds its table of relative positions */
    ENDS_ENCODER = 1 << 4, /* before a decoder, and so has the encoder's last norm */
    N_TRAIT_SETS = 1 << 5,
} Traits;

static gboolean layer_slides(const SimWorkload *workload, gint64 layer)
{
    const SimTransformerShape *shape = &workload->transformer;
    return shape->sliding_window < workload->seq && sim_layer_has_window(shape, layer);
}

static guint traits_of(const SimWorkload *workload, gint64 layer)
{
    const SimTransformerShape *shape = &workload->transformer;
    gboolean starts_stack = layer == 0 || layer == shape->encoder_layers;
    return (layer_slides(workload, layer) ? SLIDES : 0) |
           (sim_layer_has_experts(shape, layer) ? HAS_EXPERTS : 0) |
           (layer < shape->encoder_layers ? IS_ENCODER : 0) |
           (starts_stack && shape->relative_positions > 0 ? STARTS_STACK : 0) |
           (layer + 1 == shape->encoder_layers && layer + 1 < shape->layers ? ENDS_ENCODER : 0);
}

static SimAttentionKind self_attention(const SimWorkload *workload, guint traits)
{
    return (SimAttentionKind){
        .window = traits & SLIDES ? workload->transformer.sliding_window : workload->seq,
        .is_unmasked = (traits & IS_ENCODER) != 0,
        .has_position_table = (traits & STARTS_STACK) != 0,
    };
}

static gboolean attends_to_encoder(const SimWorkload *workload, guint traits)
{
    return workload->transformer.encoder_layers > 0 && !(traits & IS_ENCODER);
}

static gint join_residual(const SimUnitBuilder *unit, const char *prefix, gint stream, gint branch)
{
    g_autofree char *norm_name = g_strconcat(prefix, "_post_norm", NULL);
    g_autofree char *dropout_name = g_strconcat(prefix, "_dropout", NULL);
    g_autofree char *sum_name = g_strconcat(prefix, "_residual", NULL);
    if (unit->shape.post_norms)
        branch = sim_unit_norm(unit, norm_name, branch);
    if (unit->shape.dropout)
        branch = sim_layer_dropout(unit->graph, dropout_name, branch);
    return sim_layer_map(unit->graph, SIM_NODE_ADD, sum_name, stream, branch);
}

static gint add_input(const SimUnitBuilder *unit)
{
    unit->graph->input =
        sim_graph_add_tensor(unit->graph, "input", SIM_TENSOR_ACTIVATION, SIM_RESIDUAL_SHAPE);
    return sim_unit_tag(unit, unit->graph->input, SIM_KEEP_INPUT);
}

static SimGraph *build_layer(SimUnitBuilder unit, guint traits)
{
    gint x = add_input(&unit);
    x = join_residual(&unit, "attention", x,
                      sim_attention_branch(&unit, x, self_attention(unit.workload, traits)));
    if (attends_to_encoder(unit.workload, traits)) {
        SimAttentionKind cross = {unit.workload->seq, .is_unmasked = TRUE, .is_cross = TRUE};
        x = join_residual(&unit, "cross_attention", x, sim_attention_branch(&unit, x, cross));
    }
    x = join_residual(&unit, "mlp", x,
                      (traits & HAS_EXPERTS ? sim_experts_branch : sim_mlp_branch)(&unit, x));
    unit.graph->output = traits & ENDS_ENCODER ? sim_unit_norm(&unit, "encoder_norm", x) : x;
    return unit.graph;
}

static gboolean has_logits(const SimTransformerShape *shape)
{
    return shape->encoder_layers < shape->layers;
}

static void tie_last_weight(const SimUnitBuilder *unit)
{
    gint weight = sim_layer_last(unit->graph)->inputs[1].tensor;
    sim_graph_tensor(unit->graph, weight)->is_tied =
        unit->shape.tied_embeddings && has_logits(&unit->shape);
}

static SimGraph *build_embedding(SimUnitBuilder unit)
{
    SimGraph *graph = unit.graph;
    gint x = sim_layer_embedding(graph, "embedding", "bs", "vh", SIM_RESIDUAL_SHAPE);
    tie_last_weight(&unit);
    if (unit.shape.learned_positions > 0) {
        gint positions = sim_layer_embedding(graph, "positions", "bS", "ph", SIM_RESIDUAL_SHAPE);
        x = sim_layer_map(graph, SIM_NODE_ADD, "add_positions", x, positions);
    }
    graph->output = unit.shape.dropout ? sim_layer_dropout(graph, "embedding_dropout", x) : x;
    return graph;
}

/* The loss keeps its softmax for the backward pass. Its statistics (each row's maximum, target
 * logit and sum of exponentials) span the vocabulary; a fused kernel packs the last two. */
static SimGraph *build_head(SimUnitBuilder unit)
{
    SimGraph *graph = unit.graph;
    gint x = sim_unit_norm(&unit, "final_norm", add_input(&unit));
    if (!has_logits(&unit.shape)) {
        sim_layer_map(graph, SIM_NODE_LOSS, "loss", x, SIM_NO_TENSOR);
        return graph;
    }
    gint logits = sim_layer_linear(
        graph, x, (SimLinear){"logits", "bsv", .dtype = sim_unit_wide_dtype(&unit)});
    tie_last_weight(&unit);

    gboolean is_fused = unit.workload->runtime.kernels.fused_loss;
    gint softmax = sim_layer_map(graph, SIM_NODE_LOSS, "loss", logits, SIM_NO_TENSOR);
    sim_graph_tensor(graph, softmax)->dtype = is_fused ? graph->dtype : SIM_FP32;
    gboolean packs = is_fused || unit.workload->runtime.kernels.jit_loss;
    sim_graph_define_dim(graph, 'n', "statistics", packs ? 2 : 1);
    sim_layer_add_output(graph, ".max", "bs", SIM_FP32);
    sim_layer_add_output(graph, ".sum", "bsn", SIM_FP32);
    if (!packs)
        sim_layer_add_output(graph, ".target", "bs", SIM_FP32);
    return graph;
}

static SimModel *build_model(const SimWorkload *workload, const SimTransformerShape *shape)
{
    SimModel *model = sim_model_new();
    sim_model_append(model, build_embedding(sim_unit_start(workload, shape)));
    SimGraph *by_traits[N_TRAIT_SETS] = {NULL};
    for (gint64 layer = 0; layer < shape->layers; layer++) {
        guint traits = traits_of(workload, layer);
        if (by_traits[traits] == NULL)
            by_traits[traits] = build_layer(sim_unit_start(workload, shape), traits);
        sim_model_append(model, by_traits[traits]);
    }
    sim_model_append(model, build_head(sim_unit_start(workload, shape)));
    return model;
}

/* The elements of @tensor that one token meets. */
static gint64 count_active(const SimTransformerShape *shape, const SimGraph *graph, gint tensor)
{
    gint64 elements = sim_graph_elements(graph, tensor);
    return sim_graph_tensor(graph, tensor)->is_expert ? elements / shape->experts * shape->top_k
                                                      : elements;
}

static gint64 count_idle_parameters(const SimTransformerShape *shape, const SimGraph *graph)
{
    gint64 count = 0;
    for (gint i = 0; i < (gint)graph->tensors->len; i++)
        count += sim_graph_elements(graph, i) - count_active(shape, graph, i);
    return count;
}

static double count_matmul_weights(const SimTransformerShape *shape, const SimGraph *graph)
{
    double count = 0;
    for (guint i = 0; i < graph->forward->len; i++) {
        const SimNode *node = graph->forward->pdata[i];
        if (node->kind == SIM_NODE_EINSUM &&
            sim_graph_tensor(graph, node->inputs[1].tensor)->role == SIM_TENSOR_PARAMETER)
            count += (double)count_active(shape, graph, node->inputs[1].tensor);
    }
    return count;
}

static double count_pairs(const SimWorkload *workload, guint traits)
{
    double square = (double)workload->seq * (double)workload->seq;
    SimAttentionKind kind = self_attention(workload, traits);
    return (kind.is_unmasked ? square : sim_attention_pairs(workload->seq, kind.window)) +
           (attends_to_encoder(workload, traits) ? square : 0);
}

/* The matmuls of one forward pass and a backward pass of twice that. Attention counts the pairs
 * that the causal mask leaves; recomputation and padding count nothing. */
static double count_step_flops(const SimWorkload *workload, const SimModel *unpadded)
{
    const SimTransformerShape *shape = &workload->transformer;
    gint64 value_dim = shape->mla.kv_rank > 0 ? shape->mla.v_dim : shape->head_dim;
    double forward = 0;
    for (guint unit = 0; unit < unpadded->units->len; unit++)
        forward +=
            2 * count_matmul_weights(shape, unpadded->units->pdata[unit]) * (double)workload->seq;
    for (gint64 layer = 0; layer < shape->layers; layer++)
        forward += 2 * count_pairs(workload, traits_of(workload, layer)) *
                   (double)(shape->heads * (shape->head_dim + value_dim));
    return 3 * forward * (double)workload->parallel.global_batch;
}

static gint64 pad_for(const SimNamedMesh *mesh, gint64 extent, SimLogicalAxis activations,
                      SimLogicalAxis weights)
{
    guint data = sim_tuple_set(mesh->rules[SIM_LOGICAL_BATCH]) |
                 sim_tuple_set(mesh->rules[SIM_LOGICAL_LENGTH]);
    gint64 a = sim_tuple_size(mesh, mesh->rules[activations]);
    gint64 b = sim_tuple_size(mesh, sim_tuple_filter(mesh->rules[weights], ~data));
    g_assert(a > 0 && b > 0);
    return sim_round_up(extent, sim_lcm(a, b));
}

static void pad_for_mesh(SimTransformerShape *shape, const SimNamedMesh *mesh)
{
    shape->hidden = pad_for(mesh, shape->hidden, SIM_LOGICAL_ACTIVATION_EMBED, SIM_LOGICAL_EMBED);
    shape->vocab = pad_for(mesh, shape->vocab, SIM_LOGICAL_ACTIVATION_VOCAB, SIM_LOGICAL_VOCAB);
    shape->ffn = pad_for(mesh, shape->ffn, SIM_LOGICAL_ACTIVATION_MLP, SIM_LOGICAL_MLP);
    shape->kv_heads =
        pad_for(mesh, shape->kv_heads, SIM_LOGICAL_ACTIVATION_HEADS, SIM_LOGICAL_HEADS);
    shape->heads = sim_round_up(shape->heads, shape->kv_heads);
}

SimModel *sim_transformer_build(const SimWorkload *workload)
{
    SimTransformerShape padded = workload->transformer;
    padded.vocab =
        sim_round_up(padded.vocab, workload->runtime.habits.vocab_multiple * workload->parallel.tp);
    padded.kv_heads = MAX(padded.kv_heads, workload->parallel.tp);
    if (workload->parallel.mesh.is_given)
        pad_for_mesh(&padded, &workload->parallel.mesh);

    g_autoptr(SimModel) unpadded = build_model(workload, &workload->transformer);
    SimModel *model = build_model(workload, &padded);
    model->n_parameters = model->n_active_parameters = sim_model_count_parameters(unpadded);
    for (guint unit = 0; unit < unpadded->units->len && padded.experts > 0; unit++)
        model->n_active_parameters -= count_idle_parameters(&padded, unpadded->units->pdata[unit]);
    model->step_flops = count_step_flops(workload, unpadded);
    return model;
}
