#include "search/result.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/units.h"
#include "input/load.h"
#include "search/launchers.h"
#include "search/megatron_model.h"
#include "search/search.h"
#include "search/variations.h"
#include "study/result/result.h"
#include "study/result/run.h"

static SimText bytes_in(const cJSON *memory, const char *key)
{
    return sim_format_bytes(cJSON_GetNumberValue(sim_json_member(memory, key)));
}

char *sim_describe_out_of_memory(const cJSON *run)
{
    const cJSON *memory = sim_json_member(run, "memory");
    if (!cJSON_IsFalse(sim_json_member(run, "fits")))
        return NULL;
    if (cJSON_GetNumberValue(sim_json_member(memory, "over_bytes")) > 0)
        return g_strdup_printf("over by %s; the largest part is %s",
                               bytes_in(memory, "over_bytes").text,
                               sim_json_text(memory, "largest_kind"));
    return g_strdup_printf("takes %s of a host's %s", bytes_in(memory, "host_bytes").text,
                           bytes_in(memory, "host_capacity_bytes").text);
}

static const char *abbreviate(const SimChoice *choice)
{
    const char *dot = strchr(choice->key, '.');
    if (choice->heading != NULL)
        return choice->heading;
    return dot != NULL && choice->list != NULL ? dot + 1 : choice->key;
}

/* Each key that the search varies, with its heading in a table. People name dp first, though it is
 * chosen after the other degrees. */
static void add_choices(cJSON *root, const SimSpace *space)
{
    static const guint order[SIM_N_TRANSFORMER_CHOICES] = {SIM_CHOICE_DP,
                                                           SIM_CHOICE_TP,
                                                           SIM_CHOICE_PP,
                                                           SIM_CHOICE_CP,
                                                           SIM_CHOICE_EP,
                                                           SIM_CHOICE_SEQUENCE_PARALLEL,
                                                           SIM_CHOICE_ZERO,
                                                           SIM_CHOICE_SHARD,
                                                           SIM_CHOICE_MICRO_BATCH,
                                                           SIM_CHOICE_SCHEDULE,
                                                           SIM_CHOICE_CHUNKS,
                                                           SIM_CHOICE_EMBEDDING_IS_LAYER,
                                                           SIM_CHOICE_BALANCE_STAGES,
                                                           SIM_CHOICE_DISPATCHER,
                                                           SIM_CHOICE_TP_OVERLAP,
                                                           SIM_CHOICE_EXPERT_OVERLAP,
                                                           SIM_CHOICE_SHARED_OVERLAP,
                                                           SIM_CHOICE_RECOMPUTE};
    cJSON *choices = cJSON_AddObjectToObject(root, "choices");
    for (guint place = 0; place < space->n_choices; place++) {
        guint i = space->has_degrees && place < G_N_ELEMENTS(order) ? order[place] : place;
        cJSON_AddStringToObject(choices, space->choices[i].key, abbreviate(&space->choices[i]));
    }
}

static void add_parts(cJSON *parts, const cJSON *result, double sign)
{
    const cJSON *breakdown = sim_json_member(result, "breakdown");
    sim_add_to_sum(parts, "compute", sign * sim_json_number(breakdown, "compute_s", 0));
    sim_add_to_sum(parts, "bubble", sign * sim_json_number(breakdown, "bubble_s", 0));
    sim_add_to_sum(parts, "host", sign * sim_json_number(breakdown, "host_s", 0));
    const cJSON *axes = sim_json_member(breakdown, "exposed_s");
    for (const cJSON *axis = axes->child; axis != NULL; axis = axis->next) {
        g_autofree char *name = g_strconcat("exposed ", axis->string, NULL);
        sim_add_to_sum(parts, name, sign * axis->valuedouble);
    }
}

/* Removes the part that is furthest from 0. The caller frees it. */
static cJSON *take_largest(cJSON *parts)
{
    cJSON *largest = parts->child;
    for (cJSON *part = largest; part != NULL; part = part->next)
        largest = fabs(part->valuedouble) > fabs(largest->valuedouble) ? part : largest;
    return cJSON_DetachItemViaPointer(parts, largest);
}

/* Adds the parts of the step in which two results differ most, such as "exposed tp +1.2 s, bubble
 * -300 ms": up to three, of which none is under a tenth of the first.  */
