#include "input/formats/kernel_list.h"

#include <math.h>

#include "core/error.h"
#include "core/io/file.h"
#include "core/units.h"
#include "input/formats/csv.h"

enum { MAX_EXTENTS = 4 };

static const gint64 max_extent = 1000000000000;
static const double max_traffic_bytes = 1e18;

static const char *const field_names[] = {"kernel",    "shape",  "dtype",  "direction",
                                          "bytes",     "recipe", "method", "kv_heads",
                                          "value_dim", "window", "keys",   NULL};
static const char *const direction_names[] = {"forward", "backward", NULL};
static const char *const recipe_names[] = {"tensorwise", "blockwise", NULL};

/* How many tensors of its shape a fused kernel reads or writes, going forward and back. */
static const double n_tensors[SIM_N_FUNCTIONS][2] = {
    [SIM_FUNCTION_LAYER_NORM] = {2, 3}, [SIM_FUNCTION_RMS_NORM] = {2, 3},
    [SIM_FUNCTION_SOFTMAX] = {2, 3},    [SIM_FUNCTION_LOSS] = {2, 2},
    [SIM_FUNCTION_GELU] = {2, 3},       [SIM_FUNCTION_GLU] = {3, 5},
    [SIM_FUNCTION_DROPOUT] = {2, 2},    [SIM_FUNCTION_ADD] = {3, 3},
    [SIM_FUNCTION_COPY] = {2, 2},       [SIM_FUNCTION_ROTARY] = {2, 2},
    [SIM_FUNCTION_COLUMN_SUM] = {1, 1}, [SIM_FUNCTION_EMBEDDING] = {2, 3},
    [SIM_FUNCTION_SQUARE_SUM] = {1, 1}, [SIM_FUNCTION_CLEAR] = {1, 1},
    [SIM_FUNCTION_OPTIMIZER] = {7, 7},
};

static gboolean is_given(const SimKernelFields *fields, SimKernelField field)
{
    return fields->texts[field] != NULL && fields->texts[field][0] != '\0';
}

static gboolean find_name(const char *what, const char *word, const char *const *names,
                          guint *index, GError **error)
{
    int found = sim_find_name(word, names);
    *index = (guint)MAX(found, 0);
    if (found >= 0)
        return TRUE;
    g_autofree char *choices = sim_describe_choices(word, names);
    return sim_refuse(error, "%s: \"%s\" is not known; %s", what, word, choices);
}

/* Both leave the result as it is where the field is absent. */
static gboolean read_choice(const SimKernelFields *fields, SimKernelField field,
                            const char *const *names, guint *index, GError **error)
{
    return !is_given(fields, field) ||
           find_name(field_names[field], fields->texts[field], names, index, error);
}

static gboolean read_extent(const SimKernelFields *fields, SimKernelField field, int64_t *extent,
                            GError **error)
{
    return !is_given(fields, field) ||
           sim_parse_count(field_names[field], fields->texts[field], 1, max_extent, extent, error);
}

/* Fills the last of @n_extents, of which the first @n_optional may be left out and are then 1. */
static gboolean read_shape(const SimKernelFields *fields, guint n_extents, guint n_optional,
                           const char *form, int64_t *extents, GError **error)
{
    const char *text = is_given(fields, SIM_FIELD_SHAPE) ? fields->texts[SIM_FIELD_SHAPE] : "";
    g_auto(GStrv) parts = g_strsplit_set(text, "xX", MAX_EXTENTS + 1);
    guint n_parts = g_strv_length(parts);
    gboolean is_valid = n_parts <= n_extents && n_parts + n_optional >= n_extents;
    for (guint i = 0; is_valid && i < n_extents; i++)
        is_valid =
            sim_parse_count("shape", i + n_parts < n_extents ? "1" : parts[i + n_parts - n_extents],
                            1, max_extent, &extents[i], NULL);
    return is_valid ||
           sim_refuse(error,
                      "shape: \"%s\" is not valid; give %s, in whole numbers from 1 to 10^12", text,
                      form);
}

