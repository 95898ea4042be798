/* Reads the kernels that a user names, on the command line or in a CSV file, as SimKernel. */
#pragma once

#include <glib.h>

#include "core/kernel.h"

typedef enum {
    SIM_FIELD_KERNEL,
    SIM_FIELD_SHAPE,
    SIM_FIELD_DTYPE,
    SIM_FIELD_DIRECTION,
    SIM_FIELD_BYTES,
    SIM_FIELD_RECIPE,
    SIM_FIELD_METHOD, /* from here on, attention's alone */
    SIM_FIELD_KV_HEADS,
    SIM_FIELD_VALUE_DIM,
    SIM_FIELD_WINDOW,
    SIM_FIELD_KEYS,
    SIM_N_KERNEL_FIELDS,
} SimKernelField;

/* As typed. A field that is NULL or empty takes its default. */
typedef struct {
    char *texts[SIM_N_KERNEL_FIELDS];
} SimKernelFields;

gboolean sim_kernel_parse(const SimKernelFields *fields, SimKernel *kernel, GError **error);

/* Appends a SimKernel to @kernels for each row. The header names the fields; those without a column
 * come from @defaults. */
gboolean sim_kernel_list_load(const char *path, const SimKernelFields *defaults, GArray *kernels,
                              GError **error);
