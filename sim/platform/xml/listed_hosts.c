#include "platform/xml/listed_hosts.h"

#include <string.h>

#include "platform/properties.h"

typedef struct {
    GPtrArray *hosts;   /* for each node, an array of its SimHosts */
    GHashTable *places; /* from a node's name to its place there, plus 1 */
    gboolean has_names; /* some host's "node" is more than a number */
} Nodes;

/* Hosts without a "node" make nodes of @run_length, each named as its first host. */
static void group_hosts(Nodes *nodes, const GArray *hosts, guint run_length)
{
    for (guint i = 0; i < hosts->len; i++) {
        const SimHost *host = &g_array_index(hosts, SimHost, i);
        const char *name = sim_host_property(host, "node");
        nodes->has_names |= name != NULL && name[strspn(name, G_CSET_DIGITS)] != '\0';
        name = name != NULL ? name : (host - i % run_length)->name;
        if (!g_hash_table_contains(nodes->places, name)) {
            g_ptr_array_add(nodes->hosts, g_array_new(FALSE, FALSE, sizeof(SimHost)));
            g_hash_table_insert(nodes->places, (gpointer)name, GSIZE_TO_POINTER(nodes->hosts->len));
        }
        gsize place = GPOINTER_TO_SIZE(g_hash_table_lookup(nodes->places, name)) - 1;
        g_array_append_vals(nodes->hosts->pdata[place], host, 1);
    }
}

static guint64 *find_places(const Nodes *nodes, const SimAllocation *allocation, GError **error)
{
    if (nodes->has_names ||
        g_hash_table_contains(nodes->places, sim_allocated_node(allocation, 0)->name))
        return sim_place_nodes_by_name(allocation, nodes->places, allocation->request->name, error);
    return sim_place_nodes_by_number(allocation, nodes->hosts->len, error);
}

gboolean sim_keep_listed_hosts(GArray *hosts, const SimAllocation *allocation, GError **error)
{
    const SimPlatformRequest *request = allocation->request;
    SimDevice first = {0};
    if (hosts->len > 0 && !sim_resolve_host_device(&g_array_index(hosts, SimHost, 0), request->name,
                                                   request, &first, allocation->notes, error))
        return FALSE;
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    Nodes nodes = {groups, names, FALSE};
    group_hosts(&nodes, hosts, (guint)MAX(first.host_devices, 1));
    g_autofree guint64 *places = find_places(&nodes, allocation, error);
    if (places == NULL)
        return FALSE;
    g_array_set_size(hosts, 0);
    for (guint i = 0; i < allocation->nodes->len; i++) {
        const GArray *own = groups->pdata[places[i]];
        g_array_append_vals(hosts, own->data, sim_count_slots(allocation, i, own->len));
    }
    return TRUE;
}
