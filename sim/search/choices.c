/* The values that a search tries for each key, and their combinations. */
#include <string.h>

#include "core/error.h"
#include "core/integers.h"
#include "input/formats/format.h"
#include "input/kinds/kinds.h"
#include "search/space.h"

enum { MIN_TOKENS_PER_CP_RANK = 2048 };

/* What a framework can run. */
typedef struct {
    const char *framework; /* NULL for any other */
    const char *schedules, *recompute;
    gint64 last_stage, last_stage_in_pipeline; /* of ZeRO */
    gint64 first_hybrid_stage;                 /* that can shard over a part of dp; 4 for none */
    gboolean has_cp, has_sequence_parallel, lacks_stage_2;
} Features;

#define PYTORCH_SCHEDULES "1f1b interleaved zb1p interleaved-zb zbv dualpipev"

static const Features framework_features[] = {
    {"megatron", "1f1b interleaved", "none selective full", 3, 1, 1, TRUE, TRUE, FALSE},
    {"megatron-legacy", "1f1b interleaved", "none selective full", 1, 1, 3, FALSE, TRUE, FALSE},
    {"deepspeed", "1f1b", "none full", 3, 1, 4, FALSE, FALSE, FALSE},
    {"paddle", "1f1b interleaved", "none selective full", 3, 1, 1, TRUE, TRUE, FALSE},
    {"fsdp2", PYTORCH_SCHEDULES, "none per-op full", 3, 3, 1, TRUE, TRUE, FALSE},
    {"xla", "1f1b interleaved", "none per-op full", 3, 3, 1, TRUE, TRUE, TRUE},
    {"fsdp1", "1f1b", "none full", 3, 3, 1, FALSE, TRUE, FALSE},
    {NULL, "1f1b interleaved", "none selective per-op full", 3, 3, 1, TRUE, TRUE, FALSE},
};

static const Features *features_of(const SimSpace *space)
{
    const Features *row = framework_features;
    while (row->framework && g_ascii_strcasecmp(row->framework, space->sample->framework) != 0)
        row++;
    return row;
}

static void add_count(GPtrArray *values, gint64 count)
{
    g_ptr_array_add(values, (gpointer)sim_intern_count(count));
}

static void add_words(GPtrArray *values, const char *words)
{
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    for (char **word = list; *word != NULL; word++)
        g_ptr_array_add(values, (gpointer)g_intern_string(*word));
}

/* In rising order, from @least to @most. */
static void add_divisors(GPtrArray *values, gint64 total, gint64 least, gint64 most)
{
    gint64 small = 1;
    for (; small * small < total; small++) {
        if (total % small == 0 && small >= least && small <= most)
            add_count(values, small);
    }
    for (small -= small * small > total; small >= 1; small--) {
        if (total % small == 0 && total / small >= least && total / small <= most)
            add_count(values, total / small);
    }
}

/* What the factors before @index leave of the devices, or 0 if they do not divide them. */
static gint64 count_left(const SimSpace *space, const SimChoices *made, guint index)
{
    gint64 left = space->n_devices;
    for (guint i = 0; i < index; i++) {
        gint64 factor = space->choices[i].is_factor ? sim_choice_count(made, i) : 1;
        left = left % factor == 0 ? left / factor : 0;
    }
    return left;
}

gint64 sim_count_microbatches(const SimSpace *space, const SimChoices *made)
{
    return space->global_batch / sim_choice_count(made, SIM_CHOICE_DP) /
           sim_choice_count(made, SIM_CHOICE_MICRO_BATCH);
}

#define LISTER(name)                                                                               \
    static void name(const SimSpace *space G_GNUC_UNUSED, const SimChoices *made G_GNUC_UNUSED,    \
                     guint index G_GNUC_UNUSED, GPtrArray *values)

LISTER(list_tp)
{
    const SimTransformerShape *model = &space->sample->transformer;
    gint64 heads = sim_layers_have(model, &sim_block_attention) ? model->heads : model->hidden;
    add_divisors(values, sim_gcd(space->n_devices, heads), 1, G_MAXINT);
}

