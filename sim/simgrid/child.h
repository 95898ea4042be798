/* A child process in which to use SimGrid, and a connection over which to exchange arrays with it.
 *
 * SimGrid keeps one platform and one clock for the life of a process, installs signal handlers,
 * and aborts or crashes on some input. In a child, none of that reaches the library's caller.
 *
 * The child must not call GLib, directly or through our own code. Another thread may have held one
 * of GLib's locks at the fork, and in the child nobody would release it. The C library resets its
 * locks for malloc and stdio, so it is safe, and so is the C++ library on top of it. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* SimGrid's log has this before each line. */
#define SIM_LOG_MARK "[simgrid]"

typedef struct SimChild SimChild;

/* Forks. The child calls @serve with its own end of the connection, and then exits. It is also
 * killed when the calling thread ends. */
SimChild *sim_child_start(void (*serve)(SimChild *parent, gconstpointer data), gconstpointer data,
                          GError **error);

/* Stops the child. */
void sim_child_free(SimChild *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimChild, sim_child_free)

/* For either side. A message is its size as a gsize, and then its bytes. These return FALSE if the
 * other side is gone, or if the thread is interrupted (core/interrupt.h) while it waits. */
gboolean sim_child_send(SimChild *peer, gconstpointer data, gsize size_bytes);
gboolean sim_child_read(SimChild *peer, gpointer data, gsize size_bytes);

/* A counter that both sides see, so that the parent can tell how far a dead child got. */
volatile guint *sim_child_progress(SimChild *peer);

/* The rest is for the parent only. */

/* Appends the next message to @array. */
gboolean sim_child_receive(SimChild *child, GArray *array);

/* Waits up to a tenth of a second. Returns whether the child has sent something, or has died. */
gboolean sim_child_is_ready(SimChild *child);

/* The first lines that SimGrid has logged. The caller frees them. */
GStrv sim_child_read_log(SimChild *child);

/* What a dead child printed, on one line and without SimGrid's decoration. The caller frees it. */
char *sim_child_last_words(SimChild *child);

G_END_DECLS
