/* What Megatron does to some modules of a layer: it computes them again, offloads what they save,
 * or replays them from CUDA graphs. */
#include "input/frameworks/megatron.h"
#include "input/schema.h"

/* The words of @text, which is the value of their @name, that are among @known. Others get a
 * warning. The caller frees the array. */
static cJSON *list_modules(SimReader *reader, const char *name, const char *text,
                           const char *const *known)
{
    cJSON *modules = cJSON_CreateArray();
    g_auto(GStrv) words = g_strsplit_set(text, " ,", -1);
    for (char **word = words; *word != NULL; word++) {
        if (g_strv_contains(known, *word))
            cJSON_AddItemToArray(modules, cJSON_CreateString(*word));
        else if (**word != '\0')
            sim_reader_warn(reader, name, "%s is not modelled", *word);
    }
    return modules;
}

/* "uniform" keeps the input of each n layers; "block" recomputes the first n of each chunk. */
static void read_recomputed_layers(SimReader *reader)
{
    const char *name = sim_their(reader, "--recompute-num-layers") != NULL
                           ? "--recompute-num-layers"
                           : "--checkpoint-num-layers";
    gint64 n_layers = sim_their_count(reader, name, 1);
    gboolean is_block =
        g_ascii_strcasecmp(sim_their_word(reader, "--recompute-method", ""), "block") == 0;
    if (is_block && n_layers == 0)
        sim_reader_put(reader, name, "recompute", "none");
    else if (is_block || n_layers != 1)
        sim_reader_put_count(reader, name, is_block ? "recompute.layers" : "recompute.group",
                             n_layers);
}

/* The attention core alone is what "selective" means already. */
static void read_recomputed_modules(SimReader *reader, gboolean offloads)
{
    const char *name = "--recompute-modules";
    gboolean adds_moe = sim_their_flag(reader, "--moe-layer-recompute");
    g_autofree char *text =
        g_strconcat(sim_their_word(reader, name, "core_attn"), adds_moe ? " moe" : "", NULL);
    if (g_str_equal(text, "core_attn") && !offloads)
        return;
    g_autoptr(cJSON) modules = list_modules(reader, name, text, sim_recomputed_module_names);
    sim_reader_put(reader, name, "recompute", "none");
    sim_reader_put_value(reader, name, "recompute.modules", modules);
}

/* fused_group_mlp is the name of both of the experts' modules, where they are one kernel. */
static void read_offloaded_modules(SimReader *reader)
{
    const char *name = "--offload-modules";
    g_autoptr(GString) text = g_string_new(sim_their_word(reader, name, ""));
    g_string_replace(text, "fused_group_mlp", "expert_fc1 moe_act", 0);
    g_autoptr(cJSON) modules = list_modules(reader, name, text->str, sim_offloaded_module_names);
    sim_reader_put_value(reader, name, "recompute.offload_modules", modules);
}

void sim_megatron_read_recompute(SimReader *reader)
{
    const char *offloading = "--fine-grained-activation-offloading";
    gboolean offloads = sim_their_flag(reader, offloading);
    gboolean is_full = g_str_equal(sim_our_word(reader, "recompute"), "full");
    if (is_full)
        read_recomputed_layers(reader);
    else if (g_str_equal(sim_our_word(reader, "recompute"), "selective"))
        read_recomputed_modules(reader, offloads);

    if (offloads && sim_their(reader, "--offload-modules") == NULL)
        sim_reader_refuse(reader, offloading, "Megatron needs --offload-modules with it; add that");
    else if (offloads && is_full)
        sim_reader_warn(reader, offloading, "not modelled with full recomputation");
    else if (offloads)
        read_offloaded_modules(reader);
}

/* No modules, or "full", means all of a layer that has fixed shapes. A graph of the expert block
 * has the router and its counts, but ours launch the routed experts one by one. */
void sim_megatron_read_graphs(SimReader *reader)
{
    const char *impl = "--cuda-graph-impl";
    const char *name = sim_their(reader, "--cuda-graph-scope") != NULL ? "--cuda-graph-scope"
                                                                       : "--cuda-graph-modules";
    if (g_str_equal(sim_their_word(reader, impl, "none"), "none") &&
        !sim_their_flag(reader, "--enable-cuda-graph") &&
        !sim_their_flag(reader, "--external-cuda-graph"))
        return;
    const char *text = sim_their_word(reader, name, "");
    if (g_str_equal(sim_their_word(reader, impl, ""), "full_iteration"))
        text = "full_iteration";
    else if (*text == '\0' || g_str_equal(text, "full") || g_str_equal(text, "[]"))
        text = sim_our_count(reader, "model.experts") > 0 ? "attn mamba mlp moe" : "attn mamba mlp";

    g_autofree char *parts =
        g_strconcat(text, sim_list_has(text, "moe") ? " moe_router moe_preprocess" : "", NULL);
    g_autoptr(cJSON) modules = list_modules(reader, name, parts, sim_graph_scope_names);
    sim_reader_put_value(reader, name, "cuda_graphs", modules);
}
