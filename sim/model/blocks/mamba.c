/* A Mamba block (Gu and Dao, 2023): a projection, a short causal convolution, and a selective scan
 * whose step, B and C are projected from the channels. Modules have transformers' names. */
#include "model/blocks/recurrence.h"
#include "model/linear.h"

typedef struct {
    gint64 channels, state, conv, dt_rank;
    gboolean bias, conv_bias, norms;
} Mamba;

static const SimKey keys[] = {
    {"channels", SIM_KEY_COUNT, offsetof(Mamba, channels), "inner width of a Mamba block", 1,
     1 << 20, .is_required = TRUE},
    {"state", SIM_KEY_COUNT, offsetof(Mamba, state), "size of each channel's state", 1, 1 << 12,
     .fallback = "16"},
    {"conv", SIM_KEY_COUNT, offsetof(Mamba, conv), "tokens that the convolution reads", 1, 64,
     .fallback = "4"},
    {"dt_rank", SIM_KEY_COUNT, offsetof(Mamba, dt_rank),
     "rank of the step's projection; hidden / 16 if absent", .min = 1, .max = 1 << 16},
    {"bias", SIM_KEY_FLAG, offsetof(Mamba, bias), "biases on its outer projections",
     .fallback = "false"},
    {"conv_bias", SIM_KEY_FLAG, offsetof(Mamba, conv_bias), "a bias on the convolution",
     .fallback = "true"},
    {"norms", SIM_KEY_FLAG, offsetof(Mamba, norms), "norms on the step, B and C, as in Jamba",
     .fallback = "false"},
    {0},
};

/* The authors' count for each element of the state: the two factors of the recurrence, a
 * work-efficient scan, and the product with C. */
enum { STATE_FLOPS = 9 };

/* The states never leave the chip. The kernel has no matmuls, so it runs at the rate of fp32. */
static SimTensor *scan(SimRecorder *rec, const Mamba *block, SimTensor *x, SimTensor *dt,
                       SimTensor *selection)
{
    const SimDim *dims = x->shape.dims;
    SimDim channels = sim_dim_as(dims[2], SIM_DIM_HEADS);
    SimDim state = sim_whole("state", block->state);
    sim_add_scan(rec, x,
                 (SimScanWork){.flops = STATE_FLOPS * (double)(block->channels * block->state)});
    sim_last_node(rec)->dtype = rec->runtime->has_one_dtype ? rec->dtype : SIM_FP32;
    sim_read(rec, dt);
    sim_read(rec, selection);
    sim_read_parameter(rec, "", "A_log", SIM_SHAPE(channels, state));
    sim_read_parameter(rec, "", "D", SIM_SHAPE(channels));
    SimTensor *y = sim_write(rec, x->shape, rec->dtype);
    sim_update_state(rec, "ssm_state", SIM_SHAPE(dims[0], dims[2], state), y);
    return y;
}

/* The step before it is widened, B and C. They sum over all channels, and every rank needs them. */
static SimTensor *select_from(SimRecorder *rec, const Mamba *block, SimTensor *x, gint64 dt_rank)
{
    SimShape shape =
        sim_with_last_dim(x->shape, sim_whole("selection", dt_rank + 2 * block->state));
    x = sim_linear(rec, x, (SimLinear){"x_proj", "x_proj", shape, .stays_wide = TRUE});
    return block->norms
               ? sim_norm(rec, x, (SimNorm){"selection_norm", "dt_layernorm", .kind = SIM_NORM_RMS})
               : x;
}

static void forward(SimRecorder *rec, SimBlockCall *call)
{
    const Mamba *block = call->shape;
    gint64 dt_rank =
        block->dt_rank > 0 ? block->dt_rank : sim_divide_up(sim_columns(call->inputs[0]), 16);
    SimRecurrentDims d;
    SimTensor *input =
        sim_enter_recurrence(rec, "mixer", call->inputs[0], "mamba.channels", block->channels, &d);
    SimShape inner = SIM_SHAPE(d.batch, d.seq, d.groups);
    SimTensor *x =
        sim_linear(rec, input, (SimLinear){"x", "in_proj", inner, .has_bias = block->bias});
    SimTensor *z = sim_linear(
        rec, input, (SimLinear){"z", "in_proj", inner, block->bias, .joins_previous = TRUE});

    x = sim_short_convolution(rec, sim_gather_sequence(rec, "x_channels", x), block->conv,
                              block->conv_bias);
    SimTensor *selection =
        select_from(rec, block, sim_scatter_sequence(rec, "conv_seq", x), dt_rank);
    SimTensor *dt =
        sim_view(rec, selection, SIM_SHAPE(d.batch, d.seq, sim_whole("dt_rank", dt_rank)));
    dt = sim_linear(rec, dt, (SimLinear){"dt", "dt_proj", inner, TRUE, .stays_wide = TRUE});
    SimTensor *y = scan(rec, block, x, sim_gather_sequence(rec, "dt_channels", dt), selection);
    y = sim_apply(rec, SIM_NODE_GLU, "gate", sim_scatter_sequence(rec, "scan_seq", y), z);
    call->outputs[0] = sim_leave_recurrence(rec, y, call->inputs[0], block->bias);
}

const SimBlockType sim_block_mamba = {"mamba", forward, sizeof(Mamba),
                                      "mixer", keys,    .part = SIM_PART_STATE_SPACE};
