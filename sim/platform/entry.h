/* A machine's entry, from the catalogue or a file like its files, with all that it inherits. */
#pragma once

#include "core/io/json.h"

/* An entry's "inherits" names the catalogue machine that gives every key which it lacks; a null
 * takes a key away. The result has neither, nor "about" and "sources". A note in @notes, which may
 * be NULL, names the relative. @blame starts the message if there is no such entry. */
cJSON *sim_load_platform_entry(const char *name, const char *blame, GPtrArray *notes,
                               GError **error);
