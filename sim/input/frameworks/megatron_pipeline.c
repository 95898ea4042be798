/* Megatron's several ways to cut layers into stages. */
#include <inttypes.h>
#include <string.h>

#include "input/frameworks/megatron.h"

enum { MAX_EXPANDED = 1 << 16, MAX_DEPTH = 16 };

static const char first_layers[] = "--decoder-first-pipeline-num-layers";
static const char last_layers[] = "--decoder-last-pipeline-num-layers";
static const char embedding[] = "--account-for-embedding-in-pipeline-split";
static const char loss[] = "--account-for-loss-in-pipeline-split";

/* list = {(letter | "(" list ")" | "[" list "]") ["*" number]}, between any commas and pluses */
static gboolean expand_list(const char **at, const char *alphabet, guint depth, GString *out)
{
    while (*(*at += strspn(*at, " ,+")) != '\0' && strchr(")]", **at) == NULL) {
        gsize start = out->len;
        char first = *(*at)++;
        if (strchr(alphabet, first) != NULL)
            g_string_append_c(out, first);
        else if (strchr("([", first) == NULL || depth > MAX_DEPTH ||
                 !expand_list(at, alphabet, depth + 1, out) || *(*at)++ == '\0')
            return FALSE;
        if (*(*at += strspn(*at, " ")) != '*')
            continue;

        g_autofree char *item = g_strdup(out->str + start);
        guint64 repeats = g_ascii_strtoull(*at + 1, (char **)at, 10);
        if (repeats > MAX_EXPANDED || out->len + repeats * strlen(item) > MAX_EXPANDED)
            return FALSE;
        for (g_string_truncate(out, start); repeats > 0; repeats--)
            g_string_append(out, item);
    }
    return TRUE;
}

char *sim_megatron_expand(SimReader *reader, const char *name, const char *alphabet)
{
    const char *text = sim_their_word(reader, name, "");
    const char *at = text;
    GString *out = g_string_new("");
    gboolean is_valid = expand_list(&at, alphabet, 0, out) && *at == '\0' && out->len > 0;
    if (!is_valid)
        sim_reader_refuse(reader, name,
                          "\"%s\" is not valid; use the signs %s, brackets and repeats such as *3, "
                          "in quotes",
                          text, alphabet);
    return g_string_free(out, !is_valid);
}

gint64 sim_megatron_count(const char *expanded, char letter)
{
    gint64 count = 0;
    for (; *expanded != '\0'; expanded++)
        count += *expanded == letter;
    return count;
}

void sim_megatron_put_stages(SimReader *reader, const char *name, const char *layout,
                             const char *letters)
{
    gint64 pp = sim_our_count(reader, "parallel.pp");
    g_auto(GStrv) stages = g_strsplit(layout, "|", -1);
    g_autoptr(cJSON) counts = cJSON_CreateArray();
    for (char **stage = stages; *stage != NULL; stage++) {
        gint64 n_layers = 0;
        for (const char *letter = letters; *letter != '\0'; letter++)
            n_layers += sim_megatron_count(*stage, *letter);
        cJSON_AddItemToArray(counts, cJSON_CreateNumber((double)n_layers));
    }
    gint64 n_stages = g_strv_length(stages);
    if (n_stages % pp != 0)
        sim_reader_refuse(reader, name,
                          "has %" PRId64 " stages; give a multiple of the pipeline size (%" PRId64
                          ")",
                          n_stages, pp);
    sim_reader_put_count(reader, name, "parallel.chunks", n_stages / pp);
    sim_reader_put_value(reader, name, "parallel.stage_layers", counts);
}

/* E is the embedding, t a layer, m a multi-token layer, L the loss, and | ends a stage. */
static void read_layout(SimReader *reader, const char *name)
{
    g_autofree char *layout = sim_megatron_expand(reader, name, "EtmL|");
    if (layout == NULL)
        return;
    if (strchr(strchrnul(layout, 'm'), '|') != NULL)
        sim_reader_warn(reader, name, "its prediction modules are modelled on the last stage");
    sim_megatron_put_stages(reader, name, layout, "t");
}

/* The first and the last rank may have counts of their own, and the others share the rest. Each
 * rank divides its layers among its chunks. @slots counts an embedding or a loss that takes one. */
