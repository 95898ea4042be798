#include "search/space.h"

#include <inttypes.h>
#include <string.h>

#include "core/error.h"
#include "core/io/catalogue.h"
#include "core/io/json.h"
#include "input/batch.h"
#include "input/resolved.h"
#include "input/schema.h"
#include "platform/fabric/machine.h"
#include "search/variations.h"

/* Keys that suit only the layout that they were written for. */
static const char *const tied_to_layout[] = {"parallel.stage_layers", "parallel.microbatch_group",
                                             "parallel.expert_tp", "mesh_mapping", NULL};
static const char *const tied_to_size[] = {"platform.topology", "platform.slices", NULL};

/* Keys that are invalid on one device without sharding, and so are left out of the sample. */
static const char *const needing_devices[] = {"parallel.stage_layers",
                                              "parallel.microbatch_group",
                                              "parallel.expert_tp",
                                              "parallel.node_group_size",
                                              "zero_optimization.zero_hpz_partition_size",
                                              "fsdp.reshard_after_forward",
                                              "offload_optimizer.ratio",
                                              "offload_param.device",
                                              "mesh_mapping",
                                              "faults",
                                              NULL};

gint64 sim_choice_count(const SimChoices *choices, guint index)
{
    const char *value = choices->values[index];
    return value != NULL ? g_ascii_strtoll(value, NULL, 10) : 1;
}

gboolean sim_choice_is_on(const SimChoices *choices, guint index)
{
    return g_strcmp0(choices->values[index], "true") == 0;
}

const char *sim_intern_count(gint64 count)
{
    char text[24];
    (void)g_snprintf(text, sizeof text, "%" PRId64, count);
    return g_intern_string(text);
}

static void set_key(cJSON *root, const char *key, const char *text)
{
    sim_json_set(root, key, text != NULL ? sim_parse_bare_value(text) : NULL);
}

cJSON *sim_space_write(const SimSpace *space, const SimChoices *choices, gint64 global_batch,
                       const char *const *without)
{
    cJSON *root = cJSON_Duplicate(space->base, TRUE);
    for (guint i = 0; i < space->n_choices; i++) {
        const SimChoice *choice = &space->choices[i];
        if (choices->values[i] != NULL || !choice->keeps_base)
            set_key(root, choice->key, choices->values[i]);
    }
    if (space->global_batch > 0)
        set_key(root, "global_batch", sim_intern_count(global_batch));
    for (; without != NULL && *without != NULL; without++)
        set_key(root, *without, NULL);
    return root;
}

static gboolean is_set(const SimSettings *settings, const char *key)
{
    for (guint i = 0; i < settings->entries->len; i++) {
        const SimSetting *setting = settings->entries->pdata[i];
        if (sim_key_is_within(setting->key, key) && !setting->is_default &&
            g_str_has_prefix(setting->origin, "--set"))
            return TRUE;
    }
    return FALSE;
}

/* Takes devices and gradient_accumulation_steps out of --set. Left there, they would fix dp and
 * micro_batch, which the search is to choose. */
static GStrv take_shorthands(SimSpace *space, char *const *assignments, GError **error)
{
    static const char *const keys[] = {"devices", "gradient_accumulation_steps"};
    gint64 *counts[] = {&space->n_devices, &space->n_passes};
    g_autoptr(GStrvBuilder) rest = g_strv_builder_new();
    g_autoptr(SimSettings) taken = sim_settings_new("--set");
    for (; assignments != NULL && *assignments != NULL; assignments++) {
        const char *equals = strchr(*assignments, '=');
        guint i = sim_assigns_key(*assignments, keys[0]) ? 0 : 1;
        g_autoptr(cJSON) value = equals != NULL ? sim_parse_bare_value(equals + 1) : NULL;
        if (value != NULL && sim_assigns_key(*assignments, keys[i]))
            sim_settings_put(taken, keys[i], value, "--set");
        else
            g_strv_builder_add(rest, *assignments);
    }
    for (guint i = 0; i < G_N_ELEMENTS(keys) && *error == NULL; i++) {
        gint64 count = sim_batch_read_count(taken, keys[i], error);
        if (count > 0 && *counts[i] > 0 && count != *counts[i])
            sim_settings_set_error(taken, keys[i], error, "differs from --devices; remove one");
        *counts[i] = MAX(*counts[i], count);
    }
    return *error == NULL ? g_strv_builder_end(rest) : NULL;
}

static SimChoice *find_choice(SimSpace *space, const char *key)
{
    for (guint i = 0; i < space->n_choices; i++) {
        if (g_str_equal(space->choices[i].key, key))
            return &space->choices[i];
    }
    return NULL;
}

static void add_given(SimChoice *choice, const cJSON *value)
{
    g_autofree char *json = sim_json_print(value);
    const char *text = cJSON_IsString(value) ? value->valuestring : json;
    if (choice->given == NULL)
        choice->given = g_ptr_array_new();
    g_ptr_array_add(choice->given, cJSON_IsNull(value) ? NULL : (gpointer)g_intern_string(text));
}

