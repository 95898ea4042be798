#include "platform/open.h"

#include <stdio.h>

#include "core/error.h"
#include "core/io/catalogue.h"
#include "platform/allocation.h"
#include "platform/fabric/gpus.h"
#include "platform/fabric/tpus.h"
#include "platform/xml/file.h"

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
                         const SimPlatformRequest *request, GError **error)
{
    if (platform->n_devices == 0)
        return sim_refuse(error, "%s comes in any size; give one with --devices", request->name);
    g_array_append_val(platform->devices, machine->device);
    sim_fabric_new(platform, &machine->spec);
    return (machine->spec.torus_axes > 0 ? sim_build_tpus : sim_build_gpus)(platform, request,
                                                                            error);
}

/* SimGrid takes "plugin:a,plugin:b" for "a,b". */
static char *write_option(const char *name, const char *value)
{
    g_auto(GStrv) items = g_strsplit(value, ",", g_str_equal(name, "plugin") ? -1 : 1);
    for (char **item = items; *item != NULL; item++)
        g_strstrip(*item);
    g_autofree char *joined = g_strjoinv(",plugin:", items);
    return g_strconcat(name, ":", joined, NULL);
}

static gboolean list_simgrid_options(SimPlatform *platform, const SimSettings *settings,
                                     GError **error)
{
    g_autoptr(cJSON) section = sim_settings_section(settings, "simgrid");
    platform->simgrid_options = g_new0(char *, (gsize)cJSON_GetArraySize(section) + 1);
    char **next = platform->simgrid_options;
    if (sim_settings_get(settings, "simgrid") != NULL)
        return sim_settings_refuse(settings, "simgrid", error,
                                   "give an object, such as {\"network/model\": \"LV08\"}");
    for (const cJSON *option = section->child; option != NULL; option = option->next) {
        g_autofree char *key = g_strconcat("simgrid.", option->string, NULL);
        if (g_str_equal(option->string, "contexts/nthreads"))
            return sim_settings_refuse(settings, key, error,
                                       "the ranks must run in one thread; remove it");
        g_autofree char *printed = cJSON_PrintUnformatted(option);
        if (!cJSON_IsNull(option))
            *next++ = write_option(option->string,
                                   cJSON_IsString(option) ? option->valuestring : printed);
    }
    return TRUE;
}

static gboolean choose_engine(SimPlatform *platform, const SimPlatformRequest *request,
                              GError **error)
{
    if (!list_simgrid_options(platform, request->settings, error))
        return FALSE;
    gboolean has_options = *platform->simgrid_options != NULL;
    const char *feature = platform->actor_feature;
    if (request->engine == SIM_ENGINE_FOLDED && has_options)
        return sim_settings_refuse(
            request->settings, "engine", error,
            "the folded engine takes no options of SimGrid's, such as %s; remove one or the other",
            *platform->simgrid_options);
    if (request->engine == SIM_ENGINE_FOLDED && feature != NULL)
        sim_warn(platform->notes,
                 "%s: the folded engine does not model its %s; use --engine simgrid",
                 platform->name, feature);
    if (request->engine == SIM_ENGINE_AUTO && feature != NULL)
        sim_note(platform->notes, "%s: its %s needs the SimGrid engine, which is used",
                 platform->name, feature);
    platform->uses_actors =
        request->engine == SIM_ENGINE_SIMGRID ||
        (request->engine == SIM_ENGINE_AUTO && (has_options || feature != NULL));
    return TRUE;
}

SimPlatform *sim_platform_build(const SimMachine *machine, const SimPlatformRequest *request,
                                guint n_devices, GPtrArray *notes, GError **error)
{
    g_autoptr(SimPlatform) platform = sim_platform_new(request->name, n_devices, notes);
    return generate(platform, machine, request, error) ? g_steal_pointer(&platform) : NULL;
}

SimPlatform *sim_platform_open_for_groups(const SimGroupSpans *spans,
                                          const SimPlatformRequest *request, guint n_devices,
                                          GPtrArray *notes, GError **error)
{
    g_autoptr(SimPlatform) platform = sim_platform_new(request->name, n_devices, notes);
    platform->spans = *spans;
    SimMachine machine;
    if (!sim_settings_is_given(request->settings, "platform.name"))
        sim_note(notes, "no platform is named, so %s is used", request->name);
    gboolean is_open = names_simgrid_file(request->name)
                           ? sim_platform_read_file(platform, request, notes, error)
                           : sim_machine_load(request, &machine, notes, error) &&
                                 generate(platform, &machine, request, error);
    return is_open && choose_engine(platform, request, error) ? g_steal_pointer(&platform) : NULL;
}

SimPlatform *sim_platform_open(const SimPlatformRequest *request, guint n_devices, GPtrArray *notes,
                               GError **error)
{
    return sim_platform_open_for_groups(&(SimGroupSpans){0}, request, n_devices, notes, error);
}

SimPlatform *sim_platform_open_for(const SimWorkload *workload, GPtrArray *notes, GError **error)
{
    SimGroupSpans spans = sim_find_group_spans(workload);
    return sim_platform_open_for_groups(&spans, &workload->platform,
                                        sim_count_devices(&workload->parallel), notes, error);
}

gint64 sim_platform_segment_for(const SimWorkload *workload)
{
    const SimPlatformRequest *request = &workload->platform;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    SimMachine machine;
    if (request->segment > 0 || sim_names_nodes(request) || names_simgrid_file(request->name) ||
        !sim_machine_load(request, &machine, notes, NULL) || machine.spec.torus_axes > 0)
        return request->segment;
    SimGroupSpans spans = sim_find_group_spans(workload);
    return sim_usual_segment(&machine.spec, &spans, sim_count_devices(&workload->parallel));
}
