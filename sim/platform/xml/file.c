#include "platform/xml/file.h"

#include "core/error.h"
#include "platform/allocation.h"
#include "platform/properties.h"
#include "platform/xml/listed_hosts.h"
#include "platform/xml/text.h"

typedef struct {
    SimPlatform *platform;
    const SimPlatformRequest *request;
    GPtrArray *notes;
    GHashTable *kinds;   /* the text of a host's device properties, to its index in the devices */
    GHashTable *domains; /* name to number */
    GHashTable *nodes;   /* the same */
} Reading;

static const char *const place_properties[] = {
    "role",    "node",         "domain", "coordinates", "ring_lengths",
    "twisted", "direct_links", "index",  "host",        NULL};

static gboolean is_device_key(const char *name)
{
    for (const SimKey *key = sim_device_keys; key->name != NULL; key++) {
        if (g_str_equal(key->name, name))
            return TRUE;
    }
    return FALSE;
}

static void note_unread(const Reading *reading, const char *name)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    sim_keys_list(sim_device_keys, "", names);
    g_ptr_array_add(names, NULL);
    const char *closest = sim_closest_name(name, (const char *const *)names->pdata);
    g_autofree char *remedy = closest != NULL ? g_strdup_printf("did you mean %s?", closest)
                                              : g_strdup("`shardsim keys` lists those that are");
    sim_warn(reading->notes, "%s: the property %s is not read; %s", reading->platform->name, name,
             remedy);
}

/* Hosts with the same device properties are one kind. */
static gboolean find_kind(const Reading *reading, const SimHost *host, guint *kind, GError **error)
{
    g_autoptr(GString) signature = g_string_new(sim_format_exact(host->flops_per_s).text);
    for (const char *const *pair = host->properties; *pair != NULL; pair += 2) {
        const char *name = pair[0];
        const char *value = pair[1];
        if (g_str_equal(name, "note"))
            sim_note(reading->notes, "%s: %s", reading->platform->name, value);
        else if (is_device_key(name))
            g_string_append_printf(signature, "\n%s=%s", name, value);
        else if (!g_strv_contains(place_properties, name) && reading->notes->len < 100)
            note_unread(reading, name);
    }
    gpointer known = NULL;
    if (g_hash_table_lookup_extended(reading->kinds, signature->str, NULL, &known)) {
        *kind = GPOINTER_TO_UINT(known);
        return TRUE;
    }
    *kind = reading->platform->devices->len;
    g_hash_table_insert(reading->kinds, g_strdup(signature->str), GUINT_TO_POINTER(*kind));
    SimDevice device;
    if (!sim_resolve_host_device(host, reading->platform->name, reading->request, &device,
                                 reading->notes, error))
        return FALSE;
    g_array_append_val(reading->platform->devices, device);
    return TRUE;
}

/* Takes over @key. */
static guint number_in(GHashTable *numbers, char *key)
{
    gpointer number = NULL;
    if (!g_hash_table_lookup_extended(numbers, key, NULL, &number))
        number = GUINT_TO_POINTER(g_hash_table_size(numbers));
    g_hash_table_insert(numbers, key, number);
    return GPOINTER_TO_UINT(number);
}

/* Where hosts name no node, each run of host_devices ranks is one. */
static guint find_node(const Reading *reading, const SimHost *host, guint rank)
{
    const char *node = sim_host_property(host, "node");
    guint n_devices = (guint)MAX(sim_platform_device(reading->platform, rank)->host_devices, 1);
    return number_in(reading->nodes, node != NULL
                                         ? g_strconcat("n", node, NULL)
                                         : g_strdup_printf("r%u", rank - rank % n_devices));
}

/* A host that names neither a domain nor a node is a domain of its own. */
static char *name_domain(const SimHost *host)
{
    const char *domain = sim_host_property(host, "domain");
    const char *node = sim_host_property(host, "node");
    return domain != NULL ? g_strconcat("d", domain, NULL)
           : node != NULL ? g_strconcat("n", node, NULL)
                          : g_strconcat("h", host->name, NULL);
}

