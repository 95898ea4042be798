/* A quantity on the two sides of a comparison, and the error of the first against the second. */
#pragma once

#include "core/io/json.h"
#include "core/units.h"

/* Three columns after the label, and no end of line. */
void cli_print_difference(const char *label, double first, double second, SimUnit unit);

/* Adds first_SUFFIX, second_SUFFIX and error, which is null where only the second is 0. */
void cli_add_difference(cJSON *object, const char *suffix, double first, double second);
