#include "cli/search_output.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/results.h"
#include "core/io/json.h"

typedef struct {
    const char *name;
    double excess_s;
} Part;

static gint compare_excesses(gconstpointer a, gconstpointer b)
{
    double difference_s = fabs(((const Part *)b)->excess_s) - fabs(((const Part *)a)->excess_s);
    return (difference_s > 0) - (difference_s < 0);
}

static void add_part(GArray *parts, const char *name, double time_s)
{
    guint i = 0;
    while (i < parts->len && !g_str_equal(g_array_index(parts, Part, i).name, name))
        i++;
    if (i == parts->len)
        g_array_append_vals(parts, &(Part){g_intern_string(name), 0}, 1);
    g_array_index(parts, Part, i).excess_s += time_s;
}

static void add_parts(GArray *parts, const cJSON *result, double sign)
{
    add_part(parts, "compute", sign * cli_result_number(result, "breakdown.compute_s"));
    add_part(parts, "bubble", sign * cli_result_number(result, "breakdown.bubble_s"));
    add_part(parts, "host", sign * cli_result_number(result, "breakdown.host_s"));
    const cJSON *axes = sim_json_member(sim_json_member(result, "breakdown"), "exposed_s");
    for (const cJSON *axis = axes->child; axis != NULL; axis = axis->next) {
        g_autofree char *name = g_strconcat("exposed ", axis->string, NULL);
        add_part(parts, name, sign * axis->valuedouble);
    }
}

/* The parts of the step that differ most, such as "exposed tp +1.2 s, bubble -300 ms". */
static char *explain_difference(const cJSON *result, const cJSON *winner)
{
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    add_parts(parts, result, 1);
    add_parts(parts, winner, -1);
    g_array_sort(parts, compare_excesses);
    double least_s = fmax(0.1 * fabs(g_array_index(parts, Part, 0).excess_s),
                          1e-5 * cli_result_number(winner, "step_s"));
    GString *text = g_string_new("");
    for (guint i = 0; i < 3 && fabs(g_array_index(parts, Part, i).excess_s) > least_s; i++) {
        const Part *part = &g_array_index(parts, Part, i);
        g_string_append_printf(text, "%s%s %c%s", i > 0 ? ", " : "", part->name,
                               part->excess_s > 0 ? '+' : '-',
                               sim_format_seconds(fabs(part->excess_s)).text);
    }
    return g_string_free(g_string_append(text, text->len == 0 ? "the same" : ""), FALSE);
}

