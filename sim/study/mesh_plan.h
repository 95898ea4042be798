/* Planning a workload that has a named mesh, and what there is to say about the result. */
#pragma once

#include "shard/mapping.h"
#include "shard/propagation.h"
#include "study/experiment.h"

typedef struct {
    const char *name;
    guint rank;
    gint64 extents[SIM_MAX_RANK]; /* as they are cut, so with any padding */
    SimSpec spec;
    gboolean is_padded;
    gboolean is_given; /* its spec is the user's own */
} SimPlacedTensor;

/* The collectives of one name. */
typedef struct {
    const char *cause, *op, *axis;
    guint group_size;
    double count, size_bytes;
} SimCausedTraffic;

typedef struct {
    SimMapping mapping;
    GArray *tensors; /* SimPlacedTensor, of the forward pass; of a transformer, one layer's */
    GArray *traffic; /* SimCausedTraffic, of rank 0 */
} SimMeshPlan;

/* Sets the experiment's model, its schedule, and a SimMeshPlan. */
gboolean sim_plan_on_mesh(SimExperiment *experiment, GError **error);
