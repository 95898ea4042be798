/* Timelines, packed for pages/timeline.js: ranks, each with tracks of slices.
 *
 * A track is five columns of integers: the gap before each slice and its length, in ticks; its
 * style; its unit; and its micro-batch. They are zigzag varints, deflated and in base 64. Layers
 * repeat, so a slice takes well under a byte. */
#pragma once

#include "core/io/json.h"
#include "core/timeline.h"

enum {
    SIM_PICTURE_MAX_RANKS = 32,
    SIM_PICTURE_MAX_SLICES = 3000000, /* beyond which ranks keep only their passes */
};

typedef struct SimPicture SimPicture;

/* What many slices have in common. All but the name may be NULL. */
typedef struct {
    const char *name, *kind, *what, *phase, *axis;
} SimStyle;

typedef struct {
    SimSpan span;
    guint style;
    gint unit, microbatch; /* or SIM_NO_INDEX */
} SimSlice;

SimPicture *sim_picture_new(double length_s);

/* These return the number by which slices refer to it. Equal ones get the same. */
guint sim_picture_add_style(SimPicture *picture, SimStyle style);
gint sim_picture_add_unit(SimPicture *picture, const char *name);

/* Returns the rank's object, to which the caller may add. */
cJSON *sim_picture_add_rank(SimPicture *picture, const char *name, const char *detail);

/* @slices, a GArray of SimSlice in order, as a JSON string. */
cJSON *sim_picture_pack(const SimPicture *picture, const GArray *slices);

/* Does nothing if there are no @slices. */
void sim_picture_add_track(const SimPicture *picture, cJSON *rank, const char *name,
                           const GArray *slices);

/* Frees @picture, and returns its JSON. */
cJSON *sim_picture_finish(SimPicture *picture);

/* Memory over time, thinned to the fullest moment of each of a few hundred intervals. */
typedef struct SimMemoryCurve SimMemoryCurve;

SimMemoryCurve *sim_memory_curve_new(double length_s, guint n_kinds);

/* Times must not fall. The sizes hold until the next sample. */
void sim_memory_curve_add(SimMemoryCurve *curve, double time_s, const double *kind_bytes);

/* Frees @curve, and returns {"unit_bytes", "intervals", "packed"}: a column for each kind. */
cJSON *sim_memory_curve_finish(SimMemoryCurve *curve);
