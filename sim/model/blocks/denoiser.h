/* A diffusion transformer as a beginning, layers and an end, and what those are made of.
 * families/denoisers.h turns the three into blocks. */
#pragma once

#include "model/attention.h"
#include "model/blocks/components.h"

/* What goes from layer to layer: two streams, the embedded time, and modulations of it that all
 * layers share, or NULL. */
typedef enum { SIM_IMAGE, SIM_TEXT, SIM_TIME, SIM_MODULATIONS, SIM_N_CARRIED } SimCarried;

typedef struct {
    SimRecorder *rec;
    const SimComponent *shape;
    SimDim batch;
    SimTensor *carried[SIM_N_CARRIED];
    SimTensor *cosines, *sines; /* only in eager code that rotates */
} SimDenoiser;

typedef enum {
    SIM_LAYER_USUAL,
    SIM_LAYER_LAST = 1,   /* of SD3, in which the text is only attended to */
    SIM_LAYER_DUAL = 2,   /* of SD3.5, in which the image also attends to itself alone */
    SIM_LAYER_SINGLE = 4, /* of Flux, with one set of weights for both streams */
} SimDenoiserLayer;

typedef struct {
    void (*begin)(SimDenoiser *denoiser, SimTensor *const *inputs); /* by SimDenoiserInput */
    void (*layer)(SimDenoiser *denoiser, SimDenoiserLayer kind);
    SimTensor *(*end)(SimDenoiser *denoiser);
    const char *list, *class, *single_class; /* of its layers, as diffusers names them */
    gboolean shares_modulations, updates_text;
} SimDenoiserParts;

extern const SimDenoiserParts sim_flux_parts, sim_flux2_parts, sim_sd3_parts, sim_wan_parts;

/* (batch, @tokens, @columns), split as a stream is. */
SimShape sim_stream_shape(const SimDenoiser *denoiser, gint64 tokens, SimDim columns);

/* An input as a stream with @columns. */
SimTensor *sim_as_tokens(const SimDenoiser *denoiser, SimTensor *x, gint64 columns);

/* Part of @x. Eager code takes a view; training copies it, and scatters its gradient. */
SimTensor *sim_take_part(const SimDenoiser *denoiser, SimTensor *x, SimShape shape);

/* Linear layers around the attention and the MLPs: to @columns, and to the streams' width. */
SimTensor *sim_embed_to(const SimDenoiser *denoiser, const char *path, SimTensor *x,
                        gint64 columns);
SimTensor *sim_embed(const SimDenoiser *denoiser, const char *path, SimTensor *x);

/* Two of those with an activation between them. */
SimTensor *sim_embed_twice(const SimDenoiser *denoiser, const char *path, SimTensor *x);

SimTensor *sim_sinusoids(const SimDenoiser *denoiser, SimTensor *timestep);

/* Gives eager code its tables for rotating @tokens. */
void sim_make_rotary_tables(SimDenoiser *denoiser, gint64 tokens, SimTensor *timestep);

/* One of the shifts, scales and gates in @all, which stands for any of them. */
SimTensor *sim_pick_vector(const SimDenoiser *denoiser, SimTensor *all);

/* norm(x) (1 + scale) + shift; and x + gate branch. */
SimTensor *sim_modulate(SimRecorder *rec, SimTensor *x, SimTensor *vector);
SimTensor *sim_add_gated(SimRecorder *rec, SimTensor *x, SimTensor *branch, SimTensor *gate);

/* The queries, keys or values of @x, by an @index from 0 to 2. */
SimTensor *sim_project_heads(const SimDenoiser *denoiser, const char *path, SimTensor *x,
                             guint index, gboolean joins_previous);

/* Attention with no mask. It first rotates the queries and the keys if it @rotates. */
SimTensor *sim_attend_all(const SimDenoiser *denoiser, SimTensor *const *qkv, gboolean rotates);

/* From a stream to an MLP's width; and from there or from the heads to a stream of @shape. */
SimTensor *sim_widen(const SimDenoiser *denoiser, const char *path, SimTensor *x,
                     gboolean joins_previous);
SimTensor *sim_narrow(const SimDenoiser *denoiser, const char *path, SimTensor *x, SimShape shape);

/* Of @x, once @vector has modulated it. */
SimTensor *sim_denoiser_mlp(const SimDenoiser *denoiser, const char *path, SimTensor *x,
                            SimTensor *vector);
