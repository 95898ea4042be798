#include "core/io/text.h"

#include <string.h>

/* XML has no place for the last two. */
static gboolean is_control(gunichar c)
{
    return c < ' ' || (c >= 0x7f && c < 0xa0) || c == 0xfffe || c == 0xffff;
}

char *sim_text_escape(const char *text, gssize length, const char *spared)
{
    g_autofree char *valid = g_utf8_make_valid(text, length);
    GString *escaped = g_string_new("");
    const char *copied = valid;
    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar c = (guchar)*at < 0x80 ? (guchar)*at : g_utf8_get_char(at);
        if (!is_control(c) || strchr(spared, *at) != NULL)
            continue;
        g_string_append_len(escaped, copied, at - copied);
        g_string_append_printf(escaped, "\\u%04x", c);
        copied = g_utf8_next_char(at);
    }
    return g_string_free(g_string_append(escaped, copied), FALSE);
}
