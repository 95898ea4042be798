#include "trace/perfetto/recorded.h"

#include <math.h>

#include "core/error.h"
#include "trace/perfetto/perfetto.h"
#include "trace/stream.h"

static gint integer_of(const cJSON *object, const char *name)
{
    const cJSON *value = sim_json_member(object, name);
    return cJSON_IsNumber(value) ? value->valueint : SIM_NO_INDEX;
}

static void free_rank(gpointer data)
{
    SimRecordedRank *rank = data;
    g_array_unref(rank->ops);
    g_free(rank);
}

static SimRecordedRank *find_or_add_rank(SimRecording *recording, gint number)
{
    SimRecordedRank *rank = g_hash_table_lookup(recording->ranks, GINT_TO_POINTER(number));
    if (rank == NULL) {
        rank = g_new0(SimRecordedRank, 1);
        rank->ops = g_array_new(FALSE, FALSE, sizeof(SimRecordedOp));
        g_hash_table_insert(recording->ranks, GINT_TO_POINTER(number), rank);
    }
    return rank;
}

static void read_header(const char *name, const cJSON *header, gpointer data)
{
    SimRecording *recording = data;
    const cJSON *shown_as = sim_json_member(header, "shown_as");
    const cJSON *peaks = sim_json_member(header, "peak_bytes");
    if (!g_str_equal(name, "shardsim") || integer_of(header, "format") != SIM_TRACE_FORMAT ||
        !cJSON_IsArray(shown_as) || !cJSON_IsArray(peaks))
        return;
    recording->is_measured = cJSON_IsTrue(sim_json_member(header, "measured"));
    recording->precision = g_intern_string(sim_json_text_or_empty(header, "precision"));
    recording->step_s = cJSON_GetNumberValue(sim_json_member(header, "step_s"));

    const cJSON *peak = peaks->child;
    for (const cJSON *shown = shown_as->child; shown != NULL; shown = shown->next) {
        if (shown->valueint == (gint)recording->shown_as->len && peak != NULL) {
            find_or_add_rank(recording, shown->valueint)->peak_bytes = peak->valuedouble;
            peak = peak->next;
        }
        g_array_append_val(recording->shown_as, shown->valueint);
    }
}

static void read_event(cJSON *event, gpointer recording)
{
    const cJSON *args = sim_json_member(event, "args");
    const cJSON *duration = sim_json_member(event, "dur");
    if (!g_str_equal(sim_json_text_or_empty(event, "ph"), "X") ||
        !cJSON_HasObjectItem(args, "what") || !cJSON_IsNumber(duration) ||
        integer_of(event, "pid") < 1)
        return;
    SimRecordedOp op = {
        .name = g_intern_string(sim_json_text_or_empty(event, "name")),
        .kind = g_intern_string(sim_json_text_or_empty(event, "cat")),
        .what = g_intern_string(sim_json_text_or_empty(args, "what")),
        .phase = g_intern_string(sim_json_text_or_empty(args, "phase")),
        .unit = g_intern_string(sim_json_text_or_empty(args, "unit")),
        .microbatch = integer_of(args, "microbatch"),
        .start_s = sim_json_number(event, "ts", NAN) * 1e-6,
        .duration_s = duration->valuedouble * 1e-6,
    };
    g_array_append_val(find_or_add_rank(recording, integer_of(event, "pid") - 1)->ops, op);
}

SimRecording *sim_recording_load(const char *path, GError **error)
{
    g_autoptr(SimRecording) recording = g_new0(SimRecording, 1);
    recording->path = g_strdup(path);
    recording->shown_as = g_array_new(FALSE, FALSE, sizeof(gint));
    recording->ranks = g_hash_table_new_full(NULL, NULL, NULL, free_rank);
    if (!sim_trace_stream(path, &(SimTraceVisitor){read_header, read_event, recording}, error))
        return NULL;
    if (recording->shown_as->len == 0 || !(recording->step_s > 0)) {
        (void)sim_refuse(error,
                         "%s: shardsim: missing, or of a later format; only traces that run and "
                         "replay write can be compared",
                         path);
        return NULL;
    }
    return g_steal_pointer(&recording);
}

void sim_recording_free(SimRecording *recording)
{
    g_hash_table_unref(recording->ranks);
    g_array_unref(recording->shown_as);
    g_free(recording->path);
    g_free(recording);
}

const SimRecordedRank *sim_recording_rank(const SimRecording *recording, guint rank)
{
    if (rank >= recording->shown_as->len)
        return NULL;
    return g_hash_table_lookup(recording->ranks,
                               GINT_TO_POINTER(g_array_index(recording->shown_as, gint, rank)));
}

