/* The picture of two traces of one job: each rank of the first above the same rank of the second.
 */
#pragma once

#include "core/io/json.h"
#include "trace/kineto/profile.h"
#include "trace/perfetto/recorded.h"

/* @labels name the two sides. The files are read again, for the times of their operations. */
cJSON *sim_picture_recordings(const SimRecording *const sides[2], const char *const labels[2],
                              GError **error);

/* @ranks, a GArray of guint, are those that both sides have. */
cJSON *sim_picture_profiles(const SimProfiles *const sides[2], const char *const labels[2],
                            const GArray *ranks);
