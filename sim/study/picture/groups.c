/* Until the groups are numbered, a rank has 1 plus a lower rank of its group, and the lowest has 1
 * plus itself. Only in a chain can that take several steps. */
#include "study/picture/groups.h"

#include <string.h>

typedef struct {
    const SimMember *members;
    guint n_members, lowest_rank;
    const char *axis;
    gboolean is_transfer;
} Group;

static Group read_group(const SimSchedule *schedule, guint communicator)
{
    Group group = {.lowest_rank = G_MAXUINT};
    group.members = sim_schedule_members(schedule, communicator, &group.n_members);
    const SimSlot *slot =
        sim_program_slot(sim_schedule_program(schedule, group.members->rank), group.members->slot);
    group.axis = slot->axis;
    group.is_transfer = slot->role != SIM_SLOT_GROUP;
    for (guint i = 0; i < group.n_members; i++)
        group.lowest_rank = MIN(group.lowest_rank, group.members[i].rank);
    return group;
}

/* Whether @grouping has this very group already, or none of its ranks. */
static gboolean can_take(const SimGrouping *grouping, const Group *group)
{
    if (grouping->axis != group->axis || grouping->is_chain != group->is_transfer)
        return FALSE;
    if (grouping->is_chain)
        return TRUE;
    guint known = grouping->group_of_rank[group->lowest_rank];
    gboolean fits = grouping->size == group->n_members;
    for (guint i = 0; fits && i < group->n_members; i++)
        fits = grouping->group_of_rank[group->members[i].rank] == known;
    return fits;
}

/* NULL if there are too many. */
static SimGrouping *find_grouping(GPtrArray *groupings, const Group *group, guint n_ranks)
{
    for (guint i = 0; i < groupings->len; i++) {
        if (can_take(groupings->pdata[i], group))
            return groupings->pdata[i];
    }
    if (groupings->len == SIM_MAX_GROUPINGS)
        return NULL;
    SimGrouping *grouping = g_new(SimGrouping, 1);
    *grouping = (SimGrouping){group->axis, group->is_transfer, group->n_members,
                              .group_of_rank = g_new0(guint, n_ranks)};
    g_ptr_array_add(groupings, grouping);
    return grouping;
}

/* Union-find, with path halving. */
static guint find_lowest(guint *leads, guint rank)
{
    if (leads[rank] == 0)
        leads[rank] = rank + 1;
    while (leads[rank] != rank + 1) {
        leads[rank] = leads[leads[rank] - 1];
        rank = leads[rank] - 1;
    }
    return rank;
}

static void join(SimGrouping *grouping, const Group *group)
{
    for (guint i = 0; i < group->n_members; i++) {
        guint a = find_lowest(grouping->group_of_rank, group->lowest_rank);
        guint b = find_lowest(grouping->group_of_rank, group->members[i].rank);
        grouping->group_of_rank[MAX(a, b)] = MIN(a, b) + 1;
    }
}

static void number_groups(SimGrouping *grouping, guint n_ranks)
{
    guint *groups = grouping->group_of_rank;
    g_autofree guint *sizes = g_new0(guint, n_ranks + 1);
    for (guint rank = 0; rank < n_ranks; rank++) {
        if (groups[rank] == 0)
            continue;
        groups[rank] = groups[rank] == rank + 1 ? ++grouping->n_groups : groups[groups[rank] - 1];
        sizes[groups[rank]]++;
        grouping->size = MAX(grouping->size, sizes[groups[rank]]);
    }
}

/* A pipeline's chains often run collectives too, such as for the gradient norm. */
static void merge_into_chains(GPtrArray *groupings, guint n_ranks)
{
    for (guint i = groupings->len; i-- > 0;) {
        const SimGrouping *grouping = groupings->pdata[i];
        for (guint j = 0; j < groupings->len; j++) {
            SimGrouping *chain = groupings->pdata[j];
            if (j != i && chain->is_chain && chain->axis == grouping->axis &&
                memcmp(chain->group_of_rank, grouping->group_of_rank, n_ranks * sizeof(guint)) ==
                    0) {
                chain->kinds |= grouping->kinds;
                g_ptr_array_remove_index(groupings, i);
                break;
            }
        }
    }
}

static guint end_of_first_group(const SimGrouping *grouping, guint n_ranks)
{
    while (grouping->group_of_rank[n_ranks - 1] != 1)
        n_ranks--;
    return n_ranks;
}

/* Of those that end alike, the larger comes first. */
static gint compare_reach(gconstpointer first, gconstpointer second, gpointer n_ranks)
{
    const SimGrouping *a = *(const SimGrouping *const *)first;
    const SimGrouping *b = *(const SimGrouping *const *)second;
    gint difference = (gint)end_of_first_group(a, GPOINTER_TO_UINT(n_ranks)) -
                      (gint)end_of_first_group(b, GPOINTER_TO_UINT(n_ranks));
    return difference != 0 ? difference : (gint)b->size - (gint)a->size;
}

static void free_grouping(gpointer data)
{
    g_free(((SimGrouping *)data)->group_of_rank);
    g_free(data);
}

GPtrArray *sim_find_groupings(const SimSchedule *schedule, const SimKindSet *kinds,
                              guint *n_left_out)
{
    GPtrArray *groupings = g_ptr_array_new_with_free_func(free_grouping);
    *n_left_out = 0;
    for (guint communicator = 0; communicator < schedule->communicators->len; communicator++) {
        Group group = read_group(schedule, communicator);
        if (group.n_members < 2)
            continue;
        SimGrouping *grouping = find_grouping(groupings, &group, schedule->n_ranks);
        if (grouping == NULL) {
            ++*n_left_out;
            continue;
        }
        join(grouping, &group);
        grouping->kinds |= kinds[communicator];
    }
    for (guint i = 0; i < groupings->len; i++)
        number_groups(groupings->pdata[i], schedule->n_ranks);
    merge_into_chains(groupings, schedule->n_ranks);
    g_ptr_array_sort_with_data(groupings, compare_reach, GUINT_TO_POINTER(schedule->n_ranks));
    return groupings;
}
