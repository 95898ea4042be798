#include "platform/fabric/tpus.h"

#include "core/error.h"
#include "core/integers.h"
#include "platform/fabric/network.h"

static void place_ranks(SimPlatform *platform)
{
    SimFabric *fabric = platform->fabric;
    const SimTorus *torus = fabric->torus;
    const SimSlices *slices = &torus->slices;
    for (guint rank = 0; rank < platform->n_devices; rank++) {
        SimPlace *place = &platform->places[rank];
        *place = (SimPlace){.domain = rank / slices->n_ranks,
                            .node = rank / (guint)fabric->spec.node_devices,
                            .is_on_torus = TRUE,
                            .is_twisted = (guint8)slices->is_twisted};
        place->coordinates[SIM_DIE_AXIS] = (guint16)(rank % slices->n_ranks % torus->chip_devices);
        for (guint axis = 0; axis < SIM_TORUS_AXES; axis++) {
            place->coordinates[axis] =
                (guint16)sim_torus_coordinate(torus, sim_torus_chip(torus, rank), axis);
            place->ring_lengths[axis] = (guint16)(slices->wraps[axis] ? slices->lengths[axis] : 0);
        }
        fabric->pod_of_rank[rank] = place->domain;
    }
    fabric->n_pods = slices->n_slices;
}

static void add_torus_links(SimPlatform *platform, const SimMachineSpec *spec, SimTorus *torus)
{
    static const char *const names[SIM_TORUS_AXES] = {"ici_x", "ici_y", "ici_z"};
    guint n_chips = torus->slices.n_slices * torus->slices.n_chips;
    for (guint axis = 0; axis < MIN(torus->n_axes, SIM_TORUS_AXES); axis++)
        torus->axes[axis] = sim_add_spec_cables(platform, names[axis], n_chips, spec->torus);
    SimLinkSpec die = {spec->die_bytes_per_s, spec->torus.efficiency, spec->torus.latency_s};
    torus->dies = sim_add_spec_cables(platform, "die", torus->chip_devices > 1 ? n_chips : 0, die);
}

/* Each slice has one switch. */
static gboolean add_dcn(SimPlatform *platform, const SimPlatformRequest *request, GError **error)
{
    SimFabric *fabric = platform->fabric;
    const SimSlices *slices = &fabric->torus->slices;
    SimPodShape pods = {"dcn",
                        (guint)sim_divide_up((gint64)slices->n_chips * fabric->spec.chip_devices,
                                             fabric->spec.node_devices),
                        .pod_leaves = 1};
    if (!sim_count_site_ranks(request, platform->n_devices, slices->n_ranks, &pods.site_ranks,
                              error))
        return FALSE;
    if (slices->n_slices > 1) {
        fabric->tiers[SIM_LINK_UPLINK].part_of_rank =
            g_memdup2(fabric->pod_of_rank, platform->n_devices * sizeof(guint));
        return sim_add_network(platform, request, pods, error);
    }
    const char *key = sim_find_given_platform_key(
        request, "node_bandwidth oversubscription tiers nodes_per_spine core_oversubscription "
                 "routing seed seeds site_bandwidth site_latency");
    if (key != NULL)
        sim_note(platform->notes, "%s describes DCN, which one slice does not use", key);
    return TRUE;
}

gboolean sim_build_tpus(SimPlatform *platform, const SimPlatformRequest *request, GError **error)
{
    SimFabric *fabric = platform->fabric;
    const SimMachineSpec *spec = &fabric->spec;
    SimSlices slices;
    if (!sim_choose_slices(spec, request, platform->n_devices, &slices, platform->notes, error))
        return FALSE;
    fabric->torus = sim_torus_new(&slices, (guint)spec->torus_axes, (guint)spec->chip_devices);
    place_ranks(platform);
    add_torus_links(platform, spec, fabric->torus);
    if (!add_dcn(platform, request, error))
        return FALSE;
    g_autofree char *about = sim_describe_slices(spec, &slices);
    GString *text = g_string_new(about);
    if (slices.n_slices > 1)
        sim_describe_network(platform, text);
    platform->network = g_string_free(text, FALSE);
    return TRUE;
}
