/* Hugging Face config.json files. */
#pragma once

#include "core/io/json.h"

gboolean sim_is_huggingface_config(const cJSON *root);

/* The workload's "model" object for @file. The caller frees it. */
cJSON *sim_huggingface_to_model(const cJSON *file, const char *origin, GPtrArray *notes,
                                GError **error);
