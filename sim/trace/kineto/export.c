/* Holistic Trace Analysis finds the rank by the first match of "rank": and a space, tells
 * communication by a name that begins with nccl and has Kernel in it, and needs no launches while
 * there is one ProfilerStep. "family" and "after", the operations awaited, are our own arguments.
 */
#include "trace/kineto/export.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

#include "core/error.h"
#include "core/integers.h"
#include "core/io/output.h"
#include "core/io/own_files.h"
#include "core/units.h"
#include "trace/import.h"
#include "trace/process_groups.h"

enum { FIRST_STREAM_ID = 7, MAX_LISTED_RANKS = 30 }; /* as in the profiler's own files */

static const double max_events = 2e7;

static const char *const kernel_names[SIM_N_COLLECTIVES] = {
    "AllReduce", "AllGather", "ReduceScatter", "SendRecv", "Broadcast", "Reduce", "SendRecv",
};
static const char *const collective_names[SIM_N_COLLECTIVES] = {
    "allreduce", "_allgather_base", "_reduce_scatter_base", "all_to_all", "broadcast", "reduce",
    "send",
};

/* For each stream, one past the position of the last written operation that is known to be done. */
typedef struct {
    guint of[SIM_MAX_STREAMS];
} Done;

typedef struct {
    const SimSchedule *schedule;
    const SimTimeline *timeline;
    const GArray *ranks; /* NULL for all */
    GPtrArray *memberships;
} Export;

static void add_quoted(GString *text, const char *prefix, const char *value)
{
    g_autofree char *quoted = sim_json_print_text(value);
    g_string_append(g_string_append(text, prefix), quoted);
}

static void add_members(GString *text, const SimMember *members, guint n_members)
{
    gboolean is_long = n_members > MAX_LISTED_RANKS;
    for (guint i = 1; is_long && i < n_members; i++)
        is_long = members[i].rank > members[i - 1].rank &&
                  members[i].rank - members[i - 1].rank == members[1].rank - members[0].rank;
    for (guint i = 0; i < (is_long ? 3 : n_members); i++)
        g_string_append_printf(text, "%s%u", i > 0 ? ", " : "", members[i].rank);
    if (is_long)
        g_string_append_printf(text, ", ..., %u", members[n_members - 1].rank);
}

static void add_collective(GString *text, const Export *export, guint rank, const SimOp *op)
{
    const SimSlot *slot =
        sim_program_slot(sim_schedule_program(export->schedule, rank), op->messages->slot);
    const SimMembership *memberships = export->memberships->pdata[rank];
    guint communicator = memberships[op->messages->slot].communicator;
    guint n_members = 0;
    const SimMember *members = sim_schedule_members(export->schedule, communicator, &n_members);
    gint64 size_bytes = op->own_bytes > 0 ? op->own_bytes : op->messages->size_bytes;
    gint64 part_bytes = sim_divide_up(size_bytes, n_members);
    g_string_append_printf(
        text,
        ", \"Collective name\": \"%s\", \"In msg nelems\": %" PRId64
        ", \"Out msg nelems\": %" PRId64
        ", \"dtype\": \"Byte\", \"Group size\": %u, \"Process Group Name\": \"%u\"",
        slot->role == SIM_SLOT_GROUP ? collective_names[op->collective]
                                     : sim_message_name(op, slot),
        op->collective == SIM_ALL_GATHER ? part_bytes : size_bytes,
        op->collective == SIM_REDUCE_SCATTER ? part_bytes : size_bytes, n_members, communicator);
    add_quoted(text, ", \"Process Group Description\": ", slot->axis);
    add_members(g_string_append(text, ", \"Process Group Ranks\": \"["), members, n_members);
    g_string_append(text, "]\"");
}

static gboolean is_on_device(const SimOp *op)
{
    return sim_op_is_launched(op) &&
           (op->kind != SIM_OP_OFFLOAD || op->resource <= SIM_HOST_LINK_IN);
}

