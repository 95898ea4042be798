/* PEFT's adapter_config.json, and the names of modules as the tools that use PEFT spell them. */
#include "input/recipes/recipe.h"

char **sim_recipe_split(const SimReader *reader, const char *name)
{
    const SimSetting *setting = sim_their(reader, name);
    g_autofree char *printed = sim_json_print(setting != NULL ? setting->value : NULL);
    g_auto(GStrv) pieces = g_strsplit_set(printed, "[]\"', ", -1);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **piece = pieces; *piece != NULL; piece++) {
        if (**piece != '\0')
            g_strv_builder_add(words, *piece);
    }
    return g_strv_builder_end(words);
}

void sim_recipe_read_saved_modules(SimReader *reader, const char *name)
{
    g_auto(GStrv) words = sim_recipe_split(reader, name);
    g_autoptr(cJSON) saved = cJSON_CreateArray();
    for (char **word = words; *word != NULL; word++) {
        if (sim_list_has("score classifier v_head", *word))
            sim_reader_warn(reader, name, "%s is not modelled: the head predicts tokens", *word);
        else
            cJSON_AddItemToArray(saved, cJSON_CreateString(*word));
    }
    if (saved->child != NULL)
        sim_reader_put_value(reader, name, "lora.modules_to_save", saved);
}

static const SimTheirKey keys[] = {
    {THEIRS("peft_type", WORD, "lora"), "lora= *=!"},
    {THEIRS("base_model_name_or_path", WORD, NULL)},
    {THEIRS("r", COUNT, "lora.rank")},
    {THEIRS("lora_dropout", NUMBER, "lora.dropout")},
    {THEIRS("target_modules", WORD, "lora.targets"), ""},
    {THEIRS("target_parameters", WORD, NULL)},
    {THEIRS("modules_to_save", WORD, NULL)},
    {0},
};

static void translate(SimReader *reader)
{
    sim_format_map(reader);
    sim_reader_read_model(reader, "base_model_name_or_path", NULL);
    sim_recipe_read_targets(reader, "target_modules", "target_parameters", "");
    sim_recipe_read_saved_modules(reader, "modules_to_save");
    sim_reader_default(reader, "framework", "transformers");
}

const SimFormat sim_format_peft = {
    .name = "PEFT",
    .own_keys = "peft_type base_model_name_or_path",
    .is_recipe = TRUE,
    .keys = keys,
    .defaults = "r=8 lora_dropout=0 target_modules=q_proj,v_proj",
    .no_effect = "lora_alpha alpha_pattern.* auto_mapping* inference_mode revision peft_version "
                 "fan_in_fan_out init_lora_weights use_rslora layers_pattern megatron_core "
                 "qalora_group_size ensure_weight_tying loftq_config* eva_config* corda_config* "
                 "astra_config* lora_ga_config* runtime_config*",
    .unmodelled = "task_type=causal_lm|seq_2_seq_lm bias lora_bias use_dora use_qalora "
                  "use_bdlora* exclude_modules layers_to_transform=[] layer_replication "
                  "rank_pattern* trainable_token_indices* megatron_config* arrow_config* "
                  "alora_invocation_tokens velora_config* monteclora_config* kasa_config*",
    .translate = translate,
};
