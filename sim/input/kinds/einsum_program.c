#include "input/kinds/einsum_program.h"

#include <math.h>
#include <string.h>

#include "core/error.h"

static const double max_elements = 1e15;

typedef struct {
    const SimWorkload *workload;
    SimEinsumProgram *program;
    const char *key; /* to blame */
} Reading;

#define refuse(reading, error, ...)                                                                \
    sim_settings_refuse((reading)->workload->settings, (reading)->key, error, __VA_ARGS__)

gboolean sim_find_einsum_tensor(const SimWorkload *workload, const char *key, const char *name,
                                guint *index, GError **error)
{
    const SimEinsumProgram *program = &workload->einsums;
    g_autofree const char **names = g_new0(const char *, program->tensors->len + 1);
    for (*index = 0; *index < program->tensors->len; ++*index) {
        names[*index] = sim_einsum_tensor(program, *index)->name;
        if (g_str_equal(names[*index], name))
            return TRUE;
    }
    g_autofree char *choices = sim_describe_choices(name, names);
    return sim_settings_refuse(workload->settings, key, error, "there is no tensor \"%s\"; %s",
                               name, choices);
}

static gboolean infer_shape(const Reading *reading, SimEinsumTensor *result, GError **error)
{
    gint64 extents['z' + 1] = {0};
    for (guint i = 0; i < result->n_operands; i++) {
        const SimEinsumTensor *operand =
            sim_einsum_tensor(reading->program, result->operands[i].tensor);
        char *letters = result->operands[i].subscripts;
        if (result->source != SIM_EINSUM_PRODUCT && operand->source == SIM_EINSUM_PARAMETER)
            return refuse(reading, error, "%s: only an einsum can read the parameter %s; use one",
                          result->name, operand->name);
        if (result->source != SIM_EINSUM_PRODUCT && i == 0)
            g_strlcpy(result->subscripts, "abcdef", operand->rank + 1);
        if (result->source != SIM_EINSUM_PRODUCT)
            g_strlcpy(letters, result->subscripts, SIM_MAX_RANK + 1);
        gboolean fits = strlen(letters) == operand->rank;
        for (guint dim = 0; fits && dim < operand->rank; dim++) {
            gint64 *extent = &extents[(guchar)letters[dim]];
            fits = *extent == 0 || *extent == operand->extents[dim];
            *extent = operand->extents[dim];
        }
        if (!fits)
            return refuse(
                reading, error,
                "%s: the shape of %s does not suit \"%s\" and the other operand; correct one",
                result->name, operand->name, letters);
    }
    for (; result->subscripts[result->rank] != '\0'; result->rank++)
        result->extents[result->rank] = extents[(guchar)result->subscripts[result->rank]];
    return TRUE;
}

/* A result gets its shape from its operands. */
static gboolean add_tensor(const Reading *reading, SimEinsumTensor tensor, GError **error)
{
    if (tensor.n_operands > 0 && !infer_shape(reading, &tensor, error))
        return FALSE;
    GArray *tensors = reading->program->tensors;
    double elements = 1;
    for (guint dim = 0; dim < tensor.rank; dim++)
        elements *= (double)tensor.extents[dim];
    if (elements > max_elements)
        return refuse(reading, error, "%s is over the limit of 1e15 elements; make it smaller",
                      tensor.name);
    if (tensors->len == SIM_MAX_EINSUM_TENSORS)
        return refuse(reading, error, "is over the limit of %d tensors; use fewer",
                      SIM_MAX_EINSUM_TENSORS);
    tensor.name = g_intern_string(tensor.name);
    for (guint i = 0; i < tensors->len; i++) {
        if (sim_einsum_tensor(reading->program, i)->name == tensor.name)
            return refuse(reading, error, "two tensors are called %s; rename one", tensor.name);
    }
    g_array_append_val(tensors, tensor);
    return TRUE;
}

