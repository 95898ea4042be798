/* The nodes that a job was given, by platform.nodelist or platform.hostfile, and where they lie in
 * a machine. */
#pragma once

#include "core/job/platform_request.h"
#include "input/formats/host_list.h"

typedef struct {
    const SimPlatformRequest *request;
    const char *key; /* that gave the nodes */
    GArray *nodes;   /* SimListedNode */
    GPtrArray *notes;
} SimAllocation;

static inline gboolean sim_lists_nodes(const SimPlatformRequest *request)
{
    return request->nodelist != NULL || request->hostfile != NULL;
}

/* Whether the nodes lie where the user's list or files say, and not in a row. */
static inline gboolean sim_names_nodes(const SimPlatformRequest *request)
{
    return sim_lists_nodes(request) || request->switches != NULL;
}

/* Whether @rank must start on the next listed node, as each job beside another does. */
gboolean sim_starts_next_node(const SimPlatformRequest *request, guint rank);

/* @request must list nodes. */
gboolean sim_allocation_load(SimAllocation *allocation, const SimPlatformRequest *request,
                             GPtrArray *notes, GError **error);
void sim_allocation_clear(SimAllocation *allocation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SimAllocation, sim_allocation_clear)

static inline const SimListedNode *sim_allocated_node(const SimAllocation *allocation, guint i)
{
    return &g_array_index(allocation->nodes, SimListedNode, i);
}

/* These return the place of each node in the machine, from 0. The caller frees them. */

/* @places maps the names in the file @path to their places, plus 1. */
guint64 *sim_place_nodes_by_name(const SimAllocation *allocation, GHashTable *places,
                                 const char *path, GError **error);

/* By the number that ends each name, in a machine of @n_nodes. */
guint64 *sim_place_nodes_by_number(const SimAllocation *allocation, guint n_nodes, GError **error);

/* The ranks that the node @i may take, if it has @n_devices. */
guint sim_count_slots(const SimAllocation *allocation, guint i, guint n_devices);

/* Refuses an allocation whose @n_available devices are too few. */
gboolean sim_check_allocation_size(const SimAllocation *allocation, guint n_available,
                                   guint n_needed, GError **error);
