/* Causal attention, a block of queries at a time, so that the score matrix is never whole. The
 * backward pass rebuilds the probabilities from the log-sums, as FlashAttention does. */
#include <cblas.h>
#include <glib.h>
#include <string.h>

#include "replay/cpu/cpu.h"
#include "replay/formulas.h"

enum { BLOCK_QUERIES = 64 };

/* Queries of one head, and the keys that any of them sees. Offsets and strides are in elements. */
typedef struct {
    const SimAttentionShape *shape;
    int first_query, n_queries, first_key, n_keys, head_dim;
    int64_t q_offset, kv_offset, lse_offset;
    int q_stride, kv_stride;
    float scale;
    float *weights, *slopes; /* n_queries x n_keys each */
} Block;

static struct {
    float *values;
    gsize count;
} scratch;

void cpu_attention_close(void)
{
    g_free(scratch.values);
}

static float *at(SimArray array, int64_t offset)
{
    return (float *)array.data + offset;
}

/* result = scale x queries x keys', for anything shaped like the two. */
static void pair_up(const Block *block, const float *queries, const float *keys, float scale,
                    float *result)
{
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, block->n_queries, block->n_keys,
                block->head_dim, scale, queries, block->q_stride, keys, block->kv_stride, 0, result,
                block->n_keys);
}

/* queries = pairs x keys. */
static void sum_over_keys(const Block *block, const float *pairs, const float *keys, float *queries)
{
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, block->n_queries, block->head_dim,
                block->n_keys, 1, pairs, block->n_keys, keys, block->kv_stride, 0, queries,
                block->q_stride);
}

/* keys += pairs' x queries. */
static void add_over_queries(const Block *block, const float *pairs, const float *queries,
                             float *keys)
{
    cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, block->n_keys, block->head_dim,
                block->n_queries, 1, pairs, block->n_keys, queries, block->q_stride, 1, keys,
                block->kv_stride);
}

/* Turns a row of scores into probabilities. The forward pass finds the log-sum first. */
CPU_VECTORISED static void weigh_row(const Block *block, int row, float *log_sum,
                                     bool finds_log_sum)
{
    float *scores = block->weights + (int64_t)row * block->n_keys;
    int end = block->first_query + row + 1 - block->first_key;
    int start = (int)MAX(end - block->shape->window, 0);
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
    pair_up(block, at(launch->inputs[0], block->q_offset), at(launch->inputs[1], block->kv_offset),
            block->scale, block->weights);
    for (int row = 0; row < block->n_queries; row++)
        weigh_row(block, row, at(launch->outputs[1], block->lse_offset + row), true);
    sum_over_keys(block, block->weights, at(launch->inputs[2], block->kv_offset),
                  at(launch->outputs[0], block->q_offset));
}

/* dS = P (dP - dout . out) x scale. */
CPU_VECTORISED static void slope_row(const Block *block, int row, const float *output_gradient,
                                     const float *output)
{
    float mean = 0;

#pragma omp simd reduction(+ : mean)
    for (int i = 0; i < block->head_dim; i++)
        mean += output_gradient[i] * output[i];
    const float *restrict weights = block->weights + (int64_t)row * block->n_keys;
    float *restrict slopes = block->slopes + (int64_t)row * block->n_keys;
    float scale = block->scale;
#pragma omp simd
    for (int i = 0; i < block->n_keys; i++)
        slopes[i] = weights[i] * (slopes[i] - mean) * scale;
}

static void backward(const SimLaunch *launch, const Block *block)
{
    const float *output_gradient = at(launch->inputs[0], block->q_offset);
    const float *q = at(launch->inputs[1], block->q_offset);
    const float *k = at(launch->inputs[2], block->kv_offset);
    pair_up(block, q, k, block->scale, block->weights);
    pair_up(block, output_gradient, at(launch->inputs[3], block->kv_offset), 1, block->slopes);
    for (int row = 0; row < block->n_queries; row++) {
        int64_t offset = (int64_t)row * block->q_stride;
        weigh_row(block, row, at(launch->inputs[5], block->lse_offset + row), false);
        slope_row(block, row, output_gradient + offset,
                  at(launch->inputs[4], block->q_offset + offset));
    }
    sum_over_keys(block, block->slopes, k, at(launch->outputs[0], block->q_offset));
    add_over_queries(block, block->slopes, q, at(launch->outputs[1], block->kv_offset));
    add_over_queries(block, block->weights, output_gradient,
                     at(launch->outputs[2], block->kv_offset));
}

static Block locate(const SimAttentionShape *shape, int64_t sequence, int64_t head,
                    int64_t first_query)
{
    int64_t end = MIN(first_query + BLOCK_QUERIES, shape->seq);
    int64_t first_key = MAX(first_query + 1 - shape->window, 0);
    int64_t kv_head = head / (shape->heads / shape->kv_heads);
    return (Block){
        .shape = shape,
        .first_query = (int)first_query,
        .n_queries = (int)(end - first_query),
        .first_key = (int)first_key,
        .n_keys = (int)(end - first_key),
        .head_dim = (int)shape->head_dim,
        .q_offset = ((sequence * shape->seq + first_query) * shape->heads + head) * shape->head_dim,
        .kv_offset =
            ((sequence * shape->seq + first_key) * shape->kv_heads + kv_head) * shape->head_dim,
        .lse_offset = (sequence * shape->heads + head) * shape->seq + first_query,
        .q_stride = (int)(shape->heads * shape->head_dim),
        .kv_stride = (int)(shape->kv_heads * shape->head_dim),
        .scale = 1 / sqrtf((float)shape->head_dim),
        .weights = scratch.values,
        .slopes = scratch.values + BLOCK_QUERIES * shape->seq,
    };
}

void cpu_attention(const SimLaunch *launch)
{
    const SimAttentionShape *shape = &launch->kernel.attention;
    if (scratch.count < 2 * (gsize)shape->seq * BLOCK_QUERIES) {
        scratch.count = 2 * (gsize)shape->seq * BLOCK_QUERIES;
        scratch.values = g_renew(float, scratch.values, scratch.count);
    }
    for (int i = 1; launch->kernel.is_backward && i <= 2; i++)
        memset(launch->outputs[i].data, 0,
               (size_t)(shape->batch * shape->seq * shape->kv_heads * shape->head_dim) *
                   sizeof(float));

    for (int64_t i = 0; i < shape->batch * shape->heads; i++) {
        for (int64_t first_query = 0; first_query < shape->seq; first_query += BLOCK_QUERIES) {
            Block block = locate(shape, i / shape->heads, i % shape->heads, first_query);
            (launch->kernel.is_backward ? backward : forward)(launch, &block);
        }
    }
}
