/* Reads Megatron's flags from a list, a launch script or the table at the start of its log, and
 * hands them on as one JSON object. */
#pragma once

#include "core/io/json.h"

gboolean sim_is_flag_list(const char *text);

/* An object from "--flag" to the text of its values, or to true. The last repeat wins. Files that
 * a script sources are looked for beside @origin. */
cJSON *sim_flags_parse(const char *text, const char *origin, GPtrArray *notes, GError **error);
