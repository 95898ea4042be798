/* A gated delta-net (Yang, Kautz and Hatamizadeh, 2024), as Qwen3-Next has it: linear attention
 * whose state decays, and is corrected at each key. With low-rank gates it is Kimi Delta Attention,
 * in which each channel decays by itself. */
#include "model/blocks/recurrence.h"
#include "model/linear.h"

typedef struct {
    gint64 heads, key_heads, key_dim, value_dim, conv, chunk, gate_rank;
} DeltaNet;

static const SimKey keys[] = {
    {"heads", SIM_KEY_COUNT, offsetof(DeltaNet, heads), "value heads of a gated delta-net", 1,
     1 << 12, .is_required = TRUE},
    {"key_heads", SIM_KEY_COUNT, offsetof(DeltaNet, key_heads),
     "query and key heads; as many as value heads if absent", .min = 1, .max = 1 << 12},
    {"key_dim", SIM_KEY_COUNT, offsetof(DeltaNet, key_dim), "width of a query or key head", 1,
     1 << 12, .fallback = "128"},
    {"value_dim", SIM_KEY_COUNT, offsetof(DeltaNet, value_dim), "width of a value head", 1, 1 << 12,
     .fallback = "128"},
    {"conv", SIM_KEY_COUNT, offsetof(DeltaNet, conv), "tokens that the convolution reads", 1, 64,
     .fallback = "4"},
    {"chunk", SIM_KEY_COUNT, offsetof(DeltaNet, chunk), "tokens in a chunk of the scan", 1, 1 << 12,
     .fallback = "64"},
    {"gate_rank", SIM_KEY_COUNT, offsetof(DeltaNet, gate_rank),
     "rank of the output gate and of a decay for each channel; 0 for a decay for each head", 0,
     1 << 12, .fallback = "0"},
    {0},
};

static gint64 count_key_heads(const DeltaNet *block)
{
    return block->key_heads > 0 ? block->key_heads : block->heads;
}

static const char *check(gconstpointer shape)
{
    const DeltaNet *block = shape;
    return sim_check_head_groups("key_heads", count_key_heads(block), block->heads);
}

/* The paper's section 3.3, for each value head. A causal pair within a chunk takes part in K.K, Q.K
 * and W = T K, which are as wide as keys, and in U = T V and the output, as wide as values. A token
 * meets the state three times: W S, Q S and the update. flash-linear-attention has 6 kernels
 * forward and 7 backward. They write and read W, U, the corrected values, T and each chunk's state.
 */
static SimScanWork count_scan(const SimRecorder *rec, const DeltaNet *block, gint64 seq)
{
    double key = (double)block->key_dim;
    double value = (double)block->value_dim;
    double chunk = (double)block->chunk;
    double scratch = key + 2 * value + chunk + key * value / chunk;
    return (SimScanWork){
        (double)block->heads *
            (2 * sim_chunk_pairs(block->chunk, seq) * (3 * key + 2 * value) + 6 * key * value),
        (double)block->heads * 2 * scratch * (double)sim_dtype_bytes(rec->dtype),
        {5, 6},
    };
}

/* Queries and keys get unit length, and are repeated for each value head. */
static SimTensor *normalise(SimRecorder *rec, const DeltaNet *block, SimTensor *qkv, SimDim heads)
{
    gint64 width = heads.extent * (2 * block->key_dim + block->value_dim);
    sim_add_generic(rec, "qk_norm", SIM_KERNEL_NORM, 0);
    sim_read(rec, qkv);
    return sim_write(rec, sim_with_last_dim(qkv->shape, sim_whole("repeated", width)), rec->dtype);
}

