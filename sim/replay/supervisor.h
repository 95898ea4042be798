/* Runs mpirun and watches the ranks' statuses. If the job goes wrong, its error names the rank at
 * fault and what that was doing. */
#pragma once

#include "core/schedule.h"

typedef struct {
    const SimSchedule *schedule;
    char **command, **environment;
    const char *status_path, *log_path; /* which it creates */
    double timeout_s;
} SimSupervision;

/* Returns once no process of the job is left. */
gboolean sim_supervise(const SimSupervision *job, GError **error);

/* Between these two, a signal such as Ctrl-C only ends the job. The second raises it again. */
void sim_hold_interrupts(void);
void sim_release_interrupts(void);
