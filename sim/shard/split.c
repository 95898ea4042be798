#include "shard/split.h"

/* The axes that split one subscript: in every input that has it, and in any. */
typedef struct {
    gboolean is_seen;
    SimAxes every, any;
} Votes;

static SimTuple keep_axes(const SimMesh *mesh, SimTuple order, SimAxes axes)
{
    guint set = 0;
    for (guint axis = 0; axis < SIM_MAX_NAMED_AXES && order != 0; axis++)
        set |= mesh->named[axis] & axes ? 1U << axis : 0;
    return sim_tuple_filter(order, set);
}

static double count_split_elements(const SimSplit *split, const SimMesh *mesh,
                                   const SimOperand *operand)
{
    double elements = (double)sim_elements(operand->tensor);
    for (guint dim = 0; dim < operand->tensor->shape.rank; dim++)
        elements /= sim_mesh_size(mesh, split->axes[sim_subscript_at(operand, dim)]);
    return elements;
}

/* Where one operand alone splits a summed subscript, XLA gathers it, unless it is larger than the
 * result and can be spread over just the ranks that share a block of that. Those then sum. */
static void split_one_sided_sum(SimSplit *split, const SimLayout *layout, const SimNode *node)
{
    const SimMesh *mesh = &layout->mesh;
    SimPlacement result = sim_split_place(split, node->outputs, FALSE);
    SimAxes spare = layout->grids[SIM_GRID_DENSE].model & ~sim_placement_split_axes(&result);
    guint n_split = 0;
    guint chosen = SIM_N_SUBSCRIPTS;
    for (const SimOperand *input = node->inputs; input < node->inputs + 2; input++) {
        SimPlacement placement = sim_layout_place(layout, input->tensor);
        for (guint dim = 0; dim < input->tensor->shape.rank; dim++) {
            SimAxes axes = placement.dims[dim];
            if (axes == 0 || sim_has_subscript(node->outputs, sim_subscript_at(input, dim)))
                continue;
            n_split++;
            gboolean spreads =
                axes == spare ||
                (!(axes & spare) && sim_mesh_size(mesh, spare) % sim_mesh_size(mesh, axes) == 0);
            if (spreads &&
                input->tensor->shape.dims[dim].extent % sim_mesh_size(mesh, spare) == 0 &&
                count_split_elements(split, mesh, input) >
                    count_split_elements(split, mesh, node->outputs))
                chosen = sim_subscript_at(input, dim);
        }
    }
    if (n_split != 1 || chosen == SIM_N_SUBSCRIPTS)
        return;

    split->axes[chosen] = spare;
    for (guint axis = 0; axis < SIM_MAX_NAMED_AXES; axis++) {
        if ((mesh->named[axis] & spare) && !(sim_tuple_set(split->orders[chosen]) & (1U << axis)))
            split->orders[chosen] = sim_tuple_append(split->orders[chosen], axis);
    }
}

static void count_votes(SimSplit *split, const SimLayout *layout, const SimNode *node, Votes *votes)
{
    for (const SimOperand *input = node->inputs; input < node->inputs + node->n_inputs; input++) {
        SimPlacement placement = sim_layout_place(layout, input->tensor);
        for (guint dim = 0; dim < input->tensor->shape.rank; dim++) {
            guint subscript = sim_subscript_at(input, dim);
            Votes *vote = &votes[subscript];
            vote->every = (vote->is_seen ? vote->every : ~0U) & placement.dims[dim];
            vote->any |= placement.dims[dim];
            vote->is_seen = TRUE;
            split->orders[subscript] = MAX(split->orders[subscript], placement.orders[dim]);
        }
    }
}

SimSplit sim_split_choose(const SimLayout *layout, const SimNode *node, guint rank_class)
{
    SimSplit split = {.share.rank_class = rank_class};
    for (guint i = 0; i < SIM_N_SUBSCRIPTS; i++)
        split.share.n_parts[i] = 1;
    if (layout->mesh.n_axes == 0)
        return split;

    Votes votes[SIM_N_SUBSCRIPTS] = {0};
    count_votes(&split, layout, node, votes);

    const SimOperand *result = node->outputs;
    SimAxes summed = 0;
    for (guint i = 0; i < SIM_N_SUBSCRIPTS && sim_operation(node)->split == SIM_SPLIT_ANY; i++) {
        if (votes[i].every != 0 && !sim_has_subscript(result, i)) {
            split.axes[i] = votes[i].every & ~summed;
            summed |= split.axes[i];
        }
    }
    SimPlacement placement = sim_layout_place(layout, result->tensor);
    for (guint dim = 0; dim < result->tensor->shape.rank; dim++) {
        guint i = sim_subscript_at(result, dim);
        split.axes[i] = placement.dims[dim] & ~summed &
                        (votes[i].is_seen && layout->specs == NULL ? votes[i].any : ~0U);
        split.orders[i] = placement.orders[dim];
    }
    if (layout->specs != NULL && node->kind == SIM_NODE_EINSUM && summed == 0)
        split_one_sided_sum(&split, layout, node);

    for (guint i = 0; i < SIM_N_SUBSCRIPTS; i++) {
        if (split.axes[i] != 0)
            split.share.n_parts[i] = sim_mesh_size(&layout->mesh, split.axes[i]);
        split.orders[i] = keep_axes(&layout->mesh, split.orders[i], split.axes[i]);
    }
    return split;
}

SimPlacement sim_split_place(const SimSplit *split, const SimOperand *operand, gboolean is_output)
{
    SimPlacement placement = {0};
    for (guint dim = 0; dim < operand->tensor->shape.rank; dim++) {
        placement.dims[dim] = split->axes[sim_subscript_at(operand, dim)];
        placement.orders[dim] = split->orders[sim_subscript_at(operand, dim)];
    }
    for (guint i = 0; i < SIM_N_SUBSCRIPTS && is_output; i++) {
        if (split->axes[i] != 0 && !sim_has_subscript(operand, i))
            placement.partial |= split->axes[i];
    }
    return placement;
}
