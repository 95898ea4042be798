/* The cases in oracles/, each file of which names its source, and models to try them on. */
#pragma once

#include "toys.h"

cJSON *load_case(const char *name, int index);

/* At least one, so that a missing file fails. */
int count_cases(const char *name);

int int_at(const cJSON *array, int index);

/* A unit with one parameter of @rows x @columns, or with none if @rows is 0. */
SimGraph *toy_unit(const SimWorkload *workload, gint64 rows, gint64 columns, gboolean has_input);
