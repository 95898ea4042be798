#include "model/recorder.h"

#include <string.h>

/* On one device, and on all together. Sums of a few such sizes stay within 63 bits. */
static const double max_device_bytes = 4e15, max_total_bytes = 4e18;

typedef struct {
    SimModule *module;
    guint first_node;
    GPtrArray *held; /* SimTensor */
} Frame;

SimDim sim_padded_dim(const SimRecorder *rec, const char *name, gint64 extent, SimDimRole role)
{
    return (SimDim){name, sim_round_up(extent, MAX(rec->options->multiples[role], 1)), role, NULL};
}

SimDim sim_dim(SimRecorder *rec, const char *name, gint64 extent, SimDimRole role)
{
    SimDim dim = sim_padded_dim(rec, name, extent, role);
    if (dim.extent != extent && rec->indivisible.name == NULL)
        rec->indivisible = (SimDim){name, extent, role, NULL};
    return dim;
}

static SimTensor *add_tensor(SimRecorder *rec, const char *name, SimShape shape, SimDtype dtype)
{
    double size_bytes = (double)sim_dtype_bytes(dtype);
    double n_devices = (double)MAX(rec->options->multiples[SIM_DIM_BATCH], 1);
    for (guint dim = 0; dim < shape.rank; dim++)
        size_bytes *= (double)shape.dims[dim].extent;
    rec->is_too_large |= size_bytes > MIN(max_device_bytes * n_devices, max_total_bytes);
    for (guint dim = 0; dim < shape.rank && rec->is_too_large; dim++)
        shape.dims[dim].extent = 1;

    SimTensor *tensor = sim_graph_add_tensor(rec->graph, name, shape);
    tensor->dtype = dtype;
    tensor->first_node = rec->graph->forward->len;
    return tensor;
}

SimTensor *sim_add_argument(SimRecorder *rec, const char *name, SimTensorRole role, SimShape shape)
{
    SimTensor *tensor = add_tensor(rec, name, shape, rec->dtype);
    tensor->role = role;
    tensor->is_argument = role == SIM_TENSOR_ACTIVATION;
    return tensor;
}

static Frame *frame_at(const SimRecorder *rec, guint depth)
{
    return &g_array_index(rec->frames, Frame, depth);
}

SimNode *sim_add_node(SimRecorder *rec, SimNodeKind kind, const char *name)
{
    SimNode *node = sim_node_new(kind, name, rec->dtype);
    guint depth = rec->frames->len;
    node->parts = rec->parts;
    node->caller = depth > 0 ? frame_at(rec, depth - 1)->module : NULL;
    node->layer = depth > 0 ? frame_at(rec, MIN(depth - 1, 1))->module : NULL;
    g_ptr_array_add(rec->graph->forward, node);
    memset(rec->subscript_names, 0, sizeof rec->subscript_names);
    return node;
}

SimNode *sim_last_node(const SimRecorder *rec)
{
    return rec->graph->forward->pdata[rec->graph->forward->len - 1];
}

static char find_subscript(SimRecorder *rec, const char *name)
{
    guint index = 0;
    while (rec->subscript_names[index] != NULL && !g_str_equal(rec->subscript_names[index], name))
        index++;
    rec->subscript_names[index] = name;
    return (char)('a' + index);
}

static SimOperand name_operand(SimRecorder *rec, SimTensor *tensor)
{
    SimOperand operand = {.tensor = tensor};
    for (guint dim = 0; dim < tensor->shape.rank; dim++)
        operand.subscripts[dim] = find_subscript(rec, tensor->shape.dims[dim].name);
    return operand;
}

static void hold_in(const SimRecorder *rec, const Frame *frame, SimTensor *tensor)
{
    if (rec->runtime->is_eager && !g_ptr_array_find(frame->held, tensor, NULL))
        g_ptr_array_add(frame->held, tensor);
}

