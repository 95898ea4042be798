/* Settings that ask for something that cannot happen in this job. */
#pragma once

#include "input/workload.h"

void sim_note_unused_settings(const SimWorkload *workload);
