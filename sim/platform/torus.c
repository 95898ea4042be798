/* TPU slices, joined by DCN. Within a slice a route follows the axes in order, each the shorter
 * way round; half-way round, it avoids the wraparound link. */
#include "core/error.h"
#include "platform/export.h"
#include "platform/slices.h"

typedef struct {
    SimSlices slices;
    guint n_axes, chip_devices;
    guint strides[SIM_TORUS_AXES];
    SimCables axes[SIM_TORUS_AXES]; /* by chip: to its neighbour at the next coordinate */
    SimCables dies, nics, uplinks;
} Torus;

static const char *const router_names[SIM_TORUS_AXES] = {"x", "y", "z"};
static const char *const cable_names[SIM_TORUS_AXES] = {"ici_x", "ici_y", "ici_z"};

/* Chips are numbered across all slices. */
static guint chip_of(const Torus *torus, guint rank)
{
    const SimSlices *slices = &torus->slices;
    return rank / slices->n_ranks * slices->n_chips + rank % slices->n_ranks / torus->chip_devices;
}

static guint coordinate_of(const Torus *torus, guint chip, guint axis)
{
    return chip / torus->strides[axis] % torus->slices.lengths[axis];
}

static guint neighbour_of(const Torus *torus, guint chip, guint axis, SimDirection direction)
{
    guint length = torus->slices.lengths[axis];
    guint here = coordinate_of(torus, chip, axis);
    guint there = (here + (direction == SIM_UP ? 1 : length - 1)) % length;
    return chip - here * torus->strides[axis] + there * torus->strides[axis];
}

/* The cable between two neighbours is that of the lower one, or of the last where it wraps. */
static guint *write_steps(const Torus *torus, guint axis, guint chip, guint here, guint there,
                          guint *next)
{
    guint length = torus->slices.lengths[axis];
    guint distance = MAX(here, there) - MIN(here, there);
    gboolean wraps = torus->slices.wraps[axis] && 2 * distance > length;
    SimDirection direction = (there > here) != wraps ? SIM_UP : SIM_DOWN;
    guint stride = torus->strides[axis];
    guint first = sim_cable_link(&torus->axes[axis], chip - here * stride, direction);
    for (guint n_left = wraps ? length - distance : distance; n_left > 0; n_left--) {
        if (direction == SIM_DOWN)
            here = (here > 0 ? here : length) - 1;
        *next++ = first + 2 * here * stride;
        if (direction == SIM_UP)
            here = here + 1 < length ? here + 1 : 0;
    }
    return next;
}

static guint *write_route(const SimPlatform *platform, SimEdge edge, guint *next)
{
    const Torus *torus = platform->state;
    const SimPlace *from = &platform->places[edge.from];
    const SimPlace *to = &platform->places[edge.to];
    if (from->domain != to->domain) {
        *next++ = sim_cable_link(&torus->nics, edge.from, SIM_UP);
        *next++ = sim_cable_link(&torus->uplinks, from->domain, SIM_UP);
        *next++ = sim_cable_link(&torus->uplinks, to->domain, SIM_DOWN);
        *next++ = sim_cable_link(&torus->nics, edge.to, SIM_DOWN);
        return next;
    }
    const guint *start = next;
    guint chip = chip_of(torus, edge.from);
    for (guint axis = 0; axis < MIN(torus->n_axes, SIM_TORUS_AXES); axis++) {
        guint here = from->coordinates[axis];
        guint there = to->coordinates[axis];
        next = write_steps(torus, axis, chip, here, there, next);
        chip += (there - here) * torus->strides[axis];
    }
    if (next == start)
        *next++ = sim_cable_link(&torus->dies, chip, edge.from < edge.to ? SIM_UP : SIM_DOWN);
    return next;
}

static gboolean route(SimPlatform *platform, const GArray *edges, SimRoutes *routes,
                      GError **error G_GNUC_UNUSED)
{
    const guint *lengths = ((const Torus *)platform->state)->slices.lengths;
    sim_write_routes(platform, edges, 4 + lengths[0] + lengths[1] + lengths[2], write_route,
                     routes);
    return TRUE;
}

static void write_host(const SimPlatform *platform, SimOutput *output, guint rank)
{
    const SimPlace *place = &platform->places[rank];
    const guint16 *at = place->coordinates;
    g_autofree char *properties = g_strdup_printf(
        "<prop id=\"coordinates\" value=\"%u,%u,%u,%u\"/>", at[0], at[1], at[2], at[3]);
    sim_export_host(output, platform, "tpu", rank, properties);
}

