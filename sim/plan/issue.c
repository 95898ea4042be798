#include "plan/issue.h"

void sim_issue(SimBuilder *builder, SimOp op, gint unit)
{
    op.phase = builder->phase;
    if ((builder->runtime->cuda_graphs & SIM_GRAPH_STEP) && op.phase != SIM_PHASE_UPDATE) {
        op.extra_launches = -1;
        op.host_s = 0;
        op.kind = op.kind == SIM_OP_HOST_WAIT ? SIM_OP_MARKER : op.kind;
    }
    sim_program_issue(builder->program, &op, builder->microbatch, unit);
}

void sim_issue_wait(SimBuilder *builder, guint event, guint32 streams)
{
    if (event != SIM_NO_EVENT || streams != 0)
        sim_issue(
            builder,
            (SimOp){SIM_OP_MARKER, .name = "wait", .wait_event = event, .wait_streams = streams},
            SIM_NO_INDEX);
}

void sim_issue_mark(SimBuilder *builder, guint buffer, SimUseFlags flags, gint unit)
{
    SimBufferUse use = {buffer, .flags = flags};
    const char *name = flags & SIM_USE_FREE ? "free" : "allocate";
    sim_issue(builder, (SimOp){SIM_OP_MARKER, .name = name, .uses = &use, .n_uses = 1}, unit);
}

void sim_issue_hooks(SimBuilder *builder, guint n_tensors)
{
    SimOp op = {SIM_OP_MARKER, .name = "hooks",
                .host_s = n_tensors * builder->runtime->habits.hook_s};
    if (op.host_s > 0)
        sim_issue(builder, op, SIM_NO_INDEX);
}

void sim_issue_kernel(SimBuilder *builder, const char *name, SimKernel kernel,
                      const SimBufferUse *uses, guint n_uses, gint unit)
{
    if (kernel.traffic_bytes > 0)
        sim_issue(
            builder,
            (SimOp){SIM_OP_KERNEL, .name = name, .kernel = kernel, .uses = uses, .n_uses = n_uses},
            unit);
}

static void extend(SimBuilder *builder, SimChain *chain, SimOp op, const char *suffix)
{
    g_autofree char *name = g_strconcat(chain->name, ".", suffix, NULL);
    op.name = g_intern_string(name);
    op.signal_event = chain->event;
    if (chain->streams != 0)
        op.wait_streams = chain->streams & ~SIM_STREAM_BIT(op.stream);
    else if (chain->wait_event != SIM_NO_EVENT)
        op.wait_event = chain->wait_event;
    else
        op.wait_streams = SIM_STREAM_BIT(SIM_STREAM_COMPUTE);
    sim_issue(builder, op, chain->unit);
    chain->streams |= SIM_STREAM_BIT(op.stream);
}

void sim_chain_collective(SimBuilder *builder, SimChain *chain, SimCollective collective,
                          SimPeers peers, gint64 size_bytes, SimBufferUse use)
{
    if (peers.axes == 0 || size_bytes == 0) {
        if (use.flags & SIM_USE_ALLOCATE)
            sim_issue_mark(builder, use.buffer, SIM_USE_ALLOCATE, chain->unit);
        return;
    }
    SimMessage message = {sim_builder_slot(builder, peers), size_bytes};
    use.flags |= SIM_USE_READ | SIM_USE_WRITE;
    SimOp op = {
        .kind = SIM_OP_COLLECTIVE,
        .collective = collective,
        .stream = sim_program_slot(builder->program, message.slot)->stream,
        .messages = &message,
        .n_messages = 1,
        .uses = &use,
        .n_uses = 1,
    };
    extend(builder, chain, op, sim_collective_names[collective]);
}

void sim_chain_move(SimBuilder *builder, SimChain *chain, const SimGrid *grid, SimPlacement from,
                    SimPlacement to, gint64 size_bytes, SimBufferUse use)
{
    SimReshard reshard = sim_reshard(&builder->layout->mesh, &from, &to);
    if (reshard.n_steps == 0 && (use.flags & SIM_USE_ALLOCATE))
        sim_issue_mark(builder, use.buffer, SIM_USE_ALLOCATE, chain->unit);
    for (guint i = 0; i < reshard.n_steps; i++, use.flags = 0) {
        const SimReshardStep *step = &reshard.steps[i];
        sim_chain_collective(builder, chain, step->collective, (SimPeers){step->axes, .grid = grid},
                             sim_reshard_step_bytes(step, size_bytes), use);
    }
}

