#include "study/picture/places.h"

#include <stdlib.h>
#include <string.h>

#include "platform/fabric/fabric.h"
#include "study/picture/runs.h"
#include "study/result/result.h"

enum {
    MAX_GRID_CELLS_PER_RANK = 64, /* a grid that is emptier is not drawn */
    MAX_HOST_DIGITS = 9,
};

static void clear_level(gpointer data)
{
    g_free(((SimLevel *)data)->part_of_rank);
}

/* @part_of_rank is NULL for a level that the machine lacks. */
static void add_level(GArray *levels, const char *name, const guint *part_of_rank, guint n_ranks)
{
    if (part_of_rank == NULL)
        return;
    SimLevel level = {name, .part_of_rank = g_memdup2(part_of_rank, n_ranks * sizeof(guint))};
    level.n_parts = sim_renumber_parts(level.part_of_rank, n_ranks);
    g_array_append_val(levels, level);
}

static gint compare_levels(gconstpointer a, gconstpointer b)
{
    return (gint)((const SimLevel *)b)->n_parts - (gint)((const SimLevel *)a)->n_parts;
}

GArray *sim_find_levels(const SimPlatform *platform, guint n_ranks)
{
    const SimFabric *fabric = sim_platform_base(platform)->fabric;
    GArray *levels = g_array_new(FALSE, FALSE, sizeof(SimLevel));
    g_array_set_clear_func(levels, clear_level);
    g_autofree guint *nodes = g_new(guint, n_ranks);
    g_autofree guint *domains = g_new(guint, n_ranks);
    for (guint rank = 0; rank < n_ranks; rank++) {
        nodes[rank] = platform->places[rank].node;
        domains[rank] = platform->places[rank].domain;
    }
    add_level(levels, "node", nodes, n_ranks);
    if (platform->places->is_on_torus)
        add_level(levels, "slice", domains, n_ranks);
    else if (memcmp(nodes, domains, n_ranks * sizeof(guint)) != 0 &&
             sim_renumber_parts(domains, n_ranks) < n_ranks) /* else it adds nothing */
        add_level(levels, fabric != NULL ? "NVLink domain" : "domain", domains, n_ranks);
    if (fabric != NULL) {
        add_level(levels, "pod", fabric->torus == NULL ? fabric->pod_of_rank : NULL, n_ranks);
        add_level(levels, "spine block", fabric->tiers[SIM_LINK_CORE].part_of_rank, n_ranks);
        add_level(levels, "site", fabric->tiers[SIM_LINK_SITE].part_of_rank, n_ranks);
    }
    g_array_sort(levels, compare_levels); /* stable; a domain may be smaller than a node */
    return levels;
}

/* The lengths of a slice along x, y and z, and the devices of a chip. A file has only the
 * coordinates of its hosts. */
static void measure_grid(const SimPlatform *platform, guint n_ranks, int *lengths)
{
    const SimFabric *fabric = sim_platform_base(platform)->fabric;
    for (guint axis = 0; axis <= SIM_DIE_AXIS; axis++) {
        lengths[axis] =
            fabric != NULL && axis < SIM_TORUS_AXES ? (int)fabric->torus->slices.lengths[axis] : 1;
        for (guint rank = 0; rank < n_ranks; rank++)
            lengths[axis] = MAX(lengths[axis], platform->places[rank].coordinates[axis] + 1);
    }
}

/* Whether each device has coordinates of its own in a slice, and some slice has several. */
static gboolean is_grid(const SimPlace *places, guint n_ranks)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint n_slices = 0;
    for (const SimPlace *place = places; place < places + n_ranks; place++) {
        const guint16 *at = place->coordinates;
        if (!place->is_on_torus ||
            !g_hash_table_add(taken, g_strdup_printf("%u %u %u %u %u", place->domain, at[0], at[1],
                                                     at[2], at[3])))
            return FALSE;
        n_slices = MAX(n_slices, place->domain + 1);
    }
    return n_slices < n_ranks;
}

static void add_grid(cJSON *machine, const SimPlatform *platform, guint n_ranks)
{
    if (!is_grid(platform->places, n_ranks))
        return;
    int lengths[SIM_DIE_AXIS + 1];
    measure_grid(platform, n_ranks, lengths);
    if ((double)lengths[0] * lengths[1] * lengths[2] * lengths[3] >
        (double)MAX_GRID_CELLS_PER_RANK * n_ranks)
        return;
    cJSON *grid = cJSON_AddObjectToObject(machine, "grid");
    cJSON_AddItemToObject(grid, "lengths", cJSON_CreateIntArray(lengths, G_N_ELEMENTS(lengths)));
    cJSON *coordinates = cJSON_AddArrayToObject(grid, "coordinates");
    g_autofree guint *values = g_new(guint, n_ranks);
    for (guint axis = 0; axis <= SIM_DIE_AXIS; axis++) {
        for (guint rank = 0; rank < n_ranks; rank++)
            values[rank] = platform->places[rank].coordinates[axis];
        cJSON_AddItemToArray(coordinates, sim_list_runs(values, n_ranks));
    }
}

