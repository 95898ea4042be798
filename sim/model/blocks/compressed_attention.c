/* DeepSeek-V4's attention. All query heads share one head, which is both key and value. A query
 * sees a short window of tokens, and earlier tokens compressed into entries: all of those, or the
 * ones that an indexer chooses. The output is projected in groups, through a low rank. */
#include "model/attention.h"
#include "model/blocks/indexer.h"
#include "model/linear.h"

typedef struct {
    gint64 heads, head_dim, q_rank, out_groups, out_rank, window, ratio;
    SimIndexerShape indexer;
} Compressed;

static const SimKey keys[] = {
    {"heads", SIM_KEY_COUNT, offsetof(Compressed, heads), "query heads of compressed attention", 1,
     1 << 12, .is_required = TRUE},
    {"head_dim", SIM_KEY_COUNT, offsetof(Compressed, head_dim), "width of a head", 1, 1 << 12,
     .fallback = "512"},
    {"q_rank", SIM_KEY_COUNT, offsetof(Compressed, q_rank), "width of the latent behind queries", 1,
     1 << 16, .fallback = "1024"},
    {"out_groups", SIM_KEY_COUNT, offsetof(Compressed, out_groups),
     "groups of heads whose outputs are projected apart", 1, 1 << 12, .fallback = "8"},
    {"out_rank", SIM_KEY_COUNT, offsetof(Compressed, out_rank), "width of each group's projection",
     1, 1 << 16, .fallback = "1024"},
    {"window", SIM_KEY_COUNT, offsetof(Compressed, window), "tokens that a query sees as they are",
     1, 1e9, .fallback = "128"},
    {"ratio", SIM_KEY_COUNT, offsetof(Compressed, ratio),
     "tokens that make one compressed entry; 0 for the window alone", 0, 1 << 16, .fallback = "0"},
    {"top_k", SIM_KEY_COUNT, offsetof(Compressed, indexer.top_k),
     "entries that an indexer chooses for a query; 0 for all", 0, 1e9, .fallback = "0"},
    {"index_heads", SIM_KEY_COUNT, offsetof(Compressed, indexer.heads), "heads of that indexer", 1,
     1 << 12, .fallback = "64"},
    {"index_dim", SIM_KEY_COUNT, offsetof(Compressed, indexer.head_dim), "width of each of those",
     1, 1 << 12, .fallback = "128"},
    {0},
};

static const char *check(gconstpointer shape)
{
    const Compressed *block = shape;
    if (block->indexer.top_k > 0 && block->ratio == 0)
        return "its top_k chooses among compressed entries; give a ratio";
    return sim_check_head_groups("out_groups", block->out_groups, block->heads);
}

/* The tokens' dimensions of @x, as they are inside a block, and @width. */
static SimShape by_token(const SimTensor *x, SimDim width)
{
    return SIM_SHAPE(x->shape.dims[0], sim_dim_as(x->shape.dims[1], SIM_DIM_SEQ), width);
}

/* In generation, @x joins a cache that has @n_final rows in the end. Returns the first @n_rows. */
static SimTensor *remember(SimRecorder *rec, const char *name, SimTensor *x, gint64 n_rows,
                           gint64 n_final)
{
    SimTensor **cache = sim_cache(rec, name);
    if (cache == NULL)
        return x;
    SimShape shape = x->shape;
    shape.dims[1].extent = MAX(n_rows, n_final);
    if (*cache == NULL)
        *cache = sim_apply_as(rec, SIM_NODE_MAP, "cache", shape, x, NULL);
    else
        sim_apply_into(rec, SIM_NODE_CONCAT, "cache", *cache, x, *cache);
    shape.dims[1].extent = MAX(n_rows, 1);
    return sim_view(rec, *cache, shape);
}

/* An entry is a sum of its tokens under a softmax. With an indexer, each token also counts towards
 * the next entry, through a second set of channels. */
