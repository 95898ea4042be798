/* Merges files and command-line overrides, and hands on one set of settings. */
#pragma once

#include "core/job/settings.h"

/* What the command line gives. Both lists end with NULL, and any field may be NULL. */
typedef struct {
    char **files;
    char *platform;         /* --platform */
    char **assignments;     /* --set KEY=VALUE */
    char *engine;           /* --engine */
    char **simgrid_options; /* --cfg NAME:VALUE */

    /* A workload that is part of some other file, and its place there. It precedes the files. */
    const cJSON *object;
    const char *object_origin;

    const GArray *edits; /* SimEdit, as if they were made in other programs' files; or NULL */

    gboolean (*is_trace)(const char *path); /* tells recordings from settings */
    gboolean
        is_layout_open; /* a search will choose it, so notes on dp and the batch are left out */
    gboolean defaults_to_fp16; /* the device has no bf16 */
} SimSources;

/* Later sources override earlier ones. A model's name is replaced by its shape, and other programs'
 * keys by ours. What their files leave open goes to @missing: under our key, a hint in their terms.
 * It and @notes may be NULL. */
SimSettings *sim_sources_merge(const SimSources *sources, SimSettings *missing, GPtrArray *notes,
                               GError **error);
