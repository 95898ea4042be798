/* The progress bar of commands that run many simulations. */
#pragma once

#include <glib.h>

/* A SimWorkers.show_progress. The bar goes to standard error, if that is a terminal, and is wiped
 * once it is full. */
void cli_draw_progress(guint n_done, guint n_all, const char *noun, gpointer data);
