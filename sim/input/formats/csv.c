#include "input/formats/csv.h"

#include <csv.h>
#include <string.h>

#include "core/error.h"

enum { MAX_COLUMNS = 1000 };

/* Parts of regular expressions. A GROUPED number has a mark before each three digits. */
#define GROUPED(mark) "[1-9]\\d{0,2}(?:" mark "\\d{3}){1,6}"
#define UNIT "(?:[eE][-+]?\\d+)? ?[A-Za-z/\\x{b5}\\x{3bc}]{0,8}"
#define SPACE "[ '\\x{a0}\\x{202f}\\x{2019}]"

typedef struct {
    GPtrArray *cells;
    gboolean has_ended;
} Row;

static void add_cell(void *text, size_t length, void *data)
{
    const Row *row = data;
    if (row->cells->len <= MAX_COLUMNS)
        g_ptr_array_add(row->cells, g_strstrip(g_strndup(text != NULL ? text : "", length)));
}

static void end_row(G_GNUC_UNUSED int ending, void *row)
{
    ((Row *)row)->has_ended = TRUE;
}

typedef struct csv_parser Parser;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parser, csv_free)

/* Returns FALSE at text after a closing quote. */
static gboolean parse_line(SimCsv *csv, Parser *parser, Row *row)
{
    const char *end = strchrnul(csv->at, '\n');
    while ((csv->at += csv_parse(parser, csv->at, (gsize)(end - csv->at), add_cell, end_row, row)) <
           end) {
        if (parser->quoted)
            return FALSE;
        /* A quote within a cell that has none around it is only text, as in 19". */
        csv_set_opts(parser, 0);
        csv_parse(parser, csv->at++, 1, add_cell, end_row, row);
        csv_set_opts(parser, CSV_STRICT);
    }
    csv_parse(parser, "\n", 1, add_cell, end_row, row);
    csv->at += *end == '\n';
    csv->line++;
    return TRUE;
}

/* A quoted cell may go on over several lines. */
static gboolean read_cells(SimCsv *csv, GPtrArray *cells, GError **error)
{
    g_auto(Parser) parser;
    csv_init(&parser, CSV_STRICT);
    csv_set_delim(&parser, (guchar)csv->separator);
    csv_set_blk_size(&parser, 1 << 12);
    Row row = {cells, FALSE};
    for (csv->row_line = csv->line; !row.has_ended;) {
        if (*csv->at == '\0')
            return sim_refuse(error, "%s:%u: a quote is never closed; close it", csv->path,
                              csv->row_line);
        if (!parse_line(csv, &parser, &row))
            return sim_refuse(
                error, "%s:%u: text follows a closing quote; write \"\" for a quote in a cell",
                csv->path, csv->line);
    }
    return cells->len <= MAX_COLUMNS ||
           sim_refuse(error, "%s:%u: is over the limit of 1,000 columns; give fewer", csv->path,
                      csv->row_line);
}

/* "#12" is a name, and no comment. */
static gboolean is_blank_or_comment(const char *line)
{
    line += strspn(line, " ");
    if ((line[0] == '#' && !g_ascii_isdigit(line[1])) || strncmp(line, "```", 3) == 0)
        return TRUE;
    line += strspn(line, " \t,;\"");
    return *line == '\n' || *line == '\0';
}

static void pass_line(SimCsv *csv)
{
    csv->at = strchrnul(csv->at, '\n');
    csv->at += *csv->at == '\n';
    csv->line++;
}

gboolean sim_csv_has_row(SimCsv *csv)
{
    while (*csv->at != '\0' && is_blank_or_comment(csv->at))
        pass_line(csv);
    return *csv->at != '\0';
}

static void find_header(SimCsv *csv, const char *known_column)
{
    enum { MAX_TITLE_LINES = 100 };
    g_autofree char *pattern = g_strdup_printf("(^|[,;\t]) ?\"?(%s)\"? ?([,;\t]|$)", known_column);
    g_autoptr(GRegex) header = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    SimCsv ahead = *csv;
    for (guint i = 0; i < MAX_TITLE_LINES && sim_csv_has_row(&ahead); i++, pass_line(&ahead)) {
        gssize length = strchrnul(ahead.at, '\n') - ahead.at;
        if (g_regex_match_full(header, ahead.at, length, 0, 0, NULL, NULL)) {
            *csv = ahead;
            return;
        }
    }
    sim_csv_has_row(csv);
}

/* A mark shows in a number that it can only be the decimal mark of, as in 0,25. */
char sim_csv_find_decimal_mark(const SimCsv *csv, const char *const *labels)
{
    g_autoptr(GRegex) decimal = g_regex_new(
        "^(?![1-9]\\d{0,2}[.,]\\d{3}(?!\\d))\\d{1,20}[.,]\\d{1,20}" UNIT "$", 0, 0, NULL);
    char mark = '\0';
    for (SimCsv ahead = *csv; sim_csv_has_row(&ahead) && ahead.n_rows++ < SIM_MAX_TABLE_ROWS;) {
        g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
        if (!read_cells(&ahead, cells, NULL))
            break;
        for (guint i = 0; i < MIN(cells->len, csv->columns->len); i++) {
            const char *cell = cells->pdata[i];
            char next = cell[strspn(cell, "0123456789")];
            if ((next != '.' && next != ',') || next == mark ||
                g_strv_contains(labels, csv->columns->pdata[i]) ||
                !g_regex_match(decimal, cell, 0, NULL))
                continue;
            if (mark != '\0')
                return '\0';
            mark = next;
        }
    }
    return mark;
}

