/* A forward-only job as eager PyTorch runs it: a tree of modules, and the kernels that their
 * forward methods launch, recorded one by one. Nothing here knows of devices. */
#pragma once

#include "core/kernel.h"
#include "model/modules.h"

enum { SIM_MAX_STEP_INPUTS = 3 };

/* A value, or a view of part of it. The one that is all zeros stands for none. */
typedef struct {
    guint value;
    gint64 rows, columns;
    SimDtype dtype;
} SimActivation;

typedef struct {
    const char *name; /* interned */
    gint64 size_bytes;
    SimDtype dtype;
    gboolean is_weights;
    guint first_step, last_step;
} SimNetworkValue;

typedef struct {
    const char *name; /* interned */
    SimKernel kernel;
    SimActivation inputs[SIM_MAX_STEP_INPUTS], output;
    const SimModule *weights; /* a module of nothing but tensors, or NULL */
    const SimModule *caller;  /* whose forward method runs; NULL in the pipeline's own code */
    const SimModule *block;   /* the outermost such module within a component */
} SimStep;

/* Steps that call one component, and may be repeated. What they create ends with them, unless they
 * run only once. */
typedef struct {
    const SimModule *component; /* NULL for none */
    guint first_step, end_step;
    gint64 n_repeats;
} SimNetworkPass;

typedef struct {
    SimModuleTree *tree;
    GPtrArray *components;    /* SimModule: the root alone, or its children */
    GArray *values;           /* SimNetworkValue, from 1 */
    GArray *steps;            /* SimStep */
    GArray *passes;           /* SimNetworkPass */
    double flops;             /* of matmuls, convolutions and attention, in all repeats */
    gint64 n_idle_parameters; /* of the experts that one token does not meet */
    gboolean is_too_large;    /* and so some sizes are false */

    /* How the next steps are recorded. */
    SimDtype dtype, weight_dtype;
    gboolean uses_tf32;
    gboolean has_one_dtype; /* the device has no other, so nothing is widened */
    SimAttentionMethod attention;
    GArray *frames;
} SimNetwork;

SimNetwork *sim_network_new(SimDtype precision, SimAttentionMethod attention);
void sim_network_free(SimNetwork *net);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimNetwork, sim_network_free)

/* @name is "" for a single model. */
SimModule *sim_net_add_component(SimNetwork *net, const char *name);
void sim_net_begin_pass(SimNetwork *net, const SimModule *component, gint64 n_repeats);

/* Calls a module, by its path from the one that is running. What it reads of its caller's values
 * stays alive until it returns, as arguments do in Python. */
SimModule *sim_net_enter(SimNetwork *net, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Returns @result. */
SimActivation sim_net_leave(SimNetwork *net, SimActivation result);

/* Keeps @x alive until the running module returns, as a local variable does. Returns it. */
SimActivation sim_net_hold(SimNetwork *net, SimActivation x);

/* Keeps @x alive until the latest step. */
void sim_net_keep(SimNetwork *net, SimActivation x);

/* Paths are from the running module. */
SimModule *sim_net_module(SimNetwork *net, const char *path);

/* Registers modules, with spaces between their paths, that will be called in another order. */
void sim_net_declare(SimNetwork *net, const char *paths);

SimModule *sim_net_tensor(SimNetwork *net, SimModule *module, const char *name, SimModuleRole role,
                          gint64 rows, gint64 columns);

/* Appends @step, whose output is a new value unless it names one, and returns that. The kernel's
 * traffic is what @step gives, plus its inputs and its output. */
SimActivation sim_net_record(SimNetwork *net, SimStep step);

static inline SimNetworkValue *sim_net_value(const SimNetwork *net, guint value)
{
    return &g_array_index(net->values, SimNetworkValue, value);
}

static inline const SimStep *sim_net_step(const SimNetwork *net, guint step)
{
    return &g_array_index(net->steps, SimStep, step);
}

static inline SimActivation sim_view(SimActivation x, gint64 rows, gint64 columns)
{
    return (SimActivation){x.value, rows, columns, x.dtype};
}
