/* A JSON Schema (draft 7) for workloads, made from the tables of keys. */
#pragma once

#include "core/io/json.h"

/* It checks names, types and limits. It requires no key, since a file may be one of several, and
 * leaves to the parser which keys go together. The caller frees it. */
cJSON *sim_workload_json_schema(void);
