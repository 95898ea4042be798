/* The text of "mesh": its tensors, drawings of which devices hold them, and each collective. */
#include "core/job/named_mesh.h"
#include "report/text/sections.h"

enum { MAX_DRAWN_ROWS = 8, MAX_DRAWN_COLUMNS = 8, MAX_DRAWN_DEVICES = 4, MAX_DRAWINGS = 6 };

static void print_tensor(GString *out, const cJSON *tensor)
{
    sim_fill(out, tensor, "  {name}\v{shape:x}\v{local_shape:x}\v");
    for (const cJSON *dim = sim_first_at(tensor, "spec"); dim != NULL; dim = dim->next) {
        sim_fill(out, dim, cJSON_GetArraySize(dim) > 1 ? "({})" : "[{}|-]");
        g_string_append(out, dim->next != NULL ? ", " : "");
    }
    sim_fill(out, tensor, "[{padded?} (padded)]\n");
}

/* The mesh axes that cut a tensor into rows, or into columns, of blocks. */
typedef struct {
    guint n_axes;
    gint64 strides[SIM_MAX_NAMED_AXES], sizes[SIM_MAX_NAMED_AXES];
    gint64 n_blocks;
} Cut;

/* Devices are numbered row-major over the mesh. */
static void add_axis(Cut *cut, const cJSON *axes, const char *name, gint64 n_devices)
{
    for (const cJSON *axis = axes; axis != NULL; axis = axis->next) {
        gint64 size = (gint64)sim_number_at(axis, "size");
        n_devices /= size;
        if (g_str_equal(sim_text_at(axis, "name"), name)) {
            cut->strides[cut->n_axes] = n_devices;
            cut->sizes[cut->n_axes++] = size;
            cut->n_blocks *= size;
        }
    }
}

static gint64 block_of(const Cut *cut, gint64 device)
{
    gint64 block = 0;
    for (guint i = 0; i < cut->n_axes; i++)
        block = block * cut->sizes[i] + device / cut->strides[i] % cut->sizes[i];
    return block;
}

typedef struct {
    gint64 n_rows, n_columns; /* that are drawn */
    char cells[MAX_DRAWN_ROWS][MAX_DRAWN_COLUMNS][48];
    guint n_devices[MAX_DRAWN_ROWS][MAX_DRAWN_COLUMNS];
    int width;
} Drawing;

static void add_device(Drawing *drawing, gint64 row, gint64 column, gint64 device)
{
    guint n_before = drawing->n_devices[row][column]++;
    if (n_before > MAX_DRAWN_DEVICES)
        return;
    char *cell = drawing->cells[row][column];
    g_strlcat(cell, n_before > 0 ? "," : "", sizeof drawing->cells[0][0]);
    gsize length =
        g_strlcat(cell, n_before < MAX_DRAWN_DEVICES ? sim_format_exact((double)device).text : "..",
                  sizeof drawing->cells[0][0]);
    drawing->width = MAX(drawing->width, (int)length);
}

static void print_rule(GString *out, const Drawing *drawing)
{
    g_autofree char *dashes = g_strnfill((gsize)drawing->width + 2, '-');
    sim_print(out, "  +");
    for (gint64 column = 0; column < drawing->n_columns; column++)
        sim_print(out, "%s+", dashes);
    sim_print(out, "\n");
}

static void print_drawing(GString *out, const Drawing *drawing)
{
    for (gint64 row = 0; row < drawing->n_rows; row++) {
        print_rule(out, drawing);
        sim_print(out, "  |");
        for (gint64 column = 0; column < drawing->n_columns; column++)
            sim_print(out, " %-*s |", drawing->width, drawing->cells[row][column]);
        sim_print(out, "\n");
    }
    print_rule(out, drawing);
}

/* Columns are the blocks of the last dimension, and rows those of all the others. Returns FALSE
 * for a tensor that is not cut. */
static gboolean draw(GString *out, const cJSON *tensor, const cJSON *axes, gint64 n_devices)
{
    Cut rows = {.n_blocks = 1};
    Cut columns = {.n_blocks = 1};
    for (const cJSON *dim = sim_first_at(tensor, "spec"); dim != NULL; dim = dim->next) {
        for (const cJSON *name = dim->child; name != NULL; name = name->next)
            add_axis(dim->next != NULL ? &rows : &columns, axes, name->valuestring, n_devices);
    }
    double n_blocks = (double)(rows.n_blocks * columns.n_blocks);
    if (n_blocks == 1)
        return FALSE;

    Drawing drawing = {.n_rows = MIN(rows.n_blocks, MAX_DRAWN_ROWS),
                       .n_columns = MIN(columns.n_blocks, MAX_DRAWN_COLUMNS)};
    for (gint64 device = 0; device < n_devices; device++) {
        if (block_of(&rows, device) < drawing.n_rows &&
            block_of(&columns, device) < drawing.n_columns)
            add_device(&drawing, block_of(&rows, device), block_of(&columns, device), device);
    }
    double n_drawn = (double)(drawing.n_rows * drawing.n_columns);
    sim_print(out, "\nDevices that hold each block of %s", sim_text_at(tensor, "name"));
    if (n_drawn < n_blocks)
        sim_print(out, " (%.0f of %.0f blocks)", n_drawn, n_blocks);
    sim_print(out, "\n");
    print_drawing(out, &drawing);
    return TRUE;
}

void sim_print_mesh(GString *out, const cJSON *result)
{
    const cJSON *mesh = sim_json_member(result, "mesh");
    if (mesh == NULL)
        return;
    sim_print(out, "\nTensors\vshape\von a device\vspec\n");
    for (const cJSON *tensor = sim_first_at(mesh, "tensors"); tensor != NULL; tensor = tensor->next)
        print_tensor(out, tensor);

    const cJSON *tensor = sim_first_at(mesh, "tensors");
    for (guint n_drawn = 0; tensor != NULL && n_drawn < MAX_DRAWINGS; tensor = tensor->next)
        n_drawn +=
            sim_is_true_at(tensor, "given") &&
            draw(out, tensor, sim_first_at(mesh, "axes"), (gint64)sim_number_at(result, "devices"));

    sim_fill_each(out, mesh, "causes",
                  "\nCollectives over\tsize\tcalls\vtensor, collective and cause\n",
                  "  {axis}\t{bytes:bytes}\t{count:count}\v{cause}\n");
}
