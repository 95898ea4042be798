/* A series is the collectives that one rank issues to one group on one stream. The k-th collectives
 * of the members' series are the same one. A rank without a trace has the series of the rank that
 * stands for it, with each group moved to where the same stride puts that rank. */
#include <math.h>

#include "core/error.h"
#include "core/sorting.h"
#include "core/units.h"
#include "trace/kineto/programs.h"

static const double min_clock_error_s = 100e-6;

typedef struct {
    SimProfile *profile;
    SimProfileGroup group;
    guint stream;
    guint ordinal; /* among the profile's series that have the same members */
    GPtrArray *activities;
    SimMatchKind mismatch; /* SIM_MATCH_SIZED if there is none */
    guint slot;
} Series;

typedef struct {
    guint rank;
    Series *series;
} Member;

typedef struct {
    SimProfiles *set;
    GPtrArray *series;        /* by profile, an array of Series */
    GPtrArray *communicators; /* arrays of Member */
    GPtrArray *notes;
} Matcher;

static void free_series(gpointer data)
{
    g_ptr_array_unref(((Series *)data)->activities);
    g_free(data);
}

static SimActivity *activity_of(const Series *series, guint k)
{
    return series->activities->pdata[k];
}

static SimProfileMessage *message_of(const Series *series, guint k)
{
    return sim_profile_message(series->profile, activity_of(series, k));
}

static gboolean have_same_members(const SimProfileGroup *a, const SimProfileGroup *b)
{
    return a->first == b->first && a->stride == b->stride && a->n_ranks == b->n_ranks &&
           a->listed == b->listed;
}

static Series *find_series(GPtrArray *list, const Series *wanted)
{
    for (guint i = 0; i < list->len; i++) {
        Series *series = list->pdata[i];
        if (series->stream == wanted->stream && series->group.name == wanted->group.name &&
            have_same_members(&series->group, &wanted->group))
            return series;
    }
    Series *series = g_memdup2(wanted, sizeof *wanted);
    series->activities = g_ptr_array_new();
    g_ptr_array_add(list, series);
    return series;
}

static gint by_group_name(gconstpointer a, gconstpointer b)
{
    return g_strcmp0((*(Series *const *)a)->group.name, (*(Series *const *)b)->group.name);
}

static GPtrArray *list_series(SimProfile *profile, gboolean matches_ranks)
{
    GPtrArray *list = g_ptr_array_new_with_free_func(free_series);
    for (guint i = 0; i < profile->activities->len; i++) {
        SimActivity *activity = sim_profile_activity(profile, i);
        if (activity->work != SIM_WORK_COMMUNICATION)
            continue;
        SimProfileMessage *message = sim_profile_message(profile, activity);
        Series wanted = {profile, message->group, activity->stream,
                         .mismatch = matches_ranks ? SIM_MATCH_SIZED : SIM_MATCH_DISAGREES};
        if (message->collective == SIM_SENDRECV)
            message->match.kind = SIM_MATCH_POINT_TO_POINT;
        else if (message->group.n_ranks < 2)
            message->match.kind = SIM_MATCH_NO_GROUP;
        else
            g_ptr_array_add(find_series(list, &wanted)->activities, activity);
    }
    g_ptr_array_sort(list, by_group_name);
    for (guint i = 0; i < list->len; i++) {
        Series *series = list->pdata[i];
        for (guint j = 0; j < i; j++)
            series->ordinal +=
                (guint)have_same_members(&series->group, &((Series *)list->pdata[j])->group);
    }
    return list;
}

/* A key that is the same for the series of all members, or NULL if @rank is in no such group. */
static char *name_communicator(const Series *series, guint rank, guint n_ranks)
{
    const SimProfileGroup *group = &series->group;
    if (group->listed != NULL)
        return (gint)rank == series->profile->rank
                   ? g_strdup_printf("%s %u", group->listed, series->ordinal)
                   : NULL;
    g_assert(group->stride > 0 && group->n_ranks > 1);
    guint first = group->first;
    guint place = (rank - first) / group->stride;
    if (rank < first || (rank - first) % group->stride != 0 || place >= group->n_ranks) {
        if (n_ranks % group->stride != 0 || n_ranks / group->stride % group->n_ranks != 0 ||
            (gint)rank == series->profile->rank)
            return NULL;
        first = rank - rank / group->stride % group->n_ranks * group->stride;
    }
    return g_strdup_printf("%u+%ux%u %u", first, group->stride, group->n_ranks, series->ordinal);
}

static void list_members(const Matcher *matcher, const SimSchedule *schedule)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint rank = 0; rank < schedule->n_ranks; rank++) {
        const GPtrArray *list = matcher->series->pdata[schedule->program_of_rank[rank]];
        for (guint i = 0; i < list->len; i++) {
            Series *series = list->pdata[i];
            g_autofree char *name = name_communicator(series, rank, schedule->n_ranks);
            if (name == NULL) {
                series->mismatch = SIM_MATCH_NO_GROUP;
                continue;
            }
            GArray *members = g_hash_table_lookup(by_name, name);
            if (members == NULL) {
                members = g_array_new(FALSE, FALSE, sizeof(Member));
                g_hash_table_insert(by_name, g_steal_pointer(&name), members);
                g_ptr_array_add(matcher->communicators, members);
            }
            g_array_append_vals(members, &(Member){rank, series}, 1);
        }
    }
}

