#include "trace/kineto/profile.h"

#include "core/error.h"
#include "core/sorting.h"

SimProfile *sim_profile_new(const char *path)
{
    SimProfile *profile = g_new0(SimProfile, 1);
    profile->path = g_strdup(path);
    profile->rank = profile->world_size = -1;
    profile->activities = g_array_new(FALSE, FALSE, sizeof(SimActivity));
    profile->messages = g_array_new(FALSE, FALSE, sizeof(SimProfileMessage));
    profile->waits = g_array_new(FALSE, FALSE, sizeof(SimHostWait));
    profile->awaited = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free);
    profile->streams = g_ptr_array_new();
    return profile;
}

void sim_profile_free(SimProfile *profile)
{
    g_ptr_array_unref(profile->streams);
    g_hash_table_unref(profile->awaited);
    g_array_unref(profile->waits);
    g_array_unref(profile->messages);
    g_array_unref(profile->activities);
    g_free(profile->path);
    g_free(profile);
}

typedef struct {
    guint stream, n_activities;
    double compute_s;
} StreamUse;

static gint by_use(gconstpointer first, gconstpointer second)
{
    const StreamUse *a = first;
    const StreamUse *b = second;
    return a->compute_s != b->compute_s ? sim_compare_doubles(&b->compute_s, &a->compute_s)
                                        : (gint)b->n_activities - (gint)a->n_activities;
}

static GArray *rank_streams(const SimProfile *profile)
{
    GArray *uses =
        g_array_set_size(g_array_new(FALSE, TRUE, sizeof(StreamUse)), profile->streams->len);
    for (guint i = 0; i < uses->len; i++)
        g_array_index(uses, StreamUse, i).stream = i;
    for (guint i = 0; i < profile->activities->len; i++) {
        const SimActivity *activity = sim_profile_activity(profile, i);
        StreamUse *use = &g_array_index(uses, StreamUse, activity->stream);
        use->n_activities++;
        use->compute_s +=
            sim_work_is_compute(activity->work) ? activity->end_s - activity->start_s : 0;
    }
    g_array_sort(uses, by_use);
    return uses;
}

/* Streams beyond the limit share the last one. */
static void renumber_streams(SimProfile *profile, GPtrArray *notes)
{
    g_autoptr(GArray) uses = rank_streams(profile);
    g_autoptr(GPtrArray) names = g_steal_pointer(&profile->streams);
    g_autofree gint *numbers = g_new(gint, names->len + 1);
    profile->streams = g_ptr_array_new();
    for (guint i = 0; i < uses->len; i++) {
        const StreamUse *use = &g_array_index(uses, StreamUse, i);
        numbers[use->stream] =
            use->n_activities > 0 ? (gint)MIN(i, SIM_PROFILE_STREAMS - 1) : SIM_ANY_STREAM;
        if (use->n_activities > 0 && i < SIM_PROFILE_STREAMS)
            g_ptr_array_add(profile->streams, names->pdata[use->stream]);
        else if (use->n_activities > 0)
            sim_note(notes, "a rank has over %d streams; the least busy ones run as one",
                     SIM_PROFILE_STREAMS);
    }
    for (guint i = 0; i < profile->activities->len; i++) {
        SimActivity *activity = sim_profile_activity(profile, i);
        activity->stream = (guint)numbers[activity->stream];
    }
    for (guint i = profile->waits->len; i-- > 0;) {
        SimHostWait *wait = &g_array_index(profile->waits, SimHostWait, i);
        gint *ends[] = {&wait->stream, &wait->awaited_stream};
        gboolean is_unused = FALSE; /* it names a stream on which nothing ran */
        for (gsize end = 0; end < G_N_ELEMENTS(ends); end++) {
            if (*ends[end] != SIM_ANY_STREAM)
                is_unused |= (*ends[end] = numbers[*ends[end]]) == SIM_ANY_STREAM;
        }
        if (is_unused)
            g_array_remove_index_fast(profile->waits, i);
    }
}

/* An activity with no launch in the trace counts as issued with the one before it. One that starts
 * before that one has ended, as a dependent launch may, is charged only the rest. */
static void serialise_streams(SimProfile *profile)
{
    const SimActivity *last[SIM_PROFILE_STREAMS] = {0};
    for (guint i = 0; i < profile->activities->len; i++) {
        SimActivity *activity = sim_profile_activity(profile, i);
        const SimActivity *before = last[activity->stream];
        activity->issued_s = MIN(activity->issued_s, activity->start_s);
        if (before != NULL) {
            activity->issued_s = MAX(activity->issued_s, before->issued_s);
            activity->start_s = MAX(activity->start_s, before->end_s);
            activity->end_s = MAX(activity->end_s, activity->start_s);
        }
        last[activity->stream] = activity;
    }
}

void sim_profile_sort(SimProfile *profile, GPtrArray *notes)
{
    renumber_streams(profile, notes);
    sim_sort_by_field(profile->activities, offsetof(SimActivity, start_s));
    serialise_streams(profile);
    sim_sort_by_field(profile->activities, offsetof(SimActivity, issued_s));
    sim_sort_by_field(profile->waits, offsetof(SimHostWait, end_s));
}

static gboolean continues(const SimActivity *before, const SimActivity *activity)
{
    const double stall_s = 20e-6;
    return activity->stream == before->stream && activity->thread == before->thread &&
           !activity->follows_wait && sim_work_is_compute(before->work) &&
           sim_work_is_compute(activity->work) &&
           activity->start_s - MAX(before->end_s, activity->issued_s) < stall_s;
}

/* A stream's first activity stays alone, since the span starts with one of those. */
void sim_profile_coarsen(SimProfile *profile, guint run_length)
{
    g_autoptr(GArray) fine = g_steal_pointer(&profile->activities);
    GArray *coarse = profile->activities = g_array_new(FALSE, FALSE, sizeof(SimActivity));
    const SimHostWait *waits = (const SimHostWait *)profile->waits->data;
    guint32 begun_streams = 0;
    for (guint i = 0, next_wait = 0, room = 0; i < fine->len; i++) {
        const SimActivity *activity = &g_array_index(fine, SimActivity, i);
        for (; next_wait < profile->waits->len && waits[next_wait].end_s <= activity->issued_s;
             next_wait++)
            room = 0;
        SimActivity *run = room > 0 ? sim_profile_activity(profile, coarse->len - 1) : NULL;
        if (run != NULL && continues(run, activity)) {
            run->start_s += activity->start_s - run->end_s;
            run->end_s = activity->end_s;
            room--;
            continue;
        }
        g_array_append_vals(coarse, activity, 1);
        room = begun_streams & 1U << activity->stream ? run_length - 1 : 0;
        begun_streams |= 1U << activity->stream;
    }
}

void sim_profile_shift(SimProfile *profile, double shift_s)
{
    for (guint i = 0; i < profile->activities->len; i++) {
        SimActivity *activity = sim_profile_activity(profile, i);
        activity->issued_s += shift_s;
        activity->start_s += shift_s;
        activity->end_s += shift_s;
    }
    for (guint i = 0; i < profile->waits->len; i++) {
        SimHostWait *wait = &g_array_index(profile->waits, SimHostWait, i);
        wait->start_s += shift_s;
        wait->end_s += shift_s;
        wait->recorded_s += shift_s;
    }
}
