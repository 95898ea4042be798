/* Fused attention on cuDNN, whichever fused method the kernel names.
 *
 * cuDNN finds its flash kernels by matching a graph against fixed patterns. These graphs have the
 * operations, order and types that NVIDIA's cudnn-frontend 1.35 gives composite attention, so a
 * step that looks needless, such as a product with 1, has to stay.
 * Axes are batch, head, row and column. */
#include <math.h>

#include "replay/cuda/graph.h"
#include "replay/cuda/kernels.h"
#include "replay/operands.h"

typedef struct {
    SimCudnnGraph *graph;
    SimAttentionShape shape;
    SimTensorLayout q, k, v, out; /* as the operands lie */
    SimTensorLayout scores, rows; /* in fp32: a number for each key, or one, for each query */
    SimCudnnTensor scale;
} Builder;

static SimTensorLayout operand_layout(const SimKernel *kernel, int64_t heads, int64_t length,
                                      int64_t width)
{
    return (SimTensorLayout){
        .type = kernel->dtype == SIM_FP16 ? CUDNN_DATA_HALF : CUDNN_DATA_BFLOAT16,
        .extents = {kernel->attention.batch, heads, length, width},
        .strides = {length * heads * width, width, heads * width, 1},
    };
}

static Builder new_builder(const SimKernel *kernel)
{
    const SimAttentionShape *s = &kernel->attention;
    int64_t n_keys = sim_attention_key_length(s), value_dim = sim_attention_value_dim(s);
    SimCudnnGraph *graph = sim_cudnn_graph_new();
    return (Builder){
        .graph = graph,
        .shape = *s,
        .q = operand_layout(kernel, s->heads, s->seq, s->head_dim),
        .k = operand_layout(kernel, s->kv_heads, n_keys, s->head_dim),
        .v = operand_layout(kernel, s->kv_heads, n_keys, value_dim),
        .out = operand_layout(kernel, s->heads, s->seq, value_dim),
        .scores = sim_layout_packed(CUDNN_DATA_FLOAT, s->batch, s->heads, s->seq, n_keys),
        .rows = sim_layout_packed(CUDNN_DATA_FLOAT, s->batch, s->heads, s->seq, 1),
        .scale = sim_cudnn_constant(graph, 1 / sqrtf((float)s->head_dim)),
    };
}

/* As @operand, but packed, and with a head for each query head. */
static SimTensorLayout by_head(const Builder *b, cudnnDataType_t type, SimTensorLayout operand)
{
    return sim_layout_packed(type, b->shape.batch, b->shape.heads, operand.extents[2],
                             operand.extents[3]);
}

static SimCudnnTensor fused(const Builder *b, SimTensorLayout layout)
{
    return sim_cudnn_virtual(b->graph, layout);
}

static SimCudnnTensor apply(const Builder *b, cudnnDataType_t type, SimPointwise operation)
{
    return sim_cudnn_pointwise(b->graph, operation,
                               fused(b, sim_layout_as(type, operation.x.layout)));
}

static SimCudnnTensor unary(const Builder *b, cudnnPointwiseMode_t mode, SimCudnnTensor x)
{
    return apply(b, CUDNN_DATA_FLOAT, (SimPointwise){mode, .x = x});
}

static SimCudnnTensor binary(const Builder *b, cudnnPointwiseMode_t mode, SimCudnnTensor x,
                             SimCudnnTensor y)
{
    return apply(b, CUDNN_DATA_FLOAT, (SimPointwise){mode, .x = x, .b = y});
}

static SimCudnnTensor index_along(const Builder *b, SimCudnnTensor x, int64_t axis)
{
    return apply(b, CUDNN_DATA_INT32,
                 (SimPointwise){CUDNN_POINTWISE_GEN_INDEX, .x = x, .axis = axis});
}

static SimCudnnTensor keep_where(const Builder *b, SimCudnnTensor scores, SimCudnnTensor left,
                                 cudnnPointwiseMode_t comparison, SimCudnnTensor right)
{
    SimCudnnTensor is_kept =
        apply(b, CUDNN_DATA_BOOLEAN, (SimPointwise){comparison, .x = left, .b = right});
    SimCudnnTensor nothing = sim_cudnn_constant(b->graph, -INFINITY);
    return apply(
        b, CUDNN_DATA_FLOAT,
        (SimPointwise){CUDNN_POINTWISE_BINARY_SELECT, .x = scores, .b = nothing, .t = is_kept});
}

