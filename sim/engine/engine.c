#include "engine/engine.h"

#include "core/error.h"
#include "engine/loop.h"

static const double max_recorded_spans = 1e8;

static SimTimeline *lay_out_lanes(const SimSchedule *schedule, const SimPartition *ranks)
{
    SimTimeline *timeline = g_new0(SimTimeline, 1);
    timeline->n_lanes = ranks->n_classes;
    timeline->lanes = g_new0(SimLane, ranks->n_classes);
    timeline->lane_of_rank = g_memdup2(ranks->class_of, ranks->n_items * sizeof *ranks->class_of);
    for (guint rank = 0; rank < ranks->n_items; rank++)
        timeline->lanes[ranks->class_of[rank]].n_ranks++;
    for (guint i = 0; i < ranks->n_classes; i++) {
        SimLane *lane = &timeline->lanes[i];
        lane->rank = ranks->first_of[i];
        lane->times.exposed_s =
            g_new0(double, sim_schedule_program(schedule, lane->rank)->slots->len);
    }
    return timeline;
}

static gboolean prepare_recording(const SimSchedule *schedule, SimTimeline *timeline,
                                  const GArray *ranks, GError **error)
{
    double n_spans = 0;
    for (guint i = 0; i < (ranks != NULL ? ranks->len : timeline->n_lanes); i++) {
        SimLane *lane =
            &timeline->lanes[ranks != NULL ? timeline->lane_of_rank[g_array_index(ranks, guint, i)]
                                           : i];
        guint64 length = sim_schedule_program(schedule, lane->rank)->length;
        n_spans += (double)length;
        if (n_spans > max_recorded_spans)
            return sim_refuse(error, "the trace would have over 100 million operations; name fewer "
                                     "ranks with --trace-ranks");
        if (lane->spans == NULL) {
            lane->spans = g_new0(SimSpan, length);
            lane->arrivals = g_array_new(FALSE, FALSE, sizeof(SimArrival));
        }
    }
    return TRUE;
}

static void make_free(SimFold *fold, const SimSchedule *schedule, const char *const *axes)
{
    for (guint i = 0; i < fold->classes->groups.n_classes; i++) {
        SimFoldedGroup *group = &fold->groups[i];
        SimMember member = g_array_index(group->members, SimMember, 0);
        const SimProgram *program =
            sim_schedule_program(schedule, fold->classes->ranks.first_of[member.rank]);
        group->is_free = g_strv_contains(axes, sim_program_slot(program, member.slot)->axis);
        if (group->is_free)
            group->latency_s = 0;
    }
}

SimTimeline *sim_simulate(const SimSchedule *schedule, SimPlatform *platform,
                          const SimRunOptions *options, GError **error)
{
    g_autoptr(SimFold) fold = sim_fold(schedule, platform, !options->no_fold, error);
    if (fold == NULL)
        return NULL;
    if (options->free_axes != NULL)
        make_free(fold, schedule, options->free_axes);
    g_autoptr(SimTimeline) timeline = lay_out_lanes(schedule, &fold->classes->ranks);
    if (options->records_spans &&
        !prepare_recording(schedule, timeline, options->recorded_ranks, error))
        return NULL;
    if (!sim_run_event_loop(schedule, platform, fold, timeline, error))
        return NULL;
    return g_steal_pointer(&timeline);
}
