/* Matches the collectives in the profiles of a job's ranks, and hands on their groups and sizes. */
#pragma once

#include "core/schedule.h"
#include "trace/kineto/profile.h"

/* Why a collective keeps its recorded time. */
typedef enum {
    SIM_MATCH_SIZED, /* it need not: it has a size and a group */
    SIM_MATCH_UNSIZED,
    SIM_MATCH_POINT_TO_POINT,
    SIM_MATCH_NO_GROUP,
    SIM_MATCH_DISAGREES, /* its members' traces have different collectives */
    SIM_N_MATCHES,
} SimMatchKind;

typedef struct {
    SimMatchKind kind;
    gboolean has_peers;  /* if not, it runs alone, and the rest is not set */
    guint slot;          /* in the profile's program */
    double last_start_s; /* among its members */
    gint64 size_bytes;   /* of the most loaded member */
    gboolean
        ends_early; /* some member ended before another began, so they do not wait for each other */
} SimMatch;

/* Adds slots to the programs of @schedule, one for each profile, and communicators between them.
 * Returns an array of SimMatch by message for each profile. It may shift a profile whose clock is
 * off. Without @matches_ranks, every collective runs alone. */
GPtrArray *sim_match_collectives(SimProfiles *set, SimSchedule *schedule, gboolean matches_ranks,
                                 GPtrArray *notes);
