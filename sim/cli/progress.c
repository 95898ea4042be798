#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "cli/command.h"

enum { MAX_JOBS = 512, BAR_WIDTH = 40, LINE_WIDTH = 78 };

static void draw_bar(guint n_done, guint n_all, const char *noun, G_GNUC_UNUSED gpointer data)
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

gboolean cli_set_up_workers(const char *text, SimWorkers *workers, GError **error)
{
    gint64 n_jobs = 0;
    if (!sim_parse_count("--jobs", text, 1, MAX_JOBS, &n_jobs, error))
        return FALSE;
    *workers = (SimWorkers){(guint)n_jobs, .show_progress = draw_bar};
    return TRUE;
}
