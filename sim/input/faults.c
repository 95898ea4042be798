#include "input/faults.h"

#include <string.h>

#include "core/error.h"
#include "core/job/device.h"
#include "input/resolved.h"

#define KEY(name, field, kind) name, SIM_KEY_##kind, offsetof(SimFault, field)

const SimKey sim_fault_keys[] = {
    {"rank", SIM_KEY_FREE_FORM,
     .help = "where: a number, a list, or ranges such as \"0,8-15\"; all ranks if absent"},
    {"node", SIM_KEY_FREE_FORM, .help = "or nodes, written in the same way"},
    {"link", SIM_KEY_FREE_FORM,
     .help = "or links, by a name or a list of them, such as nic5, uplink* or nvlink[8-15]"},
    {KEY("slowdown", slowdown, NUMBER), .min = 1, .max = 1e6,
     .help = "every kernel takes this many times as long"},
    {"device", SIM_KEY_FREE_FORM,
     .help = "a catalogue platform whose device stands in, or an object of device keys"},
    {KEY("spread", spread, NUMBER), .max = 1,
     .help = "each rank draws a lasting slowdown, with a mean of 1 and this standard deviation"},
    {KEY("jitter", jitter, NUMBER), .max = 1, .help = "the same, drawn anew for every kernel"},
    {KEY("seed", seed, COUNT), .max = 1e15, .help = "of those draws", .fallback = "0"},
    {KEY("bandwidth", bytes_per_s, NUMBER), .min = 1e3, .max = 1e18, .unit = SIM_UNIT_BYTES_PER_S,
     .help = "one way: of a rank's NIC, of a node's NICs together, or of a link"},
    {KEY("bandwidth_share", bandwidth_share, NUMBER), .min = 1e-6, .max = 1,
     .help = "or the share of their bandwidth that is left"},
    {KEY("latency", latency_s, NUMBER), .max = 10, .unit = SIM_UNIT_SECONDS,
     .help = "of those NICs or links"},
    {KEY("oversubscription", oversubscription, NUMBER), .min = 1, .max = 1e4,
     .help = "of the spine, in place of platform.oversubscription"},
    {0},
};

gboolean sim_parse_ranges(const char *text, GArray *ranges)
{
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item != NULL; item++) {
        char *dash = strchr(*item, '-');
        if (dash != NULL)
            *dash = '\0';
        guint64 first = 0;
        guint64 last = 0;
        if (!g_ascii_string_to_unsigned(g_strstrip(*item), 10, 0, G_MAXINT, &first, NULL) ||
            !g_ascii_string_to_unsigned(g_strstrip(dash != NULL ? dash + 1 : *item), 10, first,
                                        G_MAXINT, &last, NULL))
            return FALSE;
        g_array_append_vals(ranges, &(SimFaultRange){(guint)first, (guint)last}, 1);
    }
    return items[0] != NULL;
}

static gboolean add_ranges(SimFault *fault, const cJSON *value)
{
    if (cJSON_IsNumber(value))
        return sim_parse_ranges(sim_format_exact(value->valuedouble).text, fault->ranges);
    return cJSON_IsString(value) && sim_parse_ranges(value->valuestring, fault->ranges);
}

static gboolean add_link(SimFault *fault, const cJSON *value)
{
    if (cJSON_IsString(value))
        g_ptr_array_add(fault->links, g_utf8_make_valid(value->valuestring, -1));
    return cJSON_IsString(value);
}

static const struct {
    const char *key;
    gboolean (*add)(SimFault *fault, const cJSON *value);
    const char *remedy;
} targets[] = {
    {"rank", add_ranges, "give a whole number, a list of them, or ranges such as \"0,8-15\""},
    {"node", add_ranges, "give a whole number, a list of them, or ranges such as \"0,8-15\""},
    {"link", add_link, "give a name such as \"nic5\" or \"uplink*\", or a list of names"},
};

static const cJSON *given(const cJSON *entry, const char *key)
{
    const cJSON *value = sim_json_member(entry, key);
    return cJSON_IsNull(value) ? NULL : value;
}

static gboolean read_target(SimFault *fault, const cJSON *entry, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(targets); i++) {
        const cJSON *value = given(entry, targets[i].key);
        if (value == NULL)
            continue;
        if (fault->ranges->len + fault->links->len > 0)
            return sim_refuse(error,
                              "%s: has more than one of rank, node and link; give each a "
                              "fault of its own",
                              fault->blame);
        gboolean is_list = cJSON_IsArray(value) && value->child != NULL;
        for (const cJSON *item = is_list ? value->child : value; item != NULL;
             item = is_list ? item->next : NULL) {
            g_autofree char *quoted = sim_json_quote(item);
            if (!targets[i].add(fault, item))
                return sim_refuse(error, "%s.%s: %s is not valid; %s", fault->blame, targets[i].key,
                                  quoted, targets[i].remedy);
        }
    }
    fault->is_nodes = given(entry, "node") != NULL;
    return TRUE;
}

