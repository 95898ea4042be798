#include "platform/fabric/cluster.h"

#include <inttypes.h>

#include "core/error.h"
#include "core/integers.h"
#include "input/formats/switch_tree.h"
#include "platform/allocation.h"

static gboolean check_keys(const SimPlatformRequest *request, const SimSwitchTree *tree,
                           GError **error)
{
    const char *key = sim_find_given_platform_key(request, "nodes_per_leaf tiers nodes_per_spine");
    if (key != NULL)
        return sim_settings_refuse(request->settings, key, error,
                                   "platform.switches gives that too; set one of them to null");
    return tree->n_groups > 1 || request->network.core_oversubscription == 0 ||
           sim_settings_refuse(request->settings, "platform.core_oversubscription", error,
                               "is for a third level, and %s has none; remove it",
                               request->switches);
}

static const SimLeafSwitch *leaf_at(const SimSwitchTree *tree, guint i)
{
    return &g_array_index(tree->leaves, SimLeafSwitch, i);
}

static void note_assumptions(const SimMachineSpec *spec, const SimPlatformRequest *request,
                             gboolean has_unequal_leaves, GPtrArray *notes)
{
    if (spec->node_nics > 1 && sim_find_given_platform_key(request, "wiring") == NULL)
        sim_note(notes,
                 "%s does not show rails, so each of its leaves stands for one on each rail; if it "
                 "has all the NICs of its nodes, set platform.wiring to top-of-rack",
                 request->switches);
    if (sim_find_given_platform_key(request, "oversubscription") == NULL)
        sim_note(notes,
                 "%s does not count uplinks, so they are taken to carry all that the NICs can; "
                 "platform.oversubscription changes that",
                 request->switches);
    else if (has_unequal_leaves)
        sim_note(notes,
                 "platform.oversubscription is that of a leaf with %" PRId64
                 " nodes, and those with fewer have the same uplinks",
                 spec->nodes_per_leaf);
    if (spec->domain_devices > spec->node_devices)
        sim_note(notes,
                 "%s does not show NVLink domains, so the nodes of each leaf fill domains of "
                 "%" PRId64 " GPUs in order",
                 request->switches, spec->domain_devices);
}

/* Returns the most leaves that a group has. */
static guint size_switches(SimMachineSpec *spec, const SimSwitchTree *tree,
                           const SimPlatformRequest *request, GPtrArray *notes)
{
    g_autofree guint *n_leaves = g_new0(guint, tree->n_groups);
    guint most_leaves = 0;
    guint most_nodes = 0;
    guint n_filled = 0;
    for (guint i = 0; i < tree->leaves->len; i++) {
        const SimLeafSwitch *leaf = leaf_at(tree, i);
        n_filled += leaf->nodes->len > 0;
        n_leaves[leaf->group] += leaf->nodes->len > 0;
        most_leaves = MAX(most_leaves, n_leaves[leaf->group]);
        most_nodes = MAX(most_nodes, leaf->nodes->len);
    }
    gint64 block_nodes = sim_lcm(spec->domain_devices, spec->node_devices) / spec->node_devices;
    spec->nodes_per_leaf = sim_divide_up(most_nodes, block_nodes) * block_nodes;
    spec->network.n_tiers = tree->n_groups > 1 ? 3 : 2;
    spec->network.nodes_per_spine = most_leaves * spec->nodes_per_leaf;
    note_assumptions(spec, request, n_filled * spec->nodes_per_leaf != tree->n_nodes, notes);
    return most_leaves;
}

/* From each node's name, which @tree owns, to its place plus 1. */
static GHashTable *place_tree(const SimMachineSpec *spec, const SimSwitchTree *tree,
                              guint group_leaves)
{
    GHashTable *places = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree guint *n_leaves = g_new0(guint, tree->n_groups);
    for (guint i = 0; i < tree->leaves->len; i++) {
        const SimLeafSwitch *leaf = leaf_at(tree, i);
        gsize pod = (gsize)leaf->group * group_leaves + n_leaves[leaf->group];
        n_leaves[leaf->group] += leaf->nodes->len > 0;
        for (guint node = 0; node < leaf->nodes->len; node++)
            g_hash_table_insert(places, leaf->nodes->pdata[node],
                                GSIZE_TO_POINTER(pod * (gsize)spec->nodes_per_leaf + node + 1));
    }
    return places;
}

/* The names stay those of @tree. */
static GArray *list_all_nodes(const SimSwitchTree *tree)
{
    GArray *nodes = g_array_new(FALSE, FALSE, sizeof(SimListedNode));
    for (guint i = 0; i < tree->leaves->len; i++) {
        for (guint node = 0; node < leaf_at(tree, i)->nodes->len; node++)
            g_array_append_vals(nodes, &(SimListedNode){leaf_at(tree, i)->nodes->pdata[node], 0},
                                1);
    }
    return nodes;
}

