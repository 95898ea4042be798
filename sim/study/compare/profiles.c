/* Compares two traces of which one is PyTorch's, by where their time goes. That does not depend on
 * the names of their kernels. */
#include "core/error.h"
#include "core/sorting.h"
#include "core/timeline.h"
#include "study/compare/result.h"
#include "study/compare/sides.h"
#include "study/picture/trace_picture.h"
#include "trace/import.h"

enum {
    COMPUTE = (1U << SIM_N_KERNEL_FAMILIES) - 1,
    COMMUNICATION = 1U << SIM_WORK_COMMUNICATION,
    EVERYTHING = (1U << SIM_N_WORKS) - 1,
};

typedef struct {
    double count, time_s;
} Tally;

/* The step, and the four parts that add up to it. Compute is while any kernel runs, and exposed
 * communication while a collective runs and no kernel. */
static const char *const part_keys[] = {"step", "compute", "exposed_communication",
                                        "exposed_copies", "idle"};

/* For one step, as means over ranks. */
typedef struct {
    double parts_s[G_N_ELEMENTS(part_keys)];
    double overlap; /* the share of a rank's communication that runs beside kernels */
    Tally works[SIM_N_WORKS], collectives[SIM_N_COLLECTIVES];
} Summary;

/* The time during which anything runs whose SimWork has a bit in @works. */
static double busy_s(const SimProfile *profile, guint works)
{
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(SimSpan));
    for (guint i = 0; i < profile->activities->len; i++) {
        const SimActivity *activity = sim_profile_activity(profile, i);
        if (works & 1U << activity->work)
            g_array_append_vals(spans, &(SimSpan){activity->start_s, activity->end_s}, 1);
    }
    sim_sort_by_field(spans, offsetof(SimSpan, start_s));
    double total_s = 0;
    double reached_s = 0;
    for (guint i = 0; i < spans->len; i++) {
        SimSpan span = g_array_index(spans, SimSpan, i);
        total_s += MAX(span.end_s - MAX(span.start_s, reached_s), 0);
        reached_s = MAX(reached_s, span.end_s);
    }
    return total_s;
}

static void tally(Tally *sum, const SimActivity *activity, double weight)
{
    sum->count += weight;
    sum->time_s += weight * (activity->end_s - activity->start_s);
}

static void add_profile(Summary *summary, const SimProfile *profile, double span_s, double share)
{
    double weight = share / profile->n_steps;
    double compute_s = busy_s(profile, COMPUTE);
    double either_s = busy_s(profile, COMPUTE | COMMUNICATION);
    double any_s = busy_s(profile, EVERYTHING);
    const double parts_s[] = {span_s, compute_s, either_s - compute_s, any_s - either_s,
                              span_s - any_s};
    for (gsize i = 0; i < G_N_ELEMENTS(parts_s); i++)
        summary->parts_s[i] += weight * MAX(parts_s[i], 0);
    double communication_s = busy_s(profile, COMMUNICATION);
    if (communication_s > 0)
        summary->overlap += share * MAX(1 - (either_s - compute_s) / communication_s, 0);
    for (guint i = 0; i < profile->activities->len; i++) {
        const SimActivity *activity = sim_profile_activity(profile, i);
        tally(&summary->works[activity->work], activity, weight);
        if (activity->work == SIM_WORK_COMMUNICATION)
            tally(&summary->collectives[sim_profile_message(profile, activity)->collective],
                  activity, weight);
    }
}

static Summary summarise(SimProfiles *set, const GArray *ranks)
{
    double span_s = sim_profiles_rebase(set);
    g_autofree double *shares = g_new0(double, set->profiles->len);
    for (guint i = 0; i < ranks->len; i++)
        shares[sim_profiles_stand_in(set, g_array_index(ranks, guint, i))] += 1.0 / ranks->len;
    Summary summary = {0};
    for (guint i = 0; i < set->profiles->len; i++) {
        if (shares[i] > 0)
            add_profile(&summary, sim_profiles_at(set, i), span_s, shares[i]);
    }
    return summary;
}

static void add_tallies(cJSON *list, const char *kind, Tally first, Tally second)
{
    if (first.count + second.count == 0)
        return;
    cJSON *object = sim_append_object(list);
    cJSON_AddStringToObject(object, "kind", kind);
    cJSON_AddNumberToObject(object, "first_count", first.count);
    cJSON_AddNumberToObject(object, "second_count", second.count);
    sim_add_difference(object, "s", first.time_s, second.time_s);
}

