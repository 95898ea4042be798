#include "platform/faults.h"

#include "core/draw.h"
#include "core/error.h"
#include "platform/fabric/node.h"
#include "platform/link_search.h"
#include "platform/properties.h"

/* What all faults together do to a link. */
typedef struct {
    double bytes_per_s; /* 0 for the healthy link's */
    double share;       /* of that */
    double latency_s;   /* negative for the healthy link's */
} LinkChange;

/* One fault, while it is applied to a platform. */
typedef struct {
    SimPlatform *platform;
    const SimPlatformRequest *request;
    const SimFault *fault;
    guint index;   /* of the fault */
    GArray *ranks; /* guint: that it names, in order */
    GString *text; /* what it does, for people */
} Injection;

static void change_link(const SimPlatform *platform, SimLink *link, const LinkChange *change)
{
    double healthy_bytes_per_s = link->bytes_per_s;
    link->bytes_per_s = change->bytes_per_s > 0 ? change->bytes_per_s : link->bytes_per_s;
    link->bytes_per_s = MAX(link->bytes_per_s * change->share, 1);
    link->latency_s = change->latency_s >= 0 ? change->latency_s : link->latency_s;
    if (link->is_shared || link->bytes_per_s >= healthy_bytes_per_s)
        return;
    if (platform->healthy->fabric != NULL) /* an uplink that was too wide to matter */
        link->is_shared = TRUE;
    else
        sim_note(platform->notes, "faults: a FATPIPE link stays one, so each transfer over it gets "
                                  "the whole of the bandwidth that is left");
}

/* A file's links become known as they are routed over. */
static void copy_new_links(SimPlatform *platform)
{
    const GArray *healthy = platform->healthy->links;
    guint first = platform->links->len;
    if (first == healthy->len)
        return;
    g_array_append_vals(platform->links, sim_platform_link(platform->healthy, first),
                        healthy->len - first);
    for (guint i = first; g_hash_table_size(platform->state) > 0 && i < healthy->len; i++) {
        SimLink *link = &g_array_index(platform->links, SimLink, i);
        const LinkChange *change =
            g_hash_table_lookup(platform->state, GUINT_TO_POINTER(link->number));
        if (change != NULL)
            change_link(platform, link, change);
    }
}

static gboolean route(SimPlatform *platform, const GArray *edges, SimRoutes *routes, GError **error)
{
    gboolean is_routed = sim_platform_route(platform->healthy, edges, routes, error);
    copy_new_links(platform);
    return is_routed;
}

static gint compare_found(gconstpointer a, gconstpointer b)
{
    guint first = ((const SimFoundLink *)a)->number;
    guint second = ((const SimFoundLink *)b)->number;
    return (first > second) - (first < second);
}

static void keep_distinct(GArray *found)
{
    g_array_sort(found, compare_found);
    SimFoundLink *links = (SimFoundLink *)found->data;
    guint n_kept = 0;
    for (guint i = 0; i < found->len; i++) {
        if (n_kept == 0 || links[n_kept - 1].number != links[i].number)
            links[n_kept++] = links[i];
    }
    g_array_set_size(found, n_kept);
}

static LinkChange *change_of(const Injection *injection, guint number)
{
    LinkChange *change = g_hash_table_lookup(injection->platform->state, GUINT_TO_POINTER(number));
    if (change == NULL) {
        change = g_memdup2(&(LinkChange){0, 1, -1}, sizeof *change);
        g_hash_table_insert(injection->platform->state, GUINT_TO_POINTER(number), change);
    }
    return change;
}

static void degrade_links(const Injection *injection, GArray *found)
{
    const SimFault *fault = injection->fault;
    keep_distinct(found);
    for (guint i = 0; i < found->len; i++) {
        SimFoundLink link = g_array_index(found, SimFoundLink, i);
        LinkChange *change = change_of(injection, link.number);
        if (fault->bytes_per_s > 0)
            *change = (LinkChange){fault->bytes_per_s * link.efficiency, 1, change->latency_s};
        change->share *= sim_efficiency(fault->bandwidth_share);
        change->latency_s = fault->latency_s >= 0 ? fault->latency_s : change->latency_s;
    }
    if (found->len == 0)
        return;
    const SimPlatform *healthy = injection->platform->healthy;
    g_autofree char *first = sim_cable_name(healthy, g_array_index(found, SimFoundLink, 0).number);
    g_autofree char *last =
        sim_cable_name(healthy, g_array_index(found, SimFoundLink, found->len - 1).number);
    if (fault->links->len == 0)
        g_string_append_printf(injection->text, g_str_equal(first, last) ? " (%s)" : " (%s ... %s)",
                               first, last);
}

