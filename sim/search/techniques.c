#include "search/techniques.h"

#include <string.h>

#include "input/schema.h"

#define PYTORCH_SCHEDULES "1f1b interleaved zb1p interleaved-zb zbv dualpipev"

enum {
    ADAPTERS = SIM_HAS_LORA | SIM_HAS_BITSANDBYTES,
    FSDP = SIM_HAS_ONLY_FSDP | SIM_HAS_WEIGHT_OFFLOAD,
    ONLY_DP = SIM_LACKS_TP | SIM_LACKS_PP_AND_EP,
};

static const SimFrameworkFeatures framework_features[] = {
    {"megatron", "1f1b interleaved", "none selective full", 3, 1, 1, TRUE, TRUE, FALSE,
     SIM_HAS_TP_OVERLAP | SIM_HAS_UNEVEN_STAGES | SIM_HAS_MODULES | SIM_HAS_EXPERT_STACK |
         SIM_HAS_DEGREES | SIM_HAS_FUSED_LOSS | SIM_HAS_NARROW_MOMENTS | SIM_HAS_OPTIMIZER_OFFLOAD},
    {"megatron-legacy", "1f1b interleaved", "none selective full", 1, 1, 3, FALSE, TRUE, FALSE,
     SIM_HAS_DEGREES},
    {"deepspeed", "1f1b", "none full", 3, 1, 4, FALSE, FALSE, FALSE,
     ADAPTERS | SIM_HAS_LINEAR_LOSS | SIM_HAS_OPTIMIZER_OFFLOAD | SIM_HAS_WEIGHT_OFFLOAD},
    {"paddle", "1f1b interleaved", "none selective full", 3, 1, 1, TRUE, TRUE, FALSE,
     SIM_HAS_DEGREES | SIM_HAS_LINEAR_LOSS | SIM_HAS_OPTIMIZER_OFFLOAD | SIM_HAS_LORA},
    {"fsdp2", PYTORCH_SCHEDULES, "none per-op full", 3, 3, 1, TRUE, TRUE, FALSE,
     SIM_HAS_TP_OVERLAP | SIM_HAS_UNEVEN_STAGES | FSDP | SIM_HAS_DEGREES | SIM_HAS_EARLY_STEP |
         SIM_HAS_LORA},
    {"xla", "1f1b interleaved", "none per-op full", 3, 3, 1, TRUE, TRUE, TRUE,
     SIM_HAS_DEGREES | SIM_HAS_INPUT_OFFLOAD},
    {"fsdp1", "1f1b", "none full", 3, 3, 1, FALSE, TRUE, FALSE, FSDP | SIM_HAS_LORA},
    {"transformers", "1f1b", "none full", 3, 3, 1, FALSE, FALSE, FALSE,
     FSDP | ADAPTERS | SIM_HAS_LINEAR_LOSS | SIM_HAS_INPUT_OFFLOAD | ONLY_DP},
    {"torchtune", "1f1b", "none full", 3, 3, 1, TRUE, TRUE, FALSE,
     FSDP | ADAPTERS | SIM_HAS_LOSS_CHUNKS | SIM_HAS_LINEAR_LOSS | SIM_HAS_EARLY_STEP |
         SIM_HAS_INPUT_OFFLOAD | SIM_LACKS_PP_AND_EP},
    {"litgpt", "1f1b", "none full", 3, 3, 1, FALSE, FALSE, FALSE,
     SIM_HAS_ONLY_FSDP | ADAPTERS | ONLY_DP},
    {NULL, "1f1b interleaved", "none selective per-op full", 3, 3, 1, TRUE, TRUE, FALSE,
     SIM_HAS_DEGREES},
};

const SimFrameworkFeatures *sim_framework_features(const char *framework)
{
    const SimFrameworkFeatures *row = framework_features;
    while (row->framework != NULL && g_ascii_strcasecmp(row->framework, framework) != 0)
        row++;
    return row;
}

void sim_list_words(const SimListing *list, const char *words)
{
    g_auto(GStrv) all = words != NULL ? g_strsplit(words, " ", -1) : NULL;
    if (all == NULL)
        g_ptr_array_add(list->values, NULL);
    for (char **word = all; word != NULL && *word != NULL; word++)
        g_ptr_array_add(list->values, (gpointer)g_intern_string(*word));
}

static gboolean has(const SimListing *list, SimTechnique technique)
{
    return (list->features->techniques & technique) != 0;
}

static gboolean has_value(const SimListing *list, guint index, const char *part)
{
    return list->made->values[index] != NULL && strstr(list->made->values[index], part) != NULL;
}

const char *sim_spell_modules(guint modules)
{
    g_autoptr(GString) text = g_string_new("[");
    for (guint i = 0; sim_recomputed_module_names[i] != NULL; i++) {
        if (modules >> i & 1)
            g_string_append_printf(text, "%s\"%s\"", text->len > 1 ? "," : "",
                                   sim_recomputed_module_names[i]);
    }
    return sim_join_name(text->str, "]");
}

static void add_modules(const SimListing *list, guint modules)
{
    if (modules != 0)
        sim_list_words(list, sim_format_name("{\"modules\":%s}", sim_spell_modules(modules)));
}

/* Megatron cannot cast a result again under delayed scaling. */
guint sim_find_cheap_modules(const SimWorkload *sample)
{
    const SimRuntime *runtime = &sample->runtime;
    guint modules = SIM_PART_NORM | (sample->transformer.experts > 0 ? SIM_PART_MOE_ACT : 0);
    if (runtime->precision == SIM_FP8 && runtime->fp8_recipe == SIM_RECIPE_DELAYED)
        modules = 0;
    return modules | (sample->transformer.mla.kv_rank > 0 ? SIM_PART_MLA_UP_PROJ : 0) |
           (runtime->kernels.attention <= SIM_ATTENTION_FUSED_SOFTMAX ? SIM_PART_CORE_ATTN : 0);
}