static gboolean add_variation(SimSpace *space, const SimVariation *variation, GError **error)
{
    static const char *const of_the_job[] = {"model",   "seq",       "global_batch",
                                             "devices", "framework", "gradient_accumulation_steps"};
    const char *key = g_str_equal(variation->key, "platform") ? "platform.name" : variation->key;
    gboolean is_refused = g_str_equal(key, "parallel") || g_str_equal(key, "mesh");
    for (gsize i = 0; i < G_N_ELEMENTS(of_the_job); i++)
        is_refused |= sim_key_is_within(key, of_the_job[i]);
    if (is_refused)
        return sim_refuse(error,
                          "--vary: %s: a search keeps the job as it is, and takes single "
                          "keys of its layout; use sweep",
                          key);
    SimChoice *choice = find_choice(space, key);
    if (choice == NULL && space->n_choices == SIM_MAX_CHOICES)
        return sim_refuse(error, "--vary: %s: makes over %d choices; vary fewer keys", key,
                          SIM_MAX_CHOICES);
    if (choice == NULL)
        *(choice = &space->choices[space->n_choices++]) = (SimChoice){.key = g_intern_string(key)};
    for (guint i = 0; i < variation->values->len; i++) {
        g_autoptr(cJSON) value = sim_parse_bare_value(variation->values->pdata[i]);
        add_given(choice, value);
    }
    return TRUE;
}

static gboolean list_choices(SimSpace *space, const SimSettings *settings,
                             const GPtrArray *variations, GError **error)
{
    if (!sim_space_add_usual_choices(space, settings, error))
        return FALSE;
    for (guint i = 0; i < variations->len; i++) {
        if (!add_variation(space, variations->pdata[i], error))
            return FALSE;
    }
    g_autoptr(cJSON) root = sim_settings_to_json(settings, "");
    for (SimChoice *choice = space->choices; choice < space->choices + space->n_choices; choice++) {
        if (is_set(settings, choice->key) && choice->given != NULL)
            sim_note(space->notes, "--set %s gives way to --vary", choice->key);
        else if (is_set(settings, choice->key))
            add_given(choice, sim_json_find(root, choice->key));
    }
    return TRUE;
}

static void drop_keys(SimSpace *space, const SimSettings *settings, const char *const *keys,
                      const char *what)
{
    for (; *keys != NULL; keys++) {
        if (is_set(settings, *keys))
            continue;
        if (sim_settings_is_given(settings, *keys))
            sim_note(space->notes, "%s is left out, as it suits one %s; --set keeps it", *keys,
                     what);
        set_key(space->base, *keys, NULL);
    }
}

static gint64 count_own_devices(const SimSpace *space, const SimSettings *settings)
{
    double product = 1;
    for (guint i = 0; i < space->n_choices; i++) {
        const SimSetting *setting = sim_settings_get(settings, space->choices[i].key);
        if (space->choices[i].is_factor && setting != NULL &&
            sim_json_as_number(setting->value) >= 1)
            product *= sim_json_as_number(setting->value);
    }
    return (gint64)MIN(product, SIM_MAX_DEVICES);
}

/* A file that gives a micro-batch and accumulation steps has a batch that grows with the devices.
 */
static gint64 find_global_batch(const SimSpace *space, const SimSources *sources,
                                const SimSettings *settings)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *devices = g_strdup_printf("devices=%" PRId64, space->n_devices);
    for (char **text = sources->assignments; *text != NULL; text++)
        g_strv_builder_add(builder, *text);
    g_strv_builder_add(builder, devices);
    g_auto(GStrv) assignments = g_strv_builder_end(builder);
    SimSources sized = *sources;
    sized.assignments = assignments;
    g_autoptr(SimSettings) resized = sim_sources_merge(&sized, NULL, NULL, NULL);
    g_autoptr(GError) ignored = NULL;
    gint64 batch = resized != NULL ? sim_batch_read_count(resized, "global_batch", &ignored) : 0;
    return batch > 0 ? batch : sim_batch_read_count(settings, "global_batch", &ignored);
}

static SimWorkload *load_sample(const SimSpace *space, GError **error)
{
    SimChoices choices = {0};
    for (guint i = 0; i < space->n_choices; i++) {
        const SimChoice *choice = &space->choices[i];
        choices.values[i] = choice->is_factor ? "1"
                            : !choice->list   ? choice->given->pdata[0]
                                              : NULL;
    }
    g_autoptr(cJSON) root = sim_space_write(space, &choices, 1, needing_devices);
    SimSources sources = sim_space_sources(space, root);
    return sim_workload_load(&sources, error);
}