static void add_difference(cJSON *result, const cJSON *winner)
{
    g_autoptr(cJSON) parts = cJSON_CreateObject();
    add_parts(parts, result, 1);
    add_parts(parts, winner, -1);
    double least_s = 1e-5 * sim_json_number(winner, "step_s", 0);
    g_autoptr(GString) text = g_string_new("");
    for (guint i = 0; i < 3; i++) {
        g_autoptr(cJSON) part = take_largest(parts);
        double size_s = fabs(part->valuedouble);
        if (size_s > least_s)
            g_string_append_printf(text, "%s%s %c%s", i > 0 ? ", " : "", part->string,
                                   part->valuedouble > 0 ? '+' : '-',
                                   sim_format_seconds(size_s).text);
        least_s = fmax(least_s, 0.1 * size_s);
    }
    cJSON_AddStringToObject(result, "difference", text->len > 0 ? text->str : "the same");
}

static cJSON *describe_layout(const SimSpace *space, const SimCandidate *candidate,
                              const SimCandidate *winner)
{
    cJSON *result = cJSON_Duplicate(candidate->result, TRUE);
    cJSON *values = cJSON_AddObjectToObject(result, "values");
    for (guint i = 0; i < space->n_choices; i++) {
        if (candidate->choices->values[i] != NULL)
            cJSON_AddItemToObject(values, space->choices[i].key,
                                  sim_parse_bare_value(candidate->choices->values[i]));
    }
    if (winner != NULL && candidate != winner)
        add_difference(result, winner->result);
    return result;
}

static void add_layouts(cJSON *list, const SimSpace *space, const GPtrArray *candidates,
                        const SimCandidate *winner)
{
    for (guint i = 0; i < candidates->len; i++)
        cJSON_AddItemToArray(list, describe_layout(space, candidates->pdata[i], winner));
}

/* The files' own layout, if they describe a job on as many devices by themselves. */
static void add_given(cJSON *root, const SimSources *sources, const SimSpace *space,
                      const SimCandidate *winner)
{
    g_autoptr(SimWorkload) workload = sim_workload_load(sources, NULL);
    if (workload == NULL || sim_count_devices(&workload->parallel) != space->n_devices)
        return;
    cJSON *given = sim_run_result(sources, &(SimRunRequest){0}, NULL);
    if (!cJSON_AddItemToObject(root, "given", given))
        return;
    add_difference(given, winner->result);
    gboolean is_tight = cJSON_IsTrue(sim_json_find(given, "memory.is_tight"));
    if (!cJSON_IsFalse(sim_json_member(given, "fits")) && (winner->is_tight || !is_tight) &&
        sim_json_number(given, "step_s", INFINITY) < winner->step_s)
        sim_note(space->notes, "the layout as given is faster, with values that the search did "
                               "not try; --set or --vary adds them");
}

static gboolean check_export(const SimSpace *space, GError **error)
{
    const SimWorkload *sample = space->sample;
    if (!sim_is_megatron(sample) && !sim_is_deepspeed(sample))
        return sim_refuse(error,
                          "--export: is for megatron, megatron-legacy and deepspeed, and the "
                          "framework is %s; set framework, or write the workload with -o",
                          sample->framework);
    if (!space->has_degrees)
        return sim_refuse(error, "--export: is for a transformer that is divided by dp, tp, pp "
                                 "and cp; write the workload with -o");
    if (sim_is_megatron(sample) && (sim_has_towers(&sample->towers) || sample->encoder.is_given ||
                                    sample->diffusion.n_components > 0))
        return sim_refuse(error, "--export: Megatron's flags are written only for a language "
                                 "model alone; write the workload with -o");
    if (sim_is_megatron(sample) && sim_is_tuned(sample))
        return sim_refuse(error, "--export: Megatron has no flags for adapters, frozen modules or "
                                 "preference training; write the workload with -o");
    if (sim_is_megatron(sample) && !sim_megatron_has_layers(&sample->transformer))
        return sim_refuse(error, "--export: Megatron has no flags for these "
                                 "model.blocks; write the workload with -o");
    return TRUE;
}

/* The winner in its framework's terms, if there are any. */
static void add_export(cJSON *root, const SimSpace *space, const SimCandidate *winner)
{
    SimSources sources = sim_space_sources(space, sim_json_member(winner->result, "workload"));
    g_autoptr(SimWorkload) workload =
        check_export(space, NULL) ? sim_workload_load(&sources, NULL) : NULL;
    if (workload == NULL)
        return;
    g_autoptr(GString) left_out = g_string_new("");
    if (sim_is_megatron(workload))
        sim_export_megatron(root, workload, left_out, space->notes);
    if (sim_is_deepspeed(workload))
        sim_export_deepspeed(root, workload, left_out, space->notes);
    if (left_out->len > 0)
        sim_note(space->notes, "%s cannot express all of the winner; your code must set %s",
                 sim_is_megatron(workload) ? "Megatron's command line" : "the DeepSpeed config",
                 left_out->str + strlen(", "));
}

