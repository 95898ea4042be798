/* Attention, a block of queries at a time, so that the score matrix is never whole. The
 * backward pass rebuilds the probabilities from the log-sums, as FlashAttention does. */
#include <cblas.h>
#include <glib.h>
#include <string.h>

#include "replay/cpu/cpu.h"
#include "replay/formulas.h"
#include "replay/operands.h"

enum { BLOCK_QUERIES = 64 };

/* Where a block lies in arrays of one width, in elements: q and k, or the output and v. */
typedef struct {
    int width;
    int64_t query_offset, key_offset;
    int query_stride, key_stride;
} Layout;

/* Queries of one head, and the keys that any of them sees. */
typedef struct {
    const SimAttentionShape *shape;
    int first_query, n_queries, first_key, n_keys;
    Layout qk, values;
    int64_t lse_offset;
    float scale;
    float *probabilities, *score_gradients; /* n_queries x n_keys each */
} Block;

static struct {
    float *values;
    gsize count;
} scratch;

static float *at(SimArray array, int64_t offset)
{
    return (float *)array.data + offset;
}

/* result = scale x queries x keys', for anything shaped like the two. */
static void multiply_by_keys(const Block *block, const Layout *layout, SimArray queries,
                             SimArray keys, float scale, float *result)
{
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, block->n_queries, block->n_keys,
                layout->width, scale, at(queries, layout->query_offset), layout->query_stride,
                at(keys, layout->key_offset), layout->key_stride, 0, result, block->n_keys);
}

/* queries = pairs x keys. */
static void sum_over_keys(const Block *block, const Layout *layout, const float *pairs,
                          SimArray keys, SimArray queries)
{
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, block->n_queries, layout->width,
                block->n_keys, 1, pairs, block->n_keys, at(keys, layout->key_offset),
                layout->key_stride, 0, at(queries, layout->query_offset), layout->query_stride);
}

/* keys += pairs' x queries. */
static void add_over_queries(const Block *block, const Layout *layout, const float *pairs,
                             SimArray queries, SimArray keys)
{
    cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, block->n_keys, layout->width,
                block->n_queries, 1, pairs, block->n_keys, at(queries, layout->query_offset),
                layout->query_stride, 1, at(keys, layout->key_offset), layout->key_stride);
}

/* Turns a row of scores into probabilities. The forward pass finds the log-sum first. */
SIM_VECTORISED static void softmax_row(const Block *block, int row, float *log_sum,
                                       bool finds_log_sum)
{
    float *scores = block->probabilities + (int64_t)row * block->n_keys;
    bool is_causal = block->shape->n_unmasked_keys == 0;
    int end = is_causal ? block->first_query + row + 1 - block->first_key : block->n_keys;
    int start = is_causal ? (int)MAX(end - block->shape->window, 0) : 0;
    float shift = finds_log_sum ? scores[start] : *log_sum;
    int search_end = finds_log_sum ? end : start;
#pragma omp simd reduction(max : shift)
    for (int i = start; i < search_end; i++)
        shift = fmaxf(shift, scores[i]);

    float sum = 0;

#pragma omp simd reduction(+ : sum)
    for (int i = start; i < end; i++)
        sum += scores[i] = expf(fminf(fmaxf(scores[i] - shift, -60), 0));
    if (finds_log_sum) {
        *log_sum = shift + logf(sum);

#pragma omp simd
        for (int i = start; i < end; i++)
            scores[i] /= sum;
    }
    memset(scores, 0, (size_t)start * sizeof *scores);
    memset(scores + end, 0, (size_t)(block->n_keys - end) * sizeof *scores);
}

static void forward(const SimLaunch *launch, const Block *block)
{
    multiply_by_keys(block, &block->qk, launch->inputs[0], launch->inputs[1], block->scale,
                     block->probabilities);
    for (int row = 0; row < block->n_queries; row++)
        softmax_row(block, row, at(launch->outputs[1], block->lse_offset + row), true);
    sum_over_keys(block, &block->values, block->probabilities, launch->inputs[2],
                  launch->outputs[0]);
}

