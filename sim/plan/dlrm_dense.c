/* The MLPs, the interaction and the loss, a kernel for each of eager PyTorch's. */
#include "plan/dlrm_writer.h"

static guint add_activation(SimDlrmWriter *writer, const char *name, double width)
{
    return sim_tape_add_passing(&writer->tape, name, SIM_MEMORY_ACTIVATIONS, writer->batch * width,
                                writer->dtype);
}

static guint save(SimDlrmWriter *writer, guint buffer)
{
    g_array_append_val(writer->saved, buffer);
    return buffer;
}

static guint restore(SimDlrmWriter *writer)
{
    guint buffer = g_array_index(writer->saved, guint, writer->saved->len - 1);
    g_array_set_size(writer->saved, writer->saved->len - 1);
    return buffer;
}

/* These move as many elements as @result has. */
static guint unary(SimDlrmWriter *writer, const char *name, guint a, guint result)
{
    sim_tape_map(&writer->tape, name, SIM_FUNCTION_COPY, writer->dtype,
                 2 * sim_tape_bytes(&writer->tape, result),
                 SIM_USES(SIM_READ(a), SIM_WRITE(result)));
    return result;
}

static guint binary(SimDlrmWriter *writer, const char *name, guint a, guint b, guint result)
{
    sim_tape_map(&writer->tape, name, SIM_FUNCTION_ADD, writer->dtype,
                 3 * sim_tape_bytes(&writer->tape, result),
                 SIM_USES(SIM_READ(a), SIM_READ(b), SIM_WRITE(result)));
    return result;
}

static void multiply(SimDlrmWriter *writer, const char *name, SimFunction function,
                     SimMatmulShape shape, SimUses uses)
{
    SimKernel kernel = {function, writer->job->workload->runtime.precision,
                        writer->tape.phase == SIM_PHASE_BACKWARD, .matmul = shape};
    SimDtype result = function == SIM_FUNCTION_WEIGHT_GRADIENT ? SIM_FP32 : writer->dtype;
    double operand_bytes =
        (double)(shape.m + shape.n) * (double)shape.k * (double)sim_dtype_bytes(writer->dtype);
    double result_bytes = (double)shape.m * (double)shape.n * (double)sim_dtype_bytes(result);
    sim_tape_kernel(&writer->tape, name, kernel,
                    (double)shape.batch * (operand_bytes + result_bytes), uses);
}

static guint linear_forward(SimDlrmWriter *writer, const SimDlrmLinear *layer, guint x)
{
    guint y = add_activation(writer, layer->name, (double)layer->out);
    multiply(writer, layer->name, SIM_FUNCTION_MATMUL,
             (SimMatmulShape){1, (gint64)writer->batch, layer->out, layer->in},
             SIM_USES(SIM_READ(writer->weights), SIM_READ(x), SIM_WRITE(y)));
    save(writer, x);
    return layer->has_relu ? save(writer, unary(writer, sim_dlrm_name(layer->name, "relu"), y, y))
                           : y;
}

/* Returns the gradient of the layer's input. The batch itself needs none. */
static guint linear_backward(SimDlrmWriter *writer, const SimDlrmLinear *layer, guint dy)
{
    gint64 batch = (gint64)writer->batch;
    if (layer->has_relu)
        binary(writer, sim_dlrm_name(layer->name, "relu"), dy, restore(writer), dy);
    guint x = restore(writer);
    guint dx = add_activation(writer, "gradient", (double)layer->in);
    if (x != writer->samples)
        multiply(writer, layer->name, SIM_FUNCTION_MATMUL,
                 (SimMatmulShape){1, batch, layer->in, layer->out},
                 SIM_USES(SIM_READ(dy), SIM_READ(writer->weights), SIM_WRITE(dx)));
    multiply(writer, sim_dlrm_name(layer->name, "weights"), SIM_FUNCTION_WEIGHT_GRADIENT,
             (SimMatmulShape){1, layer->out, layer->in, batch},
             SIM_USES(SIM_READ(dy), SIM_READ(x), SIM_WRITE(writer->gradients)));
    if (layer->has_bias)
        sim_tape_kernel(
            &writer->tape, sim_dlrm_name(layer->name, "bias"),
            (SimKernel){SIM_FUNCTION_COLUMN_SUM, writer->dtype, .block = {batch, layer->out, 0}},
            sim_tape_bytes(&writer->tape, dy),
            SIM_USES(SIM_READ(dy), SIM_WRITE(writer->gradients)));
    sim_dlrm_add_gradients(writer, (double)sim_linear_parameters(layer));
    return dx;
}

static const SimDlrmLinear *layer_at(const GArray *layers, guint index)
{
    return &g_array_index(layers, SimDlrmLinear, index);
}

static guint mlp_forward(SimDlrmWriter *writer, const GArray *layers, guint x)
{
    for (guint i = 0; i < layers->len; i++)
        x = linear_forward(writer, layer_at(layers, i), x);
    return x;
}

