#include "plan/communicators.h"

typedef struct {
    SimSchedule *schedule;
    const SimLayout *layout;
    const GPtrArray *peers;
    GArray *members; /* of the communicator at coordinate 0 of all other axes */
} Grouping;

static void add_member(const Grouping *grouping, guint rank, SimPeers wanted)
{
    const GArray *peers = grouping->peers->pdata[grouping->schedule->program_of_rank[rank]];
    SimMember member = {rank, 0};
    while (!sim_peers_equal(&g_array_index(peers, SimPeers, member.slot), &wanted)) {
        member.slot++;
        g_assert(member.slot < peers->len);
    }
    g_array_append_val(grouping->members, member);
}

/* Lists no member if another stage's slot stands for the communicator. */
static void list_members(const Grouping *grouping, guint stage, SimPeers peers)
{
    const SimMesh *mesh = &grouping->layout->mesh;
    SimAxes pp = grouping->layout->pp;
    guint n_stages = sim_mesh_size(mesh, pp);
    guint own = sim_mesh_offset(mesh, pp, stage);

    if (peers.rule == SIM_PEERS_AXES && (stage == 0 || !(peers.axes & pp))) {
        for (guint i = 0; i < sim_mesh_size(mesh, peers.axes); i++)
            add_member(grouping, own + sim_mesh_offset(mesh, peers.axes, i), peers);
    } else if (peers.rule == SIM_PEERS_MIRROR && stage < n_stages / 2) {
        add_member(grouping, own, peers);
        add_member(grouping, sim_mesh_offset(mesh, pp, n_stages - 1 - stage), peers);
    } else if (peers.rule == SIM_PEERS_SEND_NEXT || peers.rule == SIM_PEERS_SEND_PREVIOUS) {
        gboolean is_forward = peers.rule == SIM_PEERS_SEND_NEXT;
        guint receiver = (stage + (is_forward ? 1 : n_stages - 1)) % n_stages;
        add_member(grouping, own, peers);
        peers.rule = is_forward ? SIM_PEERS_RECEIVE_PREVIOUS : SIM_PEERS_RECEIVE_NEXT;
        add_member(grouping, sim_mesh_offset(mesh, pp, receiver), peers);
    }
}

/* Adds the listed communicator at every coordinate of @axes. */
static void repeat_along(const Grouping *grouping, SimAxes axes)
{
    const SimMesh *mesh = &grouping->layout->mesh;
    SimMember *members = (SimMember *)grouping->members->data;
    guint previous = 0;
    for (guint i = 0; grouping->members->len > 0 && i < sim_mesh_size(mesh, axes); i++) {
        guint offset = sim_mesh_offset(mesh, axes, i);
        for (guint member = 0; member < grouping->members->len; member++)
            members[member].rank += offset - previous;
        previous = offset;
        sim_schedule_add_communicator(grouping->schedule, members, grouping->members->len);
    }
}

/* The axes of a stage, in the grid that has @axes. */
static SimAxes axes_of_stage(const SimLayout *layout, SimAxes axes)
{
    const SimGrid *grid = &layout->grids[layout->n_grids - 1];
    grid = axes & (grid->model | grid->data) ? grid : &layout->grids[SIM_GRID_DENSE];
    return grid->model | grid->data;
}

static void assign_programs(SimSchedule *schedule, const SimLayout *layout, guint n_classes)
{
    SimAxes within_stage = axes_of_stage(layout, 0);
    for (guint stage = 0; stage < sim_mesh_size(&layout->mesh, layout->pp); stage++) {
        guint first = sim_mesh_offset(&layout->mesh, layout->pp, stage);
        for (guint i = 0; i < sim_mesh_size(&layout->mesh, within_stage); i++) {
            guint rank = first + sim_mesh_offset(&layout->mesh, within_stage, i);
            schedule->program_of_rank[rank] =
                stage * n_classes + (n_classes > 1 ? layout->classes.class_of_rank[rank] : 0);
        }
    }
}

void sim_add_communicators(SimSchedule *schedule, const SimLayout *layout, const GPtrArray *peers)
{
    guint n_classes = MAX(layout->classes.n_classes, 1);
    assign_programs(schedule, layout, n_classes);
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(SimMember));
    Grouping grouping = {schedule, layout, peers, members};
    for (guint stage = 0; stage < peers->len / n_classes; stage++) {
        const GArray *slots = peers->pdata[(gsize)stage * n_classes];
        for (guint slot = 0; slot < slots->len; slot++) {
            SimPeers slot_peers = g_array_index(slots, SimPeers, slot);
            g_array_set_size(members, 0);
            list_members(&grouping, stage, slot_peers);
            repeat_along(&grouping, axes_of_stage(layout, slot_peers.axes) & ~slot_peers.axes);
        }
    }
}
