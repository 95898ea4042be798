/* Writes settings back as a workload file, for --resolved and for exports. */
#pragma once

#include "input/workload.h"

/* The keys below @section, or all for "", as nested objects. The caller frees it. */
cJSON *sim_settings_to_json(const SimSettings *settings, const char *section);

/* Makes @root, which @workload was read from, hold in any directory: it names the framework and
 * the platform, writes out a framework file, and makes the other paths absolute. */
gboolean sim_resolved_pin_files(cJSON *root, const SimWorkload *workload, GError **error);

/* The platform section, with its name, and with absolute paths. The caller frees it. */
cJSON *sim_resolved_platform(const SimWorkload *workload);