typedef struct {
    GArray *gpus, *domains; /* as in SimSeating */
    GArray *domain_ranks;   /* guint */
    GHashTable *numbers;    /* from a domain's place in the machine to its number, plus 1 */
} Seats;

/* Gives @gpu the next rank, unless its domain has @segment already. */
static void take_seat(const Seats *seats, guint64 gpu, guint64 domain_devices, guint segment)
{
    gpointer place = GSIZE_TO_POINTER(gpu / domain_devices);
    if (!g_hash_table_contains(seats->numbers, place)) {
        g_array_set_size(seats->domain_ranks, seats->domain_ranks->len + 1);
        g_hash_table_insert(seats->numbers, place, GUINT_TO_POINTER(seats->domain_ranks->len));
    }
    guint domain = GPOINTER_TO_UINT(g_hash_table_lookup(seats->numbers, place)) - 1;
    guint *n_ranks = &g_array_index(seats->domain_ranks, guint, domain);
    if (segment > 0 && *n_ranks == segment)
        return;
    ++*n_ranks;
    g_array_append_val(seats->gpus, gpu);
    g_array_append_val(seats->domains, domain);
}

/* Each node in turn gives ranks to its first GPUs. */
static void fill_nodes(SimSeating *seating, const SimMachineSpec *spec,
                       const SimAllocation *allocation, const guint64 *places, guint n_ranks)
{
    g_autoptr(GArray) domain_ranks = g_array_new(FALSE, TRUE, sizeof(guint));
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    Seats seats = {g_array_new(FALSE, FALSE, sizeof(guint64)),
                   g_array_new(FALSE, FALSE, sizeof(guint)), domain_ranks, numbers};
    for (guint i = 0; i < allocation->nodes->len && seats.gpus->len < n_ranks; i++) {
        guint n_before = seats.gpus->len;
        guint n_slots = sim_count_slots(allocation, i, (guint)spec->node_devices);
        for (guint index = 0; index < n_slots && seats.gpus->len < n_ranks; index++) {
            if (seats.gpus->len > n_before &&
                sim_starts_next_node(allocation->request, seats.gpus->len))
                break;
            take_seat(&seats, places[i] * (guint64)spec->node_devices + index,
                      (guint64)spec->domain_devices, (guint)allocation->request->segment);
        }
        if (seats.gpus->len > n_before)
            g_strv_builder_add(names, sim_allocated_node(allocation, i)->name);
    }
    seating->segment = domain_ranks->len > 1 ? 0 : (guint)spec->domain_devices;
    for (guint domain = 0; domain < domain_ranks->len; domain++)
        seating->segment = MAX(seating->segment, g_array_index(domain_ranks, guint, domain));
    seating->n_ranks = seats.gpus->len;
    seating->gpus = (guint64 *)g_array_free(seats.gpus, FALSE);
    seating->domains = (guint *)g_array_free(seats.domains, FALSE);
    seating->node_names = g_strv_builder_end(names);
}

static guint64 *place_by_switches(const SimAllocation *allocation, SimMachineSpec *spec,
                                  const SimSwitchTree *tree, GError **error)
{
    const SimPlatformRequest *request = allocation->request;
    if (!check_keys(request, tree, error))
        return NULL;
    guint group_leaves = size_switches(spec, tree, request, allocation->notes);
    g_autoptr(GHashTable) places = place_tree(spec, tree, group_leaves);
    return sim_place_nodes_by_name(allocation, places, request->switches, error);
}

gboolean sim_seat_ranks(SimSeating *seating, SimMachineSpec *spec,
                        const SimPlatformRequest *request, guint n_ranks, GPtrArray *notes,
                        GError **error)
{
    if (request->network.n_sites > 1)
        return sim_settings_refuse(request->settings, "platform.sites", error,
                                   "is for equal runs of ranks, and not for named nodes; remove "
                                   "it, or platform.switches, .nodelist and .hostfile");
    g_autoptr(SimSwitchTree) tree = NULL;
    g_auto(SimAllocation) allocation = {request, "platform.switches", .notes = notes};
    if (request->switches != NULL &&
        (tree = sim_switch_tree_load(request->switches, notes, error)) == NULL)
        return FALSE;
    if (tree != NULL && !sim_lists_nodes(request))
        allocation.nodes = list_all_nodes(tree);
    else if (!sim_allocation_load(&allocation, request, notes, error))
        return FALSE;
    g_autofree guint64 *places =
        tree != NULL ? place_by_switches(&allocation, spec, tree, error)
                     : sim_place_nodes_by_number(&allocation, SIM_MAX_DEVICES, error);
    if (places == NULL)
        return FALSE;
    fill_nodes(seating, spec, &allocation, places, n_ranks > 0 ? n_ranks : SIM_MAX_DEVICES);
    return sim_check_allocation_size(&allocation, seating->n_ranks, n_ranks, error);
}

void sim_seating_clear(SimSeating *seating)
{
    g_free(seating->gpus);
    g_free(seating->domains);
    g_strfreev(seating->node_names);
}
