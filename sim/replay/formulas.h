/* The arithmetic of the small kernels, one element at a time, for C and CUDA alike. A back end
 * only adds the loops. A replay trains nothing, so results are clamped to stay finite for ever. */
#pragma once

#include <math.h>

#include "core/kernel.h"

#ifdef __CUDACC__
#define SIM_INLINE static inline __host__ __device__
#else
#define SIM_INLINE static inline __attribute__((always_inline))
#endif

/* Compiles a loop for wide vectors too, and picks the version when the program loads. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define SIM_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define SIM_VECTORISED
#endif

SIM_INLINE float sim_clamp(float x, float limit)
{
    return fminf(fmaxf(x, -limit), limit);
}

SIM_INLINE float sim_bounded(float x)
{
    return sim_clamp(x, 8);
}

SIM_INLINE uint32_t sim_scramble(uint32_t x)
{
    x *= 2654435761U;
    return (x ^ (x >> 15)) * 2246822519U;
}

/* The row of an embedding table that token @row looks up. */
SIM_INLINE int64_t sim_token(int64_t row, int64_t table_rows)
{
    return (sim_scramble((uint32_t)row) >> 4) % table_rows;
}

/* Id i stands for touched row i % touched_rows. Multiplying by a prime shuffles those, and each
 * has a slice of the table to itself, so no two are the same row. */
SIM_INLINE int64_t sim_bag_row(const SimBagShape *shape, int64_t id)
{
    uint64_t n_touched = (uint64_t)shape->touched_rows;
    int64_t place = (int64_t)((uint64_t)id % n_touched * 2654435761U % n_touched);
    int64_t slice = shape->table_rows / shape->touched_rows;
    return place * slice + sim_token(place, slice);
}

/* Bags take runs of ids, as evenly as they can. */
SIM_INLINE int64_t sim_bag_of(const SimBagShape *shape, int64_t id)
{
    return id * shape->bags / shape->ids;
}

SIM_INLINE int64_t sim_bag_first_id(const SimBagShape *shape, int64_t bag)
{
    return (bag * shape->ids + shape->bags - 1) / shape->bags;
}

SIM_INLINE float sim_sigmoid(float x)
{
    return 1 / (1 + expf(-sim_clamp(x, 30)));
}

/* Maps take up to three inputs and give up to two outputs:
 *
 *   ADD a b -> y          COPY a -> y          CLEAR -> y          ROTARY a -> y
 *   GELU x -> y           backward dy x -> dx
 *   GLU up gate -> y      backward dy up gate -> dup dgate
 *   DROPOUT x -> y mask   backward dy mask -> dx
 *   LOSS                  backward softmax -> dlogits
 *
 * For ROTARY, b is the element of a at index ^ 1, or a itself at the end of an odd array. */
typedef struct {
    float first, second;
} SimPair;

SIM_INLINE SimPair sim_pair(float first, float second)
{
    SimPair pair = {sim_bounded(first), sim_bounded(second)};
    return pair;
}

/* The tanh form (Hendrycks and Gimpel, 2016), as x sigmoid(2u). */
SIM_INLINE SimPair sim_gelu(bool is_backward, float a, float b)
{
    float x = is_backward ? b : a;
    float s = sim_sigmoid(1.5957691F * (x + 0.044715F * x * x * x));
    float derivative = s + x * s * (1 - s) * 1.5957691F * (1 + 0.134145F * x * x);
    return sim_pair(is_backward ? a * derivative : x * s, 0);
}

SIM_INLINE SimPair sim_glu(bool is_backward, float a, float b, float c)
{
    float gate = is_backward ? c : b;
    float s = sim_sigmoid(gate);
    return sim_pair(a * gate * s, is_backward ? a * b * (s + gate * s * (1 - s)) : 0);
}