static void cut_stages(SimReader *reader, const char *name, gint64 pp, gint64 slots)
{
    gint64 chunks = sim_our_count(reader, "parallel.chunks");
    gint64 first = sim_their_count(reader, first_layers, -1);
    gint64 last = sim_their_count(reader, last_layers, -1);
    gint64 n_others = pp - (first >= 0) - (last >= 0);
    gint64 each = (slots - MAX(first, 0) - MAX(last, 0)) / MAX(n_others, 1);

    g_autoptr(cJSON) counts = cJSON_CreateArray();
    gint64 n_stages = MIN(pp * chunks, MAX_EXPANDED);
    gint64 n_placed = 0;
    for (gint64 stage = 0; stage < n_stages && each >= 0; stage++) {
        gint64 rank = stage % pp;
        gint64 n_layers = (rank == 0 && first >= 0       ? first
                           : rank == pp - 1 && last >= 0 ? last
                                                         : each) /
                          chunks;
        n_placed += n_layers;
        n_layers -= stage == 0 && sim_their_flag(reader, embedding);
        n_layers -= stage == n_stages - 1 && sim_their_flag(reader, loss);
        cJSON_AddItemToArray(counts, cJSON_CreateNumber((double)n_layers));
    }
    if (n_placed != slots && !sim_settings_is_given(reader->ours, "parallel.stage_layers"))
        sim_reader_refuse(reader, name,
                          "the layers do not then divide evenly among %" PRId64 " ranks of %" PRId64
                          " chunks; change the counts, or set parallel.stage_layers",
                          pp, chunks);
    sim_reader_put_value(reader, name, "parallel.stage_layers", counts);
}

static void read_chunk_size(SimReader *reader, gint64 pp, gint64 slots)
{
    const char *name = "--num-layers-per-virtual-pipeline-stage";
    const SimSetting *size = sim_their(reader, name);
    const SimSetting *chunks = sim_settings_get(reader->ours, "parallel.chunks");
    if (size == NULL || (chunks != NULL && chunks->turn > size->turn))
        return;
    gint64 n_layers = sim_their_count(reader, name, 0);
    if (n_layers < 1 || slots % pp != 0 || slots / pp % n_layers != 0)
        sim_reader_refuse(reader, name,
                          "%" PRId64 " layers on %" PRId64
                          " ranks do not divide into chunks of %" PRId64
                          "; change it, or set parallel.chunks",
                          slots, pp, n_layers);
    else
        sim_reader_put_count(reader, name, "parallel.chunks", slots / pp / n_layers);
}

/* A limit of 0 is none. */
static void read_deferral(SimReader *reader)
{
    const char *name = "--defer-embedding-wgrad-compute";
    gint64 limit = sim_their_count(reader, "--wgrad-deferral-limit", 0);
    if (sim_their_flag(reader, name))
        sim_reader_put_count(reader, name, "habits.deferred_head_gradients",
                             limit != 0 ? limit : G_MAXINT);
}

static const char *first_given(const SimReader *reader, const char *a, const char *b)
{
    return sim_their(reader, a) != NULL ? a : sim_their(reader, b) != NULL ? b : NULL;
}

void sim_megatron_read_pipeline(SimReader *reader)
{
    const char *layout = "--pipeline-model-parallel-layout";
    const char *uneven = first_given(reader, first_layers, last_layers);
    gint64 pp = sim_our_count(reader, "parallel.pp");
    gint64 layers = sim_our_count(reader, "model.layers");
    gint64 n_ends = sim_their_flag(reader, embedding) + sim_their_flag(reader, loss);
    if (pp == 1 || layers == 0)
        return;

    read_deferral(reader);
    read_chunk_size(reader, pp, layers + n_ends);
    if (sim_their(reader, layout) != NULL)
        read_layout(reader, layout);
    else if (uneven != NULL || n_ends == 1)
        cut_stages(reader, uneven != NULL ? uneven : first_given(reader, embedding, loss), pp,
                   layers + n_ends);
    else if (n_ends == 2)
        sim_reader_put(reader, embedding, "parallel.embedding_is_layer", "true");
    else if (layers % pp != 0 && !sim_megatron_is_hybrid(reader) &&
             !sim_settings_is_given(reader->ours, "parallel.stage_layers"))
        sim_reader_warn(reader, "--pipeline-model-parallel-size",
                        "Megatron refuses a size that does not divide the layers; here the "
                        "earliest stages take the spare ones");
}
