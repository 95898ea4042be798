/* The file carries a checksum, which finds a damaged copy. Each index is checked as it is read,
 * since sim_schedule_check() follows them all. Workers trust the shapes of kernels. */
#include "trace/schedule_file.h"

#include <string.h>

#include "core/error.h"
#include "core/io/files_read.h"
#include "core/io/output.h"
#include "core/job/parallelism.h"

#define FORMAT_NAME "shardsim schedule "
#define FORMAT_LINE_START FORMAT_NAME "1 "

enum { MAX_EVENTS = 1 << 24 };

/* The first extent that a matmul does not use says whether it is looped. */
enum { LOOPED_EXTENT = sizeof(SimMatmulShape) / sizeof(gint64) };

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

/* The types by their numbers in a file. */
static const SimDtype file_dtypes[SIM_N_DTYPES] = {SIM_FP32, SIM_TF32, SIM_FP16,  SIM_BF16,
                                                   SIM_FP8,  SIM_MASK, SIM_MXFP8, SIM_NVFP4};

static guint pack_dtype(SimDtype dtype)
{
    guint number = 0;
    while (file_dtypes[number] != dtype)
        number++;
    return number;
}

/* SIM_N_DTYPES for a number that is no type's. */
static SimDtype unpack_dtype(guint number)
{
    return number < SIM_N_DTYPES ? file_dtypes[number] : SIM_N_DTYPES;
}

static GVariant *pack_op(const SimOp *op)
{
    const SimKernel *kernel = &op->kernel;
    gint64 extents[SIM_MAX_KERNEL_EXTENTS] = {0};
    memcpy(extents, kernel->extents, sim_kernel_n_extents(kernel) * sizeof *extents);
    if (kernel->is_looped)
        extents[LOOPED_EXTENT] = TRUE;
    GVariantBuilder messages = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ux)"));
    for (guint i = 0; i < op->n_messages; i++)
        g_variant_builder_add(&messages, "(ux)", op->messages[i].slot, op->messages[i].size_bytes);

    return g_variant_new(
        "(suuuuuuuu" KERNEL "@a(ux)@a(uuii)x)", op->name, op->kind, op->stream, op->wait_streams,
        op->wait_event, op->signal_event, op->phase, op->collective, op->resource, kernel->function,
        pack_dtype(kernel->dtype), kernel->is_backward, kernel->traffic_bytes, extents[0],
        extents[1], extents[2], extents[3], extents[4], extents[5], extents[6], extents[7],
        extents[8], op->measured_s, g_variant_builder_end(&messages),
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
                              buffer->size_bytes, pack_dtype(buffer->dtype), buffer->tier);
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
        pack_strings(schedule->unit_names), pack_dtype(schedule->precision), schedule->launch_s));

    g_autofree char *checksum = g_compute_checksum_for_data(
        G_CHECKSUM_SHA256, g_variant_get_data(packed), g_variant_get_size(packed));
    sim_output_printf(output, FORMAT_LINE_START "%s\n", checksum);
    sim_output_write(output, g_variant_get_data(packed), g_variant_get_size(packed));
    return sim_output_commit(output, error);
}

static void unpack_array(GVariant *list, GArray *array)
{
    gsize n_items = 0;
    gconstpointer items =
        g_variant_get_fixed_array(list, &n_items, g_array_get_element_size(array));
    g_array_append_vals(array, items, (guint)n_items);
}

static gboolean has_valid_indices(const SimProgram *program, const SimOp *op)
{
    gboolean is_valid = op->kind <= SIM_OP_OFFLOAD && op->stream < program->streams->len &&
                        MAX(op->wait_event, op->signal_event) <= program->n_events &&
                        op->phase <= SIM_PHASE_WEIGHT_GRADIENT &&
                        op->collective < SIM_N_COLLECTIVES && op->resource < SIM_N_HOST_RESOURCES &&
                        op->kernel.function < SIM_N_FUNCTIONS && op->kernel.dtype < SIM_N_DTYPES;
    for (guint i = 0; i < op->n_messages; i++)
        is_valid &= op->messages[i].slot < program->slots->len && op->messages[i].size_bytes >= 0;
    for (guint i = 0; i < op->n_uses; i++)
        is_valid &= op->uses[i].buffer < program->buffers->len;
    return is_valid && (op->kind != SIM_OP_COLLECTIVE || op->n_messages == 1);
}

