/* The sequence is cut into 2c chunks, and rank i takes chunks i and 2c - 1 - i, so every rank has
 * the same number of query-key pairs. The ring follows Transformer Engine. */
#include "shard/context.h"

#include <math.h>

#include "model/attention.h"

typedef struct {
    SimLocalGraph *local;
    SimLocalOp own;   /* the kernel on the rank's own keys */
    SimLocalOp other; /* and that on any other rank's */
    gint64 n_ranks, kv_bytes;
} Ring;

/* The keys that each query sees beyond its own rank's: half of the rest under a causal mask. */
static gint64 count_foreign_keys(const SimAttentionShape *shape, gint64 n_ranks)
{
    if (shape->n_unmasked_keys > 0)
        return (n_ranks - 1) * shape->seq;
    double pairs = sim_attention_pairs(n_ranks * shape->seq, shape->window) / (double)n_ranks -
                   sim_attention_pairs(shape->seq, shape->window);
    return MAX(llround(pairs / (double)shape->seq), 1);
}

static gint add_block(const Ring *ring, gint64 size_bytes)
{
    return sim_local_add_value(ring->local,
                               (SimValue){"ring block", SIM_MEMORY_COMMUNICATION, size_bytes,
                                          .dtype = ring->local->graph->dtype});
}

static void append_pointwise(const Ring *ring, const char *name, SimFunction function,
                             gint64 size_bytes, SimValueSet reads, gint result)
{
    SimDtype dtype = ring->local->graph->dtype;
    gint64 traffic_bytes = (function == SIM_FUNCTION_ADD ? 3 : 2) * size_bytes;
    SimKernel kernel =
        sim_flat_kernel(function, dtype, size_bytes / sim_dtype_bytes(dtype), traffic_bytes);
    sim_local_append_kernel(ring->local, name, kernel, reads, result);
}

/* Passes @size_bytes of @block on, beside the kernel that follows. Returns what comes in. */
static gint append_shift(const Ring *ring, gint block, gint64 size_bytes)
{
    gint received = add_block(ring, sim_local_value(ring->local, block)->size_bytes);
    SimLocalOp op = {
        .name = "kv.sendrecv",
        .kind = SIM_OP_COLLECTIVE,
        .axes = ring->local->layout->cp,
        .collective = SIM_SENDRECV,
        .message_bytes = size_bytes,
        .is_async = TRUE,
        .reads = SIM_VALUES(block),
        .writes = SIM_VALUES(received),
    };
    sim_local_append(ring->local, op);
    return received;
}

/* Keys and values follow the queries among the operands, and the output's gradient leads them. */
static gint pack_keys(const Ring *ring, gint64 size_bytes)
{
    const gint *keys = ring->own.reads.values + (ring->own.kernel.is_backward ? 2 : 1);
    gint block = add_block(ring, size_bytes);
    append_pointwise(ring, "kv.pack", SIM_FUNCTION_COPY, ring->kv_bytes,
                     SIM_VALUES(keys[0], keys[1]), block);
    return block;
}

static void append_step(const Ring *ring, gboolean is_own, gint block)
{
    SimLocalOp op = is_own ? ring->own : ring->other;
    sim_value_set_add(&op.reads, block);
    sim_local_append(ring->local, op);
}

static void append_forward_ring(const Ring *ring)
{
    gint output = ring->own.writes.values[0];
    gint block = pack_keys(ring, ring->kv_bytes);
    for (gint64 step = 0; step < ring->n_ranks; step++) {
        gint next = step + 1 < ring->n_ranks ? append_shift(ring, block, ring->kv_bytes) : block;
        append_step(ring, step == 0, block);
        if (step > 0)
            append_pointwise(ring, "attention.merge", SIM_FUNCTION_ADD,
                             sim_local_value(ring->local, output)->size_bytes, SIM_VALUES(output),
                             output);
        block = next;
    }
}

/* Gradients travel one step behind their keys, so the first message has only keys and the last
 * only gradients. The rank's own keys come last, which brings their gradients home. */
static void append_backward_ring(const Ring *ring)
{
    gint block = pack_keys(ring, 2 * ring->kv_bytes);
    for (gint64 step = 0; step < ring->n_ranks; step++) {
        gboolean is_last = step + 1 == ring->n_ranks;
        gint next = append_shift(ring, block, (step == 0 || is_last ? 1 : 2) * ring->kv_bytes);
        append_step(ring, is_last, block);
        append_pointwise(ring, "kv.grad.add", SIM_FUNCTION_ADD, ring->kv_bytes,
                         SIM_VALUES(ring->own.writes.values[1], next), next);
        block = next;
    }
}

/* What the documents of this class of ranks leave of the window. */
static gint64 find_window(const SimLocalGraph *local, const SimNode *forward)
{
    if (forward->document_length == 0)
        return forward->window;
    const double *lengths = local->layout->document_lengths;
    double length = lengths != NULL ? lengths[local->rank_class] : forward->document_length;
    gint64 seq = forward->inputs->tensor->shape.dims[1].extent;
    return sim_window_with_pairs(seq, sim_packed_pairs(seq, forward->window, length));
}

