/* Every key that a workload of any kind may hold, gathered from the parser's tables. */
#pragma once

#include "core/job/keys.h"

typedef struct {
    const char *name; /* dotted and whole; interned */
    const SimKey *key;
    const char *owner;     /* the title of its table, such as "a DLRM" */
    const char *catalogue; /* the folder whose names it takes, or NULL */
} SimIndexedKey;

/* SimIndexedKey, table by table. A name is there once for each table that has it. The caller frees
 * the array. */
GArray *sim_key_index(void);