static gboolean share_node(const SimHost *a, const SimHost *b)
{
    const char *node = sim_host_property(a, "node");
    return node != NULL && g_strcmp0(node, sim_host_property(b, "node")) == 0;
}

/* Leaves the first hosts of each domain, up to the segment, and drops what a job leaves of its last
 * listed node. */
static void drop_idle_hosts(GArray *hosts, const SimPlatformRequest *request)
{
    gint64 segment = request->segment > 0 ? request->segment : hosts->len;
    g_autoptr(GHashTable) domains = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree guint *n_in_domain = g_new0(guint, hosts->len);
    guint n_kept = 0;
    for (guint i = 0; i < hosts->len; i++) {
        SimHost host = g_array_index(hosts, SimHost, i);
        if (sim_starts_next_node(request, n_kept) &&
            share_node(&host, &g_array_index(hosts, SimHost, n_kept - 1)))
            continue;
        if (n_in_domain[number_in(domains, name_domain(&host))]++ < segment)
            g_array_index(hosts, SimHost, n_kept++) = host;
    }
    g_array_set_size(hosts, n_kept);
}

/* A file's hosts are taken in order unless the user says otherwise, as it may be an allocation. */
static gboolean check_segments(const SimPlatform *platform, const SimPlatformRequest *request,
                               GError **error)
{
    if (request->segment > 0)
        return !sim_platform_splits_groups(platform, (guint)request->segment) ||
               sim_settings_refuse(request->settings, "platform.segment", error,
                                   "%s has a domain without so many hosts in a row; lower it, or "
                                   "give the hosts a node or a domain",
                                   request->name);
    const SimPlace *places = platform->places;
    guint n_in_node = 0;
    guint n_in_domain = 0;
    for (; n_in_domain < platform->n_devices && places[n_in_domain].domain == 0; n_in_domain++)
        n_in_node += places[n_in_domain].node == 0;
    gint64 segment =
        sim_choose_segment(&platform->spans, platform->n_devices, n_in_node, n_in_domain);
    if (segment < n_in_domain)
        sim_platform_warn_of_split_groups(platform, segment);
    return TRUE;
}

static gboolean read_numbers(const Reading *reading, const SimHost *host, const char *name,
                             guint16 *numbers, guint most, GError **error)
{
    const char *text = sim_host_property(host, name);
    g_auto(GStrv) parts = g_strsplit(text != NULL ? text : "", ",", -1);
    for (guint i = 0; parts[i] != NULL; i++) {
        guint64 number = 0;
        if (i == most ||
            !g_ascii_string_to_unsigned(g_strstrip(parts[i]), 10, 0, G_MAXUINT16, &number, NULL))
            return sim_refuse(
                error,
                "%s: host %s: %s: \"%s\" is not valid; give up to %u whole numbers, such as 0,3,1",
                reading->platform->name, host->name, name, text, most);
        numbers[i] = (guint16)number;
    }
    return TRUE;
}

static gboolean read_direct_links(const Reading *reading, const SimHost *host, guint rank,
                                  GError **error)
{
    SimPlatform *platform = reading->platform;
    guint16 index = 0;
    guint16 n_links[SIM_MAX_MESH_DEVICES] = {0};
    if (sim_host_property(host, "direct_links") == NULL)
        return TRUE;
    if (!read_numbers(reading, host, "index", &index, 1, error) ||
        !read_numbers(reading, host, "direct_links", n_links, SIM_MAX_MESH_DEVICES, error))
        return FALSE;
    if (sim_host_property(host, "index") == NULL || index >= SIM_MAX_MESH_DEVICES)
        return sim_refuse(
            error,
            "%s: host %s: index: missing or over %d; give the host's own place in its direct_links",
            platform->name, host->name, SIM_MAX_MESH_DEVICES - 1);
    if (platform->direct_links == NULL)
        platform->direct_links = g_new0(SimDirectLinks, platform->n_devices);
    platform->direct_links[rank].index = (guint8)index;
    for (guint i = 0; i < SIM_MAX_MESH_DEVICES; i++)
        platform->direct_links[rank].n_links[i] = (guint8)MIN(n_links[i], G_MAXUINT8);
    return TRUE;
}

