/* The cases in oracles/, each file of which names its source, and models to try them on. */
#pragma once

#include "toys.h"

cJSON *load_case(const char *name, int index);

/* At least one, so that a missing file fails. */
int count_cases(const char *name);

int int_at(const cJSON *array, int index);

/* A unit with one parameter of @rows x @columns. */
typedef struct {
    gint64 rows, columns;
    gboolean is_fp32, is_tied;
} ToyUnit;

/* Those units in a row, and then a loss. */
SimSchedule *plan_toy_units(const SimWorkload *workload, const ToyUnit *units, int n_units);
