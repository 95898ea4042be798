/* Pipeline schedules: the order in which each rank runs its forward and backward passes. */
#pragma once

#include "core/job/parallelism.h"
#include "model/spec.h"

/* Where the stages lie. */
typedef enum {
    SIM_STAGES_LOOPED,   /* chunk k on rank r is stage k * n_ranks + r */
    SIM_STAGES_V,        /* rank r has stages r and 2 * n_ranks - 1 - r */
    SIM_STAGES_MIRRORED, /* ranks r and n_ranks - 1 - r both have those two stages */
} SimStagePlacement;

typedef struct {
    guint n_ranks, n_chunks, n_microbatches;
    guint group_size;      /* micro-batches that a chunk runs in a row */
    gboolean pairs_passes; /* each forward pass of the steady state overlaps a backward pass */
} SimPipelineShape;

typedef enum {
    SIM_PASS_FORWARD,
    SIM_PASS_BACKWARD,
    SIM_PASS_INPUT_GRADIENT, /* a backward pass that puts off its weight gradients */
    SIM_PASS_WEIGHT_GRADIENT,
} SimPassKind;

typedef struct {
    SimPassKind kind;
    guint microbatch, chunk;
    gboolean joins_next;    /* blocking transfers wait until after the next pass */
    gboolean overlaps_next; /* each of the two computes while the other communicates */

    /* Among the passes of its chunk. A schedule leaves these to sim_pipeline_new(). */
    gboolean is_first, ends_weight_use, ends_gradients;
} SimPass;

typedef struct {
    const char *name;
    SimStagePlacement placement;
    gboolean takes_chunks; /* any number of them, with looped stages */
    gboolean splits_backward;
    guint min_microbatches_per_rank;
    /* Appends the SimPass list of pipeline rank @rank. */
    void (*emit)(const SimPipelineShape *shape, guint rank, GArray *passes);
} SimPipelineSchedule;

extern const SimPipelineSchedule sim_pipeline_gpipe, sim_pipeline_1f1b, sim_pipeline_interleaved,
    sim_pipeline_zb1p, sim_pipeline_interleaved_zb, sim_pipeline_zbv, sim_pipeline_dualpipe,
    sim_pipeline_dualpipev;

typedef struct {
    const SimPipelineSchedule *schedule;
    SimPipelineShape shape;
    gboolean overlaps_transfers;
    guint *first_units; /* by stage, and one more for the end */
    GPtrArray *orders;  /* for each pipeline rank, a GArray of SimPass */
} SimPipeline;

SimPipeline *sim_pipeline_new(const SimModelSpec *spec, const SimParallelism *parallel,
                              const SimRuntime *runtime, GPtrArray *notes, GError **error);
void sim_pipeline_free(SimPipeline *pipeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimPipeline, sim_pipeline_free)

guint sim_pipeline_n_stages(const SimPipeline *pipeline);
guint sim_pipeline_stage(const SimPipeline *pipeline, guint rank, guint chunk);

/* The stage that takes the output of @pass, or that gives its input. -1 if there is none. */
gint sim_pipeline_neighbour(const SimPipeline *pipeline, guint rank, const SimPass *pass,
                            gboolean takes_output);

/* Whether that stage exists, and on another rank. */
gboolean sim_pipeline_transfers(const SimPipeline *pipeline, guint rank, const SimPass *pass,
                                gboolean takes_output);

/* Whether the input and the output of @pass travel towards higher ranks. */
gboolean sim_pipeline_ascends(const SimPipeline *pipeline, guint rank, const SimPass *pass);

static inline gboolean sim_pass_is_backward(const SimPass *pass)
{
    return pass->kind != SIM_PASS_FORWARD;
}

static inline gboolean sim_pass_completes_gradients(const SimPass *pass)
{
    return pass->kind == SIM_PASS_BACKWARD || pass->kind == SIM_PASS_WEIGHT_GRADIENT;
}