/* Each of these three also gives the bytes of the kernel's operands and results. */
static gboolean read_matmul(const SimKernelFields *fields, SimKernel *kernel, double *size_bytes,
                            GError **error)
{
    if (!read_shape(fields, 4, 1, "MxNxK or BATCHxMxNxK", kernel->extents, error))
        return FALSE;
    const SimMatmulShape *shape = &kernel->matmul;
    double m = (double)shape->m;
    double n = (double)shape->n;
    double operand_bytes = sim_element_bytes(kernel->dtype);
    double result_bytes =
        MAX(operand_bytes, 2) * (kernel->function == SIM_FUNCTION_WEIGHT_GRADIENT ? 2 : 1);
    *size_bytes =
        (double)shape->batch * ((m + n) * (double)shape->k * operand_bytes + m * n * result_bytes);
    return TRUE;
}

static gboolean read_attention(const SimKernelFields *fields, SimKernel *kernel, double *size_bytes,
                               GError **error)
{
    int64_t extents[MAX_EXTENTS];
    guint method = SIM_ATTENTION_VENDOR - SIM_ATTENTION_FLASH1;
    if (!read_shape(fields, 4, 0, "BATCHxHEADSxSEQxHEAD_DIM", extents, error) ||
        !read_choice(fields, SIM_FIELD_METHOD, sim_attention_names + SIM_ATTENTION_FLASH1, &method,
                     error))
        return FALSE;
    SimAttentionShape *shape = &kernel->attention;
    *shape = (SimAttentionShape){.batch = extents[0],
                                 .heads = extents[1],
                                 .kv_heads = extents[1],
                                 .seq = extents[2],
                                 .window = extents[2],
                                 .head_dim = extents[3],
                                 .method = SIM_ATTENTION_FLASH1 + method};
    if (!read_extent(fields, SIM_FIELD_KV_HEADS, &shape->kv_heads, error) ||
        !read_extent(fields, SIM_FIELD_VALUE_DIM, &shape->value_dim, error) ||
        !read_extent(fields, SIM_FIELD_WINDOW, &shape->window, error) ||
        !read_extent(fields, SIM_FIELD_KEYS, &shape->n_unmasked_keys, error))
        return FALSE;
    if (shape->heads % shape->kv_heads != 0)
        return sim_refuse(error, "kv_heads: must divide the heads, the shape's second number");
    if (is_given(fields, SIM_FIELD_WINDOW) && is_given(fields, SIM_FIELD_KEYS))
        return sim_refuse(error, "window is for causal attention and keys for unmasked; give one");

    double n_keys = (double)sim_attention_key_length(shape);
    double n_rows = (double)shape->heads * (double)shape->seq + (double)shape->kv_heads * n_keys;
    *size_bytes = (double)shape->batch * n_rows *
                  (double)(shape->head_dim + sim_attention_value_dim(shape)) *
                  sim_element_bytes(kernel->dtype) * (kernel->is_backward ? 2 : 1);
    return TRUE;
}

static gboolean read_block(const SimKernelFields *fields, SimKernel *kernel, double *size_bytes,
                           GError **error)
{
    if (!read_shape(fields, 2, 1, "ROWSxCOLUMNS", kernel->extents, error))
        return FALSE;
    *size_bytes = n_tensors[kernel->function][kernel->is_backward] * (double)kernel->block.rows *
                  (double)kernel->block.columns * sim_element_bytes(kernel->dtype);
    return *size_bytes > 0 || is_given(fields, SIM_FIELD_BYTES) ||
           sim_refuse(error, "bytes: %s needs it; give the kernel's memory traffic",
                      sim_function_name(kernel->function));
}

static gboolean read_kind(const SimKernelFields *fields, SimKernel *kernel, GError **error)
{
    const char *names[SIM_N_FUNCTIONS + 1] = {NULL};
    for (guint i = 0; i < SIM_N_FUNCTIONS; i++)
        names[i] = sim_function_name((SimFunction)i);
    guint function = 0;
    guint dtype = SIM_BF16;
    guint direction = 0;
    const char *name = is_given(fields, SIM_FIELD_KERNEL) ? fields->texts[SIM_FIELD_KERNEL] : "";
    if (!find_name("kernel", name, names, &function, error) ||
        !read_choice(fields, SIM_FIELD_DTYPE, sim_dtype_names, &dtype, error) ||
        !read_choice(fields, SIM_FIELD_DIRECTION, direction_names, &direction, error))
        return FALSE;
    for (SimKernelField field = SIM_FIELD_METHOD; field < SIM_N_KERNEL_FIELDS; field++)
        if (function != SIM_FUNCTION_ATTENTION && is_given(fields, field))
            return sim_refuse(error, "%s: only attention has it; leave it out for %s",
                              field_names[field], name);
    *kernel = (SimKernel){(SimFunction)function, (SimDtype)dtype, .is_backward = direction == 1};
    return TRUE;
}

