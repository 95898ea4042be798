#include "plan/pipeline/transfers.h"

#include "plan/issue.h"

typedef struct {
    SimPass consumer;
    guint event;
} Awaited;

/* Sends and receives on their way into one operation. */
typedef struct {
    GArray *messages, *uses;
    gboolean sends, receives;
} Batch;

void sim_transfers_init(SimTransfers *transfers, SimBuilder *builder, const GArray *receives)
{
    *transfers = (SimTransfers){
        .builder = builder,
        .order = builder->job->pipeline->orders->pdata[builder->rank],
        .receives = receives,
        .awaited = g_array_new(FALSE, FALSE, sizeof(Awaited)),
        .spare_events = g_array_new(FALSE, FALSE, sizeof(guint)),
    };
}

void sim_transfers_clear(SimTransfers *transfers)
{
    g_array_unref(transfers->awaited);
    g_array_unref(transfers->spare_events);
}

/* Narayanan et al., 2021, section 4.1: ranks that hold the same activations each send a part. */
static guint count_parts(const SimBuilder *builder)
{
    const SimJob *job = builder->job;
    const SimGraph *first = job->model->units->pdata[0];
    guint tp = sim_builder_size(builder, job->layout.tp);
    gboolean scatters = job->runtime->habits.scatters_transfers &&
                        !job->pipeline->overlaps_transfers && !job->parallel->sequence_parallel &&
                        sim_columns(first->outputs->tensor) % tp == 0;
    return scatters ? tp : 1;
}

/* Adds the output of @pass to @batch, or its input. Nothing crosses the model's two ends, or the
 * turn of a V. */
static void add_message(SimBuilder *builder, Batch *batch, const SimPass *pass, gboolean is_output)
{
    static const SimPeerRule rules[2][2] = {
        {SIM_PEERS_RECEIVE_NEXT, SIM_PEERS_SEND_PREVIOUS},
        {SIM_PEERS_RECEIVE_PREVIOUS, SIM_PEERS_SEND_NEXT},
    };
    const SimPipeline *pipeline = builder->job->pipeline;
    if (!sim_pipeline_transfers(pipeline, builder->rank, pass, is_output))
        return;
    gboolean is_backward = sim_pass_is_backward(pass);
    SimRange units = sim_builder_units(builder, pass->chunk);
    guint boundary = is_output != is_backward ? units.end : units.first;
    SimPeers peers = {rules[sim_pipeline_ascends(pipeline, builder->rank, pass)][is_output],
                      .axes = builder->job->layout.pp};

    if (batch->messages->len == 0) {
        builder->microbatch = (gint)pass->microbatch;
        builder->phase = is_backward ? SIM_PHASE_BACKWARD : SIM_PHASE_FORWARD;
    }
    SimBufferUse use = {
        .buffer = is_backward ? builder->buffers.activation_gradient : builder->buffers.activation,
        .flags = is_output ? SIM_USE_READ | SIM_USE_FREE : SIM_USE_WRITE | SIM_USE_ALLOCATE,
        .unit_offset = (gint)boundary - SIM_NO_INDEX,
        .microbatch_offset = (gint)pass->microbatch - builder->microbatch,
    };
    SimMessage message = {
        sim_builder_slot(builder, peers),
        sim_program_buffer(builder->program, use.buffer)->size_bytes / count_parts(builder),
    };
    g_array_append_val(batch->uses, use);
    g_array_append_val(batch->messages, message);
    *(is_output ? &batch->sends : &batch->receives) = TRUE;
}

/* Issues and empties @batch. Returns its stream as a set, which is empty if the batch was. */
static guint32 issue_batch(SimBuilder *builder, Batch *batch, guint signal_event)
{
    if (batch->messages->len == 0)
        return 0;
    SimOp op = {
        .kind = SIM_OP_TRANSFER,
        .name = !batch->receives ? "send"
                : !batch->sends  ? "receive"
                                 : "send+receive",
        .wait_streams = SIM_STREAM_BIT(SIM_STREAM_COMPUTE),
        .signal_event = signal_event,
        .messages = (SimMessage *)batch->messages->data,
        .n_messages = batch->messages->len,
        .uses = (SimBufferUse *)batch->uses->data,
        .n_uses = batch->uses->len,
    };
    op.stream = sim_program_slot(builder->program, op.messages[0].slot)->stream;
    sim_issue(builder, op, SIM_NO_INDEX);

    g_array_set_size(batch->messages, 0);
    g_array_set_size(batch->uses, 0);
    batch->sends = batch->receives = FALSE;
    return SIM_STREAM_BIT(op.stream);
}

static const SimPass *pass_at(const SimTransfers *transfers, guint index)
{
    return &g_array_index(transfers->order, SimPass, index);
}