/* Checks one value of --set or --vary by itself, and normalises it: 1e2 to 100, Full to full. */
static gboolean check_given(const SimChoice *choice, guint index, GError **error)
{
    SimKey keys[] = {{choice->key, SIM_KEY_COUNT, .min = 1, .max = SIM_MAX_DEVICES}, {0}};
    for (const SimKey *key = sim_workload_keys; key->name != NULL; key++)
        keys[0] = g_str_equal(key->name, choice->key) ? *key : keys[0];
    gboolean is_known = keys[0].help != NULL || choice->is_degree;
    g_autoptr(cJSON) value = sim_parse_bare_value(choice->given->pdata[index]);
    if (!is_known || cJSON_IsObject(value) || keys[0].type == SIM_KEY_COUNT_LIST)
        return TRUE;
    g_autoptr(SimSettings) settings = sim_settings_new("");
    sim_settings_put(settings, choice->key, value, choice->given->len > 1 ? "--vary" : "--set");
    gint64 field = 0;
    keys[0].offset = 0;
    if (!sim_keys_read(keys, settings, "", &field, error))
        return FALSE;
    g_autofree char *lower = g_ascii_strdown(choice->given->pdata[index], -1);
    if (keys[0].type == SIM_KEY_FLAG || keys[0].type == SIM_KEY_CHOICE ||
        g_str_equal(choice->key, "parallel.schedule"))
        choice->given->pdata[index] = (gpointer)g_intern_string(lower);
    if (keys[0].type == SIM_KEY_COUNT)
        choice->given->pdata[index] = (gpointer)sim_intern_count(field);
    return TRUE;
}

static gboolean check_choices(const SimSpace *space, GError **error)
{
    for (const SimChoice *choice = space->choices; choice < space->choices + space->n_choices;
         choice++) {
        for (guint i = 0; choice->given != NULL && i < choice->given->len; i++) {
            if (choice->given->pdata[i] != NULL && !check_given(choice, i, error))
                return FALSE;
        }
    }
    return TRUE;
}

/* DeepEP needs GPUs of Hopper's age or later, which are those with fp8. HybridEP is NVIDIA's own,
 * and so needs a switch in the node. */
static void find_dispatchers(SimSpace *space)
{
    const SimPlatformRequest *request = &space->sample->platform;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    SimMachine machine = {0};
    if (sim_catalogue_find(SIM_CATALOGUE_PLATFORMS, request->name) == NULL ||
        !sim_machine_load(request, &machine, notes, NULL) || machine.spec.torus_axes > 0 ||
        machine.device.fp8_flops_per_s == 0 || machine.spec.scale_up_kind == SIM_SCALE_UP_PCIE)
        return;
    space->dispatchers = 1U << SIM_DISPATCH_DEEPEP;
    if (machine.spec.scale_up_kind != SIM_SCALE_UP_MESH)
        space->dispatchers |= 1U << SIM_DISPATCH_HYBRIDEP;
}

static gboolean fill_space(SimSpace *space, const SimSources *sources, const GPtrArray *variations,
                           GError **error)
{
    g_autoptr(SimSettings) settings = sim_sources_merge(sources, NULL, space->notes, error);
    if (settings == NULL || !list_choices(space, settings, variations, error))
        return FALSE;
    space->origin = g_strdup(settings->origin);
    space->base = sim_settings_to_json(settings, "");
    set_key(space->base, "devices", NULL);

    gint64 n_own = count_own_devices(space, settings);
    if (space->n_devices == 0 && n_own == 1)
        return sim_refuse(error, "--devices: missing; say how many devices there are");
    space->n_devices = space->n_devices > 0 ? space->n_devices : n_own;
    space->global_batch = find_global_batch(space, sources, settings);
    drop_keys(space, settings, tied_to_layout, "layout");
    if (space->n_devices != n_own)
        drop_keys(space, settings, tied_to_size, "number of devices");

    /* If the sample is refused, the files' own message is better, as it names the file at fault. */
    g_autoptr(GError) cause = NULL;
    g_autoptr(GError) own_cause = NULL;
    if ((space->sample = load_sample(space, &cause)) != NULL) {
        find_dispatchers(space);
        return check_choices(space, error);
    }
    g_autoptr(SimWorkload) own = sim_workload_load(sources, &own_cause);
    return sim_refuse(error, "%s", (own == NULL ? own_cause : cause)->message);
}

SimSpace *sim_space_open(const SimSources *sources, const GPtrArray *variations, gint64 n_devices,
                         GError **error)
{
    g_autoptr(SimSpace) space = g_new0(SimSpace, 1);
    space->n_devices = n_devices;
    space->notes = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) assignments = take_shorthands(space, sources->assignments, error);
    SimSources rest = *sources;
    rest.assignments = assignments;
    rest.is_layout_open = TRUE;
    return assignments != NULL && fill_space(space, &rest, variations, error)
               ? g_steal_pointer(&space)
               : NULL;
}

void sim_space_free(SimSpace *space)
{
    for (guint i = 0; i < space->n_choices; i++)
        g_clear_pointer(&space->choices[i].given, g_ptr_array_unref);
    g_clear_pointer(&space->sample, sim_workload_free);
    g_ptr_array_unref(space->notes);
    cJSON_Delete(space->base);
    g_free(space->origin);
    g_free(space);
}