/* The part of an operation's event that is the same at every call, up to the middle of its args. */
static char *describe_op(const Export *export, guint rank, const SimOp *op)
{
    GString *text = g_string_new("");
    if (op->n_messages > 0)
        g_string_printf(
            text, "\"cat\": \"kernel\", \"name\": \"ncclDevKernel_%s\"",
            kernel_names[op->kind == SIM_OP_COLLECTIVE ? op->collective : SIM_SENDRECV]);
    else if (op->kind == SIM_OP_OFFLOAD && is_on_device(op))
        g_string_printf(text, "\"cat\": \"gpu_memcpy\", \"name\": \"Memcpy %s\"",
                        op->resource == SIM_HOST_LINK_OUT ? "DtoH (Device -> Pinned)"
                                                          : "HtoD (Pinned -> Device)");
    else
        add_quoted(text,
                   op->kind == SIM_OP_KERNEL ? "\"cat\": \"kernel\", \"name\": "
                                             : "\"cat\": \"cpu_op\", \"name\": ",
                   op->name);
    g_string_append_printf(text, ", \"pid\": %d, \"tid\": %u, \"args\": {\"phase\": \"%s\"",
                           is_on_device(op) ? 0 : 1, FIRST_STREAM_ID + op->stream,
                           sim_phase_names[op->phase]);
    if (is_on_device(op))
        g_string_append_printf(text, ", \"device\": 0, \"stream\": %u",
                               FIRST_STREAM_ID + op->stream);
    if (op->kind == SIM_OP_KERNEL)
        g_string_append_printf(text, ", \"family\": \"%s\"",
                               sim_kernel_family_names[sim_kernel_family(&op->kernel)]);
    else
        add_quoted(text, ", \"operation\": ", op->name);
    if (op->n_messages > 0)
        add_collective(text, export, rank, op);
    return g_string_free(text, FALSE);
}

/* Both ends are rounded before subtracting, or neighbours could overlap. */
static void add_span(GString *text, SimSpan span)
{
    gint64 start_ns = llround(span.start_s * 1e9);
    gint64 time_ns = llround(span.end_s * 1e9) - start_ns;
    g_string_append_printf(
        text, ",\n{\"ph\": \"X\", \"ts\": %" PRId64 ".%03d, \"dur\": %" PRId64 ".%03d, ",
        start_ns / 1000, (int)(start_ns % 1000), time_ns / 1000, (int)(time_ns % 1000));
}

static void merge(Done *done, const Done *other, guint n_streams)
{
    for (guint stream = 0; stream < n_streams; stream++)
        done->of[stream] = MAX(done->of[stream], other->of[stream]);
}

static void add_awaited(GString *text, const Done *done, const Done *known, guint n_streams)
{
    guint n_listed = 0;
    for (guint stream = 0; stream < n_streams; stream++) {
        if (done->of[stream] > known->of[stream])
            g_string_append_printf(text, "%s%u", n_listed++ > 0 ? ", " : ", \"after\": [",
                                   done->of[stream]);
    }
    g_string_append(text, n_listed > 0 ? "]}}" : "}}");
}

/* Waits pass through markers and the host, which are not written, to the next operation that is. */
static void write_ops(SimOutput *output, const Export *export, guint rank)
{
    const SimProgram *program = sim_schedule_program(export->schedule, rank);
    const SimSpan *spans = export->timeline->lanes[export->timeline->lane_of_rank[rank]].spans;
    guint n_streams = program->streams->len;
    g_autoptr(GPtrArray) descriptions = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < program->ops->len; i++) {
        const SimOp *op = sim_program_op(program, i);
        g_ptr_array_add(descriptions,
                        sim_op_is_launched(op) ? describe_op(export, rank, op) : NULL);
    }
    g_autofree Done *at_event = g_new0(Done, program->n_events + 1);
    Done on_stream[SIM_MAX_STREAMS] = {0};
    Done written[SIM_MAX_STREAMS] = {0};
    Done on_host = {0};
    g_autoptr(GString) text = g_string_new("");
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        const SimOp *op = at.op;
        Done *done = &on_stream[op->stream];
        merge(done, &on_host, n_streams);
        merge(done, &at_event[op->wait_event], n_streams);
        for (guint stream = 0; stream < n_streams; stream++) {
            if (op->wait_streams & SIM_STREAM_BIT(stream))
                merge(done, &on_stream[stream], n_streams);
        }
        if (sim_op_is_launched(op)) {
            add_span(g_string_truncate(text, 0), spans[at.n_visited - 1]);
            g_string_append_printf(g_string_append(text, descriptions->pdata[at.op_index]),
                                   ", \"correlation\": %u", at.n_visited);
            add_awaited(text, done, &written[op->stream], n_streams);
            sim_output_write(output, text->str, text->len);
        }
        if (is_on_device(op)) {
            done->of[op->stream] = at.n_visited;
            written[op->stream] = *done;
        }
        if (op->signal_event != SIM_NO_EVENT)
            at_event[op->signal_event] = *done;
        if (op->kind == SIM_OP_HOST_WAIT)
            on_host = *done;
    }
}

