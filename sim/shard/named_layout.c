#include "shard/named_layout.h"

enum { NO_RULE = SIM_N_LOGICAL_AXES };

static const struct {
    SimDimRole role;
    guint activations, weights; /* each a SimLogicalAxis */
} logical_dims[] = {
    {SIM_DIM_BATCH, SIM_LOGICAL_BATCH, NO_RULE},
    {SIM_DIM_SEQ, SIM_LOGICAL_LENGTH, NO_RULE},
    {SIM_DIM_RESIDUAL_SEQ, SIM_LOGICAL_NORM_LENGTH, NO_RULE},
    {SIM_DIM_HIDDEN, SIM_LOGICAL_ACTIVATION_EMBED, SIM_LOGICAL_EMBED},
    {SIM_DIM_HEADS, SIM_LOGICAL_ACTIVATION_HEADS, SIM_LOGICAL_HEADS},
    {SIM_DIM_FFN, SIM_LOGICAL_ACTIVATION_MLP, SIM_LOGICAL_MLP},
    {SIM_DIM_EXPERT_FFN, SIM_LOGICAL_ACTIVATION_MLP, SIM_LOGICAL_MLP},
    {SIM_DIM_VOCAB, SIM_LOGICAL_ACTIVATION_VOCAB, SIM_LOGICAL_VOCAB},
    {SIM_DIM_EXPERTS, SIM_LOGICAL_EXPERTS, SIM_LOGICAL_EXPERTS},
    {SIM_DIM_EP_SOURCE, SIM_LOGICAL_EXPERTS, NO_RULE},
    {SIM_DIM_EXPERT_TP_SOURCE, SIM_LOGICAL_ACTIVATION_MLP, NO_RULE},
    {SIM_DIM_EXCHANGED_GROUP, SIM_LOGICAL_LENGTH, NO_RULE},
};

static SimTuple rule_of(const SimNamedMesh *mesh, guint logical)
{
    return logical == NO_RULE ? 0 : mesh->rules[logical];
}

SimSpec sim_logical_spec(const SimNamedMesh *mesh, const SimTensor *tensor)
{
    gboolean is_weight = tensor->role == SIM_TENSOR_PARAMETER;
    SimSpec spec = {0};
    guint taken = 0;
    for (guint dim = 0; dim < tensor->shape.rank; dim++) {
        for (gsize i = 0; i < G_N_ELEMENTS(logical_dims); i++) {
            guint logical = is_weight ? logical_dims[i].weights : logical_dims[i].activations;
            if (logical_dims[i].role == tensor->shape.dims[dim].role)
                spec.dims[dim] = sim_tuple_filter(rule_of(mesh, logical), ~taken);
        }
        taken |= sim_tuple_set(spec.dims[dim]);
    }
    return spec;
}

static SimAxes axes_of(const SimLayout *layout, const SimNamedMesh *mesh, guint logical)
{
    return sim_mesh_tuple_axes(&layout->mesh, rule_of(mesh, logical));
}

/* An axis that splits both tokens and weights gathers the weights for every use. That is FSDP, so
 * the planner takes those axes over, and with them the prefetching that XLA's scheduler does. */
static void follow_rules(SimLayout *layout, const SimNamedMesh *mesh)
{
    SimGrid *dense = &layout->grids[SIM_GRID_DENSE];
    SimAxes ep = axes_of(layout, mesh, SIM_LOGICAL_EXPERTS);
    layout->pp = axes_of(layout, mesh, SIM_LOGICAL_LAYERS);
    layout->cp = axes_of(layout, mesh, SIM_LOGICAL_LENGTH);
    layout->tp = axes_of(layout, mesh, SIM_LOGICAL_ACTIVATION_HEADS);
    dense->data = axes_of(layout, mesh, SIM_LOGICAL_BATCH) | layout->cp;
    dense->model &= ~(dense->data | layout->pp);
    for (guint logical = SIM_LOGICAL_EMBED; logical <= SIM_LOGICAL_VOCAB; logical++)
        dense->shard |= axes_of(layout, mesh, logical) & dense->data;
    if (ep != 0)
        layout->grids[layout->n_grids++] = (SimGrid){
            .model = dense->model | ep, .data = dense->data & ~ep, .shard = dense->shard & ~ep};

    for (gsize i = 0; i < G_N_ELEMENTS(logical_dims); i++) {
        guint weights = logical_dims[i].weights;
        layout->rules[logical_dims[i].role] = (SimLayoutRule){
            axes_of(layout, mesh, logical_dims[i].activations),
            axes_of(layout, mesh, weights) & ~(weights == SIM_LOGICAL_EXPERTS ? 0 : dense->data)};
    }
    layout->rules[SIM_DIM_EXPERT_DP_SOURCE].axes = dense->data & ~ep;
    layout->rules[SIM_DIM_EXCHANGED_HEADS].axes = layout->tp | layout->cp;
}

SimLayout sim_layout_named(const SimParallelism *parallel, const SimMapping *mapping)
{
    SimLayout layout = {parallel, sim_mapped_mesh(&parallel->mesh, mapping), .n_grids = 1};
    layout.grids[SIM_GRID_DENSE].model = (1U << layout.mesh.n_axes) - 1;
    if (parallel->program == NULL)
        follow_rules(&layout, &parallel->mesh);
    return layout;
}
