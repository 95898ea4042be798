/* Reads tables as spreadsheets save them, with commas, semicolons or tabs, and hands on rows of
 * cells. libcsv splits the cells; titles, comments and decimal marks are dealt with here. */
#pragma once

#include <glib.h>

#include "core/io/file.h"

enum { SIM_MAX_TABLE_ROWS = 100000 };

typedef struct {
    const char *path; /* for messages */
    const char *at;
    char separator;
    char decimal_mark;  /* if the table's numbers show one and only one; else NUL */
    guint line;         /* of @at */
    guint row_line;     /* on which the latest row began */
    guint n_rows;       /* so far */
    GPtrArray *columns; /* their names, in lower case if they begin with a capital; may be empty */
} SimCsv;

/* Reads up to the header: the first line with a cell that matches the regular expression
 * @known_column, or else the first line. @text is from sim_text_load(). It and @path must outlive
 * the table. The columns named in @labels hold text, which says nothing about the decimal mark. */
SimCsv *sim_csv_open(const char *text, const char *path, const char *known_column,
                     const char *const *labels, GError **error);
void sim_csv_free(SimCsv *csv);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimCsv, sim_csv_free)

/* For a reader that learns from the header which columns are labels. */
char sim_csv_find_decimal_mark(const SimCsv *csv, const char *const *labels);

/* Passes empty rows and comments. */
gboolean sim_csv_has_row(SimCsv *csv);

/* A cell for each column, without quotes or the spaces around them. The caller frees them. */
GPtrArray *sim_csv_read_row(SimCsv *csv, GError **error);

/* A copy of @cell. If it is a number, the copy has a decimal point and no thousands separators.
 * Refuses one that could be read in two ways. */
char *sim_csv_plain_number(const SimCsv *csv, const char *column, const char *cell, GError **error);