/* Buffers that NVMe reads and writes are always pinned. */
static gboolean is_pageable(const SimBuilder *builder, const SimOp *op)
{
    if (op->resource != SIM_HOST_LINK_IN && op->resource != SIM_HOST_LINK_OUT)
        return FALSE;
    guint buffer = op->uses[op->resource == SIM_HOST_LINK_OUT].buffer;
    const SimOffload *states = &builder->runtime->offload_optimizer;
    if (buffer == builder->buffers.host_weights)
        return !builder->runtime->offload_param.pin_memory;
    return (buffer == builder->buffers.host_gradients || buffer == builder->buffers.host_staging) &&
           states->device == SIM_TIER_HOST && !states->pin_memory &&
           builder->runtime->offload_param.device != SIM_TIER_NVME;
}

/* The thread itself makes a copy of pageable memory, so it waits before and after. */
void sim_chain_offload(SimBuilder *builder, SimChain *chain, SimHostResource resource,
                       SimKernel kernel, const SimBufferUse *uses, guint n_uses)
{
    static const char *const suffixes[] = {"to_host", "to_device", "to_nvme", "from_nvme", "cpu"};
    SimOp op = {
        .kind = SIM_OP_OFFLOAD,
        .resource = resource,
        .stream = sim_program_add_stream(builder->program, sim_host_resource_names[resource]),
        .kernel = kernel,
        .uses = uses,
        .n_uses = n_uses,
    };
    if (!is_pageable(builder, &op)) {
        extend(builder, chain, op, suffixes[resource]);
        return;
    }
    SimOp wait = {SIM_OP_HOST_WAIT, .stream = op.stream};
    op.host_s = sim_staging_s(&builder->runtime->habits, kernel.traffic_bytes, FALSE);
    extend(builder, chain, wait, "wait");
    extend(builder, chain, op, suffixes[resource]);
    extend(builder, chain, wait, "wait");
}

/* What is more than either buffer holds goes through it in pieces. */
static void copy_one_hop(SimBuilder *builder, SimChain *chain, SimBufferUse from, SimBufferUse to,
                         gint64 size_bytes)
{
    SimBuffer source = *sim_builder_buffer(builder, from.buffer);
    SimBuffer target = *sim_builder_buffer(builder, to.buffer);
    SimHostResource resource = source.tier == SIM_TIER_DEVICE   ? SIM_HOST_LINK_OUT
                               : source.tier == SIM_TIER_NVME   ? SIM_HOST_NVME_READ
                               : target.tier == SIM_TIER_DEVICE ? SIM_HOST_LINK_IN
                                                                : SIM_HOST_NVME_WRITE;
    gint64 room_bytes = MIN(source.size_bytes, target.size_bytes);
    if (room_bytes == 0) /* Paddle has sliced none of a tiny model's tensors */
        return;
    for (gint64 left_bytes = size_bytes; left_bytes > 0; left_bytes -= room_bytes) {
        gint64 piece_bytes = MIN(left_bytes, room_bytes);
        SimBufferUse uses[] = {from, to};
        uses[0].flags = SIM_USE_READ | (left_bytes <= room_bytes ? from.flags : 0);
        uses[1].flags = SIM_USE_WRITE | (left_bytes == size_bytes ? to.flags : 0);
        sim_chain_offload(builder, chain, resource,
                          sim_flat_kernel(SIM_FUNCTION_COPY, source.dtype,
                                          piece_bytes / sim_dtype_bytes(source.dtype), piece_bytes),
                          uses, G_N_ELEMENTS(uses));
    }
}

void sim_chain_copy(SimBuilder *builder, SimChain *chain, SimBufferUse from, SimBufferUse to,
                    gint64 size_bytes)
{
    if (size_bytes == 0)
        return;
    if (sim_builder_buffer(builder, from.buffer)->tier != SIM_TIER_HOST &&
        sim_builder_buffer(builder, to.buffer)->tier != SIM_TIER_HOST) {
        SimBufferUse stage = {.buffer = builder->buffers.host_staging};
        copy_one_hop(builder, chain, from, stage, size_bytes);
        from = stage;
    }
    copy_one_hop(builder, chain, from, to, size_bytes);
}
