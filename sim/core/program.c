#include "core/program.h"

#include <string.h>

#include "core/units.h"

const char *const sim_memory_kind_names[] = {
    "weights", "gradients", "optimizer", "activations", "communication", NULL,
};
const char *const sim_collective_names[] = {
    "all_reduce", "all_gather", "reduce_scatter", "all_to_all",
    "broadcast",  "reduce",     "sendrecv",       NULL,
};
const char *const sim_op_kind_names[] = {"kernel",    "collective", "transfer", "marker",
                                         "host_wait", "offload",    NULL};
const char *const sim_host_resource_names[] = {"device to host", "host to device", "host to NVMe",
                                               "NVMe to host",   "host CPU",       NULL};
const char *const sim_phase_names[] = {"forward", "recompute",       "backward",
                                       "update",  "weight gradient", NULL};

static void clear_op(gpointer data)
{
    SimOp *op = data;
    g_free((gpointer)op->messages);
    g_free((gpointer)op->uses);
}

static guint hash_op(gconstpointer data)
{
    const SimOp *op = data;
    guint hash = g_direct_hash(op->name) + 31 * op->wait_event + 961 * op->signal_event;
    for (guint i = 0; i < op->n_uses; i++)
        hash = hash * 33 + op->uses[i].buffer + 131 * (guint)op->uses[i].microbatch_offset;
    for (guint i = 0; i < op->n_messages; i++)
        hash = hash * 33 + (guint)op->messages[i].size_bytes;
    double times_s = op->measured_s + 3 * op->host_s + 7 * op->lag_s;
    guint64 bits = 0;
    memcpy(&bits, &times_s, sizeof bits);
    return (hash * 33 + (guint)op->kernel.traffic_bytes) ^ (guint)(bits ^ (bits >> 32));
}

static gboolean ops_are_equal(gconstpointer first, gconstpointer second)
{
    const SimOp *a = first;
    const SimOp *b = second;
    if (a->name != b->name || a->kind != b->kind || a->stream != b->stream ||
        a->phase != b->phase || a->wait_streams != b->wait_streams ||
        a->wait_event != b->wait_event || a->signal_event != b->signal_event ||
        a->collective != b->collective || a->own_bytes != b->own_bytes ||
        a->resource != b->resource || a->n_messages != b->n_messages || a->n_uses != b->n_uses)
        return FALSE;
    for (guint i = 0; i < a->n_messages; i++) {
        if (a->messages[i].slot != b->messages[i].slot ||
            a->messages[i].size_bytes != b->messages[i].size_bytes)
            return FALSE;
    }
    return (a->n_uses == 0 || memcmp(a->uses, b->uses, a->n_uses * sizeof *a->uses) == 0) &&
           sim_kernel_equal(&a->kernel, &b->kernel) && a->measured_s == b->measured_s &&
           a->host_s == b->host_s && a->lag_s == b->lag_s && a->extra_launches == b->extra_launches;
}

SimProgram *sim_program_new(const char *name)
{
    SimProgram *program = g_new0(SimProgram, 1);
    program->name = g_strdup(name);
    program->streams = g_ptr_array_new();
    program->slots = g_array_new(FALSE, FALSE, sizeof(SimSlot));
    program->buffers = g_array_new(FALSE, FALSE, sizeof(SimBuffer));
    program->ops = g_array_new(FALSE, FALSE, sizeof(SimOp));
    g_array_set_clear_func(program->ops, clear_op);
    program->calls = g_array_new(FALSE, FALSE, sizeof(SimCall));
    program->single_ops = g_hash_table_new_full(hash_op, ops_are_equal, g_free, NULL);
    sim_program_add_stream(program, "compute");
    return program;
}

void sim_program_free(SimProgram *program)
{
    g_hash_table_unref(program->single_ops);
    g_array_unref(program->calls);
    g_array_unref(program->ops);
    g_array_unref(program->buffers);
    g_array_unref(program->slots);
    g_ptr_array_unref(program->streams);
    g_free(program->name);
    g_free(program);
}

guint sim_program_add_stream(SimProgram *program, const char *name)
{
    gpointer interned = (gpointer)g_intern_string(name);
    guint stream = 0;
    if (g_ptr_array_find(program->streams, interned, &stream))
        return stream;
    g_assert(program->streams->len < SIM_MAX_STREAMS);
    g_ptr_array_add(program->streams, interned);
    return program->streams->len - 1;
}

guint sim_program_add_slot(SimProgram *program, SimSlot slot)
{
    slot.axis = g_intern_string(slot.axis);
    return g_array_append_val(program->slots, slot)->len - 1;
}

guint sim_program_add_buffer(SimProgram *program, SimBuffer buffer)
{
    return g_array_append_val(program->buffers, buffer)->len - 1;
}

guint sim_program_add_event(SimProgram *program)
{
    return ++program->n_events;
}

guint sim_program_store(SimProgram *program, const SimOp *op)
{
    SimOp copy = *op;
    copy.messages = g_memdup2(op->messages, op->n_messages * sizeof *op->messages);
    copy.uses = g_memdup2(op->uses, op->n_uses * sizeof *op->uses);
    return g_array_append_val(program->ops, copy)->len - 1;
}