guint sim_find_heavy_modules(const SimWorkload *sample)
{
    const SimTransformerShape *model = &sample->transformer;
    return (sim_find_cheap_modules(sample) & ~(guint)SIM_PART_MOE_ACT) |
           (sim_layers_have(model, &sim_block_mlp) ? SIM_PART_MLP : 0) |
           (model->experts > 0 ? SIM_PART_MOE : 0);
}

/* The cheap modules together, and those with the whole MLP or expert block. Variants have any of
 * the cheap ones, with or without the dense MLP. Fused attention saves nothing worth recomputing.
 */
void sim_list_recompute(const SimListing *list)
{
    if (!has(list, SIM_HAS_MODULES) || !list->space->has_degrees) {
        sim_list_words(list, list->features->recompute);
        return;
    }
    guint cheap = sim_find_cheap_modules(list->sample);
    guint heavy = sim_find_heavy_modules(list->sample);
    guint mlp = heavy & SIM_PART_MLP;
    sim_list_words(list, "none");
    for (guint some = 1; some <= (cheap | mlp); some++) {
        if (some == cheap ||
            (list->lists_variants && (some & ~(cheap | mlp)) == 0 && some != heavy))
            add_modules(list, some);
    }
    add_modules(list, heavy != cheap ? heavy : 0);
    sim_list_words(list, "full");
}

void sim_list_balance(const SimListing *list)
{
    gboolean is_open = has(list, SIM_HAS_UNEVEN_STAGES) && list->lists_variants &&
                       sim_choice_count(list->made, SIM_CHOICE_PP) > 1 &&
                       !list->sample->parallel.balance_stages;
    sim_list_words(list, NULL);
    if (is_open)
        sim_list_words(list, "true");
}

static gboolean spreads_experts(const SimListing *list)
{
    return has(list, SIM_HAS_EXPERT_STACK) && sim_choice_count(list->made, SIM_CHOICE_EP) > 1;
}

/* A file's own DeepEP or HybridEP is the one that all layouts try. */
void sim_list_dispatchers(const SimListing *list)
{
    SimDispatcher own = list->sample->runtime.moe.dispatcher;
    guint usual =
        1U << SIM_DISPATCH_ALL_TO_ALL |
        (sim_deduplicates(own) ? 1U << own : list->space->dispatchers & 1U << SIM_DISPATCH_DEEPEP);
    guint listed =
        usual |
        (list->lists_variants ? list->space->dispatchers | 1U << SIM_DISPATCH_ALL_GATHER : 0);
    if (!spreads_experts(list)) {
        sim_list_words(list, NULL);
        return;
    }
    for (guint i = 0; sim_dispatcher_names[i] != NULL; i++) {
        if (listed >> i & 1)
            sim_list_words(list, sim_dispatcher_names[i]);
    }
}

/* Outside variants, an overlap goes with the dispatcher where there is a choice of those. */
static void list_overlap(const SimListing *list)
{
    gboolean follows = !list->lists_variants && spreads_experts(list) &&
                       list->space->dispatchers != 0 &&
                       list->space->choices[SIM_CHOICE_DISPATCHER].given == NULL;
    sim_list_words(list, !follows                                               ? "true false"
                         : has_value(list, SIM_CHOICE_DISPATCHER, "all-to-all") ? "false"
                                                                                : "true");
}

void sim_list_tp_overlap(const SimListing *list)
{
    if (!has(list, SIM_HAS_TP_OVERLAP) || sim_choice_count(list->made, SIM_CHOICE_TP) == 1)
        sim_list_words(list, NULL);
    else if (has_value(list, SIM_CHOICE_SEQUENCE_PARALLEL, "false"))
        sim_list_words(list, "false");
    else
        list_overlap(list);
}

static gboolean gathers_tokens(const SimListing *list)
{
    return has_value(list, SIM_CHOICE_DISPATCHER, "all-gather");
}

/* Passes pair up on one stage, or when interleaved. */
void sim_list_expert_overlap(const SimListing *list)
{
    gboolean pairs = sim_choice_count(list->made, SIM_CHOICE_PP) == 1 ||
                     sim_choice_count(list->made, SIM_CHOICE_CHUNKS) > 1;
    gboolean repeats_dispatch = has_value(list, SIM_CHOICE_RECOMPUTE, "full") ||
                                has_value(list, SIM_CHOICE_RECOMPUTE, "\"moe\"");
    if (spreads_experts(list) && pairs && !repeats_dispatch && !gathers_tokens(list) &&
        sim_count_microbatches(list->space, list->made) > 1)
        list_overlap(list);
    else
        sim_list_words(list, NULL);
}

/* It gains little, so only variants try it. */
void sim_list_shared_overlap(const SimListing *list)
{
    gboolean is_on = list->sample->runtime.moe.shared_expert_overlap;
    gboolean is_open = spreads_experts(list) && list->sample->transformer.shared_expert_ffn > 0;
    if (is_open &&
        (sim_choice_is_on(list->made, SIM_CHOICE_EXPERT_OVERLAP) || gathers_tokens(list))) {
        sim_list_words(list, is_on ? "false" : NULL);
        return;
    }
    sim_list_words(list, NULL);
    if (is_open && list->lists_variants)
        sim_list_words(list, is_on ? "false" : "true");
}
