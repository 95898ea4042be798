/* A rank is a process and a stream is a thread. Events are streamed, as there can be millions. */
#include "trace/perfetto/perfetto.h"

#include <math.h>

#include "core/io/json.h"
#include "core/units.h"
#include "plan/memory.h"
#include "trace/perfetto/passes.h"

enum { PASS_TRACK = 0, FIRST_STREAM_TRACK = 1, FLUSH_BYTES = 1 << 16 };

typedef struct {
    SimOutput *output;
    GString *text;
    const SimSchedule *schedule;
    const SimTimeline *timeline;
    gboolean *is_shown;   /* by rank */
    gint *shown_in_lane;  /* a shown rank of each lane, or -1 */
    GPtrArray *unit_args; /* by unit, as JSON */
    guint n_events, n_arrows;
} Writer;

static void append_number(GString *text, const char *prefix, guint64 value)
{
    char digits[24];
    char *start = digits + sizeof digits;
    do {
        *--start = (char)('0' + value % 10);
    } while ((value /= 10) > 0);
    g_string_append_len(g_string_append(text, prefix), start, digits + sizeof digits - start);
}

static void append_microseconds(GString *text, const char *prefix, guint64 time_ns)
{
    append_number(text, prefix, time_ns / 1000);
    gsize point = text->len;
    append_number(text, "", 1000 + time_ns % 1000);
    text->str[point] = '.';
}

/* Both ends of a slice are rounded before subtracting, or neighbours could overlap. */
static guint64 to_ns(double time_s)
{
    return (guint64)llround(time_s * 1e9);
}

/* Perfetto keeps process 0 for the kernel. */
static void begin_event(Writer *writer, char phase, guint rank, guint track)
{
    GString *text = writer->text;
    if (text->len > FLUSH_BYTES) {
        sim_output_write(writer->output, text->str, text->len);
        g_string_truncate(text, 0);
    }
    g_string_append_c(
        g_string_append(text, writer->n_events++ > 0 ? ",\n{\"ph\":\"" : "{\"ph\":\""), phase);
    append_number(text, "\",\"pid\":", rank + 1);
    append_number(text, ",\"tid\":", (guint64)(rank + 1) * SIM_TRACE_TRACKS + track);
}

static void begin_slice(Writer *writer, guint rank, guint track, SimSpan span)
{
    begin_event(writer, 'X', rank, track);
    append_microseconds(writer->text, ",\"ts\":", to_ns(span.start_s));
    append_microseconds(writer->text, ",\"dur\":", to_ns(span.end_s) - to_ns(span.start_s));
}

static void write_label(Writer *writer, const char *kind, guint rank, guint track, const char *name,
                        guint sort_index)
{
    g_autofree char *quoted = sim_json_print_text(name);
    begin_event(writer, 'M', rank, track);
    g_string_append_printf(writer->text, ",\"name\":\"%s_name\",\"args\":{\"name\":%s}}", kind,
                           quoted);
    begin_event(writer, 'M', rank, track);
    g_string_append_printf(writer->text,
                           ",\"name\":\"%s_sort_index\",\"args\":{\"sort_index\":%u}}", kind,
                           sort_index);
}

static void write_labels(Writer *writer, guint rank, const SimProgram *program, const SimLane *lane)
{
    g_autoptr(GString) name = g_string_new("");
    g_string_printf(name, "rank %u: %s", rank, program->name);
    if (lane->n_ranks > 1)
        g_string_append_printf(name, ", one of %u alike", lane->n_ranks);
    write_label(writer, "process", rank, PASS_TRACK, name->str, rank);
    write_label(writer, "thread", rank, PASS_TRACK, "passes", PASS_TRACK);
    for (guint stream = 0; stream < program->streams->len; stream++)
        write_label(writer, "thread", rank, FIRST_STREAM_TRACK + stream,
                    program->streams->pdata[stream], FIRST_STREAM_TRACK + stream);
}

/* The part of an operation's event that is the same at every call, up to the middle of its args. */
static char *describe_op(const SimProgram *program, const SimOp *op)
{
    g_autofree char *name = sim_json_print_text(op->name);
    g_autofree char *detail = sim_op_describe(program, op);
    g_autofree char *quoted_detail = sim_json_print_text(detail);
    const char *category = op->kind == SIM_OP_KERNEL
                               ? sim_kernel_family_names[sim_kernel_family(&op->kernel)]
                               : sim_op_kind_names[op->kind];
    return g_strdup_printf(",\"name\":%s,\"cat\":\"%s\",\"args\":{\"what\":%s,\"phase\":\"%s\"",
                           name, category, quoted_detail, sim_phase_names[op->phase]);
}

