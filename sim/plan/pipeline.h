/* Pipeline schedules: the order in which each rank runs its forward and backward passes. */
#pragma once

#include "core/workload.h"

/* Chunk k on pipeline rank r is stage k * n_ranks + r. */
typedef struct {
    guint n_ranks, n_chunks, n_microbatches;
    guint group_size; /* micro-batches that a chunk runs in a row */
} SimPipelineShape;

typedef struct {
    gboolean is_backward;
    guint microbatch, chunk;
    gboolean joins_next; /* blocking transfers wait until after the next pass */
} SimPass;

typedef struct {
    const char *name;
    gboolean takes_chunks;
    /* Appends the SimPass list of pipeline rank @rank. */
    void (*emit)(const SimPipelineShape *shape, guint rank, GArray *passes);
} SimPipelineSchedule;

extern const SimPipelineSchedule sim_pipeline_gpipe, sim_pipeline_1f1b, sim_pipeline_interleaved;

typedef struct {
    const SimPipelineSchedule *schedule;
    SimPipelineShape shape;
    GPtrArray *orders; /* for each pipeline rank, a GArray of SimPass */
} SimPipeline;

SimPipeline *sim_pipeline_new(const SimWorkload *workload, GError **error);
void sim_pipeline_free(SimPipeline *pipeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimPipeline, sim_pipeline_free)

/* Forward passes up to @n_warmup, then one of each in turn, then the remaining backward passes.
 * @nth gives the @index-th pass in one direction. */
void sim_pipeline_alternate(const SimPipelineShape *shape, guint n_warmup, GArray *passes,
                            SimPass (*nth)(const SimPipelineShape *shape, guint index,
                                           gboolean is_backward));

/* The @nth of schedules with one chunk. */
SimPass sim_pipeline_in_order(const SimPipelineShape *shape, guint index, gboolean is_backward);
