#include "platform/fabric/machine.h"

#include "core/error.h"
#include "platform/entry.h"
#include "platform/fabric/node_topology.h"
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
    {RATE("switch.link_bandwidth", port_bytes_per_s),
     .help = "of one of a device's NVLinks, one way", .fallback = "25GB/s"},
    {SHARE("switch.efficiency", scale_up.efficiency)},
    {LATENCY("switch.latency", scale_up.latency_s)},
    {COUNT("spine.nodes_per_leaf", nodes_per_leaf), .help = "nodes on a rail's leaf switch",
     .fallback = "32"},
    {KEY("switch.kind", scale_up_kind, CHOICE), .help = "as platform.scale_up",
     .choices = sim_scale_up_names, .fallback = "switch"},
    {COUNT("node.nics", node_nics), .help = "one for each device if absent"},
    {KEY("node.peer_to_peer", has_peer_to_peer, FLAG), .help = "over PCIe", .fallback = "true"},
    {COUNT("node.pcie_switch_devices", pcie_switch_devices),
     .help = "devices that share a link to the host", .fallback = "1"},
    {COUNT("node.sockets", n_sockets), .help = "CPU sockets", .fallback = "1"},
    {RATE("node.socket_bandwidth", socket_bytes_per_s), .help = "between them"},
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

static gboolean read_entry(const cJSON *entry, const char *origin, SimMachineSpec *spec,
                           GError **error)
{
    g_autoptr(SimSettings) settings = sim_settings_new(origin);
    sim_settings_put(settings, "", entry, origin);
    const SimKey *topology_keys = cJSON_HasObjectItem(entry, "torus") ? torus_keys : rail_keys;

    g_autoptr(GPtrArray) names = g_ptr_array_new();
    sim_keys_list(sim_device_keys, "device.", names);
    sim_keys_list(node_keys, "", names);
    sim_keys_list(topology_keys, "", names);
    if (!sim_keys_check_known(settings, names, error) ||
        !sim_keys_read(node_keys, settings, "", spec, error) ||
        !sim_keys_read(topology_keys, settings, "", spec, error))
        return FALSE;

    spec->own_scale_up_kind = spec->scale_up_kind;
    spec->node_nics = spec->node_nics > 0 ? spec->node_nics : spec->node_devices;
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

static gboolean check_keys_apply(const SimPlatformRequest *request, const SimMachineSpec *spec,
                                 GError **error)
{
    const char *key = sim_find_given_platform_key(
        request,
        spec->torus_axes > 0
            ? "node_devices scale_up scale_up_bandwidth domain peer_to_peer pcie_switch_devices "
              "sockets socket_bandwidth nics wiring nodes_per_leaf segment node_topology "
              "switches nodelist hostfile"
            : "topology");
    if (spec->torus_axes == 0 && (request->slices > 1 || request->is_twisted))
        key = request->is_twisted ? "platform.twisted" : "platform.slices";
    return key == NULL ||
           sim_settings_refuse(request->settings, key, error,
                               "is for %s, and %s has none; remove it, or set it to null",
                               spec->torus_axes > 0 ? "NVLink domains" : "TPU slices",
                               request->name);
}

/* A NIC keeps its rate when there are fewer, and a top-of-rack switch has as many ports as a
 * rail's. */
static void apply_request(const SimPlatformRequest *request, SimMachine *machine)
{
    SimMachineSpec *spec = &machine->spec;
    if (request->node_devices > 0)
        sim_resize_nodes(spec, request->node_devices);
    if ((request->node_devices > 0 || spec->node.is_real) &&
        sim_find_given_platform_key(request, "device.host_devices") == NULL)
        machine->device.host_devices = spec->node_devices;
    if (request->node_nics > 0) {
        spec->nics.bytes_per_s *= (double)request->node_nics / (double)spec->node_nics;
        spec->node_nics = request->node_nics;
    }
    if (request->network.wiring == SIM_WIRING_TOP_OF_RACK)
        spec->nodes_per_leaf = MAX(spec->nodes_per_leaf / spec->node_nics, 1);
    if (sim_find_given_platform_key(request, "scale_up") != NULL)
        spec->scale_up_kind = request->scale_up;
    if (sim_find_given_platform_key(request, "peer_to_peer") != NULL)
        spec->has_peer_to_peer = request->has_peer_to_peer;
    if (spec->scale_up_kind != SIM_SCALE_UP_SWITCH)
        spec->domain_devices = spec->node_devices;
#define OVERRIDE(field, given) (spec->field = request->given > 0 ? request->given : spec->field)
    OVERRIDE(domain_devices, domain_devices);
    OVERRIDE(nodes_per_leaf, nodes_per_leaf);
    OVERRIDE(pcie_switch_devices, pcie_switch_devices);
    OVERRIDE(n_sockets, n_sockets);
    OVERRIDE(socket_bytes_per_s, socket_bytes_per_s);
    OVERRIDE(nics.bytes_per_s, node_bytes_per_s);
    OVERRIDE(scale_up.bytes_per_s, scale_up_bytes_per_s);
}

gboolean sim_machine_load(const SimPlatformRequest *request, SimMachine *machine, GPtrArray *notes,
                          GError **error)
{
    const SimSetting *named = sim_settings_get(request->settings, "platform.name");
    g_autofree char *blame =
        g_strconcat(named != NULL ? named->origin : "", ": platform.name", NULL);
    g_autoptr(cJSON) entry = sim_load_platform_entry(request->name, blame, notes, error);
    machine->spec = (SimMachineSpec){.network = request->network};
    if (entry == NULL || !read_entry(entry, request->name, &machine->spec, error) ||
        !read_device(&machine->device, entry, request, notes, error) ||
        !check_keys_apply(request, &machine->spec, error) ||
        (request->node_topology != NULL &&
         !sim_apply_node_topology(&machine->spec, request, notes, error)))
        return FALSE;
    apply_request(request, machine);
    return TRUE;
}
