/* What to try next, given what a step loses most to. Each returns a static sentence, or NULL. The
 * sentences name settings that bear on the loss, and promise no gain: none has been simulated. */
#pragma once

#include "study/experiment.h"
#include "study/explain/worth.h"

const char *sim_advise_on_time(const SimExperiment *experiment, const SimWorth *resource);
const char *sim_advise_on_kernels(const SimExperiment *experiment);
const char *sim_advise_on_memory(const SimExperiment *experiment, SimMemoryKind largest);
