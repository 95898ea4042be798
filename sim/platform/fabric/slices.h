/* The shape and the number of TPU slices for a job. */
#pragma once

#include "platform/fabric/machine.h"

typedef struct {
    guint n_slices, n_chips; /* chips in each */
    guint n_ranks;           /* in each: its first devices, in row-major order */
    guint lengths[SIM_TORUS_AXES];
    gboolean wraps[SIM_TORUS_AXES], is_twisted;
} SimSlices;

gboolean sim_choose_slices(const SimMachineSpec *spec, const SimPlatformRequest *request,
                           guint n_devices, SimSlices *slices, GPtrArray *notes, GError **error);

/* Such as "2 slices of 8x16 chips, partly wrapped, ...". The caller frees it. */
char *sim_describe_slices(const SimMachineSpec *spec, const SimSlices *slices);
