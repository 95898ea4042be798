/* A small program over named tensors, of which the last is
 * the result. An MLP is written out as one. */
#pragma once

#include "core/job/named_mesh.h"

typedef enum {
    SIM_EINSUM_INPUT,
    SIM_EINSUM_PARAMETER,
    SIM_EINSUM_PRODUCT, /* of two operands, and perhaps a bias to add */
    SIM_EINSUM_SUM,
    SIM_EINSUM_ACTIVATION,
    SIM_EINSUM_SCALE,
} SimEinsumSource;

enum { SIM_MAX_EINSUM_OPERANDS = 3, SIM_MAX_EINSUM_TENSORS = 400 };

typedef struct {
    const char *name; /* interned */
    SimEinsumSource source;
    guint rank;
    gint64 extents[SIM_MAX_RANK], padded_extents[SIM_MAX_RANK];
    gboolean has_spec;
    SimTuple spec[SIM_MAX_RANK];

    char subscripts[SIM_MAX_RANK + 1]; /* under which its operation writes it */
    guint n_operands;
    struct {
        guint tensor;
        char subscripts[SIM_MAX_RANK + 1];
    } operands[SIM_MAX_EINSUM_OPERANDS];
} SimEinsumTensor;

typedef struct {
    GArray *tensors; /* SimEinsumTensor, each after its operands */
    GArray *widths;  /* gint64, of an MLP; else NULL */
    gint64 batch;
    gboolean has_bias, trains, returns_loss, has_input_gradients;
} SimEinsumProgram;

static inline SimEinsumTensor *sim_einsum_tensor(const SimEinsumProgram *program, guint index)
{
    return &g_array_index(program->tensors, SimEinsumTensor, index);
}