LISTER(list_pp)
{
    add_divisors(values, count_left(space, made, index), 1, space->sample->transformer.layers + 2);
}

/* Short sequences are split only as far as the batch is too small to fill the devices. */
LISTER(list_cp)
{
    gint64 left = count_left(space, made, index);
    gint64 needed = left / sim_gcd(left, space->global_batch);
    gint64 most = MAX(space->sample->seq / MIN_TOKENS_PER_CP_RANK, needed);
    add_divisors(values, sim_gcd(left, space->sample->seq), 1,
                 features_of(space)->has_cp ? most : 1);
}

LISTER(list_rest)
{
    add_count(values, count_left(space, made, index));
}

LISTER(list_ep)
{
    gint64 experts = space->sample->transformer.experts;
    if (experts == 0)
        g_ptr_array_add(values, NULL);
    else
        add_divisors(values,
                     sim_gcd(experts, space->n_devices / sim_choice_count(made, SIM_CHOICE_PP)), 1,
                     G_MAXINT);
}

LISTER(list_sequence_parallel)
{
    if (sim_choice_count(made, SIM_CHOICE_TP) == 1 || space->sample->transformer.experts > 0 ||
        !features_of(space)->has_sequence_parallel)
        g_ptr_array_add(values, NULL);
    else
        add_words(values, "true false");
}

LISTER(list_micro_batch)
{
    add_divisors(values, space->global_batch / sim_choice_count(made, SIM_CHOICE_DP), 1, G_MAXINT);
}

LISTER(list_recompute)
{
    add_words(values, features_of(space)->recompute);
}

LISTER(list_schedule)
{
    if (sim_choice_count(made, SIM_CHOICE_PP) == 1)
        g_ptr_array_add(values, NULL);
    else
        add_words(values, features_of(space)->schedules);
}

LISTER(list_embedding_is_layer)
{
    if (sim_choice_count(made, SIM_CHOICE_PP) == 1)
        g_ptr_array_add(values, NULL);
    else
        add_words(values, "false true");
}

/* Interleaving needs a micro-batch for each rank, and stages so nearly equal that no rank lacks
 * more than one layer. */
LISTER(list_chunks)
{
    const char *schedule = made->values[SIM_CHOICE_SCHEDULE];
    gint64 pp = sim_choice_count(made, SIM_CHOICE_PP);
    gboolean has_ends = g_strcmp0(made->values[SIM_CHOICE_EMBEDDING_IS_LAYER], "true") == 0;
    gint64 n_slots = space->sample->transformer.layers + (has_ends ? 2 : 0);
    gboolean interleaves = pp > 1 && schedule != NULL && g_str_has_prefix(schedule, "interleaved");
    gboolean is_fixed = space->choices[SIM_CHOICE_SCHEDULE].given != NULL;
    if (interleaves && (is_fixed || sim_count_microbatches(space, made) >= pp)) {
        for (gint64 chunks = 2; chunks * pp <= n_slots; chunks++) {
            if (sim_round_up(n_slots, chunks * pp) - n_slots < pp || (is_fixed && chunks == 2))
                add_count(values, chunks);
        }
    } else if (!interleaves && pp <= n_slots) {
        g_ptr_array_add(values, NULL);
    }
}

LISTER(list_zero)
{
    gint64 n_ranks = sim_choice_count(made, SIM_CHOICE_DP) * sim_choice_count(made, SIM_CHOICE_CP);
    gboolean has_stages = sim_choice_count(made, SIM_CHOICE_PP) > 1;
    gint64 last = n_ranks == 1 ? 0
                  : has_stages ? features_of(space)->last_stage_in_pipeline
                               : features_of(space)->last_stage;
    gboolean must_shard = space->choices[SIM_CHOICE_SHARD].given != NULL && last > 0;
    /* One replica has nothing to shard, but may need a stage to offload or for wider gradients. */
    const SimWorkload *sample = space->sample;
    if (n_ranks == 1 && sample->runtime.offload_optimizer.device != SIM_TIER_DEVICE)
        last = has_stages ? 1 : features_of(space)->last_stage;
    else if (n_ranks == 1 && sample->runtime.habits.sharding_rules == SIM_RULES_DEEPSPEED &&
             sample->runtime.grad_dtype != sim_storage_dtype(&sample->runtime))
        last = 1;
    for (gint64 stage = must_shard; stage <= last; stage++) {
        if (stage != 2 || !features_of(space)->lacks_stage_2)
            add_count(values, stage);
    }
}

