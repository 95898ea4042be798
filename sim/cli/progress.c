#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 40, LINE_WIDTH = 78 };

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
