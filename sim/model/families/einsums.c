#include "model/families/einsums.h"

/* XLA keeps what it has gathered for as long as anything reads it. */
static SimTensor *add_tensor(SimRecorder *rec, const SimEinsumProgram *program,
                             const SimEinsumTensor *source)
{
    const gint64 *extents = rec->options->is_padded ? source->padded_extents : source->extents;
    SimShape shape = {.rank = source->rank};
    for (guint dim = 0; dim < source->rank; dim++)
        shape.dims[dim] = sim_whole("", extents[dim]);

    SimTensor *tensor = sim_graph_add_tensor(rec->graph, source->name, shape);
    tensor->stays_gathered = TRUE;
    tensor->is_argument = source->source == SIM_EINSUM_INPUT;
    tensor->needs_gradient = tensor->is_argument && program->has_input_gradients && program->trains;
    if (source->source == SIM_EINSUM_PARAMETER) {
        tensor->role = SIM_TENSOR_PARAMETER;
        tensor->needs_gradient = program->trains;
        tensor->n_row_dims = 1;
        tensor->active_elements = sim_elements(tensor);
    }
    return tensor;
}

static SimOperand with_subscripts(SimTensor *tensor, const char *subscripts)
{
    SimOperand operand = {.tensor = tensor};
    g_strlcpy(operand.subscripts, subscripts, sizeof operand.subscripts);
    return operand;
}

/* Two for each combination of the factors' subscripts. */
static double count_product_flops(const SimNode *node)
{
    gboolean is_counted['z' + 1] = {FALSE};
    double flops = 2;
    for (const SimOperand *factor = node->inputs; factor < node->inputs + 2; factor++) {
        for (guint dim = 0; dim < factor->tensor->shape.rank; dim++) {
            gboolean *counted = &is_counted[(guchar)factor->subscripts[dim]];
            flops *= *counted ? 1 : (double)factor->tensor->shape.dims[dim].extent;
            *counted = TRUE;
        }
    }
    return flops;
}

static void add_node(SimRecorder *rec, const SimEinsumTensor *source, SimTensor *result)
{
    static const SimNodeKind kinds[] = {
        [SIM_EINSUM_PRODUCT] = SIM_NODE_EINSUM,
        [SIM_EINSUM_SUM] = SIM_NODE_ADD,
        [SIM_EINSUM_ACTIVATION] = SIM_NODE_GELU,
        [SIM_EINSUM_SCALE] = SIM_NODE_CAST,
    };
    SimNode *node = sim_add_node(rec, kinds[source->source], source->name);
    for (guint i = 0; i < source->n_operands; i++) {
        SimTensor *input = sim_graph_tensor(rec->graph, source->operands[i].tensor);
        sim_node_read(node, with_subscripts(input, source->operands[i].subscripts));
        result->needs_gradient |= input->needs_gradient;
    }
    sim_node_write(node, with_subscripts(result, source->subscripts));
    if (source->source == SIM_EINSUM_PRODUCT) {
        node->dtype = rec->runtime->precision;
        node->flops = count_product_flops(node);
    }
}

static void add_loss(SimRecorder *rec, const SimEinsumProgram *program)
{
    SimTensor *result = sim_graph_tensor(rec->graph, program->tensors->len - 1);
    SimTensor *terms = sim_graph_add_tensor(rec->graph, "loss.terms", result->shape);
    terms->needs_gradient = result->needs_gradient;
    SimNode *node = sim_add_node(rec, SIM_NODE_POINTWISE_LOSS, "loss");
    sim_node_read(node, sim_operand_by_position(result));
    sim_node_write(node, sim_operand_by_position(terms));
    if (program->returns_loss)
        sim_write(rec, (SimShape){0}, SIM_FP32);
}

static void forward(SimRecorder *rec, SimBlockCall *call)
{
    const SimEinsumProgram *program = call->shape;
    for (guint i = 0; i < program->tensors->len; i++) {
        const SimEinsumTensor *source = sim_einsum_tensor(program, i);
        SimTensor *tensor = add_tensor(rec, program, source);
        if (source->n_operands > 0)
            add_node(rec, source, tensor);
    }
    if (program->trains)
        add_loss(rec, program);
}

static const SimBlockType einsums_block = {"einsums", .forward = forward};

SimModelSpec *sim_einsums_spec(const SimEinsumProgram *program)
{
    SimModelSpec *spec = sim_spec_new();
    spec->trains = program->trains;
    sim_spec_add_call(spec, "", (SimTokens){0}, 1);
    sim_spec_add_unit(spec, "");
    sim_spec_add_block(spec, (SimBlock){&einsums_block, .shape = program});
    return spec;
}