static SimTensor *compress(SimRecorder *rec, const Compressed *block, const char *prefix,
                           SimTensor *x, SimDim width)
{
    SimDim channels = sim_whole("channels", (block->indexer.top_k > 0 ? 2 : 1) * width.extent);
    SimShape wide = by_token(x, channels);
    SimTensor *values =
        sim_linear(rec, x, (SimLinear){sim_join_name(prefix, "kv"), "kv_proj", .shape = wide});
    SimTensor *gates = sim_projection(
        rec, x,
        (SimLinear){sim_join_name(prefix, "gate"), "gate_proj", wide, .joins_previous = TRUE},
        TRUE);
    sim_add_generic(rec, sim_join_name(prefix, "pool"), SIM_KERNEL_SOFTMAX, 0);
    sim_read(rec, values);
    sim_read(rec, gates);
    sim_read_parameter(rec, "", "position_bias",
                       SIM_SHAPE(sim_whole("ratio", block->ratio), channels));
    SimDim entries = sim_padded_dim(rec, wide.dims[1].name,
                                    sim_divide_up(wide.dims[1].extent, block->ratio), SIM_DIM_SEQ);
    x = sim_write(rec, SIM_SHAPE(wide.dims[0], entries, width), rec->dtype);
    x = sim_norm(rec, x, (SimNorm){sim_join_name(prefix, "norm"), "kv_norm", .kind = SIM_NORM_RMS});
    x = sim_apply(rec, SIM_NODE_ROTARY, sim_join_name(prefix, "rotary"), x, NULL);
    return remember(rec, "entries", x, (rec->tokens.n_cached + rec->tokens.seq) / block->ratio,
                    rec->tokens.n_final / block->ratio);
}

static void add_entries(SimRecorder *rec, const Compressed *block, SimAttention *core, SimTensor *x,
                        SimTensor *latent)
{
    sim_enter(rec, "compressor");
    core->entries = compress(rec, block, "compress_", x, sim_last_dim(core->q));
    if (block->indexer.top_k > 0) {
        sim_enter(rec, "indexer");
        SimTensor *index_keys = compress(rec, block, "index_", sim_detach(rec, x),
                                         sim_whole("index_dim", block->indexer.head_dim));
        core->selection = sim_leave(
            rec, sim_choose_keys(rec, &block->indexer, x, latent, index_keys, block->ratio));
    }
    sim_leave(rec, NULL);
}

/* Over the first @n_tokens, of which the i-th sees min(i, window) tokens and min(i / ratio, top_k)
 * whole entries. */
static double count_pairs(const Compressed *block, gint64 n_tokens)
{
    double pairs = sim_attention_pairs(n_tokens, block->window);
    if (block->ratio == 0)
        return pairs;
    gint64 most = n_tokens / block->ratio;
    most = block->indexer.top_k > 0 ? MIN(most, block->indexer.top_k) : most;
    return pairs +
           (double)most * ((double)(n_tokens + 1) - (double)(block->ratio * (most + 1)) / 2);
}

/* The shared head is repeated for each tp rank. */
static SimAttention project(SimRecorder *rec, const Compressed *block, SimTensor *x,
                            SimTensor *latent)
{
    SimDim copies = sim_padded_dim(rec, "kv_heads", 1, SIM_DIM_HEADS);
    SimDim group = sim_whole("group", sim_divide_up(block->heads, copies.extent));
    SimDim head_dim = sim_whole("head_dim", block->head_dim);
    SimShape tokens = by_token(x, head_dim);
    SimShape queries = SIM_SHAPE(tokens.dims[0], tokens.dims[1], copies, group, head_dim);
    SimAttention core = {.prefix = "", .has_sinks = TRUE};
    core.q = sim_linear(rec, latent, (SimLinear){"q", "q_b_proj", .shape = queries});
    core.q = sim_apply(rec, SIM_NODE_RMS_NORM, "q_norm", core.q, NULL);
    core.q = sim_apply(rec, SIM_NODE_ROTARY, "q_rotary", core.q, NULL);

    SimShape shared = SIM_SHAPE(queries.dims[0], queries.dims[1], copies, head_dim);
    core.v = sim_linear(rec, x, (SimLinear){"kv", "kv_proj", .shape = shared});
    core.v = sim_norm(rec, core.v, (SimNorm){"kv_norm", "kv_norm", .kind = SIM_NORM_RMS});
    core.k = sim_apply(rec, SIM_NODE_ROTARY, "k_rotary", core.v, NULL);
    return core;
}

