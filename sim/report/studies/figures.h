/* The columns that a sweep and a search show for each run: step, throughput and memory. */
#pragma once

#include "report/table.h"

enum { SIM_N_FIGURES = 7 };

/* Each adds SIM_N_FIGURES cells to a row of a grid. @items are what a step has so many of, such as
 * "tokens"; @run is the result of a run, whose step is set against @first_step_s. */
void sim_add_figure_headings(GPtrArray *row, const char *items);
void sim_add_figures(GPtrArray *row, const cJSON *run, double first_step_s);

/* Exposed communication on all axes together, or NAN. */
double sim_sum_exposed_s(const cJSON *run);

/* A string without its quotes, or else JSON. The caller frees it. */
char *sim_format_value(const cJSON *value);