/* A device and the parts of its host have one value of "host", or else of "node". */
static const char *name_host(const SimHost *host)
{
    const char *name = sim_host_property(host, "host");
    name = name != NULL ? name : sim_host_property(host, "node");
    return name != NULL ? name : "";
}

/* A kind of part counts only if every rank has one. */
static void list_endpoints(SimPlatform *platform, const SimPlatformRequest *request,
                           SimRouter *router)
{
    guint n = platform->n_devices;
    SimHost *endpoints = (SimHost *)g_array_set_size(router->hosts, SIM_N_ENDPOINT_KINDS * n)->data;
    for (SimEndpointKind kind = SIM_ENDPOINT_MEMORY; kind < SIM_N_ENDPOINT_KINDS; kind++) {
        g_autoptr(GHashTable) parts = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < router->others->len; i++) {
            SimHost *part = &g_array_index(router->others, SimHost, i);
            if (g_str_equal(sim_host_property(part, "role"), sim_endpoint_roles[kind]))
                g_hash_table_insert(parts, (gpointer)name_host(part), part);
        }
        guint n_found = 0;
        for (guint rank = 0; rank < n; rank++) {
            const SimHost *part = g_hash_table_lookup(parts, name_host(&endpoints[rank]));
            endpoints[kind * n + rank] = part != NULL ? *part : (SimHost){0};
            n_found += part != NULL;
        }
        platform->host_parts |= (guint)(n_found == n) << kind;
        if (n_found > 0 && n_found < n)
            sim_warn(platform->notes,
                     "%s: only some devices have a %s, so none is used; give each the same host or "
                     "node as its own",
                     platform->name, sim_endpoint_roles[kind]);
    }
    const char *key = sim_find_given_platform_key(
        request, "device.host_bandwidth device.host_memory_bandwidth device.nvme_bandwidth "
                 "device.host_optimizer_bandwidth device.host_devices");
    if (platform->host_parts != 0 && key != NULL)
        sim_warn(platform->notes,
                 "%s: offloads cross the links of %s, which it cannot make faster; edit those, or "
                 "name them in faults",
                 key, platform->name);
    for (guint i = 0; i < router->hosts->len; i++)
        g_ptr_array_add(platform->host_names, (gpointer)endpoints[i].name);
}

static gboolean place_host(const Reading *reading, const SimHost *host, SimPlace *place,
                           GError **error)
{
    place->domain = number_in(reading->domains, name_domain(host));
    place->is_on_torus = sim_host_property(host, "coordinates") != NULL;
    place->is_twisted = g_strcmp0(sim_host_property(host, "twisted"), "true") == 0;
    return find_kind(reading, host, &place->device, error) &&
           read_numbers(reading, host, "coordinates", place->coordinates,
                        G_N_ELEMENTS(place->coordinates), error) &&
           read_numbers(reading, host, "ring_lengths", place->ring_lengths,
                        G_N_ELEMENTS(place->ring_lengths), error);
}

