#include "platform/open.h"

#include <stdio.h>

#include "core/error.h"
#include "core/io/catalogue.h"
#include "platform/file.h"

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

static gboolean generate(SimPlatform *platform, const SimMachine *machine,
                         const SimPlatformRequest *request, GPtrArray *notes, GError **error)
{
    if (platform->n_devices == 0)
        return sim_refuse(error, "%s comes in any size; give one with --devices", request->name);
    const SimMachineSpec *spec = &machine->spec;
    if (spec->torus_axes > 0 && request->segment > 0)
        return sim_settings_refuse(
            request->settings, "platform.segment", error,
            "is for NVLink domains, and %s has none; remove it, or set it to null", request->name);
    g_array_append_val(platform->devices, machine->device);
    platform->places = g_new0(SimPlace, platform->n_devices);
    platform->node_nics = (guint)spec->node_devices;
    for (guint rank = 0; rank < platform->n_devices; rank++)
        platform->places[rank].node = rank / platform->node_nics;
    platform->free_state = g_free;
    return (spec->torus_axes > 0 ? sim_build_torus : sim_build_rails)(platform, spec, request,
                                                                      notes, error);
}

SimPlatform *sim_platform_build(const SimMachine *machine, const SimPlatformRequest *request,
                                guint n_devices, GPtrArray *notes, GError **error)
{
    g_autoptr(SimPlatform) platform = sim_platform_new(request->name, n_devices, notes);
    return generate(platform, machine, request, notes, error) ? g_steal_pointer(&platform) : NULL;
}

static SimPlatform *open_for_groups(const SimGroupSpans *spans, const SimPlatformRequest *request,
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
                                 generate(platform, &machine, request, notes, error);
    return is_open ? g_steal_pointer(&platform) : NULL;
}

SimPlatform *sim_platform_open(const SimPlatformRequest *request, guint n_devices, GPtrArray *notes,
                               GError **error)
{
    return open_for_groups(&(SimGroupSpans){0}, request, n_devices, notes, error);
}

SimPlatform *sim_platform_open_for(const SimWorkload *workload, GPtrArray *notes, GError **error)
{
    SimGroupSpans spans = sim_find_group_spans(workload);
    return open_for_groups(&spans, &workload->platform, sim_count_devices(&workload->parallel),
                           notes, error);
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
