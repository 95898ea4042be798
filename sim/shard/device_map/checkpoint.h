/* The safetensors files that save_pretrained() cuts a model into. */
#pragma once

#include "model/modules.h"

typedef struct {
    const char *name;  /* with its component's folder; interned */
    gint64 size_bytes; /* of its tensors, without the header */
    guint n_tensors;
} SimCheckpointFile;

/* Appends the SimCheckpointFile of @component to @files. @stem is such as "model". */
void sim_cut_checkpoint(const SimModule *component, const char *stem, gint64 max_shard_bytes,
                        GArray *files);
