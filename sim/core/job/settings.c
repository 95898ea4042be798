#include "core/job/settings.h"

#include <string.h>

#include "core/error.h"

static void free_setting(gpointer data)
{
    SimSetting *setting = data;
    g_free(setting->key);
    g_free(setting->origin);
    cJSON_Delete(setting->value);
    g_free(setting);
}

SimSettings *sim_settings_new(const char *origin)
{
    SimSettings *settings = g_new0(SimSettings, 1);
    settings->entries = g_ptr_array_new_with_free_func(free_setting);
    settings->origin = g_strdup(origin);
    settings->foreign = g_ptr_array_new_with_free_func((GDestroyNotify)sim_settings_free);
    return settings;
}

void sim_settings_free(SimSettings *settings)
{
    g_ptr_array_unref(settings->entries);
    g_ptr_array_unref(settings->foreign);
    g_free(settings->origin);
    g_free(settings);
}

gboolean sim_key_is_within(const char *key, const char *section)
{
    gsize length = strlen(section);
    return strncmp(key, section, length) == 0 && (key[length] == '\0' || key[length] == '.');
}

static void store(SimSettings *settings, const char *key, const cJSON *value, const char *origin,
                  gboolean is_default)
{
    if (cJSON_IsObject(value)) {
        for (const cJSON *item = value->child; item != NULL; item = item->next) {
            g_autofree char *below = g_strconcat(key, *key != '\0' ? "." : "", item->string, NULL);
            store(settings, below, item, origin, is_default);
        }
        return;
    }
    gint place = -1; /* a new value for a key keeps its place: the order of a mesh matters */
    for (guint i = settings->entries->len; i-- > 0;) {
        const SimSetting *old = settings->entries->pdata[i];
        if (!sim_key_is_within(old->key, key) && !sim_key_is_within(key, old->key))
            continue;
        if (is_default && !cJSON_IsNull(old->value))
            return;
        place = (gint)i;
        g_ptr_array_remove_index(settings->entries, i);
    }
    SimSetting setting = {g_strdup(key), cJSON_Duplicate(value, TRUE), g_strdup(origin), is_default,
                          is_default ? 0 : settings->turn};
    g_ptr_array_insert(settings->entries, place, g_memdup2(&setting, sizeof setting));
}

void sim_settings_put(SimSettings *settings, const char *key, const cJSON *value,
                      const char *origin)
{
    store(settings, key, value, origin, FALSE);
}

void sim_settings_put_default(SimSettings *settings, const char *key, const cJSON *value,
                              const char *origin)
{
    store(settings, key, value, origin, TRUE);
}

void sim_settings_remove(SimSettings *settings, const char *key)
{
    for (guint i = settings->entries->len; i-- > 0;) {
        const SimSetting *setting = settings->entries->pdata[i];
        if (sim_key_is_within(setting->key, key))
            g_ptr_array_remove_index(settings->entries, i);
    }
}

cJSON *sim_settings_section(const SimSettings *settings, const char *section)
{
    cJSON *members = cJSON_CreateObject();
    for (guint i = 0; i < settings->entries->len; i++) {
        const SimSetting *setting = settings->entries->pdata[i];
        if (sim_key_is_within(setting->key, section) && setting->key[strlen(section)] == '.' &&
            !cJSON_IsNull(setting->value))
            cJSON_AddItemToObject(members, setting->key + strlen(section) + 1,
                                  cJSON_Duplicate(setting->value, TRUE));
    }
    return members;
}

const SimSetting *sim_settings_get(const SimSettings *settings, const char *key)
{
    for (guint i = 0; i < settings->entries->len; i++) {
        const SimSetting *setting = settings->entries->pdata[i];
        if (g_str_equal(setting->key, key))
            return cJSON_IsNull(setting->value) ? NULL : setting;
    }
    return NULL;
}

gboolean sim_settings_is_given(const SimSettings *settings, const char *key)
{
    for (guint i = 0; i < settings->entries->len; i++) {
        const SimSetting *setting = settings->entries->pdata[i];
        if (sim_key_is_within(setting->key, key) && !setting->is_default &&
            !cJSON_IsNull(setting->value))
            return TRUE;
    }
    return FALSE;
}

void sim_settings_set_error(const SimSettings *settings, const char *key, GError **error,
                            const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    const SimSetting *setting = sim_settings_get(settings, key);
    (void)sim_refuse(error, "%s: %s: %s", setting != NULL ? setting->origin : settings->origin, key,
                     message);
}
