/* A model as graphs. It records the forward pass of a list of blocks, and counts its parameters and
 * FLOPs; shard/sharded_model.h then readies it for a layout. */
#pragma once

#include "model/spec.h"

typedef struct {
    const SimModelSpec *spec;
    GPtrArray *graphs;     /* SimGraph */
    GPtrArray *units;      /* SimGraph, borrowed from that list: units that are alike share one */
    gboolean is_too_large; /* and so some of its sizes are false */
    SimDim indivisible;    /* the first dimension that the options' multiples do not divide */

    gint64 n_parameters; /* in which a tied table counts once */
    gint64 n_trainable_parameters;
    gint64 n_active_parameters; /* that one token meets */
    double step_flops;          /* what MFU counts, forward and backward */
} SimModel;

/* With no units. */
SimModel *sim_model_new(void);
void sim_model_free(SimModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimModel, sim_model_free)

/* A graph for each kind of unit. Eager code has one graph for all, as its variables, caches and
 * modules reach across layers. The counts are for the options' batch. */
SimModel *sim_model_record(const SimModelSpec *spec, const SimGraphOptions *options);
