/* Aligned tables for the text renderers: with fixed columns that are read from a list in a result,
 * or as a grid of cells whose columns are as wide as they need to be. */
#pragma once

#include "report/text.h"

typedef struct {
    const char *title;
    int width;       /* as in printf: a negative one aligns to the left */
    const char *key; /* a dotted path within each row */
    /* For a number, such as sim_format_bytes. NULL prints a string as it is and a number in full.
     */
    SimText (*format)(double value);
    const char *unit; /* for the unit row, or NULL */
} SimColumn;

/* @columns end with one that has no key, and have no gaps but those of their widths. */

/* The titles, or the units. Neither these nor a row of cells end their line. */
void sim_print_titles(GString *out, const SimColumn *columns);
void sim_print_units(GString *out, const SimColumn *columns);

/* A missing value is "-". */
void sim_print_cells(GString *out, const SimColumn *columns, const cJSON *row);

/* Rows of cells, of which the first is the heading. The caller frees it. */
GPtrArray *sim_grid_new(void);

/* Starts a row, to which the caller adds new strings. */
GPtrArray *sim_grid_add_row(GPtrArray *grid);

/* The first @n_left columns align to the left and the next @n_right to the right. A cell after
 * those is a remark, of any width. */
void sim_print_grid(GString *out, const GPtrArray *grid, guint n_left, guint n_right);
