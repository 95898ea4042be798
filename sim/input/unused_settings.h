/* Notes each setting that the user gave and that changes nothing in this job. */
#pragma once

#include "input/workload.h"

/* A flag that is off asks for nothing, so its row is unused only while it is on. */
typedef struct {
    const char *key; /* or a whole section */
    gboolean is_unused;
    const char *reason; /* follows "has no effect" */
} SimUnusedKey;

void sim_note_unused_keys(const SimWorkload *workload, const SimUnusedKey *rows, gsize n_rows);

/* For the keys of input/schema.c. */
void sim_note_unused_settings(const SimWorkload *workload);
