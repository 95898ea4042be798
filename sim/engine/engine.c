#include "engine/engine.h"

#include "core/error.h"
#include "engine/loop.h"
#include "simgrid/child.h"

static const double max_recorded_spans = 1e8;

typedef struct {
    const SimSchedule *schedule;
    const SimPlatform *platform;
    const SimFold *fold;
    SimTimeline *timeline;
} Run;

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

static gboolean exchange(SimChild *peer, gboolean sends, gpointer data, gsize size_bytes)
{
    return sends ? sim_child_send(peer, data, size_bytes)
                 : sim_child_receive(peer, data, size_bytes);
}

/* Both processes have the same lanes; the child sends their contents and the parent receives them.
 */
static gboolean exchange_timeline(SimChild *peer, gboolean sends, const Run *run)
{
    gboolean is_intact = exchange(peer, sends, &run->timeline->step_s, sizeof(double));
    for (guint i = 0; is_intact && i < run->timeline->n_lanes; i++) {
        SimLane *lane = &run->timeline->lanes[i];
        const SimProgram *program = sim_schedule_program(run->schedule, lane->rank);
        is_intact =
            exchange(peer, sends, &lane->times, offsetof(SimLaneTimes, exposed_s)) &&
            exchange(peer, sends, lane->times.exposed_s, program->slots->len * sizeof(double));
        if (is_intact && lane->spans != NULL)
            is_intact =
                exchange(peer, sends, lane->spans, program->length * sizeof(SimSpan)) &&
                (sends ? sim_child_send_array : sim_child_append_array)(peer, lane->arrivals);
    }
    return is_intact;
}

static void run_in_child(SimChild *parent, gpointer data)
{
    const Run *run = data;
    if (sim_run_event_loop(run->schedule, run->platform, run->fold, run->timeline))
        exchange_timeline(parent, TRUE, run);
    else
        g_printerr("some ranks never finished\n");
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

    Run run = {schedule, platform, fold, timeline};
    g_autoptr(SimChild) child = sim_child_start(run_in_child, &run, error);
    if (child == NULL)
        return NULL;
    if (!exchange_timeline(child, FALSE, &run)) {
        g_autofree char *cause = sim_child_last_words(child);
        (void)sim_fail(error, "the simulation failed: %s", cause);
        return NULL;
    }
    return g_steal_pointer(&timeline);
}
