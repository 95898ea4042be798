#include "input/shell/script.h"

#include <string.h>

char *sim_plain_punctuation(const char *text)
{
    static const char *const pairs[][2] = {
        {"\u00a0", " "},    {"\u200b", ""},   {"\ufeff", ""},  {"\u2013-", "--"},
        {"\u2013", "--"},   {"\u2014", "--"}, {"\u2011", "-"}, {"\u2212", "-"},
        {"\u201c", "\""},   {"\u201d", "\""}, {"\u2018", "'"}, {"\u2019s ", "s "},
        {"\u2019t ", "t "}, {"\u2019", "'"},  {"```", " #"},
    };
    GString *plain = g_string_new("");
    while (*text != '\0') {
        gsize i = *text == '`' || (guchar)*text > 0x7f ? 0 : G_N_ELEMENTS(pairs);
        while (i < G_N_ELEMENTS(pairs) && strncmp(text, pairs[i][0], strlen(pairs[i][0])) != 0)
            i++;
        if (i < G_N_ELEMENTS(pairs)) {
            g_string_append(plain, pairs[i][1]);
            text += strlen(pairs[i][0]);
        } else {
            g_string_append_c(plain, *text++);
        }
    }
    return g_string_free(plain, FALSE);
}

/* A marker's number is three digits to the base 64, each a byte that starts no UTF-8 character. */
gboolean sim_is_unknown_at(const char *text)
{
    const guchar *bytes = (const guchar *)text;
    return bytes[0] == SIM_MARKER && bytes[1] >> 6 == 2 && bytes[2] >> 6 == 2 && bytes[3] >> 6 == 2;
}

const char *sim_find_unknown(const char *text)
{
    const char *marker = strchr(text, SIM_MARKER);
    while (marker != NULL && !sim_is_unknown_at(marker))
        marker = strchr(marker + 1, SIM_MARKER);
    return marker;
}

gboolean sim_is_all_unknown(const char *text)
{
    const char *rest = text;
    while (sim_is_unknown_at(rest))
        rest += SIM_MARKER_BYTES;
    return rest > text && *rest == '\0';
}

SimUnknown sim_script_unknown(const SimScript *script, const char *marker)
{
    const guchar *bytes = (const guchar *)marker;
    guint number = (bytes[1] & 63U) << 12 | (bytes[2] & 63U) << 6 | (bytes[3] & 63U);
    return g_array_index(script->unknowns, SimUnknown, MIN(number, script->unknowns->len - 1));
}
