#include "engine/folded/fold.h"

/* What all channels of one class put on the first link of one class. */
typedef struct {
    guint link_class, group_class;
    SimPattern pattern;
    guint weight;
} Load;

static gint compare_loads(gconstpointer first, gconstpointer second)
{
    const Load *a = first;
    const Load *b = second;
    if (a->link_class != b->link_class)
        return a->link_class < b->link_class ? -1 : 1;
    if (a->group_class != b->group_class)
        return a->group_class < b->group_class ? -1 : 1;
    return (gint)a->pattern - (gint)b->pattern;
}

static void merge_loads(GArray *loads)
{
    g_array_sort(loads, compare_loads);
    Load *list = (Load *)loads->data;
    guint n_merged = 0;
    for (guint i = 0; i < loads->len; i++) {
        if (n_merged > 0 && compare_loads(&list[n_merged - 1], &list[i]) == 0)
            list[n_merged - 1].weight += list[i].weight;
        else
            list[n_merged++] = list[i];
    }
    g_array_set_size(loads, n_merged);
}

static GArray *list_loads(const SimChannels *channels, const SimClasses *classes)
{
    GArray *loads = g_array_new(FALSE, FALSE, sizeof(Load));
    for (guint index = 0; index < channels->groups->len; index++) {
        const SimRoutedGroup *group = &g_array_index(channels->groups, SimRoutedGroup, index);
        for (guint c = 0; c < group->n_channels; c++) {
            const SimChannel *channel = sim_channel(channels, group->first_channel + c);
            const SimCrossing *crossings = sim_channel_crossings(channels, channel);
            for (guint i = 0; i < channel->n_crossings; i++) {
                Load load = {classes->links.class_of[crossings[i].link],
                             classes->groups.class_of[index], channel->pattern,
                             crossings[i].weight};
                if (classes->links.first_of[load.link_class] == crossings[i].link)
                    g_array_append_val(loads, load);
            }
        }
    }
    merge_loads(loads);
    return loads;
}

/* A group runs one flow at a time, so a link that only one class of group crosses is no more than
 * a limit on its rate. */
static void fold_link(SimFold *fold, double bytes_per_s, const Load *loads, guint n_loads)
{
    gboolean is_contended = loads[0].group_class != loads[n_loads - 1].group_class;
    for (guint i = 0; i < n_loads; i++) {
        SimFoldedChannel *channel = &fold->groups[loads[i].group_class].channels[loads[i].pattern];
        channel->s_per_byte = MAX(channel->s_per_byte, loads[i].weight / bytes_per_s);
        if (!is_contended)
            continue;
        if (channel->crossings == NULL)
            channel->crossings = g_array_new(FALSE, FALSE, sizeof(SimCrossing));
        SimCrossing crossing = {fold->links_bytes_per_s->len, loads[i].weight};
        g_array_append_val(channel->crossings, crossing);
    }
    if (is_contended)
        g_array_append_val(fold->links_bytes_per_s, bytes_per_s);
}

static void fold_links(SimFold *fold, const SimPlatform *platform, const SimChannels *channels)
{
    g_autoptr(GArray) list = list_loads(channels, fold->classes);
    const Load *loads = (const Load *)list->data;
    for (guint start = 0, end = 0; start < list->len; start = end) {
        while (end < list->len && loads[end].link_class == loads[start].link_class)
            end++;
        const SimLink *link =
            sim_platform_link(platform, fold->classes->links.first_of[loads[start].link_class]);
        fold_link(fold, link->bytes_per_s, loads + start, end - start);
    }
}

static gint compare_members(gconstpointer first, gconstpointer second)
{
    const SimMember *a = first;
    const SimMember *b = second;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank)
                              : (a->slot > b->slot) - (a->slot < b->slot);
}

static void fold_members(SimFoldedGroup *group, const SimSchedule *schedule,
                         const SimPartition *ranks, guint communicator)
{
    guint n_members = 0;
    const SimMember *members = sim_schedule_members(schedule, communicator, &n_members);
    g_autoptr(GArray) all = g_array_sized_new(FALSE, FALSE, sizeof(SimMember), n_members);
    for (guint i = 0; i < n_members; i++)
        g_array_append_vals(all, &(SimMember){ranks->class_of[members[i].rank], members[i].slot},
                            1);
    g_array_sort(all, compare_members);

    group->members = g_array_new(FALSE, FALSE, sizeof(SimMember));
    const SimMember *sorted = (const SimMember *)all->data;
    for (guint i = 0; i < n_members; i++) {
        if (i == 0 || compare_members(&sorted[i - 1], &sorted[i]) != 0)
            g_array_append_val(group->members, sorted[i]);
    }
}

SimFold *sim_fold(const SimSchedule *schedule, SimPlatform *platform, gboolean folds,
                  GError **error)
{
    g_autoptr(SimChannels) channels = sim_channels_route(schedule, platform, error);
    if (channels == NULL)
        return NULL;
    SimFold *fold = g_new(SimFold, 1);
    fold->classes = sim_find_classes(schedule, platform, channels, folds);
    fold->groups = g_new0(SimFoldedGroup, fold->classes->groups.n_classes);
    fold->links_bytes_per_s = g_array_new(FALSE, FALSE, sizeof(double));

    for (guint i = 0; i < fold->classes->groups.n_classes; i++) {
        guint communicator = fold->classes->groups.first_of[i];
        const SimRoutedGroup *routed =
            &g_array_index(channels->groups, SimRoutedGroup, communicator);
        SimFoldedGroup *group = &fold->groups[i];
        group->cost = sim_channels_cost(channels, schedule, platform, communicator);
        fold_members(group, schedule, &fold->classes->ranks, communicator);
        for (guint c = 0; c < routed->n_channels; c++) {
            const SimChannel *channel = sim_channel(channels, routed->first_channel + c);
            group->channels[channel->pattern].s_per_byte = channel->unshared_s_per_byte;
        }
    }
    fold_links(fold, platform, channels);
    return fold;
}

void sim_fold_free(SimFold *fold)
{
    for (guint i = 0; i < fold->classes->groups.n_classes; i++) {
        g_array_unref(fold->groups[i].members);
        for (guint pattern = 0; pattern < SIM_N_PATTERNS; pattern++)
            g_clear_pointer(&fold->groups[i].channels[pattern].crossings, g_array_unref);
    }
    g_array_unref(fold->links_bytes_per_s);
    g_free(fold->groups);
    sim_classes_free(fold->classes);
    g_free(fold);
}
