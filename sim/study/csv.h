/* Tables as spreadsheets save them: RFC 4180, with commas, semicolons or tabs. */
#pragma once

#include <glib.h>

typedef struct {
    const char *path; /* for messages */
    const char *at;
    char separator;
    guint line;     /* of @at */
    guint row_line; /* on which the latest row began */
} SimCsv;

/* The first separator in @text is that of the table. Both strings must outlive the reader. */
SimCsv sim_csv_start(const char *text, const char *path);

static inline gboolean sim_csv_has_more(const SimCsv *csv)
{
    return *csv->at != '\0';
}

/* The cells of the next row, without quotes or the spaces around them. The caller frees them. */
GPtrArray *sim_csv_read_row(SimCsv *csv, GError **error);
