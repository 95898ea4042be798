/* People keep more in a table of runs than its keys: dates, owners, remarks. */
#pragma once

#include "input/formats/csv.h"

/* The columns of @csv that are no key, NULL-terminated; each gets a note or a warning. One that is
 * most likely a misspelt key is not among them, so that the workload refuses it. The caller frees
 * the array alone. */
const char **sim_find_foreign_columns(const SimCsv *csv, GPtrArray *notes);