/* The end of the last number in @name that is not in the ending that it shares with @neighbour, or
 * else @name itself. */
static const char *find_number_end(const char *name, const char *neighbour)
{
    const char *end = name + strlen(name);
    for (gsize n = strlen(neighbour); n > 0 && end > name && end[-1] == neighbour[n - 1]; n--)
        end--;
    while (end > name && !g_ascii_isdigit(end[-1]))
        end--;
    while (end > name && g_ascii_isdigit(*end))
        end++;
    return end;
}

/* Splits "n007.lan" into ["n00", ".lan"] and 7. A name with no such number is a list of one. */
static cJSON *split_name(const char *name, const char *neighbour, guint *number)
{
    const char *end = find_number_end(name, neighbour);
    const char *start = end;
    while (start > name && g_ascii_isdigit(start[-1]) && end - start < MAX_HOST_DIGITS)
        start--;
    while (start + 1 < end && *start == '0')
        start++;
    *number = start < end ? (guint)strtoul(start, NULL, 10) : 0;
    g_autofree char *before = g_strndup(name, (gsize)(start - name));
    return start < end ? cJSON_CreateStringArray((const char *[]){before, end}, 2)
                       : cJSON_CreateStringArray(&name, 1);
}

static void add_hosts(cJSON *machine, const GPtrArray *names, guint n_ranks)
{
    cJSON *hosts = cJSON_AddObjectToObject(machine, "hosts");
    cJSON *forms = cJSON_AddArrayToObject(hosts, "forms");
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree guint *form_of_rank = g_new(guint, n_ranks);
    g_autofree guint *numbers = g_new(guint, n_ranks);
    for (guint rank = 0; rank < n_ranks; rank++) {
        const char *neighbour = names->pdata[rank > 0 ? rank - 1 : MIN(1, n_ranks - 1)];
        g_autoptr(cJSON) form = split_name(names->pdata[rank], neighbour, &numbers[rank]);
        char *key = sim_json_print(form);
        gpointer index = NULL;
        if (!g_hash_table_lookup_extended(known, key, NULL, &index)) {
            index = GUINT_TO_POINTER(g_hash_table_size(known));
            cJSON_AddItemToArray(forms, g_steal_pointer(&form));
        }
        g_hash_table_insert(known, key, index);
        form_of_rank[rank] = GPOINTER_TO_UINT(index);
    }
    cJSON_AddItemToObject(hosts, "form", sim_list_runs(form_of_rank, n_ranks));
    cJSON_AddItemToObject(hosts, "number", sim_list_runs(numbers, n_ranks));
}

/* 1 for each device that a fault slows or replaces. */
static void add_faulty(cJSON *machine, const SimPlatform *platform, guint n_ranks)
{
    g_autofree guint *is_faulty = g_new(guint, n_ranks);
    for (guint rank = 0; rank < n_ranks; rank++) {
        SimPace pace = sim_platform_pace(platform, rank);
        is_faulty[rank] = pace.slowdown != 1 || pace.log_variance > 0 ||
                          platform->places[rank].device != platform->healthy->places[rank].device;
    }
    cJSON_AddItemToObject(machine, "faulty", sim_list_runs(is_faulty, n_ranks));
}

void sim_add_places(cJSON *machine, const SimPlatform *platform, const GArray *levels,
                    guint n_ranks)
{
    cJSON *list = cJSON_AddArrayToObject(machine, "levels");
    for (guint i = 0; i < levels->len; i++) {
        const SimLevel *level = &g_array_index(levels, SimLevel, i);
        cJSON *object = sim_append_object(list);
        cJSON_AddStringToObject(object, "name", level->name);
        cJSON_AddNumberToObject(object, "count", level->n_parts);
        cJSON_AddItemToObject(object, "part", sim_list_runs(level->part_of_rank, n_ranks));
    }
    add_grid(machine, platform, n_ranks);
    if (sim_platform_base(platform)->fabric == NULL)
        add_hosts(machine, sim_platform_base(platform)->host_names, n_ranks);
    if (platform->healthy != NULL)
        add_faulty(machine, platform, n_ranks);
}
