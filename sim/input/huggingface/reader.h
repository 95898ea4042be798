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

/* @format is a literal, and follows the name of the file. */
#define sim_hf_refuse(reader, format, ...)                                                         \
    ((void)((reader)->error != NULL ||                                                             \
            sim_refuse(&(reader)->error, "%s: " format, (reader)->origin, __VA_ARGS__)))

/* NULL if it is absent. Every key is read through this, so that misspellings can be found. */
const cJSON *sim_hf_member(SimHfReader *reader, const char *key);

/* @key, unless the file has only its @alias. */
const char *sim_hf_either(SimHfReader *reader, const char *key, const char *alias);

/* Both copy the file's key @theirs to the model's key @ours. The second refuses if it is absent. */
void sim_hf_copy(SimHfReader *reader, const char *ours, const char *theirs);
void sim_hf_require(SimHfReader *reader, const char *ours, const char *theirs);

void sim_hf_set_count(SimHfReader *reader, const char *ours, gint64 count);

/* For a key that enters a formula. One that is absent or null gives @fallback. */
gint64 sim_hf_count(SimHfReader *reader, const char *key, gint64 min, gint64 fallback);

double sim_hf_number(SimHfReader *reader, const char *key, double fallback);

/* The name of the model's class, or NULL. */
const char *sim_hf_architecture(SimHfReader *reader);

/* An object from its @members, which have single quotes. The caller frees it. */
cJSON *sim_hf_parse_members(const char *members);

/* Copies the members of @object over those of @base. */
void sim_hf_overlay(cJSON *base, const cJSON *object);

/* A decoder whose window needs use_sliding_window. Unless the file lists the types of the layers,
 * @fraction of them have it. */
void sim_hf_read_windowed(SimHfReader *reader, double fraction);

/* Writes the blocks of @layer, as model.blocks has them. */
typedef void (*SimHfLayer)(SimHfReader *reader, gint64 layer, GString *blocks);

/* Gives the model its blocks: the shortest list that repeats to all of its layers. */
void sim_hf_list_layers(SimHfReader *reader, SimHfLayer describe);

/* Whether the list @key names @layer as @name and not as @other; @fallback if there is no list.
 * Each of the two may have several spellings, with spaces between them. */
gboolean sim_hf_layer_is(SimHfReader *reader, const char *key, gint64 layer, const char *name,
                         const char *other, gboolean fallback);

/* The sizes of attention and of the model's ends, with no MLP and no window. */
void sim_hf_read_sizes(SimHfReader *reader);

/* The number of experts, and how many of them a token goes to. */
void sim_hf_read_routing(SimHfReader *reader);

/* Routing that keeps a token's experts within some of their groups. */
void sim_hf_read_expert_groups(SimHfReader *reader);

/* Those, the experts' width and the shared experts, by DeepSeek's keys. */
void sim_hf_read_deepseek_experts(SimHfReader *reader);

/* Latent attention. */
void sim_hf_read_latents(SimHfReader *reader);

/* Whether a layer has experts by Qwen's keys, and by DeepSeek's. */
gboolean sim_hf_qwen_is_sparse(SimHfReader *reader, gint64 layer);
gboolean sim_hf_deepseek_is_sparse(SimHfReader *reader, gint64 layer);

/* Each reads all that its families define. */
void sim_hf_read_decoder(SimHfReader *reader);
void sim_hf_read_llama(SimHfReader *reader);
void sim_hf_read_qwen(SimHfReader *reader);
void sim_hf_read_gpt2(SimHfReader *reader);
void sim_hf_read_mixtral(SimHfReader *reader);
void sim_hf_read_qwen2_moe(SimHfReader *reader);
void sim_hf_read_qwen3_moe(SimHfReader *reader);
void sim_hf_read_deepseek(SimHfReader *reader);
void sim_hf_read_glm4_moe(SimHfReader *reader);
void sim_hf_read_bloom(SimHfReader *reader);
void sim_hf_read_mpt(SimHfReader *reader);
void sim_hf_read_sparse_deepseek(SimHfReader *reader);
void sim_hf_read_deepseek_v4(SimHfReader *reader);
void sim_hf_read_llama4(SimHfReader *reader);
void sim_hf_read_gemma4(SimHfReader *reader);
void sim_hf_read_mimo_v2(SimHfReader *reader);
void sim_hf_read_nemotron_nas(SimHfReader *reader);
void sim_hf_read_mamba(SimHfReader *reader);
void sim_hf_read_mamba2(SimHfReader *reader);
void sim_hf_read_mamba_ssm(SimHfReader *reader);
void sim_hf_read_jamba(SimHfReader *reader);
void sim_hf_read_nemotron_h(SimHfReader *reader);
void sim_hf_read_granite_hybrid(SimHfReader *reader);
void sim_hf_read_qwen3_next(SimHfReader *reader);
void sim_hf_read_kimi_linear(SimHfReader *reader);
void sim_hf_read_minimax(SimHfReader *reader);
void sim_hf_read_t5(SimHfReader *reader);
