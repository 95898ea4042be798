#include "platform/platform.h"

#include <inttypes.h>

#include "core/error.h"
#include "core/io/text.h"

const char *const sim_endpoint_roles[] = {"device", "host_memory", "host_nvme", "host_cpu", NULL};

SimPlatform *sim_platform_new(const char *name, guint n_devices, GPtrArray *notes)
{
    SimPlatform *platform = g_new0(SimPlatform, 1);
    platform->name = sim_text_join_lines(g_utf8_make_valid(name, -1));
    platform->n_devices = n_devices;
    platform->notes = g_ptr_array_ref(notes);
    platform->devices = g_array_new(FALSE, FALSE, sizeof(SimDevice));
    platform->links = g_array_new(FALSE, FALSE, sizeof(SimLink));
    platform->faults = g_ptr_array_new_with_free_func(g_free);
    platform->cables = g_array_new(FALSE, FALSE, sizeof(SimCables));
    platform->link_names = g_ptr_array_new_with_free_func(g_free);
    platform->host_names = g_ptr_array_new();
    return platform;
}

void sim_platform_free(SimPlatform *platform)
{
    if (platform->state != NULL)
        platform->free_state(platform->state);
    g_clear_pointer(&platform->healthy, sim_platform_free);
    g_free(platform->paces);
    g_free(platform->direct_links);
    g_strfreev(platform->simgrid_options);
    sim_xml_source_clear(&platform->source);
    g_ptr_array_unref(platform->host_names);
    g_ptr_array_unref(platform->faults);
    g_ptr_array_unref(platform->notes);
    g_array_unref(platform->links);
    g_array_unref(platform->cables);
    g_ptr_array_unref(platform->link_names);
    g_array_unref(platform->devices);
    g_free(platform->places);
    g_free(platform->network);
    g_free(platform->name);
    g_free(platform);
}

gboolean sim_platform_route(SimPlatform *platform, const GArray *edges, SimRoutes *routes,
                            GError **error)
{
    g_array_set_size(routes->links, 0);
    g_array_set_size(routes->ends, 0);
    return platform->route(platform, edges, routes, error);
}

gboolean sim_platform_splits_groups(const SimPlatform *platform, guint n_ranks)
{
    for (guint rank = 0; rank < platform->n_devices; rank++) {
        if (platform->places[rank].domain != platform->places[rank - rank % n_ranks].domain)
            return TRUE;
    }
    return FALSE;
}

void sim_platform_warn_of_split_groups(const SimPlatform *platform, gint64 better_segment)
{
    for (guint i = 0; i < platform->spans.n_spans; i++) {
        gint64 span = platform->spans.ranks[i];
        if (better_segment % span == 0 && sim_platform_splits_groups(platform, (guint)span)) {
            sim_warn(platform->notes,
                     "platform.segment: groups of %" PRId64 " ranks straddle the domains of %s; "
                     "set it to %" PRId64 " to keep them whole",
                     span, platform->name, better_segment);
            return;
        }
    }
}

char *sim_platform_link_name(const SimPlatform *platform, guint number)
{
    const SimPlatform *base = sim_platform_base(platform);
    for (guint i = 0; i < base->cables->len; i++) {
        const SimCables *cables = &g_array_index(base->cables, SimCables, i);
        guint link = number - cables->first_link;
        if (link < cables->n_directions * cables->n_cables)
            return g_strdup_printf("%s%u%s", cables->name, link / cables->n_directions,
                                   cables->n_directions == 1 ? ""
                                   : link % 2 == SIM_UP      ? "_UP"
                                                             : "_DOWN");
    }
    return g_strdup(number != SIM_ROUTE_LATENCY ? base->link_names->pdata[number]
                                                : "route latency");
}

static const SimEndpointKind host_ends[SIM_N_HOST_RESOURCES][2] = {
    [SIM_HOST_LINK_OUT] = {SIM_ENDPOINT_DEVICE, SIM_ENDPOINT_MEMORY},
    [SIM_HOST_LINK_IN] = {SIM_ENDPOINT_MEMORY, SIM_ENDPOINT_DEVICE},
    [SIM_HOST_NVME_WRITE] = {SIM_ENDPOINT_MEMORY, SIM_ENDPOINT_NVME},
    [SIM_HOST_NVME_READ] = {SIM_ENDPOINT_NVME, SIM_ENDPOINT_MEMORY},
    [SIM_HOST_CPU] = {SIM_ENDPOINT_MEMORY, SIM_ENDPOINT_CPU},
};

SimEdge sim_host_edge(const SimPlatform *platform, guint rank, SimHostResource resource)
{
    const SimEndpointKind *ends = host_ends[resource];
    return (SimEdge){ends[0] * platform->n_devices + rank, ends[1] * platform->n_devices + rank, 1};
}

gboolean sim_platform_reaches_host(const SimPlatform *platform, SimHostResource resource)
{
    guint reached = sim_platform_base(platform)->host_parts | 1U << SIM_ENDPOINT_DEVICE;
    return (reached >> host_ends[resource][0] & reached >> host_ends[resource][1] & 1) != 0;
}
