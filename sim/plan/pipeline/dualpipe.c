/* DualPipe (DeepSeek-AI, 2024) feeds half of the micro-batches in at each end. DualPipeV (Sea AI
 * Lab, 2025) is one half of it, folded into a V. Chunk 0 is a rank's earlier stage. */
#include "plan/pipeline/orders.h"

/* @depth ranks lie between this one and its end of the pipeline, and @n_inner further in. */
static void warm_up(SimTwoChunkOrder *order, guint depth, guint n_inner)
{
    for (guint i = 0; i < 2 * n_inner; i++)
        sim_order_add(order, SIM_PASS_FORWARD, 0);
    for (guint i = 0; i <= depth; i++) {
        sim_order_add(order, SIM_PASS_FORWARD, 0);
        sim_order_add(order, SIM_PASS_FORWARD, 1);
    }
    for (guint i = 0; i < n_inner; i++) {
        sim_order_add(order, SIM_PASS_INPUT_GRADIENT, 1);
        sim_order_add(order, SIM_PASS_WEIGHT_GRADIENT, SIM_ANY_CHUNK);
        sim_order_add(order, SIM_PASS_FORWARD, 1);
    }
}

/* The innermost rank does not overlap its first pair, whose gradient is not there yet. */
static void run_steadily(SimTwoChunkOrder *order, guint n_inner)
{
    guint first = order->passes->len;
    while (order->n_forward[0] < order->n_microbatches) {
        sim_order_add_pair(order, 0);
        sim_order_add_pair(order, 1);
    }
    g_array_index(order->passes, SimPass, first).overlaps_next = n_inner > 0;
    for (guint i = 0; i < n_inner; i++) {
        sim_order_add(order, SIM_PASS_BACKWARD, 1);
        sim_order_add_pair(order, 1);
    }
}

static void cool_down(SimTwoChunkOrder *order, guint depth, guint n_inner)
{
    for (guint i = 0; i < 2 * (depth + 1); i++)
        sim_order_add(order, i <= depth ? SIM_PASS_BACKWARD : SIM_PASS_INPUT_GRADIENT, 1 - i % 2);
    for (guint i = 0; i < n_inner; i++) {
        sim_order_add(order, SIM_PASS_WEIGHT_GRADIENT, SIM_ANY_CHUNK);
        sim_order_add(order, SIM_PASS_INPUT_GRADIENT, 0);
    }
    for (guint i = 0; i <= depth; i++)
        sim_order_add(order, SIM_PASS_WEIGHT_GRADIENT, SIM_ANY_CHUNK);
}

static void emit_half(SimTwoChunkOrder order, guint depth, guint n_ranks)
{
    warm_up(&order, depth, n_ranks - depth - 1);
    run_steadily(&order, n_ranks - depth - 1);
    cool_down(&order, depth, n_ranks - depth - 1);
}

static void emit_dualpipe(const SimPipelineShape *shape, guint rank, GArray *passes)
{
    gboolean is_in_second_half = rank >= shape->n_ranks / 2;
    SimTwoChunkOrder order = {passes, .n_microbatches = shape->n_microbatches / 2};
    order.first_microbatches[is_in_second_half ? 0 : 1] = order.n_microbatches;
    emit_half(order, MIN(rank, shape->n_ranks - 1 - rank), shape->n_ranks / 2);
}

static void emit_dualpipev(const SimPipelineShape *shape, guint rank, GArray *passes)
{
    emit_half((SimTwoChunkOrder){passes, .n_microbatches = shape->n_microbatches}, rank,
              shape->n_ranks);
}

const SimPipelineSchedule sim_pipeline_dualpipe = {
    .name = "dualpipe",
    .placement = SIM_STAGES_MIRRORED,
    .splits_backward = TRUE,
    .min_microbatches_per_rank = 2,
    .emit = emit_dualpipe,
};

const SimPipelineSchedule sim_pipeline_dualpipev = {
    .name = "dualpipev",
    .placement = SIM_STAGES_V,
    .splits_backward = TRUE,
    .min_microbatches_per_rank = 2,
    .emit = emit_dualpipev,
};
