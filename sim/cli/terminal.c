/* Filters standard output and error, and draws the progress bar. */
#include "cli/terminal.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/io/text.h"

enum { BAR_WIDTH = 40, LINE_WIDTH = 78 };

typedef struct {
    FILE *real;
    GString *pending; /* the start of a character that the last write cut in two */
    gboolean is_used;
} Filter;

static Filter out, err;

static gsize count_whole_bytes(const GString *text)
{
    const char *end = text->str + text->len;
    const char *last = g_utf8_find_prev_char(text->str, end);
    gboolean is_cut = last != NULL && g_utf8_next_char(last) > end;
    return is_cut ? (gsize)(last - text->str) : text->len;
}

static ssize_t pass_on(void *data, const char *bytes, size_t size_bytes)
{
    Filter *filter = data;
    filter->is_used = TRUE;
    g_string_append_len(filter->pending, bytes, (gssize)size_bytes);
    gssize n_whole = (gssize)count_whole_bytes(filter->pending);
    g_autofree char *text = sim_text_escape(filter->pending->str, n_whole, "\t\n");
    g_string_erase(filter->pending, 0, n_whole);
    return fputs(text, filter->real) >= 0 && fflush(filter->real) == 0 ? (ssize_t)size_bytes : 0;
}

static FILE *open_filter(Filter *filter, FILE *real, int buffering)
{
    *filter = (Filter){real, g_string_new(""), FALSE};
    FILE *stream = fopencookie(filter, "w", (cookie_io_functions_t){.write = pass_on});
    (void)setvbuf(stream, NULL, buffering, 0);
    return stream;
}

void cli_guard_terminal(void)
{
    stdout = open_filter(&out, stdout, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF);
    stderr = open_filter(&err, stderr, _IONBF);
}

gboolean cli_has_printed(void)
{
    return out.is_used;
}

void cli_draw_progress(guint n_done, guint n_all, const char *noun, G_GNUC_UNUSED gpointer data)
{
    if (!isatty(STDERR_FILENO))
        return;
    if (n_done >= n_all) {
        (void)dprintf(STDERR_FILENO, "\r%*s\r", LINE_WIDTH, "");
        return;
    }
    g_autofree char *bar = g_strnfill((gsize)n_done * BAR_WIDTH / n_all, '#');
    (void)dprintf(STDERR_FILENO, "\r[%-*s] %u of %u %s", BAR_WIDTH, bar, n_done, n_all, noun);
}