static gboolean unpack_op(GVariant *packed, SimProgram *program)
{
    SimOp op = {0};
    SimKernel *kernel = &op.kernel;
    gint64 *extents = kernel->extents;
    gboolean is_backward = FALSE;
    g_autoptr(GVariantIter) packed_messages = NULL;
    g_autoptr(GVariant) uses = NULL;
    g_variant_get(packed, "(&suuuuuuuu" KERNEL "a(ux)*x)", &op.name, &op.kind, &op.stream,
                  &op.wait_streams, &op.wait_event, &op.signal_event, &op.phase, &op.collective,
                  &op.resource, &kernel->function, &kernel->dtype, &is_backward,
                  &kernel->traffic_bytes, &extents[0], &extents[1], &extents[2], &extents[3],
                  &extents[4], &extents[5], &extents[6], &extents[7], &extents[8], &op.measured_s,
                  &packed_messages, &uses, &op.own_bytes);
    kernel->dtype = unpack_dtype(kernel->dtype);
    kernel->is_backward = is_backward;
    kernel->is_looped =
        kernel->function <= SIM_FUNCTION_WEIGHT_GRADIENT && extents[LOOPED_EXTENT] != 0;
    op.name = g_intern_string(op.name);

    g_autofree SimMessage *messages = g_new(SimMessage, g_variant_iter_n_children(packed_messages));
    for (SimMessage message;
         g_variant_iter_next(packed_messages, "(ux)", &message.slot, &message.size_bytes);)
        messages[op.n_messages++] = message;
    op.messages = messages;
    gsize n_uses = 0;
    op.uses = g_variant_get_fixed_array(uses, &n_uses, sizeof *op.uses);
    op.n_uses = (guint)n_uses;
    sim_program_store(program, &op);
    return has_valid_indices(program, &op);
}

static gboolean unpack_slots(GVariantIter *slots, SimProgram *program)
{
    gboolean is_valid = TRUE;
    SimSlot slot = {0};
    while (g_variant_iter_next(slots, "(&suuub)", &slot.axis, &slot.role, &slot.group_size,
                               &slot.stream, &slot.links_stages)) {
        is_valid &= slot.role <= SIM_SLOT_RECEIVE && slot.stream < program->streams->len;
        sim_program_add_slot(program, slot);
    }
    return is_valid;
}

static gboolean unpack_buffers(GVariantIter *buffers, SimProgram *program)
{
    gboolean is_valid = TRUE;
    SimBuffer buffer = {0};
    while (g_variant_iter_next(buffers, "(&suuxuu)", &buffer.name, &buffer.kind, &buffer.scope,
                               &buffer.size_bytes, &buffer.dtype, &buffer.tier)) {
        buffer.dtype = unpack_dtype(buffer.dtype);
        is_valid &= buffer.kind < SIM_N_MEMORY_KINDS && buffer.scope <= SIM_SCOPE_PASS &&
                    buffer.size_bytes >= 0 && buffer.dtype < SIM_N_DTYPES &&
                    buffer.tier < SIM_N_TIERS;
        buffer.name = g_intern_string(buffer.name);
        sim_program_add_buffer(program, buffer);
    }
    return is_valid;
}

static gboolean unpack_program(GVariant *packed, GPtrArray *programs)
{
    const char *name = NULL;
    guint n_events = 0;
    g_autoptr(GVariantIter) streams = NULL;
    g_autoptr(GVariantIter) slots = NULL;
    g_autoptr(GVariantIter) buffers = NULL;
    g_autoptr(GVariantIter) ops = NULL;
    g_autoptr(GVariant) calls = NULL;
    g_variant_get(packed, "(&sasa*a*a**u)", &name, &streams, &slots, &buffers, &ops, &calls,
                  &n_events);
    SimProgram *program = sim_program_new(name);
    g_ptr_array_add(programs, program);
    program->n_events = n_events;
    while (program->streams->len < SIM_MAX_STREAMS && g_variant_iter_next(streams, "&s", &name))
        sim_program_add_stream(program, name);

    gboolean is_valid = unpack_slots(slots, program) && unpack_buffers(buffers, program);
    for (GVariant *op = NULL; g_variant_iter_loop(ops, "*", &op);)
        is_valid &= unpack_op(op, program);
    gsize n_calls = 0;
    const SimCall *call = g_variant_get_fixed_array(calls, &n_calls, sizeof *call);
    for (gsize i = 0; i < n_calls; i++) {
        is_valid &= (guint64)call[i].first_op + call[i].n_ops <= program->ops->len;
        sim_program_call(program, call[i]);
    }
    return is_valid && n_events <= MAX_EVENTS && program->length <= G_MAXINT32;
}

