/* What the readers of the model families share. Each turns a config.json into a model's keys. */
#pragma once

#include "core/error.h"
#include "core/io/json.h"

typedef struct {
    cJSON *config; /* the file's keys, over the family's defaults */
    cJSON *model;  /* the result so far */
    const char *origin;
    GPtrArray *notes;
    GPtrArray *sought; /* the keys that were looked for, which must outlive it */
    GError *error;     /* the first refusal; a reader goes on after it, to no effect */
} SimHfReader;

/* A key that is copied as it is. */
typedef struct {
    const char *ours;      /* NULL ends a list */
    const char *theirs[3]; /* the first that the file has counts */
    gboolean is_required;
} SimHfRenaming;

/* @format is a literal, and follows the name of the file. */
#define sim_hf_refuse(reader, format, ...)                                                         \
    ((void)((reader)->error != NULL ||                                                             \
            sim_refuse(&(reader)->error, "%s: " format, (reader)->origin, __VA_ARGS__)))

/* NULL if it is absent. Every key is read through this, so that misspellings can be found. */
const cJSON *sim_hf_member(SimHfReader *reader, const char *key);

/* Takes over @value. A null removes the key. */
void sim_hf_set(SimHfReader *reader, const char *key, cJSON *value);

void sim_hf_copy(SimHfReader *reader, const SimHfRenaming *renamings);

/* For a key that enters a formula. One that is absent or null gives @fallback. */
gint64 sim_hf_count(SimHfReader *reader, const char *key, gint64 min, gint64 fallback);

double sim_hf_number(SimHfReader *reader, const char *key, double fallback);

/* The name of the model's class, or NULL. */
const char *sim_hf_architecture(SimHfReader *reader);

/* A decoder whose window needs use_sliding_window. Unless the file lists the types of the layers,
 * @fraction of them have it. */
void sim_hf_read_windowed(SimHfReader *reader, double fraction);

/* Each reads all that its families define. */
void sim_hf_read_decoder(SimHfReader *reader);
void sim_hf_read_llama(SimHfReader *reader);
void sim_hf_read_qwen(SimHfReader *reader);
void sim_hf_read_gpt2(SimHfReader *reader);
void sim_hf_read_mixtral(SimHfReader *reader);
void sim_hf_read_qwen2_moe(SimHfReader *reader);
void sim_hf_read_qwen3_moe(SimHfReader *reader);
void sim_hf_read_deepseek(SimHfReader *reader);
void sim_hf_read_t5(SimHfReader *reader);