void sim_append_attention(SimLocalGraph *local, SimLocalOp op)
{
    const SimParallelism *parallel = local->layout->parallel;
    SimAttentionShape *shape = &op.kernel.attention;
    shape->window = find_window(local, sim_node_forward(op.node));
    if (local->layout->cp == 0 || parallel->cp_exchange == SIM_EXCHANGE_ALL_TO_ALL) {
        sim_local_append(local, op);
        return;
    }
    shape->n_unmasked_keys = MIN(shape->n_unmasked_keys, shape->seq); /* the rank's own */
    Ring ring = {local, op, op, .n_ranks = parallel->cp};
    gint64 n_foreign_keys = count_foreign_keys(shape, ring.n_ranks);
    if (parallel->cp_exchange == SIM_EXCHANGE_ALL_GATHER) {
        ring.other.kernel.attention.n_unmasked_keys = n_foreign_keys;
        sim_local_append(local, ring.own);
        sim_local_append(local, ring.other);
        return;
    }
    ring.other.kernel.attention.n_unmasked_keys = MAX(n_foreign_keys / (ring.n_ranks - 1), 1);
    ring.kv_bytes = shape->batch * shape->seq * shape->kv_heads *
                    (shape->head_dim + sim_attention_value_dim(shape)) *
                    sim_dtype_bytes(local->graph->dtype);
    (op.kernel.is_backward ? append_backward_ring : append_forward_ring)(&ring);
}

enum { SEQ = 1, KV_HEADS, GROUP }; /* the dimensions of queries, and but for the last of keys */

/* The whole sequence, for a part of the heads along dimension @heads. */
static SimShape exchange_shape(SimShape shape, guint seq, guint heads, SimDimRole role)
{
    shape.dims[seq].role = SIM_DIM_WHOLE;
    shape.dims[heads].role = role;
    return shape;
}

/* Gives @operand of attention a tensor of @shape, which takes over its name in recompute.keep, and
 * returns the move between that and the tensor that it had. */
static SimNode *exchange_operand(SimGraph *graph, SimOperand *operand, SimShape shape,
                                 gboolean is_input)
{
    SimTensor *outer = operand->tensor;
    SimTensor *inner = sim_graph_add_tensor(graph, sim_join_name(outer->name, "_heads"), shape);
    inner->dtype = outer->dtype;
    inner->needs_gradient = outer->needs_gradient;
    inner->keep_tag = outer->keep_tag;
    outer->keep_tag = 0;
    operand->tensor = inner;
    SimNode *move = sim_node_new(SIM_NODE_MOVE, inner->name, graph->dtype);
    move->parts = SIM_PART_CORE_ATTN;
    sim_node_read(move, sim_operand_by_position(is_input ? outer : inner));
    sim_node_write(move, sim_operand_by_position(is_input ? inner : outer));
    return move;
}

/* Ulysses (Jacobs et al., 2023): a rank trades its part of the sequence for a part of the heads.
 * With too few key-value heads to go round, only queries are traded, and the rest is gathered.
 * Returns the position of the last node that it has added around the one at @index. */
static guint exchange_heads(SimGraph *graph, const SimLayout *layout, guint index)
{
    SimNode *node = graph->forward->pdata[index];
    gint64 kv_heads = node->inputs->tensor->shape.dims[KV_HEADS].extent;
    gboolean splits_kv = kv_heads % sim_mesh_size(&layout->mesh, layout->tp | layout->cp) == 0;
    guint heads = splits_kv ? KV_HEADS : GROUP;
    SimDimRole role = splits_kv ? SIM_DIM_EXCHANGED_HEADS : SIM_DIM_EXCHANGED_GROUP;
    for (SimOperand *input = node->inputs; input < node->inputs + (splits_kv ? 3 : 1); input++) {
        SimShape shape = exchange_shape(input->tensor->shape, SEQ, heads, role);
        g_ptr_array_insert(graph->forward, (gint)index++,
                           exchange_operand(graph, input, shape, TRUE));
    }
    if (node->n_outputs > 1) { /* the log-sums have the sequence last */
        SimTensor *log_sums = node->outputs[1].tensor;
        log_sums->shape = exchange_shape(log_sums->shape, 3, heads - 1, role);
    }
    SimShape shape = exchange_shape(node->outputs->tensor->shape, SEQ, heads, role);
    g_ptr_array_insert(graph->forward, (gint)index + 1,
                       exchange_operand(graph, node->outputs, shape, FALSE));
    return index + 1;
}

/* In a ring, keys stay split as the queries are. Otherwise the kernel's split gathers them. */
void sim_spread_attention(SimGraph *graph, const SimLayout *layout)
{
    SimExchange exchange = layout->parallel->cp_exchange;
    for (guint i = 0; i < graph->forward->len; i++) {
        SimNode *node = graph->forward->pdata[i];
        if (node->kind == SIM_NODE_ATTENTION && exchange == SIM_EXCHANGE_ALL_TO_ALL)
            i = exchange_heads(graph, layout, i);
        else if (node->kind == SIM_NODE_ATTENTION && exchange == SIM_EXCHANGE_RING)
            node->inputs[1].subscripts[SEQ] = node->inputs[2].subscripts[SEQ] =
                node->inputs[0].subscripts[SEQ];
    }
}
