/* The results of the commands that look at a platform with no job on it: platform, collective and
 * kernel. Each takes only the platform and the assignments of @sources, and returns JSON that the
 * caller frees, or NULL with @error set. */
#pragma once

#include "core/io/json.h"
#include "input/sources.h"

/* With @n_devices 0, the platform has its own size. Writes it as SimGrid XML to @xml_path, unless
 * that is NULL. */
cJSON *sim_platform_result(const SimSources *sources, guint n_devices, const char *xml_path,
                           GError **error);

typedef struct {
    GArray *collectives; /* SimCollective */
    GArray *group_sizes; /* gint64; 0 for all the devices of the platform */
    GArray *sizes_bytes; /* gint64 */
} SimCollectiveRequest;

/* A table for each group size and collective, with a row for each size. */
cJSON *sim_collective_result(const SimSources *sources, const SimCollectiveRequest *request,
                             GError **error);

/* @kernels is an array of SimKernel. Without @is_list, it has one, whose keys are at the top. */
cJSON *sim_kernel_result(const SimSources *sources, const GArray *kernels, gboolean is_list,
                         GError **error);
