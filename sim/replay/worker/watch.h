/* A worker's watchdog: keeps the rank's status, so that a rank which dies or hangs ends the job and
 * says where it was. */
#pragma once

#include "core/schedule.h"
#include "replay/status.h"

/* With a @status_path, the process that started the ranks reports on them. Without, each reports on
 * itself: when it fails, gets a signal, or makes no progress for @timeout_s. */
void sim_watch_start(int rank, const char *status_path, double timeout_s);

void sim_watch_schedule(const SimSchedule *schedule);

/* Each counts as progress. */
void sim_watch_stage(gboolean is_waiting, const char *format, ...) G_GNUC_PRINTF(2, 3);
void sim_watch_op(guint position, gboolean is_waiting);

void sim_watch_finish(void);

/* Ends the job with @error, if there is one. */
void sim_watch_check(const GError *error);
