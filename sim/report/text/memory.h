/* The text of the result of `memory`. */
#pragma once

#include "report/text.h"

void sim_print_memory(GString *out, const cJSON *result);
