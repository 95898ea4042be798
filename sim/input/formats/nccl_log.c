/* Launchers put prefixes before lines and tags inside them, and the columns differ between
 * versions. So a line is known by its words, wherever they stand, and a row is accepted only if its
 * algbw is its size over its time. A row is printed in three parts, and other output may come
 * between them. */
#include "input/formats/nccl_log.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/integers.h"
#include "core/io/file.h"
#include "input/formats/format.h"

enum { MAX_LINE_BYTES = 4096 };

typedef struct {
    guint first_rank, last_rank;
} Host;

/* A row whose first line did not have all of it. */
typedef struct {
    guint line; /* 0 if there is none */
    SimNcclRow row;
    double size_bytes;
    SimRedop redop;
    gboolean has_root;
    guint n_halves;     /* found so far: out of place, then in place */
    gboolean checks[2]; /* by half */
} OpenRow;

typedef struct {
    const char *path;
    guint line;
    GPtrArray *tables, *notes;
    GRegex *tag, *rank_line;
    SimNcclTable *table; /* the one being read, or NULL */
    GHashTable *hosts;   /* of that table: name to Host */
    guint n_rank_lines;
    gboolean has_preamble, has_header, has_redop_column;
    guint damaged_line; /* of a row that no valid one has followed yet */
    OpenRow open;
} Reading;

gboolean sim_find_collective(const char *word, SimCollective *collective)
{
    g_autoptr(GString) wanted = g_string_ascii_down(g_string_new(word));
    g_string_replace(wanted, "_perf", "", 0);
    g_string_replace(wanted, "-", "", 0);
    g_string_replace(wanted, "_", "", 0);
    for (guint i = 0; sim_collective_names[i] != NULL; i++) {
        g_autoptr(GString) name = g_string_new(sim_collective_names[i]);
        g_string_replace(name, "_", "", 0);
        if (g_string_equal(name, wanted)) {
            *collective = (SimCollective)i;
            return TRUE;
        }
    }
    return FALSE;
}

void sim_nccl_table_free(gpointer data)
{
    SimNcclTable *table = data;
    g_free(table->origin);
    g_free(table->path);
    g_free(table->test_name);
    g_free(table->device_name);
    g_array_unref(table->rows);
    g_free(table);
}

static SimNcclTable *current_table(Reading *reading)
{
    if (reading->table == NULL) {
        reading->table = g_new0(SimNcclTable, 1);
        reading->table->origin = g_strdup_printf("%s:%u", reading->path, reading->line);
        reading->table->path = g_strdup(reading->path);
        reading->table->rows = g_array_new(FALSE, FALSE, sizeof(SimNcclRow));
    }
    return reading->table;
}

static void drop_open_row(Reading *reading)
{
    if (reading->open.line == 0)
        return;
    reading->damaged_line = reading->open.line;
    reading->open.line = 0;
    if (reading->notes->len < 100)
        sim_note(reading->notes, "%s:%u: this row is damaged, and left out", reading->path,
                 reading->damaged_line);
}

/* A table that someone cut out of a log may lack both its preamble and its footer. */
static gboolean end_table(Reading *reading, gboolean has_footer, GError **error)
{
    SimNcclTable *table = reading->table;
    if (table == NULL)
        return TRUE;
    drop_open_row(reading);
    if (!has_footer &&
        (reading->has_preamble || reading->damaged_line > 0 || table->rows->len == 0))
        return sim_refuse(error,
                          "%s: the test that starts here is cut short at line %u; give the whole "
                          "log, or run the test again",
                          table->origin,
                          reading->damaged_line > 0 ? reading->damaged_line : reading->line);
    if (table->rows->len == 0 && reading->damaged_line > 0)
        return sim_refuse(error,
                          "%s:%u: this row is damaged, as is every other of its test; run the test "
                          "again, with NCCL_DEBUG_FILE set to keep other output apart",
                          reading->path, reading->damaged_line);
    if (table->rows->len == 0)
        return sim_refuse(error,
                          "%s: the test that starts here has no readable row of a size above 0; "
                          "run it with -b 8 -e 8G -f 2",
                          table->origin);
    if (!has_footer)
        sim_note(reading->notes, "%s has no closing lines, so rows may be missing", table->origin);
    if (reading->n_rank_lines > 0 && reading->n_rank_lines == table->n_ranks)
        table->node_devices =
            (guint)sim_divide_up(table->n_ranks, g_hash_table_size(reading->hosts));
    else if (table->node_devices == 1)
        table->node_devices = 0;
    g_ptr_array_add(reading->tables, g_steal_pointer(&reading->table));
    g_hash_table_remove_all(reading->hosts);
    reading->n_rank_lines = reading->damaged_line = 0;
    reading->has_preamble = reading->has_header = reading->has_redop_column = FALSE;
    return TRUE;
}

