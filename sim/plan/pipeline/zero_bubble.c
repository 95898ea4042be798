/* ZB1P (Qi et al., 2024) and its interleaved form, in PyTorch's order. It is 1F1B in which rank r
 * runs each weight gradient r passes late, so that input gradients travel on sooner. */
#include "plan/pipeline/orders.h"

static void emit(const SimPipelineShape *shape, guint rank, GArray *passes)
{
    guint n_passes = shape->n_microbatches * shape->n_chunks;
    guint n_warmup =
        MIN(shape->n_ranks - rank - 1 + (shape->n_chunks - 1) * shape->group_size, n_passes);
    for (guint i = 0; i < n_warmup + rank + n_passes; i++) {
        if (i < n_passes)
            sim_order_append(shape, SIM_PASS_FORWARD, i, passes);
        if (i >= n_warmup && i < n_warmup + n_passes)
            sim_order_append(shape, SIM_PASS_INPUT_GRADIENT, i - n_warmup, passes);
        if (i >= n_warmup + rank)
            sim_order_append(shape, SIM_PASS_WEIGHT_GRADIENT, i - n_warmup - rank, passes);
    }
}

const SimPipelineSchedule sim_pipeline_zb1p = {
    .name = "zb1p", .splits_backward = TRUE, .emit = emit};

const SimPipelineSchedule sim_pipeline_interleaved_zb = {
    .name = "interleaved-zb", .takes_chunks = TRUE, .splits_backward = TRUE, .emit = emit};
