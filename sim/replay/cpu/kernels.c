/* The CPU back end's loops around formulas.h. Each is inlined with its function and direction as
 * constants, so that the compiler can vectorise it. */
#include <string.h>

#include "replay/cpu/cpu.h"
#include "replay/formulas.h"

/* An operand that the function lacks is never read, so any array can stand in for it. */
static const float *input(const SimLaunch *launch, int index)
{
    return launch->inputs[index].data != NULL ? launch->inputs[index].data
                                              : launch->outputs[0].data;
}

SIM_INLINE void map(const SimLaunch *launch, SimFunction function, bool is_backward)
{
    int64_t count = launch->kernel.block.rows * launch->kernel.block.columns;
    const float *a = input(launch, 0);
    const float *b = input(launch, 1);
    const float *c = input(launch, 2);
    const uint8_t *mask = launch->inputs[1].data;
    float *first = launch->outputs[0].data;
    void *second = launch->outputs[1].data;
    bool is_dropout = function == SIM_FUNCTION_DROPOUT;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        SimPair result =
            sim_map(function, is_backward, a[i], is_dropout && is_backward ? (float)mask[i] : b[i],
                    c[i], (uint32_t)i);
        first[i] = result.first;
        if (is_dropout && !is_backward)
            ((uint8_t *)second)[i] = (uint8_t)result.second;
        if (function == SIM_FUNCTION_GLU && is_backward)
            ((float *)second)[i] = result.second;
    }
}

SIM_INLINE void rotary(const SimLaunch *launch, bool is_backward)
{
    int64_t count = launch->kernel.block.rows * launch->kernel.block.columns;
    const float *x = launch->inputs[0].data;
    float *y = launch->outputs[0].data;
#pragma omp simd
    for (int64_t pair = 0; pair < count / 2; pair++) {
        y[2 * pair] =
            sim_map(SIM_FUNCTION_ROTARY, is_backward, x[2 * pair], x[2 * pair + 1], 0, 0).first;
        y[2 * pair + 1] =
            sim_map(SIM_FUNCTION_ROTARY, is_backward, x[2 * pair + 1], x[2 * pair], 0, 1).first;
    }
    if (count % 2 == 1)
        y[count - 1] =
            sim_map(SIM_FUNCTION_ROTARY, is_backward, x[count - 1], x[count - 1], 0, 0).first;
}

SIM_INLINE void rows(const SimLaunch *launch, SimFunction function, bool is_backward)
{
    int64_t n_columns = launch->kernel.block.columns;
    bool b_is_weight = sim_is_norm(function) && !is_backward;
    for (int64_t start = 0; start < launch->kernel.block.rows * n_columns; start += n_columns) {
        const float *a = input(launch, 0) + start;
        const float *b = input(launch, 1) + (b_is_weight ? 0 : start);
        const float *c = input(launch, 2);
        float *y = (float *)launch->outputs[0].data + start;
        float s0 = 0;
        float s1 = 0;
        float s2 = 0;
        float s3 = 0;
#pragma omp simd reduction(+ : s0, s1, s2, s3)
        for (int64_t i = 0; i < n_columns; i++) {
            SimRowSums terms = sim_row_terms(function, is_backward, a[i], b[i], c[i]);
            s0 += terms.s0;
            s1 += terms.s1;
            s2 += terms.s2;
            s3 += terms.s3;
        }
        SimRowSums sums = {s0, s1, s2, s3};

#pragma omp simd
        for (int64_t i = 0; i < n_columns; i++)
            y[i] = sim_row_result(function, is_backward, a[i], b[i], c[i], sums, (float)n_columns);
    }
}

SIM_INLINE void halve(float *values, int64_t count)
{
#pragma omp simd
    for (int64_t i = 0; i < count; i++)
        values[i] *= 0.5F;
}

SIM_INLINE void add_scaled(float *restrict sums, const float *restrict terms, float scale,
                           int64_t count)
{
#pragma omp simd
    for (int64_t i = 0; i < count; i++)
        sums[i] += scale * terms[i];
}

SIM_INLINE void sum_columns(const SimLaunch *launch)
{
    const SimRowShape *shape = &launch->kernel.block;
    halve(launch->outputs[0].data, shape->columns);
    for (int64_t row = 0; row < shape->rows; row++)
        add_scaled(launch->outputs[0].data, input(launch, 0) + row * shape->columns,
                   1 / sqrtf((float)shape->rows), shape->columns);
}

SIM_INLINE void embed(const SimLaunch *launch, bool is_backward)
{
    const SimRowShape *shape = &launch->kernel.block;
    float *output = launch->outputs[0].data;
    if (is_backward)
        halve(output, shape->depth * shape->columns);
    for (int64_t row = 0; row < shape->rows; row++) {
        int64_t in_table = sim_token(row, shape->depth) * shape->columns;
        if (is_backward)
            add_scaled(output + in_table, input(launch, 0) + row * shape->columns, 1,
                       shape->columns);
        else
            memcpy(output + row * shape->columns, input(launch, 0) + in_table,
                   (size_t)shape->columns * sizeof(float));
    }
}

SIM_INLINE void run_loop(const SimLaunch *launch, bool is_backward)
{
    SimFunction function = launch->kernel.function;
    if (function == SIM_FUNCTION_LAYER_NORM)
        rows(launch, SIM_FUNCTION_LAYER_NORM, is_backward);
    else if (function == SIM_FUNCTION_RMS_NORM)
        rows(launch, SIM_FUNCTION_RMS_NORM, is_backward);
    else if (function == SIM_FUNCTION_SOFTMAX)
        rows(launch, SIM_FUNCTION_SOFTMAX, is_backward);
    else if (function == SIM_FUNCTION_LOSS && !is_backward)
        rows(launch, SIM_FUNCTION_LOSS, false);
    else if (function == SIM_FUNCTION_LOSS)
        map(launch, SIM_FUNCTION_LOSS, is_backward);
    else if (function == SIM_FUNCTION_GELU)
        map(launch, SIM_FUNCTION_GELU, is_backward);
    else if (function == SIM_FUNCTION_GLU)
        map(launch, SIM_FUNCTION_GLU, is_backward);
    else if (function == SIM_FUNCTION_DROPOUT)
        map(launch, SIM_FUNCTION_DROPOUT, is_backward);
    else if (function == SIM_FUNCTION_ADD)
        map(launch, SIM_FUNCTION_ADD, is_backward);
    else if (function == SIM_FUNCTION_COPY)
        map(launch, SIM_FUNCTION_COPY, is_backward);
    else if (function == SIM_FUNCTION_CLEAR)
        map(launch, SIM_FUNCTION_CLEAR, is_backward);
    else if (function == SIM_FUNCTION_ROTARY)
        rotary(launch, is_backward);
    else if (function == SIM_FUNCTION_EMBEDDING)
        embed(launch, is_backward);
    else if (function == SIM_FUNCTION_COLUMN_SUM)
        sum_columns(launch);
    else
        sim_backend_fail(SIM_BACKEND_FAILED, "the CPU back end has no kernel for %s",
                         sim_function_name(function));
}

SIM_VECTORISED void cpu_run_loop(const SimLaunch *launch)
{
    if (launch->kernel.is_backward)
        run_loop(launch, true);
    else
        run_loop(launch, false);
}
