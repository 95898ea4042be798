/* The file carries a checksum, which finds a damaged copy. Workers trust the shapes of kernels. */
#include "trace/schedule_file.h"

#include <string.h>

#include "core/check.h"
#include "core/error.h"
#include "core/io/files_read.h"
#include "core/io/output.h"
#include "trace/schedule_ranges.h"

#define FORMAT_NAME "shardsim schedule "
#define FORMAT_LINE_START FORMAT_NAME "1 "

#define SLOT "(suuub)"
#define BUFFER "(suuxuu)"
#define KERNEL "(uubxxxxxxxxxxd)"
#define OP "(suuuuuuuu" KERNEL "a(ux)a(uuii)x)"
#define PROGRAM "(sasa" SLOT "a" BUFFER "a" OP "a(uuii)u)"
#define SCHEDULE "(a" PROGRAM "aua(uu)a(uu)asud)"

static GVariant *pack_list(const char *type, gconstpointer items, gsize n_items, gsize item_bytes)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE(type), items, n_items, item_bytes);
}

static GVariant *pack_array(const char *type, GArray *array)
{
    return pack_list(type, array->data, array->len, g_array_get_element_size(array));
}

static GVariant *pack_strings(const GPtrArray *strings)
{
    return g_variant_new_strv((const char *const *)strings->pdata, strings->len);
}

static GVariant *pack_op(const SimOp *op)
{
    const SimKernel *kernel = &op->kernel;
    gint64 extents[SIM_MAX_KERNEL_EXTENTS] = {0};
    memcpy(extents, kernel->extents, sim_kernel_n_extents(kernel) * sizeof *extents);
    GVariantBuilder messages = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ux)"));
    for (guint i = 0; i < op->n_messages; i++)
        g_variant_builder_add(&messages, "(ux)", op->messages[i].slot, op->messages[i].size_bytes);

    return g_variant_new(
        "(suuuuuuuu" KERNEL "@a(ux)@a(uuii)x)", op->name, op->kind, op->stream, op->wait_streams,
        op->wait_event, op->signal_event, op->phase, op->collective, op->resource, kernel->function,
        kernel->dtype, kernel->is_backward, kernel->traffic_bytes, extents[0], extents[1],
        extents[2], extents[3], extents[4], extents[5], extents[6], extents[7], extents[8],
        op->measured_s, g_variant_builder_end(&messages),
        pack_list("(uuii)", op->uses, op->n_uses, sizeof *op->uses), op->own_bytes);
}

static GVariant *pack_program(const SimProgram *program)
{
    GVariantBuilder slots = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" SLOT));
    for (guint i = 0; i < program->slots->len; i++) {
        const SimSlot *slot = sim_program_slot(program, i);
        g_variant_builder_add(&slots, SLOT, slot->axis, slot->role, slot->group_size, slot->stream,
                              slot->links_stages);
    }
    GVariantBuilder buffers = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" BUFFER));
    for (guint i = 0; i < program->buffers->len; i++) {
        const SimBuffer *buffer = sim_program_buffer(program, i);
        g_variant_builder_add(&buffers, BUFFER, buffer->name, buffer->kind, buffer->scope,
                              buffer->size_bytes, buffer->dtype, buffer->tier);
    }
    GVariantBuilder ops = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" OP));
    for (guint i = 0; i < program->ops->len; i++)
        g_variant_builder_add_value(&ops, pack_op(sim_program_op(program, i)));

    return g_variant_new("(s@asa" SLOT "a" BUFFER "a" OP "@a(uuii)u)", program->name,
                         pack_strings(program->streams), &slots, &buffers, &ops,
                         pack_array("(uuii)", program->calls), program->n_events);
}

/* Files are little-endian. Takes over @value. */
static GVariant *swap_if_big_endian(GVariant *value)
{
    g_autoptr(GVariant) owned = g_variant_ref_sink(value);
    return G_BYTE_ORDER == G_BIG_ENDIAN ? g_variant_byteswap(owned) : g_steal_pointer(&owned);
}

