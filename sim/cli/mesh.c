#include "cli/mesh.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/command.h"
#include "core/units.h"
#include "study/mesh_plan.h"

enum {
    MAX_DRAWN_ROWS = 8,
    MAX_DRAWN_COLUMNS = 8,
    MAX_DRAWN_DEVICES = 4,
    MAX_DRAWINGS = 6,
    MAX_LISTED_DEVICES = 64
};

void cli_print_mesh(const SimExperiment *experiment)
{
    const SimNamedMesh *mesh = &experiment->workload->parallel.mesh;
    const SimMapping *mapping = &((const SimMeshPlan *)experiment->plan)->mapping;
    printf("# mesh      %s", mesh->n_axes == 0 ? "one device" : "");
    for (guint axis = 0; axis < mesh->n_axes; axis++) {
        printf("%s%s %" PRId64, axis > 0 ? " x " : "", mesh->axes[axis].name,
               mesh->axes[axis].size);
        const char *joint = " (on ";
        for (guint i = 0; i < mapping->n_physical_axes && mesh->n_physical_axes > 0; i++) {
            if (mapping->factors[axis][i] > 1)
                printf("%s%s %" PRId64, joint, mapping->physical_axes[i].name,
                       mapping->factors[axis][i]);
            joint = mapping->factors[axis][i] > 1 ? ", " : joint;
        }
        printf("%s", *joint == ',' ? ")" : "");
    }
    printf("\n");
}

static gint64 local_extent(const SimNamedMesh *mesh, const SimPlacedTensor *tensor, guint dim)
{
    return tensor->extents[dim] / sim_tuple_size(mesh, tensor->spec.dims[dim]);
}

static void print_tensor(const SimNamedMesh *mesh, const SimPlacedTensor *tensor)
{
    g_autoptr(GString) shape = g_string_new("");
    g_autoptr(GString) local = g_string_new("");
    g_autoptr(GString) spec = g_string_new("");
    for (guint dim = 0; dim < tensor->rank; dim++) {
        g_autofree char *axes = sim_tuple_describe(mesh, tensor->spec.dims[dim]);
        g_string_append_printf(shape, "%s%" PRId64, dim > 0 ? "x" : "", tensor->extents[dim]);
        g_string_append_printf(local, "%s%" PRId64, dim > 0 ? "x" : "",
                               local_extent(mesh, tensor, dim));
        g_string_append_printf(spec, "%s%s", dim > 0 ? ", " : "", axes);
    }
    printf("  %-24s %-20s %-20s %s%s\n", tensor->name, shape->str, local->str, spec->str,
           tensor->is_padded ? " (padded)" : "");
}

typedef struct {
    gint64 n_rows, n_columns; /* that are drawn */
    GString *cells[MAX_DRAWN_ROWS][MAX_DRAWN_COLUMNS];
    guint n_devices[MAX_DRAWN_ROWS][MAX_DRAWN_COLUMNS];
    int width;
} Drawing;

/* Columns are the blocks of the last dimension, and rows those of all the others. */
static void fill_drawing(Drawing *drawing, const SimNamedMesh *mesh, const SimPlacedTensor *tensor)
{
    for (gint64 device = 0; device < sim_named_mesh_size(mesh); device++) {
        gint64 row = 0;
        for (guint dim = 0; dim + 1 < tensor->rank; dim++)
            row = row * sim_tuple_size(mesh, tensor->spec.dims[dim]) +
                  sim_tuple_block(mesh, tensor->spec.dims[dim], device);
        gint64 column = sim_tuple_block(mesh, tensor->spec.dims[tensor->rank - 1], device);
        if (row >= MAX_DRAWN_ROWS || column >= MAX_DRAWN_COLUMNS)
            continue;
        drawing->n_rows = MAX(drawing->n_rows, row + 1);
        drawing->n_columns = MAX(drawing->n_columns, column + 1);
        guint n_devices = drawing->n_devices[row][column]++;
        if (n_devices == 0)
            drawing->cells[row][column] = g_string_new("");
        GString *cell = drawing->cells[row][column];
        if (n_devices < MAX_DRAWN_DEVICES)
            g_string_append_printf(cell, "%s%" PRId64, n_devices > 0 ? "," : "", device);
        else if (n_devices == MAX_DRAWN_DEVICES)
            g_string_append(cell, ",..");
        drawing->width = MAX(drawing->width, (int)cell->len);
    }
}

static void print_rule(const Drawing *drawing)
{
    g_autofree char *dashes = g_strnfill((gsize)drawing->width + 2, '-');
    printf("  +");
    for (gint64 column = 0; column < drawing->n_columns; column++)
        printf("%s+", dashes);
    printf("\n");
}

