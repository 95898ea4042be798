/* The MLP of a layer: dense, or a mixture of experts. */
#include "model/column_linear.h"

typedef struct {
    const char *prefix; /* of its names */
    const char *inner_shape, *output_shape;
    const char *experts;
} Mlp;

static const char *named(const Mlp *mlp, const char *name)
{
    g_autofree char *full = g_strconcat(mlp->prefix, name, NULL);
    return g_intern_string(full);
}

static gint widen(const SimUnitBuilder *unit, const Mlp *mlp, gint x, const char *name,
                  gboolean joins_previous)
{
    SimLinear layer = {named(mlp, name), mlp->inner_shape, unit->shape.mlp_bias,
                       .joins_previous = joins_previous, .experts = mlp->experts};
    gint wide = sim_column_linear(unit, x, layer, unit->workload->runtime.kernels.fused_gate_up);
    return sim_unit_tag(unit, wide, SIM_KEEP_MLP_IN);
}

static gint feed_forward(const SimUnitBuilder *unit, const Mlp *mlp, gint input)
{
    gboolean is_gated = unit->shape.gated;
    gint x = sim_unit_matmul_input(unit, named(mlp, "up_cast"), input);
    sim_graph_tensor(unit->graph, x)->stays_gathered =
        mlp->experts != NULL || unit->workload->runtime.habits.keeps_gathered_inputs;
    gint gate = is_gated ? widen(unit, mlp, x, "gate", FALSE) : SIM_NO_TENSOR;
    gint up = widen(unit, mlp, x, "up", is_gated);
    gint active = sim_layer_map(unit->graph, is_gated ? SIM_NODE_GLU : SIM_NODE_GELU,
                                named(mlp, is_gated ? "glu" : "gelu"), up, gate);
    const SimKernelChoices *kernels = &unit->workload->runtime.kernels;
    if (is_gated && !kernels->fused_gate && !kernels->compiled)
        sim_layer_add_output(unit->graph, ".gate", mlp->inner_shape, unit->graph->dtype);
    active = sim_unit_matmul_input(unit, named(mlp, "down_cast"), active);
    SimLinear down = {named(mlp, "down"), mlp->output_shape, unit->shape.mlp_bias,
                      .experts = mlp->experts};
    return sim_unit_linear(unit, active, down);
}

gint sim_mlp_branch(const SimUnitBuilder *unit, gint input)
{
    const Mlp dense = {"", "bsf", SIM_RESIDUAL_SHAPE, NULL};
    gint output = feed_forward(unit, &dense, sim_unit_norm(unit, "mlp_norm", input));
    return sim_unit_tag(unit, output, SIM_KEEP_MLP_OUT);
}

static gint route(const SimUnitBuilder *unit, gint x)
{
    SimLinear router = {"router", "bSm", unit->shape.router_bias,
                        .dtype = sim_unit_wide_dtype(unit)};
    gint logits = sim_layer_linear(unit->graph, x, router);
    gint scores = sim_layer_map(unit->graph, SIM_NODE_SOFTMAX, "top_k", logits, SIM_NO_TENSOR);
    return sim_layer_reshape(unit->graph, SIM_NODE_VIEW, "top_k", scores, "uwykm");
}

/* As in GShard (Lepikhin et al., 2020), tokens are indexed by their source and their expert, and
 * the dispatch is a change of layout. Sorted before that change, they travel in an all-to-all;
 * sorted into the experts' layout at once, they are all gathered, and their results summed. */
gint sim_experts_branch(const SimUnitBuilder *unit, gint input)
{
    static const char tokens[] = "uwykh";
    static const char at_source[] = "uwyech";
    static const char at_expert[] = "uWyEch";
    SimGraph *graph = unit->graph;
    gboolean sorts_at_source = unit->workload->runtime.moe.dispatcher == SIM_DISPATCH_ALL_TO_ALL;
    gint normed = sim_unit_norm(unit, "mlp_norm", input);
    gint scores = route(unit, normed);

    gint x = sim_layer_reshape(graph, SIM_NODE_VIEW, "tokens", normed, tokens);
    x = sim_layer_reshape(graph, SIM_NODE_PERMUTE, "permute", x,
                          sorts_at_source ? at_source : at_expert);
    sim_layer_read(graph, scores);
    if (sorts_at_source)
        x = sim_layer_reshape(graph, SIM_NODE_MOVE, "dispatch", x, at_expert);
    x = feed_forward(unit, &(Mlp){"expert_", "uWYEcx", at_expert, "E"}, x);
    if (sorts_at_source)
        x = sim_layer_reshape(graph, SIM_NODE_MOVE, "combine", x, at_source);
    x = sim_layer_reshape(graph, SIM_NODE_PERMUTE, "unpermute", x, tokens);
    x = sim_layer_reshape(graph, SIM_NODE_VIEW, "experts", x, SIM_RESIDUAL_SHAPE);

    if (unit->shape.shared_expert_ffn > 0) {
        gint shared =
            feed_forward(unit, &(Mlp){"shared_", "bsz", SIM_RESIDUAL_SHAPE, NULL}, normed);
        x = sim_layer_map(graph, SIM_NODE_ADD, "add_shared", x, shared);
    }
    return sim_unit_tag(unit, x, SIM_KEEP_MLP_OUT);
}
