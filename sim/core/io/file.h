/* A user's file in memory. */
#pragma once

#include <glib.h>

#define SIM_STDIN "-"

/* The bytes of a file, a pipe or SIM_STDIN, unzipped, with UTF-16 turned into UTF-8, no byte-order
 * mark, and lines that end in LF. They may still be no text. The caller frees them. */
GString *sim_file_load(const char *path, guint max_mib, GError **error);

/* The same for a file of settings or a table, as valid UTF-8. */
char *sim_text_load(const char *path, GError **error);

/* The line, from 1, of a @place within @text. */
guint sim_line_of(const char *text, const char *place);