static void draw(const SimNamedMesh *mesh, const SimPlacedTensor *tensor, gint64 n_blocks)
{
    Drawing drawing = {0};
    fill_drawing(&drawing, mesh, tensor);
    printf("\nDevices that hold each block of %s", tensor->name);
    if (drawing.n_rows * drawing.n_columns < n_blocks)
        printf(" (%" PRId64 " of %" PRId64 " blocks)", drawing.n_rows * drawing.n_columns,
               n_blocks);
    printf("\n");
    for (gint64 row = 0; row < drawing.n_rows; row++) {
        print_rule(&drawing);
        printf("  |");
        for (gint64 column = 0; column < drawing.n_columns; column++) {
            g_autoptr(GString) cell = drawing.cells[row][column];
            printf(" %-*s |", drawing.width, cell->str);
        }
        printf("\n");
    }
    print_rule(&drawing);
}

static void draw_given(const SimNamedMesh *mesh, const GArray *tensors)
{
    for (guint i = 0, n_drawn = 0; i < tensors->len && n_drawn < MAX_DRAWINGS; i++) {
        const SimPlacedTensor *tensor = &g_array_index(tensors, SimPlacedTensor, i);
        gint64 n_blocks = 1;
        for (guint dim = 0; dim < tensor->rank; dim++)
            n_blocks *= sim_tuple_size(mesh, tensor->spec.dims[dim]);
        if (tensor->is_given && n_blocks > 1) {
            draw(mesh, tensor, n_blocks);
            n_drawn++;
        }
    }
}

void cli_print_mesh_plan(const SimExperiment *experiment)
{
    const SimNamedMesh *mesh = &experiment->workload->parallel.mesh;
    if (!mesh->is_given)
        return;
    const SimMeshPlan *plan = experiment->plan;
    printf("\n%-26s %-20s %-20s %s\n", "Tensors", "shape", "on a device", "spec");
    for (guint i = 0; i < plan->tensors->len; i++)
        print_tensor(mesh, &g_array_index(plan->tensors, SimPlacedTensor, i));
    draw_given(mesh, plan->tensors);

    if (plan->traffic->len > 0)
        printf("\n%-18s%10s%8s  %s\n", "Collectives over", "size", "calls",
               "tensor, collective and cause");
    for (guint i = 0; i < plan->traffic->len; i++) {
        const SimCausedTraffic *row = &g_array_index(plan->traffic, SimCausedTraffic, i);
        printf("  %-16s%10s%8s  %s\n", row->axis, sim_format_bytes(row->size_bytes).text,
               sim_format_count(row->count).text, row->cause);
    }
}

static void add_slices(cJSON *object, const SimNamedMesh *mesh, const SimPlacedTensor *tensor)
{
    cJSON *devices = cJSON_AddArrayToObject(object, "slices");
    for (gint64 device = 0; device < sim_named_mesh_size(mesh); device++) {
        cJSON *ranges = cJSON_CreateArray();
        cJSON_AddItemToArray(devices, ranges);
        for (guint dim = 0; dim < tensor->rank; dim++) {
            double extent = (double)local_extent(mesh, tensor, dim);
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
        cJSON_AddItemToArray(local, cJSON_CreateNumber((double)local_extent(mesh, tensor, dim)));
        cJSON *axes = cJSON_CreateArray();
        for (SimTuple left = tensor->spec.dims[dim]; left != 0; left = sim_tuple_rest(left))
            cJSON_AddItemToArray(axes, cJSON_CreateString(mesh->axes[sim_tuple_first(left)].name));
        cJSON_AddItemToArray(spec, axes);
    }
    cJSON_AddBoolToObject(object, "padded", tensor->is_padded);
    if (sim_named_mesh_size(mesh) <= MAX_LISTED_DEVICES)
        add_slices(object, mesh, tensor);
}

static void add_axes(cJSON *list, const SimNamedMesh *mesh, const SimMapping *mapping)
{
    for (guint axis = 0; axis < mesh->n_axes; axis++) {
        cJSON *object = cli_append_object(list);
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

void cli_add_mesh_plan(cJSON *root, const SimExperiment *experiment)
{
    const SimNamedMesh *mesh = &experiment->workload->parallel.mesh;
    if (!mesh->is_given)
        return;
    const SimMeshPlan *plan = experiment->plan;
    cJSON *section = cJSON_AddObjectToObject(root, "mesh");
    add_axes(cJSON_AddArrayToObject(section, "axes"), mesh, &plan->mapping);
    cJSON *tensors = cJSON_AddArrayToObject(section, "tensors");
    for (guint i = 0; i < plan->tensors->len; i++)
        add_tensor(cli_append_object(tensors), mesh,
                   &g_array_index(plan->tensors, SimPlacedTensor, i));
    cJSON *causes = cJSON_AddArrayToObject(section, "causes");
    for (guint i = 0; i < plan->traffic->len; i++) {
        const SimCausedTraffic *row = &g_array_index(plan->traffic, SimCausedTraffic, i);
        cJSON *object = cli_append_object(causes);
        cJSON_AddStringToObject(object, "cause", row->cause);
        cJSON_AddStringToObject(object, "op", row->op);
        cJSON_AddStringToObject(object, "axis", row->axis);
        cJSON_AddNumberToObject(object, "group_size", row->group_size);
        cJSON_AddNumberToObject(object, "count", row->count);
        cJSON_AddNumberToObject(object, "bytes", row->size_bytes);
    }
}