/* Returns whether @ops are the launched operations of @program. Times are whole nanoseconds, as
 * written, so that an end and the next start stay equal. */
static gboolean fill_spans(const SimProgram *program, const GArray *ops, SimSpan *spans,
                           double *end_s)
{
    guint n_taken = 0;
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        if (!sim_op_is_launched(at.op))
            continue;
        if (n_taken == ops->len)
            return FALSE;
        const SimRecordedOp *op = &g_array_index(ops, SimRecordedOp, n_taken++);
        double start_ns = rint(1e9 * op->start_s);
        double end_ns = start_ns + rint(1e9 * op->duration_s);
        if (!isfinite(end_ns))
            return FALSE;
        spans[at.n_visited - 1] = (SimSpan){1e-9 * start_ns, 1e-9 * end_ns};
        *end_s = MAX(*end_s, 1e-9 * end_ns);
    }
    return n_taken == ops->len;
}

SimTimeline *sim_read_spans(const SimSchedule *schedule, const char *path, GError **error)
{
    g_autoptr(SimRecording) recording = sim_recording_load(path, error);
    if (recording == NULL)
        return NULL;
    g_autoptr(SimTimeline) timeline = g_new(SimTimeline, 1);
    *timeline = (SimTimeline){.is_measured = TRUE,
                              .n_lanes = schedule->n_ranks,
                              .lanes = g_new0(SimLane, schedule->n_ranks),
                              .lane_of_rank = g_new(guint, schedule->n_ranks)};
    gboolean is_same_job = recording->shown_as->len == schedule->n_ranks;
    for (guint rank = 0; is_same_job && rank < schedule->n_ranks; rank++) {
        const SimProgram *program = sim_schedule_program(schedule, rank);
        SimSpan *spans = g_new0(SimSpan, program->length + 1);
        timeline->lanes[rank] = (SimLane){rank, 1, .spans = spans};
        timeline->lane_of_rank[rank] = rank;
        is_same_job = fill_spans(program, find_or_add_rank(recording, (gint)rank)->ops, spans,
                                 &timeline->step_s);
    }
    if (is_same_job)
        return g_steal_pointer(&timeline);
    (void)sim_refuse(error, "%s: is not a trace of every rank of this job; replay it again", path);
    return NULL;
}

typedef struct {
    SimOutput *output;
    guint side; /* 0 or 1 */
    const char *label;
    guint n_events;
} Merging;

/* The two sides take the even and the odd numbers. */
static void interleave(const Merging *merging, const cJSON *object, const char *name)
{
    cJSON *number = cJSON_GetObjectItemCaseSensitive(object, name);
    if (cJSON_IsNumber(number))
        cJSON_SetNumberHelper(number, 2 * number->valuedouble + merging->side);
}

static void merge_event(cJSON *event, gpointer data)
{
    Merging *merging = data;
    cJSON *args = cJSON_GetObjectItemCaseSensitive(event, "args");
    interleave(merging, event, "pid");
    interleave(merging, event, "tid");
    interleave(merging, event, "id");
    interleave(merging, args, "sort_index");
    if (g_str_equal(sim_json_text_or_empty(event, "name"), "process_name") &&
        cJSON_HasObjectItem(args, "name")) {
        g_autofree char *name =
            g_strconcat(merging->label, " ", sim_json_text_or_empty(args, "name"), NULL);
        cJSON_ReplaceItemInObject(args, "name", cJSON_CreateString(name));
    }
    g_autofree char *text = sim_json_print(event);
    sim_output_printf(merging->output, "%s\n%s", merging->n_events++ > 0 ? "," : "", text);
}

gboolean sim_write_side_by_side(SimOutput *output, const SimRecording *first,
                                const SimRecording *second, GError **error)
{
    Merging merging = {.output = output};
    sim_output_printf(output, "{\"shardsim_comparison\":{\"format\":1},\n\"traceEvents\":[");
    for (; merging.side < 2; merging.side++) {
        const SimRecording *recording = merging.side == 0 ? first : second;
        const char *source = recording->is_measured ? "measured" : "simulated";
        g_autofree char *name = g_filename_display_basename(recording->path);
        merging.label = first->is_measured != second->is_measured ? source : name;
        if (!sim_trace_stream(recording->path, &(SimTraceVisitor){NULL, merge_event, &merging},
                              error))
            return FALSE;
    }
    sim_output_printf(output, "\n]}\n");
    return TRUE;
}