/* A tensor is an argument of the outermost module that was entered after it was made. */
static void hold_argument(const SimRecorder *rec, SimTensor *tensor)
{
    while (tensor->alias_of != NULL)
        tensor = tensor->alias_of;
    guint depth = 0;
    while (depth < rec->frames->len && frame_at(rec, depth)->first_node <= tensor->first_node)
        depth++;
    if (depth < rec->frames->len && tensor->role == SIM_TENSOR_ACTIVATION)
        hold_in(rec, frame_at(rec, depth), tensor);
}

void sim_read(SimRecorder *rec, SimTensor *tensor)
{
    if (tensor == NULL)
        return;
    sim_node_read(sim_last_node(rec), name_operand(rec, tensor));
    hold_argument(rec, tensor);
}

void sim_read_renamed(SimRecorder *rec, SimTensor *tensor, guint dim, const char *name)
{
    sim_read(rec, tensor);
    SimNode *node = sim_last_node(rec);
    node->inputs[node->n_inputs - 1].subscripts[dim] = find_subscript(rec, name);
}

/* Weights that a call meets twice in one module are two parts of one tensor, such as fused
 * projections. A later call meets the same weights again. */
static void register_parameter(SimRecorder *rec, SimTensor *parameter, SimModule *leaf)
{
    guint call = rec->graph->calls->len;
    parameter->module = leaf;
    parameter->is_repeated =
        leaf->role != SIM_MODULE && (leaf->first_call != call || leaf->size_bytes == 0);
    if (parameter->is_repeated)
        return;
    leaf->first_call = call;
    sim_module_add_bytes(leaf, SIM_MODULE_PARAMETER, sim_elements(parameter),
                         sim_stored_bytes(parameter, sim_elements(parameter)));
    rec->is_too_large |= (double)rec->graph->modules->root->size_bytes > max_device_bytes;
}

static SimTensor *find_parameter(const SimGraph *graph, const char *name, const SimModule *leaf)
{
    for (guint i = 0; i < graph->tensors->len; i++) {
        SimTensor *tensor = sim_graph_tensor(graph, i);
        if (tensor->module == leaf && g_str_equal(tensor->name, name))
            return tensor;
    }
    return NULL;
}

SimTensor *sim_read_parameter(SimRecorder *rec, const char *path, const char *name, SimShape shape)
{
    g_autofree char *full_name = g_strconcat(sim_last_node(rec)->name, ".", name, NULL);
    SimModule *leaf = sim_module_at(rec->graph->modules, sim_module(rec, path), name);
    SimTensor *parameter = rec->reuses_weights ? find_parameter(rec->graph, full_name, leaf) : NULL;
    if (parameter != NULL) {
        sim_read(rec, parameter);
        return parameter;
    }
    parameter = add_tensor(rec, full_name, shape, rec->dtype);
    parameter->role = SIM_TENSOR_PARAMETER;
    parameter->needs_gradient = !rec->is_frozen;
    parameter->n_row_dims = 1;
    parameter->active_elements = sim_elements(parameter);
    if (rec->storage.bits > 0 && shape.rank > 1) /* vectors are never quantized */
        parameter->storage = rec->storage;
    else if (rec->weight_dtype != rec->dtype)
        parameter->storage.bits = 8 * (guint)sim_dtype_bytes(rec->weight_dtype);
    register_parameter(rec, parameter, leaf);
    sim_read(rec, parameter);
    return parameter;
}

static SimTensor *add_output(SimRecorder *rec, const char *suffix, SimShape shape, SimDtype dtype)
{
    SimNode *node = sim_last_node(rec);
    SimTensor *output = add_tensor(rec, sim_join_name(node->name, suffix), shape, dtype);
    output->first_node--;
    for (guint i = 0; i < node->n_inputs; i++)
        output->needs_gradient |= node->inputs[i].tensor->needs_gradient;
    sim_node_write(node, name_operand(rec, output));
    return output;
}

SimTensor *sim_write(SimRecorder *rec, SimShape shape, SimDtype dtype)
{
    return add_output(rec, "", shape, dtype);
}

