/* The section "mesh": its axes, how each tensor lies on them, and the cause of each collective. */
#include "study/result/sections.h"

enum { MAX_LISTED_DEVICES = 64 };

void sim_result_add_einsums(cJSON *result, const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    const SimEinsumProgram *program = sim_experiment_einsums(experiment);
    sim_result_describe(result, "model", "%s: %s parameters, %s, %s%s",
                        program->widths != NULL ? "MLP" : "einsums",
                        sim_format_count((double)experiment->model->n_parameters).text,
                        sim_dtype_names[workload->runtime.precision], workload->framework,
                        program->trains ? "" : ", forward only");
    sim_result_describe(result, "batch", "%s",
                        sim_format_count((double)workload->parallel.global_batch).text);
}

/* "data 4 (on x 2, y 2) x model 2" */
static void describe_axes(cJSON *result, const cJSON *axes, gboolean names_physical_axes)
{
    g_autoptr(GString) text = g_string_new(axes->child == NULL ? "one device" : "");
    for (const cJSON *axis = axes->child; axis != NULL; axis = axis->next) {
        g_string_append_printf(text, "%s%s %.0f", axis != axes->child ? " x " : "",
                               sim_json_text(axis, "name"), sim_json_number(axis, "size", 0));
        const cJSON *first = names_physical_axes ? sim_json_member(axis, "physical")->child : NULL;
        for (const cJSON *on = first; on != NULL; on = on->next)
            g_string_append_printf(text, "%s%s %.0f%s", on == first ? " (on " : ", ", on->string,
                                   on->valuedouble, on->next == NULL ? ")" : "");
    }
    sim_result_describe(result, "mesh", "%s", text->str);
}

static void add_axes(cJSON *list, const SimNamedMesh *mesh, const SimMapping *mapping)
{
    for (guint axis = 0; axis < mesh->n_axes; axis++) {
        cJSON *object = sim_append_object(list);
        cJSON_AddStringToObject(object, "name", mesh->axes[axis].name);
        cJSON_AddNumberToObject(object, "size", (double)mesh->axes[axis].size);
        cJSON *physical = cJSON_AddObjectToObject(object, "physical");
        for (guint i = 0; i < mapping->n_physical_axes; i++) {
            if (mapping->factors[axis][i] > 1)
                cJSON_AddNumberToObject(physical, mapping->physical_axes[i].name,
                                        (double)mapping->factors[axis][i]);
        }
    }
}

static double local_extent(const SimNamedMesh *mesh, const SimPlacedTensor *tensor, guint dim)
{
    gint64 extent = tensor->extents[dim] / sim_tuple_size(mesh, tensor->spec.dims[dim]);
    return (double)extent;
}

static void add_slices(cJSON *object, const SimNamedMesh *mesh, const SimPlacedTensor *tensor)
{
    cJSON *devices = cJSON_AddArrayToObject(object, "slices");
    for (gint64 device = 0; device < sim_named_mesh_size(mesh); device++) {
        cJSON *ranges = cJSON_CreateArray();
        cJSON_AddItemToArray(devices, ranges);
        for (guint dim = 0; dim < tensor->rank; dim++) {
            double extent = local_extent(mesh, tensor, dim);
            double start = extent * (double)sim_tuple_block(mesh, tensor->spec.dims[dim], device);
            cJSON_AddItemToArray(ranges,
                                 cJSON_CreateDoubleArray((double[]){start, start + extent}, 2));
        }
    }
}

static void add_tensor(cJSON *object, const SimNamedMesh *mesh, const SimPlacedTensor *tensor)
{
    cJSON_AddStringToObject(object, "name", tensor->name);
    cJSON *shape = cJSON_AddArrayToObject(object, "shape");
    cJSON *local = cJSON_AddArrayToObject(object, "local_shape");
    cJSON *spec = cJSON_AddArrayToObject(object, "spec");
    for (guint dim = 0; dim < tensor->rank; dim++) {
        cJSON_AddItemToArray(shape, cJSON_CreateNumber((double)tensor->extents[dim]));
        cJSON_AddItemToArray(local, cJSON_CreateNumber(local_extent(mesh, tensor, dim)));
        cJSON *axes = cJSON_CreateArray();
        for (SimTuple left = tensor->spec.dims[dim]; left != 0; left = sim_tuple_rest(left))
            cJSON_AddItemToArray(axes, cJSON_CreateString(mesh->axes[sim_tuple_first(left)].name));
        cJSON_AddItemToArray(spec, axes);
    }
    cJSON_AddBoolToObject(object, "padded", tensor->is_padded);
    cJSON_AddBoolToObject(object, "given", tensor->is_given);
}

static void add_causes(cJSON *list, const GArray *traffic)
{
    for (guint i = 0; i < traffic->len; i++) {
        const SimCausedTraffic *row = &g_array_index(traffic, SimCausedTraffic, i);
        cJSON *object = sim_append_object(list);
        cJSON_AddStringToObject(object, "cause", row->cause);
        cJSON_AddStringToObject(object, "op", row->op);
        cJSON_AddStringToObject(object, "axis", row->axis);
        cJSON_AddNumberToObject(object, "group_size", row->group_size);
        cJSON_AddNumberToObject(object, "count", row->count);
        cJSON_AddNumberToObject(object, "bytes", row->size_bytes);
    }
}

void sim_result_add_mesh(cJSON *result, const SimExperiment *experiment, gboolean is_brief)
{
    const SimNamedMesh *mesh = &experiment->workload->parallel.mesh;
    const SimMeshPlan *plan = sim_experiment_mesh(experiment);
    cJSON *section = cJSON_AddObjectToObject(result, "mesh");
    cJSON *axes = cJSON_AddArrayToObject(section, "axes");
    add_axes(axes, mesh, &plan->mapping);
    describe_axes(result, axes, mesh->n_physical_axes > 0);

    cJSON *tensors = cJSON_AddArrayToObject(section, "tensors");
    for (guint i = 0; i < plan->tensors->len; i++) {
        const SimPlacedTensor *tensor = &g_array_index(plan->tensors, SimPlacedTensor, i);
        cJSON *object = sim_append_object(tensors);
        add_tensor(object, mesh, tensor);
        if (!is_brief && sim_named_mesh_size(mesh) <= MAX_LISTED_DEVICES)
            add_slices(object, mesh, tensor);
    }
    add_causes(cJSON_AddArrayToObject(section, "causes"), plan->traffic);
}
