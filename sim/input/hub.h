/* Finds the model behind a name of the Hugging Face hub, with no network: in the hub's local cache,
 * or else in the catalogue. */
#pragma once

#include <glib.h>

/* The config.json of a Hugging Face folder, or NULL. The caller frees it. */
char *sim_model_find_config(const char *folder);

/* Whether @name has the form ORG/NAME, and is no path of a file. */
gboolean sim_is_hub_name(const char *name);

/* Gives a folder of the cache or a catalogue name, which the caller frees, or NULL. A match in the
 * catalogue is noted after @blame. @name may also be a path on another machine, or the name that a
 * tool has for the model, such as llama3_1_8b. */
char *sim_hub_find(const char *name, const char *blame, GPtrArray *notes);

/* What to do about a name that is not found. The caller frees it. */
char *sim_hub_describe_remedy(const char *name);