static guint mlp_backward(SimDlrmWriter *writer, const GArray *layers, guint dy)
{
    for (guint i = layers->len; i-- > 0;)
        dy = linear_backward(writer, layer_at(layers, i), dy);
    return dy;
}

/* All products of two vectors; then those above the diagonal, beside the bottom MLP's output. */
static guint dot_forward(SimDlrmWriter *writer, guint joined)
{
    const SimDlrmDense *dense = writer->job->dense;
    gint64 n = dense->n_vectors;
    guint products = add_activation(writer, "dot products", (double)(n * n));
    multiply(writer, "dot products", SIM_FUNCTION_MATMUL,
             (SimMatmulShape){(gint64)writer->batch, n, n, dense->vector_width},
             SIM_USES(SIM_READ(joined), SIM_READ(joined), SIM_WRITE(products)));
    save(writer, joined);
    double width = (double)layer_at(dense->top, 0)->in;
    guint upper =
        unary(writer, "upper triangle", products,
              add_activation(writer, "upper triangle", width - (double)dense->vector_width));
    return unary(writer, "join products", upper, add_activation(writer, "interaction", width));
}

static guint dot_backward(SimDlrmWriter *writer, guint dy)
{
    const SimDlrmDense *dense = writer->job->dense;
    gint64 n = dense->n_vectors;
    guint joined = restore(writer);
    guint products =
        unary(writer, "upper triangle", dy, add_activation(writer, "gradient", (double)(n * n)));
    guint sides[2];
    for (guint i = 0; i < 2; i++) {
        sides[i] = add_activation(writer, "gradient", (double)(n * dense->vector_width));
        multiply(writer, "dot products", SIM_FUNCTION_MATMUL,
                 (SimMatmulShape){(gint64)writer->batch, n, dense->vector_width, n},
                 SIM_USES(SIM_READ(products), SIM_READ(joined), SIM_WRITE(sides[i])));
    }
    return binary(writer, "add gradients", sides[0], sides[1], sides[0]);
}

/* x' = x0 * (W V x + b) + x */
static guint cross_forward(SimDlrmWriter *writer, guint x0)
{
    const SimDlrmDense *dense = writer->job->dense;
    guint x = x0;
    for (guint i = 0; i < dense->cross->len; i += 2) {
        guint gate = linear_forward(writer, layer_at(dense->cross, i + 1),
                                    linear_forward(writer, layer_at(dense->cross, i), x));
        save(writer, unary(writer, "cross bias", gate, gate));
        guint product = binary(writer, "cross multiply", x0, gate,
                               add_activation(writer, "cross layer", (double)dense->joined_width));
        x = binary(writer, "cross add", product, x, product);
    }
    save(writer, x0);
    return x;
}

static guint cross_backward(SimDlrmWriter *writer, guint dy)
{
    const SimDlrmDense *dense = writer->job->dense;
    guint x0 = restore(writer);
    guint dx0 = add_activation(writer, "gradient", (double)dense->joined_width);
    for (guint i = dense->cross->len; i > 0; i -= 2) {
        guint gate = restore(writer);
        if (i == dense->cross->len)
            binary(writer, "cross multiply", dy, gate, dx0);
        else
            binary(writer, "add gradients", dx0, binary(writer, "cross multiply", dy, gate, gate),
                   dx0);
        binary(writer, "cross multiply", dy, x0, gate);
        guint dx = linear_backward(writer, layer_at(dense->cross, i - 2),
                                   linear_backward(writer, layer_at(dense->cross, i - 1), gate));
        dy = binary(writer, "add gradients", dx, dy, dx);
    }
    return binary(writer, "add gradients", dy, dx0, dy);
}

void sim_dlrm_dense_forward(SimDlrmWriter *writer)
{
    const SimDlrmDense *dense = writer->job->dense;
    guint x = sim_dlrm_join(writer, mlp_forward(writer, dense->bottom, writer->samples));
    x = dense->cross->len > 0 ? cross_forward(writer, x) : dot_forward(writer, x);
    x = mlp_forward(writer, dense->top, x);
    save(writer, unary(writer, "loss", x, x));
}

void sim_dlrm_dense_backward(SimDlrmWriter *writer)
{
    const SimDlrmDense *dense = writer->job->dense;
    guint dy = restore(writer);
    dy = mlp_backward(writer, dense->top, unary(writer, "loss", dy, dy));
    dy = dense->cross->len > 0 ? cross_backward(writer, dy) : dot_backward(writer, dy);
    sim_dlrm_return_gradients(writer, dy);
    double width = (double)layer_at(dense->bottom, dense->bottom->len - 1)->out;
    mlp_backward(writer, dense->bottom,
                 unary(writer, "split features", dy, add_activation(writer, "gradient", width)));
}
