/* Recording a forward pass: what a block uses to add nodes and tensors to a graph, and to say which
 * module it is in. layers.h has the usual layers, made of these calls. */
#pragma once

#include "core/job/runtime.h"
#include "model/graph.h"

/* What a projection that shares its input with others reads. */
typedef enum { SIM_INPUT_SHARED, SIM_INPUT_OWN_VIEW, SIM_INPUT_OWN_COPY } SimProjectionInput;

/* All that a model knows of how it will run. */
typedef struct {
    const SimRuntime *runtime;
    gint64 batch;                      /* samples in one pass, on all devices together */
    gint64 multiples[SIM_N_DIM_ROLES]; /* to which dimensions are padded; 0 for none */
    gboolean is_padded;                /* as it will run, and not as its parameters are counted */
    gboolean joins_projections;        /* of one input, whatever the runtime's kernels are */
    SimProjectionInput projection_input;
    guint n_classes;            /* of ranks; 0 where all are alike */
    const double *expert_loads; /* by class, over the mean and the largest first; or NULL */
    double node_load;           /* the same of the busiest node's ranks together */
} SimGraphOptions;

/* The tokens of each sample in one call of a model. */
typedef struct {
    gint64 seq;
    gint64 n_cached; /* that earlier calls have seen */
    gint64 n_final;  /* that the last call will have seen, with its own */
} SimTokens;

typedef struct {
    SimGraph *graph;
    const SimGraphOptions *options;
    const SimRuntime *runtime;
    SimTokens tokens;
    double document_length; /* as a SimModelSpec has it */

    /* Of what is recorded next. A block may change the types for a while. */
    SimDtype dtype, weight_dtype;
    SimStorage storage;
    gboolean is_frozen;
    guint parts;             /* SimLayerPart bits; each block starts with its type's */
    gboolean reuses_weights; /* those that the graph has under the same name, in the same module */

    gboolean is_too_large; /* a tensor was over the limit, and has been given a false shape */
    SimDim indivisible;    /* the first that had to be padded against its block's wish */

    GArray *frames;                  /* of the modules that are running */
    GHashTable *caches;              /* by path */
    const char *subscript_names[26]; /* of the latest node */
} SimRecorder;

/* A dimension that its layout must divide; and one that may be padded or repeated until it does. */
SimDim sim_dim(SimRecorder *rec, const char *name, gint64 extent, SimDimRole role);
SimDim sim_padded_dim(const SimRecorder *rec, const char *name, gint64 extent, SimDimRole role);

/* A tensor that no node writes. */
SimTensor *sim_add_argument(SimRecorder *rec, const char *name, SimTensorRole role, SimShape shape);

/* Appends a node. The calls that follow give it its operands: all inputs, and then the outputs. */
SimNode *sim_add_node(SimRecorder *rec, SimNodeKind kind, const char *name);
SimNode *sim_last_node(const SimRecorder *rec);

/* Does nothing for NULL. */
void sim_read(SimRecorder *rec, SimTensor *tensor);

/* Matches dimension @dim by @name, and not by its own. */
void sim_read_renamed(SimRecorder *rec, SimTensor *tensor, guint dim, const char *name);

/* A new parameter called @name, in the module at @path below the running one. */
SimTensor *sim_read_parameter(SimRecorder *rec, const char *path, const char *name, SimShape shape);

/* The node's result; or a result that takes the memory of @target. */
SimTensor *sim_write(SimRecorder *rec, SimShape shape, SimDtype dtype);
SimTensor *sim_overwrite(SimRecorder *rec, SimTensor *target);

/* A further output for the backward pass. NULL if the node will have none. */
SimTensor *sim_save(SimRecorder *rec, const char *suffix, SimShape shape, SimDtype dtype);

/* Calls a module, by its path from the running one. In eager code, what it reads of its caller's
 * tensors stays allocated until it returns, as arguments do in Python. */
SimModule *sim_enter(SimRecorder *rec, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Returns from it, and gives @result back. */
SimTensor *sim_leave(SimRecorder *rec, SimTensor *result);

/* Returns @x, which eager code keeps until the running module returns, like a local variable. */
SimTensor *sim_hold(SimRecorder *rec, SimTensor *x);

/* Keeps @x until the latest node. */
void sim_keep(SimRecorder *rec, SimTensor *x);

/* The module at @path below the running one, which is registered if it is new. */
SimModule *sim_module(SimRecorder *rec, const char *path);

/* Registers modules, with spaces between their paths, that will be called in another order. */
void sim_declare(SimRecorder *rec, const char *paths);

/* Registers a tensor of the running module that no kernel is seen to read. */
void sim_declare_buffer(SimRecorder *rec, const char *name, SimModuleRole role, SimShape shape,
                        SimDtype dtype);

/* Where the running module keeps the tensor @name from call to call, as with a key-value cache. It
 * holds NULL at first. NULL itself unless the code is eager. */
SimTensor **sim_cache(SimRecorder *rec, const char *name);

SimRecorder sim_recorder_start(const SimGraphOptions *options);

/* Returns the graph, which the caller frees. */
SimGraph *sim_recorder_finish(SimRecorder *rec);
