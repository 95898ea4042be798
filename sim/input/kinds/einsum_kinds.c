/* MLPs and graphs of einsums, with a partition spec for any of their tensors. */
#include <string.h>

#include "core/error.h"
#include "core/integers.h"
#include "input/kinds/einsum_program.h"
#include "input/kinds/kind.h"
#include "input/kinds/mesh.h"
#include "model/families/einsums.h"

#define KEY(name, field, kind) name, SIM_KEY_##kind, offsetof(SimWorkload, einsums.field)
#define COMMON_KEYS                                                                                \
    {KEY("model.backward", trains, FLAG), .fallback = "true",                                      \
     .help = "also take the gradients of the result's sum of squares, and update"},                \
    {                                                                                              \
        KEY("model.returns_loss", returns_loss, FLAG), .fallback = "false",                        \
                                                       .help = "bring that sum to every device"    \
    }

static const SimKey mlp_keys[] = {
    {KEY("model.widths", widths, COUNT_LIST), .help = "of the input and of each layer", .min = 1,
     .max = 1e7, .is_required = TRUE},
    {KEY("model.bias", has_bias, FLAG), .help = "a bias on each layer", .fallback = "true"},
    {KEY("global_batch", batch, COUNT), .help = "rows of the input", .min = 1, .max = 1e9,
     .is_required = TRUE},
    COMMON_KEYS,
    {0},
};

static const SimKey graph_keys[] = {
    {"model.inputs", SIM_KEY_FREE_FORM, .help = "the shape of each, such as {\"X\": [64, 128]}"},
    {"model.parameters", SIM_KEY_FREE_FORM, .help = "the same for what is trained"},
    {"model.ops", SIM_KEY_FREE_FORM, .help = "a list of {name, einsum or op, of}",
     .is_required = TRUE},
    {KEY("model.input_gradients", has_input_gradients, FLAG), .help = "take those too",
     .fallback = "false"},
    {KEY("global_batch", batch, COUNT), .help = "samples in a step, only for the throughput",
     .min = 1, .max = 1e9, .fallback = "1"},
    COMMON_KEYS,
    {0},
};

static const char *const shared_keys[] = {
    "training",
    "mesh",
    "sharding",
    "mesh_mapping",
    "indivisible",
    "precision",
    "grad_dtype",
    "communication_data_type",
    "optimizer",
    "overlap.dp",
    "parallel.dp",
    "kernels.compiled",
    "kernels.times",
    "habits.launch_time",
    "habits.allocator_slack",
    NULL,
};

static gboolean read_spec(const SimWorkload *workload, const cJSON *spec, GError **error)
{
    g_autofree char *key = g_strconcat("sharding.", spec->string, NULL);
    guint index = 0;
    if (!sim_find_einsum_tensor(workload, key, spec->string, &index, error))
        return FALSE;
    SimEinsumTensor *tensor = sim_einsum_tensor(&workload->einsums, index);
    if (!cJSON_IsArray(spec) || cJSON_GetArraySize(spec) > (int)tensor->rank)
        return sim_settings_refuse(workload->settings, key, error,
                                   "give a list of up to %u entries, each null, an axis or a list "
                                   "of axes",
                                   tensor->rank);
    tensor->has_spec = TRUE;
    guint used = 0;
    guint dim = 0;
    for (const cJSON *entry = spec->child; entry != NULL; entry = entry->next, dim++) {
        g_autofree char *what = g_strdup_printf("dimension %u", dim);
        if (!sim_read_tuple(workload, key, entry, &tensor->spec[dim], &used, error) ||
            !sim_check_divisible(workload, key, what, tensor->extents[dim], tensor->spec[dim],
                                 error))
            return FALSE;
    }
    return TRUE;
}

static gboolean join_multiples(gint64 *a, gint64 *b)
{
    g_assert(*a > 0 && *b > 0);
    gint64 multiple = sim_lcm(*a, *b);
    gboolean changed = multiple != *a || multiple != *b;
    *a = *b = multiple;
    return changed;
}

/* Dimensions under one subscript are one, and so need the same multiple. */
static gboolean share_multiples(const SimEinsumProgram *program, SimEinsumTensor *result)
{
    gint64 *first['z' + 1] = {NULL};
    gboolean changed = FALSE;
    for (guint i = 0; i <= result->n_operands; i++) {
        gboolean is_result = i == result->n_operands;
        SimEinsumTensor *tensor =
            is_result ? result : sim_einsum_tensor(program, result->operands[i].tensor);
        const char *letters = is_result ? result->subscripts : result->operands[i].subscripts;
        for (guint dim = 0; letters[dim] != '\0'; dim++) {
            gint64 **known = &first[(guchar)letters[dim]];
            *known = *known != NULL ? *known : &tensor->padded_extents[dim];
            changed |= join_multiples(*known, &tensor->padded_extents[dim]);
        }
    }
    return changed;
}

