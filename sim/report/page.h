/* One HTML file that needs nothing else: a style, data as JSON, and scripts that draw the data.
 *
 * The style and the scripts are the files of report/pages/, built into the library. Every page has
 * page.css and page.js, which describes what a script can use. Text from users reaches the page
 * only in the title and the data, where it cannot become markup. */
#pragma once

#include "core/io/json.h"
#include "core/io/output.h"

/* The result of a run needs its explanation, and it and that of a comparison a "timeline". */
void sim_write_run_page(SimOutput *output, const cJSON *result);
void sim_write_comparison_page(SimOutput *output, const cJSON *result);
void sim_write_sweep_page(SimOutput *output, const cJSON *sweep);
