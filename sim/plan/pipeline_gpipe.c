/* GPipe (Huang et al., 2019): every forward pass, then every backward pass. */
#include "plan/pipeline.h"

static void emit(const SimPipelineShape *shape, guint rank G_GNUC_UNUSED, GArray *passes)
{
    sim_pipeline_alternate(shape, shape->n_microbatches, passes, sim_pipeline_in_order);
}

const SimPipelineSchedule sim_pipeline_gpipe = {.name = "gpipe", .emit = emit};