/* A header that a spreadsheet has capitalised. The MB of Paddle's keys stays. */
static void lower_capitals(char *name)
{
    const char *end = name + strlen(name) - (g_str_has_suffix(name, "_MB") ? 2 : 0);
    if (!g_ascii_isupper(*name))
        return;
    for (char *at = name; at < end; at++)
        *at = g_ascii_tolower(*at);
}

SimCsv *sim_csv_open(const char *text, const char *path, const char *known_column,
                     const char *const *labels, GError **error)
{
    g_autoptr(SimCsv) csv = g_new(SimCsv, 1);
    *csv = (SimCsv){path, text, .line = 1, .columns = g_ptr_array_new_with_free_func(g_free)};
    find_header(csv, known_column);
    const char *first = csv->at + strcspn(csv->at, ",;\t\n");
    csv->separator = *(*first == ';' || *first == '\t' ? first : ",");
    if (*csv->at != '\0' && !read_cells(csv, csv->columns, error))
        return NULL;
    for (guint i = 0; i < csv->columns->len; i++)
        lower_capitals(csv->columns->pdata[i]);
    csv->decimal_mark = sim_csv_find_decimal_mark(csv, labels);
    return g_steal_pointer(&csv);
}

void sim_csv_free(SimCsv *csv)
{
    g_ptr_array_unref(csv->columns);
    g_free(csv);
}

static gboolean check_row(SimCsv *csv, const GPtrArray *cells, GError **error)
{
    if (++csv->n_rows > SIM_MAX_TABLE_ROWS)
        return sim_refuse(error, "%s: is over the limit of 100,000 rows; split it", csv->path);
    if (cells->len != csv->columns->len)
        return sim_refuse(error,
                          "%s:%u: %u cells under %u columns; give each column a cell, and quote "
                          "any cell with a separator in it",
                          csv->path, csv->row_line, cells->len, csv->columns->len);
    for (guint i = 0; i < cells->len; i++) {
        if (*(char *)cells->pdata[i] != '\0' && *(char *)csv->columns->pdata[i] == '\0')
            return sim_refuse(error, "%s:%u: column %u has no key; name it in the header",
                              csv->path, csv->row_line, i + 1);
    }
    return TRUE;
}

GPtrArray *sim_csv_read_row(SimCsv *csv, GError **error)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    return read_cells(csv, cells, error) && check_row(csv, cells, error) ? g_steal_pointer(&cells)
                                                                         : NULL;
}

/* NULL unless @cell is a number with @mark for its decimals, and another between its thousands. */
static char *read_with_mark(const char *cell, char mark)
{
    static const char *const patterns[] = {
        "^(\\d+|" GROUPED(",") "|" GROUPED(SPACE) ")(?:\\.(\\d+))?(" UNIT ")$",
        "^(\\d+|" GROUPED("\\.") "|" GROUPED(SPACE) ")(?:,(\\d+))?(" UNIT ")$",
    };
    g_autoptr(GRegex) number = g_regex_new(patterns[mark == ','], 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(number, cell, 0, &match))
        return NULL;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    GString *plain = g_string_new("");
    for (const char *at = parts[1]; *at != '\0'; at++)
        g_string_append_len(plain, at, g_ascii_isdigit(*at) ? 1 : 0);
    g_string_append_printf(plain, "%s%s%s", *parts[2] != '\0' ? "." : "", parts[2], parts[3]);
    return g_string_free(plain, FALSE);
}

char *sim_csv_plain_number(const SimCsv *csv, const char *column, const char *cell, GError **error)
{
    if (!g_ascii_isdigit(*cell) || cell[strspn(cell, "0123456789x")] == '\0')
        return g_strdup(cell);
    g_autofree char *with_point = read_with_mark(cell, '.');
    g_autofree char *with_comma = read_with_mark(cell, ',');
    if (with_point == NULL || with_comma == NULL || g_str_equal(with_point, with_comma))
        return g_strdup(with_point != NULL ? with_point : with_comma != NULL ? with_comma : cell);

    /* 1,024 or 1.024. Spreadsheets that separate cells by semicolons have a decimal comma. */
    char usual_mark = csv->separator == ';' ? ',' : '.';
    gboolean has_usual_mark = strchr(cell, usual_mark) != NULL;
    if (csv->decimal_mark == usual_mark || (has_usual_mark && csv->decimal_mark == '\0'))
        return g_strdup(usual_mark == '.' ? with_point : with_comma);
    if (!has_usual_mark && csv->decimal_mark != '\0')
        return g_strdup(usual_mark == '.' ? with_comma : with_point);
    (void)sim_refuse(error,
                     "%s:%u: %s: \"%s\" could have decimals or thousands; write it without a "
                     "separator, or with a fourth decimal",
                     csv->path, csv->row_line, column, cell);
    return NULL;
}