gboolean sim_schedule_save(const SimSchedule *schedule, const char *path, GError **error)
{
    g_autoptr(SimOutput) output = sim_output_open(path, error);
    if (output == NULL)
        return FALSE;
    GVariantBuilder programs = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" PROGRAM));
    for (guint i = 0; i < schedule->programs->len; i++)
        g_variant_builder_add_value(&programs, pack_program(schedule->programs->pdata[i]));
    g_autoptr(GVariant) packed = swap_if_big_endian(g_variant_new(
        "(a" PROGRAM "@au@a(uu)@a(uu)@asud)", &programs,
        pack_list("u", schedule->program_of_rank, schedule->n_ranks, sizeof(guint)),
        pack_array("(uu)", schedule->communicators), pack_array("(uu)", schedule->members),
        pack_strings(schedule->unit_names), schedule->precision, schedule->launch_s));

    g_autofree char *checksum = g_compute_checksum_for_data(
        G_CHECKSUM_SHA256, g_variant_get_data(packed), g_variant_get_size(packed));
    sim_output_printf(output, FORMAT_LINE_START "%s\n", checksum);
    sim_output_write(output, g_variant_get_data(packed), g_variant_get_size(packed));
    return sim_output_commit(output, error);
}

static void unpack_array(GVariant *parent, gsize index, GArray *array)
{
    g_autoptr(GVariant) list = g_variant_get_child_value(parent, index);
    gsize n_items = 0;
    gconstpointer items =
        g_variant_get_fixed_array(list, &n_items, g_array_get_element_size(array));
    g_array_append_vals(array, items, (guint)n_items);
}

static void for_each_child(GVariant *parent, gsize index, void (*unpack)(GVariant *, gpointer),
                           gpointer target)
{
    g_autoptr(GVariant) list = g_variant_get_child_value(parent, index);
    for (gsize i = 0; i < g_variant_n_children(list); i++) {
        g_autoptr(GVariant) item = g_variant_get_child_value(list, i);
        unpack(item, target);
    }
}

static void unpack_stream(GVariant *packed, gpointer program)
{
    if (((SimProgram *)program)->streams->len < SIM_MAX_STREAMS)
        sim_program_add_stream(program, g_variant_get_string(packed, NULL));
}

static void unpack_slot(GVariant *packed, gpointer program)
{
    SimSlot slot = {0};
    g_variant_get(packed, "(&suuub)", &slot.axis, &slot.role, &slot.group_size, &slot.stream,
                  &slot.links_stages);
    sim_program_add_slot(program, slot);
}

static void unpack_buffer(GVariant *packed, gpointer program)
{
    SimBuffer buffer = {0};
    g_variant_get(packed, "(&suuxuu)", &buffer.name, &buffer.kind, &buffer.scope,
                  &buffer.size_bytes, &buffer.dtype, &buffer.tier);
    buffer.name = g_intern_string(buffer.name);
    sim_program_add_buffer(program, buffer);
}

static void unpack_message(GVariant *packed, gpointer messages)
{
    SimMessage message = {0};
    g_variant_get(packed, "(ux)", &message.slot, &message.size_bytes);
    g_array_append_val(messages, message);
}

static void unpack_op(GVariant *packed, gpointer program)
{
    SimOp op = {0};
    SimKernel *kernel = &op.kernel;
    gint64 *extents = kernel->extents;
    gboolean is_backward = FALSE;
    g_variant_get(packed, "(&suuuuuuuu" KERNEL "**x)", &op.name, &op.kind, &op.stream,
                  &op.wait_streams, &op.wait_event, &op.signal_event, &op.phase, &op.collective,
                  &op.resource, &kernel->function, &kernel->dtype, &is_backward,
                  &kernel->traffic_bytes, &extents[0], &extents[1], &extents[2], &extents[3],
                  &extents[4], &extents[5], &extents[6], &extents[7], &extents[8], &op.measured_s,
                  NULL, NULL, &op.own_bytes);
    g_autoptr(GArray) messages = g_array_new(FALSE, FALSE, sizeof(SimMessage));
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(SimBufferUse));
    for_each_child(packed, 10, unpack_message, messages);
    unpack_array(packed, 11, uses);

    kernel->is_backward = is_backward;
    op.name = g_intern_string(op.name);
    op.messages = (const SimMessage *)messages->data;
    op.n_messages = messages->len;
    op.uses = (const SimBufferUse *)uses->data;
    op.n_uses = uses->len;
    sim_program_store(program, &op);
}

