/* The files that `calibrate` is given: it tells their kinds by their content, and says what it has
 * understood of those that are not logs. */
#pragma once

#include "platform/fabric/spec.h"

typedef struct {
    GPtrArray *logs;                                 /* their paths */
    const char *node_topology, *switches, *hostfile; /* NULL where there is none */
} SimClusterFiles;

/* The paths stay the caller's. */
gboolean sim_sort_cluster_files(char **paths, SimClusterFiles *files, GError **error);
void sim_cluster_files_clear(SimClusterFiles *files);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SimClusterFiles, sim_cluster_files_clear)

/* Sets the keys of those files in the platform of @workload. */
gboolean sim_set_cluster_keys(const SimClusterFiles *files, SimWorkload *workload, GError **error);

/* The catalogue's machine for a cluster whose device nothing names, with a warning. */
const char *sim_assume_platform(const SimPlatformRequest *request, GPtrArray *notes,
                                GError **error);

/* Adds "node_topology" and "switches" to @result, if @request has them. @spec was built from it. */
gboolean sim_describe_cluster(cJSON *result, const SimPlatformRequest *request,
                              const SimMachineSpec *spec, GPtrArray *notes, GError **error);
