#include "input/formats/host_list.h"

#include <string.h>

#include "core/error.h"

enum { MAX_NAME_BYTES = 255, MAX_DIGITS = 9, MAX_SLOTS = 1 << 16 };

static const char name_characters[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-";
static const char separators[] = ", \t\n";

typedef struct {
    guint first, last;
    int width; /* of the first as it is written, which pads them all */
} Range;

static gboolean take_number(const char **at, guint *number)
{
    gsize n_digits = strspn(*at, G_CSET_DIGITS);
    *number = (guint)g_ascii_strtoull(*at, NULL, 10);
    *at += n_digits;
    return n_digits > 0 && n_digits <= MAX_DIGITS;
}

/* range = number ["-" number] */
static gboolean take_range(const char **at, Range *range)
{
    *at += strspn(*at, " ");
    range->width = (int)strspn(*at, G_CSET_DIGITS);
    if (!take_number(at, &range->first))
        return FALSE;
    range->last = range->first;
    if (**at != '-')
        return TRUE;
    ++*at;
    return take_number(at, &range->last) && range->last >= range->first;
}

/* brackets = "[" range {"," range} "]". Returns how many numbers they hold, or 0 if they are
 * malformed. */
static guint64 take_brackets(const char **at)
{
    guint64 count = 0;
    for (Range range; **at == (count == 0 ? '[' : ','); count += range.last - range.first + 1) {
        ++*at;
        if (!take_range(at, &range))
            return 0;
    }
    if (**at != ']')
        return 0;
    ++*at;
    return count;
}

/* pattern = {characters | brackets}. Returns how many names it stands for, or 0 likewise. */
static double take_pattern(const char **at)
{
    double count = 1;
    gsize name_bytes = 0;
    while (count > 0 && strchr(separators, **at) == NULL) {
        gsize length = strspn(*at, name_characters);
        *at += length;
        count *= length > 0 ? 1 : (double)take_brackets(at);
        name_bytes += length > 0 ? length : MAX_DIGITS;
    }
    return name_bytes <= MAX_NAME_BYTES ? count : 0;
}

/* Appends each name that starts as @name and goes on as the well-formed pattern at @at. */
static void expand_pattern(const char *at, GString *name, GPtrArray *names)
{
    gsize length = strspn(at, name_characters);
    gsize stem_bytes = g_string_append_len(name, at, (gssize)length)->len;
    at += length;
    if (*at != '[') {
        g_ptr_array_add(names, g_strdup(name->str));
        return;
    }
    const char *rest = strchr(at, ']') + 1;
    for (Range range; *at++ != ']' && take_range(&at, &range);) {
        for (guint number = range.first; number <= range.last; number++) {
            g_string_append_printf(g_string_truncate(name, stem_bytes), "%0*u", range.width,
                                   number);
            expand_pattern(rest, name, names);
        }
    }
}

gboolean sim_host_list_expand(const char *text, GPtrArray *names, GError **error)
{
    g_autoptr(GString) name = g_string_new("");
    for (const char *at = text; *(at += strspn(at, separators)) != '\0';) {
        const char *pattern = at;
        double count = take_pattern(&at);
        if (count == 0)
            return sim_refuse(error,
                              "\"%.60s\" is not valid; give names or rising ranges, such as "
                              "n[001-004,7],m1",
                              pattern);
        if (names->len + count > SIM_MAX_LISTED_NODES)
            return sim_refuse(error, "is over the limit of %d names; list fewer",
                              SIM_MAX_LISTED_NODES);
        expand_pattern(pattern, g_string_truncate(name, 0), names);
    }
    return TRUE;
}

/* Each time that a file or a list names a node. */
typedef struct {
    GPtrArray *names;
    GArray *slots; /* guint: 0 where none are given */
} Mentions;

static void clear_node(gpointer node)
{
    g_free(((SimListedNode *)node)->name);
}

/* Each node once, in the order of their first mentions, with the sum of its slots. Where some name
 * is repeated, a mention without slots stands for @n_bare_slots. */
static GArray *merge_mentions(Mentions mentions, guint n_bare_slots, const char *origin,
                              GPtrArray *notes, GError **error)
{
    if (mentions.names->len == 0 && !sim_refuse(error, "%s: names no node; add some", origin))
        return NULL;
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal); /* from 1 */
    GArray *nodes = g_array_new(FALSE, FALSE, sizeof(SimListedNode));
    g_array_set_clear_func(nodes, clear_node);
    gboolean is_interleaved = FALSE;
    for (guint i = 0; i < mentions.names->len; i++) {
        char *name = mentions.names->pdata[i];
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, name));
        is_interleaved |= place > 0 && place < nodes->len;
        if (place == 0)
            g_hash_table_insert(
                places, name,
                GUINT_TO_POINTER(
                    g_array_append_vals(nodes, &(SimListedNode){g_strdup(name), 0}, 1)->len));
    }
    for (guint i = 0; i < mentions.slots->len; i++) {
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, mentions.names->pdata[i]));
        guint *sum = &g_array_index(nodes, SimListedNode, place - 1).n_slots;
        guint n_slots = g_array_index(mentions.slots, guint, i);
        n_slots = n_slots == 0 && nodes->len < mentions.names->len ? n_bare_slots : n_slots;
        *sum = MIN(*sum + n_slots, MAX_SLOTS);
    }
    if (is_interleaved && n_bare_slots > 0)
        sim_warn(notes,
                 "%s: returns to nodes that it has named, which is not modelled; each node takes "
                 "its ranks in a row",
                 origin);
    return nodes;
}

