#include "study/compare/profile_summary.h"

#include "core/timeline.h"

enum {
    COMPUTE = (1U << SIM_N_KERNEL_FAMILIES) - 1,
    COMMUNICATION = 1U << SIM_WORK_COMMUNICATION,
    EVERYTHING = (1U << SIM_N_WORKS) - 1,
};

static gint by_start(gconstpointer first, gconstpointer second)
{
    const SimSpan *a = first;
    const SimSpan *b = second;
    return (a->start_s > b->start_s) - (a->start_s < b->start_s);
}

/* The time during which anything runs whose SimWork has a bit in @works. */
static double busy_s(const SimProfile *profile, guint works)
{
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(SimSpan));
    for (guint i = 0; i < profile->activities->len; i++) {
        const SimActivity *activity = sim_profile_activity(profile, i);
        if (works & 1U << activity->work)
            g_array_append_vals(spans, &(SimSpan){activity->start_s, activity->end_s}, 1);
    }
    g_array_sort(spans, by_start);
    double total_s = 0;
    double reached_s = 0;
    for (guint i = 0; i < spans->len; i++) {
        SimSpan span = g_array_index(spans, SimSpan, i);
        total_s += MAX(span.end_s - MAX(span.start_s, reached_s), 0);
        reached_s = MAX(reached_s, span.end_s);
    }
    return total_s;
}

static void tally(SimTally *sum, const SimActivity *activity, double weight)
{
    sum->count += weight;
    sum->time_s += weight * (activity->end_s - activity->start_s);
}

static void add_profile(SimProfileSummary *summary, const SimProfile *profile, double span_s,
                        double share)
{
    double weight = share / profile->n_steps;
    double compute_s = busy_s(profile, COMPUTE);
    double either_s = busy_s(profile, COMPUTE | COMMUNICATION);
    double any_s = busy_s(profile, EVERYTHING);
    summary->step_s += weight * span_s;
    summary->compute_s += weight * compute_s;
    summary->exposed_communication_s += weight * MAX(either_s - compute_s, 0);
    summary->exposed_copies_s += weight * MAX(any_s - either_s, 0);
    summary->idle_s += weight * MAX(span_s - any_s, 0);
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

SimProfileSummary sim_summarise_profiles(SimProfiles *set, const GArray *ranks)
{
    double span_s = sim_profiles_rebase(set);
    g_autofree double *shares = g_new0(double, set->profiles->len);
    for (guint i = 0; i < ranks->len; i++)
        shares[sim_profiles_stand_in(set, g_array_index(ranks, guint, i))] += 1.0 / ranks->len;
    SimProfileSummary summary = {0};
    for (guint i = 0; i < set->profiles->len; i++) {
        if (shares[i] > 0)
            add_profile(&summary, sim_profiles_at(set, i), span_s, shares[i]);
    }
    return summary;
}