static void add_out_of_memory(cJSON *root, const SimSpace *space, const SimSearch *search)
{
    sim_add_if_known(root, "devices_needed", (double)search->n_enough_devices);
    cJSON_AddNumberToObject(root, "devices_tried", (double)search->n_tried_devices);
    if (search->smallest == NULL)
        return;
    cJSON *smallest = describe_layout(space, search->smallest, NULL);
    g_autofree char *reason = sim_describe_out_of_memory(smallest);
    sim_add_text_if_known(smallest, "reason", reason);
    cJSON_AddItemToObject(root, "smallest", smallest);
}

/* @shown is the result of the winner or of the smallest layout, or NULL. */
static void describe_job(cJSON *root, const SimSpace *space, const SimSearch *search,
                         const cJSON *shown)
{
    const char *platform = sim_json_text(shown, "platform");
    gboolean has_batch = space->global_batch > 0;
    gboolean is_proved =
        search->best->len == 0 || search->bound_s >= sim_json_number(shown, "step_s", 0);
    sim_result_describe(root, "workload", "%s: %s%s%s", space->origin, space->sample->framework,
                        has_batch ? ", a batch of " : "",
                        has_batch ? sim_format_count((double)space->global_batch).text : "");
    sim_result_describe(root, "platform", "%s: %s device%s",
                        platform != NULL ? platform : space->sample->platform.name,
                        sim_format_count((double)space->n_devices).text,
                        sim_plural((double)space->n_devices));
    sim_result_describe(root, "layouts", "%s, of which %s simulated%s",
                        sim_format_count(search->all->n_candidates).text,
                        sim_format_count(search->n_simulated).text,
                        is_proved && search->n_simulated < search->all->n_candidates
                            ? "; the others are invalid, too large or bound to be slower"
                            : "");
}

/* The search's own notes, and then those of the layout that it shows first. */
static void add_notes(cJSON *root, const SimSpace *space, const cJSON *shown)
{
    g_autoptr(GPtrArray) notes = sim_result_list_notes(shown);
    for (guint i = 0; i < notes->len; i++)
        sim_note(space->notes, "%s", (const char *)notes->pdata[i]);
    sim_result_add_notes(root, space->notes);
}

static cJSON *describe(const SimSources *sources, const SimSpace *space, const SimSearch *search)
{
    const SimCandidate *winner = search->best->len > 0 ? search->best->pdata[0] : NULL;
    const SimCandidate *shown = winner != NULL ? winner : search->smallest;
    cJSON *root = sim_result_new();
    describe_job(root, space, search, shown != NULL ? shown->result : NULL);
    cJSON_AddNumberToObject(root, "devices", (double)space->n_devices);
    cJSON_AddNumberToObject(root, "layouts", search->all->n_candidates);
    cJSON_AddNumberToObject(root, "simulated", search->n_simulated);
    sim_add_if_known(root, "bound_s", winner != NULL ? search->bound_s : 0);
    add_choices(root, space);
    add_layouts(cJSON_AddArrayToObject(root, "results"), space, search->best, winner);
    add_layouts(cJSON_AddArrayToObject(root, "frontier"), space, search->frontier, winner);
    if (winner != NULL) {
        add_export(root, space, winner);
        if (search->bound_s < winner->step_s)
            sim_note(space->notes,
                     "the search stopped at its --limit, so another layout may be faster, by no "
                     "more than %.1f%%",
                     100 * (1 - search->bound_s / winner->step_s));
        add_given(root, sources, space, winner);
    } else {
        add_out_of_memory(root, space, search);
    }
    add_notes(root, space, shown != NULL ? shown->result : NULL);
    return root;
}

cJSON *sim_search_result(const SimSources *sources, const SimSearchOptions *options, GError **error)
{
    if (options->max_simulations > 0 && options->is_exhaustive) {
        (void)sim_refuse(error, "--limit: --exhaustive has none; remove one of the two");
        return NULL;
    }
    g_autoptr(GPtrArray) variations = sim_variations_parse(options->variations, error);
    g_autoptr(SimSpace) space =
        variations != NULL ? sim_space_open(sources, variations, options->n_devices, error) : NULL;
    if (space == NULL || (options->needs_export && !check_export(space, error)))
        return NULL;
    g_autoptr(SimSearch) search = sim_search(space, options, error);
    return search != NULL ? describe(sources, space, search) : NULL;
}
