#include "platform/link_search.h"

#include <string.h>

#include "input/faults.h"
#include "platform/fabric/fabric.h"

static const char *const directions[] = {"_UP", "_DOWN"};

typedef struct {
    const char *text;
    gsize n_literal;  /* characters before the first wildcard or bracket */
    GArray *ranges;   /* SimFaultRange, of those in brackets */
    const char *rest; /* after the brackets; NULL without valid ones */
} Pattern;

static gboolean matches(const Pattern *pattern, const char *name)
{
    if (strncmp(pattern->text, name, pattern->n_literal) != 0)
        return FALSE;
    if (pattern->rest == NULL)
        return g_pattern_match_simple(pattern->text, name);
    const char *digits = name + pattern->n_literal;
    char *end = NULL;
    guint64 number = g_ascii_strtoull(digits, &end, 10);
    for (guint i = 0; g_ascii_isdigit(*digits) && i < pattern->ranges->len; i++) {
        SimFaultRange range = g_array_index(pattern->ranges, SimFaultRange, i);
        if (number >= range.first && number <= range.last)
            return g_pattern_match_simple(pattern->rest, end);
    }
    return FALSE;
}

static char *without_direction(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(directions); i++) {
        if (g_str_has_suffix(name, directions[i]))
            return g_strndup(name, strlen(name) - strlen(directions[i]));
    }
    return g_strdup(name);
}

static void add_if_matching(const Pattern *pattern, const char *name, SimFoundLink link,
                            GArray *found)
{
    if (strncmp(pattern->text, name, pattern->n_literal) != 0)
        return;
    g_autofree char *cable = without_direction(name);
    if (matches(pattern, name) || matches(pattern, cable))
        g_array_append_val(found, link);
}

static void search_cables(const SimPlatform *platform, const Pattern *pattern,
                          const SimCables *cables, GArray *found)
{
    if (strncmp(pattern->text, cables->name, MIN(pattern->n_literal, strlen(cables->name))) != 0)
        return;
    for (guint i = 0; i < cables->n_directions * cables->n_cables; i++) {
        g_autofree char *name = sim_platform_link_name(platform, cables->first_link + i);
        add_if_matching(pattern, name, (SimFoundLink){cables->first_link + i, cables->efficiency},
                        found);
    }
}

void sim_find_links(const SimPlatform *platform, const char *text, GArray *found)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(SimFaultRange));
    Pattern pattern = {text, strcspn(text, "*?["), ranges, NULL};
    const char *open = text + pattern.n_literal;
    const char *close = *open == '[' ? strchr(open, ']') : NULL;
    g_autofree char *inside = close != NULL ? g_strndup(open + 1, (gsize)(close - open - 1)) : NULL;
    if (inside != NULL && sim_parse_ranges(inside, ranges))
        pattern.rest = close + 1;

    for (guint i = 0; i < platform->cables->len; i++)
        search_cables(platform, &pattern, &g_array_index(platform->cables, SimCables, i), found);
    for (guint i = 0; i < platform->link_names->len; i++)
        add_if_matching(&pattern, platform->link_names->pdata[i], (SimFoundLink){i, 1}, found);
}

char *sim_cable_name(const SimPlatform *platform, guint number)
{
    g_autofree char *name = sim_platform_link_name(platform, number);
    return without_direction(name);
}

char *sim_describe_link_names(const SimPlatform *platform)
{
    GString *text = g_string_new("");
    for (guint i = 0; i < platform->cables->len; i++) {
        const SimCables *cables = &g_array_index(platform->cables, SimCables, i);
        if (cables->n_cables > 0)
            g_string_append_printf(text, "%s%s[0-%u]", text->len > 0 ? ", " : "", cables->name,
                                   cables->n_cables - 1);
    }
    guint n_names = platform->link_names->len;
    for (guint i = 0; i < n_names; i += n_names / 4 + 1) {
        g_autofree char *name = sim_cable_name(platform, i);
        g_string_append_printf(text, "%s, %s", name, i + n_names / 4 + 1 < n_names ? "" : "...");
    }
    return g_string_free(text, FALSE);
}

/* The nearest rank of another domain in the direction @step, on the same rail if domains are
 * runs of equal length. It is @rank itself if there is none. */
static guint find_remote_peer(const SimPlatform *platform, guint rank, guint step)
{
    const SimPlace *places = platform->places;
    guint n = platform->n_devices;
    guint n_inside = 1;
    for (guint at = (rank + 1) % n; at != rank && places[at].domain == places[rank].domain;
         at = (at + 1) % n)
        n_inside++;
    for (guint at = rank; n_inside < n && places[(at + n - 1) % n].domain == places[rank].domain;
         at = (at + n - 1) % n)
        n_inside++;
    guint peer = (guint)((rank + (guint64)step * n_inside) % n);
    while (n_inside < n && places[peer].domain == places[rank].domain)
        peer = (peer + step) % n;
    return peer;
}

static gboolean has_link(const guint *links, guint n_links, guint link)
{
    for (guint i = 0; i < n_links; i++) {
        if (links[i] == link)
            return TRUE;
    }
    return FALSE;
}

/* A file does not say which link is a NIC. It is taken to be the narrowest of those that the routes
 * to the domains on both sides have in common, and of equals the nearest to the rank. */
static gboolean find_nic_in_file(SimPlatform *platform, guint rank, SimDirection direction,
                                 GArray *found, GError **error)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(SimEdge));
    for (guint side = 0; side < 2; side++) {
        guint peer = find_remote_peer(platform, rank, side == 0 ? 1 : platform->n_devices - 1);
        if (peer == rank)
            return TRUE;
        SimEdge edge = direction == SIM_UP ? (SimEdge){rank, peer, 1} : (SimEdge){peer, rank, 1};
        g_array_append_val(edges, edge);
    }
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(guint));
    if (!sim_platform_route(platform, edges, &(SimRoutes){list, ends}, error))
        return FALSE;

    const guint *links = (const guint *)list->data;
    guint length = g_array_index(ends, guint, 0);
    const SimLink *nic = NULL;
    for (guint i = 0; i < length; i++) {
        guint index = links[direction == SIM_UP ? i : length - 1 - i];
        const SimLink *link = sim_platform_link(platform, index);
        if (link->number != SIM_ROUTE_LATENCY &&
            has_link(links + length, list->len - length, index) &&
            (nic == NULL || link->bytes_per_s < nic->bytes_per_s))
            nic = link;
    }
    if (nic != NULL)
        g_array_append_vals(found, &(SimFoundLink){nic->number, 1}, 1);
    return TRUE;
}

gboolean sim_find_nic(SimPlatform *platform, guint rank, GArray *out, GArray *in, GError **error)
{
    if (platform->fabric == NULL)
        return find_nic_in_file(platform, rank, SIM_UP, out, error) &&
               find_nic_in_file(platform, rank, SIM_DOWN, in, error);
    if (platform->places[platform->n_devices - 1].domain == 0)
        return TRUE;
    const SimCables *nics = &platform->fabric->tiers[SIM_LINK_NIC].cables;
    guint nic = sim_tier_part(platform->fabric, SIM_LINK_NIC, rank);
    g_array_append_vals(out, &(SimFoundLink){sim_cable_link(nics, nic, SIM_UP), nics->efficiency},
                        1);
    g_array_append_vals(in, &(SimFoundLink){sim_cable_link(nics, nic, SIM_DOWN), nics->efficiency},
                        1);
    return TRUE;
}
