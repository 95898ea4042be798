/* Linear attention with a fixed decay, in chunks, as MiniMax's lightning attention has it (Qin et
 * al., 2024): activated queries, keys and values, a state for each head, a norm and a gate. */
#include "model/blocks/recurrence.h"
#include "model/linear.h"

typedef struct {
    gint64 heads, head_dim, chunk;
} LinearAttention;

static const SimKey keys[] = {
    {"heads", SIM_KEY_COUNT, offsetof(LinearAttention, heads), "heads of linear attention", 1,
     1 << 12, .is_required = TRUE},
    {"head_dim", SIM_KEY_COUNT, offsetof(LinearAttention, head_dim), "width of a head", 1, 1 << 12,
     .fallback = "128"},
    {"chunk", SIM_KEY_COUNT, offsetof(LinearAttention, chunk), "tokens in a chunk of the scan", 1,
     1 << 12, .fallback = "256"},
    {0},
};

/* Within a chunk it is causal attention without a softmax. Each token also adds to its head's
 * state, and reads that. The state stays on the chip. */
static SimTensor *scan(SimRecorder *rec, const LinearAttention *block, SimTensor *qkv,
                       SimDim head_dim)
{
    const SimDim *dims = qkv->shape.dims;
    double keys_met = sim_chunk_pairs(block->chunk, dims[1].extent) + (double)block->head_dim;
    sim_add_scan(rec, qkv,
                 (SimScanWork){.flops = 4 * (double)(block->heads * block->head_dim) * keys_met});
    SimTensor *y = sim_write(rec, sim_with_last_dim(qkv->shape, head_dim), rec->dtype);
    sim_update_state(rec, "recurrent_state",
                     SIM_SHAPE(dims[0], dims[2], sim_whole("key_dim", block->head_dim), head_dim),
                     y);
    return y;
}

static void forward(SimRecorder *rec, SimBlockCall *call)
{
    const LinearAttention *block = call->shape;
    SimDim head_dim = sim_whole("head_dim", block->head_dim);
    SimRecurrentDims d;
    SimTensor *x = sim_enter_recurrence(rec, "self_attn", call->inputs[0], "linear_attention.heads",
                                        block->heads, &d);
    SimShape heads = SIM_SHAPE(d.batch, d.seq, d.groups, head_dim);
    SimShape wide = sim_with_last_dim(heads, sim_whole("qkv", 3 * block->head_dim));
    SimTensor *qkv = sim_projection(rec, x, (SimLinear){"qkv", "qkv_proj", .shape = wide}, TRUE);
    SimTensor *gate = sim_projection(
        rec, x, (SimLinear){"gate", "output_gate", heads, .joins_previous = TRUE}, FALSE);

    qkv = sim_gather_sequence(rec, "qkv_heads", sim_activate(rec, "silu", qkv));
    SimTensor *y = sim_scatter_sequence(rec, "scan_seq", scan(rec, block, qkv, head_dim));
    y = sim_gated_norm(rec, y, gate, SIM_SHAPE(d.groups, head_dim));
    call->outputs[0] = sim_leave_recurrence(rec, y, call->inputs[0], FALSE);
}

const SimBlockType sim_block_linear_attention = {
    "linear_attention", forward, sizeof(LinearAttention),
    "self_attn",        keys,    .part = SIM_PART_LINEAR_ATTENTION};
