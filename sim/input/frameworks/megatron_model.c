/* The model that Megatron's flags describe, with Megatron's defaults where they give its shape. */
#include <inttypes.h>
#include <string.h>

#include "core/units.h"
#include "input/frameworks/megatron.h"

static const char vocabularies[] =
    "gpt2bpetokenizer=50257 llama2tokenizer=32000 llama3tokenizer=128256";

static const char other_programs[] =
    "*bert* *t5* *ul2* *retro* *_ict.py *vision* *vlm* *vl *vl.py *vl_* *vl/* "
    "*llava* *mimo* *multimodal* *whisper* *_clip.py *_dit.py *diffusion* *sora* *_rl.py *_rl_* "
    "*rlhf* *grpo* ppo* *_ppo* dpo* *_dpo* *reward* *_rm.py *lora* *distill* *generation* "
    "generate* *inference*";

static gboolean owns_model(const SimReader *reader)
{
    return !reader->skips_model && (sim_their(reader, "--hidden-size") != NULL ||
                                    (sim_their_lacks_value(reader, "--hidden-size") &&
                                     sim_settings_get(reader->ours, "model.name") == NULL));
}

/* Another source may give a whole model, by its name or its sizes. Two do not mix: the later
 * replaces the earlier, except that flags often leave the vocabulary to a tokenizer. */
void sim_megatron_claim_model(SimReader *reader)
{
    const SimSetting *hidden = sim_their(reader, "--hidden-size");
    const SimSetting *other = sim_settings_get(reader->ours, "model.name");
    const SimSetting *width = sim_settings_get(reader->ours, "model.hidden");
    const SimSetting *vocab = sim_settings_get(reader->ours, "model.vocab");
    if (other == NULL && width != NULL && vocab != NULL && width->turn == vocab->turn)
        other = width;
    if (hidden == NULL || other == NULL)
        return;
    guint other_turn = other->turn;
    reader->skips_model = other_turn > hidden->turn;
    sim_reader_note(reader, "--hidden-size", "the model in these flags %s that of %s",
                    reader->skips_model ? "is replaced by" : "replaces", other->origin);
    GPtrArray *entries = reader->ours->entries;
    for (guint i = entries->len; i-- > 0 && !reader->skips_model;) {
        const SimSetting *setting = entries->pdata[i];
        if (setting->turn <= other_turn && sim_key_is_within(setting->key, "model") &&
            !g_str_equal(setting->key, "model.vocab"))
            g_ptr_array_remove_index(entries, i);
    }
}

static void default_vocabulary(SimReader *reader)
{
    gboolean has_merges = sim_their(reader, "--merge-file") != NULL;
    const char *type =
        sim_their_word(reader, "--tokenizer-type", has_merges ? "GPT2BPETokenizer" : "");
    g_autofree char *lower = g_ascii_strdown(type, -1);
    const char *size = sim_list_look_up(vocabularies, lower);
    if (size != NULL && sim_reader_default(reader, "model.vocab", size))
        sim_reader_note(reader, "--vocab-size", "absent, so the %s tokens of %s are assumed", size,
                        type);
    sim_reader_require(reader, "model.vocab", "--vocab-size, as the tokenizer is not read");
}

static void default_positions(SimReader *reader)
{
    const char *learned = "learned_absolute";
    sim_reader_default(reader, "model.rotary", "false");
    if (sim_our_flag(reader, "model.rotary") || sim_their_flag(reader, "--no-position-embedding") ||
        g_ascii_strcasecmp(sim_their_word(reader, "--position-embedding-type", learned), learned) !=
            0)
        return;
    gint64 rows =
        sim_their_count(reader, "--max-position-embeddings", sim_our_count(reader, "seq"));
    if (sim_reader_default_count(reader, "model.learned_positions", rows) &&
        sim_their(reader, "--max-position-embeddings") == NULL)
        sim_reader_note(reader, "--max-position-embeddings",
                        "absent, so the sequence length is assumed");
}

static void default_shape(SimReader *reader)
{
    sim_reader_default(reader, "model.gated", "false");
    sim_reader_default(reader, "model.norm", "layer");
    sim_reader_default(reader, "model.bias", "true");
    sim_reader_default(reader, "model.tied_embeddings", "true");
    sim_reader_default(reader, "model.dropout", "true");
    /* With SwiGLU, two thirds of 4h keep the parameter count; it is rounded down to 64. */
    gint64 hidden = sim_our_count(reader, "model.hidden");
    sim_reader_default_count(reader, "model.ffn",
                             sim_their_flag(reader, "--swiglu") ? 8 * hidden / 3 / 64 * 64
                                                                : 4 * hidden);
    default_positions(reader);
    default_vocabulary(reader);
    sim_reader_require(reader, "model.layers", "--num-layers");
    sim_reader_require(reader, "model.heads", "--num-attention-heads");
}

static gboolean drops_out(SimReader *reader, const char *name)
{
    double rate = sim_their_number(reader, name, 0.1);
    if (rate < 0 || rate > 1)
        sim_reader_refuse(reader, name, "%g is not valid; give a rate from 0 to 1", rate);
    return rate > 0;
}

