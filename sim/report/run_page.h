/* The HTML report of a run. */
#pragma once

#include "report/page.h"

/* @result is that of `run`, with its explanation and "timeline". */
void sim_write_run_page(SimOutput *output, const cJSON *result);