static void write_header(SimOutput *output, const Export *export, guint rank)
{
    const SimProgram *program = sim_schedule_program(export->schedule, rank);
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text,
                    "{\"schemaVersion\": 1,\n\"distributedInfo\": {\"backend\": \"nccl\", "
                    "\"rank\": %u, \"world_size\": %u},\n"
                    "\"shardsim\": {\"measured\": %s, \"step_s\": %s},\n\"traceEvents\": [\n"
                    "{\"ph\": \"M\", \"name\": \"process_name\", \"pid\": 0, \"tid\": 0, \"args\": "
                    "{\"name\": \"device of rank %u\"}}",
                    rank, export->schedule->n_ranks,
                    export->timeline->is_measured ? "true" : "false",
                    sim_format_exact(export->timeline->step_s).text, rank);
    for (guint stream = 0; stream < program->streams->len; stream++) {
        g_string_append_printf(
            text, ",\n{\"ph\": \"M\", \"name\": \"thread_name\", \"pid\": 0, \"tid\": %u",
            FIRST_STREAM_ID + stream);
        add_quoted(text, ", \"args\": {\"name\": ", program->streams->pdata[stream]);
        g_string_append(text, "}}");
    }
    add_span(text, (SimSpan){0, export->timeline->step_s});
    g_string_append(text, "\"cat\": \"user_annotation\", \"name\": \"ProfilerStep#0\", \"pid\": 1, "
                          "\"tid\": 1, \"args\": {}}");
    sim_output_write(output, text->str, text->len);
}

static guint rank_at(const GArray *ranks, guint index)
{
    return ranks != NULL ? g_array_index(ranks, guint, index) : index;
}

static void write_rank(SimOutput *output, guint index, gpointer data)
{
    const Export *export = data;
    write_header(output, export, rank_at(export->ranks, index));
    write_ops(output, export, rank_at(export->ranks, index));
    sim_output_printf(output, "\n]}\n");
}

/* Tools read a folder of profiles as one run. */
static gboolean check_holds_no_profile(const char *folder, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (sim_trace_format_of(path) == &sim_format_kineto && sim_file_is_users_own(path))
            return sim_refuse(
                error,
                "--kineto: %s is a profile that is not as shardsim wrote it, and would be "
                "mixed with simulated ones; name another folder",
                path);
    }
    return TRUE;
}

gboolean sim_write_kineto(const char *folder, const SimSchedule *schedule,
                          const SimTimeline *timeline, const GArray *ranks, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    double n_events = 0;
    for (guint i = 0; i < (ranks != NULL ? ranks->len : schedule->n_ranks); i++) {
        n_events += (double)sim_schedule_program(schedule, rank_at(ranks, i))->length;
        g_ptr_array_add(paths, g_strdup_printf("%s/rank%u.json", folder, rank_at(ranks, i)));
    }
    if (n_events > max_events)
        return sim_refuse(error,
                          "--kineto: the files would have %s operations, about %s; name fewer "
                          "ranks with --trace-ranks",
                          sim_format_count(n_events).text, sim_format_bytes(200 * n_events).text);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return sim_refuse(error, "--kineto: \"%s\": %s; name a folder that can be written", folder,
                          g_strerror(errno));
    if (!check_holds_no_profile(folder, error))
        return FALSE;
    g_autoptr(GPtrArray) memberships = sim_list_memberships(schedule);
    return sim_output_write_all(paths, write_rank,
                                &(Export){schedule, timeline, ranks, memberships}, error);
}
