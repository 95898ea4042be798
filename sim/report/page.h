/* One HTML file that needs nothing else: a style, data as JSON, and scripts that draw the data.
 *
 * The style and the scripts are the files of report/pages/, built into the library. Every page has
 * page.css and page.js, which describes what a script can use. Text from users reaches the page
 * only in the title and the data, where it cannot become markup. */
#pragma once

#include "core/io/json.h"
#include "core/io/output.h"

/* @scripts is NULL-terminated, such as {"report.js", NULL}. They run in order, in one scope. */
void sim_write_page(SimOutput *output, const char *title, const cJSON *data,
                    const char *const *scripts);
