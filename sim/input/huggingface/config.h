/* Reads a Hugging Face config.json, and hands on the keys of the workload's model. */
#pragma once

#include "core/io/json.h"

gboolean sim_is_huggingface_config(const cJSON *root);

/* The workload's "model" object for @file. The caller frees it. */
cJSON *sim_huggingface_to_model(const cJSON *file, const char *origin, GPtrArray *notes,
                                GError **error);
