/* A Mamba-2 block (Dao and Gu, 2024): one projection, a short causal convolution, a scan in chunks,
 * a gated norm and a projection back. Its modules have the names that transformers gives them. */
#include "model/blocks/blocks.h"
#include "model/linear.h"

typedef struct {
    gint64 heads, head_dim, state, groups, conv, chunk;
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
    {NULL},
};

static const char *check(gconstpointer shape)
{
    const Mamba2 *block = shape;
    return block->heads % block->groups != 0 ? "its groups must divide its heads; change either"
                                             : NULL;
}

/* Tensors are (batch, seq, groups, ...). The convolution and the scan need the whole sequence, so
 * context parallelism trades it for groups, as Megatron does. */
static SimTensor *move(SimRecorder *rec, const char *name, SimTensor *x, SimDimRole seq,
                       SimDimRole groups)
{
    SimShape shape = x->shape;
    shape.dims[1].role = seq;
    shape.dims[2].role = groups;
    return sim_move(rec, name, x, shape);
}

/* In generation, each call reads and writes what the earlier tokens have left. */
static void update_state(SimRecorder *rec, const char *name, SimShape shape, SimTensor *x)
{
    SimTensor **state = sim_cache(rec, name);
    if (state != NULL && *state == NULL)
        *state = sim_apply_as(rec, SIM_NODE_MAP, "cache", shape, x, NULL);
    else if (state != NULL)
        sim_apply_into(rec, SIM_NODE_MAP, "cache", *state, *state, NULL);
}

/* Depthwise, with SiLU in the same kernel. */
static SimTensor *convolve(SimRecorder *rec, const Mamba2 *block, SimTensor *x)
{
    const SimDim *dims = x->shape.dims;
    SimDim taps = sim_whole("taps", block->conv);
    SimDim groups = sim_dim_as(dims[2], SIM_DIM_HEADS);
    sim_add_generic(rec, "conv", SIM_KERNEL_ACTIVATION, 0);
    sim_read(rec, x);
    sim_read_parameter(rec, "conv1d", "weight", SIM_SHAPE(groups, dims[3], taps));
    sim_read_parameter(rec, "conv1d", "bias", SIM_SHAPE(groups, dims[3]));
    SimTensor *y = sim_write(rec, x->shape, rec->dtype);
    update_state(rec, "conv_state", SIM_SHAPE(dims[0], dims[2], dims[3], taps), x);
    return y;
}

/* The paper's section 6. Within a chunk, each causal pair of tokens takes C.B for its group and a
 * product with x for its head. Each token also adds to its head's state, and reads that. */
static double scan_flops_per_token(const Mamba2 *block, gint64 seq)
{
    double pairs = (double)(MIN(block->chunk, seq) + 1) / 2;
    double channels = (double)(block->heads * block->head_dim);
    return 2 * pairs * ((double)(block->groups * block->state) + channels) +
           4 * channels * (double)block->state;
}

static SimTensor *scan(SimRecorder *rec, const Mamba2 *block, SimTensor *xbc, SimTensor *dt)
{
    const SimDim *dims = dt->shape.dims;
    SimDim head_dim = sim_whole("head_dim", block->head_dim);
    sim_add_generic(rec, "scan", SIM_KERNEL_MATMUL,
                    (double)(dims[0].extent * dims[1].extent) *
                        scan_flops_per_token(block, dims[1].extent));
    sim_read(rec, xbc);
    sim_read(rec, dt);
    SimShape for_each_head = SIM_SHAPE(sim_dim_as(dims[2], SIM_DIM_HEADS), dims[3]);
    sim_read_parameter(rec, "", "dt_bias", for_each_head);
    sim_read_parameter(rec, "", "A_log", for_each_head);
    sim_read_parameter(rec, "", "D", for_each_head);
    SimTensor *y =
        sim_write(rec, SIM_SHAPE(dims[0], dims[1], dims[2], dims[3], head_dim), rec->dtype);
    update_state(rec, "ssm_state",
                 SIM_SHAPE(dims[0], dims[2], dims[3], head_dim, sim_whole("state", block->state)),
                 y);
    return y;
}

/* norm(y * silu(z)), within each group. */
static SimTensor *gate_and_normalise(SimRecorder *rec, SimTensor *y, SimTensor *z)
{
    const SimDim *dims = y->shape.dims;
    sim_add_generic(rec, "gated_norm", SIM_KERNEL_NORM, 0);
    sim_read(rec, y);
    sim_read(rec, z);
    sim_read_parameter(rec, "norm", "weight", SIM_SHAPE(dims[2], dims[3], dims[4]));
    return sim_write(rec, y->shape, rec->dtype);
}

/* A part of the one wide projection. */
static SimTensor *project(SimRecorder *rec, const char *name, SimTensor *x, SimShape shape,
                          gboolean joins_previous)
{
    return sim_linear(rec, x,
                      (SimLinear){name, "in_proj", shape, .joins_previous = joins_previous});
}

static void forward(SimRecorder *rec, SimBlockCall *call)
{
    const Mamba2 *block = call->shape;
    SimDim batch = call->inputs[0]->shape.dims[0];
    SimDim seq = sim_dim_as(call->inputs[0]->shape.dims[1], SIM_DIM_SEQ);
    SimDim groups = sim_dim_as(
        sim_dim(rec, "mamba2.groups", block->groups, SIM_DIM_EXCHANGED_HEADS), SIM_DIM_HEADS);
    SimDim heads = sim_whole("heads", block->heads / block->groups);
    SimDim head_dim = sim_whole("head_dim", block->head_dim);
    SimDim channels = sim_whole("channels", heads.extent * block->head_dim + 2 * block->state);

    sim_enter(rec, "mixer");
    SimTensor *x = sim_matmul_input(rec, "in_cast", call->inputs[0]);
    x->stays_gathered = rec->runtime->habits.keeps_gathered_inputs;
    SimTensor *z = project(rec, "z", x, SIM_SHAPE(batch, seq, groups, heads, head_dim), FALSE);
    SimTensor *xbc = project(rec, "xBC", x, SIM_SHAPE(batch, seq, groups, channels), TRUE);
    SimTensor *dt = project(rec, "dt", x, SIM_SHAPE(batch, seq, groups, heads), TRUE);

    xbc = move(rec, "xBC_groups", xbc, SIM_DIM_WHOLE, SIM_DIM_EXCHANGED_HEADS);
    dt = move(rec, "dt_groups", dt, SIM_DIM_WHOLE, SIM_DIM_EXCHANGED_HEADS);
    SimTensor *y = scan(rec, block, convolve(rec, block, xbc), dt);
    y = move(rec, "scan_seq", y, SIM_DIM_SEQ, SIM_DIM_HEADS);

    y = sim_matmul_input(rec, "out_cast", gate_and_normalise(rec, y, z));
    y = sim_linear(rec, y, (SimLinear){"out", "out_proj", .shape = call->inputs[0]->shape});
    y->keep_tag = SIM_KEEP_OUT;
    call->outputs[0] = sim_leave(rec, y);
}

const SimBlockType sim_block_mamba2 = {
    "mamba2", forward, sizeof(Mamba2), "mixer", keys, check, .part = SIM_PART_STATE_SPACE};