static gboolean add_mlp_layer(const Reading *reading, guint layer, GError **error)
{
    const SimEinsumProgram *program = reading->program;
    gint64 n_in = g_array_index(program->widths, gint64, layer - 1);
    gint64 n_out = g_array_index(program->widths, gint64, layer);
    guint input = program->tensors->len - 1;
    guint n_operands = program->has_bias ? 3 : 2;
    const char *name = sim_format_name("layer%u", layer);
    SimEinsumTensor weight = {sim_join_name(name, ".weight"), SIM_EINSUM_PARAMETER, 2,
                              .extents = {n_in, n_out}};
    SimEinsumTensor bias = {sim_join_name(name, ".bias"), SIM_EINSUM_PARAMETER, 1,
                            .extents = {n_out}};
    SimEinsumTensor product = {name, SIM_EINSUM_PRODUCT, .subscripts = "bo",
                               .n_operands = n_operands,
                               .operands = {{input, "bi"}, {input + 1, "io"}, {input + 2, "o"}}};
    SimEinsumTensor relu = {sim_join_name(name, ".relu"), SIM_EINSUM_ACTIVATION, .n_operands = 1,
                            .operands = {{.tensor = input + n_operands}}};
    return add_tensor(reading, weight, error) &&
           (!program->has_bias || add_tensor(reading, bias, error)) &&
           add_tensor(reading, product, error) &&
           (layer + 1 == program->widths->len || add_tensor(reading, relu, error));
}

gboolean sim_read_mlp(SimWorkload *workload, GError **error)
{
    SimEinsumProgram *program = &workload->einsums;
    Reading reading = {workload, program, "model.widths"};
    if (program->widths->len < 2)
        return refuse(&reading, error,
                      "give the input's width and each layer's, such as [784, 512, 10]");
    SimEinsumTensor input = {
        "input", SIM_EINSUM_INPUT, 2,
        .extents = {program->batch, g_array_index(program->widths, gint64, 0)}};
    gboolean is_read = add_tensor(&reading, input, error);
    for (guint layer = 1; is_read && layer < program->widths->len; layer++)
        is_read = add_mlp_layer(&reading, layer, error);
    return is_read;
}