/* Keeps a score where query >= key, and then where key + window > query. */
static SimCudnnTensor mask(const Builder *b, SimCudnnTensor scores)
{
    if (b->shape.n_unmasked_keys > 0)
        return scores;
    SimCudnnTensor query = index_along(b, scores, 2);
    SimCudnnTensor key = index_along(b, scores, 3);
    scores = keep_where(b, scores, query, CUDNN_POINTWISE_CMP_GE, key);
    if (b->shape.window >= b->shape.seq)
        return scores;
    query = index_along(b, scores, 2);
    key = index_along(b, scores, 3);
    key = binary(b, CUDNN_POINTWISE_ADD, key, sim_cudnn_constant(b->graph, (float)b->shape.window));
    return keep_where(b, scores, key, CUDNN_POINTWISE_CMP_GT, query);
}

static SimCudnnTensor scaled_scores(const Builder *b, SimCudnnTensor q, SimCudnnTensor k_transposed)
{
    SimCudnnTensor products = sim_cudnn_matmul(b->graph, q, k_transposed, fused(b, b->scores));
    return binary(b, CUDNN_POINTWISE_MUL, products, b->scale);
}

/* p = exp(s - max) / sum, lse = max + log(sum), out = p v. */
static void build_forward(const Builder *b)
{
    SimCudnnGraph *g = b->graph;
    SimCudnnTensor q = sim_cudnn_input(g, 0, b->q);
    SimCudnnTensor k_transposed = sim_cudnn_input(g, 1, sim_layout_transposed(b->k));
    SimCudnnTensor v = sim_cudnn_input(g, 2, b->v);
    SimCudnnTensor out = sim_cudnn_output(g, 0, b->out);
    SimCudnnTensor lse = sim_cudnn_output(g, 1, b->rows);

    SimCudnnTensor s = mask(b, scaled_scores(b, q, k_transposed));
    SimCudnnTensor max = sim_cudnn_reduce(g, CUDNN_REDUCE_TENSOR_MAX, s, fused(b, b->rows));
    SimCudnnTensor e = unary(b, CUDNN_POINTWISE_EXP, binary(b, CUDNN_POINTWISE_SUB, s, max));
    SimCudnnTensor sum = sim_cudnn_reduce(g, CUDNN_REDUCE_TENSOR_ADD, e, fused(b, b->rows));
    SimCudnnTensor log_sum = unary(b, CUDNN_POINTWISE_LOG, sum);
    sim_cudnn_pointwise(g, (SimPointwise){CUDNN_POINTWISE_ADD, .x = max, .b = log_sum}, lse);
    SimCudnnTensor p = apply(b, b->q.type, (SimPointwise){CUDNN_POINTWISE_DIV, .x = e, .b = sum});
    sim_cudnn_matmul(g, p, v, out);
}

/* dout . out for each query, which is p . dp. */
static SimCudnnTensor row_dots(const Builder *b, SimCudnnTensor dout, SimCudnnTensor out)
{
    SimCudnnGraph *g = b->graph;
    SimCudnnTensor products =
        sim_cudnn_pointwise(g, (SimPointwise){CUDNN_POINTWISE_MUL, .x = dout, .b = out},
                            fused(b, by_head(b, CUDNN_DATA_FLOAT, b->out)));
    SimCudnnTensor dots = sim_cudnn_reduce(g, CUDNN_REDUCE_TENSOR_ADD, products, fused(b, b->rows));
    SimPointwise no_dropout = {CUDNN_POINTWISE_MUL, .x = dots, .b = sim_cudnn_constant(g, 1)};
    return sim_cudnn_pointwise(g, no_dropout, sim_cudnn_scratch(g, b->rows));
}

/* Output @index = scores' x, summed over the heads that share a key. */
static void add_kv_gradient(const Builder *b, SimCudnnTensor scores, SimCudnnTensor x,
                            unsigned index, SimTensorLayout layout)
{
    SimCudnnGraph *g = b->graph;
    SimCudnnTensor gradient = sim_cudnn_output(g, index, layout);
    SimCudnnTensor transposed = sim_cudnn_reshape(
        g, scores, fused(b, sim_layout_as(b->q.type, sim_layout_transposed(b->scores))));
    if (b->shape.kv_heads == b->shape.heads) {
        sim_cudnn_matmul(g, transposed, x, gradient);
        return;
    }
    SimCudnnTensor parts =
        sim_cudnn_matmul(g, transposed, x, fused(b, by_head(b, layout.type, layout)));
    sim_cudnn_reduce(g, CUDNN_REDUCE_TENSOR_ADD, parts, gradient);
}

