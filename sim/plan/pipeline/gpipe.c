/* GPipe (Huang et al., 2019): every forward pass, then every backward pass. */
#include "plan/pipeline/orders.h"

static void emit(const SimPipelineShape *shape, guint rank G_GNUC_UNUSED, GArray *passes)
{
    sim_order_alternate(shape, shape->n_microbatches, passes);
}

const SimPipelineSchedule sim_pipeline_gpipe = {.name = "gpipe", .emit = emit};
