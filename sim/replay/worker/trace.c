/* Turns the spans that the ranks measured in one step into a trace for Perfetto and `compare`. */
#include "replay/worker/worker.h"
#include "trace/perfetto/perfetto.h"

/* The spans of the operations of @member's rank that have a message on its slot, one for each. */
static GArray *list_message_spans(const SimSchedule *schedule, const SimTimeline *timeline,
                                  SimMember member)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(SimSpan));
    for (SimCursor at = {.program = sim_schedule_program(schedule, member.rank)};
         sim_cursor_next(&at);) {
        for (guint i = 0; i < at.op->n_messages; i++) {
            if (at.op->messages[i].slot == member.slot)
                g_array_append_val(spans, timeline->lanes[member.rank].spans[at.n_visited - 1]);
        }
    }
    return spans;
}

/* A message is on its way from the start of its send to the end of its receive. */
static void add_arrivals(const SimSchedule *schedule, SimTimeline *timeline)
{
    for (guint communicator = 0; communicator < schedule->communicators->len; communicator++) {
        guint n_members = 0;
        const SimMember *members = sim_schedule_members(schedule, communicator, &n_members);
        if (sim_program_slot(sim_schedule_program(schedule, members->rank), members->slot)->role !=
            SIM_SLOT_SEND)
            continue;
        g_autoptr(GArray) sends = list_message_spans(schedule, timeline, members[0]);
        g_autoptr(GArray) receives = list_message_spans(schedule, timeline, members[1]);
        for (guint i = 0; i < sends->len; i++) {
            SimArrival arrival = {members[1].slot,
                                  {g_array_index(sends, SimSpan, i).start_s,
                                   g_array_index(receives, SimSpan, i).end_s}};
            g_array_append_val(timeline->lanes[members[1].rank].arrivals, arrival);
        }
    }
}

void sim_worker_write_trace(const SimWorker *worker, const cJSON *result, GPtrArray *spans,
                            GError **error)
{
    guint n_ranks = worker->schedule->n_ranks;
    g_autoptr(SimTimeline) timeline = g_new(SimTimeline, 1);
    *timeline = (SimTimeline){TRUE, sim_json_number(result, "step_s", 0), n_ranks,
                              g_new0(SimLane, n_ranks), g_new(guint, n_ranks)};
    const cJSON *measured = sim_json_member(result, "ranks")->child;
    for (guint rank = 0; rank < n_ranks; rank++, measured = measured->next) {
        timeline->lane_of_rank[rank] = rank;
        timeline->lanes[rank] =
            (SimLane){rank, 1, .peak_bytes = sim_json_number(measured, "peak_bytes", 0),
                      .spans = g_steal_pointer(&spans->pdata[rank]),
                      .arrivals = g_array_new(FALSE, FALSE, sizeof(SimArrival))};
    }
    add_arrivals(worker->schedule, timeline);

    g_autoptr(SimOutput) output = sim_output_open(worker->options.trace_path, error);
    if (output == NULL)
        return;
    sim_write_perfetto(output, worker->schedule, timeline, NULL);
    sim_output_commit(output, error);
}
