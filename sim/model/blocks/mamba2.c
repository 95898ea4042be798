/* A Mamba-2 block (Dao and Gu, 2024): one projection, a short causal convolution, a scan in chunks,
 * a gated norm and a projection back. Its modules have the names that transformers gives them. */
#include "model/blocks/recurrence.h"
#include "model/linear.h"

typedef struct {
    gint64 heads, head_dim, state, groups, conv, chunk;
    gboolean bias, conv_bias;
} Mamba2;

static const SimKey keys[] = {
    {"heads", SIM_KEY_COUNT, offsetof(Mamba2, heads), "heads of a Mamba-2 block", 1, 1 << 12,
     .is_required = TRUE},
    {"head_dim", SIM_KEY_COUNT, offsetof(Mamba2, head_dim), "channels of each head", 1, 1 << 12,
     .fallback = "64"},
    {"state", SIM_KEY_COUNT, offsetof(Mamba2, state), "size of each channel's state", 1, 1 << 12,
     .fallback = "128"},
    {"groups", SIM_KEY_COUNT, offsetof(Mamba2, groups), "groups of heads that share B and C", 1,
     1 << 12, .fallback = "8"},
    {"conv", SIM_KEY_COUNT, offsetof(Mamba2, conv), "tokens that the convolution reads", 1, 64,
     .fallback = "4"},
    {"chunk", SIM_KEY_COUNT, offsetof(Mamba2, chunk), "tokens in a chunk of the scan", 1, 1 << 12,
     .fallback = "256"},
    {"bias", SIM_KEY_FLAG, offsetof(Mamba2, bias), "biases on its two projections",
     .fallback = "false"},
    {"conv_bias", SIM_KEY_FLAG, offsetof(Mamba2, conv_bias), "a bias on the convolution",
     .fallback = "true"},
    {0},
};

static const char *check(gconstpointer shape)
{
    const Mamba2 *block = shape;
    return sim_check_head_groups("groups", block->groups, block->heads);
}

/* The paper's section 6. Within a chunk, each causal pair of tokens takes C.B for its group and a
 * product with x for its head. Each token also adds to its head's state, and reads that.
 * mamba_ssm has 5 kernels forward and 14 backward. They write each chunk's state and its C.B in
 * fp32 and read them back, and pass the states on in the activations' type. */
static SimScanWork count_scan(const SimRecorder *rec, const Mamba2 *block, gint64 seq)
{
    double pairs = sim_chunk_pairs(block->chunk, seq);
    double channels = (double)(block->heads * block->head_dim);
    double states = channels * (double)block->state / (double)block->chunk;
    double wide_bytes = (double)sim_dtype_bytes(SIM_FP32);
    return (SimScanWork){
        2 * pairs * ((double)(block->groups * block->state) + channels) +
            4 * channels * (double)block->state,
        2 * states * (wide_bytes + (double)sim_dtype_bytes(rec->dtype)) +
            2 * pairs * (double)block->groups * wide_bytes,
        {4, 13},
    };
}

static SimTensor *scan(SimRecorder *rec, const Mamba2 *block, SimTensor *xbc, SimTensor *dt)
{
    const SimDim *dims = dt->shape.dims;
    SimDim head_dim = sim_whole("head_dim", block->head_dim);
    sim_add_scan(rec, xbc, count_scan(rec, block, dims[1].extent));
    sim_read(rec, dt);
    SimShape for_each_head = SIM_SHAPE(sim_dim_as(dims[2], SIM_DIM_HEADS), dims[3]);
    sim_read_parameter(rec, "", "dt_bias", for_each_head);
    sim_read_parameter(rec, "", "A_log", for_each_head);
    sim_read_parameter(rec, "", "D", for_each_head);
    SimTensor *y =
        sim_write(rec, SIM_SHAPE(dims[0], dims[1], dims[2], dims[3], head_dim), rec->dtype);
    sim_update_state(
        rec, "ssm_state",
        SIM_SHAPE(dims[0], dims[2], dims[3], head_dim, sim_whole("state", block->state)), y);
    return y;
}

/* A part of the one wide projection. */
static SimTensor *project(SimRecorder *rec, const Mamba2 *block, const char *name, SimTensor *x,
                          SimShape shape)
{
    return sim_linear(rec, x,
                      (SimLinear){name, "in_proj", shape, block->bias,
                                  .joins_previous = !g_str_equal(name, "z")});
}

/* With more ranks than groups, each rank has a copy of one group's B and C. */
static gint64 count_groups(const SimRecorder *rec, const Mamba2 *block)
{
    gint64 n_ranks = MAX(rec->options->multiples[SIM_DIM_EXCHANGED_HEADS], 1);
    return n_ranks % block->groups == 0 && block->heads % n_ranks == 0 ? n_ranks : block->groups;
}

static void forward(SimRecorder *rec, SimBlockCall *call)
{
    const Mamba2 *block = call->shape;
    gint64 n_groups = count_groups(rec, block);
    SimDim heads = sim_whole("heads", block->heads / n_groups);
    SimDim head_dim = sim_whole("head_dim", block->head_dim);
    SimDim channels = sim_whole("channels", heads.extent * block->head_dim + 2 * block->state);
    SimRecurrentDims d;
    SimTensor *x =
        sim_enter_recurrence(rec, "mixer", call->inputs[0], "mamba2.groups", n_groups, &d);
    SimTensor *z =
        project(rec, block, "z", x, SIM_SHAPE(d.batch, d.seq, d.groups, heads, head_dim));
    SimTensor *xbc = project(rec, block, "xBC", x, SIM_SHAPE(d.batch, d.seq, d.groups, channels));
    SimTensor *dt = project(rec, block, "dt", x, SIM_SHAPE(d.batch, d.seq, d.groups, heads));

    xbc = sim_gather_sequence(rec, "xBC_groups", xbc);
    dt = sim_gather_sequence(rec, "dt_groups", dt);
    xbc = sim_short_convolution(rec, xbc, block->conv, block->conv_bias);
    SimTensor *y = sim_scatter_sequence(rec, "scan_seq", scan(rec, block, xbc, dt));
    y = sim_gated_norm(rec, y, z, SIM_SHAPE(d.groups, heads, head_dim));
    call->outputs[0] = sim_leave_recurrence(rec, y, call->inputs[0], block->bias);
}

const SimBlockType sim_block_mamba2 = {
    "mamba2", forward, sizeof(Mamba2), "mixer", keys, check, .part = SIM_PART_STATE_SPACE};