/* Call before a line that precedes a table's rows. */
static gboolean expect_preamble(Reading *reading, GError **error)
{
    return !(reading->has_header || (reading->table != NULL && reading->table->rows->len > 0)) ||
           end_table(reading, FALSE, error);
}

static guint number_in(const GMatchInfo *match, gint group)
{
    g_autofree char *text = g_match_info_fetch(match, group);
    return (guint)g_ascii_strtoull(text != NULL ? text : "", NULL, 10);
}

static gboolean read_rank(Reading *reading, const GMatchInfo *match, GError **error)
{
    if (!expect_preamble(reading, error))
        return FALSE;
    guint rank = number_in(match, 1);
    if (number_in(match, 2) > 0)
        return sim_refuse(error,
                          "%s:%u: the ranks are split into groups, which is not modelled; "
                          "run the test without NCCL_TESTS_SPLIT",
                          reading->path, reading->line);
    SimNcclTable *table = current_table(reading);
    table->n_ranks = MAX(table->n_ranks, rank + 1);
    reading->n_rank_lines++;

    char *name = g_match_info_fetch(match, 3);
    const Host *known = g_hash_table_lookup(reading->hosts, name);
    Host host = {known != NULL ? MIN(known->first_rank, rank) : rank,
                 known != NULL ? MAX(known->last_rank, rank) : rank};
    g_hash_table_insert(reading->hosts, name, g_memdup2(&host, sizeof host));
    /* This stands unless every rank is listed. It takes a host's ranks to be consecutive, and its
     * devices to be numbered from 0. */
    guint n_devices = MAX(host.last_rank - host.first_rank, number_in(match, 4)) + 1;
    table->node_devices = MAX(table->node_devices, n_devices);

    g_autofree char *device_name = g_match_info_fetch(match, 5);
    if (table->device_name == NULL && device_name != NULL && *g_strstrip(device_name) != '\0')
        table->device_name = g_steal_pointer(&device_name);
    return TRUE;
}

static gboolean is_whole_number(const char *word)
{
    return *word != '\0' && word[strspn(word, "0123456789")] == '\0';
}

/* NAN for anything else. */
static double number_of(const char *word)
{
    char *end = NULL;
    double value = g_ascii_strtod(word, &end);
    return end != word && *end == '\0' && isfinite(value) ? value : NAN;
}

/* Whether @words start with a time, an algbw and a busbw that suit the size, and then a check. */
static gboolean read_half(char **words, double size_bytes, SimNcclRow *row)
{
    for (guint i = 0; i < 4; i++) {
        if (words[i] == NULL)
            return FALSE;
    }
    double time_us = number_of(words[0]);
    *row =
        (SimNcclRow){(gint64)size_bytes, time_us * 1e-6, number_of(words[1]), number_of(words[2])};
    double gb_per_s = size_bytes / time_us / 1e3;
    return time_us > 1e-3 && time_us < 1e12 && row->bus_gb_per_s >= 0 &&
           fabs(gb_per_s - row->algorithm_gb_per_s) <= 0.006 + 0.01 * gb_per_s;
}

