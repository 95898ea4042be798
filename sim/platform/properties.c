#include "platform/properties.h"

#include "core/catalogue.h"
#include "core/error.h"
#include "platform/platform.h"

#define DEVICE_SECTION "platform.device"

static void copy_device_keys(SimSettings *to, const SimSettings *from)
{
    for (guint i = 0; i < from->entries->len; i++) {
        const SimSetting *setting = from->entries->pdata[i];
        if (sim_key_is_within(setting->key, DEVICE_SECTION) && !cJSON_IsNull(setting->value))
            sim_settings_put(to, setting->key, setting->value, setting->origin);
    }
}

static void put_default(const char *name, const char *text, gpointer data)
{
    SimSettings *settings = data;
    g_autofree char *key = g_strconcat(SIM_DEVICE_PREFIX, name, NULL);
    g_autoptr(cJSON) value = cJSON_CreateString(text);
    sim_settings_put_default(settings, key, value, settings->origin);
}

/* The first device of a SimGrid file, such as one from calibrate. Its collectives' efficiencies
 * are shares of that file's links, and stay behind with them. */
static gboolean fill_from_file(SimSettings *settings, const char *path, GError **error)
{
    g_autoptr(SimSettings) none = sim_settings_new(path);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(SimPlatform) platform =
        sim_platform_open(&(SimPlatformRequest){path, .settings = none}, 1, notes, error);
    if (platform == NULL)
        return FALSE;
    SimDevice device = *sim_platform_device(platform, 0);
    for (guint collective = 0; collective < SIM_N_COLLECTIVES; collective++)
        device.collective_efficiencies[collective] = 0;
    sim_device_for_each_property(&device, put_default, settings);
    return TRUE;
}

/* Only the user may name a SimGrid file, so that files cannot name one another in a circle. */
static gboolean fill_from_preset(SimSettings *settings, gboolean is_users, GError **error)
{
    const SimSetting *preset = sim_settings_get(settings, SIM_DEVICE_PREFIX "preset");
    if (preset == NULL || !cJSON_IsString(preset->value))
        return TRUE;
    const char *name = preset->value->valuestring;
    if (is_users && g_str_has_suffix(name, ".xml"))
        return fill_from_file(settings, name, error);
    g_autofree char *blame = g_strconcat(preset->origin, ": ", preset->key, NULL);
    g_autoptr(cJSON) entry = sim_catalogue_load(SIM_CATALOGUE_PLATFORMS, name, blame, error);
    if (entry == NULL)
        return FALSE;
    if (!cJSON_IsObject(sim_json_member(entry, "device")))
        return sim_refuse(error, "%s: %s has no \"device\" object; name a catalogue platform",
                          blame, name);
    sim_settings_put_default(settings, DEVICE_SECTION, sim_json_member(entry, "device"), name);
    return TRUE;
}

gboolean sim_resolve_device(const SimSettings *own, const SimPlatformRequest *request,
                            SimDevice *device, GPtrArray *notes, GError **error)
{
    g_autoptr(SimSettings) merged = sim_settings_new(own->origin);
    gboolean is_users = sim_settings_is_given(request->settings, SIM_DEVICE_PREFIX "preset");
    if (!is_users)
        copy_device_keys(merged, own);
    else
        sim_note(notes,
                 SIM_DEVICE_PREFIX
                 "preset replaces all that %s says of its devices, but not its links",
                 request->name);
    copy_device_keys(merged, request->settings);
    if (!fill_from_preset(merged, is_users, error) ||
        !sim_keys_read(sim_device_keys, merged, SIM_DEVICE_PREFIX, device, error))
        return FALSE;

    const char *limit = SIM_DEVICE_PREFIX "power_limit";
    if (device->power_limit_w > 0 && device->rated_power_w == 0)
        return sim_settings_refuse(
            merged, limit, error, "needs " SIM_DEVICE_PREFIX "rated_power to compare with; add it");
    if (device->power_limit_w > device->rated_power_w)
        sim_note(notes, "%s has no effect above the rated %s", limit,
                 sim_format(device->rated_power_w, SIM_UNIT_WATTS).text);
    return TRUE;
}
