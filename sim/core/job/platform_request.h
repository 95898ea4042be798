/* The platform as one of the four values of a job: which machine its user asks for, and how it is
 * cut. `platform` opens it. input/schema.c has the meaning of each field. */
#pragma once

#include "core/job/settings.h"

typedef struct {
    const char *name;     /* a catalogue entry or a path */
    const char *topology; /* NULL for the usual shape */
    double node_bytes_per_s, oversubscription;
    gint64 slices;               /* 0 for as few as will do */
    gint64 segment;              /* 0 for the largest block that keeps groups whole */
    const SimSettings *settings; /* has the platform.device overrides */
} SimPlatformRequest;
