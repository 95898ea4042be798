#include "model/einsums.h"

#include <string.h>

#include "model/layers.h"

/* Subscripts are all given, so a letter need only stand for an extent. 0 if none is left. */
static char letter_for(SimGraph *graph, gint64 extent)
{
    gsize letter = 1;
    while (letter < G_N_ELEMENTS(graph->dims) && graph->dims[letter].name != NULL &&
           graph->dims[letter].extent != extent)
        letter++;
    if (letter == G_N_ELEMENTS(graph->dims))
        return '\0';
    sim_graph_define_dim(graph, (char)letter, "", extent);
    return (char)letter;
}

/* XLA keeps what it has gathered for as long as anything reads it. */
static gboolean add_tensor(SimGraph *graph, const SimEinsumProgram *program,
                           const SimEinsumTensor *source)
{
    char shape[SIM_MAX_RANK + 1] = "";
    for (guint dim = 0; dim < source->rank; dim++)
        shape[dim] = letter_for(graph, source->padded_extents[dim]);
    gboolean is_parameter = source->source == SIM_EINSUM_PARAMETER;
    SimTensor *tensor = sim_graph_tensor(
        graph,
        sim_graph_add_tensor(graph, source->name,
                             is_parameter ? SIM_TENSOR_PARAMETER : SIM_TENSOR_ACTIVATION, shape));
    tensor->stays_gathered = TRUE;
    tensor->is_argument = source->source == SIM_EINSUM_INPUT;
    tensor->has_no_gradient =
        !is_parameter && !(tensor->is_argument && program->has_input_gradients);
    for (guint i = 0; i < source->n_operands; i++)
        tensor->has_no_gradient &=
            sim_graph_tensor(graph, (gint)source->operands[i].tensor)->has_no_gradient;
    return strlen(shape) == source->rank;
}

static void add_node(SimGraph *graph, const SimWorkload *workload, const SimEinsumTensor *result,
                     gint index)
{
    static const SimNodeKind kinds[] = {
        [SIM_EINSUM_PRODUCT] = SIM_NODE_EINSUM,
        [SIM_EINSUM_SUM] = SIM_NODE_ADD,
        [SIM_EINSUM_ACTIVATION] = SIM_NODE_GELU,
        [SIM_EINSUM_SCALE] = SIM_NODE_CAST,
    };
    SimNode *node = sim_graph_add_node(graph, graph->forward, kinds[result->source], result->name);
    if (result->source == SIM_EINSUM_PRODUCT)
        node->dtype = workload->runtime.precision;
    for (guint i = 0; i < result->n_operands; i++)
        sim_node_read(node, sim_graph_operand(graph, (gint)result->operands[i].tensor,
                                              result->operands[i].subscripts));
    sim_node_write(node, sim_graph_operand(graph, index, result->subscripts));
}

static void add_loss(SimGraph *graph, const SimEinsumProgram *program)
{
    gint last = (gint)program->tensors->len - 1;
    SimOperand operand =
        sim_graph_operand(graph, last, sim_einsum_tensor(program, (guint)last)->subscripts);
    SimNode *node = sim_graph_add_node(graph, graph->forward, SIM_NODE_SQUARED_ERROR, "loss");
    sim_node_read(node, operand);
    SimTensor result = *sim_graph_tensor(graph, last);
    operand.tensor = sim_graph_add_tensor(graph, "loss.terms", SIM_TENSOR_ACTIVATION, result.shape);
    sim_graph_tensor(graph, operand.tensor)->has_no_gradient = result.has_no_gradient;
    sim_node_write(node, operand);
    if (program->returns_loss)
        sim_layer_add_output(graph, "", "", SIM_FP32);
}

static double count_product_flops(const SimEinsumProgram *program, const SimEinsumTensor *result)
{
    gint64 extents['z' + 1] = {0};
    double flops = 2;
    for (guint i = 0; i < 2; i++) {
        const SimEinsumTensor *operand = sim_einsum_tensor(program, result->operands[i].tensor);
        for (guint dim = 0; dim < operand->rank; dim++) {
            gint64 *extent = &extents[(guchar)result->operands[i].subscripts[dim]];
            flops *= *extent == 0 ? (double)operand->extents[dim] : 1;
            *extent = operand->extents[dim];
        }
    }
    return flops;
}

/* Padding counts nothing. Each operand that has a gradient costs the product once more. */
static void count(SimModel *model, const SimGraph *graph, const SimEinsumProgram *program)
{
    for (guint index = 0; index < program->tensors->len; index++) {
        const SimEinsumTensor *tensor = sim_einsum_tensor(program, index);
        gint64 elements = 1;
        for (guint dim = 0; dim < tensor->rank; dim++)
            elements *= tensor->extents[dim];
        model->n_parameters += tensor->source == SIM_EINSUM_PARAMETER ? elements : 0;
        if (tensor->source != SIM_EINSUM_PRODUCT)
            continue;
        double n_products = 1;
        for (guint i = 0; i < 2 && program->trains; i++)
            n_products +=
                !sim_graph_tensor(graph, (gint)tensor->operands[i].tensor)->has_no_gradient;
        model->step_flops += n_products * count_product_flops(program, tensor);
    }
    model->n_active_parameters = model->n_parameters;
}

SimModel *sim_einsums_build(const SimWorkload *workload, GError **error)
{
    const SimEinsumProgram *program = workload->details;
    SimGraph *graph = sim_graph_new(sim_storage_dtype(&workload->runtime));
    for (guint i = 0; i < program->tensors->len; i++) {
        const SimEinsumTensor *tensor = sim_einsum_tensor(program, i);
        if (!add_tensor(graph, program, tensor)) {
            sim_graph_free(graph);
            sim_settings_set_error(workload->settings, "model", error,
                                   "is over the limit of 127 different extents; use fewer");
            return NULL;
        }
        if (tensor->n_operands > 0)
            add_node(graph, workload, tensor, (gint)i);
    }
    graph->is_forward_only = !program->trains;
    if (program->trains)
        add_loss(graph, program);
    SimModel *model = sim_model_new();
    sim_model_append(model, graph);
    count(model, graph, program);
    return model;
}
