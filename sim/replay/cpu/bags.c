/* Pooled lookups, and their backward pass with its optimizer. Only touched rows are visited. */
#include <stdlib.h>
#include <string.h>

#include "replay/check/numbers.h"
#include "replay/cpu/cpu.h"
#include "replay/formulas.h"

SIM_INLINE void add_row(float *restrict sums, const float *restrict terms, int64_t count)
{
#pragma omp simd
    for (int64_t i = 0; i < count; i++)
        sums[i] += terms[i];
}

SIM_INLINE void bound_row(float *values, int64_t count)
{
#pragma omp simd
    for (int64_t i = 0; i < count; i++)
        values[i] = sim_bounded(values[i]);
}

SIM_VECTORISED static void pool(const SimBagShape *shape, const float *table, float *y)
{
    for (int64_t bag = 0, id = 0; bag < shape->bags; bag++, y += shape->columns) {
        memset(y, 0, (size_t)shape->columns * sizeof *y);
        for (int64_t end = sim_bag_first_id(shape, bag + 1); id < end; id++)
            add_row(y, table + sim_bag_row(shape, id) * shape->columns, shape->columns);
        bound_row(y, shape->columns);
    }
}

SIM_INLINE void update_rowwise(float *weights, float *state, const float *gradient, int64_t count)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < count; i++)
        sum += gradient[i] * gradient[i];
    float kept = *state = sim_rowwise_state(*state, sum / (float)count);
#pragma omp simd
    for (int64_t i = 0; i < count; i++)
        weights[i] = sim_update_rowwise(weights[i], gradient[i], kept);
}

SIM_INLINE void update_each(float *weights, float *state, const float *gradient, int64_t count,
                            int64_t n_moments)
{
#pragma omp simd
    for (int64_t i = 0; i < count; i++)
        weights[i] =
            sim_update_weight(n_moments, weights[i], gradient[i], state + (n_moments >= 1 ? i : 0),
                              state + (n_moments >= 2 ? count + i : 0));
}

SIM_VECTORISED static void update(const SimBagShape *shape, const float *dy, float *table,
                                  float *states)
{
    int64_t n = shape->columns;
    float *gradient = sim_host_allocate(n, sizeof *gradient);
    for (int64_t first_id = 0; first_id < shape->touched_rows; first_id++) {
        memset(gradient, 0, (size_t)n * sizeof *gradient);
        for (int64_t id = first_id; id < shape->ids; id += shape->touched_rows)
            add_row(gradient, dy + sim_bag_of(shape, id) * n, n);
        bound_row(gradient, n);

        int64_t row = sim_bag_row(shape, first_id);
        if (shape->state_columns == 0)
            update_each(table + row * n, gradient, gradient, n, 0);
        else if (shape->state_columns == 1)
            update_rowwise(table + row * n, states + row, gradient, n);
        else if (shape->state_columns == n)
            update_each(table + row * n, states + row * n, gradient, n, 1);
        else
            update_each(table + row * n, states + row * 2 * n, gradient, n, 2);
    }
    free(gradient);
}

void cpu_embedding_bag(const SimLaunch *launch)
{
    if (launch->kernel.is_backward)
        update(&launch->kernel.bag, launch->inputs[0].data, launch->outputs[0].data,
               launch->outputs[1].data);
    else
        pool(&launch->kernel.bag, launch->inputs[0].data, launch->outputs[0].data);
}
