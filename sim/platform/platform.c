#include "platform/platform.h"

#include <stdio.h>
#include <string.h>

#include "core/error.h"
#include "core/io/catalogue.h"
#include "core/io/text.h"
#include "platform/file.h"
#include "platform/machine.h"

/* Any file that is not a catalogue-style JSON object goes to SimGrid. */
static gboolean names_simgrid_file(const char *name)
{
    if (sim_catalogue_find(SIM_CATALOGUE_PLATFORMS, name) != NULL)
        return FALSE;
    FILE *file = fopen(name, "rb");
    if (file == NULL)
        return g_str_has_suffix(name, ".xml");
    int first = 0; /* byte by byte, as UTF-16 has zeros between them */
    for (guint i = 0; i < 256 && first != EOF && first != '{' && first != '<'; i++)
        first = fgetc(file);
    (void)fclose(file);
    return first != '{';
}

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
    return platform;
}

SimPlatform *sim_platform_build(const SimMachine *machine, const SimPlatformRequest *request,
                                guint n_devices, GPtrArray *notes, GError **error)
{
    g_autoptr(SimPlatform) platform = sim_platform_new(request->name, n_devices, notes);
    return sim_platform_generate(platform, machine, request, notes, error)
               ? g_steal_pointer(&platform)
               : NULL;
}

static SimPlatform *open_around(const SimGroupSpans *spans, const SimPlatformRequest *request,
                                guint n_devices, GPtrArray *notes, GError **error)
{
    g_autoptr(SimPlatform) platform = sim_platform_new(request->name, n_devices, notes);
    platform->spans = *spans;
    SimMachine machine;
    if (!sim_settings_is_given(request->settings, "platform.name"))
        sim_note(notes, "no platform is named, so %s is used", request->name);
    gboolean is_open = names_simgrid_file(request->name)
                           ? sim_platform_read_file(platform, request, notes, error)
                           : sim_machine_load(request, &machine, notes, error) &&
                                 sim_platform_generate(platform, &machine, request, notes, error);
    return is_open ? g_steal_pointer(&platform) : NULL;
}

SimPlatform *sim_platform_open(const SimPlatformRequest *request, guint n_devices, GPtrArray *notes,
                               GError **error)
{
    return open_around(&(SimGroupSpans){0}, request, n_devices, notes, error);
}

SimPlatform *sim_platform_open_for(const SimWorkload *workload, GPtrArray *notes, GError **error)
{
    SimGroupSpans spans = sim_find_group_spans(workload);
    return open_around(&spans, &workload->platform, sim_count_devices(&workload->parallel), notes,
                       error);
}

gint64 sim_platform_segment_for(const SimWorkload *workload)
{
    const SimPlatformRequest *request = &workload->platform;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    SimMachine machine;
    if (request->segment > 0 || names_simgrid_file(request->name) ||
        !sim_machine_load(request, &machine, notes, NULL) || machine.spec.torus_axes > 0)
        return request->segment;
    SimGroupSpans spans = sim_find_group_spans(workload);
    return sim_choose_segment(&spans, sim_count_devices(&workload->parallel),
                              machine.spec.node_devices, machine.spec.domain_devices);
}

void sim_platform_free(SimPlatform *platform)
{
    if (platform->state != NULL)
        platform->free_state(platform->state);
    g_clear_pointer(&platform->healthy, sim_platform_free);
    g_free(platform->paces);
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

GPtrArray *sim_platform_name_links(const SimPlatform *platform)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < platform->cables->len; i++) {
        const SimCables *cables = &g_array_index(platform->cables, SimCables, i);
        for (guint link = 0; link < 2 * cables->n_cables; link++)
            g_ptr_array_add(names, g_strdup_printf("%s%u_%s", cables->name, link / 2,
                                                   link % 2 == SIM_UP ? "UP" : "DOWN"));
    }
    const GPtrArray *in_file =
        (platform->healthy != NULL ? platform->healthy : platform)->link_names;
    for (guint i = names->len; i < platform->links->len; i++) {
        guint number = sim_platform_link(platform, i)->number;
        g_ptr_array_add(names, g_strdup(number != SIM_ROUTE_LATENCY ? in_file->pdata[number]
                                                                    : "route latency"));
    }
    return names;
}
