#include "input/kinds/device_map.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/error.h"

const char *const sim_map_strategy_names[] = {"auto", "balanced", "balanced_low_0", "sequential",
                                              NULL};

static const double max_size_bytes = 1e18;

typedef struct {
    const char *suffix; /* NULL ends a table */
    double bytes;
    gboolean may_be_bits; /* if it ends in a lower-case b */
} SizeUnit;

static const SizeUnit accelerate_units[] = {
    {"GIB", 1 << 30, FALSE},
    {"MIB", 1 << 20, FALSE},
    {"KIB", 1 << 10, FALSE},
    {"GB", 1e9, TRUE},
    {"MB", 1e6, TRUE},
    {"KB", 1e3, TRUE},
    {0},
};

/* Checkpoints are cut by huggingface_hub, which has units of its own. */
static const SizeUnit hub_units[] = {
    {"TB", 1e12, FALSE}, {"GB", 1e9, FALSE}, {"MB", 1e6, FALSE}, {"KB", 1e3, FALSE}, {0},
};

/* Bytes, or NAN. */
static double parse_size_text(const char *text, const SizeUnit *units)
{
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    const char *suffix = end + strspn(end, " ");
    for (const SizeUnit *unit = units; end != text && unit->suffix != NULL; unit++) {
        if (g_ascii_strcasecmp(suffix, unit->suffix) == 0)
            return floor(number * unit->bytes / (unit->may_be_bits && suffix[1] == 'b' ? 8 : 1));
    }
    return NAN;
}

static gboolean parse_size(const cJSON *value, const SizeUnit *units, gint64 *size_bytes)
{
    double bytes = cJSON_IsString(value) ? parse_size_text(value->valuestring, units)
                                         : cJSON_GetNumberValue(value);
    if (!(bytes >= 0 && bytes <= max_size_bytes) || bytes != floor(bytes))
        return FALSE;
    *size_bytes = (gint64)bytes;
    return TRUE;
}

static gint parse_location_text(const char *typed)
{
    g_autofree char *lower = g_ascii_strdown(typed, -1);
    const char *text = lower;
    if (g_str_equal(text, "cpu"))
        return SIM_ON_CPU;
    if (g_str_equal(text, "disk"))
        return SIM_ON_DISK;
    if (g_str_equal(text, "cuda"))
        return 0;
    guint64 index = 0;
    text += g_str_has_prefix(text, "cuda:") ? strlen("cuda:") : 0;
    return g_ascii_string_to_unsigned(text, 10, 0, SIM_MAX_MAPPED_GPUS - 1, &index, NULL)
               ? (gint)index
               : SIM_NO_LOCATION;
}

static gint parse_location(const cJSON *value)
{
    g_autofree char *quoted = sim_json_quote(value);
    return parse_location_text(cJSON_IsString(value) ? value->valuestring : quoted);
}

static gboolean read_budget(SimWorkload *workload, const cJSON *item, GError **error)
{
    SimDeviceMapRequest *request = &workload->parallel.device_map;
    g_autofree char *key = g_strconcat("max_memory.", item->string, NULL);
    g_autofree char *quoted = sim_json_quote(item);
    gint location = parse_location_text(item->string);
    if (location == SIM_NO_LOCATION || g_ascii_strncasecmp(item->string, "cuda", 4) == 0)
        return sim_settings_refuse(workload->settings, key, error,
                                   "is no device; use a GPU's index below %d, cpu or disk",
                                   SIM_MAX_MAPPED_GPUS);
    if (!parse_size(item, accelerate_units, &request->max_memory.bytes[location]))
        return sim_settings_refuse(workload->settings, key, error,
                                   "%s is not a size that accelerate reads; give whole bytes, or "
                                   "KB, MB, GB, KiB, MiB or GiB",
                                   quoted);
    if (cJSON_IsString(item) && g_str_has_suffix(item->valuestring, "b") &&
        strpbrk(item->valuestring, "iI") == NULL)
        sim_warn(workload->notes, "%s: accelerate reads %s as bits; write B for bytes", key,
                 quoted);
    request->has_max_memory = TRUE;
    return TRUE;
}

