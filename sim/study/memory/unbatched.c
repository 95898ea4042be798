#include "study/memory/unbatched.h"

#include "input/kinds/kinds.h"
#include "platform/open.h"

static gboolean lacks_seq(const SimSettings *settings)
{
    return sim_settings_get(settings, "seq") == NULL;
}

static gboolean lacks_batch(const SimSettings *settings)
{
    return sim_settings_get(settings, "global_batch") == NULL;
}

const char *sim_find_missing_batch(const SimSources *sources)
{
    g_autoptr(SimSettings) settings = sim_sources_merge(sources, NULL, NULL, NULL);
    if (settings == NULL || !sim_settings_train_layers(settings))
        return NULL;
    if (lacks_seq(settings))
        return lacks_batch(settings) ? "seq and global_batch" : "seq";
    return lacks_batch(settings) ? "global_batch" : NULL;
}

/* 1 for a value that the loader will refuse. */
static guint degree(const SimSettings *settings, const char *key)
{
    const SimSetting *setting = sim_settings_get(settings, key);
    double value = setting != NULL ? sim_json_as_number(setting->value) : 1;
    return value >= 1 && value <= SIM_MAX_DEVICES ? (guint)value : 1;
}

static gboolean read_node_devices(SimWorkload *workload, GError **error)
{
    g_autoptr(SimPlatform) platform = sim_platform_open(
        &workload->platform, sim_count_devices(&workload->parallel), workload->notes, error);
    if (platform != NULL)
        workload->parallel.node_devices = sim_platform_device(platform, 0)->host_devices;
    return platform != NULL;
}

SimWorkload *sim_load_unbatched(const SimSources *sources, GError **error)
{
    g_autoptr(SimSettings) settings = sim_sources_merge(sources, NULL, NULL, error);
    if (settings == NULL)
        return NULL;
    /* The shortest sequence that every layout can cut. */
    g_autofree char *seq = g_strdup_printf("seq=%.0f", 2.0 * degree(settings, "parallel.tp") *
                                                           degree(settings, "parallel.cp"));
    g_autoptr(GPtrArray) assignments = g_ptr_array_new();
    for (char **given = sources->assignments; given != NULL && *given != NULL; given++)
        g_ptr_array_add(assignments, *given);
    if (lacks_seq(settings))
        g_ptr_array_add(assignments, seq);
    if (lacks_batch(settings))
        g_ptr_array_add(assignments, (gpointer) "gradient_accumulation_steps=1");
    if (lacks_batch(settings) && sim_settings_get(settings, "micro_batch") == NULL)
        g_ptr_array_add(assignments, (gpointer) "micro_batch=1");
    g_ptr_array_add(assignments, NULL);

    SimSources completed = *sources;
    completed.assignments = (char **)assignments->pdata;
    g_autoptr(SimWorkload) workload = sim_workload_load(&completed, error);
    if (workload == NULL || !read_node_devices(workload, error))
        return NULL;
    return g_steal_pointer(&workload);
}