static Series *series_in(const GArray *members, guint index)
{
    return g_array_index(members, Member, index).series;
}

/* Neighbours that share a trace need to be looked at only once. */
static gboolean differs_from_previous(const GArray *members, guint index)
{
    return index == 0 || series_in(members, index) != series_in(members, index - 1);
}

/* Only an all-to-all may differ in size between its members. */
static gboolean agree(const Series *a, const Series *b)
{
    gboolean is_same = a->activities->len == b->activities->len;
    for (guint k = 0; is_same && k < a->activities->len; k++) {
        const SimProfileMessage *x = message_of(a, k);
        const SimProfileMessage *y = message_of(b, k);
        is_same = x->collective == y->collective &&
                  (x->collective == SIM_ALL_TO_ALL || x->size_bytes == y->size_bytes ||
                   x->size_bytes == 0 || y->size_bytes == 0);
    }
    return is_same;
}

/* A program's slot needs a communicator on every rank that runs it, so a mismatch spreads. Returns
 * whether it did. */
static gboolean spread_mismatch(const GArray *members)
{
    const Series *first = series_in(members, 0);
    SimMatchKind mismatch =
        members->len == first->group.n_ranks ? SIM_MATCH_SIZED : SIM_MATCH_DISAGREES;
    for (guint i = 0; i < members->len && mismatch == SIM_MATCH_SIZED; i++) {
        mismatch = series_in(members, i)->mismatch;
        if (mismatch == SIM_MATCH_SIZED && differs_from_previous(members, i) &&
            !agree(first, series_in(members, i)))
            mismatch = SIM_MATCH_DISAGREES;
    }
    gboolean has_spread = FALSE;
    for (guint i = 0; i < members->len && mismatch != SIM_MATCH_SIZED; i++) {
        has_spread |= series_in(members, i)->mismatch == SIM_MATCH_SIZED;
        series_in(members, i)->mismatch = mismatch;
    }
    return has_spread;
}

/* The members of a collective without a root end together, and none ends before another starts.
 * Where the traces say otherwise, the median difference of their ends is the clock's error. */
static double clock_error_s(const Series *reference, const Series *series)
{
    g_autoptr(GArray) gaps_s = g_array_new(FALSE, FALSE, sizeof(double));
    gboolean is_impossible = FALSE;
    for (guint k = 0; k < series->activities->len; k++) {
        SimCollective collective = message_of(series, k)->collective;
        const SimActivity *a = activity_of(reference, k);
        const SimActivity *b = activity_of(series, k);
        if (collective == SIM_BROADCAST || collective == SIM_REDUCE)
            continue;
        is_impossible |= MAX(a->start_s, b->start_s) - MIN(a->end_s, b->end_s) > min_clock_error_s;
        g_array_append_vals(gaps_s, &(double){b->end_s - a->end_s}, 1);
    }
    g_array_sort(gaps_s, sim_compare_doubles);
    return is_impossible ? g_array_index(gaps_s, double, gaps_s->len / 2) : 0;
}

/* Outwards from the first profile, through the communicators that it shares with others. */
static void align_clocks(const Matcher *matcher)
{
    g_autoptr(GHashTable) aligned = g_hash_table_new(NULL, NULL);
    g_hash_table_add(aligned, sim_profiles_at(matcher->set, 0));
    double worst_s = 0;
    for (guint n_aligned = 0; n_aligned < g_hash_table_size(aligned);) {
        n_aligned = g_hash_table_size(aligned);
        for (guint c = 0; c < matcher->communicators->len; c++) {
            const GArray *members = matcher->communicators->pdata[c];
            const Series *reference = NULL;
            for (guint i = 0; i < members->len && reference == NULL; i++)
                reference = g_hash_table_contains(aligned, series_in(members, i)->profile)
                                ? series_in(members, i)
                                : NULL;
            for (guint i = 0; reference != NULL && i < members->len; i++) {
                if (!g_hash_table_add(aligned, series_in(members, i)->profile))
                    continue;
                double error_s = clock_error_s(reference, series_in(members, i));
                sim_profile_shift(series_in(members, i)->profile, -error_s);
                worst_s = MAX(worst_s, fabs(error_s));
            }
        }
    }
    if (worst_s > 0)
        sim_note(
            matcher->notes,
            "the ranks' clocks differ by up to %s; they are aligned at the ends of collectives",
            sim_format_seconds(worst_s).text);
    sim_profiles_rebase(matcher->set);
}

/* Gives every member the latest start and the largest size among them. Returns whether that changed
 * any of them. */
