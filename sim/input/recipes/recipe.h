/* The recipes of training tools. Each is a table for formats/format.h; this is what they share. */
#pragma once

#include "input/formats/format.h"
#include "input/formats/their_model.h"

extern const SimFormat sim_format_llamafactory, sim_format_llamafactory_v1, sim_format_axolotl,
    sim_format_trl, sim_format_trainer, sim_format_peft, sim_format_accelerate,
    sim_format_torchtune, sim_format_torchtitan, sim_format_nanotron, sim_format_maxtext;

/* The base of Hugging Face's tools: fsdp_config and parallelism_config. */
extern const SimFormat sim_format_fsdp;

/* Lists of values that several tables have. */
#define SIM_TORCH_DTYPES "bfloat16=bf16 float16=fp16 float32=fp32"
#define SIM_CHECKPOINTS "true=full false=none"
#define SIM_ATTENTION_KERNELS                                                                      \
    "sdpa= eager=unfused disabled=unfused flash_attention_2=flash2 fa2=flash2 "                    \
    "flash_attention_3=vendor fa3=vendor *attn3*=vendor *attn4*=vendor "                           \
    "flash_attention_4=vendor *flash*=flash2 *=~flash2"

/* The names that the Trainer has for optimizers, as three keys of ours. */
#define SIM_TRAINER_OPTIMIZERS                                                                     \
    "adamw_torch_fused=adamw adamw_torch=adamw adamw_hf=adamw adamw_apex_fused=adamw "             \
    "adamw_torch_*fused=adamw adamw_torch_xla=adamw paged_adamw_32bit=adamw "                      \
    "adamw_bnb_8bit=adam-8bit "                                                                    \
    "adamw_8bit=adam-8bit adamw_torch_8bit=adam-8bit paged_adamw_8bit=adam-8bit "                  \
    "ao_adamw_8bit=adam-8bit "                                                                     \
    "adafactor=adafactor sgd=sgd muon=muon *lomo=~sgd *8bit*=~adam-8bit *4bit=~adam-8bit "         \
    "*fp8=~adam-8bit *lion*=~momentum rmsprop*=~momentum adagrad=~momentum "                       \
    "*adafactor*=~adafactor *=~adamw"
#define SIM_TRAINER_PAGED "paged_*=true *="
#define SIM_TRAINER_STEPS "adamw_torch_fused=fused adamw_torch=foreach adamw_hf=single-tensor *="
#define SIM_TRAINER_DEFAULTS                                                                       \
    "per_device_train_batch_size=8 gradient_accumulation_steps=1 optim=adamw_torch_fused"

/* sharding.c */

/* Maps fsdp_config if @is_on, and parallelism_config. */
void sim_recipe_read_fsdp(SimReader *reader, const char *name, gboolean is_on);

/* @words name FSDP's strategy, as "full_shard auto_wrap offload". */
void sim_recipe_read_strategy(SimReader *reader, const char *name);

/* Their keys for the two data-parallel degrees of a mesh. A degree of -1 takes what is left. */
void sim_recipe_read_mesh(SimReader *reader, const char *shard, const char *replicate);
void sim_recipe_finish_mesh(SimReader *reader, const char *replicate);
void sim_recipe_finish_fsdp(SimReader *reader);

/* Reports the number of devices as missing, unless it or dp is known. */
void sim_recipe_require_devices(SimReader *reader, const char *hint);

/* named_files.c */

/* The file at the path in @name, looked for from the working directory and from each folder above
 * the recipe. NULL if it is not there, or is refused. The caller frees it, and @path. */
cJSON *sim_recipe_load_named(SimReader *reader, const char *name, char **path);

/* Hands the DeepSpeed settings that @name holds or names to DeepSpeed's reader. */
void sim_recipe_follow_deepspeed(SimReader *reader, const char *name);

/* adapters.c */

/* PEFT's modules_to_save, which train in full beside the adapters. */
void sim_recipe_read_saved_modules(SimReader *reader, const char *name);

/* The words of a list, or of a text with commas. The caller frees them. */
char **sim_recipe_split(const SimReader *reader, const char *name);

/* targets.c */

/* Their keys, or "" where a tool has none. @modules holds a list, words between commas, or a
 * regular expression; @parameters names the fused weights of experts; the flag @all_linear adds the
 * rest. */
void sim_recipe_read_targets(SimReader *reader, const char *modules, const char *parameters,
                             const char *all_linear);

/* Adds the list @parts to freeze, on behalf of their key @name. */
void sim_recipe_freeze(SimReader *reader, const char *name, const cJSON *parts);

/* llamafactory.c */

/* Adds to @frozen what its freeze_* keys, which follow @prefix, do not train. */
void sim_llamafactory_list_frozen(SimReader *reader, const char *prefix, cJSON *frozen);

/* trainer.c */

/* What TrainingArguments say. @model is the key that names the model. */
void sim_trainer_read(SimReader *reader, const char *model);

/* @is_narrow if the tool loads the weights in 16 bits, and leaves them so. */
void sim_trainer_finish(SimReader *reader, gboolean is_narrow);

/* The same for a script that loads them as dtype says. */
void sim_trainer_finish_loaded(SimReader *reader);

/* Says how sequences are taken to be filled. */
void sim_recipe_note_lengths(SimReader *reader, const char *name, gboolean is_packed);
