/* Writes a file that appears whole or not at all, gzipped if its name ends in .gz. */
#pragma once

#include <glib.h>

typedef struct SimOutput SimOutput;

/* Refuses to replace a file that has been read, or one of the user's own. */
SimOutput *sim_output_open(const char *path, GError **error);

/* Write errors are kept for sim_output_commit(). */
void sim_output_write(SimOutput *output, const char *text, gsize length);
void sim_output_printf(SimOutput *output, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Puts the file in place. Freeing without a commit leaves any earlier file as it was. */
gboolean sim_output_commit(SimOutput *output, GError **error);

void sim_output_free(SimOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimOutput, sim_output_free)

/* Calls @write for each of @paths in turn. All files are whole before any earlier one is replaced.
 */
gboolean sim_output_write_all(const GPtrArray *paths,
                              void (*write)(SimOutput *output, guint index, gpointer data),
                              gpointer data, GError **error);

/* Removes the unfinished files before the process dies. A signal handler may call it. */
void sim_output_remove_drafts(void);
