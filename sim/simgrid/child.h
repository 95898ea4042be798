/* A child process in which to use SimGrid.
 *
 * SimGrid keeps one platform and one clock for the life of a process, installs signal handlers,
 * and aborts or crashes on some input. In a child, none of that reaches the library's caller. */
#pragma once

#include <glib.h>

typedef struct SimChild SimChild;

/* Forks. The child calls @serve with its own end of the connection, and then exits. */
SimChild *sim_child_start(void (*serve)(SimChild *parent, gpointer data), gpointer data,
                          GError **error);

/* Stops the child. */
void sim_child_free(SimChild *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimChild, sim_child_free)

/* These return FALSE if the other side is gone. */
gboolean sim_child_send(SimChild *peer, gconstpointer data, gsize size_bytes);
gboolean sim_child_receive(SimChild *peer, gpointer data, gsize size_bytes);
gboolean sim_child_send_array(SimChild *peer, GArray *array);
gboolean sim_child_append_array(SimChild *peer, GArray *array);

/* A counter that both sides see, so that the parent can tell how far a dead child got. */
volatile guint *sim_child_progress(SimChild *peer);

/* What a dead child printed, on one line and without SimGrid's decoration. The caller frees it. */
char *sim_child_last_words(SimChild *child);