static void write_ops(Writer *writer, guint rank, const SimProgram *program, const SimLane *lane)
{
    g_autoptr(GPtrArray) descriptions = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < program->ops->len; i++)
        g_ptr_array_add(descriptions, describe_op(program, sim_program_op(program, i)));

    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        if (!sim_op_is_launched(at.op))
            continue;
        begin_slice(writer, rank, FIRST_STREAM_TRACK + at.op->stream,
                    lane->spans[at.n_visited - 1]);
        g_string_append(writer->text, descriptions->pdata[at.op_index]);
        if (at.call->unit != SIM_NO_INDEX)
            g_string_append(writer->text, writer->unit_args->pdata[at.call->unit]);
        if (at.call->microbatch != SIM_NO_INDEX)
            append_number(writer->text, ",\"microbatch\":", (guint64)at.call->microbatch);
        g_string_append(writer->text, "}}");
    }
}

static void write_passes(Writer *writer, guint rank, const SimProgram *program, const SimLane *lane)
{
    g_autoptr(GArray) slices = sim_list_pass_slices(program, lane->spans);
    for (guint i = 0; i < slices->len; i++) {
        const SimPassSlice *slice = &g_array_index(slices, SimPassSlice, i);
        begin_slice(writer, rank, PASS_TRACK, slice->span);
        g_string_append_printf(writer->text, ",\"name\":\"%s\",\"cat\":\"pass\"}", slice->name);
    }
}

static void write_memory_sample(Writer *writer, guint rank, double time_s, const double *kind_bytes,
                                double *last_bytes)
{
    double total_bytes = sim_memory_total_bytes(kind_bytes);
    if (total_bytes == *last_bytes)
        return;
    *last_bytes = total_bytes;
    begin_event(writer, 'C', rank, PASS_TRACK);
    append_microseconds(writer->text, ",\"name\":\"memory\",\"ts\":", to_ns(time_s));
    append_number(writer->text, ",\"args\":{\"bytes\":", (guint64)total_bytes);
    g_string_append(writer->text, "}}");
}

/* Memory changes in issue order, as the reported peak does, and is drawn at the compute stream's
 * pace. */
static void write_memory(Writer *writer, guint rank, const SimProgram *program, const SimLane *lane)
{
    double kind_bytes[SIM_N_MEMORY_KINDS] = {0};
    double last_bytes = -1;
    double time_s = 0;
    sim_memory_add_resident(program, kind_bytes);
    write_memory_sample(writer, rank, time_s, kind_bytes, &last_bytes);

    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        const SimSpan *span = &lane->spans[at.n_visited - 1];
        gboolean sets_pace = at.op->stream == SIM_STREAM_COMPUTE;
        if (sim_memory_apply(program, at.op, SIM_USE_ALLOCATE, kind_bytes) ||
            at.op->kind == SIM_OP_KERNEL)
            write_memory_sample(writer, rank, sets_pace ? span->start_s : time_s, kind_bytes,
                                &last_bytes);
        sim_memory_apply(program, at.op, SIM_USE_FREE, kind_bytes);
        time_s = sets_pace ? span->end_s : time_s;
    }
    write_memory_sample(writer, rank, time_s, kind_bytes, &last_bytes);
}

static void write_rank(Writer *writer, guint rank)
{
    const SimProgram *program = sim_schedule_program(writer->schedule, rank);
    const SimLane *lane = &writer->timeline->lanes[writer->timeline->lane_of_rank[rank]];
    write_labels(writer, rank, program, lane);
    write_passes(writer, rank, program, lane);
    write_ops(writer, rank, program, lane);
    write_memory(writer, rank, program, lane);
}

static void write_arrow_end(Writer *writer, char phase, SimMember member, guint64 time_ns)
{
    const SimSlot *slot =
        sim_program_slot(sim_schedule_program(writer->schedule, member.rank), member.slot);
    begin_event(writer, phase, member.rank, FIRST_STREAM_TRACK + slot->stream);
    append_microseconds(writer->text,
                        ",\"name\":\"transfer\",\"cat\":\"transfer\",\"ts\":", time_ns);
    append_number(writer->text,
                  phase == 'f' ? ",\"bp\":\"e\",\"id\":" : ",\"id\":", writer->n_arrows);
    g_string_append_c(writer->text, '}');
}

static gint shown_as(const Writer *writer, guint rank)
{
    return writer->is_shown[rank] ? (gint)rank
                                  : writer->shown_in_lane[writer->timeline->lane_of_rank[rank]];
}

