#include "study/result/schedule.h"

#include "core/error.h"
#include "input/resolved.h"
#include "study/result/job.h"
#include "trace/chakra/export.h"

cJSON *sim_schedule_result(const SimExperiment *experiment, guint rank, gboolean is_brief)
{
    const SimProgram *program = sim_schedule_program(experiment->schedule, rank);
    cJSON *result = sim_job_result(experiment, is_brief);
    cJSON_AddNumberToObject(result, "rank", rank);
    cJSON_AddNumberToObject(result, "stage", experiment->schedule->program_of_rank[rank]);
    cJSON_AddStringToObject(result, "stage_name", program->name);
    cJSON_AddNumberToObject(result, "operation_count", (double)program->length);
    sim_result_add_traffic(result, experiment->schedule, rank);
    sim_result_add_notes(result, experiment->workload->notes);
    return result;
}

/* "tp", or "event 3"; empty if it waits for nothing but its own stream. */
static GString *describe_waits(const SimProgram *program, const SimOp *op)
{
    GString *text = g_string_new("");
    for (guint stream = 0; stream < program->streams->len; stream++) {
        if (stream != op->stream && (op->wait_streams & SIM_STREAM_BIT(stream)))
            g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "",
                                   (const char *)program->streams->pdata[stream]);
    }
    if (op->wait_event != SIM_NO_EVENT)
        g_string_append_printf(text, "%sevent %u", text->len > 0 ? ", " : "", op->wait_event);
    return text;
}

static void add_messages(cJSON *object, const SimProgram *program, const SimOp *op)
{
    cJSON *list = cJSON_AddArrayToObject(object, "messages");
    for (guint i = 0; i < op->n_messages; i++) {
        const SimSlot *slot = sim_program_slot(program, op->messages[i].slot);
        cJSON *message = sim_append_object(list);
        cJSON_AddStringToObject(message, "op", sim_message_name(op, slot));
        cJSON_AddStringToObject(message, "axis", slot->axis);
        cJSON_AddNumberToObject(message, "group_size", slot->group_size);
        cJSON_AddNumberToObject(message, "bytes", (double)op->messages[i].size_bytes);
        if (op->own_bytes > 0)
            cJSON_AddNumberToObject(message, "own_bytes", (double)op->own_bytes);
    }
}

static cJSON *describe_op(const SimProgram *program, const SimOp *op)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "name", op->name);
    cJSON_AddStringToObject(object, "kind", sim_op_kind_names[op->kind]);
    cJSON_AddStringToObject(object, "stream", program->streams->pdata[op->stream]);
    cJSON_AddStringToObject(object, "phase", sim_phase_names[op->phase]);
    if (op->kind == SIM_OP_KERNEL)
        cJSON_AddStringToObject(object, "kernel", sim_kernel_describe(&op->kernel).text);
    if (op->n_messages > 0)
        add_messages(object, program, op);
    g_autofree char *details = op->kind == SIM_OP_MARKER && op->n_uses > 0
                                   ? g_strdup(sim_program_buffer(program, op->uses->buffer)->name)
                                   : sim_op_describe(program, op);
    cJSON_AddStringToObject(object, "details", details);
    g_autoptr(GString) waits = describe_waits(program, op);
    if (waits->len > 0)
        cJSON_AddStringToObject(object, "after", waits->str);
    if (op->signal_event != SIM_NO_EVENT)
        cJSON_AddNumberToObject(object, "signals_event", op->signal_event);
    return object;
}

void sim_visit_operations(const SimSchedule *schedule, guint rank, SimOperationVisitor visit,
                          gpointer data)
{
    /* An operation is stored once and called often, so its entry is kept for the next call. */
    enum { MAX_KEPT = 1 << 16 };
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
    g_ptr_array_set_size(kept, MAX_KEPT);
    gboolean goes_on = TRUE;
    SimCursor at = {.program = sim_schedule_program(schedule, rank)};
    while (goes_on && sim_cursor_next(&at)) {
        g_autoptr(cJSON) entry =
            at.op_index < MAX_KEPT ? g_steal_pointer(&kept->pdata[at.op_index]) : NULL;
        if (entry == NULL)
            entry = describe_op(at.program, at.op);
        cJSON_DeleteItemFromObjectCaseSensitive(entry, "microbatch");
        cJSON_DeleteItemFromObjectCaseSensitive(entry, "unit");
        if (at.call->microbatch != SIM_NO_INDEX)
            cJSON_AddNumberToObject(entry, "microbatch", at.call->microbatch);
        if (at.call->unit != SIM_NO_INDEX)
            cJSON_AddStringToObject(entry, "unit", sim_schedule_unit_name(schedule, at.call->unit));
        goes_on = visit(entry, data);
        if (at.op_index < MAX_KEPT)
            kept->pdata[at.op_index] = g_steal_pointer(&entry);
    }
}

cJSON *sim_chakra_result(const SimExperiment *experiment, const char *prefix, guint first_rank,
                         guint n_ranks, GError **error)
{
    const SimWorkload *workload = experiment->workload;
    if (*prefix == '\0' || g_str_has_suffix(prefix, "/")) {
        (void)sim_refuse(error, "--chakra: \"%s\" names no files; give a prefix such as %sstep",
                         prefix, prefix);
        return NULL;
    }
    if (experiment->platform->healthy != NULL)
        sim_warn(workload->notes,
                 "the traces leave out the faults; give those again when you run them");
    g_autoptr(cJSON) platform = sim_resolved_platform(workload);
    SimChakraExport export = {
        experiment->schedule, experiment->platform, platform, prefix, first_rank, n_ranks};
    guint64 n_nodes = sim_write_chakra(&export, error);
    if (n_nodes == 0)
        return NULL;

    cJSON *result = sim_job_result(experiment, FALSE);
    cJSON *files = cJSON_AddArrayToObject(result, "files");
    for (guint rank = first_rank; rank < first_rank + n_ranks; rank++) {
        g_autofree char *path = g_strdup_printf("%s.%u.et", prefix, rank);
        cJSON_AddItemToArray(files, cJSON_CreateString(path));
    }
    cJSON_AddNumberToObject(result, "nodes", (double)n_nodes);
    sim_result_add_notes(result, workload->notes);
    return result;
}
