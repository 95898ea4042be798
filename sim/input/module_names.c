#include "input/module_names.h"

#include <string.h>

#include "core/error.h"

enum { MAX_NAMES = 256 };

struct SimModuleNames {
    const SimWorkload *workload;
    GPtrArray *weights, *linears; /* interned paths from their units */
    GPtrArray *hidden_linears;    /* the linear layers but for the head and the routers */
};

typedef struct {
    const char *names, *modules;
} Alias;

/* These always hold. Latent attention has other projections. */
static const Alias short_names[] = {
    {"q", "q_proj q_a_proj q_b_proj"},
    {"k", "k_proj kv_a_proj_with_mqa kv_b_proj"},
    {"v", "v_proj kv_a_proj_with_mqa kv_b_proj"},
    {"qkv", "q_proj+k_proj+v_proj"},
    {"o", "o_proj"},
    {"gate", "gate_proj"},
    {"up", "up_proj"},
    {"down", "down_proj"},
    {"head", "lm_head"},
    {0},
};

/* These hold where the graph has no module of that name, as it calls every decoder's as Llama does.
 */
static const Alias other_names[] = {
    {"query", "q_proj"},
    {"key", "k_proj"},
    {"value", "v_proj"},
    {"qkv_proj c_attn query_key_value W_pack wqkv Wqkv linear_qkv", "q_proj+k_proj+v_proj"},
    {"output_proj out_proj dense linear_proj", "o_proj"},
    {"c_proj", "o_proj down_proj"},
    {"gate_up_proj linear_fc1", "gate_proj+up_proj"},
    {"w1 wi_0", "gate_proj"},
    {"w3 wi wi_1 fc1 c_fc dense_h_to_4h", "up_proj"},
    {"w2 wo fc2 dense_4h_to_h linear_fc2", "down_proj"},
    {"mlp", "gate_proj up_proj down_proj"},
    {"output embed_out", "lm_head"},
    {"embed_tokens wte word_embeddings tok_embeddings embed_in", "embed_tokens wte"},
    {0},
};

static void add_once(GPtrArray *paths, const char *path)
{
    if (!g_ptr_array_find(paths, path, NULL))
        g_ptr_array_add(paths, (gpointer)path);
}

static void list_paths(SimModuleNames *known, const SimGraph *graph)
{
    for (guint i = 0; i < graph->tensors->len; i++) {
        const SimTensor *tensor = sim_graph_tensor(graph, i);
        if (tensor->role == SIM_TENSOR_PARAMETER)
            add_once(known->weights, g_intern_string(tensor->module->path));
    }
    for (guint i = 0; i < graph->forward->len; i++) {
        const SimNode *node = graph->forward->pdata[i];
        const char *path = sim_linear_path(node);
        if (path == NULL)
            continue;
        add_once(known->linears, path);
        if (node->inputs[1].tensor->is_hidden_matrix && !(node->parts & SIM_PART_ROUTER))
            add_once(known->hidden_linears, path);
    }
}

SimModuleNames *sim_list_module_names(const SimWorkload *workload)
{
    SimModuleNames *known = g_new(SimModuleNames, 1);
    *known = (SimModuleNames){workload, g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new()};
    g_autoptr(SimModel) model =
        sim_model_record(workload->model, &(SimGraphOptions){&workload->runtime, .batch = 1});
    for (guint i = 0; i < model->graphs->len; i++)
        list_paths(known, model->graphs->pdata[i]);
    return known;
}

void sim_module_names_free(SimModuleNames *known)
{
    g_ptr_array_unref(known->weights);
    g_ptr_array_unref(known->linears);
    g_ptr_array_unref(known->hidden_linears);
    g_free(known);
}

static gboolean append_names(GPtrArray *names, const cJSON *text)
{
    g_auto(GStrv) words = g_strsplit_set(cJSON_IsString(text) ? text->valuestring : "", ", ", -1);
    for (char **word = words; *word != NULL; word++) {
        if (**word != '\0')
            g_ptr_array_add(names, g_strdup(*word));
    }
    return cJSON_IsString(text) && names->len <= MAX_NAMES;
}

GStrv sim_read_names(const SimSettings *settings, const char *key, GError **error)
{
    const SimSetting *setting = sim_settings_get(settings, key);
    const cJSON *value = setting != NULL ? setting->value : NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(cJSON) section = sim_settings_section(settings, key);
    gboolean is_read =
        value != NULL ? cJSON_IsArray(value) || append_names(names, value) : section->child == NULL;
    for (const cJSON *item = value != NULL ? value->child : NULL; item && is_read;
         item = item->next)
        is_read = append_names(names, item);
    if (!is_read) {
        sim_settings_set_error(
            settings, key, error,
            "must be a list of at most %d names, such as [\"q_proj\", \"v_proj\"]", MAX_NAMES);
        return NULL;
    }
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(g_steal_pointer(&names), FALSE);
}