static gboolean merge_members(const GArray *members, guint k)
{
    SimMatch all = {.has_peers = TRUE};
    double first_end_s = INFINITY;
    for (guint i = 0; i < members->len; i++) {
        if (!differs_from_previous(members, i))
            continue;
        const Series *series = series_in(members, i);
        const SimProfileMessage *message = message_of(series, k);
        const SimMatch *own = &message->match;
        all.last_start_s =
            MAX(all.last_start_s, MAX(own->last_start_s, activity_of(series, k)->start_s));
        all.size_bytes = MAX(all.size_bytes, MAX(own->size_bytes, message->size_bytes));
        all.ends_early |= own->ends_early;
        first_end_s = MIN(first_end_s, activity_of(series, k)->end_s);
    }
    all.kind = all.size_bytes > 0 ? SIM_MATCH_SIZED : SIM_MATCH_UNSIZED;
    all.ends_early |= first_end_s < all.last_start_s;
    gboolean has_changed = FALSE;
    for (guint i = 0; i < members->len; i++) {
        if (!differs_from_previous(members, i))
            continue;
        SimMatch *own = &message_of(series_in(members, i), k)->match;
        has_changed |= own->last_start_s != all.last_start_s || own->size_bytes != all.size_bytes ||
                       own->ends_early != all.ends_early;
        all.slot = series_in(members, i)->slot;
        *own = all;
    }
    return has_changed;
}

static const char *axis_of(const SimProfileGroup *group, guint n_ranks)
{
    if (*group->label != '\0' && !g_str_equal(group->label, "undefined") &&
        !g_str_equal(group->label, "default_pg"))
        return group->label;
    g_autofree char *name = g_strdup_printf("group of %u", group->n_ranks);
    return group->n_ranks == n_ranks ? "world" : g_intern_string(name);
}

static void add_slots(const Matcher *matcher, const GPtrArray *list, SimProgram *program)
{
    guint n_assumed = 0;
    for (guint i = 0; i < list->len; i++) {
        Series *series = list->pdata[i];
        for (guint k = 0; k < series->activities->len; k++)
            message_of(series, k)->match = (SimMatch){.kind = series->mismatch};
        if (series->mismatch != SIM_MATCH_SIZED)
            continue;
        n_assumed += (guint)series->group.is_assumed;
        series->slot = sim_program_add_slot(
            program, (SimSlot){axis_of(&series->group, matcher->set->n_ranks), SIM_SLOT_GROUP,
                               series->group.n_ranks, series->stream, .links_stages = FALSE});
    }
    if (n_assumed > 0)
        sim_note(matcher->notes,
                 "%sthe trace does not name the groups of its collectives, so each is taken to "
                 "span all ranks%s",
                 n_assumed > 1 ? "warning: " : "",
                 n_assumed > 1 ? ", though there are several groups" : "");
}

static void connect(const Matcher *matcher, SimSchedule *schedule)
{
    for (guint i = 0; i < matcher->series->len; i++)
        add_slots(matcher, matcher->series->pdata[i], schedule->programs->pdata[i]);
    for (gboolean has_changed = TRUE; has_changed;) {
        has_changed = FALSE;
        for (guint c = 0; c < matcher->communicators->len; c++) {
            const GArray *members = matcher->communicators->pdata[c];
            for (guint k = 0; k < series_in(members, 0)->activities->len; k++)
                has_changed |= merge_members(members, k);
        }
    }
    for (guint c = 0; c < matcher->communicators->len; c++) {
        const GArray *members = matcher->communicators->pdata[c];
        g_autofree SimMember *slots = g_new(SimMember, members->len);
        for (guint i = 0; i < members->len; i++)
            slots[i] =
                (SimMember){g_array_index(members, Member, i).rank, series_in(members, i)->slot};
        sim_schedule_add_communicator(schedule, slots, members->len);
    }
}

static void drop_mismatched(GPtrArray *communicators)
{
    for (gboolean has_spread = TRUE; has_spread;) {
        has_spread = FALSE;
        for (guint c = 0; c < communicators->len; c++)
            has_spread |= spread_mismatch(communicators->pdata[c]);
    }
    for (guint c = communicators->len; c-- > 0;) {
        if (series_in(communicators->pdata[c], 0)->mismatch != SIM_MATCH_SIZED)
            g_ptr_array_remove_index_fast(communicators, c);
    }
}

void sim_match_collectives(SimProfiles *set, SimSchedule *schedule, gboolean matches_ranks,
                           GPtrArray *notes)
{
    g_autoptr(GPtrArray) series = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) communicators =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < set->profiles->len; i++)
        g_ptr_array_add(series, list_series(sim_profiles_at(set, i), matches_ranks));
    Matcher matcher = {set, series, communicators, notes};
    list_members(&matcher, schedule);
    drop_mismatched(communicators);
    align_clocks(&matcher);
    connect(&matcher, schedule);
}