static gboolean read_shapes(Reading *reading, const char *section, SimEinsumSource source,
                            GError **error)
{
    g_autoptr(cJSON) shapes = sim_settings_section(reading->workload->settings, section);
    reading->key = section;
    if (sim_settings_get(reading->workload->settings, section) != NULL)
        return refuse(reading, error, "give each name with its shape, such as {\"X\": [64, 128]}");
    for (const cJSON *shape = shapes->child; shape != NULL; shape = shape->next) {
        SimEinsumTensor tensor = {shape->string, .source = source};
        const cJSON *extent = shape->child;
        for (; extent != NULL && tensor.rank < SIM_MAX_RANK; extent = extent->next) {
            double number = sim_json_as_number(extent);
            if (!(number >= 1 && number <= max_elements && number == floor(number)))
                break;
            tensor.extents[tensor.rank++] = (gint64)number;
        }
        if (extent != NULL || tensor.rank == 0)
            return refuse(reading, error,
                          "%s: give a list of 1 to %d whole extents, such as [64, 128]",
                          shape->string, SIM_MAX_RANK);
        if (!add_tensor(reading, tensor, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_subscripts(const char *text)
{
    gsize length = strlen(text);
    for (gsize i = 0; i < length; i++) {
        if (!g_ascii_islower(text[i]) || strchr(text + i + 1, text[i]) != NULL)
            return FALSE;
    }
    return length > 0 && length <= SIM_MAX_RANK;
}

static gboolean parse_einsum(const Reading *reading, const char *text, SimEinsumTensor *result,
                             GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple("\\s*(?:,|->)\\s*", text, 0, 0);
    gboolean is_valid = g_strv_length(parts) == 3 && strstr(text, "->") > strchr(text, ',') &&
                        strchr(text, ',') != NULL;
    for (guint i = 0; is_valid && i < 3; i++) {
        is_valid = is_subscripts(g_strstrip(parts[i]));
        for (const char *letter = parts[i]; *letter != '\0'; letter++)
            is_valid &= strchr(parts[(i + 1) % 3], *letter) || strchr(parts[(i + 2) % 3], *letter);
        g_strlcpy(i < 2 ? result->operands[i].subscripts : result->subscripts, parts[i],
                  SIM_MAX_RANK + 1);
    }
    return is_valid ||
           refuse(
               reading, error,
               "%s: \"%s\" is not modelled; give an einsum such as \"bd,df->bf\": two operands, "
               "1 to %d different small letters each, and every letter in two of the three parts",
               result->name, text, SIM_MAX_RANK);
}

static gboolean choose_operation(const Reading *reading, const cJSON *op, SimEinsumTensor *result,
                                 GError **error)
{
    static const char *const names[] = {"add", "relu", "gelu", "silu", "tanh", "scale", NULL};
    const char *einsum = sim_json_text(op, "einsum");
    const char *name = sim_json_text(op, "op");
    if (einsum != NULL) {
        result->source = SIM_EINSUM_PRODUCT;
        result->n_operands = 2;
        return parse_einsum(reading, einsum, result, error);
    }
    int index = sim_find_name(name, names);
    if (index < 0) {
        g_autofree char *choices = sim_describe_choices(name != NULL ? name : "?", names);
        return refuse(reading, error, "%s: needs an \"einsum\" or an \"op\"; for op, %s",
                      result->name, choices);
    }
    result->source = g_str_equal(names[index], "add")     ? SIM_EINSUM_SUM
                     : g_str_equal(names[index], "scale") ? SIM_EINSUM_SCALE
                                                          : SIM_EINSUM_ACTIVATION;
    result->n_operands = result->source == SIM_EINSUM_SUM ? 2 : 1;
    return TRUE;
}

static gboolean read_op(const Reading *reading, const cJSON *op, GError **error)
{
    SimEinsumTensor result = {.name = sim_json_text(op, "name")};
    const cJSON *operands = sim_json_member(op, "of");
    if (result.name == NULL || !cJSON_IsArray(operands) || cJSON_GetArraySize(op) != 3)
        return refuse(reading, error,
                      "give each as {\"name\": \"H\", \"einsum\": \"bd,df->bf\", \"of\": "
                      "[\"X\", \"W\"]}, or with \"op\" in place of \"einsum\"");
    if (!choose_operation(reading, op, &result, error))
        return FALSE;
    if (cJSON_GetArraySize(operands) != (int)result.n_operands)
        return refuse(reading, error, "%s: \"of\" must name %u tensors", result.name,
                      result.n_operands);
    for (guint i = 0; i < result.n_operands; i++) {
        const char *name = cJSON_GetStringValue(cJSON_GetArrayItem(operands, (int)i));
        if (!sim_find_einsum_tensor(reading->workload, reading->key, name != NULL ? name : "?",
                                    &result.operands[i].tensor, error))
            return FALSE;
    }
    return add_tensor(reading, result, error);
}

static gboolean check_all_used(const Reading *reading, GError **error)
{
    const SimEinsumProgram *program = reading->program;
    g_autofree gboolean *is_used = g_new0(gboolean, program->tensors->len);
    for (guint index = program->tensors->len; index-- > 0;) {
        const SimEinsumTensor *tensor = sim_einsum_tensor(program, index);
        if (!is_used[index] && index + 1 < program->tensors->len)
            return refuse(reading, error, "the last result does not depend on %s; use or remove it",
                          tensor->name);
        for (guint i = 0; i < tensor->n_operands; i++)
            is_used[tensor->operands[i].tensor] = TRUE;
    }
    return TRUE;
}

gboolean sim_read_einsum_graph(SimWorkload *workload, GError **error)
{
    Reading reading = {workload, .program = &workload->einsums};
    if (!read_shapes(&reading, "model.inputs", SIM_EINSUM_INPUT, error) ||
        !read_shapes(&reading, "model.parameters", SIM_EINSUM_PARAMETER, error))
        return FALSE;
    reading.key = "model.ops";
    const SimSetting *ops = sim_settings_get(workload->settings, reading.key);
    if (ops == NULL || !cJSON_IsArray(ops->value) || ops->value->child == NULL)
        return refuse(&reading, error, "give a list of at least one operation");
    for (const cJSON *op = ops->value->child; op != NULL; op = op->next) {
        if (!read_op(&reading, op, error))
            return FALSE;
    }
    return check_all_used(&reading, error);
}
