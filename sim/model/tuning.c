#include "model/tuning.h"

#include <string.h>

#include "model/lora.h"

/* QLoRA (Dettmers et al., 2023) has a scale for 64 weights. Double quantization keeps that in a
 * byte, which weighs as much as one in fp32 for 256. */
enum { NF4_BLOCK = 64, DOUBLY_QUANTIZED_BLOCK = 256 };

gboolean sim_path_is_module(const char *path, const char *name)
{
    g_autofree char *suffix = g_strconcat(".", name, NULL);
    return g_str_equal(path, name) || g_str_has_suffix(path, suffix);
}

gboolean sim_path_has_module(const char *path, const char *name)
{
    g_autofree char *haystack = g_strconcat(".", path, ".", NULL);
    g_autofree char *needle = g_strconcat(".", name, ".", NULL);
    return strstr(haystack, needle) != NULL;
}

static SimTensor *linear_weight(const SimNode *node)
{
    SimTensor *weight = node->inputs[1].tensor;
    return node->kind == SIM_NODE_EINSUM && weight->role == SIM_TENSOR_PARAMETER ? weight : NULL;
}

const char *sim_linear_path(const SimNode *node)
{
    const SimTensor *weight = linear_weight(node);
    if (weight == NULL || !weight->needs_gradient || node->is_reference)
        return NULL;
    const char *path = weight->module->parent->path;
    return weight->is_expert ? sim_format_name("%s.%s_proj", path, strrchr(node->name, '_') + 1)
                             : g_intern_string(path);
}

static gboolean is_listed(const char *list, const char *path)
{
    g_auto(GStrv) names = g_strsplit(list != NULL ? list : "", " ", -1);
    for (char **name = names; *name != NULL; name++) {
        if (sim_path_has_module(path, *name))
            return TRUE;
    }
    return FALSE;
}

/* PEFT trains a copy of each of its modules_to_save, which is tied to nothing, and keeps the
 * original. */
static void train_copy(SimGraph *graph, SimTensor *weight)
{
    SimTensor *original = sim_graph_add_tensor(graph, weight->name, weight->shape);
    guint index = original->index;
    *original = *weight;
    original->index = index;
    original->needs_gradient = FALSE;
    weight->is_adapter = TRUE;
    weight->is_tied = weight->is_repeated = FALSE;
}

static void freeze_base(SimGraph *graph, const SimLora *lora)
{
    for (guint i = 0, n_tensors = graph->tensors->len; i < n_tensors; i++) {
        SimTensor *weight = sim_graph_tensor(graph, i);
        if (weight->role != SIM_TENSOR_PARAMETER || weight->is_adapter)
            continue;
        weight->needs_gradient = is_listed(lora->modules_to_save, weight->module->path);
        if (weight->needs_gradient)
            train_copy(graph, weight);
    }
}

/* A tied table is frozen by either of its names. */
static void freeze_modules(SimGraph *graph, const char *frozen)
{
    for (guint i = 0; i < graph->tensors->len && frozen != NULL; i++) {
        SimTensor *weight = sim_graph_tensor(graph, i);
        if (weight->role == SIM_TENSOR_PARAMETER &&
            (is_listed(frozen, weight->module->path) ||
             (weight->is_tied && is_listed(frozen, "embed_tokens.wte.lm_head"))))
            weight->needs_gradient = FALSE;
    }
}

/* Projections share their kernels only if all of them train, or none. */
static void split_mixed_projections(const SimGraph *graph)
{
    SimNode *const *nodes = (SimNode *const *)graph->forward->pdata;
    for (guint i = 1; i < graph->forward->len; i++) {
        if (!nodes[i]->joins_previous)
            continue;
        nodes[i]->joins_previous = nodes[i]->inputs[1].tensor->needs_gradient ==
                                   nodes[i - 1]->inputs[1].tensor->needs_gradient;
        nodes[i]->leader = nodes[i]->joins_previous ? nodes[i - 1]->leader : nodes[i];
    }
}

/* A node with no backward pass saves nothing for one. */
static void drop_needless_gradients(const SimGraph *graph)
{
    for (guint i = 0; i < graph->forward->len; i++) {
        SimNode *node = graph->forward->pdata[i];
        gboolean is_needed = FALSE;
        for (guint input = 0; input < node->n_inputs; input++)
            is_needed |= node->inputs[input].tensor->needs_gradient && !node->is_reference;
        if (is_needed || node->n_outputs == 0 || !node->outputs->tensor->needs_gradient)
            continue;
        node->outputs->tensor->needs_gradient = FALSE;
        while (node->n_outputs > 1) {
            SimTensor *saved = node->outputs[--node->n_outputs].tensor;
            saved->needs_gradient = FALSE;
            saved->keep_tag = 0;
        }
    }
}

/* int8 has a scale for each row. */
static SimStorage choose_storage(const SimTuning *tuning, const SimTensor *weight)
{
    if (tuning->quantization == SIM_QUANTIZE_NF4)
        return (SimStorage){4, tuning->double_quantization ? DOUBLY_QUANTIZED_BLOCK : NF4_BLOCK};
    gint64 row_elements = 1;
    for (guint dim = weight->n_row_dims; dim < weight->shape.rank; dim++)
        row_elements *= weight->shape.dims[dim].extent;
    return (SimStorage){8, (guint)row_elements};
}

static void keep_input(SimGraph *graph, SimNode *node, gint64 n_copies)
{
    SimShape shape = node->inputs->tensor->shape;
    shape.dims[0].extent *= n_copies;
    SimTensor *kept = sim_graph_add_tensor(graph, sim_join_name(node->name, ".input"), shape);
    kept->first_node = node->outputs->tensor->first_node;
    SimOperand operand = node->inputs[0];
    operand.tensor = kept;
    sim_node_write(node, operand);
}

static void quantize_frozen(const SimRecorder *rec, const SimTuning *tuning)
{
    const SimHabits *habits = &rec->runtime->habits;
    const SimTensor *kept = NULL;
    for (guint i = 0; i < rec->graph->forward->len; i++) {
        SimNode *node = rec->graph->forward->pdata[i];
        SimTensor *weight = linear_weight(node);
        if (weight == NULL || weight->needs_gradient || !weight->is_hidden_matrix ||
            (node->parts & SIM_PART_ROUTER) ||
            (weight->is_expert && habits->has_transformers_modules))
            continue;
        weight->storage = choose_storage(tuning, weight);
        const SimTensor *input = node->inputs->tensor;
        if (habits->n_kept_quantized_inputs > 0 && input->needs_gradient && input != kept)
            keep_input(rec->graph, node, habits->n_kept_quantized_inputs);
        kept = input;
    }
}

void sim_tune_graph(SimRecorder *rec, const SimTuning *tuning)
{
    freeze_modules(rec->graph, tuning->frozen);
    if (tuning->lora.rank > 0) {
        sim_add_adapters(rec, &tuning->lora);
        freeze_base(rec->graph, &tuning->lora);
    }
    split_mixed_projections(rec->graph);
    drop_needless_gradients(rec->graph);
    if (tuning->quantization != SIM_QUANTIZE_NONE)
        quantize_frozen(rec, tuning);
}