/* A new token of a generation meets its keys and entries as one list. */
static void mask(SimRecorder *rec, const Compressed *block, SimAttention *core)
{
    const SimTokens *tokens = &rec->tokens;
    core->pairs =
        count_pairs(block, tokens->n_cached + tokens->seq) - count_pairs(block, tokens->n_cached);
    core->is_unmasked = tokens->n_cached > 0;
    core->k = remember(rec, "keys", core->k, core->is_unmasked ? (gint64)core->pairs : tokens->seq,
                       MIN(tokens->n_final, block->window));
    core->v = rec->runtime->is_eager ? core->k : core->v;
}

/* Each group of heads has a matrix of its own. */
static SimTensor *project_groups(SimRecorder *rec, const Compressed *block, SimTensor *x)
{
    SimDim groups =
        sim_dim(rec, "compressed_attention.out_groups", block->out_groups, SIM_DIM_HEADS);
    SimDim width = sim_whole("width", block->heads / block->out_groups * block->head_dim);
    SimDim rank = sim_whole("out_rank", block->out_rank);
    SimShape grouped = SIM_SHAPE(x->shape.dims[0], x->shape.dims[1], groups, width);
    x = sim_view(rec, x, grouped);
    SimNode *node = sim_add_node(rec, SIM_NODE_EINSUM, "out_down");
    node->dtype = sim_wide_matmul_dtype(rec);
    node->flops = 2 * (double)sim_elements(x) * (double)rank.extent;
    sim_read(rec, x);
    sim_read_parameter(rec, "o_a_proj", "weight", SIM_SHAPE(groups, rank, width))->n_row_dims = 2;
    return sim_write(rec, sim_with_last_dim(grouped, rank), rec->dtype);
}

static void forward(SimRecorder *rec, SimBlockCall *call)
{
    const Compressed *block = call->shape;
    SimTensor *x = call->inputs[0];
    sim_enter(rec, "self_attn");
    SimShape narrow = sim_with_last_dim(x->shape, sim_whole("q_rank", block->q_rank));
    SimTensor *latent = sim_linear(rec, x, (SimLinear){"q_down", "q_a_proj", .shape = narrow});
    latent = sim_norm(rec, latent, (SimNorm){"q_latent_norm", "q_a_norm", .kind = SIM_NORM_RMS});
    SimAttention core = project(rec, block, x, latent);
    if (block->ratio > 0)
        add_entries(rec, block, &core, x, latent);
    mask(rec, block, &core);

    rec->parts = SIM_PART_CORE_ATTN;
    SimTensor *y = sim_attend(rec, &core);
    rec->parts = SIM_PART_ATTN_PROJ;
    y = sim_apply(rec, SIM_NODE_ROTARY, "out_rotary", y, NULL);
    y = sim_matmul_input(rec, "out_cast", project_groups(rec, block, y));
    y = sim_linear(rec, y, (SimLinear){"out", "o_b_proj", .shape = x->shape});
    y->keep_tag = SIM_KEEP_OUT;
    call->outputs[0] = sim_leave(rec, y);
}

const SimBlockType sim_block_compressed_attention = {
    "compressed_attention",     forward, sizeof(Compressed), "self_attn", keys, check,
    .part = SIM_PART_QKV_LINEAR};
