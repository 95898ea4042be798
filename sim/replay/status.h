/* What each rank is doing, in a file that it shares with the process that started it. */
#pragma once

#include "core/schedule.h"

enum { SIM_HEARTBEAT_MS = 100 };

typedef struct {
    gint pid;
    gint exit_status; /* not 0 once the rank has failed and said why */
    gboolean is_done;
    gboolean is_waiting; /* for other ranks */
    guint heartbeat;     /* counts for as long as the process runs at all */
    guint progress;      /* counts operations and stages of the set-up */
    gint position;       /* of its operation in issue order, or -1 outside the steps */
    char stage[64];
    char message[512];
} SimRankStatus;

/* Such as: while running step 2, in operation "up" (forward, layer 3, ...). @schedule may be NULL.
 * The caller frees it. */
char *sim_describe_status(const SimSchedule *schedule, guint rank, const SimRankStatus *status);
