/* Tables of predictions, for sweep and search. */
#pragma once

#include "cli/command.h"

/* Rows of cells, of which the first is the heading. The caller frees it. */
GPtrArray *cli_table_new(void);

/* Starts a row, to which the caller adds new strings. */
GPtrArray *cli_table_add_row(GPtrArray *table);

/* The first @n_left columns align to the left and the next @n_right to the right. A cell after
 * those is a remark, of any width. */
void cli_table_print(const GPtrArray *table, guint n_left, guint n_right);

/* The number at a path such as "memory.peak_bytes", or NAN. */
double cli_result_number(const cJSON *result, const char *path);

/* Exposed communication on all axes together. */
double cli_result_exposed_s(const cJSON *result);
gboolean cli_result_is_tight(const cJSON *result);

enum { CLI_N_FIGURES = 7 };

/* Each adds CLI_N_FIGURES cells. @items are what a step has so many of, such as "tokens". */
void cli_add_figure_headings(GPtrArray *row, const char *items);
void cli_add_figures(GPtrArray *row, const cJSON *result, double reference_step_s);

/* A word without its quotes, or else JSON. The caller frees it. */
char *cli_describe_value(const cJSON *value);
