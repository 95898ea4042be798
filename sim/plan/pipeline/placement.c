/* Which stage lies on which rank, and which way activations travel between them. */
#include "plan/pipeline/pipeline.h"

guint sim_pipeline_n_stages(const SimPipeline *pipeline)
{
    const SimPipelineShape *shape = &pipeline->shape;
    guint64 n_copies = pipeline->schedule->placement == SIM_STAGES_MIRRORED ? 2 : 1;
    return (guint)MIN((guint64)shape->n_ranks * shape->n_chunks / n_copies, G_MAXINT);
}

guint sim_pipeline_stage(const SimPipeline *pipeline, guint rank, guint chunk)
{
    guint n_ranks = pipeline->shape.n_ranks;
    switch (pipeline->schedule->placement) {
    case SIM_STAGES_V:
        return chunk == 0 ? rank : 2 * n_ranks - 1 - rank;
    case SIM_STAGES_MIRRORED:
        return chunk == 0 ? MIN(rank, n_ranks - 1 - rank) : MAX(rank, n_ranks - 1 - rank);
    default:
        return chunk * n_ranks + rank;
    }
}

gint sim_pipeline_neighbour(const SimPipeline *pipeline, guint rank, const SimPass *pass,
                            gboolean takes_output)
{
    gint stage = (gint)sim_pipeline_stage(pipeline, rank, pass->chunk) +
                 (takes_output != sim_pass_is_backward(pass) ? 1 : -1);
    return pass->kind != SIM_PASS_WEIGHT_GRADIENT && stage < (gint)sim_pipeline_n_stages(pipeline)
               ? stage
               : -1;
}

gboolean sim_pipeline_transfers(const SimPipeline *pipeline, guint rank, const SimPass *pass,
                                gboolean takes_output)
{
    gint stage = sim_pipeline_neighbour(pipeline, rank, pass, takes_output);
    return stage >= 0 && (pipeline->schedule->placement != SIM_STAGES_V ||
                          (guint)stage != sim_pipeline_stage(pipeline, rank, 1 - pass->chunk));
}

gboolean sim_pipeline_ascends(const SimPipeline *pipeline, guint rank, const SimPass *pass)
{
    gboolean forward_ascends = pipeline->schedule->placement == SIM_STAGES_LOOPED ||
                               sim_pipeline_stage(pipeline, rank, pass->chunk) == rank;
    return forward_ascends != sim_pass_is_backward(pass);
}