static void read_dropout(SimReader *reader)
{
    const char *name =
        sim_their(reader, "--hidden-dropout") ? "--hidden-dropout" : "--attention-dropout";
    if (sim_their(reader, name) == NULL)
        return;
    gboolean on_attention = drops_out(reader, "--attention-dropout");
    gboolean on_hidden = drops_out(reader, "--hidden-dropout");
    sim_reader_put(reader, name, "model.dropout", on_attention || on_hidden ? "true" : "false");
    if (on_attention != on_hidden)
        sim_reader_warn(reader, on_hidden ? "--attention-dropout" : "--hidden-dropout",
                        "0 is not modelled while %s is on, as it is by default; both count as on",
                        on_hidden ? "--hidden-dropout" : "--attention-dropout");
}

static void read_attention(SimReader *reader)
{
    const char *groups = "--num-query-groups";
    if (sim_their_flag(reader, "--group-query-attention") && sim_their(reader, groups) == NULL)
        sim_reader_put(reader, groups, "model.kv_heads", "1");
    if (sim_their_flag(reader, "--multi-latent-attention") && !reader->skips_model) {
        sim_reader_default(reader, "model.mla.q_rank", "0");
        sim_reader_default(reader, "model.mla.kv_rank", "32");
        sim_reader_default(reader, "model.mla.qk_nope_dim", "128");
        sim_reader_default(reader, "model.mla.qk_rope_dim", "64");
        sim_reader_default(reader, "model.mla.v_dim", "128");
    } else if (sim_their_flag(reader, "--qk-layernorm")) {
        /* Under latent attention it means the norms on the latents, which are always there. */
        sim_reader_put(reader, "--qk-layernorm", "model.qk_norm", "true");
    }
}

char *sim_megatron_read_frequency(SimReader *reader, const char *name, gint64 *period)
{
    if (g_ascii_string_to_signed(sim_their_word(reader, name, "1"), 10, 1, G_MAXINT, period, NULL))
        return NULL;
    char *list = sim_megatron_expand(reader, name, "01");
    gint64 layers = sim_our_count(reader, "model.layers");
    if (list != NULL && (gint64)strlen(list) != sim_their_count(reader, "--num-layers", layers))
        sim_reader_refuse(reader, name, "lists %zu layers; give one entry for each", strlen(list));
    return list;
}

static void read_window(SimReader *reader)
{
    const char *name = "--window-size";
    if (sim_their(reader, name) == NULL)
        return;
    const char *pair = sim_their_word(reader, name, "");
    char *end = NULL;
    gint64 left = g_ascii_strtoll(pair += strspn(pair, "(["), &end, 10);
    if (end == pair)
        sim_reader_refuse(reader, name, "not valid; give the keys on each side, such as 4095,0");
    /* The window is the keys on the left and the query's own; -1 is no limit. */
    sim_reader_put_count(reader, name, "model.sliding_window", MIN(left, G_MAXINT) + 1);

    name = "--window-attn-skip-freq";
    if (sim_their(reader, name) == NULL)
        return;
    gint64 period = 1;
    g_autofree char *list = sim_megatron_read_frequency(reader, name, &period);
    double share = list != NULL ? (double)sim_megatron_count(list, '1') / (double)strlen(list)
                                : 1 - 1 / (double)period;
    sim_reader_put(reader, name, "model.sliding_layer_fraction", sim_format_exact(share).text);
}

/* The distance between the 1s of @pattern, which starts with one; 0 if it varies. */
static gint64 find_period(const char *pattern)
{
    gsize period = strcspn(pattern + 1, "1") + 1;
    for (gsize i = 0; pattern[i] != '\0'; i++) {
        if ((pattern[i] == '1') != (i % period == 0))
            return 0;
    }
    return (gint64)period;
}

/* With a period, it is the first layer of each that has experts. */
static void read_expert_layers(SimReader *reader)
{
    const char *name = "--moe-layer-freq";
    if (sim_their(reader, name) == NULL)
        return;
    gint64 period = 1;
    g_autofree char *list = sim_megatron_read_frequency(reader, name, &period);
    gint64 first = list != NULL ? (gint64)strspn(list, "0") : 0;
    if (list != NULL)
        period = list[first] != '\0' ? find_period(list + first) : 1;
    if (list != NULL && period == 0) {
        first = (gint64)strlen(list) - sim_megatron_count(list, '1');
        sim_reader_warn(reader, name, "its %" PRId64 " dense layers are modelled as the first ones",
                        first);
    }
    period = MAX(period, 1);
    sim_reader_put_count(reader, name, "model.dense_layers", first);
    sim_reader_put_count(reader, name, "model.expert_layer_period", period);
    sim_reader_put_count(reader, name, "model.expert_layer_offset", first % period);
}

void sim_megatron_read_model(SimReader *reader)
{
    const char *program = sim_their_word(reader, "--program", "");
    g_autofree char *base = g_path_get_basename(program);
    if (sim_list_has(other_programs, program) || sim_list_has(other_programs, base))
        sim_reader_refuse(reader, program,
                          "only the flags of GPT-style decoders, trained whole on text, are read");
    if ((sim_list_has("*mamba* *hybrid*", base) || sim_their_flag(reader, "--is-hybrid-model")) &&
        !sim_megatron_is_hybrid(reader))
        sim_reader_refuse(reader, "--hybrid-layer-pattern", "missing; give this hybrid's layers");
    read_attention(reader);
    read_dropout(reader);
    read_window(reader);
    if (!sim_megatron_read_layers(reader))
        read_expert_layers(reader);
    if (owns_model(reader))
        default_shape(reader);
    else if (sim_settings_get(reader->ours, "model.hidden") == NULL)
        sim_reader_require(
            reader, "model",
            "--num-layers, --hidden-size and --num-attention-heads, or a config.json");
    sim_megatron_read_experts(reader);
}