static void unpack_program(GVariant *packed, gpointer programs)
{
    const char *name = NULL;
    g_variant_get_child(packed, 0, "&s", &name);
    SimProgram *program = sim_program_new(name);
    for_each_child(packed, 1, unpack_stream, program);
    for_each_child(packed, 2, unpack_slot, program);
    for_each_child(packed, 3, unpack_buffer, program);
    for_each_child(packed, 4, unpack_op, program);
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(SimCall));
    unpack_array(packed, 5, calls);
    for (guint i = 0; i < calls->len; i++)
        sim_program_call(program, g_array_index(calls, SimCall, i));
    g_variant_get_child(packed, 6, "u", &program->n_events);
    g_ptr_array_add(programs, program);
}

static void unpack_name(GVariant *packed, gpointer names)
{
    g_ptr_array_add(names, g_variant_dup_string(packed, NULL));
}

static SimSchedule *unpack_schedule(GVariant *packed)
{
    g_autoptr(GArray) programs_of_ranks = g_array_new(FALSE, FALSE, sizeof(guint));
    unpack_array(packed, 1, programs_of_ranks);
    SimSchedule *schedule = sim_schedule_new(programs_of_ranks->len);
    for (guint rank = 0; rank < schedule->n_ranks; rank++)
        schedule->program_of_rank[rank] = g_array_index(programs_of_ranks, guint, rank);
    for_each_child(packed, 0, unpack_program, schedule->programs);
    unpack_array(packed, 2, schedule->communicators);
    unpack_array(packed, 3, schedule->members);
    for_each_child(packed, 4, unpack_name, schedule->unit_names);
    g_variant_get_child(packed, 5, "u", &schedule->precision);
    g_variant_get_child(packed, 6, "d", &schedule->launch_s);
    return schedule;
}

/* The bytes after the first line, if they are what that line says. */
static GBytes *read_body(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize length = 0;
    const char *fault = "cannot be read";
    sim_files_read_add(path);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        g_file_get_contents(path, &text, &length, NULL))
        fault = !g_str_has_prefix(text, FORMAT_NAME) ? "is not a schedule file"
                : !g_str_has_prefix(text, FORMAT_LINE_START)
                    ? "is in a later format than this worker reads"
                    : "is damaged or cut short";
    const char *line_end =
        text != NULL && g_str_has_prefix(text, FORMAT_LINE_START) ? strchr(text, '\n') : NULL;
    if (line_end != NULL) {
        g_autoptr(GBytes) body = g_bytes_new(line_end + 1, length - (gsize)(line_end + 1 - text));
        g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, body);
        if (g_str_has_prefix(text + strlen(FORMAT_LINE_START), checksum))
            return g_steal_pointer(&body);
    }
    (void)sim_refuse(error, "%s: %s; write one with `shardsim replay FILE --write-schedule OUT`",
                     path, fault);
    return NULL;
}

SimSchedule *sim_schedule_load(const char *path, GError **error)
{
    g_autoptr(GBytes) body = read_body(path, error);
    if (body == NULL)
        return NULL;
    g_autoptr(GVariant) packed =
        swap_if_big_endian(g_variant_new_from_bytes(G_VARIANT_TYPE(SCHEDULE), body, FALSE));
    g_autoptr(SimSchedule) schedule = unpack_schedule(packed);
    g_autoptr(GError) cause = NULL;
    if (sim_schedule_is_in_range(schedule) && sim_schedule_check(schedule, &cause))
        return g_steal_pointer(&schedule);
    (void)sim_refuse(error, "%s: %s; write it again with `shardsim replay --write-schedule`", path,
                     cause != NULL ? cause->message : "it refers to what it does not have");
    return NULL;
}
