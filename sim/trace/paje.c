#include "trace/paje.h"

static const char header[] =
    "# Written by shardsim\n"
    "%EventDef PajeDefineContainerType 0\n% Alias string\n% Type string\n% Name "
    "string\n%EndEventDef\n"
    "%EventDef PajeDefineStateType 1\n% Alias string\n% Type string\n% Name string\n%EndEventDef\n"
    "%EventDef PajeCreateContainer 2\n% Time date\n% Alias string\n% Type string\n% Container "
    "string\n% Name string\n%EndEventDef\n"
    "%EventDef PajePushState 3\n% Time date\n% Type string\n% Container string\n% Value "
    "string\n%EndEventDef\n"
    "%EventDef PajePopState 4\n% Time date\n% Type string\n% Container string\n%EndEventDef\n"
    "0 R 0 Rank\n0 S R Stream\n1 O S Operation\n";

typedef struct {
    double time_s;
    guint rank, stream;
    const char *name; /* of the operation that starts; NULL where one ends */
} Event;

static gint compare_events(gconstpointer first, gconstpointer second)
{
    const Event *a = first;
    const Event *b = second;
    return (a->time_s > b->time_s) - (a->time_s < b->time_s);
}

/* The format cannot escape anything. */
static void write_name(SimOutput *output, const char *name)
{
    g_autofree char *plain = g_strdelimit(g_strdup(name), "\"\r\n", ' ');
    sim_output_printf(output, " \"%s\"\n", *plain != '\0' ? plain : "-");
}

static void add_rank(SimOutput *output, const SimProgram *program, const SimSpan *spans, guint rank,
                     GArray *events)
{
    sim_output_printf(output, "2 0 r%u R 0 \"rank %u\"\n", rank, rank);
    for (guint stream = 0; stream < program->streams->len; stream++) {
        g_autofree char *name =
            g_strdup_printf("rank %u %s", rank, (const char *)program->streams->pdata[stream]);
        sim_output_printf(output, "2 0 r%us%u S r%u", rank, stream, rank);
        write_name(output, name);
    }
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        SimSpan span = spans[at.n_visited - 1];
        Event both[] = {{span.start_s, rank, at.op->stream, at.op->name},
                        {span.end_s, rank, at.op->stream, NULL}};
        g_array_append_vals(events, both, sim_op_is_launched(at.op) ? 2 : 0);
    }
}

/* Readers want events in the order of time. The sort is stable, so an operation ends before the
 * next starts. */
void sim_write_paje(SimOutput *output, const SimSchedule *schedule, const SimTimeline *timeline,
                    const GArray *ranks)
{
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(Event));
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    sim_output_write(output, header, sizeof header - 1);
    for (guint i = 0; i < (ranks != NULL ? ranks->len : timeline->n_lanes); i++) {
        guint rank = ranks != NULL ? g_array_index(ranks, guint, i) : timeline->lanes[i].rank;
        if (g_hash_table_add(written, GUINT_TO_POINTER(rank)))
            add_rank(output, sim_schedule_program(schedule, rank),
                     timeline->lanes[timeline->lane_of_rank[rank]].spans, rank, events);
    }
    g_array_sort(events, compare_events);
    for (guint i = 0; i < events->len; i++) {
        const Event *event = &g_array_index(events, Event, i);
        char time[G_ASCII_DTOSTR_BUF_SIZE];
        sim_output_printf(output, "%d %s O r%us%u%s", event->name != NULL ? 3 : 4,
                          g_ascii_formatd(time, sizeof time, "%.9f", event->time_s), event->rank,
                          event->stream, event->name != NULL ? "" : "\n");
        if (event->name != NULL)
            write_name(output, event->name);
    }
}
