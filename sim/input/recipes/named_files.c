/* The files that a recipe names. */
#include <string.h>

#include "core/io/file.h"
#include "core/io/files_read.h"
#include "input/formats/syntax.h"
#include "input/recipes/recipe.h"

/* Recipes give paths from the root of their repository, which lies somewhere above them. */
static char *find_file(const char *origin, const char *name)
{
    if (g_file_test(name, G_FILE_TEST_IS_REGULAR))
        return g_strdup(name);
    g_autofree char *folder = g_canonicalize_filename(origin, NULL);
    while (!g_path_is_absolute(name) && strlen(folder) > 2) {
        g_autofree char *below = folder;
        folder = g_path_get_dirname(below);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    sim_files_read_add(name); /* as it may appear */
    return NULL;
}

cJSON *sim_recipe_load_named(SimReader *reader, const char *name, char **path)
{
    *path = find_file(sim_their(reader, name)->origin, sim_their_word(reader, name, ""));
    if (*path == NULL || reader->error != NULL)
        return NULL;
    g_autofree char *text = sim_text_load(*path, &reader->error);
    return text == NULL ? NULL
                        : sim_syntax_parse(sim_syntax_of(text, *path), text, *path, reader->notes,
                                           &reader->error);
}

/* The files that LLaMA-Factory and axolotl ship are named as ds_z3_offload_config.json and
 * zero3_bf16_cpuoffload_params.json, and leave the three sizes to the Trainer. */
static cJSON *guess_from_name(SimReader *reader, const char *name)
{
    g_autofree char *file = g_path_get_basename(sim_their_spelling(reader, name));
    g_autoptr(GRegex) regex =
        g_regex_new("(?:z|zero|stage)[-_]?([0-3])(?!\\d)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, file, 0, &match))
        return NULL;
    g_autofree char *digit = g_match_info_fetch(match, 1);
    int stage = g_ascii_digit_value(*digit);
    gboolean offloads = strstr(file, "offload") != NULL && strstr(file, "no_offload") == NULL;
    cJSON *zero = cJSON_CreateObject();
    cJSON_AddNumberToObject(zero, "stage", stage);
    if (offloads && strstr(file, "offload_param") == NULL)
        cJSON_AddStringToObject(zero, "offload_optimizer.device", "cpu");
    if (stage == 3) {
        if (offloads && strstr(file, "offload_optim") == NULL)
            cJSON_AddStringToObject(zero, "offload_param.device", "cpu");
        cJSON_AddStringToObject(zero, "reduce_bucket_size", "auto");
        cJSON_AddStringToObject(zero, "stage3_prefetch_bucket_size", "auto");
        cJSON_AddStringToObject(zero, "stage3_param_persistence_threshold", "auto");
    }
    sim_reader_warn(reader, name,
                    "%s is not here, so stage %d%s is taken from its name; name the file after "
                    "this one for its other settings",
                    sim_their_word(reader, name, ""), stage, offloads ? " with offload" : "");
    cJSON *root = cJSON_CreateObject();
    cJSON_AddItemToObject(root, "zero_optimization", zero);
    return root;
}

static cJSON *load_deepspeed(SimReader *reader, const char *name, char **origin)
{
    if (sim_their(reader, name) == NULL) {
        *origin = g_strconcat(reader->theirs->origin, ": ", name, NULL);
        return sim_settings_section(reader->theirs, name);
    }
    cJSON *root = sim_recipe_load_named(reader, name, origin);
    if (*origin != NULL)
        return root;
    *origin = g_strdup(sim_their_word(reader, name, ""));
    root = guess_from_name(reader, name);
    g_autofree char *hint = g_strdup_printf(
        "%s is %s, which is not here; name that file too, or give its stage", name, *origin);
    if (root == NULL)
        sim_reader_require(reader, "parallel.zero", hint);
    return root != NULL ? root : cJSON_CreateObject();
}

void sim_recipe_follow_deepspeed(SimReader *reader, const char *name)
{
    SimReader *deepspeed = reader->deepspeed;
    if (!sim_settings_is_given(reader->theirs, name) || sim_their_holds(reader, "deepspeed=false"))
        return;
    if (deepspeed->has_file) {
        sim_reader_note(reader, name, "%s is read in its place", deepspeed->theirs->origin);
        return;
    }
    g_autofree char *origin = NULL;
    g_autoptr(cJSON) root = load_deepspeed(reader, name, &origin);
    if (root == NULL)
        return;
    /* Keys from --set are there already, and win. */
    g_autoptr(SimSettings) earlier = deepspeed->theirs;
    deepspeed->has_file = TRUE;
    deepspeed->theirs = sim_settings_new(origin);
    deepspeed->theirs->turn = reader->theirs->turn;
    sim_settings_put(deepspeed->theirs, "", root, origin);
    for (guint i = 0; i < earlier->entries->len; i++) {
        const SimSetting *setting = earlier->entries->pdata[i];
        deepspeed->theirs->turn = setting->turn;
        sim_settings_put(deepspeed->theirs, setting->key, setting->value, setting->origin);
    }
    deepspeed->theirs->turn = reader->theirs->turn;
}
