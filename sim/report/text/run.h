/* The text of the result of `run`. */
#pragma once

#include "report/text.h"

void sim_print_run(GString *out, const cJSON *result);