static const char *name_choice(const SimChoice *choice)
{
    static const char *const short_names[][2] = {
        {"parallel.sequence_parallel", "sp"},
        {"parallel.embedding_is_layer", "ends"},
        {"micro_batch", "micro"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(short_names); i++) {
        if (g_str_equal(choice->key, short_names[i][0]))
            return short_names[i][1];
    }
    const char *dot = strchr(choice->key, '.');
    return dot != NULL && choice->list != NULL ? dot + 1 : choice->key;
}

/* The choices that say something in some row, with dp first. Returns their number. */
static guint choose_columns(const SimSpace *space, const GPtrArray *candidates, guint *columns)
{
    static const guint order[SIM_N_TRANSFORMER_CHOICES] = {
        SIM_CHOICE_DP,       SIM_CHOICE_TP,     SIM_CHOICE_PP,
        SIM_CHOICE_CP,       SIM_CHOICE_EP,     SIM_CHOICE_SEQUENCE_PARALLEL,
        SIM_CHOICE_ZERO,     SIM_CHOICE_SHARD,  SIM_CHOICE_MICRO_BATCH,
        SIM_CHOICE_SCHEDULE, SIM_CHOICE_CHUNKS, SIM_CHOICE_EMBEDDING_IS_LAYER,
        SIM_CHOICE_RECOMPUTE};
    guint n_columns = 0;
    for (guint place = 0; place < space->n_choices; place++) {
        guint i = space->has_degrees && place < G_N_ELEMENTS(order) ? order[place] : place;
        gboolean is_shown = FALSE;
        for (guint row = 0; row < candidates->len; row++) {
            const char *value = ((const SimCandidate *)candidates->pdata[row])->choices->values[i];
            is_shown |= value != NULL &&
                        (!space->has_degrees || i != SIM_CHOICE_CP || !g_str_equal(value, "1"));
        }
        if (is_shown)
            columns[n_columns++] = i;
    }
    return n_columns;
}

static const char *show_value(const char *value)
{
    return value == NULL                 ? "-"
           : g_str_equal(value, "true")  ? "yes"
           : g_str_equal(value, "false") ? "no"
                                         : value;
}

static void print_layouts(const CliSearchAnswer *answer, const GPtrArray *candidates)
{
    guint columns[SIM_MAX_CHOICES];
    guint n_columns = choose_columns(answer->space, candidates, columns);
    g_autoptr(GPtrArray) table = cli_table_new();
    GPtrArray *row = cli_table_add_row(table);
    for (guint i = 0; i < n_columns; i++)
        g_ptr_array_add(row, g_strdup(name_choice(&answer->space->choices[columns[i]])));
    cli_add_figure_headings(row, answer->items);
    for (guint place = 0; place < candidates->len; place++) {
        const SimCandidate *candidate = candidates->pdata[place];
        row = cli_table_add_row(table);
        for (guint i = 0; i < n_columns; i++)
            g_ptr_array_add(row, g_strdup(show_value(candidate->choices->values[columns[i]])));
        cli_add_figures(row, candidate->result, ((SimCandidate *)candidates->pdata[0])->step_s);
    }
    cli_table_print(table, n_columns, CLI_N_FIGURES);
}

static void print_differences(const CliSearchAnswer *answer)
{
    const GPtrArray *best = answer->search->best;
    const cJSON *winner = answer->winner->result;
    if (best->len > 1 || answer->given != NULL)
        printf("\nAgainst the first\n");
    for (guint i = 1; i < best->len; i++) {
        g_autofree char *why = explain_difference(((SimCandidate *)best->pdata[i])->result, winner);
        printf("  row %-9u %s\n", i + 1, why);
    }
    if (answer->given == NULL)
        return;
    double step_s = cli_result_number(answer->given, "step_s");
    g_autofree char *why = explain_difference(answer->given, winner);
    g_autofree char *misfit = sim_describe_misfit(answer->given);
    printf("  as given      %s; a step takes %s (%+.1f%%)%s\n", why,
           sim_format_seconds(step_s).text, 100 * (step_s / answer->winner->step_s - 1),
           misfit != NULL                       ? ", and does not fit"
           : cli_result_is_tight(answer->given) ? ", and is tight"
                                                : "");
}

char *cli_format_members(const cJSON *object)
{
    GString *text = g_string_new("{\n");
    for (const cJSON *member = object->child; member != NULL; member = member->next) {
        g_autofree char *value = sim_json_print(member);
        g_autofree char *name = sim_json_print_text(member->string);
        g_string_append_printf(text, "  %s: %s%s\n", name, value, member->next != NULL ? "," : "");
    }
    return g_string_free(g_string_append(text, "}\n"), FALSE);
}

static gboolean has_tight(const GPtrArray *candidates)
{
    for (guint i = 0; i < candidates->len; i++) {
        if (((const SimCandidate *)candidates->pdata[i])->is_tight)
            return TRUE;
    }
    return FALSE;
}

static void print_winner(const CliSearchAnswer *answer)
{
    printf("The fastest that fit, one for each division of the devices\n");
    print_layouts(answer, answer->search->best);
    if (has_tight(answer->search->best) || has_tight(answer->search->frontier))
        printf("A tight layout may run out of memory, so it ranks below all that have room.\n");
    print_differences(answer);
    if (answer->search->frontier->len > 1) {
        printf("\nTime against memory, among those simulated\n");
        print_layouts(answer, answer->search->frontier);
    }
    g_autofree char *workload =
        cli_format_members(sim_json_member(answer->winner->result, "workload"));
    printf("\nThe winner as a workload\n%s", workload);
    if (answer->megatron_flags != NULL)
        printf("\nAs Megatron flags\n%s", answer->megatron_flags);
    if (answer->deepspeed_config != NULL) {
        g_autofree char *config = cli_format_members(answer->deepspeed_config);
        printf("\nAs a DeepSpeed config\n%s", config);
    }
}

static void print_misfit(const CliSearchAnswer *answer)
{
    const SimSearch *search = answer->search;
    printf("NOTHING FITS on %s. ", sim_format_count((double)answer->space->n_devices).text);
    if (search->n_enough_devices > 0)
        printf("%s devices would do.\n", sim_format_count((double)search->n_enough_devices).text);
    else if (search->n_tried_devices == answer->space->n_devices)
        printf("Twice as many have no valid layout; raise global_batch, or fix fewer keys.\n");
    else
        printf("Nor does doubling them help, up to %s; lower seq, offload, or fix fewer keys.\n",
               sim_format_count((double)search->n_tried_devices).text);
    if (search->closest == NULL)
        return;
    g_autofree char *misfit = sim_describe_misfit(search->closest->result);
    g_autoptr(GPtrArray) closest = g_ptr_array_new();
    g_ptr_array_add(closest, (gpointer)search->closest);
    printf("\nThe smallest found: %s\n", misfit != NULL ? misfit : "");
    print_layouts(answer, closest);
}

void cli_print_search(const CliSearchAnswer *answer)
{
    const SimSpace *space = answer->space;
    const SimSearch *search = answer->search;
    const SimWorkload *sample = space->sample;
    printf("# %s\n# workload  %s: %s", PACKAGE_STRING, space->origin, sample->framework);
    if (space->global_batch > 0)
        printf(", a batch of %s", sim_format_count((double)space->global_batch).text);
    const SimCandidate *shown = answer->winner != NULL ? answer->winner : search->closest;
    printf("\n# platform  %s: %s device%s\n",
           shown ? sim_json_member(shown->result, "platform")->valuestring : sample->platform.name,
           sim_format_count((double)space->n_devices).text, space->n_devices > 1 ? "s" : "");
    printf("# layouts   %s, of which %s simulated",
           sim_format_count(search->all->n_candidates).text,
           sim_format_count(search->n_simulated).text);
    if (search->n_simulated < search->all->n_candidates &&
        (answer->winner == NULL || search->bound_s >= answer->winner->step_s))
        printf("; the others are invalid, too large or bound to be slower");
    printf("\n\n");
    (answer->winner != NULL ? print_winner : print_misfit)(answer);
    cli_print_notes(answer->notes);
}

static cJSON *describe(const CliSearchAnswer *answer, const SimCandidate *candidate)
{
    cJSON *result = cJSON_Duplicate(candidate->result, TRUE);
    cJSON *values = cJSON_AddObjectToObject(result, "values");
    for (guint i = 0; i < answer->space->n_choices; i++) {
        if (candidate->choices->values[i] != NULL)
            cJSON_AddItemToObject(values, answer->space->choices[i].key,
                                  sim_parse_bare_value(candidate->choices->values[i]));
    }
    if (answer->winner != NULL && candidate != answer->winner) {
        g_autofree char *why = explain_difference(result, answer->winner->result);
        cJSON_AddStringToObject(result, "difference", why);
    }
    return result;
}

static void add_results(cJSON *root, const char *key, const CliSearchAnswer *answer,
                        const GPtrArray *candidates)
{
    cJSON *list = cJSON_AddArrayToObject(root, key);
    for (guint i = 0; i < candidates->len; i++)
        cJSON_AddItemToArray(list, describe(answer, candidates->pdata[i]));
}

void cli_print_search_json(const CliSearchAnswer *answer)
{
    const SimSearch *search = answer->search;
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "version", PACKAGE_VERSION);
    cJSON_AddNumberToObject(root, "devices", (double)answer->space->n_devices);
    cJSON_AddNumberToObject(root, "layouts", search->all->n_candidates);
    cJSON_AddNumberToObject(root, "simulated", search->n_simulated);
    cli_add_if_known(root, "bound_s", answer->winner != NULL ? search->bound_s : 0);
    add_results(root, "results", answer, search->best);
    add_results(root, "frontier", answer, search->frontier);
    cJSON_AddItemToObject(root, "given", cJSON_Duplicate(answer->given, TRUE));
    if (answer->winner == NULL)
        cli_add_if_known(root, "devices_needed", (double)search->n_enough_devices);
    if (search->closest != NULL)
        cJSON_AddItemToObject(root, "smallest", describe(answer, search->closest));
    if (answer->megatron_flags != NULL)
        cJSON_AddStringToObject(root, "megatron_flags", answer->megatron_flags);
    if (answer->megatron_environment != NULL)
        cJSON_AddStringToObject(root, "megatron_environment", answer->megatron_environment);
    cJSON_AddItemToObject(root, "deepspeed_config",
                          cJSON_Duplicate(answer->deepspeed_config, TRUE));
    cli_add_notes(root, answer->notes);
    cli_print_json(root);
}
