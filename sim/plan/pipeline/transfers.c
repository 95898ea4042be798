#include "plan/pipeline/transfers.h"

#include "plan/issue.h"
#include "plan/passes.h"
#include "plan/pipeline/crossings.h"

/* A receive that runs beside compute. */
typedef struct {
    const SimPass *consumer; /* NULL once that has come, so that the event can be used again */
    guint event;
} Awaited;

typedef struct {
    SimBuilder *builder;
    const GArray *receives; /* SimReceive */
    guint n_sent, n_received;
    GArray *awaited;         /* Awaited */
    GArray *messages, *uses; /* the batch that goes into the next operation, sends first */
} Transfers;

/* Narayanan et al., 2021, section 4.1: ranks that hold the same activations each send a part. */
static guint count_parts(const SimBuilder *builder)
{
    const SimGraph *first = builder->model->units->pdata[0];
    guint tp = sim_builder_size(builder, builder->layout->tp);
    gboolean scatters =
        builder->runtime->habits.scatters_transfers && !builder->pipeline->overlaps_transfers &&
        !builder->parallel->sequence_parallel && sim_columns(first->outputs->tensor) % tp == 0;
    return scatters ? tp : 1;
}

/* What is sent is then freed, unless a unit before the cut has read it too. */
static SimBufferUse use_crossing(const SimCrossing *crossing, gboolean is_backward,
                                 gboolean is_output)
{
    gboolean stays = !is_backward && crossing->first_reader < crossing->next_reader;
    guint owner = is_backward ? crossing->next_reader : crossing->first_reader;
    return (SimBufferUse){
        .buffer = is_backward ? crossing->gradient_buffer : crossing->buffer,
        .flags = is_output ? SIM_USE_READ | (stays ? 0 : SIM_USE_FREE)
                           : SIM_USE_WRITE | SIM_USE_ALLOCATE,
        .unit_offset = (gint)owner - SIM_NO_INDEX,
    };
}

/* Adds the outputs of @pass to the batch, or its inputs. Nothing crosses the model's two ends, or
 * the turn of a V. */
static void add_message(const Transfers *transfers, const SimPass *pass, gboolean is_output)
{
    static const SimPeerRule rules[2][2] = {
        {SIM_PEERS_RECEIVE_NEXT, SIM_PEERS_SEND_PREVIOUS},
        {SIM_PEERS_RECEIVE_PREVIOUS, SIM_PEERS_SEND_NEXT},
    };
    SimBuilder *builder = transfers->builder;
    const SimPipeline *pipeline = builder->pipeline;
    if (!sim_pipeline_transfers(pipeline, builder->rank, pass, is_output))
        return;
    gboolean is_backward = sim_pass_is_backward(pass);
    SimRange units = sim_builder_units(builder, pass->chunk);
    const GArray *crossings = is_output != is_backward ? builder->units[units.end - 1].outputs
                                                       : builder->units[units.first].inputs;
    SimPeers peers = {builder->layout->pp,
                      .rule =
                          rules[sim_pipeline_ascends(pipeline, builder->rank, pass)][is_output]};

    if (transfers->messages->len == 0) {
        builder->microbatch = (gint)pass->microbatch;
        builder->phase = is_backward ? SIM_PHASE_BACKWARD : SIM_PHASE_FORWARD;
    }
    for (guint i = 0; i < crossings->len; i++) {
        const SimCrossing *crossing = &g_array_index(crossings, SimCrossing, i);
        if (is_backward && crossing->port->gradient == NULL)
            continue;
        SimBufferUse use = use_crossing(crossing, is_backward, is_output);
        use.microbatch_offset = (gint)pass->microbatch - builder->microbatch;
        SimMessage message = {sim_builder_slot(builder, peers),
                              sim_builder_bytes(builder, use.buffer) / count_parts(builder)};
        g_array_append_val(transfers->uses, use);
        g_array_append_val(transfers->messages, message);
    }
}

/* Frees the stage's copies of what an earlier stage was the first to read. */
static void free_shared_inputs(SimBuilder *builder, const SimPass *pass)
{
    guint first = sim_builder_units(builder, pass->chunk).first;
    const GArray *inputs = builder->units[first].inputs;
    for (guint i = 0; inputs != NULL && i < inputs->len; i++) {
        const SimCrossing *input = &g_array_index(inputs, SimCrossing, i);
        if (input->first_reader < first)
            sim_issue_mark(builder, input->buffer, SIM_USE_FREE, (gint)input->first_reader);
    }
}

/* A blocking transfer holds up compute, and then the parts of each input are all-gathered. */
static void await_batch(SimBuilder *builder, const SimOp *batch)
{
    SimOpKind kind =
        builder->runtime->habits.transfers_block_host ? SIM_OP_HOST_WAIT : SIM_OP_MARKER;
    sim_issue(builder, (SimOp){kind, .name = "wait", .wait_streams = SIM_STREAM_BIT(batch->stream)},
              SIM_NO_INDEX);
    SimChain chain = {"stage input", .unit = SIM_NO_INDEX};
    for (guint i = 0; i < batch->n_uses && count_parts(builder) > 1; i++) {
        SimBufferUse use = batch->uses[i];
        use.flags = 0;
        if (batch->uses[i].flags & SIM_USE_WRITE)
            sim_chain_collective(builder, &chain, SIM_ALL_GATHER,
                                 (SimPeers){.axes = builder->layout->tp},
                                 sim_builder_bytes(builder, use.buffer), use);
    }
    sim_issue_wait(builder, SIM_NO_EVENT, chain.streams);
}

