/* Reads the table of arguments that Megatron prints at the start of its log, and hands on flags. */
#pragma once

#include "core/io/json.h"

gboolean sim_is_argument_table(const char *text);

/* The flags that give those arguments, as sim_flags_parse() has them. */
cJSON *sim_argument_table_parse(const char *text, const char *origin, GPtrArray *notes,
                                GError **error);
