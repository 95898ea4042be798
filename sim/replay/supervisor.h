/* Running mpirun, and finding the rank at fault when its job goes wrong. */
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

/* Between these two, Ctrl-C and the like only end the job. The second raises such a signal again.
 */
void sim_hold_interrupts(void);
void sim_release_interrupts(void);
