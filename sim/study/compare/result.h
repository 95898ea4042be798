/* The result of `compare`: where two timelines of one job differ. Errors are of the first side
 * against the second, which is the measured one if only one is. */
#pragma once

#include "core/io/json.h"

typedef struct {
    const char *paths[2];
    gint64 step;             /* of a PyTorch profile; -1 for the mean of all */
    const char *trace_path;  /* gets both timelines, for Perfetto; or NULL */
    gboolean draws_timeline; /* adds "timeline", for the page */
} SimComparisonRequest;

/* Each returns JSON that the caller frees, or NULL with @error set. */

/* Two files of --trace, operation by operation. It takes no @step. */
cJSON *sim_compare_recordings(const SimComparisonRequest *request, GError **error);

/* Any two traces, in terms that do not depend on the names of their kernels. It takes no
 * @trace_path. */
cJSON *sim_compare_profiles(const SimComparisonRequest *request, GError **error);
