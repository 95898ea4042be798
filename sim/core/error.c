#include "core/error.h"

#include "core/io/text.h"

#include <string.h>

GQuark sim_error_quark(void)
{
    return g_quark_from_static_string("shardsim-error");
}

void sim_note(GPtrArray *notes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = sim_text_join_lines(g_strdup_vprintf(format, arguments));
    va_end(arguments);

    if (!g_ptr_array_find_with_equal_func(notes, note, g_str_equal, NULL))
        g_ptr_array_add(notes, g_steal_pointer(&note));
}

int sim_find_name(const char *word, const char *const *names)
{
    for (int i = 0; word != NULL && names[i] != NULL; i++) {
        if (g_ascii_strcasecmp(word, names[i]) == 0)
            return i;
    }
    return -1;
}

/* Levenshtein distance, ignoring case. */
static gsize edit_distance(const char *a, const char *b)
{
    gsize b_length = strlen(b);
    g_autofree gsize *row = g_new(gsize, b_length + 1);
    for (gsize j = 0; j <= b_length; j++)
        row[j] = j;

    for (; *a != '\0'; a++) {
        gsize diagonal = row[0]++;
        for (gsize j = 1; j <= b_length; j++) {
            gsize replaced = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_length];
}

const char *sim_closest_name(const char *word, const char *const *names)
{
    const char *closest = NULL;
    gssize length = (gssize)strlen(word);
    gsize best = (gsize)MIN(length / 4 + 2, 4);
    for (; *names != NULL; names++) {
        /* "tp" for "parallel.tp" and "h100" for "dgx-h100" are as good as exact. */
        gssize n_more = (gssize)strlen(*names) - length;
        gboolean is_tail = n_more > 0 && g_ascii_strcasecmp(*names + n_more, word) == 0 &&
                           !g_ascii_isalnum((*names)[n_more - 1]);
        if (!is_tail && (gsize)ABS(n_more) >= best)
            continue;
        gsize distance = is_tail ? 0 : edit_distance(word, *names);
        if (distance < best) {
            best = distance;
            closest = *names;
        }
    }
    return closest;
}

gboolean sim_is_misspelling(const char *word, const char *name)
{
    gssize n_more = (gssize)strlen(word) - (gssize)strlen(name);
    return ABS(n_more) <= 2 && !g_str_equal(word, name) &&
           edit_distance(word, name) <= MIN(strlen(name) / 8, 2);
}

char *sim_describe_choices(const char *word, const char *const *names)
{
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    const char *closest = sim_closest_name(word, names);
    if (closest == NULL)
        return g_strdup_printf("use one of %s", list);
    return g_strdup_printf("did you mean %s? The choices are %s", closest, list);
}
