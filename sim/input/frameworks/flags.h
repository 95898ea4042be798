/* Megatron's flags: as a list, in a launch script, or as the table at the start of its log. */
#pragma once

#include "core/io/json.h"

gboolean sim_is_flag_list(const char *text);

/* An object from "--flag" to the text of its values, or to true. The last repeat wins. Files that
 * a script sources are looked for beside @origin. */
cJSON *sim_flags_parse(const char *text, const char *origin, GPtrArray *notes, GError **error);
