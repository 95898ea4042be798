/* What the readers of the model families share. */
#pragma once

#include "core/error.h"
#include "core/io/json.h"

typedef struct {
    cJSON *config; /* the file's keys, over the family's defaults */
    cJSON *model;  /* the result so far */
    const char *origin;
    GPtrArray *notes;
    GPtrArray *sought; /* the keys that were looked for, which must outlive it */
} SimHfReader;

/* A key that is copied as it is. */
typedef struct {
    const char *ours;      /* NULL ends a list */
    const char *theirs[3]; /* the first that the file has counts */
    gboolean is_required;
} SimHfRenaming;

/* NULL if it is absent. Every key is read through this, so that misspellings can be found. */
const cJSON *sim_hf_member(const SimHfReader *reader, const char *key);

/* Takes over @value. A null removes the key. */
void sim_hf_set(const SimHfReader *reader, const char *key, cJSON *value);

gboolean sim_hf_copy(const SimHfReader *reader, const SimHfRenaming *renamings, GError **error);

/* For a key that enters a formula. @count stays as it is if the key is absent or null. */
gboolean sim_hf_read_count(const SimHfReader *reader, const char *key, gint64 min, gint64 *count,
                           GError **error);

double sim_hf_number(const SimHfReader *reader, const char *key, double fallback);

/* The name of the model's class, or NULL. */
const char *sim_hf_architecture(const SimHfReader *reader);

/* A decoder whose window needs use_sliding_window. Unless the file lists the types of the layers,
 * @fraction of them have it. */
gboolean sim_hf_read_windowed(const SimHfReader *reader, double fraction, GError **error);

/* Each reads all that its families define. */
gboolean sim_hf_read_decoder(const SimHfReader *reader, GError **error);
gboolean sim_hf_read_llama(const SimHfReader *reader, GError **error);
gboolean sim_hf_read_qwen(const SimHfReader *reader, GError **error);
gboolean sim_hf_read_gpt2(const SimHfReader *reader, GError **error);
gboolean sim_hf_read_mixtral(const SimHfReader *reader, GError **error);
gboolean sim_hf_read_qwen2_moe(const SimHfReader *reader, GError **error);
gboolean sim_hf_read_qwen3_moe(const SimHfReader *reader, GError **error);
gboolean sim_hf_read_deepseek(const SimHfReader *reader, GError **error);
gboolean sim_hf_read_t5(const SimHfReader *reader, GError **error);
