/* Reads a user's file, in whatever encoding it was saved, and hands on its text in UTF-8. */
#pragma once

#include <glib.h>

#define SIM_STDIN "-"
#define SIM_BYTE_ORDER_MARK "\ufeff"

/* The contents of a file, a pipe or SIM_STDIN, unzipped, with no byte-order mark and with lines
 * that end in LF. They may have NULs in them. The caller frees them. */
GString *sim_file_load(const char *path, guint max_mib, GError **error);

/* The same for settings or a table, where a binary file is refused. */
char *sim_text_load(const char *path, GError **error);

/* The line, from 1, of a @place within @text. */
guint sim_line_of(const char *text, const char *place);
