/* Command-line flags, as a list or in a launch script. */
#pragma once

#include "core/json.h"

gboolean sim_is_flag_list(const char *text);

/* An object from "--flag" to the text of its values, or to true. The last repeat wins. */
cJSON *sim_flags_parse(const char *text, const char *origin, GPtrArray *notes, GError **error);
