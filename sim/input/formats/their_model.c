#include "input/formats/their_model.h"

#include "input/hub.h"
#include "input/named_model.h"

static gboolean holds_config(const char *path)
{
    g_autofree char *config = g_build_filename(path, "config.json", NULL);
    return g_file_test(config, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* A path is relative to the file, or to the working directory. NULL if there is no such model. */
static char *find_model(SimReader *reader, const SimSetting *setting, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(setting->origin);
    g_autofree char *beside = g_build_filename(folder, name, NULL);
    if (!g_path_is_absolute(name) && holds_config(beside))
        return g_steal_pointer(&beside);
    if (holds_config(name))
        return g_strdup(name);
    g_autofree char *blame = g_strconcat(setting->origin, ": ", setting->key, NULL);
    return sim_hub_find(name, blame, reader->notes);
}

static gboolean has_model(const SimSettings *ours)
{
    return sim_settings_get(ours, "model.name") != NULL ||
           (sim_settings_get(ours, "model.hidden") != NULL &&
            sim_settings_get(ours, "model.vocab") != NULL);
}

void sim_reader_read_model(SimReader *reader, const char *key, const char *name)
{
    name = name != NULL ? name : sim_their_word(reader, key, "");
    if (has_model(reader->ours) || *name == '\0' || reader->error != NULL)
        return;
    g_autofree char *found = find_model(reader, sim_their(reader, key), name);
    if (found == NULL) {
        g_autofree char *remedy = sim_hub_describe_remedy(name);
        g_autofree char *hint = g_strdup_printf("%s is %s, which is %s", key, name, remedy);
        sim_reader_require(reader, "model", hint);
        return;
    }
    g_autoptr(SimSettings) model = sim_settings_new(found);
    sim_model_load_named(model, found, key, reader->notes, &reader->error);
    for (guint i = 0; i < model->entries->len; i++) {
        const SimSetting *setting = model->entries->pdata[i];
        reader->ours->turn = 0;
        if (sim_settings_get(reader->ours, setting->key) == NULL)
            sim_settings_put(reader->ours, setting->key, setting->value, found);
    }
}