/* A chip has a router for each axis, passed one way only, which puts the axes in order. A step
 * costs 2 and a wrapping step 3, which settles the half-way tie. A chip with no host gets a way
 * back to its first router in its place: SimGrid's Dijkstra fails if any router is out of reach. */
static void write_chip_routes(const SimPlatform *platform, SimOutput *output, guint chip)
{
    const Torus *torus = platform->state;
    gboolean is_unused =
        chip % torus->slices.n_chips * torus->chip_devices >= torus->slices.n_ranks;
    for (guint axis = 0; axis < MIN(torus->n_axes, SIM_TORUS_AXES); axis++) {
        SimXmlNode router = {router_names[axis], chip};
        gboolean is_exit = axis + 1 >= MIN(torus->n_axes, SIM_TORUS_AXES);
        SimXmlNode inner = {router_names[is_exit ? 0 : axis + 1], chip};
        if (!is_exit || is_unused)
            sim_export_route(
                output, platform,
                (SimExportedRoute){router, inner, .n_hops = is_exit ? 2 : 1, .is_one_way = TRUE});
        gboolean is_last = coordinate_of(torus, chip, axis) + 1 == torus->slices.lengths[axis];
        SimXmlNode next = {router_names[axis], neighbour_of(torus, chip, axis, SIM_UP)};
        if (!is_last || torus->slices.wraps[axis])
            sim_export_route(output, platform,
                             (SimExportedRoute){router, next, &torus->axes[axis], chip,
                                                .n_hops = is_last ? 2 : 1});
    }
}

/* The DCN gateways are one-way too, so that they are no short cut within the slice. */
static void write_host_routes(const SimPlatform *platform, SimOutput *output, guint rank)
{
    const Torus *torus = platform->state;
    guint slice = platform->places[rank].domain;
    guint chip = chip_of(torus, rank);
    g_assert(torus->n_axes >= 1 && torus->n_axes <= SIM_TORUS_AXES);
    SimXmlNode host = {"tpu", rank};
    sim_export_route(
        output, platform,
        (SimExportedRoute){host, {router_names[0], chip}, .n_hops = 1, .is_one_way = TRUE});
    sim_export_route(
        output, platform,
        (SimExportedRoute){
            {router_names[torus->n_axes - 1], chip}, host, .n_hops = 1, .is_one_way = TRUE});
    if (platform->places[rank].coordinates[SIM_DIE_AXIS] > 0)
        sim_export_route(
            output, platform,
            (SimExportedRoute){{"tpu", rank - 1}, host, &torus->dies, chip, .n_hops = 0});
    if (torus->slices.n_slices > 1) {
        sim_export_route(
            output, platform,
            (SimExportedRoute){
                host, {"dcn_out", slice}, &torus->nics, rank, SIM_UP, .is_one_way = TRUE});
        sim_export_route(
            output, platform,
            (SimExportedRoute){
                {"dcn_in", slice}, host, &torus->nics, rank, SIM_DOWN, .is_one_way = TRUE});
    }
}

static void write_slice(const SimPlatform *platform, SimOutput *output, guint slice)
{
    const Torus *torus = platform->state;
    const SimSlices *slices = &torus->slices;
    const guint16 *rings = platform->places[0].ring_lengths;
    sim_output_printf(
        output,
        "  <zone id=\"slice%u\" routing=\"DijkstraCache\">\n"
        "    <prop id=\"domain\" value=\"%u\"/><prop id=\"ring_lengths\" value=\"%u,%u,%u\"/>\n",
        slice, slice, rings[0], rings[1], rings[2]);
    for (guint i = 0; i < slices->n_ranks; i++)
        write_host(platform, output, slice * slices->n_ranks + i);
    for (guint i = 0; i < slices->n_chips * torus->n_axes; i++)
        sim_output_printf(output, "    <router id=\"%s%u\"/>\n", router_names[i % torus->n_axes],
                          slice * slices->n_chips + i / torus->n_axes);
    if (slices->n_slices > 1)
        sim_output_printf(output, "    <router id=\"dcn_out%u\"/><router id=\"dcn_in%u\"/>\n",
                          slice, slice);

    for (guint i = 0; i < slices->n_chips; i++)
        write_chip_routes(platform, output, slice * slices->n_chips + i);
    for (guint i = 0; i < slices->n_ranks; i++)
        write_host_routes(platform, output, slice * slices->n_ranks + i);
    guint detour = 3 * (slices->lengths[0] + slices->lengths[1] + slices->lengths[2]) + 8;
    if (slices->n_slices > 1) /* never taken, but it brings dcn_in within reach */
        sim_export_route(
            output, platform,
            (SimExportedRoute){
                {"dcn_out", slice}, {"dcn_in", slice}, .n_hops = detour, .is_one_way = TRUE});
    sim_output_printf(output, "  </zone>\n");
}

