/* A model as one of the four values of a job: a list of blocks with named inputs and outputs. A
 * family's recipe makes it, and model.h records its graphs. It knows nothing of devices. */
#pragma once

#include "core/job/keys.h"
#include "model/tuning.h"

/* The name under which each layer hands the residual stream to the next, also between the stages of
 * a pipeline. */
#define SIM_HIDDEN "hidden"

/* What a block's forward pass takes and gives. */
typedef struct {
    gconstpointer shape;
    SimTensor *inputs[SIM_MAX_PORTS];  /* NULL where the model gives none */
    SimTensor *outputs[SIM_MAX_PORTS]; /* which the block sets */
} SimBlockCall;

/* A kind of block. blocks/blocks.c lists those that users can put in a layer. */
typedef struct {
    const char *name;
    void (*forward)(SimRecorder *rec, SimBlockCall *call); /* records that pass, unsharded */
    gsize shape_bytes;  /* of the copy that a model keeps; with 0 it only borrows the shape */
    const char *module; /* its attribute in a layer, or NULL */
    const SimKey *keys; /* below model.NAME, if it has any; they fill its shape */

    /* Optional: why the values of its keys do not go together, and the remedy; NULL if they do. */
    const char *(*check)(gconstpointer shape);
    SimLayerPart part; /* that all its nodes lie in, or 0 */
} SimBlockType;

typedef struct {
    const SimBlockType *type;
    gconstpointer shape;
    const char *inputs[SIM_MAX_PORTS], *outputs[SIM_MAX_PORTS];
    SimStorage storage; /* of its weights */
    gboolean is_frozen;
    gboolean reuses_weights; /* of a like block earlier in its unit */
    gboolean is_reference;   /* part of the model that preference training compares with */
} SimBlock;

/* Consecutive blocks that pipelines, FSDP and activation checkpointing treat as one. In a model of
 * several units the first is the embedding and the last the head; those between are layers. */
typedef struct {
    const char *module; /* "" for the called module itself; NULL for code around its call */
    gint64 index;       /* in that module, where it is a list of layers; else -1 */
    guint first_block, n_blocks;
    const char *name; /* for people; NULL for the embedding, the usual layers and the head */
} SimModelUnit;

/* Consecutive units that call one component: a whole model, or one of a pipeline's. Only eager code
 * makes more than one call. */
typedef struct {
    const char *component; /* its path; NULL for none */
    SimTokens tokens;
    gint64 n_repeats;
    guint first_unit, n_units;
} SimModelCall;

typedef struct {
    GArray *blocks, *units, *calls;
    GPtrArray *shapes;    /* GBytes */
    const char *declared; /* modules that are registered before all others, or NULL */
    gboolean trains;
    SimTuning tuning;
    double document_length; /* that gives its packed documents' mean work; 0 without packing */
    guint n_tower_units;    /* of encoders, which lie between the embedding and the layers */

    /* Units just before the head that predict further tokens. They stay on its stage, and their
     * weights are not counted as the model's. */
    guint n_mtp_units;
} SimModelSpec;

SimModelSpec *sim_spec_new(void);
void sim_spec_free(SimModelSpec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimModelSpec, sim_spec_free)

/* A call has the units that are added after it, and a unit the blocks. */
void sim_spec_add_call(SimModelSpec *spec, const char *component, SimTokens tokens,
                       gint64 n_repeats);
void sim_spec_add_unit(SimModelSpec *spec, const char *module);
void sim_spec_add_layer(SimModelSpec *spec, const char *list, gint64 index);
void sim_spec_add_block(SimModelSpec *spec, SimBlock block);

/* For a pass that changes a model of one call. The first empties @spec, and hands its SimModelUnit
 * and SimBlock to the caller; their shapes stay valid. The second adds one of those units again,
 * with no blocks yet. */
void sim_spec_take_apart(SimModelSpec *spec, GArray **units, GArray **blocks);
void sim_spec_reopen_unit(SimModelSpec *spec, SimModelUnit unit);

static inline const SimModelUnit *sim_spec_unit(const SimModelSpec *spec, guint index)
{
    return &g_array_index(spec->units, SimModelUnit, index);
}

static inline SimBlock *sim_spec_block(const SimModelSpec *spec, guint index)
{
    return &g_array_index(spec->blocks, SimBlock, index);
}
