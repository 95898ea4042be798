#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "cli/command.h"
#include "search/tasks.h"

enum { MAX_JOBS = 512, BAR_WIDTH = 40, LINE_WIDTH = 78 };

gboolean cli_parse_jobs(const char *text, guint *n_jobs, GError **error)
{
    gint64 count = MIN(sim_count_usable_cores(), MAX_JOBS);
    if (text != NULL && !cli_parse_count("--jobs", text, 1, MAX_JOBS, &count, error))
        return FALSE;
    *n_jobs = (guint)count;
    return TRUE;
}

void cli_show_progress(guint n_done, guint n_all, const char *noun)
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
