/* PaddleNLP names a model as a hub does, or by a local folder. */
#include "core/io/catalogue.h"
#include "input/frameworks/paddlenlp.h"
#include "input/named_model.h"

/* Applied in order to the last part of a hub's name, in lower case, they give the catalogue's. */
static const char *const rewrites[][2] = {
    {"^meta-", ""},
    {"(-(instruct|chat|base|hf|en|v0\\.\\d))+$", ""},
    {"^llama-3(\\.[13])?-", "llama3-"},
    {"^llama-", "llama"},
    {"^deepseek-r1$", "deepseek-v3"},
};

static char *catalogue_name(const char *hub_name)
{
    g_autofree char *last = g_path_get_basename(hub_name);
    char *name = g_ascii_strdown(last, -1);
    for (gsize i = 0; i < G_N_ELEMENTS(rewrites); i++) {
        g_autoptr(GRegex) regex = g_regex_new(rewrites[i][0], 0, 0, NULL);
        g_autofree char *before = name;
        name = g_regex_replace_literal(regex, before, -1, 0, rewrites[i][1], 0, NULL);
    }
    return name;
}

static gboolean holds_config(const char *path)
{
    g_autofree char *config = g_build_filename(path, "config.json", NULL);
    return g_file_test(config, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* A path is relative to the file, or to the working directory. NULL if there is no such model. */
static char *find_model(const char *origin, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(origin);
    g_autofree char *beside = g_build_filename(folder, name, NULL);
    g_autofree char *listed = catalogue_name(name);
    if (!g_path_is_absolute(name) && holds_config(beside))
        return g_steal_pointer(&beside);
    if (holds_config(name))
        return g_strdup(name);
    return sim_catalogue_find(SIM_CATALOGUE_MODELS, listed) ? g_steal_pointer(&listed) : NULL;
}

void sim_paddlenlp_read_model(SimReader *reader)
{
    const char *key = "model_name_or_path";
    const char *name = sim_their_word(reader, key, "");
    if (sim_settings_get(reader->ours, "model.name") != NULL || *name == '\0')
        return;
    g_autofree char *found = find_model(sim_their(reader, key)->origin, name);
    gboolean has_shape = sim_settings_get(reader->ours, "model.hidden") != NULL &&
                         sim_settings_get(reader->ours, "model.vocab") != NULL;
    g_autofree char *hint = g_strdup_printf(
        "%s is %s, which is neither a folder here nor in the catalogue; name its config.json", key,
        name);
    if (found == NULL && !has_shape)
        sim_reader_require(reader, "model", hint);
    if (found == NULL || has_shape || reader->error != NULL)
        return;

    g_autoptr(SimSettings) model = sim_settings_new(found);
    sim_model_load_named(model, found, key, reader->notes, &reader->error);
    for (guint i = 0; i < model->entries->len; i++) {
        const SimSetting *setting = model->entries->pdata[i];
        reader->ours->turn = 0;
        if (sim_settings_get(reader->ours, setting->key) == NULL)
            sim_settings_put(reader->ours, setting->key, setting->value, found);
    }
}