/* Only once each rank is known to have a program. */
static gboolean has_valid_members(const SimSchedule *schedule)
{
    guint64 n_listed = 0;
    for (guint i = 0; i < schedule->communicators->len; i++) {
        const SimCommunicator *group = &g_array_index(schedule->communicators, SimCommunicator, i);
        if (group->n_members == 0 || group->first_member != n_listed)
            return FALSE;
        n_listed += group->n_members;
    }
    for (guint i = 0; i < schedule->members->len; i++) {
        const SimMember *member = &g_array_index(schedule->members, SimMember, i);
        if (member->rank >= schedule->n_ranks ||
            member->slot >= sim_schedule_program(schedule, member->rank)->slots->len)
            return FALSE;
    }
    return n_listed == schedule->members->len;
}

/* NULL if an index is out of range. */
static SimSchedule *unpack_schedule(GVariant *packed)
{
    g_autoptr(GVariantIter) programs = NULL;
    g_autoptr(GVariantIter) units = NULL;
    g_autoptr(GVariant) ranks = NULL;
    g_autoptr(GVariant) communicators = NULL;
    g_autoptr(GVariant) members = NULL;
    guint precision = 0;
    double launch_s = 0;
    g_variant_get(packed, "(a****asud)", &programs, &ranks, &communicators, &members, &units,
                  &precision, &launch_s);
    gsize n_ranks = 0;
    const guint *program_of_rank = g_variant_get_fixed_array(ranks, &n_ranks, sizeof(guint));
    g_autoptr(SimSchedule) schedule = sim_schedule_new((guint)n_ranks);
    schedule->precision = unpack_dtype(precision);
    schedule->launch_s = launch_s;
    unpack_array(communicators, schedule->communicators);
    unpack_array(members, schedule->members);
    for (char *name = NULL; g_variant_iter_next(units, "s", &name);)
        g_ptr_array_add(schedule->unit_names, name);

    gboolean is_valid = n_ranks > 0 && n_ranks <= SIM_MAX_DEVICES && precision < SIM_N_DTYPES;
    for (GVariant *program = NULL; g_variant_iter_loop(programs, "*", &program);)
        is_valid &= unpack_program(program, schedule->programs);
    for (guint rank = 0; rank < n_ranks; rank++) {
        schedule->program_of_rank[rank] = program_of_rank[rank];
        is_valid &= program_of_rank[rank] < schedule->programs->len;
    }
    return is_valid && has_valid_members(schedule) ? g_steal_pointer(&schedule) : NULL;
}

/* Returns what is wrong with the first line of @text, or else sets @body to the bytes after it. */
static const char *find_body(const char *text, gsize length, GBytes **body)
{
    if (!g_str_has_prefix(text, FORMAT_NAME))
        return "is not a schedule file";
    if (!g_str_has_prefix(text, FORMAT_LINE_START))
        return "is in a later format than this worker reads";
    gsize line_bytes = MIN(strcspn(text, "\n") + 1, length);
    *body = g_bytes_new(text + line_bytes, length - line_bytes);
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, *body);
    return g_str_has_prefix(text + strlen(FORMAT_LINE_START), checksum) ? NULL
                                                                        : "is damaged or cut short";
}

SimSchedule *sim_schedule_load(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize length = 0;
    g_autoptr(GBytes) body = NULL;
    sim_files_read_add(path);
    gboolean is_read = g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
                       g_file_get_contents(path, &text, &length, NULL);
    const char *fault = is_read ? find_body(text, length, &body) : "cannot be read";
    if (fault != NULL) {
        (void)sim_refuse(error,
                         "%s: %s; write one with `shardsim replay FILE --write-schedule OUT`", path,
                         fault);
        return NULL;
    }
    g_autoptr(GVariant) packed =
        swap_if_big_endian(g_variant_new_from_bytes(G_VARIANT_TYPE(SCHEDULE), body, FALSE));
    g_autoptr(SimSchedule) schedule = unpack_schedule(packed);
    g_autoptr(GError) cause = NULL;
    if (schedule != NULL && sim_schedule_check(schedule, &cause))
        return g_steal_pointer(&schedule);
    (void)sim_refuse(error, "%s: %s; write it again with `shardsim replay --write-schedule`", path,
                     cause != NULL ? cause->message : "it refers to what it does not have");
    return NULL;
}
