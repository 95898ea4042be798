#include "trace/rank_lattice.h"

#include <math.h>

#include "core/job/workload.h"

static gint64 rank_gap(const SimMember *members, guint from, guint to)
{
    return (gint64)members[to].rank - members[from].rank;
}

/* How many blocks of @block members, from the first on, are each the one before plus one stride. */
static guint count_repeats(const SimMember *members, guint n_members, guint block)
{
    guint end = block;
    while (end < n_members && rank_gap(members, end - block, end) == rank_gap(members, 0, block))
        end++;
    return end / block;
}

cJSON *sim_lattice_describe(const SimMember *members, guint n_members)
{
    g_autoptr(cJSON) lattice = cJSON_CreateObject();
    cJSON_AddNumberToObject(lattice, "first", members[0].rank);
    cJSON *axes = cJSON_AddArrayToObject(lattice, "axes");
    for (guint block = 1, count = 0; block < n_members; block *= count) {
        count = count_repeats(members, n_members, block);
        if (count < 2)
            return NULL;
        int axis[] = {(int)count, (int)rank_gap(members, 0, block)};
        cJSON_AddItemToArray(axes, cJSON_CreateIntArray(axis, 2));
    }
    return g_steal_pointer(&lattice);
}

static gboolean append_rank(GArray *ranks, double rank)
{
    if (!(rank >= 0 && rank < SIM_MAX_DEVICES && rank == floor(rank)))
        return FALSE;
    g_array_append_vals(ranks, &(guint){(guint)rank}, 1);
    return TRUE;
}

static gboolean repeat(GArray *ranks, const cJSON *axis)
{
    double count = cJSON_GetNumberValue(cJSON_GetArrayItem(axis, 0));
    double stride = cJSON_GetNumberValue(cJSON_GetArrayItem(axis, 1));
    guint block = ranks->len;
    gboolean is_valid = count >= 2 && count == floor(count) && count * block <= SIM_MAX_DEVICES;
    while (is_valid && ranks->len < (guint)count * block)
        is_valid = append_rank(ranks, g_array_index(ranks, guint, ranks->len - block) + stride);
    return is_valid;
}

GArray *sim_lattice_expand(const cJSON *lattice)
{
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(guint));
    const cJSON *axes = sim_json_member(lattice, "axes");
    gboolean is_valid =
        cJSON_IsArray(axes) && append_rank(ranks, sim_json_number(lattice, "first", NAN));
    for (const cJSON *axis = is_valid ? axes->child : NULL; is_valid && axis != NULL;
         axis = axis->next)
        is_valid = repeat(ranks, axis);
    return is_valid ? g_steal_pointer(&ranks) : NULL;
}