static gboolean read_device(SimFault *fault, const cJSON *value, GError **error)
{
    if (cJSON_IsString(value)) {
        fault->device = cJSON_CreateObject();
        cJSON_AddStringToObject(fault->device, "preset", value->valuestring);
    } else if (cJSON_IsObject(value) && value->child != NULL) {
        fault->device = cJSON_Duplicate(value, TRUE);
    } else if (value != NULL) {
        return sim_refuse(error,
                          "%s.device: give a catalogue platform such as \"dgx-a100-80gb\", or "
                          "device keys such as {\"power_limit\": \"400W\"}",
                          fault->blame);
    }
    return TRUE;
}

static const char *find_contradiction(const SimFault *fault, const cJSON *entry)
{
    gboolean is_random = given(entry, "jitter") != NULL || given(entry, "spread") != NULL;
    gboolean changes_devices = sim_fault_changes_devices(fault) || is_random;
    if (!changes_devices && !sim_fault_changes_links(fault) && fault->oversubscription == 0)
        return "changes nothing; add slowdown, device, jitter, spread, bandwidth, "
               "bandwidth_share, latency or oversubscription";
    if (fault->links->len > 0 && changes_devices)
        return "a link runs no kernels; give it bandwidth, bandwidth_share or latency";
    if (fault->bytes_per_s > 0 && fault->bandwidth_share > 0)
        return "has both bandwidth and bandwidth_share; remove one";
    if (fault->oversubscription > 0 && fault->links->len + fault->ranges->len > 0)
        return "oversubscription is of the whole spine; give it a fault of its own, or slow one "
               "leaf's link, such as uplink3";
    if (given(entry, "seed") != NULL && !is_random)
        return "has a seed but draws nothing; add jitter or spread, or remove the seed";
    return NULL;
}