/* Another message may follow the check with no space between. */
static void add_half(Reading *reading, const SimNcclRow *row, const char *check)
{
    OpenRow *open = &reading->open;
    if (open->n_halves == 0)
        open->row = *row;
    open->checks[open->n_halves++] = g_ascii_isdigit(*check);
    if (open->n_halves < 2)
        return;
    SimNcclTable *table = reading->table;
    table->redop = open->redop;
    table->has_root = open->has_root;
    table->checks_out_of_place = open->checks[0];
    table->checks_in_place = open->checks[1];
    g_array_append_val(table->rows, open->row);
    reading->damaged_line = open->line = 0;
}

/* NCCL's own messages have runs of whole numbers, and a bandwidth always has decimals. */
static void continue_row(Reading *reading, char **words)
{
    SimNcclRow row;
    for (; reading->open.line > 0 && *words != NULL; words++) {
        if (read_half(words, reading->open.size_bytes, &row) && strchr(words[1], '.') != NULL &&
            strchr(words[2], '.') != NULL) {
            add_half(reading, &row, words[3]);
            words += 3;
        }
    }
}

/* @words start at the size. After the type come a reduction, a root, both or neither. */
static void read_row(Reading *reading, char **words)
{
    current_table(reading);
    drop_open_row(reading);
    double size_bytes = number_of(words[0]);
    if (size_bytes == 0)
        return;
    OpenRow *open = &reading->open;
    *open = (OpenRow){reading->line, .size_bytes = size_bytes,
                      .redop = reading->has_redop_column ? SIM_REDOP_BLANK : SIM_REDOP_NO_COLUMN};
    if (!(size_bytes <= 1e15)) {
        drop_open_row(reading);
        return;
    }
    words += 3;
    if (*words != NULL && g_ascii_isalpha(**words) && !g_str_equal(*words, "NCCL"))
        open->redop = g_str_has_prefix(*words++, "none") ? SIM_REDOP_NONE : SIM_REDOP_SOME;
    SimNcclRow row;
    gboolean has_root_column = *words != NULL && (is_whole_number(*words) || **words == '-') &&
                               read_half(words + 1, size_bytes, &row);
    gboolean starts_with_time = !has_root_column && read_half(words, size_bytes, &row);
    open->has_root = !starts_with_time && *words != NULL && g_ascii_isdigit(**words);
    words += has_root_column;
    /* Where both halves are on this line, only the first needs to be checked. */
    if ((has_root_column || starts_with_time) && g_strv_length(words) >= 8 &&
        !isnan(number_of(words[4]) + number_of(words[5]) + number_of(words[6]))) {
        add_half(reading, &row, words[3]);
        add_half(reading, &row, words[7]);
    }
    continue_row(reading, words);
}

static gboolean starts_row(char **words)
{
    return is_whole_number(words[0]) && is_whole_number(words[1]) && words[2] != NULL &&
           sim_list_has("float* double* half* bfloat* int* uint* f8* fp8*", words[2]);
}

static gboolean read_words(Reading *reading, char **words, GError **error)
{
    char **all = words;
    for (; words[0] != NULL && words[1] != NULL; words++) {
        if (g_str_equal(words[0], "size") && g_str_equal(words[1], "count")) {
            if (!expect_preamble(reading, error))
                return FALSE;
            current_table(reading);
            reading->has_header = TRUE;
            reading->has_redop_column = g_strv_contains((const char *const *)words, "redop");
            return TRUE;
        }
        if (starts_row(words)) {
            read_row(reading, words);
            return TRUE;
        }
    }
    continue_row(reading, all);
    return TRUE;
}

/* Hydra's tag, such as [0], becomes spaces. */
static void blank_rank_tags(char *text)
{
    for (char *at = text; (at = strchr(at, '[')) != NULL; at++) {
        gsize n_digits = strspn(at + 1, "0123456789");
        if (n_digits > 0 && at[1 + n_digits] == ']')
            memset(at, ' ', n_digits + 2);
    }
}

/* With one space for each run of tags and white space. Most lines need no regular expression. The
 * caller frees it. */
