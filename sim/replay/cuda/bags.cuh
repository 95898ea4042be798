/* Pooled lookups, and their backward pass with its optimizer. Part of kernels.cu, whose packs it
 * uses. */
#pragma once

/* A warp has one bag, or one touched row. Calls @use with its thread's spans of row 0. */
template <typename Use> __device__ __forceinline__ void each_pack_of_warp(int64_t columns, Use use)
{
    for (int64_t first = threadIdx.x % WARP * PACK; first < columns; first += WARP * PACK)
        use(span_of(first, columns, 0));
}

/* The bounded sum of @span over the rows row_of(id), for id from @first up to @end by @step. */
template <typename RowOf>
__device__ __forceinline__ Pack sum_rows(SimArray array, int64_t columns, Span span, int64_t first,
                                         int64_t end, int64_t step, RowOf row_of)
{
    Pack sum = {};
    for (int64_t id = first; id < end; id += step) {
        Pack term = load(array, shifted(span, row_of(id) * columns));
        for (int i = 0; i < PACK; i++)
            sum.at[i] += term.at[i];
    }
    for (int i = 0; i < PACK; i++)
        sum.at[i] = sim_bounded(sum.at[i]);
    return sum;
}

__global__ void pool_bags(SimArray table, SimBagShape shape, SimArray y)
{
    int64_t bag = thread_index() / WARP;
    if (bag >= shape.bags)
        return;
    each_pack_of_warp(shape.columns, [&](Span span) {
        store(y, shifted(span, bag * shape.columns),
              sum_rows(table, shape.columns, span, sim_bag_first_id(&shape, bag),
                       sim_bag_first_id(&shape, bag + 1), 1,
                       [&](int64_t id) { return sim_bag_row(&shape, id); }));
    });
}

__device__ Pack bag_gradient(SimArray dy, const SimBagShape &shape, int64_t first_id, Span span)
{
    return sum_rows(dy, shape.columns, span, first_id, shape.ids, shape.touched_rows,
                    [&](int64_t id) { return sim_bag_of(&shape, id); });
}

/* Updates the one number that row-wise Adagrad keeps for the warp's row, and returns it. */
__device__ float update_row_state(SimArray dy, const SimBagShape &shape, int64_t first_id,
                                  SimArray state)
{
    float sum = 0;
    each_pack_of_warp(shape.columns, [&](Span span) {
        Pack gradient = bag_gradient(dy, shape, first_id, span);
        for (int i = 0; i < PACK; i++)
            sum += gradient.at[i] * gradient.at[i];
    });
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0U, sum, distance);
    float *kept = (float *)state.data + sim_bag_row(&shape, first_id);
    if (threadIdx.x % WARP == 0)
        sum = *kept = sim_rowwise_state(*kept, sum / (float)shape.columns);
    return __shfl_sync(~0U, sum, 0);
}

__global__ void update_bags(SimArray dy, SimBagShape shape, SimArray table, SimArray state)
{
    int64_t first_id = thread_index() / WARP;
    if (first_id >= shape.touched_rows)
        return;
    int64_t row = sim_bag_row(&shape, first_id);
    bool is_rowwise = shape.state_columns == 1;
    int64_t n_moments = is_rowwise ? 0 : shape.state_columns / shape.columns;
    float kept = is_rowwise ? update_row_state(dy, shape, first_id, state) : 0;
    each_pack_of_warp(shape.columns, [&](Span span) {
        Span in_table = shifted(span, row * shape.columns);
        Span in_state = shifted(span, row * shape.state_columns);
        Pack gradient = bag_gradient(dy, shape, first_id, span), weight = load(table, in_table);
        Pack first = n_moments >= 1 ? load(state, in_state) : Pack{};
        Pack second = n_moments >= 2 ? load(state, shifted(in_state, shape.columns)) : Pack{};
        for (int i = 0; i < PACK; i++)
            weight.at[i] = is_rowwise ? sim_update_rowwise(weight.at[i], gradient.at[i], kept)
                                      : sim_update_weight(n_moments, weight.at[i], gradient.at[i],
                                                          &first.at[i], &second.at[i]);
        if (n_moments >= 1)
            store(state, in_state, first);
        if (n_moments >= 2)
            store(state, shifted(in_state, shape.columns), second);
        store(table, in_table, weight);
    });
}
