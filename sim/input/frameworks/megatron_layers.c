/* Megatron's models whose layers differ: hybrid patterns, and linear or sparse attention. */
#include <inttypes.h>
#include <string.h>

#include "input/frameworks/megatron.h"

static const char variant[] = "--experimental-attention-variant";

static const char *block_of(char letter)
{
    static const char letters[] = "MG*-E";
    static const char *const blocks[] = {"mamba2", "delta_net", "attention", "mlp", "experts"};
    const char *found = letter != '\0' ? strchr(letters, letter) : NULL;
    return found != NULL ? blocks[found - letters] : NULL;
}

static const char *pattern_flag(const SimReader *reader)
{
    const char *old = "--hybrid-override-pattern";
    return sim_their(reader, old) != NULL ? old : "--hybrid-layer-pattern";
}

gboolean sim_megatron_is_hybrid(const SimReader *reader)
{
    return sim_their(reader, pattern_flag(reader)) != NULL;
}

/* Sets our @key from their @flag, or else from Megatron's default, on behalf of their @name. */
static void put_size(SimReader *reader, const char *name, const char *key, const char *flag,
                     gint64 usual)
{
    sim_reader_put_count(reader, sim_their(reader, flag) != NULL ? flag : name, key,
                         sim_their_count(reader, flag, usual));
}

/* Its mixer is twice as wide as the stream, and scans in chunks of 128. */
static void read_mamba(SimReader *reader, const char *name)
{
    gint64 head_dim = MAX(sim_their_count(reader, "--mamba-head-dim", 64), 1);
    put_size(reader, name, "model.mamba2.heads", "--mamba-num-heads",
             2 * sim_our_count(reader, "model.hidden") / head_dim);
    put_size(reader, name, "model.mamba2.head_dim", "--mamba-head-dim", 64);
    put_size(reader, name, "model.mamba2.state", "--mamba-state-dim", 128);
    put_size(reader, name, "model.mamba2.groups", "--mamba-num-groups", 8);
    sim_reader_put_count(reader, name, "model.mamba2.chunk", 128);
}

static void read_delta_net(SimReader *reader, const char *name)
{
    put_size(reader, name, "model.delta_net.heads", "--linear-num-value-heads", 32);
    put_size(reader, name, "model.delta_net.key_heads", "--linear-num-key-heads", 16);
    put_size(reader, name, "model.delta_net.key_dim", "--linear-key-head-dim", 128);
    put_size(reader, name, "model.delta_net.value_dim", "--linear-value-head-dim", 128);
    put_size(reader, name, "model.delta_net.conv", "--linear-conv-kernel-dim", 4);
}

/* Each letter is a layer of one block. The caller frees the list. */
static cJSON *list_blocks(SimReader *reader, const char *name, const char *letters)
{
    cJSON *blocks = cJSON_CreateArray();
    for (; *letters != '\0'; letters++) {
        if (block_of(*letters) != NULL)
            cJSON_AddItemToArray(blocks, cJSON_CreateString(block_of(*letters)));
        else if (*letters != '|')
            sim_reader_refuse(reader, name,
                              "has a sign that is not modelled; use M, G, *, - and E, with | "
                              "between stages and / before each prediction module");
    }
    return blocks;
}

/* All modules have the same layers, which together are one of ours. */
static void read_prediction_modules(SimReader *reader, const char *name, char **modules)
{
    g_autoptr(cJSON) blocks = list_blocks(reader, name, modules[0]);
    g_autoptr(GString) layer = g_string_new("");
    for (const cJSON *block = blocks->child; block != NULL; block = block->next)
        g_string_append_printf(layer, "%s%s", layer->len > 0 ? "+" : "", block->valuestring);
    for (char **module = modules; *module != NULL; module++) {
        if (!g_str_equal(*module, modules[0]))
            sim_reader_refuse(reader, name, "its prediction modules differ; make them alike");
    }
    sim_reader_put(reader, name, "model.mtp_blocks", layer->str);
    sim_reader_put_count(reader, name, "model.mtp_layers", g_strv_length(modules));
}