static gboolean read_max_memory(SimWorkload *workload, GError **error)
{
    SimDeviceMapRequest *request = &workload->parallel.device_map;
    for (gint location = 0; location < SIM_N_LOCATIONS; location++)
        request->max_memory.bytes[location] = SIM_NO_BUDGET;
    if (sim_settings_get(workload->settings, "max_memory") != NULL)
        return sim_settings_refuse(
            workload->settings, "max_memory", error,
            "give a size for each device, such as {\"0\": \"16GiB\", \"cpu\": \"64GiB\"}");
    g_autoptr(cJSON) section = sim_settings_section(workload->settings, "max_memory");
    for (const cJSON *item = section->child; item != NULL; item = item->next) {
        if (!read_budget(workload, item, error))
            return FALSE;
    }
    return TRUE;
}

static void add_entry(SimDeviceMapRequest *request, const char *path, gint location)
{
    g_array_append_vals(request->entries, &(SimMapEntry){g_intern_string(path), location}, 1);
}

/* A strategy, or one device for everything. */
static gboolean read_single_value(SimWorkload *workload, const cJSON *value, GError **error)
{
    SimDeviceMapRequest *request = &workload->parallel.device_map;
    int strategy = sim_find_name(cJSON_GetStringValue(value), sim_map_strategy_names);
    if (strategy >= 0) {
        request->strategy = (SimMapStrategy)strategy;
        return TRUE;
    }
    add_entry(request, "", parse_location(value));
    if (parse_location(value) != SIM_NO_LOCATION)
        return TRUE;
    g_autofree char *quoted = sim_json_quote(value);
    g_autofree char *choices = sim_describe_choices(
        cJSON_IsString(value) ? value->valuestring : "?", sim_map_strategy_names);
    return sim_settings_refuse(
        workload->settings, "device_map", error,
        "%s is not valid; %s; or give a GPU, or an object of modules and their devices", quoted,
        choices);
}

static gboolean read_map(SimWorkload *workload, GError **error)
{
    SimDeviceMapRequest *request = &workload->parallel.device_map;
    request->strategy = SIM_MAP_EXPLICIT;
    request->entries = g_array_new(FALSE, FALSE, sizeof(SimMapEntry));
    const SimSetting *single = sim_settings_get(workload->settings, "device_map");
    if (single != NULL)
        return read_single_value(workload, single->value, error);

    g_autoptr(cJSON) section = sim_settings_section(workload->settings, "device_map");
    for (const cJSON *item = section->child; item != NULL; item = item->next) {
        g_autofree char *key = g_strconcat("device_map.", item->string, NULL);
        g_autofree char *quoted = sim_json_quote(item);
        if (parse_location(item) == SIM_NO_LOCATION)
            return sim_settings_refuse(
                workload->settings, key, error,
                "%s is no device; use a GPU's index below %d, \"cpu\" or \"disk\"", quoted,
                SIM_MAX_MAPPED_GPUS);
        add_entry(request, item->string, parse_location(item));
    }
    if (section->child == NULL)
        add_entry(request, "",
                  request->disk_offload                                           ? SIM_ON_DISK
                  : request->model_cpu_offload || request->sequential_cpu_offload ? SIM_ON_CPU
                                                                                  : 0);
    return TRUE;
}

static gboolean check_offload_modes(const SimWorkload *workload, GError **error)
{
    const SimDeviceMapRequest *request = &workload->parallel.device_map;
    const struct {
        const char *key;
        gboolean is_on;
    } modes[] = {
        {"device_map", sim_settings_is_given(workload->settings, "device_map")},
        {"enable_model_cpu_offload", request->model_cpu_offload},
        {"enable_sequential_cpu_offload", request->sequential_cpu_offload},
        {"disk_offload", request->disk_offload},
    };
    const char *first = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(modes); i++) {
        if (modes[i].is_on && first != NULL)
            return sim_settings_refuse(
                workload->settings, modes[i].key, error,
                "cannot be combined with %s; remove one, such as by --set %s=null", first, first);
        first = modes[i].is_on ? modes[i].key : first;
    }
    return TRUE;
}

