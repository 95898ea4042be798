#include "model/families/dlrm.h"

#include <math.h>

#include "model/linear.h"

const char *const sim_interaction_names[] = {"dot", "dcn", NULL};

static SimShape for_each_sample(SimRecorder *rec, gint64 width)
{
    return SIM_SHAPE(sim_dim(rec, "batch", rec->options->batch, SIM_DIM_BATCH),
                     sim_whole("columns", width));
}

/* All tables are one parameter, which shard/embedding divides table by table. */
static void embedding_bags(SimRecorder *rec, SimBlockCall *call)
{
    const GArray *tables = ((const SimDlrm *)call->shape)->tables;
    gint64 elements = 0;
    gint64 active_elements = 0;
    gint64 width = 0;
    for (guint i = 0; i < tables->len; i++) {
        const SimTable *table = &g_array_index(tables, SimTable, i);
        elements += table->rows * table->dim;
        active_elements +=
            llround(MIN(table->ids_per_sample, (double)table->rows) * (double)table->dim);
        width += table->dim;
    }
    sim_add_node(rec, SIM_NODE_EMBEDDING_BAGS, "tables");
    sim_read_parameter(rec, "sparse_arch", "weight", SIM_SHAPE(sim_whole("elements", elements)))
        ->active_elements = active_elements;
    call->outputs[0] = sim_write(rec, for_each_sample(rec, width), rec->dtype);
}

static SimTensor *mlp(SimRecorder *rec, const char *part, SimTensor *x, const GArray *widths,
                      gboolean gives_logits)
{
    for (guint i = 0; i < widths->len; i++) {
        const char *name = sim_format_name("%s %u", part, i);
        x = sim_dense(rec, name, x, g_array_index(widths, gint64, i), TRUE);
        if (!gives_logits || i + 1 < widths->len)
            x = sim_apply_into(rec, SIM_NODE_RELU, sim_join_name(name, " relu"), x, x, NULL);
    }
    return x;
}

/* The tables' outputs travel while the bottom MLP runs. */
static void bottom_mlp(SimRecorder *rec, SimBlockCall *call)
{
    const SimDlrm *dlrm = call->shape;
    SimTensor *x =
        sim_add_argument(rec, "batch", SIM_TENSOR_DATA, for_each_sample(rec, dlrm->dense_features));
    x = mlp(rec, "bottom", x, dlrm->bottom_mlp, FALSE);
    call->outputs[0] = sim_apply_as(
        rec, SIM_NODE_JOIN_FEATURES, "joined features",
        for_each_sample(rec, sim_columns(call->inputs[0]) + sim_columns(x)), call->inputs[0], x);
}

/* All products of two vectors; then those above the diagonal, beside the bottom MLP's output. The
 * gradient of that output is added to its other one as the features are split. */
static void dot_interaction(SimRecorder *rec, SimBlockCall *call)
{
    const GArray *bottom = ((const SimDlrm *)call->shape)->bottom_mlp;
    gint64 width = g_array_index(bottom, gint64, bottom->len - 1);
    gint64 n = sim_divide_up(sim_columns(call->inputs[0]), width);
    SimDim batch = call->inputs[0]->shape.dims[0];
    SimTensor *vectors = sim_view(
        rec, call->inputs[0], SIM_SHAPE(batch, sim_whole("vectors", n), sim_whole("width", width)));

    SimNode *node = sim_add_node(rec, SIM_NODE_EINSUM, "dot products");
    node->dtype = sim_wide_matmul_dtype(rec);
    node->flops = 2 * (double)sim_elements(vectors) * (double)n;
    sim_read(rec, vectors);
    sim_read_renamed(rec, vectors, 1, "others");
    SimTensor *products = sim_write(
        rec, SIM_SHAPE(batch, sim_whole("vectors", n), sim_whole("others", n)), rec->dtype);

    SimTensor *upper = sim_apply_as(rec, SIM_NODE_MAP, "upper triangle",
                                    for_each_sample(rec, n * (n - 1) / 2), products, NULL);
    SimTensor *dense = sim_view(rec, call->inputs[0], for_each_sample(rec, width));
    dense->needs_gradient = FALSE;
    call->outputs[0] = sim_apply_as(rec, SIM_NODE_CONCAT, "join products",
                                    for_each_sample(rec, width + sim_columns(upper)), upper, dense);
}

/* x' = x0 * (W V x + b) + x (Wang et al., 2021). */
static void cross_network(SimRecorder *rec, SimBlockCall *call)
{
    const SimDlrm *dlrm = call->shape;
    SimTensor *x = call->inputs[0];
    for (guint i = 0; i < dlrm->dcn_num_layers; i++) {
        SimTensor *gate =
            sim_dense(rec, sim_format_name("cross V %u", i), x, dlrm->dcn_low_rank_dim, FALSE);
        gate = sim_dense(rec, sim_format_name("cross W %u", i), gate, sim_columns(x), FALSE);
        gate = sim_add_bias(rec, sim_format_name("cross W %u", i), gate);
        SimTensor *product = sim_multiply(rec, "cross multiply", call->inputs[0], gate);
        x = sim_apply_into(rec, SIM_NODE_ADD, "cross add", product, product, x);
    }
    call->outputs[0] = x;
}

static void top_mlp(SimRecorder *rec, SimBlockCall *call)
{
    SimTensor *logits =
        mlp(rec, "top", call->inputs[0], ((const SimDlrm *)call->shape)->top_mlp, TRUE);
    sim_apply_into(rec, SIM_NODE_POINTWISE_LOSS, "loss", logits, logits, NULL);
}

static const SimBlockType tables_block = {"embedding_bags", .forward = embedding_bags};
static const SimBlockType bottom_block = {"bottom_mlp", .forward = bottom_mlp};
static const SimBlockType top_block = {"top_mlp", .forward = top_mlp};
static const SimBlockType interactions[] = {
    [SIM_INTERACTION_DOT] = {"dot_interaction", .forward = dot_interaction},
    [SIM_INTERACTION_DCN] = {"cross_network", .forward = cross_network},
};

SimModelSpec *sim_dlrm_spec(const SimDlrm *dlrm)
{
    const SimBlock blocks[] = {
        {&tables_block, dlrm, .outputs = {"pooled"}},
        {&bottom_block, dlrm, {"pooled"}, .outputs = {"features"}},
        {&interactions[dlrm->interaction], dlrm, {"features"}, .outputs = {"features"}},
        {&top_block, dlrm, .inputs = {"features"}},
    };
    SimModelSpec *spec = sim_spec_new();
    spec->trains = TRUE;
    sim_spec_add_call(spec, "", (SimTokens){0}, 1);
    sim_spec_add_unit(spec, "");
    for (gsize i = 0; i < G_N_ELEMENTS(blocks); i++)
        sim_spec_add_block(spec, blocks[i]);
    return spec;
}
