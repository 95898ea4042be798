#include "trace/perfetto/spans.h"

#include <math.h>

#include "core/error.h"
#include "trace/stream.h"

typedef struct {
    SimTimeline *timeline;
    SimCursor *cursors; /* by rank: its events are in issue order */
    gboolean is_foreign;
} Reading;

static gboolean find_launched(SimCursor *at)
{
    while (sim_cursor_next(at)) {
        if (sim_op_is_launched(at->op))
            return TRUE;
    }
    return FALSE;
}

/* In whole nanoseconds, as written, so that an end and the next start stay equal. */
static double nanoseconds(const cJSON *event, const char *name)
{
    return rint(1e3 * cJSON_GetNumberValue(sim_json_member(event, name)));
}

static void read_event(cJSON *event, gpointer data)
{
    Reading *reading = data;
    if (!cJSON_HasObjectItem(sim_json_member(event, "args"), "what"))
        return;
    SimTimeline *timeline = reading->timeline;
    double rank = cJSON_GetNumberValue(sim_json_member(event, "pid")) - 1;
    double start_ns = nanoseconds(event, "ts");
    SimSpan span = {1e-9 * start_ns, 1e-9 * (start_ns + nanoseconds(event, "dur"))};
    if (!(rank >= 0 && rank < timeline->n_lanes) || !isfinite(span.end_s) ||
        !find_launched(&reading->cursors[(guint)rank])) {
        reading->is_foreign = TRUE;
        return;
    }
    timeline->lanes[(guint)rank].spans[reading->cursors[(guint)rank].n_visited - 1] = span;
    timeline->step_s = MAX(timeline->step_s, span.end_s);
}

SimTimeline *sim_read_spans(const SimSchedule *schedule, const char *path, GError **error)
{
    g_autoptr(SimTimeline) timeline = g_new(SimTimeline, 1);
    *timeline = (SimTimeline){.is_measured = TRUE,
                              .n_lanes = schedule->n_ranks,
                              .lanes = g_new0(SimLane, schedule->n_ranks),
                              .lane_of_rank = g_new(guint, schedule->n_ranks)};
    g_autofree SimCursor *cursors = g_new0(SimCursor, schedule->n_ranks);
    for (guint rank = 0; rank < schedule->n_ranks; rank++) {
        cursors[rank].program = sim_schedule_program(schedule, rank);
        timeline->lane_of_rank[rank] = rank;
        timeline->lanes[rank] =
            (SimLane){rank, 1, .spans = g_new0(SimSpan, cursors[rank].program->length + 1)};
    }
    Reading reading = {timeline, cursors, FALSE};
    if (!sim_trace_stream(path, &(SimTraceVisitor){.on_event = read_event, .data = &reading},
                          error))
        return NULL;
    for (guint rank = 0; rank < schedule->n_ranks; rank++)
        reading.is_foreign |= find_launched(&cursors[rank]);
    if (reading.is_foreign) {
        (void)sim_refuse(error, "%s: is not a trace of every rank of this job; replay it again",
                         path);
        return NULL;
    }
    return g_steal_pointer(&timeline);
}
