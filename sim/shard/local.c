#include "shard/local.h"

gboolean sim_value_set_has(const SimValueSet *set, gint value)
{
    for (guint i = 0; i < set->n_values; i++) {
        if (set->values[i] == value)
            return TRUE;
    }
    return FALSE;
}

void sim_value_set_add(SimValueSet *set, gint value)
{
    if (value == SIM_NO_VALUE || sim_value_set_has(set, value))
        return;
    g_assert(set->n_values < SIM_MAX_LOCAL_OPERANDS);
    set->values[set->n_values++] = value;
}

gboolean sim_local_op_feeds(const SimLocalOp *producer, const SimLocalOp *consumer)
{
    for (guint i = 0; i < producer->writes.n_values; i++) {
        if (sim_value_set_has(&consumer->reads, producer->writes.values[i]))
            return TRUE;
    }
    return FALSE;
}

gint sim_local_add_value(SimLocalGraph *local, SimValue value)
{
    return (gint)g_array_append_val(local->values, value)->len - 1;
}

void sim_local_append(SimLocalGraph *local, SimLocalOp op)
{
    op.phase = local->phase;
    op.parts = local->parts;
    g_array_append_val(local->ops, op);
}

static void shift_holds(SimLocalGraph *local, guint first, guint end, gint distance)
{
    for (gint index = 0; index < (gint)local->values->len; index++) {
        SimValue *value = sim_local_value(local, index);
        if (value->held_until >= MAX(first, 1) && value->held_until < end)
            value->held_until += (guint)distance;
    }
}

void sim_local_insert(SimLocalGraph *local, guint index, SimLocalOp op)
{
    shift_holds(local, index, local->ops->len, 1);
    g_array_insert_val(local->ops, index, op);
}

void sim_local_remove(SimLocalGraph *local, guint index)
{
    shift_holds(local, index, local->ops->len, -1);
    g_array_remove_index(local->ops, index);
}

void sim_local_move_up(SimLocalGraph *local, guint index, guint earlier)
{
    SimLocalOp op = *sim_local_op(local, index);
    shift_holds(local, earlier, index, 1);
    g_array_remove_index(local->ops, index);
    g_array_insert_val(local->ops, earlier, op);
}

void sim_local_append_kernel(SimLocalGraph *local, const char *name, SimKernel kernel,
                             SimValueSet reads, gint result)
{
    sim_local_append(local, (SimLocalOp){name, .kernel = kernel, reads, SIM_VALUES(result)});
}

SimKernel sim_flat_kernel(SimFunction function, SimDtype dtype, gint64 elements,
                          gint64 traffic_bytes)
{
    return (SimKernel){function, dtype, .traffic_bytes = traffic_bytes, .block = {1, elements, 0}};
}

void sim_local_hold(SimLocalGraph *local, gint value)
{
    if (value != SIM_NO_VALUE)
        sim_local_value(local, value)->held_until = local->ops->len - 1;
}

SimLocalGraph *sim_local_graph_new(void)
{
    SimLocalGraph *local = g_new0(SimLocalGraph, 1);
    local->values = g_array_new(FALSE, FALSE, sizeof(SimValue));
    local->ops = g_array_new(FALSE, FALSE, sizeof(SimLocalOp));
    return local;
}

void sim_local_graph_free(SimLocalGraph *local)
{
    g_array_unref(local->values);
    g_array_unref(local->ops);
    g_clear_pointer(&local->parameters, g_array_unref);
    g_clear_pointer(&local->copies, g_array_unref);
    g_free(local->value_of_tensor);
    g_free(local->lookups);
    g_free(local);
}
