/* Files and command-line overrides, merged into one set of settings. */
#pragma once

#include "core/settings.h"

/* What the command line gives. Both lists end with NULL, and any field may be NULL. */
typedef struct {
    char **files;
    char *platform;     /* --platform */
    char **assignments; /* --set KEY=VALUE */
} SimSources;

/* Later sources override earlier ones. A model's name is replaced by its shape. */
SimSettings *sim_sources_merge(const SimSources *sources, GPtrArray *notes, GError **error);

/* Merges one more workload or config.json, already parsed, into @settings. */
gboolean sim_sources_add(SimSettings *settings, const cJSON *root, const char *origin,
                         GPtrArray *notes, GError **error);
