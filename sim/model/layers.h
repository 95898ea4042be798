/* The layers that blocks are made of, as in torch.nn. Each records its nodes and returns its
 * result. In eager code they write out the operators that transformers and diffusers do. */
#pragma once

#include "model/recorder.h"

/* An operation on @a, and on @b unless that is NULL, whose result is like @a. */
SimTensor *sim_apply(SimRecorder *rec, SimNodeKind kind, const char *name, SimTensor *a,
                     SimTensor *b);

/* The same with a result of @shape. With no inputs at all it is a fill. */
SimTensor *sim_apply_as(SimRecorder *rec, SimNodeKind kind, const char *name, SimShape shape,
                        SimTensor *a, SimTensor *b);

/* The same, in the memory of @target. */
SimTensor *sim_apply_into(SimRecorder *rec, SimNodeKind kind, const char *name, SimTensor *target,
                          SimTensor *a, SimTensor *b);

/* Short forms of those. sim_map() is any function of each element; sim_gather() is a
 * concatenation, an interpolation, a reduction or a fill that gives a matrix. */
SimTensor *sim_add(SimRecorder *rec, const char *name, SimTensor *a, SimTensor *b);
SimTensor *sim_multiply(SimRecorder *rec, const char *name, SimTensor *a, SimTensor *b);
SimTensor *sim_map(SimRecorder *rec, const char *name, SimTensor *x);
SimTensor *sim_activate(SimRecorder *rec, const char *name, SimTensor *x);
SimTensor *sim_gather(SimRecorder *rec, const char *name, gint64 rows, gint64 columns, SimTensor *a,
                      SimTensor *b);

/* Neither launches a kernel, but a move may take collectives. */
SimTensor *sim_view(SimRecorder *rec, SimTensor *x, SimShape shape);
SimTensor *sim_move(SimRecorder *rec, const char *name, SimTensor *x, SimShape shape);

/* Records nothing if @x has that type. */
SimTensor *sim_cast(SimRecorder *rec, SimTensor *x, SimDtype dtype);

SimTensor *sim_dropout(SimRecorder *rec, const char *name, SimTensor *x);

/* act(gate) * up. */
SimTensor *sim_glu(SimRecorder *rec, const char *name, SimTensor *up, SimTensor *gate);

/* Starts an operation that has no row of its own. Its operands follow, by sim_read() and
 * sim_write(), and give its bytes. @flops are for all of its result. They count only among matmuls
 * and attention: other families are timed by their bytes, and MFU leaves them out. */
void sim_add_generic(SimRecorder *rec, const char *name, SimKernelFamily family, double flops);

typedef enum { SIM_NORM_LAYER, SIM_NORM_RMS, SIM_NORM_GROUP } SimNormKind;

typedef struct {
    const char *name, *module; /* @module is NULL for a norm without weights */
    SimNormKind kind;
    gboolean is_builtin; /* torch.nn's RMS norm, which is one kernel even in eager code */
} SimNorm;

/* Normalises the last dimension. */
SimTensor *sim_norm(SimRecorder *rec, SimTensor *x, SimNorm norm);

/* Short forms, named by their module. */
SimTensor *sim_layer_norm(SimRecorder *rec, const char *path, SimTensor *x);
SimTensor *sim_group_norm(SimRecorder *rec, const char *path, SimTensor *x);
SimTensor *sim_rms_norm(SimRecorder *rec, const char *path, SimTensor *x);

/* Looks up a row of a new table for each of @ids. */
SimTensor *sim_embedding(SimRecorder *rec, const char *name, const char *path, SimTensor *ids,
                         SimShape table, SimShape result);
