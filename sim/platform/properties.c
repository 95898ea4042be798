#include "platform/properties.h"

#include "core/error.h"
#include "platform/entry.h"
#include "platform/xml/text.h"

#define DEVICE_SECTION "platform.device"
#define NCCL_SECTION DEVICE_SECTION ".nccl"

static void copy_keys(SimSettings *to, const SimSettings *from, const char *section)
{
    for (guint i = 0; i < from->entries->len; i++) {
        const SimSetting *setting = from->entries->pdata[i];
        if (sim_key_is_within(setting->key, section) && !cJSON_IsNull(setting->value))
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
    g_autoptr(GPtrArray) link_names = g_ptr_array_new_with_free_func(g_free);
    g_auto(SimXmlSource) source = {0};
    g_autoptr(SimRouter) router = sim_xml_text_check(path, &source, &(const char *){NULL}, error)
                                      ? sim_router_open(path, &source, link_names, error)
                                      : NULL;
    if (router == NULL)
        return FALSE;
    if (router->hosts->len == 0)
        return sim_refuse(error, "%s: has no device to take as a preset; add a host", path);
    SimDevice device;
    if (!sim_resolve_host_device(&g_array_index(router->hosts, SimHost, 0), path,
                                 &(SimPlatformRequest){path, .settings = none}, &device, notes,
                                 error))
        return FALSE;
    for (guint collective = 0; collective < SIM_N_COLLECTIVES; collective++)
        device.collective_efficiencies[collective] = 0;
    sim_device_for_each_property(&device, put_default, settings);
    return TRUE;
}

/* Only the user may name a SimGrid file, so that files cannot name one another in a circle. */
static gboolean fill_from_preset(SimSettings *settings, gboolean is_users, GPtrArray *notes,
                                 GError **error)
{
    const SimSetting *preset = sim_settings_get(settings, SIM_DEVICE_PREFIX "preset");
    if (preset == NULL || !cJSON_IsString(preset->value))
        return TRUE;
    const char *name = preset->value->valuestring;
    if (is_users && g_str_has_suffix(name, ".xml"))
        return fill_from_file(settings, name, error);
    g_autofree char *blame = g_strconcat(preset->origin, ": ", preset->key, NULL);
    g_autoptr(cJSON) entry = sim_load_platform_entry(name, blame, notes, error);
    if (entry == NULL)
        return FALSE;
    if (!cJSON_IsObject(sim_json_member(entry, "device")))
        return sim_refuse(error, "%s: %s has no \"device\" object; name a catalogue platform",
                          blame, name);
    sim_settings_put_default(settings, DEVICE_SECTION, sim_json_member(entry, "device"), name);
    return TRUE;
}

static gboolean check_forced_choices(const SimSettings *settings, const SimNccl *nccl,
                                     const char *platform, GError **error)
{
    gboolean is_nvls = nccl->algorithm >= SIM_ALGORITHM_NVLS;
    const struct {
        gboolean is_forced;
        double efficiency;
        const char *key, *name;
    } choices[] = {
        {nccl->algorithm == SIM_ALGORITHM_TREE, nccl->tree_efficiency, NCCL_SECTION ".algorithm",
         "tree"},
        {is_nvls, nccl->nvls_efficiency, NCCL_SECTION ".algorithm", "nvls"},
        {nccl->protocol == SIM_PROTOCOL_LL, nccl->ll_efficiency, NCCL_SECTION ".protocol", "ll"},
        {nccl->protocol == SIM_PROTOCOL_LL128, nccl->ll128_efficiency, NCCL_SECTION ".protocol",
         "ll128"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(choices); i++) {
        if (choices[i].is_forced && choices[i].efficiency == 0)
            return sim_settings_refuse(
                settings, choices[i].key, error,
                "%s has no %s; choose another, or if the real machine has it, "
                "give " NCCL_SECTION ".%s_efficiency",
                platform, choices[i].name, choices[i].name);
    }
    if (is_nvls && nccl->protocol > SIM_PROTOCOL_SIMPLE)
        return sim_settings_refuse(settings, NCCL_SECTION ".protocol", error,
                                   "NVLS runs only with simple; choose that, or another algorithm");
    return TRUE;
}

static gboolean check_power_limit(const SimSettings *settings, const SimDevice *device,
                                  GPtrArray *notes, GError **error)
{
    const char *key = SIM_DEVICE_PREFIX "power_limit";
    double limit_w = device->power_limit_w;
    if (limit_w == 0)
        return TRUE;
    if (device->rated_power_w == 0)
        return sim_settings_refuse(
            settings, key, error, "needs " SIM_DEVICE_PREFIX "rated_power to compare with; add it");
    if (limit_w < device->min_power_limit_w)
        return sim_settings_refuse(
            settings, key, error,
            "%s cannot be set below %s; raise it, or change " SIM_DEVICE_PREFIX "min_power_limit",
            device->name, sim_format(device->min_power_limit_w, SIM_UNIT_WATTS).text);
    if (limit_w <= device->static_power_w)
        return sim_settings_refuse(settings, key, error,
                                   "%s draws %s at any clock; give more than that", device->name,
                                   sim_format(device->static_power_w, SIM_UNIT_WATTS).text);
    if (limit_w > device->rated_power_w)
        sim_note(notes, "%s has no effect above the rated %s", key,
                 sim_format(device->rated_power_w, SIM_UNIT_WATTS).text);
    if (limit_w < device->rated_power_w && device->static_power_w == 0)
        sim_warn(
            notes,
            "%s has no static_power, so a power limit slows it too little; set " SIM_DEVICE_PREFIX
            "static_power to what it draws at rest",
            device->name);
    return TRUE;
}

gboolean sim_resolve_device(const SimSettings *own, const SimPlatformRequest *request,
                            SimDevice *device, GPtrArray *notes, GError **error)
{
    g_autoptr(SimSettings) merged = sim_settings_new(own->origin);
    gboolean is_users = sim_settings_is_given(request->settings, SIM_DEVICE_PREFIX "preset");
    if (!is_users)
        copy_keys(merged, own, DEVICE_SECTION);
    else
        sim_note(notes,
                 SIM_DEVICE_PREFIX
                 "preset replaces all that %s says of its devices, but not its links",
                 request->name);
    copy_keys(merged, request->settings, DEVICE_SECTION);
    if (!fill_from_preset(merged, is_users, notes, error))
        return FALSE;
    /* These keys describe the fabric, so like the links they never come from a preset. */
    sim_settings_remove(merged, NCCL_SECTION);
    copy_keys(merged, own, NCCL_SECTION);
    copy_keys(merged, request->settings, NCCL_SECTION);
    if (sim_settings_get(merged, SIM_DEVICE_PREFIX "permute_efficiency") != NULL)
        sim_note(notes,
                 "%s: permute_efficiency is dropped, as an expert layer's kernels are now timed "
                 "one by one; write the platform again",
                 request->name);
    return sim_keys_read(sim_device_keys, merged, SIM_DEVICE_PREFIX, device, error) &&
           check_forced_choices(merged, &device->nccl, request->name, error) &&
           check_power_limit(merged, device, notes, error);
}

gboolean sim_resolve_host_device(const SimHost *host, const char *file_name,
                                 const SimPlatformRequest *request, SimDevice *device,
                                 GPtrArray *notes, GError **error)
{
    g_autofree char *origin = g_strdup_printf("%s: host %s", file_name, host->name);
    g_autoptr(SimSettings) own = sim_settings_new(origin);
    for (const SimKey *key = sim_device_keys; key->name != NULL; key++) {
        g_autofree char *name = g_strconcat(SIM_DEVICE_PREFIX, key->name, NULL);
        g_autoptr(cJSON) value = cJSON_CreateString(sim_host_property(host, key->name));
        if (value != NULL)
            sim_settings_put(own, name, value, origin);
    }
    g_autoptr(cJSON) speed = cJSON_CreateNumber(host->flops_per_s);
    if (sim_host_property(host, "preset") != NULL) /* which only fills the gaps */
        sim_settings_put_default(own, SIM_DEVICE_PREFIX "flops", speed, origin);
    *device = (SimDevice){.name = "device", .flops_per_s = host->flops_per_s};
    if (!sim_resolve_device(own, request, device, notes, error))
        return FALSE;
    if (!(device->flops_per_s > 0 && device->flops_per_s < G_MAXDOUBLE))
        return sim_refuse(
            error, "%s: speed: must be above zero; give the device's peak, such as 989Tf", origin);
    return TRUE;
}

gboolean sim_change_device(SimDevice *device, const cJSON *keys, const char *blame,
                           GPtrArray *notes, GError **error)
{
    g_autoptr(SimSettings) own = sim_settings_new(blame);
    sim_device_for_each_property(device, put_default, own);
    g_autoptr(SimSettings) changes = sim_settings_new(blame);
    sim_settings_put(changes, DEVICE_SECTION, keys, blame);
    if (sim_settings_is_given(changes, NCCL_SECTION))
        return sim_refuse(error, "%s.device.nccl: describes the whole fabric; set " NCCL_SECTION,
                          blame);
    g_autoptr(GPtrArray) unused = g_ptr_array_new_with_free_func(g_free);
    gboolean is_replaced = sim_settings_is_given(changes, SIM_DEVICE_PREFIX "preset");
    if (is_replaced) {
        *device = (SimDevice){.name = "device", .n_in_step = device->n_in_step};
        sim_note(notes, "faults: another device keeps the platform's links, unless bandwidth or a "
                        "fault of a link such as nvlink[0-7] changes them");
    }
    if (!sim_resolve_device(own, &(SimPlatformRequest){blame, .settings = changes}, device,
                            is_replaced ? unused : notes, error))
        return FALSE;
    return device->flops_per_s > 0 ||
           sim_refuse(error, "%s.device.flops: missing; add the dense bf16 peak", blame);
}