static void write_network(const SimPlatform *platform, SimOutput *output)
{
    const Torus *torus = platform->state;
    for (guint axis = 0; axis < torus->n_axes; axis++)
        sim_export_cables(output, platform, &torus->axes[axis]);
    sim_export_cables(output, platform, &torus->dies);
    sim_export_cables(output, platform, &torus->nics);
    sim_export_cables(output, platform, &torus->uplinks);

    guint n_slices = torus->slices.n_slices;
    for (guint slice = 0; slice < n_slices; slice++)
        write_slice(platform, output, slice);
    for (guint pair = 0; pair < n_slices * n_slices; pair++) {
        guint from = pair / n_slices;
        guint to = pair % n_slices;
        if (from == to)
            continue;
        sim_output_printf(output,
                          "  <zoneRoute src=\"slice%u\" dst=\"slice%u\" gw_src=\"dcn_out%u\" "
                          "gw_dst=\"dcn_in%u\" symmetrical=\"NO\">",
                          from, to, from, to);
        sim_export_crossing(output, platform, &torus->uplinks, from, SIM_UP);
        sim_export_crossing(output, platform, &torus->uplinks, to, SIM_DOWN);
        sim_output_printf(output, "</zoneRoute>\n");
    }
}

static void add_links(SimPlatform *platform, const SimMachineSpec *spec, Torus *torus)
{
    const SimSlices *slices = &torus->slices;
    guint n_chips = slices->n_slices * slices->n_chips;
    for (guint axis = 0; axis < MIN(torus->n_axes, SIM_TORUS_AXES); axis++)
        torus->axes[axis] =
            sim_add_spec_cables(platform, cable_names[axis], n_chips, &spec->torus, 1);
    SimLinkSpec die = {spec->die_bytes_per_s, spec->torus.efficiency, spec->torus.latency_s};
    torus->dies =
        sim_add_spec_cables(platform, "die", torus->chip_devices > 1 ? n_chips : 0, &die, 1);
    if (slices->n_slices > 1) {
        torus->nics = sim_add_spec_cables(platform, "dcn", platform->n_devices, &spec->nics,
                                          spec->node_devices);
        torus->uplinks = sim_add_uplinks(platform, spec, slices->n_slices,
                                         (gint64)slices->n_chips * torus->chip_devices);
    }
}

static void place_ranks(SimPlatform *platform, const Torus *torus)
{
    for (guint rank = 0; rank < platform->n_devices; rank++) {
        SimPlace *place = &platform->places[rank];
        place->domain = rank / torus->slices.n_ranks;
        place->is_on_torus = TRUE;
        place->coordinates[SIM_DIE_AXIS] =
            (guint16)(rank % torus->slices.n_ranks % torus->chip_devices);
        for (guint axis = 0; axis < SIM_TORUS_AXES; axis++) {
            place->coordinates[axis] = (guint16)coordinate_of(torus, chip_of(torus, rank), axis);
            place->ring_lengths[axis] =
                (guint16)(torus->slices.wraps[axis] ? torus->slices.lengths[axis] : 0);
        }
    }
}

gboolean sim_build_torus(SimPlatform *platform, const SimMachineSpec *spec,
                         const SimPlatformRequest *request, GPtrArray *notes, GError **error)
{
    Torus *torus = g_new0(Torus, 1);
    platform->state = torus;
    if (!sim_choose_slices(spec, request, platform->n_devices, &torus->slices, notes, error))
        return FALSE;
    torus->n_axes = (guint)spec->torus_axes;
    torus->chip_devices = (guint)spec->chip_devices;
    for (guint axis = SIM_TORUS_AXES, stride = 1; axis-- > 0; stride *= torus->slices.lengths[axis])
        torus->strides[axis] = stride;
    add_links(platform, spec, torus);
    place_ranks(platform, torus);
    if (torus->slices.n_slices == 1 &&
        (request->node_bytes_per_s > 0 || request->oversubscription > 1))
        sim_note(notes, "platform.node_bandwidth and platform.oversubscription describe DCN, which "
                        "one slice does not use");

    platform->network = sim_describe_slices(spec, &torus->slices);
    platform->route = route;
    platform->write_network = write_network;
    return TRUE;
}
