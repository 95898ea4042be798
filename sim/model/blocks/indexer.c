#include "model/blocks/indexer.h"

#include "model/linear.h"

SimTensor *sim_detach(SimRecorder *rec, SimTensor *x)
{
    SimTensor *view = sim_view(rec, x, x->shape);
    view->needs_gradient = FALSE;
    return view;
}

/* As in Megatron, every tp rank runs the whole indexer. */
static SimShape by_token(const SimTensor *stream, const char *name, gint64 width)
{
    const SimDim *dims = stream->shape.dims;
    return SIM_SHAPE(dims[0], sim_dim_as(dims[1], SIM_DIM_SEQ), sim_whole(name, width));
}

typedef struct {
    SimTensor *queries, *keys, *weights;
    SimShape chosen;
} Operands;

/* The scores of @n_pairs pairs in each sample, which stay on the chip but for the chosen ones. */
static SimTensor *score(SimRecorder *rec, const char *name, const Operands *operands,
                        double n_pairs)
{
    sim_add_generic(rec, name, SIM_KERNEL_MATMUL,
                    2 * n_pairs *
                        (double)(operands->chosen.dims[0].extent * sim_columns(operands->queries)));
    sim_read(rec, operands->queries);
    sim_read_renamed(rec, operands->keys, 1, "keys");
    sim_read(rec, operands->weights);
    return sim_write(rec, operands->chosen, SIM_FP32);
}

/* The choice has no gradient. The loss is taken over the chosen keys only, as in the sparse stage
 * of V3.2's training. */
SimTensor *sim_choose_keys(SimRecorder *rec, const SimIndexerShape *shape, SimTensor *stream,
                           SimTensor *latent, SimTensor *keys, gint64 tokens_per_key)
{
    gint64 seq = stream->shape.dims[1].extent;
    gint64 n_chosen = CLAMP((rec->tokens.n_cached + seq) / tokens_per_key, 1, shape->top_k);
    SimShape queries = by_token(stream, "index_queries", shape->heads * shape->head_dim);
    Operands operands = {.keys = keys, .chosen = by_token(stream, "chosen", n_chosen)};
    operands.queries =
        sim_linear(rec, sim_detach(rec, latent), (SimLinear){"index_q", "wq_b", .shape = queries});
    operands.queries = sim_apply(rec, SIM_NODE_ROTARY, "index_q_rotary", operands.queries, NULL);
    operands.weights =
        sim_linear(rec, sim_detach(rec, stream),
                   (SimLinear){"index_weights", "weights_proj",
                               by_token(stream, "index_heads", shape->heads), .stays_wide = TRUE});

    double n_pairs = sim_attention_pairs(seq, seq) + (double)seq * (double)rec->tokens.n_cached;
    SimTensor *positions = score(rec, "index_top_k", &operands, n_pairs / (double)tokens_per_key);
    positions->needs_gradient = FALSE;
    if (operands.queries->needs_gradient) {
        n_pairs = sim_attention_pairs(seq, n_chosen * tokens_per_key) / (double)tokens_per_key;
        sim_apply(rec, SIM_NODE_POINTWISE_LOSS, "index_loss",
                  score(rec, "index_scores", &operands, n_pairs), NULL);
    }
    return positions;
}

SimTensor *sim_index_tokens(SimRecorder *rec, const SimIndexerShape *shape, SimTensor *stream,
                            SimTensor *latent)
{
    sim_enter(rec, "indexer");
    SimShape key = by_token(stream, "index_dim", shape->head_dim);
    SimTensor *keys =
        sim_linear(rec, sim_detach(rec, stream), (SimLinear){"index_k", "wk", .shape = key});
    keys = sim_norm(rec, keys, (SimNorm){"index_k_norm", "k_norm", .kind = SIM_NORM_LAYER});
    keys = sim_apply(rec, SIM_NODE_ROTARY, "index_k_rotary", keys, NULL);
    SimTensor **cache = sim_cache(rec, "keys");
    key.dims[1].extent = rec->tokens.n_final;
    if (cache != NULL && *cache == NULL)
        *cache = sim_apply_as(rec, SIM_NODE_MAP, "cache", key, keys, NULL);
    else if (cache != NULL)
        keys = sim_apply_into(rec, SIM_NODE_CONCAT, "cache", *cache, keys, *cache);
    return sim_leave(rec, sim_choose_keys(rec, shape, stream, latent, keys, 1));
}
