#include "plan/builder.h"

SimRange sim_builder_units(const SimBuilder *builder, guint chunk)
{
    const SimPipeline *pipeline = builder->job->pipeline;
    const guint *first = &pipeline->first_units[sim_pipeline_stage(pipeline, builder->rank, chunk)];
    return (SimRange){first[0], first[1]};
}

/* In FSDP, stages are separate groups of parameters even on one rank. */
gboolean sim_builder_shares_table(const SimBuilder *builder)
{
    const SimJob *job = builder->job;
    return job->pipeline->shape.n_ranks == 1 ||
           (job->pipeline->schedule->placement != SIM_STAGES_LOOPED && job->zero < 2);
}

void sim_builder_set_elements(SimBuilder *builder, guint buffer, gint64 elements)
{
    SimBuffer *sized = sim_builder_buffer(builder, buffer);
    sized->size_bytes = elements * sim_dtype_bytes(sized->dtype);
}

void sim_builder_add_hook(SimBuilder *builder, guint unit, gboolean is_backward, SimHook hook)
{
    GArray *hooks = builder->units[unit].hooks[is_backward];
    guint index = hooks->len;
    for (; index > 0; index--) {
        const SimHook *before = &g_array_index(hooks, SimHook, index - 1);
        if (before->before_op < hook.before_op ||
            (before->before_op == hook.before_op && before->kind <= hook.kind))
            break;
    }
    g_array_insert_val(hooks, index, hook);
}

static const char *name_axis(const SimBuilder *builder, SimPeers peers)
{
    if (peers.group != NULL)
        return peers.group->name;
    return peers.grid != NULL && peers.grid->name != NULL
               ? peers.grid->name
               : sim_mesh_name(&builder->job->layout.mesh, peers.axes);
}

/* As in PyTorch, each process group has a stream of its own. */
static guint choose_stream(SimBuilder *builder, SimPeers peers)
{
    static const char *const link_streams[] = {
        [SIM_PEERS_SEND_NEXT] = "pp send forward",
        [SIM_PEERS_RECEIVE_PREVIOUS] = "pp receive forward",
        [SIM_PEERS_SEND_PREVIOUS] = "pp send backward",
        [SIM_PEERS_RECEIVE_NEXT] = "pp receive backward",
    };
    if (link_streams[peers.rule] != NULL && builder->job->pipeline->overlaps_transfers)
        return sim_program_add_stream(builder->program, link_streams[peers.rule]);

    if (peers.group != NULL)
        return sim_program_add_stream(builder->program, peers.group->stream);
    if (builder->program->streams->len >= SIM_MAX_STREAMS / 2)
        return sim_program_add_stream(builder->program, "other collectives");
    const SimGrid *grid = peers.grid;
    gboolean links_replicas = grid != NULL && grid->name != NULL && grid->shard != 0 &&
                              peers.axes == (grid->data & ~grid->shard);
    g_autofree char *name =
        g_strconcat(name_axis(builder, peers), links_replicas ? " replicas" : "", NULL);
    return sim_program_add_stream(builder->program, name);
}

static SimAxisRole find_axis_role(const SimLayout *layout, SimPeers peers)
{
    return peers.grid != NULL                                  ? SIM_AXIS_DATA
           : peers.axes == layout->pp                          ? SIM_AXIS_PIPELINE
           : peers.axes == layout->tp                          ? SIM_AXIS_TENSOR
           : peers.axes == layout->rules[SIM_DIM_EXPERTS].axes ? SIM_AXIS_EXPERT
                                                               : SIM_AXIS_OTHER;
}

static SimSlot describe_slot(SimBuilder *builder, SimPeers peers)
{
    static const SimSlotRole roles[] = {
        [SIM_PEERS_SEND_NEXT] = SIM_SLOT_SEND,
        [SIM_PEERS_RECEIVE_PREVIOUS] = SIM_SLOT_RECEIVE,
        [SIM_PEERS_SEND_PREVIOUS] = SIM_SLOT_SEND,
        [SIM_PEERS_RECEIVE_NEXT] = SIM_SLOT_RECEIVE,
    };
    return (SimSlot){
        .axis = name_axis(builder, peers),
        .role = roles[peers.rule],
        .group_size = peers.rule == SIM_PEERS_AXES ? sim_builder_size(builder, peers.axes) : 2,
        .stream = choose_stream(builder, peers),
        .links_stages = peers.axes == builder->job->layout.pp,
        .axis_role = find_axis_role(&builder->job->layout, peers),
    };
}

guint sim_builder_slot(SimBuilder *builder, SimPeers peers)
{
    for (guint slot = 0; slot < builder->peers->len; slot++) {
        const SimPeers *known = &g_array_index(builder->peers, SimPeers, slot);
        if (sim_peers_equal(known, &peers))
            return slot;
    }
    g_array_append_val(builder->peers, peers);
    return sim_program_add_slot(builder->program, describe_slot(builder, peers));
}