/* An arrow starts at the real sender if that is shown, and else at a shown rank of its class. */
static void write_arrows(Writer *writer, guint rank, guint slot)
{
    if (sim_program_slot(sim_schedule_program(writer->schedule, rank), slot)->role !=
        SIM_SLOT_RECEIVE)
        return;
    const SimLane *lane = &writer->timeline->lanes[writer->timeline->lane_of_rank[rank]];
    guint n_members = 0;
    SimMember sender = sim_schedule_peers(writer->schedule, rank, slot, &n_members)[0];
    gint shown = shown_as(writer, sender.rank);
    for (guint i = 0; shown >= 0 && i < lane->arrivals->len; i++) {
        const SimArrival *arrival = &g_array_index(lane->arrivals, SimArrival, i);
        if (arrival->slot != slot)
            continue;
        guint64 start_ns = to_ns(arrival->span.start_s);
        guint64 end_ns = to_ns(arrival->span.end_s);
        guint64 inset_ns = end_ns - start_ns >= 2; /* keeps both ends inside their slices */
        writer->n_arrows++;
        write_arrow_end(writer, 's', (SimMember){(guint)shown, sender.slot}, start_ns + inset_ns);
        write_arrow_end(writer, 'f', (SimMember){rank, slot}, end_ns - inset_ns);
    }
}

/* What a reader needs besides the events. "shown_as" has, for each rank, the shown rank that stands
 * for it or -1, and "peak_bytes" has an entry for each shown rank. */
static void write_header(Writer *writer)
{
    const SimSchedule *schedule = writer->schedule;
    const SimTimeline *timeline = writer->timeline;
    GString *text = writer->text;
    g_string_append_printf(text,
                           "{\"shardsim\":{\"format\":%d,\"measured\":%s,\"precision\":\"%s\","
                           "\"step_s\":%s,\"shown_as\":[",
                           SIM_TRACE_FORMAT, timeline->is_measured ? "true" : "false",
                           sim_dtype_names[schedule->precision],
                           sim_format_exact(timeline->step_s).text);
    for (guint rank = 0; rank < schedule->n_ranks; rank++)
        g_string_append_printf(text, "%s%d", rank > 0 ? "," : "", shown_as(writer, rank));

    g_string_append(text, "],\"peak_bytes\":[");
    for (guint rank = 0, n_listed = 0; rank < schedule->n_ranks; rank++) {
        if (!writer->is_shown[rank])
            continue;
        double peak_bytes =
            timeline->is_measured
                ? timeline->lanes[timeline->lane_of_rank[rank]].peak_bytes
                : sim_find_memory_peak(sim_schedule_program(schedule, rank)).peak_bytes;
        append_number(text, n_listed++ > 0 ? "," : "", (guint64)peak_bytes);
    }
    g_string_append(text, "]},\n\"traceEvents\":[\n");
}

void sim_write_perfetto(SimOutput *output, const SimSchedule *schedule, const SimTimeline *timeline,
                        const GArray *ranks)
{
    g_autoptr(GString) text = g_string_new("");
    g_autofree gboolean *is_shown = g_new0(gboolean, schedule->n_ranks);
    g_autofree gint *shown_in_lane = g_new(gint, timeline->n_lanes);
    for (guint lane = 0; lane < timeline->n_lanes; lane++)
        shown_in_lane[lane] = -1;
    for (guint i = ranks != NULL ? ranks->len : timeline->n_lanes; i-- > 0;) {
        guint rank = ranks != NULL ? g_array_index(ranks, guint, i) : timeline->lanes[i].rank;
        is_shown[rank] = TRUE;
        shown_in_lane[timeline->lane_of_rank[rank]] = (gint)rank;
    }
    g_autoptr(GPtrArray) unit_args = g_ptr_array_new_with_free_func(g_free);
    for (guint unit = 0; unit < schedule->unit_names->len; unit++) {
        g_autofree char *name = sim_json_print_text(schedule->unit_names->pdata[unit]);
        g_ptr_array_add(unit_args, g_strconcat(",\"unit\":", name, NULL));
    }

    Writer writer = {
        output, text, schedule, timeline, is_shown, shown_in_lane, .unit_args = unit_args};
    write_header(&writer);
    for (guint rank = 0; rank < schedule->n_ranks; rank++) {
        if (is_shown[rank])
            write_rank(&writer, rank);
    }
    for (guint rank = 0; rank < schedule->n_ranks; rank++) { /* an arrow's slices must come first */
        for (guint slot = 0;
             is_shown[rank] && slot < sim_schedule_program(schedule, rank)->slots->len; slot++)
            write_arrows(&writer, rank, slot);
    }
    g_string_append(text, "\n]}\n");
    sim_output_write(output, text->str, text->len);
}