static char *clean_line(const Reading *reading, const char *raw)
{
    g_autofree char *valid = g_utf8_make_valid(raw, -1);
    gboolean is_plain = strpbrk(valid, "<\x1b\xc2\xef") == NULL;
    char *text = is_plain ? g_steal_pointer(&valid)
                          : g_regex_replace_literal(reading->tag, valid, -1, 0, " ", 0, NULL);
    if (text == NULL)
        return NULL;
    blank_rank_tags(text);
    char *end = text;
    for (const char *at = text; *at != '\0'; at++) {
        if (!g_ascii_isspace(*at))
            *end++ = *at;
        else if (end == text || end[-1] != ' ')
            *end++ = ' ';
    }
    *end = '\0';
    return text;
}

static gboolean read_line(Reading *reading, const char *raw, GError **error)
{
    if (strlen(raw) > MAX_LINE_BYTES)
        return TRUE;
    g_autofree char *text = clean_line(reading, raw);
    g_autoptr(GMatchInfo) match = NULL;
    if (text == NULL)
        return TRUE;
    if (strstr(text, "Rank ") != NULL && g_regex_match(reading->rank_line, text, 0, &match))
        return read_rank(reading, match, error);
    if (strstr(text, "Out of bounds values") != NULL && strstr(text, "FAILED") != NULL)
        sim_warn(reading->notes, "%s:%u: the test found wrong results", reading->path,
                 reading->line);
    if (strstr(text, "Out of bounds values") != NULL || strstr(text, "Avg bus bandwidth") != NULL)
        return end_table(reading, TRUE, error);

    const char *starting = strstr(text, "Collective test starting:");
    if (starting != NULL || strstr(text, "nThread ") != NULL) {
        gboolean starts_again = starting != NULL && reading->has_preamble;
        if (!(starts_again ? end_table(reading, FALSE, error) : expect_preamble(reading, error)))
            return FALSE;
        SimNcclTable *table = current_table(reading);
        reading->has_preamble = TRUE;
        if (starting != NULL)
            table->test_name = g_strstrip(g_strdup(strchr(starting, ':') + 1));
        return TRUE;
    }
    g_auto(GStrv) words = g_strsplit(g_strstrip(text), " ", -1);
    return read_words(reading, words, error);
}

/* A log may have any bytes between its tables. */
static gboolean read_lines(Reading *reading, GString *text, GError **error)
{
    for (gsize i = 0; i < text->len; i++) {
        if (text->str[i] == '\0')
            text->str[i] = ' ';
    }
    for (char *rest = text->str; rest != NULL && *rest != '\0';) {
        reading->line++;
        if (!read_line(reading, strsep(&rest, "\n"), error))
            return FALSE;
    }
    return end_table(reading, FALSE, error);
}

gboolean sim_nccl_log_read(const char *path, GPtrArray *tables, GPtrArray *notes, GError **error)
{
    g_autoptr(GString) text = sim_file_load(path, SIM_MAX_LOG_MIB, error);
    if (text == NULL)
        return FALSE;
    /* Runs of mpirun's tags, colour codes, byte-order marks and hard spaces. */
    g_autoptr(GRegex) tag = g_regex_new(
        "(?:\\[\\d+,\\d+\\]<std(?:out|err)>:|\\x1b\\[[0-9;]*m|[\\x{a0}\\x{feff}])+", 0, 0, NULL);
    g_autoptr(GRegex) rank_line = g_regex_new("\\bRank (\\d{1,7}) (?:Group (\\d{1,7}) )?Pid \\d+ "
                                              "on (\\S+) device (\\d{1,4}) (?:\\[[^]]*\\])?(.*)",
                                              0, 0, NULL);
    g_autoptr(GHashTable) hosts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Reading reading = {path, 0, tables, notes, tag, rank_line, .hosts = hosts};
    guint n_before = tables->len;
    gboolean is_read = read_lines(&reading, text, error);
    g_clear_pointer(&reading.table, sim_nccl_table_free);
    if (is_read && tables->len == n_before)
        return sim_refuse(error,
                          "%s: has no table of nccl-tests; give the output of a test such as "
                          "all_reduce_perf -b 8 -e 8G -f 2, or else name a regular file with "
                          "nvidia-smi topo -m, a topology.conf or a list of hosts",
                          path);
    return is_read;
}