/* @index counts through the array. */
SIM_INLINE SimPair sim_map(SimFunction function, bool is_backward, float a, float b, float c,
                           uint32_t index)
{
    switch (function) {
    case SIM_FUNCTION_ADD:
        return sim_pair((a + b) * 0.70710678F, 0); /* keeps the variance */
    case SIM_FUNCTION_COPY:
        return sim_pair(a, 0);
    case SIM_FUNCTION_ROTARY:
        return sim_pair(0.8F * a + ((index & 1) != is_backward ? 0.6F : -0.6F) * b, 0);
    case SIM_FUNCTION_GELU:
        return sim_gelu(is_backward, a, b);
    case SIM_FUNCTION_GLU:
        return sim_glu(is_backward, a, b, c);
    case SIM_FUNCTION_DROPOUT: {
        float kept = is_backward ? b : (float)(sim_scramble(index) >> 29 != 0);
        return sim_pair(a * kept * (8.0F / 7), kept);
    }
    case SIM_FUNCTION_LOSS:
        return sim_pair(a - (float)(sim_scramble(index) >> 20 == 0), 0); /* less the targets */
    default:
        return sim_pair(0, 0);
    }
}

/* Row kernels add up terms over a row, and then compute each element from the sums:
 *
 *   LAYER_NORM, RMS_NORM  x weight[columns] -> y    backward dy x weight[columns] -> dx
 *   SOFTMAX               x -> y                    backward dy y -> dx
 *   LOSS                  logits -> softmax
 *
 * a, b and c are the inputs' elements, in that order. */
typedef struct {
    float s0, s1, s2, s3;
} SimRowSums;

SIM_INLINE bool sim_is_norm(SimFunction function)
{
    return function == SIM_FUNCTION_LAYER_NORM || function == SIM_FUNCTION_RMS_NORM;
}

SIM_INLINE bool sim_is_row_kernel(SimFunction function, bool is_backward)
{
    return sim_is_norm(function) || function == SIM_FUNCTION_SOFTMAX ||
           (function == SIM_FUNCTION_LOSS && !is_backward);
}

SIM_INLINE SimRowSums sim_row_terms(SimFunction function, bool is_backward, float a, float b,
                                    float c)
{
    SimRowSums terms = {0, 0, 0, 0};
    if (!sim_is_norm(function)) {
        terms.s0 = is_backward ? a * b : expf(sim_clamp(a, 30));
        return terms;
    }
    float x = is_backward ? b : a;
    float subtracts_mean = function == SIM_FUNCTION_LAYER_NORM ? 1.0F : 0.0F;
    terms.s0 = subtracts_mean * x;
    terms.s1 = x * x;
    terms.s2 = is_backward ? subtracts_mean * a * c : 0;
    terms.s3 = is_backward ? a * c * x : 0;
    return terms;
}

SIM_INLINE float sim_row_result(SimFunction function, bool is_backward, float a, float b, float c,
                                SimRowSums sums, float n_columns)
{
    if (!sim_is_norm(function))
        return sim_bounded(is_backward ? b * (a - sums.s0) : expf(sim_clamp(a, 30)) / sums.s0);
    float mean = sums.s0 / n_columns;
    float scale = 1 / sqrtf(fmaxf(sums.s1 / n_columns - mean * mean, 0) + 1e-5F);
    if (!is_backward)
        return sim_bounded((a - mean) * scale * b);
    float projection =
        (sums.s3 - mean * sums.s2) * scale / n_columns; /* mean of g x-hat, for g = dy weight */
    return sim_bounded(scale * (a * c - sums.s2 / n_columns - (b - mean) * scale * projection));
}

/* SGD, momentum or Adam, for 0, 1 or 2 moments. Updates the moments that it uses. */
SIM_INLINE float sim_update_weight(int64_t n_moments, float weight, float gradient, float *first,
                                   float *second)
{
    float step = sim_bounded(gradient);
    if (n_moments >= 2)
        *second = 0.99F * fabsf(*second) + 0.01F * step * step;
    if (n_moments >= 1)
        step = *first = 0.9F * *first + 0.1F * step;
    if (n_moments >= 2)
        step /= sqrtf(*second) + 1e-3F;
    return sim_bounded(weight - 1e-3F * step);
}

/* Row-wise Adagrad keeps one number for a row. Here it decays, to stay finite. */
SIM_INLINE float sim_rowwise_state(float state, float mean_square)
{
    return 0.99F * fabsf(state) + 0.01F * mean_square;
}

SIM_INLINE float sim_update_rowwise(float weight, float gradient, float state)
{
    return sim_bounded(weight - 1e-3F * gradient / (sqrtf(state) + 1e-3F));
}
