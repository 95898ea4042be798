/* The parts of a transformer's unit, and what they share. parts.c lists the dimensions. */
#pragma once

#include "core/job/workload.h"
#include "model/layers.h"
#include "model/model.h"

#define SIM_RESIDUAL_SHAPE "bSh"

typedef struct {
    const SimWorkload *workload;
    SimTransformerShape shape;
    SimGraph *graph;
} SimUnitBuilder;

/* A new graph with every dimension defined. @shape may be a padded one. */
SimUnitBuilder sim_unit_start(const SimWorkload *workload, const SimTransformerShape *shape);

/* Names @tensor for recompute.keep, and returns it. */
gint sim_unit_tag(const SimUnitBuilder *unit, gint tensor, SimKeepTag keep_tag);

gint sim_unit_norm(const SimUnitBuilder *unit, const char *name, gint input);

/* In fp8 a linear layer's input is cast first, and the cast is what is sent and saved. */
gint sim_unit_matmul_input(const SimUnitBuilder *unit, const char *name, gint input);

/* In the workload's precision. */
gint sim_unit_linear(const SimUnitBuilder *unit, gint input, SimLinear layer);

/* For matmuls that stay in 16 bits under fp8: attention, the router and the head. */
SimDtype sim_unit_wide_dtype(const SimUnitBuilder *unit);

typedef struct {
    gint64 window;
    gboolean is_unmasked, has_position_table;
    gboolean is_cross; /* keys and values come from an encoder */
} SimAttentionKind;

/* The branches of a layer, from the residual stream to what is added to it. */
gint sim_attention_branch(const SimUnitBuilder *unit, gint input, SimAttentionKind kind);
gint sim_mlp_branch(const SimUnitBuilder *unit, gint input);
gint sim_experts_branch(const SimUnitBuilder *unit, gint input);
