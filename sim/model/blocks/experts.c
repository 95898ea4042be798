/* A mixture of experts: its router, the dispatch of tokens, the experts, and the combine. */
#include <math.h>

#include "model/blocks/mlp.h"
#include "model/linear.h"

/* As in GShard (Lepikhin et al., 2020), tokens are indexed by the rank that they come from and by
 * their expert, so that the dispatch is a change of layout. */
typedef struct {
    SimShape tokens, scores; /* as a rank has them */
    SimShape at_source;      /* sorted by expert, where they come from */
    SimShape at_expert;      /* on their experts' ranks */
    SimShape inner;
} Dispatch;

/* The rows that one expert takes from one rank. Every layer waits for its busiest rank, so all
 * ranks are given that one's load. */
static gint64 find_capacity(const SimRecorder *rec, const SimExpertsBlock *block, gint64 n_tokens,
                            gint64 n_busy_experts, gboolean is_spread)
{
    double load = is_spread ? rec->runtime->moe.imbalance : 1;
    if (block->capacity_factor > 0 && !rec->runtime->is_eager)
        load = rec->runtime->moe.pad_to_capacity ? block->capacity_factor
                                                 : MIN(load, block->capacity_factor);
    double even_rows = (double)(n_tokens * block->top_k) / (double)n_busy_experts;
    return MIN((gint64)ceil(even_rows * load * (1 - 1e-12)), n_tokens);
}

/* A dimension of sources has one index for each rank that splits it. Eager code runs only the
 * experts that get a token, and tokens spread over as many as they can. */
static Dispatch plan_dispatch(SimRecorder *rec, const SimExpertsBlock *block, const SimTensor *x)
{
    SimDim replica = sim_padded_dim(rec, "replica", 1, SIM_DIM_EXPERT_DP_SOURCE);
    SimDim ep_rank = sim_padded_dim(rec, "ep_rank", 1, SIM_DIM_EP_SOURCE);
    SimDim tp_rank = sim_padded_dim(rec, "tp_rank", 1, SIM_DIM_EXPERT_TP_SOURCE);
    SimDim every_ep_rank = sim_dim_as(ep_rank, SIM_DIM_WHOLE);
    gint64 n_tokens = MAX(sim_rows(x) / (replica.extent * ep_rank.extent * tp_rank.extent), 1);
    gint64 n_busy =
        rec->runtime->is_eager ? MIN(block->experts, n_tokens * block->top_k) : block->experts;

    SimDim tokens = sim_whole("tokens", n_tokens);
    SimDim experts = sim_dim(rec, "experts", n_busy, SIM_DIM_EXPERTS);
    SimDim capacity =
        sim_whole("capacity", find_capacity(rec, block, n_tokens, n_busy, ep_rank.extent > 1));
    SimDim hidden = sim_last_dim(x);
    return (Dispatch){
        SIM_SHAPE(replica, ep_rank, tp_rank, tokens, hidden),
        SIM_SHAPE(replica, ep_rank, tp_rank, tokens, sim_whole("scores", block->experts)),
        SIM_SHAPE(replica, ep_rank, tp_rank, sim_dim_as(experts, SIM_DIM_WHOLE), capacity, hidden),
        SIM_SHAPE(replica, every_ep_rank, tp_rank, experts, capacity, hidden),
        SIM_SHAPE(replica, every_ep_rank, sim_dim_as(tp_rank, SIM_DIM_WHOLE), experts, capacity,
                  sim_dim(rec, "expert_ffn", block->ffn, SIM_DIM_EXPERT_FFN)),
    };
}

/* A token meets the weights of top_k experts, whatever their capacity is. */
static SimTensor *run_experts(SimRecorder *rec, const SimExpertsBlock *block,
                              const Dispatch *dispatch, SimTensor *x, gint64 n_tokens)
{
    SimFeedForward stack = {"expert_",   block->gated,
                            block->bias, dispatch->inner,
                            x->shape,    sim_dim(rec, "experts", block->experts, SIM_DIM_EXPERTS)};
    guint first_node = rec->graph->forward->len;
    x = sim_feed_forward(rec, &stack, x);
    for (guint i = first_node; i < rec->graph->forward->len; i++) {
        SimNode *node = rec->graph->forward->pdata[i];
        for (guint input = 1; node->kind == SIM_NODE_EINSUM && input < node->n_inputs; input++) {
            SimTensor *weights = node->inputs[input].tensor;
            weights->active_elements = sim_elements(weights) / block->experts * block->top_k;
        }
        if (node->kind == SIM_NODE_EINSUM)
            node->flops = 2 * (double)n_tokens * (double)node->inputs[1].tensor->active_elements;
    }
    return x;
}

static SimTensor *route(SimRecorder *rec, const SimExpertsBlock *block, SimTensor *x)
{
    SimShape shape = sim_with_last_dim(x->shape, sim_whole("scores", block->experts));
    SimTensor *logits = sim_linear(
        rec, x, (SimLinear){"router", "gate", shape, block->router_bias, .stays_wide = TRUE});
    SimTensor *scores = sim_apply(rec, SIM_NODE_SOFTMAX, "top_k", logits, NULL);
    return rec->runtime->is_eager ? sim_map(rec, "choose", scores) : scores;
}

/* Sorted before the change of layout, tokens travel in an all-to-all. Sorted into the experts'
 * layout at once, they are all gathered, and their results summed. Eager code sorts by indexing,
 * and weighs the results in a kernel of its own. */
static void forward_experts(SimRecorder *rec, SimBlockCall *call)
{
    const SimExpertsBlock *block = call->shape;
    Dispatch dispatch = plan_dispatch(rec, block, call->inputs[0]);
    gboolean sorts_at_source = rec->runtime->moe.dispatcher == SIM_DISPATCH_ALL_TO_ALL;
    SimNodeKind sort = rec->runtime->is_eager ? SIM_NODE_MAP : SIM_NODE_PERMUTE;
    sim_enter(rec, "mlp");
    rec->parts = SIM_PART_MOE;
    SimTensor *scores = sim_view(rec, route(rec, block, call->inputs[0]), dispatch.scores);
    SimTensor *x = sim_view(rec, call->inputs[0], dispatch.tokens);
    x = sim_apply_as(rec, sort, "permute",
                     sorts_at_source ? dispatch.at_source : dispatch.at_expert, x, scores);
    if (sorts_at_source)
        x = sim_move(rec, "dispatch", x, dispatch.at_expert);
    x = run_experts(rec, block, &dispatch, x, sim_rows(call->inputs[0]));
    if (sorts_at_source)
        x = sim_move(rec, "combine", x, dispatch.at_source);
    if (rec->runtime->is_eager)
        x = sim_multiply(rec, "weigh", x, scores);
    x = sim_view(rec, sim_apply_as(rec, sort, "unpermute", dispatch.tokens, x, NULL),
                 call->inputs[0]->shape);

    SimMlpBlock shared = {block->shared_ffn, block->gated, block->bias};
    if (shared.ffn > 0)
        x = sim_add(rec, "add_shared", x,
                    sim_dense_mlp(rec, "shared_experts", "shared_", &shared, call->inputs[0]));
    x->keep_tag = SIM_KEEP_MLP_OUT;
    call->outputs[0] = sim_leave(rec, x);
}

const SimBlockType sim_block_experts = {"experts", forward_experts, sizeof(SimExpertsBlock),
                                        .module = "mlp"};
