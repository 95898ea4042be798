/* A graph as one rank runs it: kernels and collectives on values, each written once. */
#pragma once

#include "shard/layout.h"

enum { SIM_NO_VALUE = -1, SIM_MAX_LOCAL_OPERANDS = 12 };

/* All of a unit's parameters count as one value, and so do their gradients. */
enum { SIM_VALUE_WEIGHTS, SIM_VALUE_GRADIENTS };

typedef struct {
    const char *name;
    SimMemoryKind kind;
    gint64 size_bytes;
    SimDtype dtype;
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
    gboolean runs_beside_collective; /* on the pieces that the one before it delivers or takes */
    SimValueSet reads, writes;
} SimLocalOp;

/* One rank's part of a parameter. */
typedef struct {
    gint64 rows, row_elements;
    SimAxes partial; /* over which its gradient is still to be summed */
    gboolean is_tied;
    guint last_op; /* after which that gradient is there */
} SimLocalParameter;

typedef struct {
    const SimWorkload *workload;
    const SimLayout *layout;
    const SimGraph *graph;
    GArray *values;        /* SimValue */
    GArray *ops;           /* SimLocalOp */
    GArray *parameters;    /* SimLocalParameter, in the order that their gradients appear */
    gint *value_of_tensor; /* the latest */
} SimLocalGraph;

SimLocalGraph *sim_local_graph_new(const SimWorkload *workload, const SimLayout *layout,
                                   const SimGraph *graph);
void sim_local_graph_free(SimLocalGraph *local);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimLocalGraph, sim_local_graph_free)

/* Appends @nodes with the collectives that they need. If @is_kept, by tensor, is not NULL, the
 * tensors that it marks keep their values, and what the nodes write to them is thrown away. */
void sim_local_graph_append(SimLocalGraph *local, const GPtrArray *nodes, SimPhase phase,
                            const gboolean *is_kept);

gboolean sim_value_set_has(const SimValueSet *set, gint value);
void sim_value_set_add(SimValueSet *set, gint value);

static inline SimLocalOp *sim_local_op(const SimLocalGraph *local, guint index)
{
    return &g_array_index(local->ops, SimLocalOp, index);
}

static inline SimValue *sim_local_value(const SimLocalGraph *local, gint value)
{
    return &g_array_index(local->values, SimValue, value);
}
