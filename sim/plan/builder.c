#include "plan/builder.h"

SimRange sim_builder_units(const SimBuilder *builder, guint chunk)
{
    const SimPipeline *pipeline = builder->pipeline;
    const guint *first = &pipeline->first_units[sim_pipeline_stage(pipeline, builder->rank, chunk)];
    return (SimRange){first[0], first[1]};
}

void sim_builder_set_elements(SimBuilder *builder, guint buffer, gint64 elements)
{
    SimBuffer *sized = sim_builder_buffer(builder, buffer);
    sized->size_bytes = elements * sim_dtype_bytes(sized->dtype);
}

guint sim_builder_add_buffer(SimBuilder *builder, SimBuffer buffer, gint64 elements)
{
    guint index = sim_program_add_buffer(builder->program, buffer);
    sim_builder_set_elements(builder, index, elements);
    return index;
}

/* Hooks of one kind and position run in the order in which they were added. */
static gint compare_hooks(gconstpointer added, gconstpointer present)
{
    const SimHook *a = added;
    const SimHook *b = present;
    return (a->before_op != b->before_op ? a->before_op < b->before_op : a->kind < b->kind) ? -1
                                                                                            : 1;
}

void sim_builder_add_hook(SimBuilder *builder, guint unit, gboolean is_backward, SimHook hook)
{
    GSList **hooks = &builder->units[unit].hooks[is_backward];
    *hooks = g_slist_insert_sorted(*hooks, g_memdup2(&hook, sizeof hook), compare_hooks);
}

static const struct {
    SimSlotRole role;
    const char *stream; /* where transfers overlap compute */
} link_ends[] = {
    [SIM_PEERS_SEND_NEXT] = {SIM_SLOT_SEND, "pp send forward"},
    [SIM_PEERS_RECEIVE_PREVIOUS] = {SIM_SLOT_RECEIVE, "pp receive forward"},
    [SIM_PEERS_SEND_PREVIOUS] = {SIM_SLOT_SEND, "pp send backward"},
    [SIM_PEERS_RECEIVE_NEXT] = {SIM_SLOT_RECEIVE, "pp receive backward"},
};

static const char *name_axis(const SimBuilder *builder, SimPeers peers)
{
    if (peers.group != NULL)
        return peers.group->name;
    return peers.grid != NULL && peers.grid->name != NULL
               ? peers.grid->name
               : sim_mesh_name(&builder->layout->mesh, peers.axes);
}

/* As in PyTorch, each process group has a stream of its own. */
static guint choose_stream(SimBuilder *builder, SimPeers peers)
{
    if (link_ends[peers.rule].stream != NULL && builder->pipeline->overlaps_transfers)
        return sim_program_add_stream(builder->program, link_ends[peers.rule].stream);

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

guint sim_builder_slot(SimBuilder *builder, SimPeers peers)
{
    for (guint slot = 0; slot < builder->peers->len; slot++) {
        if (sim_peers_equal(&g_array_index(builder->peers, SimPeers, slot), &peers))
            return slot;
    }
    g_array_append_val(builder->peers, peers);
    SimSlot slot = {
        .axis = name_axis(builder, peers),
        .role = link_ends[peers.rule].role,
        .group_size = peers.rule == SIM_PEERS_AXES ? sim_builder_size(builder, peers.axes) : 2,
        .stream = choose_stream(builder, peers),
        .links_stages = peers.axes == builder->layout->pp,
        .axis_role = find_axis_role(builder->layout, peers),
    };
    return sim_program_add_slot(builder->program, slot);
}
