/* A mixture of experts: its router, the dispatch of tokens, the experts, and the combine. */
#include <math.h>

#include "core/integers.h"
#include "core/job/precision.h"
#include "model/blocks/expert_branch.h"
#include "model/blocks/mlp.h"
#include "model/linear.h"

/* As in GShard (Lepikhin et al., 2020), tokens are indexed by the rank that they come from and by
 * their expert, so that the dispatch is a change of layout. */
typedef struct {
    SimShape tokens, scores; /* as a rank has them */
    SimShape at_source;      /* sorted by expert, where they come from */
    SimShape at_expert;      /* on their experts' ranks */
    SimShape inner;
    SimShape sent, received; /* one copy for each rank that needs it, as DeepEP has them */
} Dispatch;

/* The rows that one expert takes from one rank, where its own rank has @load times the mean. */
static gint64 find_capacity(const SimRecorder *rec, const SimExpertsBlock *block, gint64 n_tokens,
                            gint64 n_busy_experts, double load)
{
    if (block->capacity_factor > 0 && !rec->runtime->is_eager)
        load = rec->runtime->moe.pad_to_capacity ? block->capacity_factor
                                                 : MIN(load, block->capacity_factor);
    double even_rows = (double)(n_tokens * block->top_k) / (double)n_busy_experts;
    return CLAMP((gint64)ceil(even_rows * load * (1 - 1e-12)), 1, n_tokens);
}

/* A dimension with @scale times those rows. Every rank sends the mean, and takes its own load. */
static SimDim count_rows(SimRecorder *rec, const SimExpertsBlock *block, const char *name,
                         gint64 n_tokens, gint64 n_busy, double scale, gboolean is_at_expert)
{
    const double *loads = rec->options->expert_loads;
    guint n_classes = loads != NULL ? rec->options->n_classes : 0;
    gint64 *extents = g_new(gint64, n_classes + 1);
    rec->graph->class_extents = g_slist_prepend(rec->graph->class_extents, extents);
    for (guint i = 0; i <= n_classes; i++) { /* and last, the largest */
        double load = loads == NULL ? 1 : i == n_classes ? loads[0] : is_at_expert ? loads[i] : 1;
        extents[i] =
            MIN((gint64)ceil(scale * (double)find_capacity(rec, block, n_tokens, n_busy, load)),
                n_tokens);
    }
    return (SimDim){name, extents[n_classes], SIM_DIM_WHOLE, loads != NULL ? extents : NULL};
}

static double find_node_relief(const SimRecorder *rec, const SimExpertsBlock *block,
                               gint64 n_tokens, gint64 n_busy)
{
    const SimGraphOptions *options = rec->options;
    if (options->expert_loads == NULL)
        return 0;
    return 1 - (double)find_capacity(rec, block, n_tokens, n_busy, options->node_load) /
                   (double)find_capacity(rec, block, n_tokens, n_busy, options->expert_loads[0]);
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
    SimDim capacity = count_rows(rec, block, "capacity", n_tokens, n_busy, 1, TRUE);
    SimDim hidden = sim_last_dim(x);
    SimExpertChoice choice = {block->experts, block->top_k, block->groups, block->top_groups,
                              rec->runtime->moe.is_in_turn};
    rec->graph->exchange =
        (SimTokenExchange){rec->runtime->moe.dispatcher, choice, n_tokens, rec->runtime->moe.n_sms,
                           find_node_relief(rec, block, n_tokens, n_busy)};
    SimDim peers = sim_padded_dim(rec, "experts", 1, SIM_DIM_EXPERTS);
    double copies_per_row = sim_count_token_copies(&choice, ep_rank.extent) / (double)block->top_k *
                            (double)n_busy / (double)peers.extent;
    return (Dispatch){
        SIM_SHAPE(replica, ep_rank, tp_rank, tokens, hidden),
        SIM_SHAPE(replica, ep_rank, tp_rank, tokens, sim_whole("scores", block->experts)),
        SIM_SHAPE(replica, ep_rank, tp_rank, sim_dim_as(experts, SIM_DIM_WHOLE),
                  count_rows(rec, block, "capacity", n_tokens, n_busy, 1, FALSE), hidden),
        SIM_SHAPE(replica, every_ep_rank, tp_rank, experts, capacity, hidden),
        SIM_SHAPE(replica, every_ep_rank, sim_dim_as(tp_rank, SIM_DIM_WHOLE), experts, capacity,
                  sim_dim(rec, "expert_ffn", block->ffn, SIM_DIM_EXPERT_FFN)),
        SIM_SHAPE(replica, ep_rank, tp_rank, sim_dim_as(peers, SIM_DIM_WHOLE),
                  count_rows(rec, block, "copies", n_tokens, n_busy, copies_per_row, FALSE),
                  hidden),
        SIM_SHAPE(replica, every_ep_rank, tp_rank, peers,
                  count_rows(rec, block, "copies", n_tokens, n_busy, copies_per_row, TRUE), hidden),
    };
}