/* Each padded extent holds its multiple until the end. */
static void pad(const SimWorkload *workload, const SimEinsumProgram *program)
{
    SimEinsumTensor *tensors = sim_einsum_tensor(program, 0);
    SimEinsumTensor *end = tensors + program->tensors->len;
    for (SimEinsumTensor *tensor = tensors; tensor < end; tensor++) {
        for (guint dim = 0; dim < tensor->rank; dim++)
            tensor->padded_extents[dim] =
                sim_tuple_size(&workload->parallel.mesh, tensor->spec[dim]);
    }
    for (gboolean changed = TRUE; changed;) {
        changed = FALSE;
        for (SimEinsumTensor *tensor = tensors; tensor < end; tensor++)
            changed |= share_multiples(program, tensor);
    }
    for (SimEinsumTensor *tensor = tensors; tensor < end; tensor++) {
        for (guint dim = 0; dim < tensor->rank; dim++)
            tensor->padded_extents[dim] =
                sim_round_up(tensor->extents[dim], tensor->padded_extents[dim]);
    }
}

/* parallel.dp is short for a mesh of one axis, which splits the first dimension of each input. */
static gboolean split_inputs(SimWorkload *workload, const SimEinsumProgram *program, GError **error)
{
    if (workload->parallel.mesh.is_given)
        return sim_settings_refuse(workload->settings, "parallel.dp", error,
                                   "mesh stands in its place; remove one or the other");
    workload->parallel.mesh.axes[workload->parallel.mesh.n_axes++] =
        (SimNamedAxis){"dp", workload->parallel.dp};
    for (guint i = 0; i < program->tensors->len; i++) {
        SimEinsumTensor *tensor = sim_einsum_tensor(program, i);
        if (tensor->source != SIM_EINSUM_INPUT)
            continue;
        tensor->spec[0] = sim_tuple_append(0, 0);
        if (tensor->extents[0] % workload->parallel.dp != 0)
            return sim_settings_refuse(workload->settings, "parallel.dp", error,
                                       "does not divide the rows of %s; change one", tensor->name);
    }
    return TRUE;
}

/* Axes that split no parameter carry only gradients, and can do with the slower links. */
static void set_demands(SimNamedMesh *mesh, const SimEinsumProgram *program)
{
    for (guint i = 0; i < program->tensors->len; i++) {
        const SimEinsumTensor *tensor = sim_einsum_tensor(program, i);
        for (guint dim = 0; dim < tensor->rank && tensor->source == SIM_EINSUM_PARAMETER; dim++) {
            for (SimTuple left = tensor->spec[dim]; left != 0; left = sim_tuple_rest(left))
                mesh->demands[sim_tuple_first(left)] = 1;
        }
    }
}

static gboolean check_types(SimWorkload *workload, GError **error)
{
    if (workload->runtime.communication_data_type != workload->runtime.grad_dtype)
        return sim_settings_refuse(workload->settings, "communication_data_type", error,
                                   "gradients travel as grad_dtype; set that instead");
    if (sim_dtype_is_quantized(workload->runtime.precision))
        return sim_settings_refuse(workload->settings, "precision", error,
                                   "%s is modelled only for transformers; use bf16",
                                   sim_dtype_names[workload->runtime.precision]);
    if (workload->runtime.optimizer == SIM_OPTIMIZER_MUON)
        return sim_settings_refuse(workload->settings, "optimizer", error,
                                   "muon is modelled only for transformers; use adam");
    if (sim_dtype_is_for_matmuls(workload->runtime.grad_dtype))
        return sim_settings_refuse(workload->settings, "grad_dtype", error,
                                   "is only for matmuls; use fp32, bf16 or fp16");
    return TRUE;
}

static gboolean finish(SimWorkload *workload, GError **error)
{
    SimEinsumProgram *program = &workload->einsums;
    program->tensors = g_array_new(FALSE, FALSE, sizeof(SimEinsumTensor));
    if (!check_types(workload, error) || !sim_read_mesh(workload, error) ||
        !(program->widths != NULL ? sim_read_mlp : sim_read_einsum_graph)(workload, error) ||
        (workload->parallel.dp > 1 && !split_inputs(workload, program, error)))
        return FALSE;
    if (sim_settings_get(workload->settings, "sharding") != NULL)
        return sim_settings_refuse(
            workload->settings, "sharding", error,
            "give each tensor with its spec, such as {\"input\": [\"data\", null]}");
    g_autoptr(cJSON) specs = sim_settings_section(workload->settings, "sharding");
    for (const cJSON *spec = specs->child; spec != NULL; spec = spec->next) {
        if (!read_spec(workload, spec, error))
            return FALSE;
    }
    pad(workload, program);
    set_demands(&workload->parallel.mesh, program);
    workload->parallel.mesh.is_given = TRUE;
    workload->parallel.dp = 1;
    workload->parallel.global_batch = workload->parallel.micro_batch = program->batch;
    workload->runtime.habits.clips_gradients = FALSE;
    workload->parallel.program = program;
    workload->model = sim_einsums_spec(program);
    return TRUE;
}

const SimInputKind sim_input_mlp = {
    "mlp",    "an MLP", "samples", "xla", mlp_keys, .shared_keys = shared_keys, .finish = finish,
    "mesh.*",
};

const SimInputKind sim_input_einsums = {
    "einsums",  "a graph of einsums",       "samples",        "xla",
    graph_keys, .shared_keys = shared_keys, .finish = finish, "mesh.*",
};
