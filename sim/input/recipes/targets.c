/* Turns PEFT's target_modules and target_parameters into lora.targets. Our targets hold in every
 * layer and tower, so those that the recipe's targets do not reach are named in freeze. */
#include <string.h>

#include "input/recipes/recipe.h"

enum { MAX_LAYERS = 256 };

typedef struct {
    SimReader *reader;
    cJSON *names;
    GHashTable *reached; /* for each name within a layer, a flag for each of the layers */
    guint n_layers;
    const char *narrowing; /* their key that picks layers or the language model, or NULL */
    gboolean reaches_tower;
} Targets;

void sim_recipe_freeze(SimReader *reader, const char *name, const cJSON *parts)
{
    const SimSetting *earlier = sim_settings_get(reader->ours, "freeze");
    g_autoptr(cJSON) all = earlier != NULL && cJSON_IsArray(earlier->value)
                               ? cJSON_Duplicate(earlier->value, TRUE)
                               : cJSON_CreateArray();
    if (earlier != NULL && cJSON_IsString(earlier->value))
        cJSON_AddItemToArray(all, cJSON_Duplicate(earlier->value, TRUE));
    for (const cJSON *part = parts->child; part != NULL; part = part->next)
        cJSON_AddItemToArray(all, cJSON_Duplicate(part, TRUE));
    if (parts->child != NULL)
        sim_reader_put_value(reader, name, "freeze", all);
}

/* Returns the flags of @module's layers. */
static guint8 *add_target(Targets *targets, const char *module)
{
    guint8 *layers = g_hash_table_lookup(targets->reached, module);
    if (layers == NULL) {
        layers = g_new0(guint8, MAX_LAYERS);
        g_hash_table_insert(targets->reached, g_strdup(module), layers);
        cJSON_AddItemToArray(targets->names, cJSON_CreateString(module));
    }
    return layers;
}

static gboolean matches_under(const GRegex *pattern, const char *const *roots, guint layer,
                              const char *module)
{
    gboolean matches = FALSE;
    for (; *roots != NULL && !matches; roots++) {
        g_autofree char *path = g_strdup_printf("%s.%u.%s", *roots, layer, module);
        matches = g_regex_match(pattern, path, 0, NULL);
    }
    return matches;
}

/* PEFT matches a regular expression against the whole path of each module. */
static void match_targets(Targets *targets, const char *name)
{
    static const char *const modules[] = {
        "self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.o_proj",
        "mlp.gate_proj",    "mlp.up_proj",      "mlp.down_proj"};
    static const char *const language[] = {"model.layers", "model.language_model.layers",
                                           "model.text_model.layers", "language_model.model.layers",
                                           NULL};
    static const char *const towers[] = {"model.visual.blocks", "visual.blocks",
                                         "model.vision_tower.vision_model.encoder.layers",
                                         "vision_tower.vision_model.encoder.layers", NULL};
    g_autofree char *text = g_strdup_printf("^(?:%s)$", sim_their_word(targets->reader, name, ""));
    g_autoptr(GRegex) pattern = g_regex_new(text, G_REGEX_RAW, 0, NULL);
    for (gsize i = 0; pattern != NULL && i < G_N_ELEMENTS(modules); i++) {
        targets->reaches_tower |= matches_under(pattern, towers, 0, modules[i]);
        for (guint layer = 0; layer < targets->n_layers; layer++) {
            if (matches_under(pattern, language, layer, modules[i]))
                add_target(targets, strchr(modules[i], '.') + 1)[layer] = TRUE;
        }
    }
    targets->narrowing = name;
    if (targets->names->child == NULL)
        sim_reader_refuse(targets->reader, name,
                          "matches no projection of the language model; give a list of names");
}