static gboolean degrade_named_links(const Injection *injection, GError **error)
{
    SimPlatform *healthy = injection->platform->healthy;
    sim_add_host_links(healthy);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(SimFoundLink));
    for (guint i = 0; i < injection->fault->links->len; i++) {
        const char *pattern = injection->fault->links->pdata[i];
        guint n_before = found->len;
        sim_find_links(healthy, pattern, found);
        g_autofree char *names = sim_describe_link_names(healthy);
        if (found->len == n_before)
            return sim_refuse(error, "%s.link: %s has no link \"%s\"; its links are %s",
                              injection->fault->blame, healthy->name, pattern, names);
    }
    degrade_links(injection, found);
    return TRUE;
}

/* Moves the NICs of one rank or node to @found. They divide its bandwidth. */
static void divide_among_nics(const Injection *injection, GArray *nics, GArray *found)
{
    keep_distinct(nics);
    const SimFabric *fabric = injection->platform->healthy->fabric;
    guint n_nics =
        MAX(nics->len,
            injection->fault->is_nodes && fabric != NULL ? (guint)fabric->spec.node_nics : 1);
    for (guint i = 0; i < nics->len; i++)
        g_array_index(nics, SimFoundLink, i).efficiency /= n_nics;
    g_array_append_vals(found, nics->data, nics->len);
    g_array_set_size(nics, 0);
}

static gboolean degrade_nics(const Injection *injection, GError **error)
{
    SimPlatform *healthy = injection->platform->healthy;
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(SimFoundLink));
    g_autoptr(GArray) out = g_array_new(FALSE, FALSE, sizeof(SimFoundLink));
    g_autoptr(GArray) in = g_array_new(FALSE, FALSE, sizeof(SimFoundLink));
    const guint *ranks = (const guint *)injection->ranks->data;
    for (guint i = 0; i < injection->ranks->len; i++) {
        if (!sim_find_nic(healthy, ranks[i], out, in, error))
            return FALSE;
        if (injection->fault->is_nodes && i + 1 < injection->ranks->len &&
            healthy->places[ranks[i + 1]].node == healthy->places[ranks[i]].node)
            continue;
        divide_among_nics(injection, out, found);
        divide_among_nics(injection, in, found);
    }
    g_autofree char *names = sim_describe_link_names(healthy);
    if (found->len == 0)
        sim_note(healthy->notes,
                 "%s: no traffic of this job crosses a NIC there, so the links stay as they are; "
                 "to slow one, name it as \"link\": %s",
                 injection->fault->blame, names);
    degrade_links(injection, found);
    return TRUE;
}

static gboolean degrade_spine(const Injection *injection, GError **error)
{
    const SimPlatform *healthy = injection->platform->healthy;
    if (healthy->fabric == NULL)
        return sim_refuse(error,
                          "%s.oversubscription: %s does not say which links are its spine; name "
                          "them, as in {\"link\": \"uplink*\", \"bandwidth_share\": 0.5}",
                          injection->fault->blame, healthy->name);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(SimFoundLink));
    sim_find_links(healthy, "uplink*", found);
    for (guint i = 0; i < found->len; i++) {
        guint number = g_array_index(found, SimFoundLink, i).number;
        change_of(injection, number)->bytes_per_s =
            sim_platform_link(healthy, number)->bytes_per_s *
            injection->request->network.oversubscription / injection->fault->oversubscription;
    }
    if (healthy->fabric->spec.network.routing == SIM_ROUTING_ECMP)
        sim_note(healthy->notes,
                 "%s.oversubscription: under ECMP this changes the rate of every uplink, where "
                 "platform.oversubscription changes their number",
                 injection->fault->blame);
    if (healthy->places[healthy->n_devices - 1].domain == 0)
        sim_note(healthy->notes, "%s: the job lies in one domain, so it uses no spine",
                 injection->fault->blame);
    return TRUE;
}

static gboolean replace_devices(const Injection *injection, GError **error)
{
    SimPlatform *platform = injection->platform;
    g_autofree guint *replacements = g_new0(guint, platform->devices->len);
    for (guint i = 0; i < injection->ranks->len; i++) {
        guint rank = g_array_index(injection->ranks, guint, i);
        guint *kind = &platform->places[rank].device;
        if (replacements[*kind] == 0) {
            SimDevice device = *sim_platform_device(platform, rank);
            if (!sim_change_device(&device, injection->fault->device, injection->fault->blame,
                                   platform->notes, error))
                return FALSE;
            replacements[*kind] = platform->devices->len;
            g_array_append_val(platform->devices, device);
        }
        *kind = replacements[*kind];
    }
    return TRUE;
}

