#include "search/flag_text.h"

#include <inttypes.h>
#include <string.h>

enum { LINE_WIDTH = 92 };

void sim_flags_end_line(SimFlagText *flags)
{
    if (flags->text->len > flags->line_start)
        flags->line_start = g_string_append_c(flags->text, '\n')->len;
}

void sim_flag_if(SimFlagText *flags, gboolean applies, const char *format, ...)
{
    if (!applies)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *flag = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (flags->text->len - flags->line_start + strlen(flag) >= LINE_WIDTH)
        sim_flags_end_line(flags);
    g_string_append_printf(flags->text, "%s%s", flags->text->len > flags->line_start ? " " : "",
                           flag);
}

void sim_flag_count(SimFlagText *flags, const char *name, gint64 count, gint64 usual)
{
    sim_flag_if(flags, count != usual, "--%s %" PRId64, name, count);
}

void sim_flag_set(SimFlagText *flags, const char *flag, guint set, const char *const *names)
{
    g_autoptr(GString) words = g_string_new(flag);
    for (guint i = 0; names[i] != NULL; i++) {
        if (set >> i & 1)
            g_string_append_printf(words, " %s", names[i]);
    }
    sim_flag_if(flags, set != 0, "%s", words->str);
}
