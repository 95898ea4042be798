/* Reads Slurm's host lists and MPI's host files, and hands on the names of nodes, in order. */
#pragma once

#include <glib.h>

enum { SIM_MAX_LISTED_NODES = 1 << 18 };

/* Appends the names in a list such as "n[001-004,7],m[1-2]x[0-1]" to @names, which owns them. An
 * error names no file or key. */
gboolean sim_host_list_expand(const char *text, GPtrArray *names, GError **error);

typedef struct {
    char *name;
    guint n_slots; /* the ranks that it may take; 0 for one on each device */
} SimListedNode;

/* These return an array of SimListedNode, in which no name comes twice. */
GArray *sim_host_list_parse(const char *text, const char *origin, GPtrArray *notes, GError **error);
GArray *sim_host_file_parse(const char *text, const char *path, GPtrArray *notes, GError **error);
