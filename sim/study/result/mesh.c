/* The section "mesh": its axes, how each tensor lies on them, and the cause of each collective. */
#include <string.h>

#include "shard/named_layout.h"
#include "study/result/sections.h"
#include "study/traffic.h"

enum { MAX_LISTED_DEVICES = 64 };

typedef struct {
    const char *name;
    SimShape shape; /* as it is cut, so with any padding */
    SimSpec spec;
    gboolean is_padded;
    gboolean is_given; /* its spec is the user's own */
} PlacedTensor;

typedef struct {
    cJSON *list;
    const SimNamedMesh *mesh;
    gboolean has_slices;
} TensorList;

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

static double local_extent(const SimNamedMesh *mesh, const PlacedTensor *tensor, guint dim)
{
    gint64 extent = tensor->shape.dims[dim].extent / sim_tuple_size(mesh, tensor->spec.dims[dim]);
    return (double)extent;
}

static void add_slices(cJSON *object, const SimNamedMesh *mesh, const PlacedTensor *tensor)
{
    cJSON *devices = cJSON_AddArrayToObject(object, "slices");
    for (gint64 device = 0; device < sim_named_mesh_size(mesh); device++) {
        cJSON *ranges = cJSON_CreateArray();
        cJSON_AddItemToArray(devices, ranges);
        for (guint dim = 0; dim < tensor->shape.rank; dim++) {
            double extent = local_extent(mesh, tensor, dim);
            double start = extent * (double)sim_tuple_block(mesh, tensor->spec.dims[dim], device);
            cJSON_AddItemToArray(ranges,
                                 cJSON_CreateDoubleArray((double[]){start, start + extent}, 2));
        }
    }
}

static void add_tensor(const TensorList *tensors, const PlacedTensor *tensor)
{
    const SimNamedMesh *mesh = tensors->mesh;
    cJSON *object = sim_append_object(tensors->list);
    cJSON_AddStringToObject(object, "name", tensor->name);
    cJSON *shape = cJSON_AddArrayToObject(object, "shape");
    cJSON *local = cJSON_AddArrayToObject(object, "local_shape");
    cJSON *spec = cJSON_AddArrayToObject(object, "spec");
    for (guint dim = 0; dim < tensor->shape.rank; dim++) {
        cJSON_AddItemToArray(shape, cJSON_CreateNumber((double)tensor->shape.dims[dim].extent));
        cJSON_AddItemToArray(local, cJSON_CreateNumber(local_extent(mesh, tensor, dim)));
        cJSON *axes = cJSON_CreateArray();
        for (SimTuple left = tensor->spec.dims[dim]; left != 0; left = sim_tuple_rest(left))
            cJSON_AddItemToArray(axes, cJSON_CreateString(mesh->axes[sim_tuple_first(left)].name));
        cJSON_AddItemToArray(spec, axes);
    }
    cJSON_AddBoolToObject(object, "padded", tensor->is_padded);
    cJSON_AddBoolToObject(object, "given", tensor->is_given);
    if (tensors->has_slices)
        add_slices(object, mesh, tensor);
}

static void add_program_tensors(const TensorList *tensors, const SimExperiment *experiment)
{
    const SimEinsumProgram *program = experiment->workload->parallel.program;
    for (guint i = 0; i < program->tensors->len; i++) {
        const SimEinsumTensor *source = sim_einsum_tensor(program, i);
        PlacedTensor tensor = {
            source->name, sim_graph_tensor(experiment->model->units->pdata[0], i)->shape,
            experiment->placing.specs[i],
            memcmp(source->padded_extents, source->extents, source->rank * sizeof(gint64)) != 0,
            source->has_spec};
        add_tensor(tensors, &tensor);
    }
}

/* Weights, each layer's input, and the results of matmuls outside the experts; each name once. */
static void add_layer_tensors(const TensorList *tensors, const SimGraph *graph, GHashTable *names)
{
    for (guint i = 0; i < graph->tensors->len; i++) {
        const SimTensor *source = sim_graph_tensor(graph, i);
        gboolean is_input = source == graph->inputs->tensor;
        gboolean is_shown = source->role == SIM_TENSOR_PARAMETER || is_input ||
                            (source->is_projection && source->shape.dims->role == SIM_DIM_BATCH);
        if (!is_shown || !g_hash_table_add(names, (gpointer)source->name))
            continue;
        PlacedTensor tensor = {source->name, source->shape, sim_logical_spec(tensors->mesh, source),
                               .is_given = is_input || g_str_equal(source->name, "down.weight")};
        for (guint dim = 0; dim < tensor.shape.rank; dim++) {
            gint64 *extent = &tensor.shape.dims[dim].extent;
            *extent = sim_round_up(*extent, sim_tuple_size(tensors->mesh, tensor.spec.dims[dim]));
            tensor.is_padded |= *extent != source->shape.dims[dim].extent;
        }
        add_tensor(tensors, &tensor);
    }
}

void sim_result_add_mesh(cJSON *result, const SimExperiment *experiment, gboolean is_brief)
{
    const SimParallelism *parallel = &experiment->workload->parallel;
    const SimNamedMesh *mesh = &parallel->mesh;
    cJSON *section = cJSON_AddObjectToObject(result, "mesh");
    cJSON *axes = cJSON_AddArrayToObject(section, "axes");
    add_axes(axes, mesh, &experiment->placing.mapping);
    describe_axes(result, axes, mesh->n_physical_axes > 0);

    TensorList tensors = {cJSON_AddArrayToObject(section, "tensors"), mesh,
                          !is_brief && sim_named_mesh_size(mesh) <= MAX_LISTED_DEVICES};
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    if (parallel->program != NULL)
        add_program_tensors(&tensors, experiment);
    for (guint i = 0; i < experiment->model->graphs->len && parallel->program == NULL; i++)
        add_layer_tensors(&tensors, experiment->model->graphs->pdata[i], names);
    sim_list_traffic(cJSON_AddArrayToObject(section, "causes"),
                     sim_schedule_program(experiment->schedule, 0), TRUE);
}