/* It saves T, the inverse of each chunk's triangular system. */
static SimTensor *scan(SimRecorder *rec, const DeltaNet *block, SimTensor *qkv, SimTensor *beta,
                       SimTensor *decay)
{
    const SimDim *dims = beta->shape.dims;
    SimDim groups = sim_dim_as(dims[2], SIM_DIM_HEADS);
    SimDim key_dim = sim_whole("key_dim", block->key_dim);
    SimDim value_dim = sim_whole("value_dim", block->value_dim);
    sim_add_scan(rec, qkv, count_scan(rec, block, dims[1].extent));
    sim_read(rec, beta);
    sim_read(rec, decay);
    sim_read_parameter(rec, "", "A_log", SIM_SHAPE(groups, dims[3]));
    sim_read_parameter(rec, "", "dt_bias",
                       block->gate_rank > 0 ? SIM_SHAPE(groups, dims[3], key_dim)
                                            : SIM_SHAPE(groups, dims[3]));
    SimShape result = SIM_SHAPE(dims[0], dims[1], dims[2], dims[3], value_dim);
    SimTensor *y = sim_write(rec, result, rec->dtype);
    sim_save(rec, ".inverse", sim_with_last_dim(result, sim_whole("chunk", block->chunk)),
             rec->dtype);
    sim_update_state(rec, "recurrent_state",
                     SIM_SHAPE(dims[0], dims[2], dims[3], key_dim, value_dim), y);
    return y;
}

/* A part of the one wide projection. */
static SimTensor *project(SimRecorder *rec, const char *name, SimTensor *x, SimShape shape)
{
    return sim_linear(
        rec, x, (SimLinear){name, "in_proj", shape, .joins_previous = !g_str_equal(name, "qkv")});
}

static SimTensor *project_low_rank(SimRecorder *rec, const DeltaNet *block, const char *name,
                                   SimTensor *x, SimShape shape)
{
    SimShape narrow = sim_with_last_dim(x->shape, sim_whole("gate_rank", block->gate_rank));
    const char *down = sim_join_name(name, "_a_proj");
    const char *up = sim_join_name(name, "_b_proj");
    x = sim_linear(rec, x, (SimLinear){down, down, .shape = narrow});
    return sim_linear(rec, sim_matmul_input(rec, sim_join_name(name, "_cast"), x),
                      (SimLinear){up, up, .shape = shape});
}

static void forward(SimRecorder *rec, SimBlockCall *call)
{
    const DeltaNet *block = call->shape;
    SimDim heads = sim_whole("heads", block->heads / count_key_heads(block));
    SimDim key_dim = sim_whole("key_dim", block->key_dim);
    SimDim value_dim = sim_whole("value_dim", block->value_dim);
    SimDim channels = sim_whole("channels", 2 * block->key_dim + heads.extent * block->value_dim);
    SimRecurrentDims d;
    SimTensor *x = sim_enter_recurrence(rec, "linear_attn", call->inputs[0], "delta_net.key_heads",
                                        count_key_heads(block), &d);
    SimShape by_head = SIM_SHAPE(d.batch, d.seq, d.groups, heads);
    SimShape values = SIM_SHAPE(d.batch, d.seq, d.groups, heads, value_dim);
    SimTensor *qkv = project(rec, "qkv", x, SIM_SHAPE(d.batch, d.seq, d.groups, channels));
    SimTensor *beta = project(rec, "beta", x, by_head);
    gboolean is_low_rank = block->gate_rank > 0;
    SimTensor *decay =
        is_low_rank ? project_low_rank(rec, block, "f", x, sim_with_last_dim(values, key_dim))
                    : project(rec, "decay", x, by_head);
    SimTensor *z =
        is_low_rank ? project_low_rank(rec, block, "g", x, values) : project(rec, "z", x, values);

    qkv = sim_gather_sequence(rec, "qkv_heads", qkv);
    beta = sim_gather_sequence(rec, "beta_heads", beta);
    decay = sim_gather_sequence(rec, "decay_heads", decay);
    qkv = normalise(rec, block, sim_short_convolution(rec, qkv, block->conv, FALSE), heads);
    SimTensor *y = sim_scatter_sequence(rec, "scan_seq", scan(rec, block, qkv, beta, decay));
    y = sim_gated_norm(rec, y, z, SIM_SHAPE(value_dim));
    call->outputs[0] = sim_leave_recurrence(rec, y, call->inputs[0], FALSE);
}

const SimBlockType sim_block_delta_net = {"delta_net",
                                          forward,
                                          sizeof(DeltaNet),
                                          "linear_attn",
                                          keys,
                                          check,
                                          .part = SIM_PART_LINEAR_ATTENTION};