/* dS = P (dP - dout . out) x scale. */
SIM_VECTORISED static void softmax_backward_row(const Block *block, int row,
                                                const float *output_gradient, const float *output)
{
    float mean = 0;

#pragma omp simd reduction(+ : mean)
    for (int i = 0; i < block->values.width; i++)
        mean += output_gradient[i] * output[i];
    const float *restrict probabilities = block->probabilities + (int64_t)row * block->n_keys;
    float *restrict score_gradients = block->score_gradients + (int64_t)row * block->n_keys;
    float scale = block->scale;
#pragma omp simd
    for (int i = 0; i < block->n_keys; i++)
        score_gradients[i] = probabilities[i] * (score_gradients[i] - mean) * scale;
}

static void backward(const SimLaunch *launch, const Block *block)
{
    SimArray output_gradient = launch->inputs[0];
    SimArray q = launch->inputs[1];
    SimArray k = launch->inputs[2];
    const Layout *values = &block->values;
    multiply_by_keys(block, &block->qk, q, k, block->scale, block->probabilities);
    multiply_by_keys(block, values, output_gradient, launch->inputs[3], 1, block->score_gradients);
    for (int row = 0; row < block->n_queries; row++) {
        int64_t offset = values->query_offset + (int64_t)row * values->query_stride;
        softmax_row(block, row, at(launch->inputs[5], block->lse_offset + row), false);
        softmax_backward_row(block, row, at(output_gradient, offset),
                             at(launch->inputs[4], offset));
    }
    sum_over_keys(block, &block->qk, block->score_gradients, k, launch->outputs[0]);
    add_over_queries(block, &block->qk, block->score_gradients, q, launch->outputs[1]);
    add_over_queries(block, values, block->probabilities, output_gradient, launch->outputs[2]);
}

static Layout lay_out(const SimAttentionShape *shape, int64_t query_row, int64_t key_row,
                      int64_t width)
{
    return (Layout){(int)width, query_row * width, key_row * width, (int)(shape->heads * width),
                    (int)(shape->kv_heads * width)};
}

static Block locate(const SimAttentionShape *shape, int64_t sequence, int64_t head,
                    int64_t first_query)
{
    bool is_causal = shape->n_unmasked_keys == 0;
    int64_t key_length = sim_attention_key_length(shape);
    int64_t end = MIN(first_query + BLOCK_QUERIES, shape->seq);
    int64_t first_key = is_causal ? MAX(first_query + 1 - shape->window, 0) : 0;
    int64_t query_row = (sequence * shape->seq + first_query) * shape->heads + head;
    int64_t key_row = (sequence * key_length + first_key) * shape->kv_heads +
                      head / (shape->heads / shape->kv_heads);
    return (Block){
        .shape = shape,
        .first_query = (int)first_query,
        .n_queries = (int)(end - first_query),
        .first_key = (int)first_key,
        .n_keys = (int)(is_causal ? end - first_key : key_length),
        .qk = lay_out(shape, query_row, key_row, shape->head_dim),
        .values = lay_out(shape, query_row, key_row, sim_attention_value_dim(shape)),
        .lse_offset = (sequence * shape->heads + head) * shape->seq + first_query,
        .scale = 1 / sqrtf((float)shape->head_dim),
        .probabilities = scratch.values,
        .score_gradients = scratch.values + BLOCK_QUERIES * key_length,
    };
}

void cpu_attention(const SimLaunch *launch)
{
    const SimAttentionShape *shape = &launch->kernel.attention;
    gsize count = 2 * (gsize)sim_attention_key_length(shape) * BLOCK_QUERIES;
    if (scratch.count < count) {
        scratch.count = count;
        scratch.values = g_renew(float, scratch.values, count);
    }
    SimOperandRoles roles = sim_kernel_roles(&launch->kernel);
    for (int i = 1; launch->kernel.is_backward && i <= 2; i++)
        memset(launch->outputs[i].data, 0, (size_t)roles.outputs[i].elements * sizeof(float));

    for (int64_t i = 0; i < shape->batch * shape->heads; i++) {
        for (int64_t first_query = 0; first_query < shape->seq; first_query += BLOCK_QUERIES) {
            Block block = locate(shape, i / shape->heads, i % shape->heads, first_query);
            (launch->kernel.is_backward ? backward : forward)(launch, &block);
        }
    }
}
