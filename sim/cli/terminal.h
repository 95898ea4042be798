/* Standard output and error, through which no control character passes but tabs and line breaks. */
#pragma once

#include <glib.h>

/* Call before anything is printed. */
void cli_guard_terminal(void);

/* Whether anything has left standard output's buffer. */
gboolean cli_has_printed(void);

/* A SimWorkers.show_progress. The bar goes to standard error, if that is a terminal, and is wiped
 * once it is full. */
void cli_draw_progress(guint n_done, guint n_all, const char *noun, gpointer data);
