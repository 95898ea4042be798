/* PEFT's adapter_config.json, and the names of modules as the tools that use PEFT spell them. */
#include <string.h>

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

/* PEFT matches a regular expression against the whole path of each module. */
static gboolean matches_module(const char *pattern, const char *module)
{
    static const char *const roots[] = {"model", "model.language_model", "model.text_model",
                                        "language_model.model"};
    gboolean matches = FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(roots); i++) {
        g_autofree char *path = g_strconcat(roots[i], ".layers.0.", module, NULL);
        matches |= g_regex_match_simple(pattern, path, G_REGEX_RAW, 0);
    }
    return matches;
}

static void match_targets(SimReader *reader, const char *name, cJSON *targets)
{
    static const char *const modules[] = {
        "self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.o_proj",
        "mlp.gate_proj",    "mlp.up_proj",      "mlp.down_proj"};
    g_autofree char *pattern = g_strdup_printf("^(?:%s)$", sim_their_word(reader, name, ""));
    for (gsize i = 0; i < G_N_ELEMENTS(modules); i++) {
        if (matches_module(pattern, modules[i]))
            cJSON_AddItemToArray(targets, cJSON_CreateString(strchr(modules[i], '.') + 1));
    }
    if (targets->child == NULL)
        sim_reader_refuse(reader, name,
                          "matches no projection of the first layer; give a list of names");
    else
        sim_reader_note(reader, name, "what it matches in the first layer is adapted in them all");
}

static void list_targets(SimReader *reader, const char *name, cJSON *targets)
{
    g_auto(GStrv) words = sim_recipe_split(reader, name);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **word = words; *word != NULL; word++) {
        char *last = strrchr(*word, '.') != NULL ? strrchr(*word, '.') + 1 : *word;
        if (!g_hash_table_add(seen, last))
            continue;
        if (sim_list_has("embed_tokens wte word_embeddings", last))
            sim_reader_warn(reader, name, "an adapter on %s is not modelled", last);
        else
            cJSON_AddItemToArray(targets, cJSON_CreateString(last));
    }
}

void sim_recipe_read_targets(SimReader *reader, const char *name)
{
    const char *text = sim_their_word(reader, name, "");
    g_autoptr(cJSON) targets = cJSON_CreateArray();
    if (sim_their(reader, name) == NULL)
        return;
    if (sim_list_has("all all-linear [?all-linear?] [?all?]", sim_their_spelling(reader, name))) {
        sim_reader_put(reader, name, "lora.targets", "all-linear");
        return;
    }
    (strpbrk(text, "*|(\\") != NULL ? match_targets : list_targets)(reader, name, targets);
    sim_reader_put_value(reader, name, "lora.targets", targets);
}

void sim_recipe_read_expert_targets(SimReader *reader, const char *name)
{
    const SimSetting *earlier = sim_settings_get(reader->ours, "lora.targets");
    g_auto(GStrv) words = sim_recipe_split(reader, name);
    if (*words == NULL || (earlier != NULL && !cJSON_IsArray(earlier->value)))
        return; /* all-linear has the experts */
    g_autoptr(cJSON) targets = earlier != NULL && !earlier->is_default
                                   ? cJSON_Duplicate(earlier->value, TRUE)
                                   : cJSON_CreateArray();
    for (char **word = words; *word != NULL; word++) {
        const char *modules =
            sim_list_look_up("*experts.gate_up_proj=experts.gate_proj,experts.up_proj "
                             "*experts.up_proj=experts.up_proj "
                             "*experts.down_proj=experts.down_proj",
                             *word);
        if (modules != NULL)
            cJSON_AddItemToArray(targets, cJSON_CreateString(modules));
        else
            sim_reader_warn(reader, name, "%s is not modelled", *word);
    }
    if (targets->child != NULL)
        sim_reader_put_value(reader, name, "lora.targets", targets);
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
    sim_recipe_read_targets(reader, "target_modules");
    sim_recipe_read_expert_targets(reader, "target_parameters");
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
