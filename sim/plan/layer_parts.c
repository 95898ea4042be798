#include "plan/layer_parts.h"

/* These drop their results too, and run again when another module's backward pass needs one. The
 * others keep their results, and run again when their own backward pass starts. */
static const guint discarding_parts = SIM_PART_NORM | SIM_PART_MLA_UP_PROJ | SIM_PART_MOE_ACT;

/* Megatron's min_offloaded_tensor_size. */
enum { MIN_OFFLOADED_ELEMENTS = 1 << 20 };

static const SimNode *forward_node(const SimGraph *graph, guint index)
{
    return graph->forward->pdata[index];
}

/* For each forward node, the outermost of @parts that it lies in, or 0. A cast or a view of a
 * discarded result is discarded with it. */
static guint *assign_parts(const SimGraph *graph, guint parts)
{
    guint *part_of_node = g_new(guint, graph->forward->len);
    g_autofree guint *part_of_tensor = g_new0(guint, graph->tensors->len);
    for (guint i = 0; i < graph->forward->len; i++) {
        const SimNode *node = forward_node(graph, i);
        guint own = node->parts & parts;
        if (own == 0 && (node->kind == SIM_NODE_CAST || node->kind == SIM_NODE_VIEW))
            own = part_of_tensor[node->inputs->tensor->index] & discarding_parts;
        part_of_node[i] = own & -own;
        for (guint output = 0; output < node->n_outputs; output++)
            part_of_tensor[node->outputs[output].tensor->index] = part_of_node[i];
    }
    return part_of_node;
}

static void choose_dropped(const SimGraph *graph, const guint *part_of_node, gboolean *is_kept)
{
    g_autofree guint *part_of_tensor = g_new0(guint, graph->tensors->len);
    for (guint i = 0; i < graph->forward->len; i++) {
        const SimNode *node = forward_node(graph, i);
        for (const SimOperand *in = node->inputs; in < node->inputs + node->n_inputs; in++) {
            guint source = part_of_tensor[in->tensor->index];
            is_kept[in->tensor->index] |= source != part_of_node[i] && !(source & discarding_parts);
        }
        for (const SimOperand *out = node->outputs; out < node->outputs + node->n_outputs; out++) {
            part_of_tensor[out->tensor->index] = part_of_node[i];
            is_kept[out->tensor->index] = part_of_node[i] == 0;
        }
    }
    for (guint i = 0; i < graph->n_outputs; i++)
        is_kept[graph->outputs[i].tensor->index] = TRUE;
}

/* By tensor, the first backward node that reads it, and the first that its writer gave rise to. */
typedef struct {
    guint reader, gradient;
} Demand;

static void demand_inputs(Demand *demands, const SimNode *node, guint due)
{
    for (const SimOperand *in = node->inputs; in < node->inputs + node->n_inputs; in++)
        demands[in->tensor->index].reader = MIN(demands[in->tensor->index].reader, due);
}

/* Nothing comes between nodes that share their inputs. */
static Demand *find_demands(const SimGraph *graph)
{
    Demand *demands = g_new0(Demand, graph->tensors->len);
    for (guint i = 0; i < graph->tensors->len; i++)
        demands[i] = (Demand){SIM_NEVER_DUE, SIM_NEVER_DUE};
    for (guint i = 0, due = 0; i < graph->backward->len; i++) {
        const SimNode *node = graph->backward->pdata[i];
        due = node->leader == NULL || node->leader == node ? i : due;
        demand_inputs(demands, node, due);
        Demand *source = &demands[node->gradient_of->outputs->tensor->index];
        source->gradient = MIN(source->gradient, due);
    }
    return demands;
}

static guint find_due(const SimNode *node, guint part, const Demand *demands)
{
    guint due = SIM_NEVER_DUE;
    for (const SimOperand *out = node->outputs; out < node->outputs + node->n_outputs; out++) {
        Demand demand = demands[out->tensor->index];
        due = MIN(due, part & discarding_parts ? demand.reader : demand.gradient);
    }
    return due;
}

/* A module runs again as a whole, with its last matmul and its collectives. */
guint *sim_plan_part_reruns(const SimGraph *graph, guint parts, gboolean *is_kept)
{
    g_autofree guint *part_of_node = assign_parts(graph, parts);
    g_autofree Demand *demands = find_demands(graph);
    choose_dropped(graph, part_of_node, is_kept);

    guint *dues = g_new(guint, graph->forward->len);
    for (guint end = graph->forward->len, start = end; end > 0; end = start) {
        guint part = part_of_node[end - 1];
        guint due = SIM_NEVER_DUE;
        for (; start > 0 && part_of_node[start - 1] == part; start--) {
            if (part != 0)
                due = MIN(due, find_due(forward_node(graph, start - 1), part, demands));
        }
        for (guint i = start; i < end; i++) {
            dues[i] = due;
            demand_inputs(demands, forward_node(graph, i), due);
        }
    }
    return dues;
}

enum { IN_FORWARD = 1 << 0, SAVED_INSIDE = 1 << 1, SAVED_OUTSIDE = 1 << 2 };

static void mark_values(guint *marks, const SimValueSet *set, guint mark)
{
    for (guint i = 0; i < set->n_values; i++)
        marks[set->values[i]] |= mark;
}

/* A gather or a cast works for the kernel after it. */
void sim_offload_parts(SimLocalGraph *local, guint parts)
{
    g_autofree guint *marks = g_new0(guint, local->values->len);
    gboolean is_inside = FALSE;
    for (guint i = local->ops->len; i-- > 0;) {
        const SimLocalOp *op = sim_local_op(local, i);
        if (op->node != NULL)
            is_inside = (sim_node_forward(op->node)->parts & parts) != 0;
        if (op->phase == SIM_PHASE_FORWARD) {
            mark_values(marks, &op->reads, IN_FORWARD);
            mark_values(marks, &op->writes, IN_FORWARD);
        } else {
            mark_values(marks, &op->reads, is_inside ? SAVED_INSIDE : SAVED_OUTSIDE);
        }
    }
    for (gint i = 0; i < (gint)local->values->len; i++) {
        SimValue *value = sim_local_value(local, i);
        value->is_offloaded |=
            marks[i] == (IN_FORWARD | SAVED_INSIDE) && value->kind == SIM_MEMORY_ACTIVATIONS &&
            value->size_bytes >= MIN_OFFLOADED_ELEMENTS * sim_dtype_bytes(value->dtype);
    }
}
