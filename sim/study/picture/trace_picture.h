/* The picture of two traces of one job: each rank of the first above the same rank of the second.
 */
#pragma once

#include "core/io/json.h"
#include "trace/kineto/profile.h"
#include "trace/perfetto/recorded.h"

/* @labels lists the names of the two sides. @compared and @ranks list ranks, as guint.
 * Recordings are read again, for the times of their operations. */
cJSON *sim_picture_recordings(const SimRecording *const sides[2], const cJSON *labels,
                              const GArray *compared, GError **error);
cJSON *sim_picture_profiles(SimProfiles *const sides[2], const cJSON *labels, const GArray *ranks);