/* dq = ds k, added up in fp32 in the workspace. */
static void add_q_gradient(const Builder *b, SimCudnnTensor ds, SimCudnnTensor k_transposed)
{
    SimCudnnGraph *g = b->graph;
    SimCudnnTensor k =
        sim_cudnn_reshape(g, k_transposed, fused(b, sim_layout_as(CUDNN_DATA_FLOAT, b->k)));
    SimCudnnTensor sum =
        sim_cudnn_matmul(g, ds, k, sim_cudnn_scratch(g, by_head(b, CUDNN_DATA_FLOAT, b->q)));
    sim_cudnn_pointwise(g, (SimPointwise){CUDNN_POINTWISE_IDENTITY, .x = sum},
                        sim_cudnn_output(g, 0, b->q));
}

/* p = exp(s - lse), dv = p' dout, ds = (dout v' - dout . out) p / sqrt(d), dk = ds' q. */
static void build_backward(const Builder *b)
{
    SimCudnnGraph *g = b->graph;
    SimCudnnTensor dout = sim_cudnn_input(g, 0, b->out);
    SimCudnnTensor q = sim_cudnn_input(g, 1, b->q);
    SimCudnnTensor k_transposed = sim_cudnn_input(g, 2, sim_layout_transposed(b->k));
    SimCudnnTensor v_transposed = sim_cudnn_input(g, 3, sim_layout_transposed(b->v));
    SimCudnnTensor dots = row_dots(b, dout, sim_cudnn_input(g, 4, b->out));
    SimCudnnTensor lse = sim_cudnn_input(g, 5, b->rows);

    SimCudnnTensor s = binary(b, CUDNN_POINTWISE_SUB, scaled_scores(b, q, k_transposed), lse);
    SimCudnnTensor p = unary(b, CUDNN_POINTWISE_EXP, mask(b, s));
    add_kv_gradient(b, p, dout, 2, b->v);

    SimCudnnTensor dp = sim_cudnn_matmul(g, dout, v_transposed, fused(b, b->scores));
    SimCudnnTensor ds = binary(b, CUDNN_POINTWISE_MUL, binary(b, CUDNN_POINTWISE_SUB, dp, dots), p);
    ds = binary(b, CUDNN_POINTWISE_MUL, ds, b->scale);
    add_kv_gradient(b, ds, q, 1, b->k);
    add_q_gradient(b, ds, k_transposed);
}

/* Older versions need workarounds, which cudnn-frontend has and these graphs lack. */
static const char *known_obstacle(const SimKernel *kernel)
{
    const SimAttentionShape *s = &kernel->attention;
    if (kernel->dtype != SIM_FP16 && kernel->dtype != SIM_BF16)
        return "it needs fp16 or bf16";
    if (s->head_dim % 8 != 0 || s->value_dim % 8 != 0)
        return "the width of a head must be a multiple of 8";
    if (cudnnGetVersion() < 91002)
        return "it needs cuDNN 9.10.2 or later";
    if (kernel->is_backward && sim_attention_key_length(s) % 128 != 0 && cudnnGetVersion() <= 91500)
        return "before cuDNN 9.15.1, the number of keys must be a multiple of 128";
    return NULL;
}

static void refuse_if(const char *obstacle, const SimKernel *kernel)
{
    if (obstacle != NULL)
        sim_backend_fail(
            SIM_BACKEND_REFUSED,
            "cuDNN has no fused kernel for %s%s (%s); try --set kernels.attention=fused-softmax",
            sim_kernel_describe(kernel).text, kernel->is_backward ? " backward" : "", obstacle);
}

void *sim_cuda_prepare_attention(const SimLaunch *launch)
{
    const SimKernel *kernel = &launch->kernel;
    refuse_if(known_obstacle(kernel), kernel);
    Builder builder = new_builder(kernel);
    (kernel->is_backward ? build_backward : build_forward)(&builder);
    if (!sim_cudnn_compile(builder.graph))
        refuse_if("CUDNN_LOGLEVEL_DBG=2 CUDNN_LOGDEST_DBG=stderr shows why", kernel);
    return builder.graph;
}