static void add_stragglers(const Injection *injection)
{
    const SimFault *fault = injection->fault;
    guint64 seed = sim_mix((guint64)fault->seed, injection->index);
    for (guint i = 0; i < injection->ranks->len; i++) {
        guint rank = g_array_index(injection->ranks, guint, i);
        SimPace *pace = &injection->platform->paces[rank];
        pace->slowdown *= sim_efficiency(fault->slowdown);
        if (fault->spread > 0)
            pace->slowdown *= sim_draw_factor(seed, rank, sim_log_variance(fault->spread));
        pace->slowdown = CLAMP(pace->slowdown, 1e-12, 1e12);
        if (fault->jitter > 0) {
            pace->log_variance += sim_log_variance(fault->jitter);
            pace->seed = sim_mix(pace->seed + seed, rank);
        }
    }
    if ((fault->spread > 0 || fault->jitter > 0) && injection->ranks->len > 256)
        sim_note(
            injection->platform->notes,
            "random draws make all ranks differ, so each is simulated by itself, which is slow");
}

static gint compare_by_node(gconstpointer a, gconstpointer b, gpointer data)
{
    const SimPlace *places = data;
    return (gint)places[*(const guint *)a].node - (gint)places[*(const guint *)b].node;
}

static gboolean list_ranks(const Injection *injection, GError **error)
{
    const SimPlatform *platform = injection->platform;
    const SimFault *fault = injection->fault;
    guint n_items = fault->is_nodes ? 0 : platform->n_devices;
    for (guint rank = 0; fault->is_nodes && rank < platform->n_devices; rank++)
        n_items = MAX(n_items, platform->places[rank].node + 1);

    const char *noun = fault->is_nodes ? "node" : "rank";
    g_autofree guint8 *is_named = g_new0(guint8, n_items);
    for (guint i = 0; i < fault->ranges->len; i++) {
        SimFaultRange range = g_array_index(fault->ranges, SimFaultRange, i);
        if (range.last >= n_items)
            return sim_refuse(error, "%s.%s: the job has no %s %u; give one from 0 to %u",
                              fault->blame, noun, noun, range.last, n_items - 1);
        for (guint item = range.first; item <= range.last; item++)
            is_named[item] = TRUE;
    }
    for (guint rank = 0; rank < platform->n_devices; rank++) {
        if (fault->ranges->len == 0 ||
            is_named[fault->is_nodes ? platform->places[rank].node : rank])
            g_array_append_val(injection->ranks, rank);
    }
    if (fault->is_nodes)
        g_array_sort_with_data(injection->ranks, compare_by_node, platform->places);
    return TRUE;
}

static gboolean apply(const Injection *injection, GError **error)
{
    const SimFault *fault = injection->fault;
    if (fault->links->len > 0)
        return degrade_named_links(injection, error);
    if (!list_ranks(injection, error))
        return FALSE;
    add_stragglers(injection);
    return (fault->device == NULL || replace_devices(injection, error)) &&
           (!sim_fault_changes_links(fault) || degrade_nics(injection, error)) &&
           (fault->oversubscription == 0 || degrade_spine(injection, error));
}

static SimPlatform *copy_platform(SimPlatform *healthy)
{
    SimPlatform *platform = sim_platform_new(healthy->name, healthy->n_devices, healthy->notes);
    platform->healthy = healthy;
    platform->network = g_strdup(healthy->network);
    platform->places = g_memdup2(healthy->places, healthy->n_devices * sizeof *healthy->places);
    platform->paces = g_new(SimPace, healthy->n_devices);
    for (guint rank = 0; rank < healthy->n_devices; rank++)
        platform->paces[rank] = (SimPace){.slowdown = 1};
    g_array_append_vals(platform->devices, healthy->devices->data, healthy->devices->len);
    platform->route = route;
    platform->state = g_hash_table_new_full(NULL, NULL, NULL, g_free); /* number to LinkChange */
    platform->free_state = (GDestroyNotify)g_hash_table_unref;
    return platform;
}

SimPlatform *sim_platform_add_faults(SimPlatform *healthy, const SimPlatformRequest *request,
                                     const GArray *faults, GError **error)
{
    g_autoptr(SimPlatform) platform = copy_platform(healthy);
    for (guint i = 0; i < faults->len; i++) {
        const SimFault *fault = &g_array_index(faults, SimFault, i);
        g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(guint));
        g_autoptr(GString) text = sim_fault_describe(fault);
        if (!apply(&(Injection){platform, request, fault, i, ranks, text}, error))
            return NULL;
        g_ptr_array_add(platform->faults, g_strdup(text->str));
    }
    copy_new_links(platform);
    return g_steal_pointer(&platform);
}