/* The consumer of the next message that arrives before pass @index, or NULL. */
static const SimPass *take_receipt(SimTransfers *transfers, guint index)
{
    if (transfers->n_received == transfers->receives->len)
        return NULL;
    const SimReceive *receive =
        &g_array_index(transfers->receives, SimReceive, transfers->n_received);
    if (receive->before_pass > index)
        return NULL;
    transfers->n_received++;
    return &receive->consumer;
}

static void gather_parts(SimBuilder *builder, const GArray *uses)
{
    SimChain chain = {"stage input", .unit = SIM_NO_INDEX};
    for (guint i = 0; i < uses->len; i++) {
        SimBufferUse use = g_array_index(uses, SimBufferUse, i);
        if (!(use.flags & SIM_USE_WRITE))
            continue;
        use.flags = 0;
        sim_chain_collective(builder, &chain, SIM_ALL_GATHER,
                             (SimPeers){SIM_PEERS_AXES, .axes = builder->job->layout.tp},
                             sim_builder_buffer(builder, use.buffer)->size_bytes, use);
    }
    sim_issue_wait(builder, SIM_NO_EVENT, chain.streams);
}

static void exchange_blocking(SimTransfers *transfers, Batch *batch, guint index)
{
    if (index > 0 && pass_at(transfers, index - 1)->joins_next)
        return;
    for (; transfers->n_sent < index; transfers->n_sent++)
        add_message(transfers->builder, batch, pass_at(transfers, transfers->n_sent), TRUE);
    for (const SimPass *consumer; (consumer = take_receipt(transfers, index)) != NULL;)
        add_message(transfers->builder, batch, consumer, FALSE);
    SimBuilder *builder = transfers->builder;
    g_autoptr(GArray) uses = g_array_copy(batch->uses);
    guint32 streams = issue_batch(builder, batch, SIM_NO_EVENT);
    if (streams != 0 && builder->job->runtime->habits.transfers_block_host)
        sim_issue(builder, (SimOp){SIM_OP_HOST_WAIT, .name = "wait", .wait_streams = streams},
                  SIM_NO_INDEX);
    else
        sim_issue_wait(builder, SIM_NO_EVENT, streams);
    if (count_parts(builder) > 1)
        gather_parts(builder, uses);
}

static guint take_event(SimTransfers *transfers)
{
    GArray *spare = transfers->spare_events;
    if (spare->len == 0)
        return sim_program_add_event(transfers->builder->program);
    guint event = g_array_index(spare, guint, spare->len - 1);
    g_array_set_size(spare, spare->len - 1);
    return event;
}

static void await_input(SimTransfers *transfers, const SimPass *pass)
{
    for (guint i = 0; i < transfers->awaited->len; i++) {
        Awaited awaited = g_array_index(transfers->awaited, Awaited, i);
        if (sim_pass_is_backward(&awaited.consumer) == sim_pass_is_backward(pass) &&
            awaited.consumer.chunk == pass->chunk &&
            awaited.consumer.microbatch == pass->microbatch) {
            sim_issue_wait(transfers->builder, awaited.event, 0);
            g_array_append_val(transfers->spare_events, awaited.event);
            g_array_remove_index(transfers->awaited, i);
            return;
        }
    }
}

/* Each direction has its own streams, and a receive is posted one pass early. */
static void exchange_overlapped(SimTransfers *transfers, Batch *batch, guint index)
{
    for (; transfers->n_sent < index; transfers->n_sent++) {
        add_message(transfers->builder, batch, pass_at(transfers, transfers->n_sent), TRUE);
        issue_batch(transfers->builder, batch, SIM_NO_EVENT);
    }
    gboolean is_pair = index < transfers->order->len && pass_at(transfers, index)->overlaps_next;
    guint end = index + (is_pair ? 2 : 1);
    for (const SimPass *consumer; (consumer = take_receipt(transfers, end)) != NULL;) {
        Awaited awaited = {*consumer, take_event(transfers)};
        g_array_append_val(transfers->awaited, awaited);
        add_message(transfers->builder, batch, consumer, FALSE);
        issue_batch(transfers->builder, batch, awaited.event);
    }
    for (; index < MIN(end, transfers->order->len); index++) {
        if (pass_at(transfers, index)->kind != SIM_PASS_WEIGHT_GRADIENT)
            await_input(transfers, pass_at(transfers, index));
    }
}

void sim_transfer_before_pass(SimTransfers *transfers, guint index)
{
    g_autoptr(GArray) messages = g_array_new(FALSE, FALSE, sizeof(SimMessage));
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(SimBufferUse));
    Batch batch = {messages, .uses = uses};
    if (transfers->builder->job->pipeline->overlaps_transfers)
        exchange_overlapped(transfers, &batch, index);
    else
        exchange_blocking(transfers, &batch, index);
}