void sim_program_call(SimProgram *program, SimCall call)
{
    if (call.n_ops > 0)
        g_array_append_val(program->calls, call);
    program->length += call.n_ops;
}

void sim_program_issue(SimProgram *program, const SimOp *op, gint microbatch, gint unit)
{
    gpointer index = NULL;
    if (!g_hash_table_lookup_extended(program->single_ops, op, NULL, &index)) {
        guint stored = sim_program_store(program, op);
        index = GUINT_TO_POINTER(stored);
        g_hash_table_insert(program->single_ops,
                            g_memdup2(sim_program_op(program, stored), sizeof *op), index);
    }
    sim_program_call(program, (SimCall){GPOINTER_TO_UINT(index), 1, microbatch, unit});
}

guint sim_program_hash(gconstpointer program)
{
    const GArray *ops = ((const SimProgram *)program)->ops;
    guint hash = 0;
    for (guint i = 0; i < ops->len; i++)
        hash = hash * 33 + hash_op(&g_array_index(ops, SimOp, i));
    return hash;
}

static gboolean slots_are_equal(const SimSlot *a, const SimSlot *b)
{
    return a->axis == b->axis && a->role == b->role && a->group_size == b->group_size &&
           a->stream == b->stream && a->links_stages == b->links_stages;
}

gboolean sim_program_equal(gconstpointer first, gconstpointer second)
{
    const SimProgram *a = first;
    const SimProgram *b = second;
    gboolean is_equal = a->is_stand_in == b->is_stand_in && a->ops->len == b->ops->len &&
                        a->calls->len == b->calls->len && a->slots->len == b->slots->len &&
                        a->streams->len == b->streams->len;
    for (guint i = 0; is_equal && i < a->ops->len; i++)
        is_equal = ops_are_equal(sim_program_op(a, i), sim_program_op(b, i));
    for (guint i = 0; is_equal && i < a->slots->len; i++)
        is_equal = slots_are_equal(sim_program_slot(a, i), sim_program_slot(b, i));
    for (guint i = 0; is_equal && i < a->streams->len; i++)
        is_equal = a->streams->pdata[i] == b->streams->pdata[i];
    return is_equal && (a->calls->len == 0 || memcmp(a->calls->data, b->calls->data,
                                                     a->calls->len * sizeof(SimCall)) == 0);
}

const char *sim_message_name(const SimOp *op, const SimSlot *slot)
{
    static const char *const directions[] = {[SIM_SLOT_SEND] = "send", [SIM_SLOT_RECEIVE] = "recv"};
    return slot->role == SIM_SLOT_GROUP ? sim_collective_names[op->collective]
                                        : directions[slot->role];
}

char *sim_op_describe(const SimProgram *program, const SimOp *op)
{
    gboolean is_recorded =
        op->measured_s > 0 && op->kernel.traffic_bytes == 0 && op->kernel.extents[0] == 0;
    if (is_recorded && op->n_messages == 0)
        return g_strdup_printf("%s as recorded", sim_format_seconds(op->measured_s).text);
    if (op->kind == SIM_OP_KERNEL)
        return g_strdup(sim_kernel_describe(&op->kernel).text);
    if (op->kind == SIM_OP_OFFLOAD)
        return g_strdup_printf("%s, %s",
                               op->resource == SIM_HOST_CPU
                                   ? sim_kernel_describe(&op->kernel).text
                                   : sim_format_bytes((double)op->kernel.traffic_bytes).text,
                               sim_host_resource_names[op->resource]);

    GString *text = g_string_new("");
    for (guint i = 0; i < op->n_messages; i++) {
        const SimSlot *slot = sim_program_slot(program, op->messages[i].slot);
        SimText size = sim_format_bytes((double)op->messages[i].size_bytes);
        if (slot->role == SIM_SLOT_GROUP)
            g_string_append_printf(text, "%s %s over %s (%u ranks)",
                                   sim_collective_names[op->collective], size.text, slot->axis,
                                   slot->group_size);
        else
            g_string_append_printf(text, "%s%s %s", i > 0 ? ", " : "",
                                   slot->role == SIM_SLOT_SEND ? "send" : "receive", size.text);
    }
    if (op->own_bytes > 0)
        g_string_append_printf(text, ", uneven: %s here",
                               sim_format_bytes((double)op->own_bytes).text);
    return g_string_free(text, FALSE);
}

SimProgram *sim_program_copy_frame(const SimProgram *original)
{
    SimProgram *program = sim_program_new(original->name);
    for (guint i = SIM_STREAM_COMPUTE + 1; i < original->streams->len; i++)
        g_ptr_array_add(program->streams, original->streams->pdata[i]);
    g_array_append_vals(program->slots, original->slots->data, original->slots->len);
    program->n_events = original->n_events;
    return program;
}

void sim_program_repeat_calls(SimProgram *program, const SimProgram *original)
{
    g_array_append_vals(program->calls, original->calls->data, original->calls->len);
    program->length += original->length;
}
