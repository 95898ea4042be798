/* ZB-V (Qi et al., 2024), in PyTorch's order. With equal forward, input-gradient and
 * weight-gradient passes it has no bubble, and holds no more activations than 1F1B. */
#include "plan/pipeline/orders.h"

static void add_whole_backward(SimTwoChunkOrder *order, guint chunk)
{
    sim_order_add(order, SIM_PASS_INPUT_GRADIENT, chunk);
    sim_order_add(order, SIM_PASS_WEIGHT_GRADIENT, chunk);
}

static void warm_up(SimTwoChunkOrder *order, guint rank, guint n_later)
{
    for (guint i = 0; i < 2 * n_later + 1; i++)
        sim_order_add(order, SIM_PASS_FORWARD, 0);
    for (guint i = 0; i < rank; i++) {
        sim_order_add(order, SIM_PASS_FORWARD, 1);
        sim_order_add(order, SIM_PASS_FORWARD, 0);
    }
    for (guint i = 0; i <= n_later; i++) {
        sim_order_add(order, SIM_PASS_FORWARD, 1);
        add_whole_backward(order, 1);
    }
}

static void cool_down(SimTwoChunkOrder *order, guint rank, guint n_later)
{
    for (guint i = 0; i < rank; i++) {
        sim_order_add(order, SIM_PASS_INPUT_GRADIENT, 0);
        sim_order_add(order, SIM_PASS_INPUT_GRADIENT, 1);
    }
    for (guint i = 0; i <= n_later; i++)
        add_whole_backward(order, 0);
    for (guint i = 0; i < 2 * rank; i++)
        sim_order_add(order, SIM_PASS_WEIGHT_GRADIENT, i < rank ? 1 : 0);
}

/* With too few micro-batches to fill the V, it is laid out for more, and those are dropped. */
static void emit(const SimPipelineShape *shape, guint rank, GArray *passes)
{
    SimTwoChunkOrder order = {passes, .n_microbatches = shape->n_microbatches};
    guint n_planned = MAX(shape->n_microbatches, 2 * shape->n_ranks - 1);
    warm_up(&order, rank, shape->n_ranks - rank - 1);
    while (order.n_forward[1] < n_planned) {
        if (order.n_forward[0] < n_planned)
            sim_order_add(&order, SIM_PASS_FORWARD, 0);
        add_whole_backward(&order, 0);
        sim_order_add(&order, SIM_PASS_FORWARD, 1);
        add_whole_backward(&order, 1);
    }
    cool_down(&order, rank, shape->n_ranks - rank - 1);
}

const SimPipelineSchedule sim_pipeline_zbv = {
    .name = "zbv", .placement = SIM_STAGES_V, .splits_backward = TRUE, .emit = emit};