/* All of dp x cp, or a part of it. */
LISTER(list_shard)
{
    gint64 n_ranks = sim_choice_count(made, SIM_CHOICE_DP) * sim_choice_count(made, SIM_CHOICE_CP);
    g_ptr_array_add(values, NULL);
    if (made->values[SIM_CHOICE_ZERO] != NULL &&
        sim_choice_count(made, SIM_CHOICE_ZERO) >= features_of(space)->first_hybrid_stage)
        add_divisors(values, n_ranks, 2, n_ranks - 1);
}

LISTER(list_mesh_axis)
{
    gint64 left = count_left(space, made, index);
    gboolean is_last = index + 1 == space->n_choices || !space->choices[index + 1].is_factor;
    add_divisors(values, left, is_last ? left : 1, left);
}

/* The whole batch at once, or a power of two. A replica's share depends on the sharding rules,
 * which are not read yet, so it is bounded by the axes data and fsdp. */
LISTER(list_mesh_micro_batch)
{
    g_ptr_array_add(values, NULL);
    gint64 least_replicas = 1;
    for (guint i = 0; i < space->n_choices && space->choices[i].is_factor; i++) {
        if (sim_list_has("mesh.data mesh.fsdp", space->choices[i].key))
            least_replicas *= sim_choice_count(made, i);
    }
    for (gint64 size = 1; size * least_replicas < space->global_batch; size *= 2) {
        if (space->global_batch % (size * least_replicas) == 0)
            add_count(values, size);
    }
}

LISTER(list_sharding_group)
{
    add_divisors(values, space->n_devices, 1, G_MAXINT);
}

LISTER(list_inter_host)
{
    gint64 size = sim_choice_count(made, index - 1);
    if (size == 1 || size == space->n_devices)
        g_ptr_array_add(values, NULL);
    else
        add_words(values, "false true");
}

#define FACTOR .is_degree = TRUE, .is_factor = TRUE

static const SimChoice transformer_choices[SIM_N_TRANSFORMER_CHOICES] = {
    [SIM_CHOICE_TP] = {"parallel.tp", list_tp, FACTOR},
    [SIM_CHOICE_PP] = {"parallel.pp", list_pp, FACTOR},
    [SIM_CHOICE_CP] = {"parallel.cp", list_cp, FACTOR},
    [SIM_CHOICE_DP] = {"parallel.dp", list_rest, FACTOR},
    [SIM_CHOICE_EP] = {"parallel.ep", list_ep, .is_degree = TRUE},
    [SIM_CHOICE_SEQUENCE_PARALLEL] = {"parallel.sequence_parallel", list_sequence_parallel,
                                      .heading = "sp"},
    [SIM_CHOICE_MICRO_BATCH] = {"micro_batch", list_micro_batch, .heading = "micro"},
    [SIM_CHOICE_RECOMPUTE] = {"recompute", .list = list_recompute},
    [SIM_CHOICE_SCHEDULE] = {"parallel.schedule", .list = list_schedule},
    [SIM_CHOICE_EMBEDDING_IS_LAYER] = {"parallel.embedding_is_layer", list_embedding_is_layer,
                                       .heading = "ends"},
    [SIM_CHOICE_CHUNKS] = {"parallel.chunks", .list = list_chunks},
    [SIM_CHOICE_ZERO] = {"parallel.zero", .list = list_zero},
    [SIM_CHOICE_SHARD] = {"parallel.shard", .list = list_shard},
};

/* Of a DLRM, and of a transformer on a mesh. Each kind of workload says which it has. */
static const SimChoice other_choices[] = {
    {"parallel.dp", list_rest, FACTOR},
    {"parallel.sharding_group_size", list_sharding_group, .is_degree = TRUE},
    {"parallel.use_inter_host_allreduce", .list = list_inter_host},
    {"micro_batch", list_mesh_micro_batch, .heading = "micro"},
    {"recompute", .list = list_recompute},
};

