/* Loads a job that has a model and a layout but lacks seq or the batch, for DeepSpeed's estimates.
 */
#pragma once

#include "input/load.h"

/* The keys that @sources lack, in words; NULL if they lack neither or cannot be read. */
const char *sim_find_missing_batch(const SimSources *sources);

/* The missing keys get stand-ins, so nothing that depends on them may be reported. */
SimWorkload *sim_load_unbatched(const SimSources *sources, GError **error);