/* A token meets the weights of top_k experts, whatever their capacity is. */
static SimTensor *run_experts(SimRecorder *rec, const SimExpertsBlock *block,
                              const Dispatch *dispatch, SimTensor *x, gint64 n_tokens)
{
    SimFeedForward stack = {"expert_",   block->gated,
                            block->bias, dispatch->inner,
                            x->shape,    sim_dim(rec, "experts", block->experts, SIM_DIM_EXPERTS)};
    if (sim_quantizes(rec->runtime) && rec->options->multiples[SIM_DIM_EXPERT_FFN] > 1) {
        /* The dispatcher gathers the tokens of expert tp, and only then does a matmul cast them. */
        SimShape gathered = x->shape;
        gathered.dims[2].role = SIM_DIM_WHOLE;
        x = sim_move(rec, "expert_input", x, gathered);
    }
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

/* Megatron adds the last bias apart, times each token's weight, which is in fp32: a product, a sum,
 * a join of the experts' parts and a cast back. */
static SimTensor *add_weighted_bias(SimRecorder *rec, SimTensor *x)
{
    const char *const passes[] = {"weigh_bias", "add_bias", "join_experts"};
    SimDtype own_dtype = x->dtype;
    for (gsize i = 0; i < G_N_ELEMENTS(passes); i++) {
        x = sim_map(rec, passes[i], x);
        x->dtype = SIM_FP32;
    }
    x = sim_map(rec, "narrow", x);
    x->dtype = own_dtype;
    return x;
}

static SimTensor *with_operators(SimRecorder *rec, SimTensor *result, guint n_forward,
                                 guint n_backward)
{
    sim_last_node(rec)->n_operators[0] = n_forward;
    sim_last_node(rec)->n_operators[1] = n_backward;
    return result;
}

/* The numbers of small operators are about those in Megatron Core's router and dispatchers: for the
 * choice, its masks and the balancing loss; and to count each expert's tokens and copy that to the
 * host. */
static SimTensor *route(SimRecorder *rec, const SimExpertsBlock *block, SimTensor *x)
{
    const SimRuntime *runtime = rec->runtime;
    SimShape shape = sim_with_last_dim(x->shape, sim_whole("scores", block->experts));
    rec->parts = SIM_PART_MOE | SIM_PART_ROUTER;
    SimTensor *logits = sim_linear(
        rec, x, (SimLinear){"router", "gate", shape, block->router_bias, .stays_wide = TRUE});
    SimTensor *scores = sim_apply(rec, SIM_NODE_SOFTMAX, "top_k", logits, NULL);
    if (runtime->is_eager)
        return sim_map(rec, "choose", scores);
    with_operators(rec, scores, runtime->kernels.fused_permute ? 10 : 25,
                   runtime->kernels.fused_permute ? 6 : 15);
    rec->parts = SIM_PART_MOE | SIM_PART_TOKEN_COUNTS;
    scores = with_operators(rec, sim_map(rec, "count_tokens", scores),
                            sim_deduplicates(runtime->moe.dispatcher) ? 8 : 20, 2);
    sim_last_node(rec)->gives_token_counts =
        block->capacity_factor == 0 || !runtime->moe.pad_to_capacity;
    return scores;
}

/* Eager code sorts by indexing. */
static SimTensor *sort(SimRecorder *rec, const char *name, SimShape shape, SimTensor *x,
                       SimTensor *scores)
{
    guint n_operators = rec->runtime->kernels.fused_permute ? 2 : 6;
    return rec->runtime->is_eager
               ? sim_apply_as(rec, SIM_NODE_MAP, name, shape, x, scores)
               : with_operators(rec, sim_apply_as(rec, SIM_NODE_PERMUTE, name, shape, x, scores),
                                n_operators, n_operators);
}

/* What a rank receives is in the order of its senders. PyTorch code sorts it again for a grouped
 * matmul over several experts. */
static SimTensor *regroup(SimRecorder *rec, const char *name, const SimExpertsBlock *block,
                          SimTensor *x)
{
    gint64 n_ranks = rec->options->multiples[SIM_DIM_EXPERTS];
    gboolean is_needed =
        n_ranks > 1 && block->experts > n_ranks && rec->runtime->habits.awaits_token_counts;
    return is_needed ? sort(rec, name, x->shape, x, NULL) : x;
}

static SimDispatcher choose_dispatcher(const SimRecorder *rec)
{
    SimDispatcher dispatcher = rec->runtime->moe.dispatcher;
    return sim_deduplicates(dispatcher) && rec->options->multiples[SIM_DIM_EXPERTS] <= 1
               ? SIM_DISPATCH_ALL_TO_ALL
               : dispatcher;
}

static SimTensor *run_shared_experts(SimRecorder *rec, const SimExpertsBlock *block, SimTensor *x)
{
    SimMlpBlock shared = {block->shared_ffn, block->gated, block->bias};
    guint parts = rec->parts;
    rec->parts = SIM_PART_MOE;
    x = shared.ffn > 0
            ? sim_shared_output(rec, block, x,
                                sim_dense_mlp(rec, "shared_experts", "shared_", &shared, x))
            : NULL;
    rec->parts = parts;
    return x;
}

/* HybridEP's ranks each read where all tokens of the group go, a byte for each token and expert.
 * Those are packed in the scores' type, which every back end can copy. */
static void share_routing_map(SimRecorder *rec, SimTensor *scores)
{
    gint64 n_packed = sim_divide_up(sim_last_dim(scores).extent, sim_dtype_bytes(scores->dtype));
    SimShape packed = sim_with_last_dim(scores->shape, sim_whole("packed_scores", n_packed));
    SimTensor *map = sim_apply_as(rec, SIM_NODE_MAP, "routing_map", packed, scores, NULL);
    map->needs_gradient = FALSE;
    SimShape everyones = map->shape;
    everyones.dims[1].role = SIM_DIM_WHOLE;
    sim_map(rec, "scan_map", sim_move(rec, "routing_maps", map, everyones));
}

/* Sorted before the change of layout, tokens travel in an all-to-all. Sorted into the experts'
 * layout at once, they are all gathered, and their results summed. DeepEP's kernels pick their
 * copies from the tokens as they are. */
static SimTensor *send_tokens(SimRecorder *rec, const Dispatch *dispatch, SimTensor *x,
                              SimTensor *scores)
{
    SimDispatcher dispatcher = choose_dispatcher(rec);
    if (dispatcher == SIM_DISPATCH_ALL_GATHER)
        return x;
    if (dispatcher == SIM_DISPATCH_HYBRIDEP)
        share_routing_map(rec, scores);
    if (sim_deduplicates(dispatcher))
        return sim_move(rec, "dispatch", sim_view(rec, x, dispatch->sent), dispatch->received);
    return sim_move(rec, "dispatch", sort(rec, "permute", dispatch->at_source, x, scores),
                    dispatch->at_expert);
}

/* Eager code weighs the results in a kernel of its own. */
static SimTensor *return_tokens(SimRecorder *rec, const SimExpertsBlock *block,
                                const Dispatch *dispatch, SimTensor *x, SimTensor *scores)
{
    SimDispatcher dispatcher = choose_dispatcher(rec);
    if (sim_deduplicates(dispatcher))
        return sim_move(rec, "combine", sort(rec, "unpermute", dispatch->received, x, NULL),
                        dispatch->sent);
    if (dispatcher == SIM_DISPATCH_ALL_TO_ALL)
        x = sim_move(rec, "combine", regroup(rec, "ungroup", block, x), dispatch->at_source);
    if (rec->runtime->is_eager)
        x = sim_multiply(rec, "weigh", x, scores);
    return sort(rec, "unpermute", dispatch->tokens, x, NULL);
}

/* Each copy's weight travels with it. */
static SimTensor *probabilities(SimRecorder *rec, const Dispatch *dispatch, SimTensor *scores)
{
    return sim_view(rec, scores, sim_with_last_dim(dispatch->received, sim_whole("weight", 1)));
}

static void forward_experts(SimRecorder *rec, SimBlockCall *call)
{
    const SimExpertsBlock *block = call->shape;
    SimTensor *input = call->inputs[0];
    sim_enter(rec, "mlp");
    rec->parts = SIM_PART_MOE;
    SimTensor *routed = sim_routed_input(rec, block, input);
    Dispatch dispatch = plan_dispatch(rec, block, routed);
    SimTensor *scores =
        sim_view(rec, route(rec, block, sim_router_input(rec, block, input)), dispatch.scores);
    rec->parts = SIM_PART_MOE | SIM_PART_DISPATCH;
    SimTensor *x = send_tokens(rec, &dispatch, sim_view(rec, routed, dispatch.tokens), scores);
    gboolean overlaps = rec->runtime->moe.shared_expert_overlap && !rec->runtime->is_eager;
    SimTensor *shared = overlaps ? run_shared_experts(rec, block, input) : NULL;
    x = choose_dispatcher(rec) == SIM_DISPATCH_ALL_TO_ALL
            ? regroup(rec, "regroup", block, x)
            : sort(rec, "permute", dispatch.at_expert, x,
                   sim_deduplicates(choose_dispatcher(rec)) ? probabilities(rec, &dispatch, scores)
                                                            : scores);

    rec->parts = SIM_PART_MOE | SIM_PART_EXPERTS;
    x = run_experts(rec, block, &dispatch, x, sim_rows(input));
    rec->parts = SIM_PART_MOE | SIM_PART_DISPATCH;
    if (block->bias && sim_loops_over_experts(rec->runtime))
        x = add_weighted_bias(rec, x);
    x = sim_view(rec, return_tokens(rec, block, &dispatch, x, scores), routed->shape);
    x = sim_routed_output(rec, block, input, x);
    shared = overlaps ? shared : run_shared_experts(rec, block, input);
    x = shared != NULL ? sim_add(rec, "add_shared", x, shared) : x;
    x->keep_tag = SIM_KEEP_MLP_OUT;
    call->outputs[0] = sim_leave(rec, x);
}

const SimBlockType sim_block_experts = {"experts", forward_experts, sizeof(SimExpertsBlock),
                                        .module = "mlp"};