/* Issues and empties the batch. */
static void issue_batch(const Transfers *transfers, guint signal_event)
{
    SimBuilder *builder = transfers->builder;
    SimOp op = {
        .kind = SIM_OP_TRANSFER,
        .wait_streams = SIM_STREAM_BIT(SIM_STREAM_COMPUTE),
        .signal_event = signal_event,
        .messages = (SimMessage *)transfers->messages->data,
        .n_messages = transfers->messages->len,
        .uses = (SimBufferUse *)transfers->uses->data,
        .n_uses = transfers->uses->len,
    };
    if (op.n_messages == 0)
        return;
    op.name = op.uses[op.n_uses - 1].flags & SIM_USE_READ ? "send"
              : op.uses[0].flags & SIM_USE_WRITE          ? "receive"
                                                          : "send+receive";
    op.stream = sim_program_slot(builder->program, op.messages[0].slot)->stream;
    sim_issue(builder, op, SIM_NO_INDEX);
    if (!builder->pipeline->overlaps_transfers)
        await_batch(builder, &op);
    g_array_set_size(transfers->messages, 0);
    g_array_set_size(transfers->uses, 0);
}

static const SimPass *pass_at(const Transfers *transfers, guint index)
{
    return &g_array_index(transfers->builder->order, SimPass, index);
}

/* The consumer of the next message that arrives before pass @index, or NULL. */
static const SimPass *take_receive(Transfers *transfers, guint index)
{
    const SimReceive *receives = (const SimReceive *)transfers->receives->data;
    if (transfers->n_received == transfers->receives->len ||
        receives[transfers->n_received].before_pass > index)
        return NULL;
    return &receives[transfers->n_received++].consumer;
}

static void exchange_blocking(Transfers *transfers, guint index)
{
    if (index > 0 && pass_at(transfers, index - 1)->joins_next)
        return;
    for (; transfers->n_sent < index; transfers->n_sent++)
        add_message(transfers, pass_at(transfers, transfers->n_sent), TRUE);
    for (const SimPass *consumer; (consumer = take_receive(transfers, index)) != NULL;)
        add_message(transfers, consumer, FALSE);
    issue_batch(transfers, SIM_NO_EVENT);
}

/* The event that the receive for @consumer is to signal. */
static guint reserve_event(const Transfers *transfers, const SimPass *consumer)
{
    GArray *awaited = transfers->awaited;
    guint i = 0;
    while (i < awaited->len && g_array_index(awaited, Awaited, i).consumer != NULL)
        i++;
    if (i == awaited->len)
        g_array_append_vals(
            awaited, &(Awaited){NULL, sim_program_add_event(transfers->builder->program)}, 1);
    g_array_index(awaited, Awaited, i).consumer = consumer;
    return g_array_index(awaited, Awaited, i).event;
}

static void await_input(const Transfers *transfers, const SimPass *pass)
{
    for (guint i = 0; i < transfers->awaited->len && pass->kind != SIM_PASS_WEIGHT_GRADIENT; i++) {
        Awaited *awaited = &g_array_index(transfers->awaited, Awaited, i);
        const SimPass *consumer = awaited->consumer;
        if (consumer != NULL && sim_pass_is_backward(consumer) == sim_pass_is_backward(pass) &&
            consumer->chunk == pass->chunk && consumer->microbatch == pass->microbatch) {
            sim_issue_wait(transfers->builder, awaited->event, 0);
            awaited->consumer = NULL;
        }
    }
}

/* Each direction has its own streams, and a receive is posted one pass early. */
static void exchange_overlapped(Transfers *transfers, guint index)
{
    for (; transfers->n_sent < index; transfers->n_sent++) {
        add_message(transfers, pass_at(transfers, transfers->n_sent), TRUE);
        issue_batch(transfers, SIM_NO_EVENT);
    }
    guint n_passes = transfers->builder->order->len;
    guint end = index + (index < n_passes && pass_at(transfers, index)->overlaps_next ? 2 : 1);
    for (const SimPass *consumer; (consumer = take_receive(transfers, end)) != NULL;) {
        add_message(transfers, consumer, FALSE);
        if (transfers->messages->len > 0) /* no gradient goes back to frozen stages */
            issue_batch(transfers, reserve_event(transfers, consumer));
    }
    for (; index < MIN(end, n_passes); index++)
        await_input(transfers, pass_at(transfers, index));
}

void sim_plan_pipeline(SimBuilder *builder, const GArray *receives)
{
    g_autoptr(GArray) awaited = g_array_new(FALSE, FALSE, sizeof(Awaited));
    g_autoptr(GArray) messages = g_array_new(FALSE, FALSE, sizeof(SimMessage));
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(SimBufferUse));
    Transfers transfers = {builder, receives, 0, 0, awaited, messages, uses};

    /* Issues the transfers due before a pass, and makes it wait for its input. Of two passes that
     * overlap, the first stands for both. */
    void (*exchange)(Transfers *, guint) =
        builder->pipeline->overlaps_transfers ? exchange_overlapped : exchange_blocking;
    for (guint i = 0; i < builder->order->len; i += pass_at(&transfers, i)->overlaps_next ? 2 : 1) {
        exchange(&transfers, i);
        sim_plan_pass(builder, pass_at(&transfers, i));
        if (sim_pass_completes_gradients(pass_at(&transfers, i)))
            free_shared_inputs(builder, pass_at(&transfers, i));
    }
    exchange(&transfers, builder->order->len);
}
