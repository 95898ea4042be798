/* A checked job. It holds the four values that later stages take one by one, and what its user gave
 * the model's recipe. input/schema.c and input/kinds have the meaning and the default of every
 * field. */
#pragma once

#include "core/job/fsdp.h"
#include "core/job/platform_request.h"
#include "model/families/diffusion.h"
#include "model/families/dlrm.h"
#include "model/families/encoder.h"
#include "model/families/towers.h"
#include "model/families/transformer.h"

/* A whole run. A 0 is absent. */
typedef struct {
    double tokens, failure_rate, price;
    double checkpoint_bytes_per_s, checkpoint_interval_s, restart_s;
} SimTraining;

/* A recording of a real job, which has a schedule and no model. */
typedef struct {
    GPtrArray *paths; /* files and folders, as given; NULL if the job is no recording */
    gint64 step;      /* the number of the profiler's step, or -1 for all that is recorded */
    gint64 n_ranks;   /* of the job, or 0 for as many as the trace implies */
} SimTraceJob;

typedef struct {
    SimModelSpec *model;
    SimParallelism parallel;
    SimRuntime runtime;
    SimPlatformRequest platform;

    /* What the model was made from, for results and exports. Other families' fields are zero. */
    SimTransformerShape transformer;
    SimTowers towers;
    SimEncoderEnds encoder;
    SimTuning tuning;
    gint64 seq, max_new_tokens;
    SimDiffusion diffusion;
    SimDlrm dlrm;
    SimEinsumProgram einsums;
    SimTraceJob trace;

    const char *framework;
    const char *kind_name; /* names a model that has no name of its own */
    const char *items;     /* what throughput counts, such as "tokens"; NULL if unknown */
    char *call;            /* what a forward-only job asks of its model, in words; or NULL */
    struct {
        gint64 devices, gradient_accumulation_steps;
    } shorthand; /* only for input/batch.c, which turns them into dp and the batch */
    SimTraining training;

    SimSettings *settings; /* where each value came from */
    GPtrArray *notes;      /* what any stage assumed or left unmodelled */
} SimWorkload;

/* Takes over @settings. */
SimWorkload *sim_workload_new(SimSettings *settings);
void sim_workload_free(SimWorkload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimWorkload, sim_workload_free)

/* How many of its items a step has. */
static inline double sim_step_tokens(const SimWorkload *workload)
{
    return (double)workload->parallel.global_batch * (double)workload->seq *
           (double)sim_sample_sequences(&workload->tuning);
}

/* Whether it trains a stack of layers, which a pipeline of one stage or more runs. */
static inline gboolean sim_trains_layers(const SimWorkload *workload)
{
    return workload->model != NULL && workload->model->trains && workload->model->units->len > 1;
}

/* Whether it does anything but train all of its weights to predict tokens. */
static inline gboolean sim_is_tuned(const SimWorkload *workload)
{
    return workload->tuning.lora.rank > 0 || sim_settings_is_given(workload->settings, "freeze") ||
           workload->tuning.objective != SIM_OBJECTIVE_TOKENS;
}
