/* A graph as one rank runs it: kernels and collectives on values, each written once. */
#pragma once

#include "shard/layout.h"

enum { SIM_NO_VALUE = -1, SIM_MAX_LOCAL_OPERANDS = 12 };

typedef struct {
    const char *name;
    SimMemoryKind kind;
    gint64 size_bytes;
    SimDtype dtype;
    gboolean is_offloaded; /* between the two passes */
} SimValue;

typedef struct {
    guint n_values;
    gint values[SIM_MAX_LOCAL_OPERANDS];
} SimValueSet;

typedef struct {
    const char *name;
    SimPhase phase;
    SimAxes axes; /* 0 for a kernel */
    SimCollective collective;
    gint64 message_bytes;
    SimKernel kernel;
    gboolean is_async; /* a collective that only its readers wait for */
    gboolean moves_weights;
    gboolean runs_beside_collective; /* on the pieces that the one before it delivers or takes */
    SimValueSet reads, writes;
} SimLocalOp;

/* One rank's part of a parameter. */
typedef struct {
    gint64 rows, row_elements;
    SimAxes partial; /* over which its gradient is still to be summed */
    const SimTensor *tensor;
    SimGridKind grid;
} SimLocalParameter;

typedef struct {
    const SimWorkload *workload;
    const SimLayout *layout;
    const SimGraph *graph;
    GArray *values;                 /* SimValue */
    GArray *ops;                    /* SimLocalOp */
    GArray *parameters;             /* SimLocalParameter, in the model's order */
    gint *value_of_tensor;          /* the latest */
    GArray *copies;                 /* of values in other placements and types */
    gboolean keeps_gradient_copies; /* for weight gradients that come later */
} SimLocalGraph;

SimLocalGraph *sim_local_graph_new(const SimWorkload *workload, const SimLayout *layout,
                                   const SimGraph *graph);
void sim_local_graph_free(SimLocalGraph *local);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimLocalGraph, sim_local_graph_free)

/* Appends @nodes with the collectives that they need. If @is_kept, by tensor, is not NULL, the
 * tensors that it marks keep their values, and what the nodes write to them is thrown away. */
void sim_local_graph_append(SimLocalGraph *local, const GPtrArray *nodes, SimPhase phase,
                            const gboolean *is_kept);

gint sim_local_add_value(SimLocalGraph *local, SimValue value);

/* The first values are the parameters, each followed by its gradient. */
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
