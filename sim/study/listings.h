/* The results that list what is built in. The caller frees each. */
#pragma once

#include "core/io/json.h"

/* Of `keys`: the keys of a workload, the models and the frameworks. */
cJSON *sim_keys_result(void);

/* Of `platform` with no operand. */
cJSON *sim_platforms_result(void);
