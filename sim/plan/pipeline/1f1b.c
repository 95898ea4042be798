/* 1F1B (Narayanan et al., 2021). A rank runs ahead by one forward pass for each later rank, which
 * caps the micro-batches that it holds at that number plus one. */
#include "plan/pipeline/orders.h"

static void emit(const SimPipelineShape *shape, guint rank, GArray *passes)
{
    sim_order_alternate(shape, shape->n_ranks - rank - 1, passes);
}

const SimPipelineSchedule sim_pipeline_1f1b = {.name = "1f1b", .emit = emit};
