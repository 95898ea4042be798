/* A graph as one rank runs it: a list of kernels, collectives and copies on values. lowering.h
 * makes it from a model's graph, and plan/writer.h stores it in a program. */
#pragma once

#include "core/program.h"
#include "shard/layout.h"

enum { SIM_NO_VALUE = -1, SIM_MAX_LOCAL_OPERANDS = 12 };

/* A block of memory. It lives from the first operation that touches it to the last. */
typedef struct {
    const char *name;
    SimMemoryKind kind;
    gint64 size_bytes;
    SimDtype dtype;
    SimTier tier;
    gboolean is_resident;   /* it is there before and after the step */
    gboolean outlives_pass; /* and so all micro-batches share it */
    gboolean is_offloaded;  /* between the two passes */
    gboolean is_frozen;     /* weights that do not train */
    gboolean is_tied;       /* and that are the embedding table */
    guint held_until;       /* an operation that it lasts until, even if that does not touch it */
} SimValue;

typedef struct {
    guint n_values;
    gint values[SIM_MAX_LOCAL_OPERANDS];
} SimValueSet;

#define SIM_VALUES(...) ((SimValueSet){G_N_ELEMENTS(((gint[]){__VA_ARGS__})), {__VA_ARGS__}})

typedef struct {
    const char *name;
    SimPhase phase;
    SimOpKind kind;
    const SimNode *node; /* whose kernel it is, or NULL */
    SimKernel kernel;
    SimValueSet reads, writes;
    gboolean runs_beside_collective; /* on the pieces that the one before it delivers or takes */

    guint parts;                   /* SimLayerPart bits */
    double extra_launches, host_s; /* as a SimOp has them */

    /* Of a collective, a transfer or a copy between tiers: */
    SimAxes axes;
    const SimProcessGroup *group; /* NULL for the usual one along those axes */
    SimCollective collective;
    gint64 message_bytes, own_bytes; /* as a SimOp has them */
    SimHostResource resource;
    gboolean is_async;    /* only its readers wait for it */
    gboolean is_ready;    /* it does not wait for the kernels before it */
    gboolean is_prefetch; /* for a later step, so nothing in this one waits for it */
    gboolean moves_weights;

    /* What the planner decides: */
    guint slot;
    guint waiter;       /* the first operation that waits for it; 0 for none */
    const char *stream; /* of a wait of the host that leaves the compute stream free; or NULL */
} SimLocalOp;

/* One rank's part of a parameter that trains, or of a frozen one that zero 3 shards. */
typedef struct {
    gint64 rows, row_elements;
    SimAxes partial; /* over which its gradient is still to be summed */
    const SimTensor *tensor;
    SimGridKind grid;
} SimLocalParameter;

typedef struct {
    GArray *values; /* SimValue */
    GArray *ops;    /* SimLocalOp */

    /* Where it is lowered from a graph: */
    const SimGraph *graph;
    const SimLayout *layout;
    const SimRuntime *runtime;
    guint rank_class;
    GArray *parameters;             /* SimLocalParameter, in the model's order */
    gint *value_of_tensor;          /* the latest */
    SimPhase phase;                 /* of the operations that are appended next */
    guint parts;                    /* the same */
    GArray *copies;                 /* of values in other placements and types */
    gboolean keeps_gradient_copies; /* for weight gradients that come later */
    struct SimLookups *lookups;     /* of sharded embedding tables, or NULL */
} SimLocalGraph;

/* With no values and no operations. */
SimLocalGraph *sim_local_graph_new(void);
void sim_local_graph_free(SimLocalGraph *local);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimLocalGraph, sim_local_graph_free)

gint sim_local_add_value(SimLocalGraph *local, SimValue value);

/* Both append an operation in the graph's phase. */
void sim_local_append(SimLocalGraph *local, SimLocalOp op);
void sim_local_append_kernel(SimLocalGraph *local, const char *name, SimKernel kernel,
                             SimValueSet reads, gint result);

/* These edit the list. A held value still outlasts all the operations that it did before. */
void sim_local_insert(SimLocalGraph *local, guint index, SimLocalOp op);
void sim_local_remove(SimLocalGraph *local, guint index);
void sim_local_move_up(SimLocalGraph *local, guint index, guint earlier);

/* A kernel over one row of @elements. */
SimKernel sim_flat_kernel(SimFunction function, SimDtype dtype, gint64 elements,
                          gint64 traffic_bytes);

/* Keeps @value allocated until the latest operation. */
void sim_local_hold(SimLocalGraph *local, gint value);

/* The first values are those parameters, each followed by its gradient. */
static inline gint sim_weight_value(guint parameter)
{
    return 2 * (gint)parameter;
}

static inline gint sim_gradient_value(guint parameter)
{
    return 2 * (gint)parameter + 1;
}

gboolean sim_value_set_has(const SimValueSet *set, gint value);
void sim_value_set_add(SimValueSet *set, gint value);
gboolean sim_local_op_feeds(const SimLocalOp *producer, const SimLocalOp *consumer);

static inline SimLocalOp *sim_local_op(const SimLocalGraph *local, guint index)
{
    return &g_array_index(local->ops, SimLocalOp, index);
}

static inline SimValue *sim_local_value(const SimLocalGraph *local, gint value)
{
    return &g_array_index(local->values, SimValue, value);
}
