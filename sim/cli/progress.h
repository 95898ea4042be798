/* What commands that run many simulations share: how many at a time, and a bar on a terminal. */
#pragma once

#include <glib.h>

/* Reads --jobs. Where @text is NULL, there is one for each core. */
gboolean cli_parse_jobs(const char *text, guint *n_jobs, GError **error);

/* Draws on standard error, if that is a terminal. The bar is wiped once it is full. */
void cli_show_progress(guint n_done, guint n_all, const char *noun);
