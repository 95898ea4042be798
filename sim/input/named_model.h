/* Finds a model by its catalogue name, file or folder, and puts its keys into the settings. */
#pragma once

#include "core/job/settings.h"

/* Puts the model of @root, a config.json or a file with a "model" shape, in place of any other. */
gboolean sim_model_replace(SimSettings *settings, const cJSON *root, const char *origin,
                           GPtrArray *notes, GError **error);

/* As sim_model_replace(), for a catalogue name, a hub name, a file, or a folder with a config.json.
 * Errors follow @blame. */
gboolean sim_model_load_named(SimSettings *settings, const char *name, const char *blame,
                              GPtrArray *notes, GError **error);
