#include "plan/builder.h"

SimRange sim_builder_units(const SimBuilder *builder, guint chunk)
{
    const guint *first =
        &builder->job->first_units[chunk * builder->job->pipeline->shape.n_ranks + builder->rank];
    return (SimRange){first[0], first[1]};
}

/* As in PyTorch, each process group has a stream of its own. */
guint sim_builder_stream_of(SimBuilder *builder, SimAxes axes)
{
    const SimLayout *layout = &builder->job->layout;
    gboolean links_replicas = layout->shard != 0 && axes == (layout->dp & ~layout->shard);
    return sim_program_add_stream(
        builder->program, links_replicas ? "dp replicas" : sim_mesh_name(&layout->mesh, axes));
}

static SimSlot describe_slot(SimBuilder *builder, SimPeers peers)
{
    static const struct {
        SimSlotRole role;
        const char *stream;
    } links[] = {
        [SIM_PEERS_SEND_NEXT] = {SIM_SLOT_SEND, "pp send forward"},
        [SIM_PEERS_RECEIVE_PREVIOUS] = {SIM_SLOT_RECEIVE, "pp receive forward"},
        [SIM_PEERS_SEND_PREVIOUS] = {SIM_SLOT_SEND, "pp send backward"},
        [SIM_PEERS_RECEIVE_NEXT] = {SIM_SLOT_RECEIVE, "pp receive backward"},
    };
    const SimLayout *layout = &builder->job->layout;
    const char *own_stream = builder->job->workload->overlap.pp ? links[peers.rule].stream : NULL;
    return (SimSlot){
        .axis = sim_mesh_name(&layout->mesh, peers.axes),
        .role = links[peers.rule].role,
        .group_size = peers.rule == SIM_PEERS_AXES ? sim_mesh_size(&layout->mesh, peers.axes) : 2,
        .stream = own_stream != NULL ? sim_program_add_stream(builder->program, own_stream)
                                     : sim_builder_stream_of(builder, peers.axes),
        .links_stages = peers.axes == layout->pp,
    };
}

guint sim_builder_slot(SimBuilder *builder, SimPeers peers)
{
    for (guint slot = 0; slot < builder->peers->len; slot++) {
        const SimPeers *known = &g_array_index(builder->peers, SimPeers, slot);
        if (known->rule == peers.rule && known->axes == peers.axes)
            return slot;
    }
    g_array_append_val(builder->peers, peers);
    return sim_program_add_slot(builder->program, describe_slot(builder, peers));
}

void sim_builder_issue(SimBuilder *builder, SimOp op, gint unit)
{
    op.phase = builder->phase;
    sim_program_issue(builder->program, &op, builder->microbatch, unit);
}

void sim_builder_wait(SimBuilder *builder, guint event, guint32 streams)
{
    if (event != SIM_NO_EVENT || streams != 0)
        sim_builder_issue(
            builder,
            (SimOp){SIM_OP_MARKER, .name = "wait", .wait_event = event, .wait_streams = streams},
            SIM_NO_INDEX);
}

void sim_builder_mark(SimBuilder *builder, guint buffer, SimUseFlags flags, gint unit)
{
    SimBufferUse use = {buffer, .flags = flags};
    const char *name = flags & SIM_USE_FREE ? "free" : "allocate";
    sim_builder_issue(builder, (SimOp){SIM_OP_MARKER, .name = name, .uses = &use, .n_uses = 1},
                      unit);
}

guint32 sim_builder_move(SimBuilder *builder, const SimFlatMove *move)
{
    SimReshard reshard = sim_reshard(&builder->job->layout.mesh, &move->from, &move->to);
    guint32 streams = 0;
    for (guint i = 0; i < reshard.n_steps; i++) {
        const SimReshardStep *step = &reshard.steps[i];
        SimPeers peers = {move->between_ends ? SIM_PEERS_ENDS : SIM_PEERS_AXES, step->axes};
        SimMessage message = {sim_builder_slot(builder, peers),
                              sim_reshard_step_bytes(step, move->size_bytes)};
        SimBufferUse use = move->use;
        use.flags = SIM_USE_READ | SIM_USE_WRITE | (i == 0 ? use.flags : 0);
        g_autofree char *name =
            g_strconcat(move->name, ".", sim_collective_names[step->collective], NULL);
        SimOp op = {
            .kind = SIM_OP_COLLECTIVE,
            .name = g_intern_string(name),
            .collective = step->collective,
            .stream = sim_program_slot(builder->program, message.slot)->stream,
            .wait_streams = i > 0 || move->wait_event != SIM_NO_EVENT
                                ? streams
                                : SIM_STREAM_BIT(SIM_STREAM_COMPUTE),
            .wait_event = i == 0 ? move->wait_event : SIM_NO_EVENT,
            .signal_event = i + 1 == reshard.n_steps ? move->signal_event : SIM_NO_EVENT,
            .messages = &message,
            .n_messages = 1,
            .uses = &use,
            .n_uses = 1,
        };
        sim_builder_issue(builder, op, move->unit);
        streams |= SIM_STREAM_BIT(op.stream);
    }
    return streams;
}
