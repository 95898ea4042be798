#include "platform/machine.h"

#include "core/error.h"
#include "core/io/catalogue.h"
#include "platform/properties.h"

#define KEY(name, field, kind) name, SIM_KEY_##kind, offsetof(SimMachineSpec, field)
#define COUNT(name, field) KEY(name, field, COUNT), .min = 1, .max = SIM_MAX_DEVICES
#define RATE(name, field)                                                                          \
    KEY(name, field, NUMBER), .min = 1e3, .max = 1e18, .unit = SIM_UNIT_BYTES_PER_S
#define SHARE(name, field)                                                                         \
    KEY(name, field, NUMBER), .min = 0.001, .max = 1, .fallback = "1",                             \
                              .help = "share that traffic gets"
#define LATENCY(name, field)                                                                       \
    KEY(name, field, NUMBER), .max = 1, .unit = SIM_UNIT_SECONDS, .fallback = "0",                 \
                              .help = "of one link"

static const SimKey node_keys[] = {
    {COUNT("node.devices", node_devices), .help = "devices in a node", .is_required = TRUE},
    {RATE("node.bandwidth", nics.bytes_per_s), .help = "a node's NICs together, one way",
     .is_required = TRUE},
    {SHARE("node.efficiency", nics.efficiency)},
    {LATENCY("node.latency", nics.latency_s)},
    {LATENCY("spine.latency", spine_latency_s)},
    {0},
};

static const SimKey rail_keys[] = {
    {COUNT("switch.devices", domain_devices), .help = "devices behind one NVSwitch fabric",
     .is_required = TRUE},
    {RATE("switch.bandwidth", scale_up.bytes_per_s), .help = "of one device, one way",
     .is_required = TRUE},
    {SHARE("switch.efficiency", scale_up.efficiency)},
    {LATENCY("switch.latency", scale_up.latency_s)},
    {COUNT("spine.nodes_per_leaf", nodes_per_leaf), .help = "nodes on a rail's leaf switch",
     .fallback = "32"},
    {0},
};

static const SimKey torus_keys[] = {
    {KEY("torus.axes", torus_axes, COUNT), .min = 1, .max = SIM_TORUS_AXES, .help = "2 or 3",
     .is_required = TRUE},
    {RATE("torus.bandwidth", torus.bytes_per_s), .help = "of one link, one way",
     .is_required = TRUE},
    {SHARE("torus.efficiency", torus.efficiency)},
    {LATENCY("torus.latency", torus.latency_s)},
    {KEY("torus.pod_chips", pod_chips, COUNT), .min = 1, .max = G_MAXUINT16,
     .help = "chips in the largest slice", .is_required = TRUE},
    {COUNT("torus.wrap_length", wrap_length),
     .help = "an axis wraps when it is this long, and is never longer"},
    {KEY("torus.wrap_multiple", wrap_multiple, COUNT), .min = 1, .max = 32,
     .help = "all axes wrap when all are multiples of this"},
    {KEY("torus.chip_devices", chip_devices, COUNT), .min = 1, .max = 2,
     .help = "devices in a chip", .fallback = "1"},
    {RATE("torus.die_bandwidth", die_bytes_per_s), .help = "between the two devices of a chip"},
    {0},
};

static SimCables add_cables(SimPlatform *platform, const char *name, guint n_cables, SimLink link,
                            double efficiency)
{
    SimCables cables = {name, platform->links->len, n_cables, efficiency};
    g_array_set_size(platform->links, cables.first_link + 2 * n_cables);
    for (link.number = cables.first_link; link.number < platform->links->len; link.number++)
        g_array_index(platform->links, SimLink, link.number) = link;
    g_array_append_val(platform->cables, cables);
    return cables;
}

SimCables sim_add_spec_cables(SimPlatform *platform, const char *name, guint n_cables,
                              const SimLinkSpec *spec, gint64 n_sharers)
{
    SimLink link = {spec->bytes_per_s * spec->efficiency / (double)n_sharers, spec->latency_s,
                    .is_shared = TRUE};
    return add_cables(platform, name, n_cables, link, spec->efficiency);
}

SimCables sim_add_uplinks(SimPlatform *platform, const SimMachineSpec *spec, guint n_switches,
                          gint64 n_nics)
{
    double nic_bytes_per_s =
        spec->nics.bytes_per_s * spec->nics.efficiency / (double)spec->node_devices;
    SimLink link = {nic_bytes_per_s * (double)n_nics / spec->oversubscription,
                    spec->spine_latency_s, .is_shared = spec->oversubscription > 1};
    return add_cables(platform, "uplink", n_switches, link, spec->nics.efficiency);
}

static gboolean read_entry(const cJSON *entry, const char *origin, SimMachineSpec *spec,
                           GError **error)
{
    g_autoptr(SimSettings) settings = sim_settings_new(origin);
    sim_settings_put(settings, "", entry, origin);
    sim_settings_remove(settings, "about");
    const SimKey *topology_keys = cJSON_HasObjectItem(entry, "torus") ? torus_keys : rail_keys;

    g_autoptr(GPtrArray) names = g_ptr_array_new();
    sim_keys_list(sim_device_keys, "device.", names);
    sim_keys_list(node_keys, "", names);
    sim_keys_list(topology_keys, "", names);
    if (!sim_keys_check_known(settings, names, error) ||
        !sim_keys_read(node_keys, settings, "", spec, error) ||
        !sim_keys_read(topology_keys, settings, "", spec, error))
        return FALSE;

    if (spec->chip_devices > 1 && spec->die_bytes_per_s == 0)
        return sim_settings_refuse(settings, "torus.die_bandwidth", error,
                                   "missing for a chip of two devices; add it");
    if (spec->torus_axes == 0 &&
        (spec->domain_devices % spec->node_devices != 0 ||
         spec->nodes_per_leaf * spec->node_devices % spec->domain_devices != 0))
        return sim_settings_refuse(
            settings, "switch.devices", error,
            "make it a whole number of nodes that divides spine.nodes_per_leaf");
    return TRUE;
}

static gboolean read_device(SimDevice *device, const cJSON *entry,
                            const SimPlatformRequest *request, GPtrArray *notes, GError **error)
{
    g_autoptr(SimSettings) own = sim_settings_new(request->name);
    if (cJSON_IsObject(sim_json_member(entry, "device")))
        sim_settings_put(own, "platform.device", sim_json_member(entry, "device"), request->name);
    *device = (SimDevice){.name = "device"};
    if (!sim_resolve_device(own, request, device, notes, error))
        return FALSE;
    if (device->flops_per_s == 0)
        return sim_refuse(error, "%s: device.flops: missing; add the dense bf16 peak",
                          request->name);
    return TRUE;
}

gboolean sim_machine_load(const SimPlatformRequest *request, SimMachine *machine, GPtrArray *notes,
                          GError **error)
{
    const SimSetting *named = sim_settings_get(request->settings, "platform.name");
    g_autofree char *blame =
        g_strconcat(named != NULL ? named->origin : "", ": platform.name", NULL);
    g_autoptr(cJSON) entry =
        sim_catalogue_load(SIM_CATALOGUE_PLATFORMS, request->name, blame, error);
    machine->spec = (SimMachineSpec){.oversubscription = request->oversubscription};
    if (entry == NULL || !read_entry(entry, request->name, &machine->spec, error) ||
        !read_device(&machine->device, entry, request, notes, error))
        return FALSE;
    if (request->node_bytes_per_s > 0)
        machine->spec.nics.bytes_per_s = request->node_bytes_per_s;
    return TRUE;
}
