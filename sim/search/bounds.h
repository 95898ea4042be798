/* Lower bounds on a transformer's step and memory, at a fraction of the cost of planning it.
 *
 * They are read off the plans of two short steps, each of which serves many layouts. One has the
 * layout's layers on a single stage, and the other has its stages and sharding with a single
 * sequence. The pipeline's own order then puts the two together, pass by pass. */
#pragma once

#include "plan/pipeline/pipeline.h"
#include "search/chains.h"

/* Of one micro-batch. */
typedef struct {
    double chain_s[2];  /* forward and backward, with the messages that they wait for */
    double kernel_s[2]; /* without them */
    double host_s;      /* to issue both */
    double kept_bytes;  /* from the one to the other */
} SimUnitCost;

/* @probe has one stage, no sharding and two micro-batches. Returns a SimUnitCost for each unit.
 * Messages count only if its groups lie on the platform as they do in a pipeline. */
GArray *sim_measure_units(const SimExperiment *probe, gboolean counts_messages);

typedef struct {
    double resident_bytes, update_peak_bytes;
    double tail_s;     /* from the last kernel of its last pass to its end */
    double sent_bytes; /* between stages, for one sequence */
    GArray *sends;     /* SimSlotCost */
} SimRankCost;

typedef struct {
    guint n_ranks;
    SimRankCost *ranks;
    double *stalls_s; /* by unit: what compute waits for dp after its last backward pass */
    gboolean blocks_on_transfers;
} SimStageCosts;

/* @probe has micro-batches of one sequence, and as few as its schedule takes. */
SimStageCosts *sim_measure_stages(const SimExperiment *probe);
void sim_stage_costs_free(SimStageCosts *costs);

typedef struct {
    double step_s, peak_bytes;
} SimBound;

/* If the work were spread evenly over the ranks, with no bubble. @may_pair says that a forward and
 * a backward pass may hide each other's messages. */
double sim_bound_work_s(const GArray *units, gint64 n_ranks, gint64 n_microbatches,
                        gboolean may_pair);

/* @stages may be NULL, for a weaker bound. */
SimBound sim_bound_pipeline(const SimPipeline *pipeline, const GArray *units,
                            const SimStageCosts *stages, gint64 micro_batch);
