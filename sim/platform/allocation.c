#include "platform/allocation.h"

#include <string.h>

#include "core/error.h"
#include "core/io/file.h"

gboolean sim_starts_next_node(const SimPlatformRequest *request, guint rank)
{
    for (const guint *start = request->job_starts; start != NULL && *start > 0; start++) {
        if (*start == rank)
            return sim_lists_nodes(request);
    }
    return FALSE;
}

gboolean sim_allocation_load(SimAllocation *allocation, const SimPlatformRequest *request,
                             GPtrArray *notes, GError **error)
{
    const char *key = request->nodelist != NULL ? "platform.nodelist" : "platform.hostfile";
    *allocation = (SimAllocation){request, key, .notes = notes};
    if (request->nodelist != NULL && request->hostfile != NULL)
        return sim_settings_refuse(request->settings, key, error,
                                   "platform.hostfile lists the nodes too; set one to null");
    if (request->nodelist != NULL) {
        allocation->nodes = sim_host_list_parse(request->nodelist, key, notes, error);
    } else {
        g_autofree char *text = sim_text_load(request->hostfile, error);
        if (text != NULL)
            allocation->nodes = sim_host_file_parse(text, request->hostfile, notes, error);
        if (allocation->nodes == NULL)
            g_prefix_error(error, "%s: ", key);
    }
    if (allocation->nodes == NULL)
        g_prefix_error(error, "%s: ", sim_settings_get(request->settings, key)->origin);
    return allocation->nodes != NULL;
}

void sim_allocation_clear(SimAllocation *allocation)
{
    g_clear_pointer(&allocation->nodes, g_array_unref);
}

#define refuse(allocation, ...)                                                                    \
    sim_settings_refuse((allocation)->request->settings, (allocation)->key, __VA_ARGS__)

static gboolean check_distinct(const SimAllocation *allocation, const guint64 *places,
                               const char *remedy, GError **error)
{
    g_autoptr(GHashTable) owners = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < allocation->nodes->len; i++) {
        char *name = sim_allocated_node(allocation, i)->name;
        const char *owner = g_hash_table_lookup(owners, &places[i]);
        if (owner != NULL)
            return refuse(allocation, error, "%s and %s would be one node; %s", owner, name,
                          remedy);
        g_hash_table_insert(owners, (gpointer)&places[i], name);
    }
    return TRUE;
}

/* Slurm knows n1.example.org as n1. */
guint64 *sim_place_nodes_by_name(const SimAllocation *allocation, GHashTable *places,
                                 const char *path, GError **error)
{
    g_autofree guint64 *found = g_new(guint64, allocation->nodes->len);
    for (guint i = 0; i < allocation->nodes->len; i++) {
        const char *name = sim_allocated_node(allocation, i)->name;
        g_autofree char *short_name = g_strndup(name, strcspn(name, "."));
        gsize place = GPOINTER_TO_SIZE(
            g_hash_table_lookup(places, g_hash_table_contains(places, name) ? name : short_name));
        if (place == 0 &&
            !refuse(allocation, error, "%s has no node %s; spell it as that file does", path, name))
            return NULL;
        found[i] = place - 1;
    }
    return check_distinct(allocation, found, "remove one", error) ? g_steal_pointer(&found) : NULL;
}

/* The digits that end @name, or else the part before its domain. FALSE if there are none. */
static gboolean find_number(const char *name, guint64 *number)
{
    gsize end = g_ascii_isdigit(name[strlen(name) - 1]) ? strlen(name) : strcspn(name, ".");
    gsize start = end;
    while (start > 0 && g_ascii_isdigit(name[start - 1]))
        start--;
    *number = g_ascii_strtoull(name + start, NULL, 10);
    return start < end;
}

/* Most clusters count their nodes from 1. */
guint64 *sim_place_nodes_by_number(const SimAllocation *allocation, guint n_nodes, GError **error)
{
    const char *remedy = "give Slurm's topology.conf as platform.switches, or number the nodes";
    g_autofree guint64 *places = g_new(guint64, allocation->nodes->len);
    guint first = 1;
    for (guint i = 0; i < allocation->nodes->len; i++) {
        const char *name = sim_allocated_node(allocation, i)->name;
        if (!find_number(name, &places[i]) &&
            !refuse(allocation, error, "%s ends in no number to place it by; %s", name, remedy))
            return NULL;
        first = places[i] == 0 ? 0 : first;
    }
    for (guint i = 0; i < allocation->nodes->len; i++) {
        if ((places[i] -= first) >= n_nodes &&
            !refuse(allocation, error, "%s is past the %u nodes of %s; %s from 1",
                    sim_allocated_node(allocation, i)->name, n_nodes, allocation->request->name,
                    remedy))
            return NULL;
    }
    sim_note(allocation->notes,
             "%s: nodes are placed by the numbers that end their names, with %u as the machine's "
             "first; platform.switches places them by name",
             allocation->key, first);
    return check_distinct(allocation, places, remedy, error) ? g_steal_pointer(&places) : NULL;
}

guint sim_count_slots(const SimAllocation *allocation, guint i, guint n_devices)
{
    guint n_slots = sim_allocated_node(allocation, i)->n_slots;
    if (n_slots > n_devices)
        sim_warn(allocation->notes,
                 "%s: a node has more slots than its %u devices, and takes one rank on each",
                 allocation->key, n_devices);
    return n_slots > 0 ? MIN(n_slots, n_devices) : n_devices;
}

gboolean sim_check_allocation_size(const SimAllocation *allocation, guint n_available,
                                   guint n_needed, GError **error)
{
    return n_available >= n_needed ||
           refuse(allocation, error,
                  "its nodes take %u ranks%s, but %u are needed; add nodes, or use fewer devices",
                  n_available, allocation->request->segment > 0 ? " under platform.segment" : "",
                  n_needed);
}
