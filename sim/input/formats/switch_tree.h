/* Reads Slurm's topology.conf, and hands on which nodes share a leaf switch and which leaves share
 * their spines. */
#pragma once

#include <glib.h>

typedef struct {
    char *name;
    GPtrArray *nodes; /* their names, without those that an earlier leaf has */
    guint n_listed;   /* with them */
    guint group;      /* of the leaves that reach each other below the third level, from 0 */
} SimLeafSwitch;

typedef struct {
    GArray *leaves; /* SimLeafSwitch, in the file's order */
    guint n_levels, n_groups, n_nodes;
} SimSwitchTree;

/* Whether some line of @text starts as those of a topology.conf do. */
gboolean sim_is_switch_tree(const char *text);

SimSwitchTree *sim_switch_tree_load(const char *path, GPtrArray *notes, GError **error);
void sim_switch_tree_free(SimSwitchTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimSwitchTree, sim_switch_tree_free)
