#include "cli/report.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/kinds.h"
#include "cli/summary.h"
#include "report/page.h"
#include "study/picture/step_picture.h"

static char *read_back(FILE *file)
{
    GString *text = g_string_new("");
    char block[4096];
    rewind(file);
    for (gsize n_read = 0; (n_read = fread(block, 1, sizeof block, file)) > 0;)
        g_string_append_len(text, block, (gssize)n_read);
    return g_string_free(text, FALSE);
}

/* What @print prints, so that every kind of workload reads the same here as in the terminal. */
static char *capture(void (*print)(const SimExperiment *), const SimExperiment *experiment,
                     GError **error)
{
    (void)fflush(stdout);
    FILE *file = tmpfile();
    int terminal = file != NULL ? dup(STDOUT_FILENO) : -1;
    char *text = NULL;
    if (terminal >= 0 && dup2(fileno(file), STDOUT_FILENO) >= 0) {
        print(experiment);
        (void)fflush(stdout);
        (void)dup2(terminal, STDOUT_FILENO);
        text = read_back(file);
    } else {
        (void)sim_fail(error, "the report needs a temporary file: %s", g_strerror(errno));
    }
    if (terminal >= 0)
        close(terminal);
    if (file != NULL)
        (void)fclose(file);
    return text;
}

static char *name_model(const SimExperiment *experiment)
{
    double n_parameters = (double)experiment->model->n_parameters;
    if (experiment->workload->transformer.name != NULL)
        return g_strdup(experiment->workload->transformer.name);
    if (n_parameters < 1e6)
        return g_strdup("A small model");
    return g_strdup_printf("%.*f%s parameters", n_parameters >= 1e9 && n_parameters < 1e10 ? 1 : 0,
                           n_parameters / (n_parameters >= 1e9 ? 1e9 : 1e6),
                           n_parameters >= 1e9 ? "B" : "M");
}

static char *make_title(const SimExperiment *experiment)
{
    guint n_ranks = experiment->schedule->n_ranks;
    if (experiment->workload->kind == SIM_WORKLOAD_TRACE)
        return g_strdup_printf("A trace of %s rank%s", sim_format_count(n_ranks).text,
                               n_ranks > 1 ? "s" : "");
    g_autofree char *model = name_model(experiment);
    g_autofree char *platform = g_path_get_basename(experiment->platform->name);
    return g_strdup_printf("%s on %s device%s of %s", model, sim_format_count(n_ranks).text,
                           n_ranks > 1 ? "s" : "", platform);
}

static guint find_fullest_rank(const SimSchedule *schedule, const SimFootprint *footprint)
{
    guint rank = schedule->n_ranks - 1;
    while (rank > 0 && &footprint->stages[schedule->program_of_rank[rank]] != footprint->fullest)
        rank--;
    return rank;
}

gboolean cli_write_report(SimOutput *output, const SimExperiment *experiment, const cJSON *result,
                          const SimExplanation *explanation, const SimFootprint *footprint,
                          GError **error)
{
    g_autofree char *header = capture(cli_print_header, experiment, error);
    g_autofree char *plan = header != NULL ? capture(cli_print_plan, experiment, error) : NULL;
    if (plan == NULL)
        return FALSE;

    /* The page draws from these members alone. Others can be long: one entry a table or a rank. */
    static const char *const drawn[] = {
        "step_s",       "tokens_per_s", "mfu",      "devices", "breakdown",     "fits",
        "memory",       "worth",        "links",    "notes",   "critical_path", "findings",
        "rank_classes", "collectives",  "accuracy", "healthy", "training",      "collectives_rank",
        "warnings"};
    g_autoptr(cJSON) data = cJSON_CreateObject();
    for (guint i = 0; i < G_N_ELEMENTS(drawn); i++)
        cJSON_AddItemToObject(data, drawn[i],
                              cJSON_Duplicate(sim_json_member(result, drawn[i]), TRUE));
    cJSON_DeleteItemFromObject(cJSON_GetObjectItem(data, "critical_path"), "legs");
    cJSON_AddStringToObject(data, "header", header);
    cJSON_AddStringToObject(data, "plan", plan);
    cJSON_AddStringToObject(data, "items", cli_kind_of(experiment)->items);
    cJSON_AddBoolToObject(data, "is_trace", experiment->workload->kind == SIM_WORKLOAD_TRACE);
    cJSON_AddBoolToObject(data, "takes_turns", experiment->schedule->takes_turns);
    cJSON_AddItemToObject(data, "timeline",
                          sim_picture_step(experiment->schedule, explanation,
                                           find_fullest_rank(experiment->schedule, footprint)));

    g_autofree char *title = make_title(experiment);
    sim_write_page(output, title, data,
                   (const char *const[]){"colours.js", "tracks.js", "timeline.js", "memory.js",
                                         "run.js", NULL});
    return sim_output_commit(output, error);
}

const char *const *cli_label_sides(gboolean is_only_one_measured)
{
    static const char *const labels[2][2] = {{"first", "second"}, {"simulated", "measured"}};
    return labels[is_only_one_measured ? 1 : 0];
}

gboolean cli_write_comparison(const char *path, const cJSON *result, cJSON *timeline,
                              const char *const *labels, GError **error)
{
    if (timeline == NULL)
        return FALSE;
    g_autoptr(cJSON) data = cJSON_Duplicate(result, TRUE);
    cJSON_AddItemToObject(data, "timeline", timeline);
    cJSON_AddItemToObject(data, "labels", cJSON_CreateStringArray(labels, 2));
    g_autoptr(SimOutput) output = sim_output_open(path, error);
    if (output == NULL)
        return FALSE;
    g_autofree char *first = g_path_get_basename(sim_json_member(result, "first")->valuestring);
    g_autofree char *second = g_path_get_basename(sim_json_member(result, "second")->valuestring);
    g_autofree char *title = g_strdup_printf("%s against %s", first, second);
    sim_write_page(output, title, data,
                   (const char *const[]){"colours.js", "tracks.js", "timeline.js", "memory.js",
                                         "compare.js", NULL});
    return sim_output_commit(output, error);
}
