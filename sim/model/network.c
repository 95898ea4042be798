#include "model/network.h"

#include <string.h>

static const double max_size_bytes = 4e15;

typedef struct {
    SimModule *module;
    guint first_step;
    GArray *held; /* guint: values */
} Frame;

SimNetwork *sim_network_new(SimDtype precision, SimAttentionMethod attention)
{
    SimNetwork *net = g_new0(SimNetwork, 1);
    net->tree = sim_module_tree_new();
    net->components = g_ptr_array_new();
    net->values = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(SimNetworkValue)), 1);
    net->steps = g_array_new(FALSE, FALSE, sizeof(SimStep));
    net->passes = g_array_new(FALSE, FALSE, sizeof(SimNetworkPass));
    net->frames = g_array_new(FALSE, FALSE, sizeof(Frame));
    net->uses_tf32 = precision == SIM_TF32;
    net->dtype = net->weight_dtype = net->uses_tf32 ? SIM_FP32 : precision;
    net->attention = attention;
    sim_net_begin_pass(net, NULL, 1);
    return net;
}

void sim_network_free(SimNetwork *net)
{
    g_array_unref(net->frames);
    g_array_unref(net->passes);
    g_array_unref(net->steps);
    g_array_unref(net->values);
    g_ptr_array_unref(net->components);
    sim_module_tree_free(net->tree);
    g_free(net);
}

SimModule *sim_net_add_component(SimNetwork *net, const char *name)
{
    SimModule *component = sim_module_at(net->tree, net->tree->root, name);
    g_ptr_array_add(net->components, component);
    return component;
}

void sim_net_begin_pass(SimNetwork *net, const SimModule *component, gint64 n_repeats)
{
    g_array_append_vals(
        net->passes, &(SimNetworkPass){component, net->steps->len, net->steps->len, n_repeats}, 1);
}

static Frame *frame_at(const SimNetwork *net, guint depth)
{
    return &g_array_index(net->frames, Frame, depth);
}

SimModule *sim_net_module(SimNetwork *net, const char *path)
{
    guint depth = net->frames->len;
    return sim_module_at(net->tree, depth > 0 ? frame_at(net, depth - 1)->module : net->tree->root,
                         path);
}

void sim_net_declare(SimNetwork *net, const char *paths)
{
    g_auto(GStrv) list = g_strsplit(paths, " ", -1);
    for (char **path = list; *path != NULL; path++)
        sim_net_module(net, *path);
}

SimModule *sim_net_enter(SimNetwork *net, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *path = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Frame frame = {sim_net_module(net, path), net->steps->len,
                   g_array_new(FALSE, FALSE, sizeof(guint))};
    g_array_append_val(net->frames, frame);
    return frame.module;
}

void sim_net_keep(SimNetwork *net, SimActivation x)
{
    sim_net_value(net, x.value)->last_step = net->steps->len - 1;
}

SimActivation sim_net_leave(SimNetwork *net, SimActivation result)
{
    g_autoptr(GArray) held = frame_at(net, net->frames->len - 1)->held;
    for (guint i = 0; i < held->len; i++)
        sim_net_keep(net, (SimActivation){.value = g_array_index(held, guint, i)});
    g_array_set_size(net->frames, net->frames->len - 1);
    return result;
}

SimActivation sim_net_hold(SimNetwork *net, SimActivation x)
{
    g_array_append_val(frame_at(net, net->frames->len - 1)->held, x.value);
    return x;
}

static gint64 count_bytes(SimNetwork *net, gint64 rows, gint64 columns, SimDtype dtype)
{
    net->is_too_large |=
        (double)rows * (double)columns * (double)sim_dtype_bytes(dtype) > max_size_bytes;
    return net->is_too_large ? 0 : rows * columns * sim_dtype_bytes(dtype);
}

SimModule *sim_net_tensor(SimNetwork *net, SimModule *module, const char *name, SimModuleRole role,
                          gint64 rows, gint64 columns)
{
    SimModule *tensor = sim_module_at(net->tree, module, name);
    gint64 size_bytes = count_bytes(net, rows, columns, net->weight_dtype);
    sim_module_make_tensor(tensor, role, size_bytes / sim_dtype_bytes(net->weight_dtype),
                           size_bytes);
    net->is_too_large |= (double)net->tree->root->size_bytes > max_size_bytes;
    return tensor;
}

static void use_value(SimNetwork *net, SimActivation x)
{
    if (x.value == 0)
        return;
    SimNetworkValue *value = sim_net_value(net, x.value);
    value->last_step = net->steps->len;
    for (guint depth = 0; depth < net->frames->len; depth++) {
        if (frame_at(net, depth)->first_step > value->first_step) {
            g_array_append_val(frame_at(net, depth)->held, x.value);
            return;
        }
    }
}

/* Its path from the block, so that blocks that are alike have the same names. */
static const char *name_step(const SimStep *step)
{
    const SimModule *module = step->weights != NULL ? step->weights : step->caller;
    const char *path = step->block != NULL ? module->path + strlen(step->block->path) : "";
    path += *path == '.';
    g_autofree char *name =
        g_strconcat(path, *path != '\0' && *step->name != '\0' ? "." : "", step->name, NULL);
    return g_intern_string(*name != '\0' ? name : sim_function_name(step->kernel.function));
}

static double count_flops(const SimKernel *kernel)
{
    const SimMatmulShape *matmul = &kernel->matmul;
    const SimAttentionShape *shape = &kernel->attention;
    if (kernel->function == SIM_FUNCTION_MATMUL)
        return 2 * (double)matmul->batch * (double)matmul->m * (double)matmul->n *
               (double)matmul->k;
    if (kernel->function != SIM_FUNCTION_ATTENTION)
        return 0;
    double pairs = shape->n_unmasked_keys > 0 ? (double)shape->seq * (double)shape->n_unmasked_keys
                                              : sim_attention_pairs(shape->seq, shape->window);
    return 2 * (double)shape->batch * (double)shape->heads * pairs *
           (double)(shape->head_dim + sim_attention_value_dim(shape));
}

SimActivation sim_net_record(SimNetwork *net, SimStep step)
{
    guint depth = net->frames->len;
    step.caller = depth > 0 ? frame_at(net, depth - 1)->module : NULL;
    step.block = depth > 0 ? frame_at(net, MIN(depth - 1, 1))->module : NULL;
    step.name = name_step(&step);
    for (const SimActivation *x = step.inputs; x < step.inputs + SIM_MAX_STEP_INPUTS; x++) {
        step.kernel.traffic_bytes += count_bytes(net, x->rows, x->columns, x->dtype);
        use_value(net, *x);
    }
    gint64 size_bytes = count_bytes(net, step.output.rows, step.output.columns, step.output.dtype);
    step.kernel.traffic_bytes += size_bytes;
    if (step.output.value == 0) {
        step.output.value = net->values->len;
        g_array_append_vals(net->values,
                            &(SimNetworkValue){step.name, size_bytes, step.output.dtype,
                                               .first_step = net->steps->len},
                            1);
    }
    use_value(net, step.output);

    SimNetworkPass *pass = &g_array_index(net->passes, SimNetworkPass, net->passes->len - 1);
    pass->end_step = g_array_append_val(net->steps, step)->len;
    net->flops += count_flops(&step.kernel) * (double)pass->n_repeats;
    return step.output;
}