/* The layer in a @path such as "model.layers.7.mlp.up_proj" or "7.mlp.up_proj"; -1 for none. */
static gint64 find_layer(const char *path)
{
    g_autoptr(GRegex) number =
        g_regex_new("(?:^|\\b(?:layers?|blocks?|h)\\.)(\\d{1,9})\\.", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *digits =
        g_regex_match(number, path, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return digits != NULL ? g_ascii_strtoll(digits, NULL, 10) : -1;
}

/* @path is the end of the paths that their key @name adapts, and @module is our word for it. */
static void add_path(Targets *targets, const char *name, const char *path, const char *module)
{
    guint8 *layers = add_target(targets, module);
    gint64 only = find_layer(path);
    gboolean is_in_tower = sim_list_has("*visual.* *vision_*", path);
    for (guint layer = 0; layer < targets->n_layers; layer++)
        layers[layer] |= !is_in_tower && (only < 0 || only == layer);
    targets->reaches_tower |= is_in_tower;
    if (only >= 0 || is_in_tower)
        targets->narrowing = name;
}

static void list_modules(Targets *targets, const char *name)
{
    g_auto(GStrv) words = sim_recipe_split(targets->reader, name);
    for (char **word = words; *word != NULL; word++) {
        char *last = strrchr(*word, '.') != NULL ? strrchr(*word, '.') + 1 : *word;
        if (sim_list_has("embed_tokens wte word_embeddings", last))
            sim_reader_warn(targets->reader, name, "an adapter on %s is not modelled", last);
        else if (g_str_equal(last, "lm_head")) /* which is in no layer */
            cJSON_AddItemToArray(targets->names, cJSON_CreateString(last));
        else
            add_path(targets, name, *word, last);
    }
}

static void list_parameters(Targets *targets, const char *name)
{
    g_auto(GStrv) words = sim_recipe_split(targets->reader, name);
    for (char **word = words; *word != NULL; word++) {
        const char *modules =
            sim_list_look_up("*experts.gate_up_proj=experts.gate_proj,experts.up_proj "
                             "*experts.up_proj=experts.up_proj "
                             "*experts.down_proj=experts.down_proj",
                             *word);
        if (modules != NULL)
            add_path(targets, name, *word, modules);
        else
            sim_reader_warn(targets->reader, name, "%s is not modelled", *word);
    }
}

static guint count_targets_in(const Targets *targets, guint layer)
{
    guint count = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, targets->reached);
    for (gpointer layers = NULL; g_hash_table_iter_next(&each, NULL, &layers);)
        count += ((const guint8 *)layers)[layer];
    return count;
}

/* Adds each run of layers without a target to @frozen. Returns whether the others have them all. */
static gboolean list_bare_layers(const Targets *targets, cJSON *frozen)
{
    gboolean is_uniform = TRUE;
    for (guint layer = 0, first = 0; layer < targets->n_layers; layer++) {
        guint count = count_targets_in(targets, layer);
        if (count > 0) {
            is_uniform &= count == g_hash_table_size(targets->reached);
            first = layer + 1;
        } else if (layer + 1 == targets->n_layers || count_targets_in(targets, layer + 1) > 0) {
            g_autofree char *range = g_strdup_printf("layers.%u-%u", first, layer);
            cJSON_AddItemToArray(frozen, cJSON_CreateString(range));
        }
    }
    return is_uniform;
}

/* An encoder and a decoder number their layers apart, which freeze does not. */
static void freeze_unreached(const Targets *targets, gboolean may_freeze_towers)
{
    SimReader *reader = targets->reader;
    g_autoptr(cJSON) frozen = cJSON_CreateArray();
    gboolean is_exact = list_bare_layers(targets, frozen);
    if (frozen->child != NULL && (sim_our_count(reader, "model.layers") != targets->n_layers ||
                                  sim_our_count(reader, "model.encoder_layers") > 0)) {
        is_exact = FALSE;
        cJSON_Delete(frozen);
        frozen = cJSON_CreateArray();
    }
    if (!is_exact)
        sim_reader_warn(reader, targets->narrowing,
                        "targets that differ from layer to layer are not modelled; each is adapted "
                        "in the other layers too");
    if (may_freeze_towers && !targets->reaches_tower &&
        sim_settings_is_given(reader->ours, "model.vision")) {
        cJSON_AddItemToArray(frozen, cJSON_CreateString("vision"));
        cJSON_AddItemToArray(frozen, cJSON_CreateString("projector"));
    }
    sim_recipe_freeze(reader, targets->narrowing, frozen);
}

void sim_recipe_read_targets(SimReader *reader, const char *modules, const char *parameters,
                             const char *all_linear)
{
    g_autoptr(cJSON) names = cJSON_CreateArray();
    g_autoptr(GHashTable) reached = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    gint64 n_layers = sim_our_count(reader, "model.layers");
    Targets targets = {reader, names, reached,
                       .n_layers = n_layers > 0 ? (guint)MIN(n_layers, MAX_LAYERS) : MAX_LAYERS};
    gboolean names_all =
        sim_list_has("all all-linear [?all-linear?] [?all?]", sim_their_spelling(reader, modules));
    gboolean adds_all = sim_their_flag(reader, all_linear);
    gboolean has_all = names_all || adds_all;
    const char *cause = adds_all ? all_linear : modules;
    g_auto(GStrv) experts = sim_recipe_split(reader, parameters);
    if (has_all)
        add_path(&targets, cause, "", "all-linear");

    if (!sim_their_is_given(reader, modules) && (adds_all || *experts != NULL))
        cause = adds_all ? all_linear : parameters; /* and the default modules give way */
    else if (sim_their(reader, modules) == NULL)
        return;
    else if (!names_all && strpbrk(sim_their_word(reader, modules, ""), "*|(\\") == NULL)
        list_modules(&targets, modules);
    else if (!has_all)
        match_targets(&targets, modules);
    list_parameters(&targets, parameters);

    gboolean is_all_alone = has_all && names->child->next == NULL;
    sim_reader_put_value(reader, cause, "lora.targets", is_all_alone ? names->child : names);
    if (targets.narrowing != NULL && reader->error == NULL)
        freeze_unreached(&targets, !has_all);
}