static gboolean read_recipe(const SimKernelFields *fields, SimKernel *kernel, GError **error)
{
    guint recipe = 0;
    if (!read_choice(fields, SIM_FIELD_RECIPE, recipe_names, &recipe, error))
        return FALSE;
    kernel->is_blockwise = recipe == 1;
    return !is_given(fields, SIM_FIELD_RECIPE) ||
           (kernel->dtype == SIM_FP8 && sim_kernel_family(kernel) == SIM_KERNEL_MATMUL) ||
           sim_refuse(error,
                      "recipe: only a matmul in fp8 has it; leave it out, or give that dtype");
}

gboolean sim_kernel_parse(const SimKernelFields *fields, SimKernel *kernel, GError **error)
{
    if (!read_kind(fields, kernel, error) || !read_recipe(fields, kernel, error))
        return FALSE;
    SimKernelFamily family = sim_kernel_family(kernel);
    double size_bytes = 0;
    if (!(family == SIM_KERNEL_MATMUL      ? read_matmul
          : family == SIM_KERNEL_ATTENTION ? read_attention
                                           : read_block)(fields, kernel, &size_bytes, error))
        return FALSE;
    if (size_bytes > max_traffic_bytes)
        return sim_refuse(error, "shape: the operands exceed 1 EB; give a smaller one");

    const char *text = fields->texts[SIM_FIELD_BYTES];
    if (is_given(fields, SIM_FIELD_BYTES) &&
        !(sim_parse_quantity(text, SIM_UNIT_BYTES, &size_bytes) && size_bytes >= 1 &&
          size_bytes <= max_traffic_bytes))
        return sim_refuse(
            error, "bytes: \"%s\" is not valid; give a size from 1 B to 1 EB, such as 100MB", text);
    kernel->traffic_bytes = llround(size_bytes);
    return TRUE;
}

static gboolean check_header(const SimCsv *csv, GError **error)
{
    guint seen = 0;
    for (guint i = 0; i < csv->columns->len; i++) {
        const char *name = csv->columns->pdata[i];
        guint field = 0;
        if (*name == '\0')
            continue;
        if (!find_name("column", name, field_names, &field, error))
            return FALSE;
        if (seen & 1U << field)
            return sim_refuse(error, "column: \"%s\" is there twice; remove one", name);
        seen |= 1U << field;
    }
    return TRUE;
}

static gboolean prefix_row(const SimCsv *csv, GError **error)
{
    g_prefix_error(error, "%s:%u: ", csv->path, csv->row_line);
    return FALSE;
}

static gboolean read_row(SimCsv *csv, SimKernelFields fields, GArray *kernels, GError **error)
{
    g_autoptr(GPtrArray) cells = sim_csv_read_row(csv, error);
    if (cells == NULL)
        return FALSE;
    for (guint i = 0; i < cells->len; i++) {
        const char *column = csv->columns->pdata[i];
        g_autofree char *typed = cells->pdata[i];
        char *cell = cells->pdata[i] = sim_csv_plain_number(csv, column, typed, error);
        if (cell == NULL)
            return FALSE;
        if (*cell != '\0')
            fields.texts[sim_find_name(column, field_names)] = cell;
    }
    SimKernel kernel;
    if (!sim_kernel_parse(&fields, &kernel, error))
        return prefix_row(csv, error);
    g_array_append_val(kernels, kernel);
    return TRUE;
}

gboolean sim_kernel_list_load(const char *path, const SimKernelFields *defaults, GArray *kernels,
                              GError **error)
{
    g_autofree char *text = sim_text_load(path, error);
    g_autoptr(SimCsv) csv =
        text != NULL ? sim_csv_open(text, path, "shape", (const char *[]){NULL}, error) : NULL;
    if (csv == NULL)
        return FALSE;
    if (!check_header(csv, error))
        return prefix_row(csv, error);
    while (sim_csv_has_row(csv)) {
        if (!read_row(csv, *defaults, kernels, error))
            return FALSE;
    }
    return kernels->len > 0 ||
           sim_refuse(error,
                      "%s: has no kernels; give a header such as kernel,shape and a row "
                      "such as matmul,4096x4096x8192",
                      path);
}
