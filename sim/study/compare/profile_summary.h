/* Where the time of a profile went, in terms that do not depend on the names of its kernels. */
#pragma once

#include "trace/kineto/profile.h"

typedef struct {
    double count, time_s;
} SimTally;

/* For one step, as means over ranks. The four parts add up to the step. */
typedef struct {
    double step_s;
    double compute_s;               /* while any kernel runs */
    double exposed_communication_s; /* while a collective runs, and no kernel */
    double exposed_copies_s, idle_s;
    double overlap; /* the share of a rank's communication that runs beside kernels */
    SimTally works[SIM_N_WORKS], collectives[SIM_N_COLLECTIVES];
} SimProfileSummary;

/* Of the profiles that stand for @ranks, a GArray of guint. */
SimProfileSummary sim_summarise_profiles(SimProfiles *set, const GArray *ranks);