static gboolean add_fault(GArray *faults, const cJSON *entry, const char *origin, const char *key,
                          GError **error)
{
    g_array_set_size(faults, faults->len + 1);
    SimFault *fault = &g_array_index(faults, SimFault, faults->len - 1);
    *fault = (SimFault){.blame = g_strconcat(origin, ": ", key, NULL),
                        .ranges = g_array_new(FALSE, FALSE, sizeof(SimFaultRange)),
                        .links = g_ptr_array_new_with_free_func(g_free),
                        .latency_s = -1};
    if (!cJSON_IsObject(entry))
        return sim_refuse(error, "%s: give objects such as {\"rank\": 5, \"slowdown\": 1.5}",
                          fault->blame);
    g_autoptr(SimSettings) settings = sim_settings_new(origin);
    sim_settings_put(settings, key, entry, origin);
    g_autofree char *prefix = g_strconcat(key, ".", NULL);
    g_autofree char *device_prefix = g_strconcat(key, ".device.", NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    sim_keys_list(sim_fault_keys, prefix, names);
    g_autofree char *any_device_key = g_strconcat(device_prefix, "*", NULL);
    g_ptr_array_remove(names, (gpointer)g_intern_string(any_device_key));
    sim_keys_list(sim_device_keys, device_prefix, names);

    g_autoptr(cJSON) nested = sim_settings_to_json(settings, key); /* keys may have had dots */
    entry = nested;
    SimDevice unused = {0};
    if (!sim_keys_check_known(settings, names, error) ||
        !sim_keys_read(sim_fault_keys, settings, prefix, fault, error) ||
        !sim_keys_read(sim_device_keys, settings, device_prefix, &unused, error) ||
        !read_target(fault, entry, error) || !read_device(fault, given(entry, "device"), error))
        return FALSE;
    const char *contradiction = find_contradiction(fault, entry);
    return contradiction == NULL || sim_refuse(error, "%s: %s", fault->blame, contradiction);
}

static void clear_fault(gpointer data)
{
    SimFault *fault = data;
    g_free(fault->blame);
    g_array_unref(fault->ranges);
    g_ptr_array_unref(fault->links);
    cJSON_Delete(fault->device);
}

/* One fault may stand without a list, so that --set and sweep can reach its keys. */
GArray *sim_faults_read(const SimSettings *settings, GError **error)
{
    g_autoptr(GArray) faults = g_array_new(FALSE, FALSE, sizeof(SimFault));
    g_array_set_clear_func(faults, clear_fault);
    const SimSetting *setting = NULL;
    for (guint i = 0; i < settings->entries->len; i++) {
        const SimSetting *entry = settings->entries->pdata[i];
        if (sim_key_is_within(entry->key, "faults") && !cJSON_IsNull(entry->value))
            setting = entry;
    }
    if (setting == NULL)
        return g_steal_pointer(&faults);

    gboolean is_whole = g_str_equal(setting->key, "faults");
    if (!is_whole || !cJSON_IsArray(setting->value)) {
        g_autoptr(cJSON) members = sim_settings_to_json(settings, "faults");
        return add_fault(faults, is_whole ? setting->value : members, setting->origin, "faults",
                         error)
                   ? g_steal_pointer(&faults)
                   : NULL;
    }
    for (const cJSON *entry = setting->value->child; entry != NULL; entry = entry->next) {
        g_autofree char *key = g_strdup_printf("faults[%u]", faults->len);
        if (!add_fault(faults, entry, setting->origin, key, error))
            return NULL;
    }
    return g_steal_pointer(&faults);
}

static void describe_target(const SimFault *fault, GString *text)
{
    const SimFaultRange *ranges = (const SimFaultRange *)fault->ranges->data;
    guint n_items = fault->links->len + fault->ranges->len;
    gboolean is_one = n_items == 1 && (fault->links->len == 1 || ranges->first == ranges->last);
    g_string_append_printf(text, "%s%s%s", n_items == 0 ? "all " : "",
                           fault->links->len > 0 ? "link"
                           : fault->is_nodes     ? "node"
                                                 : "rank",
                           is_one ? "" : "s");
    for (guint i = 0; i < MIN(n_items, 8); i++) {
        g_string_append(text, i > 0 ? ", " : " ");
        if (fault->links->len > 0)
            g_string_append(text, fault->links->pdata[i]);
        else
            g_string_append_printf(text, ranges[i].first < ranges[i].last ? "%u-%u" : "%u",
                                   ranges[i].first, ranges[i].last);
    }
    g_string_append(text, n_items > 8 ? ", ...:" : ":");
}

GString *sim_fault_describe(const SimFault *fault)
{
    GString *text = g_string_new("");
    if (fault->oversubscription > 0)
        g_string_append_printf(text, "a %s:1 spine,",
                               sim_format(fault->oversubscription, SIM_UNIT_NONE).text);
    if (fault->oversubscription == 0 || sim_fault_changes_devices(fault) ||
        sim_fault_changes_links(fault))
        describe_target(fault, g_string_append(text, text->len > 0 ? " " : ""));
    for (const cJSON *key = fault->device != NULL ? fault->device->child : NULL; key != NULL;
         key = key->next) {
        g_autofree char *value = sim_json_quote(key);
        g_string_append_printf(text, " %s %s,",
                               g_str_equal(key->string, "preset") ? "the device of" : key->string,
                               cJSON_IsString(key) ? key->valuestring : value);
    }
    const struct {
        gboolean is_given;
        const char *before;
        SimText value;
        const char *after;
    } parts[] = {
        {fault->slowdown > 0, "kernels take ", sim_format(fault->slowdown, SIM_UNIT_NONE),
         " times as long"},
        {fault->spread > 0, "speeds spread by ", sim_format(100 * fault->spread, SIM_UNIT_NONE),
         "%"},
        {fault->jitter > 0, "kernels jitter by ", sim_format(100 * fault->jitter, SIM_UNIT_NONE),
         "%"},
        {fault->spread + fault->jitter > 0, "seed ", sim_format_exact((double)fault->seed), ""},
        {fault->bytes_per_s > 0, "", sim_format(fault->bytes_per_s, SIM_UNIT_BYTES_PER_S),
         fault->links->len > 0 ? ""
         : fault->is_nodes     ? " over all NICs"
                               : " over the NIC"},
        {fault->bandwidth_share > 0, "", sim_format(100 * fault->bandwidth_share, SIM_UNIT_NONE),
         "% of the bandwidth"},
        {fault->latency_s >= 0, "a latency of ", sim_format_seconds(fault->latency_s), ""},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i].is_given)
            g_string_append_printf(text, " %s%s%s,", parts[i].before, parts[i].value.text,
                                   parts[i].after);
    }
    if (g_str_has_suffix(text->str, ":"))
        g_string_append(text, " no change,");
    return g_string_truncate(text, text->len - 1);
}