static gint64 count_named_gpus(const SimDeviceMapRequest *request)
{
    gint64 n_gpus = 0;
    for (gint gpu = 0; request->strategy != SIM_MAP_EXPLICIT && gpu < SIM_MAX_MAPPED_GPUS; gpu++)
        n_gpus = request->max_memory.bytes[gpu] != SIM_NO_BUDGET ? gpu + 1 : n_gpus;
    for (guint i = 0; i < request->entries->len; i++) {
        gint location = g_array_index(request->entries, SimMapEntry, i).location;
        n_gpus = sim_location_is_gpu(location) ? MAX(n_gpus, location + 1) : n_gpus;
    }
    return n_gpus;
}

/* input/batch.c has turned devices into parallel.dp. */
static gboolean count_gpus(SimWorkload *workload, GError **error)
{
    const SimDeviceMapRequest *request = &workload->parallel.device_map;
    gint64 n_named = count_named_gpus(request);
    if (!sim_settings_is_given(workload->settings, "parallel.dp")) {
        workload->parallel.dp = MAX(n_named, 1);
        if (request->strategy != SIM_MAP_EXPLICIT && !request->has_max_memory)
            sim_note(workload->notes, "one GPU is assumed; set devices or max_memory for more");
    }
    if (workload->parallel.dp < n_named || workload->parallel.dp > SIM_MAX_MAPPED_GPUS)
        return sim_refuse(
            error, "%s: devices: %" PRId64 " does not suit %s; give from %" PRId64 " to %d",
            workload->settings->origin, workload->parallel.dp,
            request->strategy == SIM_MAP_EXPLICIT || !request->has_max_memory ? "device_map"
                                                                              : "max_memory",
            MAX(n_named, 1), SIM_MAX_MAPPED_GPUS);
    return TRUE;
}

static gboolean read_max_shard_size(SimWorkload *workload, GError **error)
{
    SimDeviceMapRequest *request = &workload->parallel.device_map;
    const SimSetting *setting = sim_settings_get(workload->settings, "max_shard_size");
    if (!sim_settings_is_given(workload->settings, "max_shard_size") ||
        (setting != NULL && parse_size(setting->value, hub_units, &request->max_shard_bytes) &&
         request->max_shard_bytes > 0))
        return TRUE;
    return sim_settings_refuse(workload->settings, "max_shard_size", error,
                               "is not a size that save_pretrained reads; give whole bytes above "
                               "0, or KB, MB, GB or TB, such as \"5GB\"");
}

static void note_unused_keys(const SimWorkload *workload)
{
    const SimDeviceMapRequest *request = &workload->parallel.device_map;
    if (request->has_max_memory && request->strategy == SIM_MAP_EXPLICIT)
        sim_note(workload->notes, "max_memory has no effect unless device_map names a strategy");
    if (request->strategy != SIM_MAP_EXPLICIT &&
        request->max_memory.bytes[SIM_ON_DISK] != SIM_NO_BUDGET)
        sim_note(workload->notes,
                 "max_memory.disk has no effect: the libraries take the disk to be endless");
    if (request->strategy != SIM_MAP_EXPLICIT && workload->diffusion.n_components > 1 &&
        request->max_memory.bytes[SIM_ON_CPU] != SIM_NO_BUDGET)
        sim_note(workload->notes,
                 "max_memory.cpu has no effect: diffusers does not check it for a pipeline");
    if (sim_settings_is_given(workload->settings, "get_balanced_memory") &&
        request->strategy >= SIM_MAP_SEQUENTIAL)
        sim_note(workload->notes, "get_balanced_memory has no effect unless device_map is auto, "
                                  "balanced or balanced_low_0");
}

gboolean sim_device_map_read(SimWorkload *workload, GError **error)
{
    if (!check_offload_modes(workload, error) || !read_map(workload, error) ||
        !read_max_memory(workload, error) || !read_max_shard_size(workload, error) ||
        !count_gpus(workload, error))
        return FALSE;
    note_unused_keys(workload);
    workload->parallel.device_map.is_given = workload->runtime.is_eager = TRUE;
    return TRUE;
}