GArray *sim_host_list_parse(const char *text, const char *origin, GPtrArray *notes, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) slots = g_array_new(FALSE, TRUE, sizeof(guint));
    if (!sim_host_list_expand(text, names, error)) {
        g_prefix_error(error, "%s: ", origin);
        return NULL;
    }
    GArray *nodes = merge_mentions((Mentions){names, slots}, 0, origin, notes, error);
    if (nodes != NULL && nodes->len < names->len)
        sim_note(notes, "%s: a node that is named again counts once", origin);
    return nodes;
}

/* line = hosts [":" count] {"slots=" count | "max_slots=" count}. Open MPI's max_slots only limits
 * oversubscription. */
static gboolean read_line(const GRegex *grammar, const char *line, Mentions mentions,
                          GError **error)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(grammar, line, 0, &match))
        return sim_refuse(error, "\"%.60s\" is not valid; give NAME, NAME:8 or NAME slots=8", line);
    g_autofree char *hosts = g_match_info_fetch(match, 1);
    g_autofree char *count = g_match_info_fetch(match, 2);
    guint64 n_slots = 0;
    if (count != NULL && *count != '\0' &&
        !g_ascii_string_to_unsigned(count, 10, 1, MAX_SLOTS, &n_slots, NULL))
        return sim_refuse(error, "%.20s slots are not valid; give 1 to %d, or remove the line",
                          count, MAX_SLOTS);
    if (hosts != NULL && !sim_host_list_expand(hosts, mentions.names, error))
        return FALSE;
    while (mentions.slots->len < mentions.names->len)
        g_array_append_vals(mentions.slots, &(guint){(guint)n_slots}, 1);
    return TRUE;
}

GArray *sim_host_file_parse(const char *text, const char *path, GPtrArray *notes, GError **error)
{
    g_autoptr(GRegex) grammar =
        g_regex_new("^\\s*+(?:([^\\s:=]++)(?:(?:\\s*+:\\s*+|\\s++slots\\s*+=\\s*+)(\\d++))?"
                    "(?:\\s++max[-_]slots\\s*+=\\s*+\\d++)?\\s*+)?$",
                    G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree char *copy = g_strdup(text);
    char *rest = copy;
    for (guint number = 1; rest != NULL; number++) {
        char *line = strsep(&rest, "\n");
        *strchrnul(line, '#') = '\0';
        if (*line != '\0' && !read_line(grammar, line, (Mentions){names, slots}, error)) {
            g_prefix_error(error, "%s:%u: ", path, number);
            return NULL;
        }
    }
    return merge_mentions((Mentions){names, slots}, 1, path, notes, error);
}
