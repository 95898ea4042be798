#include "model/lora.h"

#include <string.h>

#include "model/linear.h"

typedef struct {
    SimRecorder *rec;
    const SimLora *lora;
    GStrv targets;

    /* The latest A x, which the other parts of a fused layer share. */
    const SimTensor *input;
    gconstpointer owner;
    SimTensor *reduced;
} Adapting;

/* What tells the A of @node from others on its input; NULL if it is no target. */
static gconstpointer find_owner(const Adapting *adapting, const SimNode *node)
{
    const char *path = sim_linear_path(node);
    for (char **target = adapting->targets; path != NULL && *target != NULL; target++) {
        g_auto(GStrv) parts = g_strsplit(*target, "+", -1);
        for (char **part = parts; *part != NULL; part++) {
            if (sim_path_is_module(path, *part))
                return parts[1] != NULL ? *target : path;
        }
    }
    return NULL;
}

/* The dimensions that a layer keeps, and the rank. A x is split wherever x or y is, so that under
 * tp it travels in their place. */
static SimShape reduced_shape(const SimNode *node, gint64 rank)
{
    const SimOperand *x = &node->inputs[0];
    const SimOperand *y = &node->outputs[0];
    SimShape shape = {0};
    for (guint i = 0; i < x->tensor->shape.rank; i++) {
        const char *match = strchr(y->subscripts, x->subscripts[i]);
        if (match == NULL)
            continue;
        SimDim dim = x->tensor->shape.dims[i];
        SimDim other = y->tensor->shape.dims[match - y->subscripts];
        gboolean is_finer = dim.role == SIM_DIM_WHOLE || other.role == SIM_DIM_RESIDUAL_SEQ;
        shape.dims[shape.rank++] = is_finer ? other : dim;
    }
    shape.dims[shape.rank++] = sim_whole("lora_rank", rank);
    return shape;
}

static SimTensor *project(SimRecorder *rec, const SimNode *base, const char *matrix, SimTensor *x,
                          SimShape shape)
{
    const SimTensor *weight = base->inputs[1].tensor;
    SimLinear linear = {sim_format_name("%s_%s", base->name, matrix),
                        sim_format_name("%s.%s", weight->module->parent->path, matrix), shape,
                        .stays_wide = TRUE, .weight_name = "weight"};
    linear.experts = weight->is_expert ? weight->shape.dims[0] : linear.experts;
    SimTensor *y = sim_linear(rec, x, linear);
    sim_last_node(rec)->inputs[1].tensor->is_adapter = TRUE;
    return y;
}

static SimTensor *convert(SimRecorder *rec, const char *name, SimTensor *x, SimDtype dtype)
{
    SimTensor *converted = sim_map(rec, name, x);
    converted->dtype = dtype;
    return converted;
}

/* PEFT casts the input to the type of the adapter, and autocast then casts it back. So each adapter
 * saves a copy of its own. */
static SimTensor *reduce(const Adapting *adapting, const SimNode *base)
{
    SimRecorder *rec = adapting->rec;
    gboolean is_fused = rec->runtime->kernels.fused_adapters;
    gboolean widens = !is_fused && rec->runtime->habits.widens_adapter_inputs &&
                      rec->runtime->master_weights && rec->dtype != SIM_FP32;
    SimTensor *x = base->inputs[0].tensor;
    if (widens)
        x = convert(rec, sim_join_name(base->name, "_lora_widen"), x, SIM_FP32);
    if (adapting->lora->dropout > 0 && !is_fused)
        x = sim_dropout(rec, sim_join_name(base->name, "_lora_dropout"), x);
    if (widens)
        x = convert(rec, sim_join_name(base->name, "_lora_narrow"), x, rec->dtype);
    return project(rec, base, "lora_A", x, reduced_shape(base, adapting->lora->rank));
}

/* The layer gets a new result, and the sum takes over the one that later nodes read. */
static void adapt(Adapting *adapting, SimNode *base)
{
    SimRecorder *rec = adapting->rec;
    gconstpointer owner = find_owner(adapting, base);
    if (owner == NULL)
        return;
    rec->parts = base->parts;
    if (owner != adapting->owner || base->inputs->tensor != adapting->input)
        adapting->reduced = reduce(adapting, base);
    adapting->owner = owner;
    adapting->input = base->inputs->tensor;

    SimTensor *result = base->outputs->tensor;
    SimTensor *update = project(rec, base, "lora_B", adapting->reduced, result->shape);
    if (!rec->runtime->kernels.fused_adapters)
        update = sim_map(rec, sim_join_name(base->name, "_lora_scale"), update);
    SimTensor *sum = sim_add(rec, sim_join_name(base->name, "_lora_add"), result, update);
    SimNode *add = sim_last_node(rec);
    base->outputs->tensor = add->inputs->tensor = sum;
    add->outputs->tensor = result;
    sum->name = sim_join_name(base->name, "_base");
    sum->is_projection = TRUE;
    result->is_projection = FALSE;
}

/* Adapters follow the last of the projections that share a kernel. */
void sim_add_adapters(SimRecorder *rec, const SimLora *lora)
{
    SimGraph *graph = rec->graph;
    g_auto(GStrv) targets = g_strsplit(lora->targets, " ", -1);
    Adapting adapting = {rec, lora, .targets = targets};
    gsize n_nodes = 0;
    g_autofree SimNode **nodes = (SimNode **)g_ptr_array_steal(graph->forward, &n_nodes);
    rec->is_frozen = FALSE;
    rec->storage = (SimStorage){0};
    rec->reuses_weights = TRUE;
    for (gsize first = 0, end = 0; end < n_nodes; first = end) {
        do
            g_ptr_array_add(graph->forward, nodes[end++]);
        while (end < n_nodes && nodes[end]->joins_previous);
        for (gsize i = first; i < end; i++)
            adapt(&adapting, nodes[i]);
    }
    for (guint i = 0; i < graph->forward->len; i++) {
        const SimNode *node = graph->forward->pdata[i];
        for (guint output = 0; output < node->n_outputs; output++)
            node->outputs[output].tensor->first_node = i;
    }
}
