#include "study/csv.h"

#include <string.h>

#include "core/error.h"

SimCsv sim_csv_start(const char *text, const char *path)
{
    const char *first = strpbrk(text, ",;\t");
    return (SimCsv){.path = path, .at = text, .separator = *(first ? first : ","), .line = 1};
}

static gboolean is_at_cell_end(const SimCsv *csv)
{
    return *csv->at == csv->separator || strchr("\r\n", *csv->at) != NULL; /* or at the end */
}

/* Lines end with LF, CR LF or CR. */
static char take(SimCsv *csv)
{
    if (csv->at[0] == '\r' && csv->at[1] == '\n')
        csv->at++;
    csv->line += *csv->at == '\n' || *csv->at == '\r';
    return *csv->at++;
}

static gboolean read_quoted(SimCsv *csv, GString *cell, GError **error)
{
    guint line = csv->line;
    for (take(csv); csv->at[0] != '"' || csv->at[1] == '"'; g_string_append_c(cell, take(csv))) {
        if (!sim_csv_has_more(csv))
            return sim_refuse(error, "%s:%u: a quote is never closed; close it", csv->path, line);
        csv->at += *csv->at == '"';
    }
    csv->at += 1 + strspn(csv->at + 1, " ");
    return is_at_cell_end(csv) ||
           sim_refuse(error,
                      "%s:%u: text follows a closing quote; write \"\" for a quote in a cell",
                      csv->path, csv->line);
}

GPtrArray *sim_csv_read_row(SimCsv *csv, GError **error)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    csv->row_line = csv->line;
    do {
        g_autoptr(GString) cell = g_string_new("");
        csv->at += strspn(csv->at, " ");
        if (*csv->at == '"' && !read_quoted(csv, cell, error))
            return NULL;
        while (!is_at_cell_end(csv))
            g_string_append_c(cell, take(csv));
        g_ptr_array_add(cells, g_strdup(g_strstrip(cell->str)));
    } while (sim_csv_has_more(csv) && take(csv) == csv->separator);
    return g_steal_pointer(&cells);
}
