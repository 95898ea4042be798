/* A checked workload: a model, a batch and how both are spread over a platform.
 * input/schema.c has the meaning and the default of every field. */
#pragma once

#include "core/job/parallelism.h"
#include "core/job/runtime.h"

typedef enum { SIM_NORM_LAYER, SIM_NORM_RMS } SimNormKind;

/* Multi-head latent attention (DeepSeek-V2). A @kv_rank of 0 stands for ordinary attention. */
typedef struct {
    gint64 q_rank, kv_rank, qk_nope_dim, qk_rope_dim, v_dim;
} SimLatentShape;

typedef struct {
    const char *name; /* NULL for a bare shape */
    gint64 layers, hidden, heads, kv_heads, head_dim, ffn, vocab;
    gint64 learned_positions, sliding_window;
    double sliding_layer_fraction;
    SimNormKind norm;
    gboolean gated, tied_embeddings, rotary, dropout, qk_norm, post_norms;
    gboolean bias, qkv_bias, out_bias, mlp_bias, router_bias, attention_sinks;
    gint64 experts, top_k, expert_ffn, shared_expert_ffn;
    gint64 dense_layers, expert_layer_period, expert_layer_offset;
    double capacity_factor; /* 0 drops no token */
    SimLatentShape mla;
    gint64 encoder_layers, relative_positions;
} SimTransformerShape;

typedef struct {
    const char *name;     /* a catalogue entry or a path */
    const char *topology; /* NULL for the usual shape */
    double node_bytes_per_s, oversubscription;
    gint64 slices;               /* 0 for as few as will do */
    gint64 segment;              /* 0 for the largest block that keeps groups whole */
    const SimSettings *settings; /* has the platform.device overrides */
} SimPlatformRequest;

/* A whole run. A 0 is absent. */
typedef struct {
    double tokens, failure_rate, price;
    double checkpoint_bytes_per_s, checkpoint_interval_s, restart_s;
} SimTraining;

/* Each has a row in input/kinds/kinds.c, study/experiment.c and cli/kinds.c. */
typedef enum {
    SIM_WORKLOAD_TRANSFORMER,
    SIM_WORKLOAD_EINSUMS, /* an MLP, or a graph that the user writes, on a named mesh */
    SIM_WORKLOAD_DLRM,
    SIM_WORKLOAD_INFERENCE, /* forward passes of a language model under a device map */
    SIM_WORKLOAD_DIFFUSION,
    SIM_WORKLOAD_TRACE, /* a recording of a real job */
    SIM_N_WORKLOAD_KINDS,
} SimWorkloadKind;

typedef struct {
    SimWorkloadKind kind;
    gpointer details; /* what a kind other than a transformer has read from its own keys */
    GDestroyNotify free_details;

    SimTransformerShape transformer;
    const char *framework;
    gint64 seq;
    struct {
        gint64 devices, gradient_accumulation_steps;
    } shorthand; /* only for input/batch.c, which turns them into dp and the batch */
    SimParallelism parallel;
    SimRuntime runtime;
    SimPlatformRequest platform;
    SimTraining training;

    SimSettings *settings; /* where each value came from */
    GPtrArray *notes;      /* what any stage assumed or left unmodelled */
} SimWorkload;

/* Takes over @settings. */
SimWorkload *sim_workload_new(SimSettings *settings);
void sim_workload_free(SimWorkload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimWorkload, sim_workload_free)

/* Whether fsdp.by_tensor holds: it gives way to a pipeline and to FSDP's other settings. */
gboolean sim_workload_shards_by_tensor(const SimWorkload *workload);

/* Whether FSDP widens, narrows and packs even in a sharding group of one rank. */
gboolean sim_workload_shards_alone(const SimWorkload *workload);

/* Whether each weight's gradient is a tensor of its own in the weights' type, as autograd makes it,
 * until FSDP packs those of a unit for their reduction. */
gboolean sim_workload_packs_gradients(const SimWorkload *workload);

gboolean sim_layer_has_experts(const SimTransformerShape *shape, gint64 layer);

/* Layers of full attention are spread evenly, each after its sliding ones. */
gboolean sim_layer_has_window(const SimTransformerShape *shape, gint64 layer);
