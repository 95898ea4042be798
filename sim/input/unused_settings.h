/* Settings that ask for something that cannot happen in this job. */
#pragma once

#include "core/job/workload.h"

void sim_note_idle_settings(const SimWorkload *workload);