static gboolean route(SimPlatform *platform, const GArray *edges, SimRoutes *routes, GError **error)
{
    SimRouter *router = platform->state;
    const SimHost *hosts = (const SimHost *)router->hosts->data;
    guint n_known_links = platform->links->len;
    guint failed = 0;
    if (!sim_router_route(router, edges, routes, platform->links, &failed)) {
        const SimEdge *edge = &g_array_index(edges, SimEdge, failed);
        return sim_refuse(error,
                          "%s: no route from %s to %s; add one (a Dijkstra zone must join all its "
                          "nodes), or give hosts that are not devices "
                          "a role such as \"cpu\"",
                          platform->name, hosts[edge->from].name, hosts[edge->to].name);
    }
    for (guint i = n_known_links; i < platform->links->len; i++) {
        const SimLink *link = sim_platform_link(platform, i);
        if (link->number == SIM_ROUTE_LATENCY && !(link->latency_s < 1e3))
            return sim_refuse(error,
                              "%s: a route has a latency of %g s; correct the coordinates of its "
                              "ends, which are in ms",
                              platform->name, link->latency_s);
        if (!(link->bytes_per_s >= 1 && link->bytes_per_s < G_MAXDOUBLE && link->latency_s >= 0 &&
              link->latency_s < 1e3))
            return sim_refuse(
                error,
                "%s: the link %s has a bandwidth of %g B/s and a latency of %g s; correct it",
                platform->name, (const char *)platform->link_names->pdata[link->number],
                link->bytes_per_s, link->latency_s);
    }
    return TRUE;
}

static void note_catalogue_keys(const SimPlatformRequest *request, GPtrArray *notes)
{
    static const char *const applied[] = {"platform.name", "platform.segment", "platform.nodelist",
                                          "platform.hostfile", NULL};
    for (guint i = 0; i < request->settings->entries->len; i++) {
        const SimSetting *setting = request->settings->entries->pdata[i];
        const char *key = setting->key;
        if (!setting->is_default && !cJSON_IsNull(setting->value) &&
            sim_key_is_within(key, "platform") && !sim_key_is_within(key, "platform.device") &&
            !g_strv_contains(applied, key))
            sim_warn(notes, "%s is not applied: the network is as %s has it", key, request->name);
    }
}

gboolean sim_platform_read_file(SimPlatform *platform, const SimPlatformRequest *request,
                                GPtrArray *notes, GError **error)
{
    SimRouter *router =
        sim_xml_text_check(request->name, &platform->source, &platform->actor_feature, error)
            ? sim_router_open(request->name, &platform->source, platform->link_names, error)
            : NULL;
    if (router == NULL)
        return FALSE;
    platform->state = router;
    platform->free_state = (GDestroyNotify)sim_router_free;
    platform->route = route;

    g_auto(SimAllocation) allocation = {0};
    if (sim_lists_nodes(request) && !(sim_allocation_load(&allocation, request, notes, error) &&
                                      sim_keep_listed_hosts(router->hosts, &allocation, error)))
        return FALSE;
    if (request->segment > 0 || allocation.nodes != NULL)
        drop_idle_hosts(router->hosts, request);
    guint n_available = router->hosts->len;
    if (allocation.nodes != NULL &&
        !sim_check_allocation_size(&allocation, n_available, platform->n_devices, error))
        return FALSE;
    if (n_available < MAX(platform->n_devices, 1))
        return sim_refuse(error, "%s: has %u devices%s, but %u are needed; add hosts, or use fewer",
                          platform->name, n_available,
                          request->segment > 0 ? " under platform.segment" : "",
                          MAX(platform->n_devices, 1));
    platform->n_devices = platform->n_devices > 0 ? platform->n_devices : n_available;
    platform->places = g_new0(SimPlace, platform->n_devices);
    platform->network =
        allocation.nodes != NULL
            ? g_strdup_printf("the listed nodes from %s on",
                              sim_allocated_node(&allocation, 0)->name)
            : g_strdup_printf("hosts %s to %s", g_array_index(router->hosts, SimHost, 0).name,
                              g_array_index(router->hosts, SimHost, platform->n_devices - 1).name);
    note_catalogue_keys(request, notes);

    g_autoptr(GHashTable) kinds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) domains = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) nodes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reading reading = {platform, request, notes, kinds, domains, nodes};
    for (guint rank = 0; rank < platform->n_devices; rank++) {
        const SimHost *host = &g_array_index(router->hosts, SimHost, rank);
        if (!place_host(&reading, host, &platform->places[rank], error) ||
            !read_direct_links(&reading, host, rank, error))
            return FALSE;
        platform->places[rank].node = find_node(&reading, host, rank);
    }
    list_endpoints(platform, request, router);
    return check_segments(platform, request, error);
}