SimTensor *sim_overwrite(SimRecorder *rec, SimTensor *target)
{
    SimTensor *output = sim_write(rec, target->shape, target->dtype);
    output->alias_of = target;
    hold_argument(rec, target);
    return output;
}

SimTensor *sim_save(SimRecorder *rec, const char *suffix, SimShape shape, SimDtype dtype)
{
    gboolean has_gradient = sim_last_node(rec)->outputs[0].tensor->needs_gradient;
    return has_gradient ? add_output(rec, suffix, shape, dtype) : NULL;
}

SimModule *sim_module(SimRecorder *rec, const char *path)
{
    SimModuleTree *tree = rec->graph->modules;
    guint depth = rec->frames->len;
    return sim_module_at(tree, depth > 0 ? frame_at(rec, depth - 1)->module : tree->root, path);
}

void sim_declare(SimRecorder *rec, const char *paths)
{
    g_auto(GStrv) list = g_strsplit(paths, " ", -1);
    for (char **path = list; *path != NULL; path++)
        sim_module(rec, *path);
}

void sim_declare_buffer(SimRecorder *rec, const char *name, SimModuleRole role, SimShape shape,
                        SimDtype dtype)
{
    SimModule *leaf = sim_module(rec, name);
    gint64 elements = sim_elements(add_tensor(rec, name, shape, dtype));
    if (leaf->role == SIM_MODULE)
        sim_module_add_bytes(leaf, role, 0, elements * sim_dtype_bytes(dtype));
}

SimModule *sim_enter(SimRecorder *rec, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *path = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Frame frame = {sim_module(rec, path), rec->graph->forward->len, g_ptr_array_new()};
    g_array_append_val(rec->frames, frame);
    return frame.module;
}

SimTensor *sim_hold(SimRecorder *rec, SimTensor *x)
{
    hold_in(rec, frame_at(rec, rec->frames->len - 1), x);
    return x;
}

void sim_keep(SimRecorder *rec, SimTensor *x)
{
    const SimNode *last = sim_last_node(rec);
    if (last->kind != SIM_NODE_HOLD || last->n_inputs == SIM_MAX_OPERANDS)
        sim_add_node(rec, SIM_NODE_HOLD, "hold");
    sim_node_read(sim_last_node(rec), sim_operand_by_position(x));
}

SimTensor *sim_leave(SimRecorder *rec, SimTensor *result)
{
    g_autoptr(GPtrArray) held = frame_at(rec, rec->frames->len - 1)->held;
    for (guint i = 0; i < held->len; i++)
        sim_keep(rec, held->pdata[i]);
    g_array_set_size(rec->frames, rec->frames->len - 1);
    return result;
}

SimTensor **sim_cache(SimRecorder *rec, const char *name)
{
    if (!rec->runtime->is_eager)
        return NULL;
    const char *path = sim_format_name("%s.%s", sim_module(rec, "")->path, name);
    if (!g_hash_table_contains(rec->caches, path))
        g_hash_table_insert(rec->caches, (gpointer)path, g_new0(SimTensor *, 1));
    return g_hash_table_lookup(rec->caches, path);
}

SimRecorder sim_recorder_start(const SimGraphOptions *options)
{
    SimDtype dtype = sim_storage_dtype(options->runtime);
    return (SimRecorder){
        .graph = sim_graph_new(dtype),
        .options = options,
        .runtime = options->runtime,
        .dtype = dtype,
        .weight_dtype = dtype,
        .frames = g_array_new(FALSE, FALSE, sizeof(Frame)),
        .caches = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
    };
}

/* The caches last as long as the job. */
SimGraph *sim_recorder_finish(SimRecorder *rec)
{
    g_autoptr(GList) caches = g_hash_table_get_values(rec->caches);
    for (const GList *cache = caches; cache != NULL; cache = cache->next)
        sim_keep(rec, *(SimTensor **)cache->data);
    g_clear_pointer(&rec->caches, g_hash_table_unref);
    g_clear_pointer(&rec->frames, g_array_unref);
    return g_steal_pointer(&rec->graph);
}