static void read_pattern(SimReader *reader)
{
    const char *name = pattern_flag(reader);
    const char *pattern = sim_their_word(reader, name, "");
    g_auto(GStrv) parts = g_strsplit(pattern, "/", -1);
    g_autoptr(cJSON) blocks = list_blocks(reader, name, parts[0] != NULL ? parts[0] : "");
    sim_reader_put_value(reader, name, "model.blocks", blocks);
    sim_reader_put_count(reader, name, "model.layers", cJSON_GetArraySize(blocks));
    if (parts[0] != NULL && parts[1] != NULL)
        read_prediction_modules(reader, name, parts + 1);
    if (strchr(pattern, 'M') != NULL)
        read_mamba(reader, name);
    if (strchr(pattern, 'G') != NULL)
        read_delta_net(reader, name);
    if (parts[0] != NULL && strchr(parts[0], '|') != NULL &&
        sim_our_count(reader, "parallel.pp") > 1)
        sim_megatron_put_stages(reader, name, parts[0], "MG*-E");
}

/* Of each period, the last layer has full attention, and the first has the experts. */
static void read_linear_attention(SimReader *reader)
{
    const char *name = "--linear-attention-freq";
    gint64 period = 1;
    gint64 expert_period = 1;
    if (sim_their(reader, name) == NULL)
        sim_reader_refuse(reader, variant, "Megatron needs %s with it; add that", name);
    g_autofree char *linear = sim_megatron_read_frequency(reader, name, &period);
    g_autofree char *sparse =
        sim_megatron_read_frequency(reader, "--moe-layer-freq", &expert_period);
    g_autoptr(cJSON) blocks = cJSON_CreateArray();
    gint64 n_layers = MIN(sim_our_count(reader, "model.layers"), G_MAXINT16);
    for (gint64 i = 0; i < n_layers && reader->error == NULL; i++) {
        gboolean is_linear =
            linear != NULL ? linear[(gsize)i % strlen(linear)] == '1' : (i + 1) % period != 0;
        gboolean has_experts =
            sim_our_count(reader, "model.experts") > 0 &&
            (sparse != NULL ? sparse[(gsize)i % strlen(sparse)] == '1' : i % expert_period == 0);
        g_autofree char *layer = g_strconcat(is_linear ? "delta_net+" : "attention+",
                                             has_experts ? "experts" : "mlp", NULL);
        cJSON_AddItemToArray(blocks, cJSON_CreateString(layer));
    }
    sim_reader_put_value(reader, name, "model.blocks", blocks);
    read_delta_net(reader, variant);
}

static void read_sparse_attention(SimReader *reader)
{
    if (sim_their(reader, "--dsa-indexer-topk") == NULL)
        sim_reader_refuse(reader, variant, "dsa needs --dsa-indexer-topk; add that");
    put_size(reader, variant, "model.indexer.top_k", "--dsa-indexer-topk", 0);
    put_size(reader, variant, "model.indexer.heads", "--dsa-indexer-n-heads", 64);
    put_size(reader, variant, "model.indexer.head_dim", "--dsa-indexer-head-dim", 128);
}

gboolean sim_megatron_read_layers(SimReader *reader)
{
    const char *attention = sim_their_word(reader, variant, "");
    const char *spec = sim_their_word(reader, "--spec", "");
    gboolean is_linear = sim_list_has("gdn gated_delta_net", attention);
    if (*spec != '\0' && !(sim_megatron_is_hybrid(reader) &&
                           sim_list_has("*hybrid_stack_spec *mamba_stack_spec", spec)))
        sim_reader_warn(reader, "--spec", "%s is not modelled", spec);
    if (reader->skips_model)
        return FALSE;
    if (g_str_equal(attention, "dsa"))
        read_sparse_attention(reader);
    else if (*attention != '\0' && !is_linear)
        sim_reader_refuse(reader, variant, "%s is not modelled; use gdn or dsa", attention);

    if (sim_megatron_is_hybrid(reader))
        read_pattern(reader);
    else if (is_linear)
        read_linear_attention(reader);
    return sim_megatron_is_hybrid(reader) || is_linear;
}