static const char *find_alias(const Alias *aliases, const char *name)
{
    for (const Alias *alias = aliases; alias->names != NULL; alias++) {
        g_auto(GStrv) names = g_strsplit(alias->names, " ", -1);
        if (g_strv_contains((const char **)names, name))
            return alias->modules;
    }
    return NULL;
}

typedef gboolean (*Matcher)(const char *path, const char *name);

static gboolean matches_any(const GPtrArray *paths, const char *modules, Matcher matches)
{
    g_auto(GStrv) names = g_strsplit_set(modules != NULL ? modules : "", " +", -1);
    for (char **name = names; *name != NULL; name++) {
        for (guint i = 0; i < paths->len; i++) {
            if (matches(paths->pdata[i], *name))
                return TRUE;
        }
    }
    return FALSE;
}

/* The modules that @name stands for; NULL if there are none. */
static const char *resolve(const GPtrArray *paths, const char *name, Matcher matches)
{
    const char *const readings[] = {find_alias(short_names, name), name,
                                    find_alias(other_names, name)};
    for (gsize i = 0; i < G_N_ELEMENTS(readings); i++) {
        if (matches_any(paths, readings[i], matches))
            return readings[i];
    }
    return NULL;
}

static const char *join(GPtrArray *names, const char *separator)
{
    g_ptr_array_add(names, NULL);
    g_autofree char *text = g_strjoinv(separator, (GStrv)names->pdata);
    return g_intern_string(text);
}

static gboolean is_fused_away(const SimWorkload *workload, const char *name)
{
    static const char *const parts[] = {"q_proj", "k_proj", "v_proj", "gate_proj", "up_proj", NULL};
    return workload->transformer.fused_projections &&
           workload->runtime.habits.has_transformers_modules && g_strv_contains(parts, name);
}

/* The last part of each linear layer's path. */
static const char *list_linears(const SimModuleNames *known)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < known->linears->len; i++) {
        const char *dot = strrchr(known->linears->pdata[i], '.');
        const char *name = g_intern_string(dot != NULL ? dot + 1 : known->linears->pdata[i]);
        if (is_fused_away(known->workload, name))
            name = strchr("qkv", name[0]) != NULL ? "qkv_proj" : "gate_up_proj";
        add_once(names, g_intern_string(name));
    }
    return join(names, ", ");
}

/* The outermost and the innermost module of each weight. */
static const char *list_modules(const SimModuleNames *known)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < known->weights->len; i++) {
        g_auto(GStrv) parts = g_strsplit(known->weights->pdata[i], ".", -1);
        add_once(names, g_intern_string(parts[0]));
        add_once(names, g_intern_string(parts[MAX(g_strv_length(parts), 2) - 2]));
    }
    return join(names, ", ");
}

gboolean sim_resolve_modules(const SimModuleNames *known, const char *key, GStrv names,
                             const char **resolved, GError **error)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (char **name = names; *name != NULL; name++) {
        const char *modules = resolve(known->weights, *name, sim_path_has_module);
        if (modules == NULL)
            return sim_settings_refuse(known->workload->settings, key, error,
                                       "the model has no module \"%s\"; name some of: %s", *name,
                                       list_modules(known));
        g_ptr_array_add(found, (gpointer)modules);
    }
    g_autofree char *list = g_strdelimit(g_strdup(join(found, " ")), "+", ' ');
    *resolved = names[0] != NULL ? g_intern_string(list) : NULL;
    return TRUE;
}

/* A layer takes the first target that matches it. */
static void add_all_linear(const SimModuleNames *known, GPtrArray *targets)
{
    if (known->workload->transformer.fused_projections)
        g_ptr_array_add(targets, "q_proj+k_proj+v_proj gate_proj+up_proj");
    if (known->workload->transformer.experts > 0)
        sim_note(known->workload->notes,
                 "all-linear gives each expert adapters; if your tool leaves "
                 "stacked experts out, set lora.targets=q,k,v,o");
    g_ptr_array_extend(targets, known->hidden_linears, NULL, NULL);
}

gboolean sim_resolve_targets(const SimModuleNames *known, GStrv names, const char **resolved,
                             GError **error)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(GPtrArray) missed = g_ptr_array_new();
    for (char **name = names; *name != NULL; name++) {
        const char *modules = is_fused_away(known->workload, *name)
                                  ? NULL
                                  : resolve(known->linears, *name, sim_path_is_module);
        if (g_str_equal(*name, "all-linear") || g_str_equal(*name, "all"))
            add_all_linear(known, found);
        else
            g_ptr_array_add(modules != NULL ? found : missed,
                            modules != NULL ? (gpointer)modules : *name);
    }
    if (found->len == 0)
        return sim_settings_refuse(known->workload->settings, "lora.targets", error,
                                   "names no linear layer that would train, and patterns are not "
                                   "read; give all-linear, or some of: %s",
                                   list_linears(known));
    if (missed->len > 0)
        sim_warn(known->workload->notes,
                 "lora.targets: the model has no linear layer called %s, so none is adapted there",
                 join(missed, " or "));
    *resolved = join(found, " ");
    return TRUE;
}