/* Those of @choices whose keys match @patterns. */
static void add_choices(SimSpace *space, const SimChoice *choices, gsize n_choices,
                        const char *patterns)
{
    for (gsize i = 0; i < n_choices; i++) {
        if (sim_list_has(patterns, choices[i].key))
            space->choices[space->n_choices++] = choices[i];
    }
}

gboolean sim_space_add_usual_choices(SimSpace *space, const SimSettings *settings, GError **error)
{
    const char *patterns = sim_layout_keys(settings);
    g_autoptr(cJSON) axes = sim_settings_section(settings, "mesh");
    if (patterns == NULL)
        return sim_refuse(error,
                          "%s: has no layout to search; give a transformer in training, a DLRM or "
                          "a mesh, or use sweep",
                          settings->origin);
    if ((gsize)cJSON_GetArraySize(axes) + G_N_ELEMENTS(other_choices) > SIM_MAX_CHOICES)
        return sim_settings_refuse(settings, "mesh", error, "has too many axes; remove some");

    space->has_degrees = sim_settings_train_layers(settings) && axes->child == NULL;
    if (space->has_degrees) {
        add_choices(space, transformer_choices, SIM_N_TRANSFORMER_CHOICES, "*");
        return TRUE;
    }
    for (const cJSON *axis = axes->child; axis != NULL; axis = axis->next) {
        g_autofree char *key = g_strconcat("mesh.", axis->string, NULL);
        add_choices(space, &(SimChoice){g_intern_string(key), list_mesh_axis, FACTOR}, 1, patterns);
    }
    add_choices(space, other_choices, G_N_ELEMENTS(other_choices), patterns);
    return TRUE;
}

/* Whether the choices up to @index divide the devices and the batch. */
static gboolean divides_evenly(const SimSpace *space, const SimChoices *made, guint index)
{
    gboolean ends_factors = index + 1 == space->n_choices || !space->choices[index + 1].is_factor;
    gint64 left = count_left(space, made, index + 1);
    if (left == 0 || (ends_factors && left != 1))
        return FALSE;
    if (!space->has_degrees || index < SIM_CHOICE_DP)
        return TRUE;
    gint64 dp = sim_choice_count(made, SIM_CHOICE_DP);
    gint64 micro_batch = sim_choice_count(made, SIM_CHOICE_MICRO_BATCH);
    gint64 shard = sim_choice_count(made, SIM_CHOICE_SHARD);
    return space->global_batch % (dp * micro_batch) == 0 &&
           dp * sim_choice_count(made, SIM_CHOICE_CP) % shard == 0 &&
           (index < SIM_CHOICE_MICRO_BATCH || space->n_passes == 0 ||
            sim_count_microbatches(space, made) == space->n_passes);
}

static void complete(const SimSpace *space, SimChoices *made, guint index, GArray *layouts)
{
    if (index == space->n_choices) {
        g_array_append_vals(layouts, made, 1);
        return;
    }
    const SimChoice *choice = &space->choices[index];
    g_autoptr(GPtrArray) values =
        choice->given ? g_ptr_array_ref(choice->given) : g_ptr_array_new();
    if (choice->given == NULL)
        choice->list(space, made, index, values);
    for (guint i = 0; i < values->len && layouts->len <= SIM_MAX_LAYOUTS; i++) {
        made->values[index] = values->pdata[i];
        if (divides_evenly(space, made, index))
            complete(space, made, index + 1, layouts);
    }
    made->values[index] = NULL;
}

GArray *sim_space_list(const SimSpace *space, GError **error)
{
    g_autoptr(GArray) layouts = g_array_new(FALSE, FALSE, sizeof(SimChoices));
    complete(space, &(SimChoices){0}, 0, layouts);
    if (layouts->len <= SIM_MAX_LAYOUTS)
        return g_steal_pointer(&layouts);
    (void)sim_refuse(error, "%s: has over %s layouts; fix some keys, as in --set micro_batch=1",
                     space->origin, sim_format_count(SIM_MAX_LAYOUTS).text);
    return NULL;
}
