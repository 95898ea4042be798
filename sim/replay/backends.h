/* The table of back ends, as the program that starts their workers sees them. */
#pragma once

#include <glib.h>

#include "core/kernel.h"

typedef struct {
    const char *name;  /* its worker is shardsim-worker-NAME */
    const char *needs; /* to be built */
    gboolean runs_on_host;
    const char *only_precision; /* replaces the workload's types, or NULL */
    SimDtype usual_dtype;       /* in which it is calibrated */
    gint64 probe_scale;         /* of the sides of the calibration's matrices */
} SimBackendKind;

/* The default if @name is NULL. */
const SimBackendKind *sim_find_backend(const char *name, GError **error);