static void add_summaries(cJSON *root, SimProfiles *const sides[2], const GArray *ranks)
{
    Summary a = summarise(sides[0], ranks);
    Summary b = summarise(sides[1], ranks);
    for (gsize i = 0; i < G_N_ELEMENTS(part_keys); i++)
        sim_add_difference(cJSON_AddObjectToObject(root, part_keys[i]), "s", a.parts_s[i],
                           b.parts_s[i]);
    cJSON *overlap = cJSON_AddObjectToObject(root, "overlap");
    cJSON_AddNumberToObject(overlap, "first", a.overlap);
    cJSON_AddNumberToObject(overlap, "second", b.overlap);
    cJSON *kinds = cJSON_AddArrayToObject(root, "kinds");
    for (guint i = 0; i < SIM_WORK_COMMUNICATION; i++)
        add_tallies(kinds, sim_work_name(i), a.works[i], b.works[i]);
    cJSON *collectives = cJSON_AddArrayToObject(root, "collectives");
    for (guint i = 0; i < SIM_N_COLLECTIVES; i++)
        add_tallies(collectives, sim_collective_names[i], a.collectives[i], b.collectives[i]);
    cJSON_AddNumberToObject(root, "ranks", ranks->len);
}

static gboolean is_shown(const SimProfiles *set, guint rank)
{
    if (set->shown_as->len > 0)
        return g_array_index(set->shown_as, gint, rank) >= 0;
    return sim_profiles_at(set, sim_profiles_stand_in(set, rank))->rank == (gint)rank;
}

static gboolean list_ranks(const cJSON *root, SimProfiles *const sides[2], GArray *ranks,
                           GError **error)
{
    for (guint rank = 0; rank < sides[0]->n_ranks; rank++) {
        if (is_shown(sides[0], rank) && is_shown(sides[1], rank))
            g_array_append_val(ranks, rank);
    }
    return ranks->len > 0 ||
           sim_refuse(error,
                      "%s and %s show no rank in common; write the simulation with "
                      "--trace-ranks for the ranks that were profiled",
                      sim_json_text(root, "first"), sim_json_text(root, "second"));
}

static SimProfiles *load(const char *path, gint64 step, GPtrArray *notes, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, (gpointer)path);
    g_autoptr(GPtrArray) files = sim_list_traces(paths, notes, error);
    if (files != NULL && sim_trace_format_of(files->pdata[0]) == &sim_format_chakra) {
        (void)sim_refuse(error,
                         "%s: a Chakra trace is a graph, with no timeline; make one with run "
                         "--trace OUT, and compare that",
                         path);
        return NULL;
    }
    SimProfiles *set = files != NULL ? sim_profiles_load(files, step, notes, error) : NULL;
    if (set != NULL && sim_profiles_at(set, 0)->n_steps > 1)
        sim_note(
            notes,
            "%s: its figures are the means of %u steps of the profiler; choose one with --step N",
            path, sim_profiles_at(set, 0)->n_steps);
    return set;
}

cJSON *sim_compare_profiles(const SimComparisonRequest *request, GError **error)
{
    const char *const *paths = request->paths;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(SimProfiles) a = load(paths[0], request->step, notes, error);
    g_autoptr(SimProfiles) b = a != NULL ? load(paths[1], request->step, notes, error) : NULL;
    if (b == NULL)
        return NULL;
    gboolean swaps = !a->is_simulated && b->is_simulated;
    SimProfiles *sides[] = {swaps ? b : a, swaps ? a : b};
    SimSide first = {paths[swaps], !sides[0]->is_simulated, sides[0]->n_ranks};
    SimSide second = {paths[!swaps], !sides[1]->is_simulated, sides[1]->n_ranks};
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(cJSON) root = sim_start_comparison(first, second, error);
    if (root == NULL || !list_ranks(root, sides, ranks, error))
        return NULL;
    add_summaries(root, sides, ranks);
    sim_note(notes, "real kernels are classed by their names; unknown ones count "
                    "as pointwise");
    sim_result_add_notes(root, notes);
    if (request->draws_timeline)
        cJSON_AddItemToObject(root, "timeline",
                              sim_picture_profiles(sides, sim_json_member(root, "labels"), ranks));
    return g_steal_pointer(&root);
}
