#include "study/mesh_plan.h"

#include "core/integers.h"
#include "core/units.h"
#include "model/einsums.h"
#include "model/transformer.h"
#include "plan/plan.h"
#include "shard/named_layout.h"

/* A torus's ranks are row-major over its slices, axes and dies; other machines' over their domains.
 * Where the job does not fill such a grid, it is left unknown. */
static void find_physical_axes(SimNamedMesh *mesh, const SimPlatform *platform)
{
    const SimPlace *last = &platform->places[platform->n_devices - 1];
    gint64 n_domains = last->domain + 1;
    const guint16 *at = last->coordinates;
    const SimNamedAxis torus[] = {{"dcn", n_domains},
                                  {"x", at[0] + 1},
                                  {"y", at[1] + 1},
                                  {"z", at[2] + 1},
                                  {"die", at[SIM_DIE_AXIS] + 1}};
    const SimNamedAxis switched[] = {{"network", n_domains},
                                     {"nvlink", platform->n_devices / n_domains}};
    const SimNamedAxis *axes = last->is_on_torus ? torus : switched;
    gint64 size = 1;
    for (gsize i = 0; i < (last->is_on_torus ? G_N_ELEMENTS(torus) : G_N_ELEMENTS(switched)); i++) {
        size *= axes[i].size;
        if (axes[i].size > 1)
            mesh->physical_axes[mesh->n_physical_axes++] = axes[i];
    }
    if (size != platform->n_devices ||
        platform->places[platform->n_devices / n_domains - 1].domain != 0) {
        mesh->physical_axes[0] = (SimNamedAxis){"ranks", platform->n_devices};
        mesh->n_physical_axes = 1;
    }
}

static void list_program_tensors(GArray *tensors, const SimEinsumProgram *program,
                                 const SimSpec *specs)
{
    for (guint i = 0; i < program->tensors->len; i++) {
        const SimEinsumTensor *source = sim_einsum_tensor(program, i);
        SimPlacedTensor tensor = {source->name, source->rank, .spec = specs[i],
                                  .is_given = source->has_spec};
        for (guint dim = 0; dim < source->rank; dim++) {
            tensor.extents[dim] = source->padded_extents[dim];
            tensor.is_padded |= source->padded_extents[dim] != source->extents[dim];
        }
        g_array_append_val(tensors, tensor);
    }
}

static gboolean is_listed(const GArray *tensors, const char *name)
{
    for (guint i = 0; i < tensors->len; i++) {
        if (g_array_index(tensors, SimPlacedTensor, i).name == name)
            return TRUE;
    }
    return FALSE;
}

/* Weights, each layer's input, and the results of matmuls outside the experts. */
static void list_graph_tensors(GArray *tensors, const SimNamedMesh *mesh, const SimGraph *graph)
{
    for (gint i = 0; i < (gint)graph->tensors->len; i++) {
        const SimTensor *source = sim_graph_tensor(graph, i);
        gboolean is_shown = source->role == SIM_TENSOR_PARAMETER || i == graph->input ||
                            (source->is_projection && source->shape[0] == 'b');
        if (!is_shown || is_listed(tensors, source->name))
            continue;
        SimPlacedTensor tensor = {source->name, .spec = sim_logical_spec(mesh, graph, i),
                                  .is_given = i == graph->input ||
                                              g_str_equal(source->name, "down.weight")};
        for (; source->shape[tensor.rank] != '\0'; tensor.rank++) {
            gint64 extent = sim_graph_dim(graph, source->shape[tensor.rank])->extent;
            tensor.extents[tensor.rank] =
                sim_round_up(extent, sim_tuple_size(mesh, tensor.spec.dims[tensor.rank]));
            tensor.is_padded |= tensor.extents[tensor.rank] != extent;
        }
        g_array_append_val(tensors, tensor);
    }
}

static void list_traffic(GArray *rows, const SimProgram *program)
{
    g_autofree double *counts = g_new0(double, program->ops->len + 1);
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        if (at.op->kind == SIM_OP_COLLECTIVE && counts[at.op_index]++ == 0)
            g_array_append_val(order, at.op_index);
    }
    for (guint i = 0; i < order->len; i++) {
        guint index = g_array_index(order, guint, i);
        const SimOp *op = sim_program_op(program, index);
        const SimSlot *slot = sim_program_slot(program, op->messages[0].slot);
        guint row = 0;
        while (row < rows->len && (g_array_index(rows, SimCausedTraffic, row).cause != op->name ||
                                   g_array_index(rows, SimCausedTraffic, row).axis != slot->axis))
            row++;
        if (row == rows->len)
            g_array_append_vals(rows,
                                &(SimCausedTraffic){op->name, sim_message_name(op, slot),
                                                    slot->axis, .group_size = slot->group_size},
                                1);
        g_array_index(rows, SimCausedTraffic, row).count += counts[index];
        g_array_index(rows, SimCausedTraffic, row).size_bytes +=
            counts[index] * (double)op->messages[0].size_bytes;
    }
}

static void free_plan(gpointer data)
{
    SimMeshPlan *plan = data;
    g_array_unref(plan->tensors);
    g_array_unref(plan->traffic);
    g_free(plan);
}

gboolean sim_plan_on_mesh(SimExperiment *experiment, GError **error)
{
    SimWorkload *workload = experiment->workload;
    SimMeshPlan *plan = experiment->plan = g_new0(SimMeshPlan, 1);
    experiment->free_plan = free_plan;
    plan->tensors = g_array_new(FALSE, FALSE, sizeof(SimPlacedTensor));
    plan->traffic = g_array_new(FALSE, FALSE, sizeof(SimCausedTraffic));
    if (experiment->platform != NULL)
        find_physical_axes(&workload->parallel.mesh, experiment->platform);

    gboolean is_program = workload->kind == SIM_WORKLOAD_EINSUMS;
    SimModel *model = experiment->model =
        is_program ? sim_einsums_build(workload, error) : sim_transformer_build(workload);
    if (model == NULL || !sim_map_mesh(workload, &plan->mapping, error))
        return FALSE;
    g_autofree SimSpec *specs =
        is_program ? sim_propagate_specs(workload->details, model->graphs->pdata[0]) : NULL;
    SimLayout layout;
    if (!sim_layout_init_named(&layout, workload, specs, error))
        return FALSE;
    experiment->schedule = sim_plan_step_on(workload, model, &layout, error);
    if (experiment->schedule == NULL)
        return FALSE;

    if (is_program)
        list_program_tensors(plan->tensors, workload->details, specs);
    for (guint i = 0; i < model->graphs->len && !is_program; i++)
        list_graph_tensors(plan->tensors, &workload->parallel.mesh, model->graphs->pdata[i]);
    list_traffic(plan->traffic, sim_schedule_program(experiment->schedule, 0));
    return TRUE;
}
