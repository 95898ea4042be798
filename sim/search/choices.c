/* The values that a search tries for each key, and their combinations. */
#include <string.h>

#include "core/error.h"
#include "core/integers.h"
#include "input/formats/format.h"
#include "input/kinds/kinds.h"
#include "search/techniques.h"

static gint64 chosen(const SimListing *list, guint index)
{
    return sim_choice_count(list->made, index);
}

static void add_count(const SimListing *list, gint64 count)
{
    g_ptr_array_add(list->values, (gpointer)sim_intern_count(count));
}

/* In rising order, from @least to @most. */
static void add_divisors(const SimListing *list, gint64 total, gint64 least, gint64 most)
{
    gint64 small = 1;
    for (; small * small < total; small++) {
        if (total % small == 0 && small >= least && small <= most)
            add_count(list, small);
    }
    for (small -= small * small > total; small >= 1; small--) {
        if (total % small == 0 && total / small >= least && total / small <= most)
            add_count(list, total / small);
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

static gint64 limit_degree(const SimListing *list, SimTechnique lack, gint64 most)
{
    return list->features->techniques & lack ? 1 : most;
}

static void list_tp(const SimListing *list)
{
    const SimTransformerShape *model = &list->sample->transformer;
    gint64 heads = sim_layers_have(model, &sim_block_attention) ? model->heads : model->hidden;
    add_divisors(list, sim_gcd(list->space->n_devices, heads), 1,
                 limit_degree(list, SIM_LACKS_TP, G_MAXINT));
}

static void list_pp(const SimListing *list)
{
    add_divisors(list, list->n_left, 1,
                 limit_degree(list, SIM_LACKS_PP_AND_EP, list->sample->transformer.layers + 2));
}

/* Short sequences are split only as far as the batch is too small to fill the devices. */
static void list_cp(const SimListing *list)
{
    gint64 needed = list->n_left / sim_gcd(list->n_left, list->space->global_batch);
    gint64 most = MAX(list->sample->seq / SIM_MIN_TOKENS_PER_CP_RANK, needed);
    add_divisors(list, sim_gcd(list->n_left, list->sample->seq), 1,
                 list->features->has_cp ? most : 1);
}

static void list_rest(const SimListing *list)
{
    add_count(list, list->n_left);
}

static void list_ep(const SimListing *list)
{
    gint64 experts = list->sample->transformer.experts;
    if (experts == 0)
        sim_list_words(list, NULL);
    else
        add_divisors(list, sim_gcd(experts, list->space->n_devices / chosen(list, SIM_CHOICE_PP)),
                     1, limit_degree(list, SIM_LACKS_PP_AND_EP, G_MAXINT));
}

static void list_sequence_parallel(const SimListing *list)
{
    gboolean is_open = chosen(list, SIM_CHOICE_TP) > 1 && list->sample->transformer.experts == 0 &&
                       list->features->has_sequence_parallel;
    sim_list_words(list, is_open ? "true false" : NULL);
}

static void list_micro_batch(const SimListing *list)
{
    add_divisors(list, list->space->global_batch / chosen(list, SIM_CHOICE_DP), 1, G_MAXINT);
}

static void list_schedule(const SimListing *list)
{
    sim_list_words(list, chosen(list, SIM_CHOICE_PP) == 1 ? NULL : list->features->schedules);
}

static void list_embedding_is_layer(const SimListing *list)
{
    sim_list_words(list, chosen(list, SIM_CHOICE_PP) == 1 ? NULL : "false true");
}

/* Interleaving needs a micro-batch for each rank, and stages so nearly equal that no rank lacks
 * more than one layer. */
static void list_chunks(const SimListing *list)
{
    const char *schedule = list->made->values[SIM_CHOICE_SCHEDULE];
    gint64 pp = chosen(list, SIM_CHOICE_PP);
    gboolean has_ends = sim_choice_is_on(list->made, SIM_CHOICE_EMBEDDING_IS_LAYER);
    gint64 n_slots = list->sample->transformer.layers + (has_ends ? 2 : 0);
    gboolean interleaves = pp > 1 && schedule != NULL && g_str_has_prefix(schedule, "interleaved");
    gboolean is_fixed = list->space->choices[SIM_CHOICE_SCHEDULE].given != NULL;
    if (interleaves && (is_fixed || sim_count_microbatches(list->space, list->made) >= pp)) {
        for (gint64 chunks = 2; chunks * pp <= n_slots; chunks++) {
            if (sim_round_up(n_slots, chunks * pp) - n_slots < pp || (is_fixed && chunks == 2))
                add_count(list, chunks);
        }
    } else if (!interleaves && pp <= n_slots) {
        sim_list_words(list, NULL);
    }
}

static void list_zero(const SimListing *list)
{
    gint64 n_ranks = chosen(list, SIM_CHOICE_DP) * chosen(list, SIM_CHOICE_CP);
    gboolean has_stages = chosen(list, SIM_CHOICE_PP) > 1;
    gint64 last = n_ranks == 1 ? 0
                  : has_stages ? list->features->last_stage_in_pipeline
                               : list->features->last_stage;
    gboolean must_shard = list->space->choices[SIM_CHOICE_SHARD].given != NULL && last > 0;
    /* One replica has nothing to shard, but may need a stage to offload or for wider gradients. */
    const SimRuntime *runtime = &list->sample->runtime;
    gboolean needs_stage = runtime->fp8_param_gather ||
                           runtime->optimizer_state_dtype != SIM_FP32 ||
                           (runtime->habits.sharding_rules == SIM_RULES_DEEPSPEED &&
                            runtime->grad_dtype != sim_storage_dtype(runtime));
    if (n_ranks == 1 && runtime->offload_optimizer.device != SIM_TIER_DEVICE)
        last = has_stages ? 1 : list->features->last_stage;
    else if (n_ranks == 1 && needs_stage)
        last = 1;
    for (gint64 stage = must_shard; stage <= last; stage++) {
        if (stage != 2 || !list->features->lacks_stage_2)
            add_count(list, stage);
    }
}

/* All of dp x cp, or a part of it. */
static void list_shard(const SimListing *list)
{
    gint64 n_ranks = chosen(list, SIM_CHOICE_DP) * chosen(list, SIM_CHOICE_CP);
    sim_list_words(list, NULL);
    if (list->made->values[SIM_CHOICE_ZERO] != NULL &&
        chosen(list, SIM_CHOICE_ZERO) >= list->features->first_hybrid_stage)
        add_divisors(list, n_ranks, 2, n_ranks - 1);
}

static void list_mesh_axis(const SimListing *list)
{
    gboolean is_last = list->index + 1 == list->space->n_choices ||
                       !list->space->choices[list->index + 1].is_factor;
    add_divisors(list, list->n_left, is_last ? list->n_left : 1, list->n_left);
}

/* The whole batch at once, or a power of two. A replica's share depends on the sharding rules,
 * which are not read yet, so it is bounded by the axes data and fsdp. */
static void list_mesh_micro_batch(const SimListing *list)
{
    sim_list_words(list, NULL);
    gint64 least_replicas = 1;
    for (guint i = 0; i < list->space->n_choices && list->space->choices[i].is_factor; i++) {
        if (sim_list_has("mesh.data mesh.fsdp", list->space->choices[i].key))
            least_replicas *= chosen(list, i);
    }
    for (gint64 size = 1; size * least_replicas < list->space->global_batch; size *= 2) {
        if (list->space->global_batch % (size * least_replicas) == 0)
            add_count(list, size);
    }
}

static void list_sharding_group(const SimListing *list)
{
    add_divisors(list, list->space->n_devices, 1, G_MAXINT);
}

static void list_inter_host(const SimListing *list)
{
    gint64 size = chosen(list, list->index - 1);
    sim_list_words(list, size == 1 || size == list->space->n_devices ? NULL : "false true");
}

#define FACTOR .is_degree = TRUE, .is_factor = TRUE
#define TECHNIQUE .has_variants = TRUE, .keeps_base = TRUE

static const SimChoice transformer_choices[SIM_N_TRANSFORMER_CHOICES] = {
    [SIM_CHOICE_TP] = {"parallel.tp", list_tp, FACTOR},
    [SIM_CHOICE_PP] = {"parallel.pp", list_pp, FACTOR},
    [SIM_CHOICE_CP] = {"parallel.cp", list_cp, FACTOR},
    [SIM_CHOICE_DP] = {"parallel.dp", list_rest, FACTOR},
    [SIM_CHOICE_EP] = {"parallel.ep", list_ep, .is_degree = TRUE},
    [SIM_CHOICE_SEQUENCE_PARALLEL] = {"parallel.sequence_parallel", list_sequence_parallel,
                                      .heading = "sp"},
    [SIM_CHOICE_MICRO_BATCH] = {"micro_batch", list_micro_batch, .heading = "micro"},
    [SIM_CHOICE_RECOMPUTE] = {"recompute", sim_list_recompute, .has_variants = TRUE},
    [SIM_CHOICE_SCHEDULE] = {"parallel.schedule", .list = list_schedule},
    [SIM_CHOICE_EMBEDDING_IS_LAYER] = {"parallel.embedding_is_layer", list_embedding_is_layer,
                                       .heading = "ends"},
    [SIM_CHOICE_CHUNKS] = {"parallel.chunks", .list = list_chunks},
    [SIM_CHOICE_ZERO] = {"parallel.zero", .list = list_zero},
    [SIM_CHOICE_SHARD] = {"parallel.shard", .list = list_shard},
    [SIM_CHOICE_BALANCE_STAGES] = {"parallel.balance_stages", sim_list_balance,
                                   .heading = "balance", TECHNIQUE},
    [SIM_CHOICE_DISPATCHER] = {"moe.dispatcher", sim_list_dispatchers, TECHNIQUE},
    [SIM_CHOICE_TP_OVERLAP] = {"overlap.tp", sim_list_tp_overlap, .heading = "tp overlap",
                               TECHNIQUE},
    [SIM_CHOICE_EXPERT_OVERLAP] = {"moe.overlap", sim_list_expert_overlap, .heading = "ep overlap",
                                   .has_variants = TRUE},
    [SIM_CHOICE_SHARED_OVERLAP] = {"moe.shared_expert_overlap", sim_list_shared_overlap,
                                   .heading = "shared overlap", TECHNIQUE},
};

/* Of a DLRM, and of a transformer on a mesh. Each kind of workload says which it has. */
static const SimChoice other_choices[] = {
    {"parallel.dp", list_rest, FACTOR},
    {"parallel.sharding_group_size", list_sharding_group, .is_degree = TRUE},
    {"parallel.use_inter_host_allreduce", .list = list_inter_host},
    {"micro_batch", list_mesh_micro_batch, .heading = "micro"},
    {"recompute", .list = sim_list_recompute},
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

/* With an @original, its variants alone are listed. */
static void complete(const SimSpace *space, const SimChoices *original, SimChoices *made,
                     guint index, GArray *layouts)
{
    if (index == space->n_choices) {
        g_array_append_vals(layouts, made, 1);
        return;
    }
    const SimChoice *choice = &space->choices[index];
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    if (original != NULL && !choice->has_variants)
        g_ptr_array_add(values, (gpointer)original->values[index]);
    else if (choice->given != NULL)
        g_ptr_array_extend(values, choice->given, NULL, NULL);
    else
        choice->list(&(SimListing){space, space->sample,
                                   sim_framework_features(space->sample->framework), made, index,
                                   count_left(space, made, index), original != NULL, values});
    for (guint i = 0; i < values->len && layouts->len <= SIM_MAX_LAYOUTS; i++) {
        made->values[index] = values->pdata[i];
        if (divides_evenly(space, made, index))
            complete(space, original, made, index + 1, layouts);
    }
    made->values[index] = NULL;
}

GArray *sim_space_list(const SimSpace *space, GError **error)
{
    g_autoptr(GArray) layouts = g_array_new(FALSE, FALSE, sizeof(SimChoices));
    complete(space, NULL, &(SimChoices){0}, 0, layouts);
    if (layouts->len <= SIM_MAX_LAYOUTS)
        return g_steal_pointer(&layouts);
    (void)sim_refuse(error, "%s: has over %s layouts; fix some keys, as in --set micro_batch=1",
                     space->origin, sim_format_count(SIM_MAX_LAYOUTS).text);
    return NULL;
}

GArray *sim_space_list_variants(const SimSpace *space, const SimChoices *layout)
{
    GArray *variants = g_array_new(FALSE, FALSE, sizeof(SimChoices));
    complete(space, layout, &(SimChoices){0}, 0, variants);
    return variants;
}
