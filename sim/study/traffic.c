#include "study/traffic.h"

#include "study/result/result.h"

static void add_message(GArray *rows, const SimOp *op, const SimSlot *slot, gint64 size_bytes,
                        const char *cause)
{
    SimTraffic wanted = {cause, sim_message_name(op, slot), slot->axis,
                         .group_size = slot->group_size};
    guint i = 0;
    for (; i < rows->len; i++) {
        const SimTraffic *row = &g_array_index(rows, SimTraffic, i);
        if (row->cause == cause && row->op == wanted.op && row->axis == wanted.axis &&
            row->group_size == wanted.group_size)
            break;
    }
    if (i == rows->len)
        g_array_append_val(rows, wanted);
    g_array_index(rows, SimTraffic, i).count++;
    g_array_index(rows, SimTraffic, i).size_bytes += (double)size_bytes;
}

static GArray *sum_messages(const SimProgram *program, gboolean is_by_cause)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(SimTraffic));
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        for (guint i = 0;
             i < at.op->n_messages && (!is_by_cause || at.op->kind == SIM_OP_COLLECTIVE); i++)
            add_message(rows, at.op, sim_program_slot(program, at.op->messages[i].slot),
                        at.op->own_bytes > 0 ? at.op->own_bytes : at.op->messages[i].size_bytes,
                        is_by_cause ? at.op->name : NULL);
    }
    return rows;
}

GArray *sim_sum_traffic(const SimProgram *program)
{
    return sum_messages(program, FALSE);
}

void sim_list_traffic(cJSON *list, const SimProgram *program, gboolean is_by_cause)
{
    g_autoptr(GArray) rows = sum_messages(program, is_by_cause);
    for (guint i = 0; i < rows->len; i++) {
        const SimTraffic *row = &g_array_index(rows, SimTraffic, i);
        cJSON *object = sim_append_object(list);
        if (row->cause != NULL)
            cJSON_AddStringToObject(object, "cause", row->cause);
        cJSON_AddStringToObject(object, "op", row->op);
        cJSON_AddStringToObject(object, "axis", row->axis);
        cJSON_AddNumberToObject(object, "group_size", row->group_size);
        cJSON_AddNumberToObject(object, "count", row->count);
        cJSON_AddNumberToObject(object, "bytes", row->size_bytes);
    }
}
