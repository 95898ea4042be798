/* Finds the columns of a table of runs that are no key, such as dates, owners and remarks. */
#pragma once

#include "input/formats/csv.h"

/* What a run's record may hold, NULL-terminated. */
extern const char *const sim_run_members[];

/* The columns of @csv that are no key, NULL-terminated; each gets a note or a warning. One that is
 * most likely a misspelt key is not among them, so that the workload refuses it. The caller frees
 * the array alone. */
const char **sim_find_foreign_columns(const SimCsv *csv, GPtrArray *notes);
