/* The profiles of one job, from its files. */
#include <math.h>

#include "core/error.h"
#include "trace/kineto/events.h"

static const double max_span_s = 7 * 24 * 3600;

static gint by_rank(gconstpointer a, gconstpointer b)
{
    return (*(SimProfile *const *)a)->rank - (*(SimProfile *const *)b)->rank;
}

static gboolean number_ranks(SimProfiles *set, GPtrArray *notes, GError **error)
{
    const SimProfile *sized = NULL;
    for (guint i = 0; i < set->profiles->len; i++) {
        SimProfile *profile = sim_profiles_at(set, i);
        if (profile->rank < 0 && set->profiles->len > 1)
            sim_note(notes,
                     "files with no distributedInfo.rank take ranks in the order of their names");
        profile->rank = profile->rank < 0 ? (gint)i : profile->rank;
        if (profile->world_size > 0 && sized != NULL && sized->world_size != profile->world_size)
            return sim_refuse(
                error,
                "%s is from a job of %d ranks, and %s from one of %d; give the traces of one job",
                profile->path, profile->world_size, sized->path, sized->world_size);
        sized = profile->world_size > 0 ? profile : sized;
    }
    g_ptr_array_sort(set->profiles, by_rank);
    const SimProfile *last = sim_profiles_at(set, set->profiles->len - 1);
    set->n_ranks = (guint)(sized != NULL ? sized->world_size : last->rank + 1);
    if (last->rank >= (gint)set->n_ranks)
        return sim_refuse(
            error, "%s: distributedInfo: rank %d is outside the world_size of %u; mend the file",
            last->path, last->rank, set->n_ranks);
    for (guint i = 1; i < set->profiles->len; i++) {
        const SimProfile *profile = sim_profiles_at(set, i);
        if (profile->rank == sim_profiles_at(set, i - 1)->rank)
            return sim_refuse(error, "%s and %s are both of rank %d; give one file for each rank",
                              sim_profiles_at(set, i - 1)->path, profile->path, profile->rank);
    }
    return TRUE;
}

double sim_profiles_rebase(SimProfiles *set)
{
    double first_s = set->is_ours ? 0 : INFINITY;
    double last_s = -INFINITY;
    for (guint i = 0; i < set->profiles->len; i++) {
        const SimProfile *profile = sim_profiles_at(set, i);
        for (guint index = 0; index < profile->activities->len; index++) {
            first_s = MIN(first_s, sim_profile_activity(profile, index)->start_s);
            last_s = MAX(last_s, sim_profile_activity(profile, index)->end_s);
        }
    }
    for (guint i = 0; first_s != 0 && i < set->profiles->len; i++)
        sim_profile_shift(sim_profiles_at(set, i), -first_s);
    return last_s - first_s;
}

static gboolean join_clocks(SimProfiles *set, GError **error)
{
    double origin_us = set->is_ours ? 0 : sim_profiles_at(set, 0)->origin_us;
    for (guint i = 0; i < set->profiles->len; i++) {
        SimProfile *profile = sim_profiles_at(set, i);
        sim_profile_shift(profile, 1e-6 * (profile->origin_us - origin_us));
    }
    double span_s = sim_profiles_rebase(set);
    const char *path = sim_profiles_at(set, 0)->path;
    if (!(span_s > 0))
        return sim_refuse(error, "%s: nothing in the trace takes any time; profile a whole step",
                          path);
    return span_s <= max_span_s ||
           sim_refuse(error,
                      "%s: the events span %.0f days; give the traces of one run, and drop "
                      "events whose ts is wrong",
                      path, span_s / (24 * 3600));
}

SimProfiles *sim_profiles_load(const GPtrArray *files, gint64 step, GPtrArray *notes,
                               GError **error)
{
    g_autoptr(SimProfiles) set = g_new0(SimProfiles, 1);
    set->profiles = g_ptr_array_new_with_free_func((GDestroyNotify)sim_profile_free);
    set->shown_as = g_array_new(FALSE, FALSE, sizeof(gint));
    for (guint i = 0; i < files->len; i++) {
        if (!sim_kineto_read(files->pdata[i], step, set, notes, error))
            return NULL;
        if (set->shown_as->len > 0 && files->len > 1) {
            (void)sim_refuse(error, "%s: is a timeline of a whole job, from --trace; give it alone",
                             (const char *)files->pdata[i]);
            return NULL;
        }
    }
    for (guint i = 0; i < set->profiles->len; i++)
        sim_profile_sort(sim_profiles_at(set, i), notes);
    return number_ranks(set, notes, error) && join_clocks(set, error) ? g_steal_pointer(&set)
                                                                      : NULL;
}

void sim_profiles_free(SimProfiles *set)
{
    g_array_unref(set->shown_as);
    g_ptr_array_unref(set->profiles);
    g_free(set);
}

guint sim_profiles_stand_in(const SimProfiles *set, guint rank)
{
    gint shown = rank < set->shown_as->len ? g_array_index(set->shown_as, gint, rank) : -1;
    gint wanted = shown >= 0 ? shown : (gint)rank;
    guint low = 0;
    for (guint high = set->profiles->len; high - low > 1;) {
        guint middle = (low + high) / 2;
        if (sim_profiles_at(set, middle)->rank <= wanted)
            low = middle;
        else
            high = middle;
    }
    return low;
}
