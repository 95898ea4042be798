#include "study/sweep.h"

#include <string.h>

#include "core/error.h"
#include "core/units.h"
#include "input/resolved.h"
#include "study/tasks.h"

typedef struct {
    SimSweep *sweep;
    GArray *points; /* guint: by task */
    GError *error;  /* of the journal */
} Progress;

/* The sources of @point. The caller frees their assignments. */
static SimSources find_sources(const SimSweep *sweep, guint point)
{
    SimSources sources = *sweep->sources;
    GPtrArray *assignments = g_ptr_array_new();
    for (char **text = sources.assignments; text != NULL && *text != NULL; text++)
        g_ptr_array_add(assignments, g_strdup(*text));
    sim_variations_assign(sweep->variations, point, assignments);
    g_ptr_array_add(assignments, NULL);
    sources.assignments = (char **)g_ptr_array_free(assignments, FALSE);
    return sources;
}

/* The loader takes varied values for those of --set. The caller frees the text. */
static char *blame_variation(const SimSweep *sweep, const char *message)
{
    for (guint i = 0; i < sweep->variations->len; i++) {
        const SimVariation *variation = sweep->variations->pdata[i];
        g_autofree char *start = g_strconcat("--set: ", variation->key, NULL);
        if (g_str_has_prefix(message, start))
            return g_strconcat("--vary", message + strlen("--set"), NULL);
    }
    return g_strdup(message);
}

static gboolean check_input(const SimSweep *sweep, GError **error)
{
    g_autofree char *first = NULL;
    for (guint point = 0; point < sweep->results->len; point++) {
        SimSources sources = find_sources(sweep, point);
        g_autoptr(GError) cause = NULL;
        g_autoptr(SimExperiment) experiment = sim_experiment_load(&sources, &cause);
        g_strfreev(sources.assignments);
        if (experiment != NULL || cause->code != SIM_ERROR_INPUT ||
            (first != NULL && !g_str_equal(first, cause->message)) ||
            (sweep->stops != NULL && *sweep->stops))
            return TRUE;
        if (first == NULL)
            first = g_strdup(cause->message);
    }
    g_autofree char *message = blame_variation(sweep, first);
    return sim_refuse(error, "%s", message);
}

static SimText bytes_in(const cJSON *memory, const char *key)
{
    return sim_format_bytes(cJSON_GetNumberValue(sim_json_member(memory, key)));
}

char *sim_describe_misfit(const cJSON *prediction)
{
    const cJSON *memory = sim_json_member(prediction, "memory");
    if (!cJSON_IsFalse(sim_json_member(prediction, "fits")))
        return NULL;
    if (cJSON_GetNumberValue(sim_json_member(memory, "over_bytes")) > 0)
        return g_strdup_printf("over by %s; the largest part is %s",
                               bytes_in(memory, "over_bytes").text,
                               sim_json_text(memory, "largest_kind"));
    return g_strdup_printf("takes %s of a host's %s", bytes_in(memory, "host_bytes").text,
                           bytes_in(memory, "host_capacity_bytes").text);
}

/* The settings as far as they merge, for a workload that is refused. */
static cJSON *describe_workload(const SimSources *sources)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    cJSON *resolved = sim_workload_resolve(sources, notes, NULL);
    if (resolved != NULL)
        return resolved;
    g_autoptr(SimSettings) settings = sim_sources_merge(sources, NULL, NULL, NULL);
    return settings != NULL ? sim_settings_to_json(settings, "") : cJSON_CreateNull();
}

static cJSON *describe_failure(const char *status, const char *reason)
{
    cJSON *result = cJSON_CreateObject();
    cJSON_AddNullToObject(result, "step_s");
    cJSON_AddNullToObject(result, "fits");
    cJSON_AddStringToObject(result, "status", status);
    cJSON_AddStringToObject(result, "reason", reason);
    return result;
}

static cJSON *simulate_point(guint task, gpointer data, GError **error)
{
    const Progress *progress = data;
    const SimSweep *sweep = progress->sweep;
    SimSources sources = find_sources(sweep, g_array_index(progress->points, guint, task));
    G_GNUC_UNUSED g_auto(GStrv) assignments = sources.assignments;
    g_autoptr(SimExperiment) experiment = sim_experiment_load(&sources, error);
    cJSON *result = experiment != NULL ? sweep->predict(experiment, error) : NULL;
    if (result != NULL) {
        g_autofree char *reason = sim_describe_misfit(result);
        cJSON_AddStringToObject(result, "status", reason != NULL ? "does not fit" : "ok");
        if (reason != NULL)
            cJSON_AddStringToObject(result, "reason", reason);
    } else if (g_error_matches(*error, SIM_ERROR, SIM_ERROR_INPUT)) {
        const char *reason = (*error)->message;
        reason += g_str_has_prefix(reason, "--set: ") ? strlen("--set: ") : 0;
        result = describe_failure("invalid", reason);
    } else {
        return NULL;
    }
    cJSON_AddItemToObject(result, "workload", describe_workload(&sources));
    return result;
}

/* A failure may be the machine's, so it is not kept, and the next run tries again. */
static gboolean keep(SimJournal *journal, const char *text, GError **error)
{
    g_autoptr(cJSON) result = cJSON_Parse(text);
    return g_strcmp0(sim_json_text(result, "status"), "failed") == 0 ||
           sim_journal_append(journal, text, error);
}

static void record(guint task, cJSON *answer, const char *reason, gpointer data)
{
    Progress *progress = data;
    SimSweep *sweep = progress->sweep;
    guint point = g_array_index(progress->points, guint, task);
    if (answer == NULL && sweep->stops != NULL && *sweep->stops)
        return;
    g_autoptr(cJSON) result = answer != NULL ? answer : describe_failure("failed", reason);
    cJSON_AddItemToObject(result, "values", sim_variations_describe(sweep->variations, point));
    sweep->results->pdata[point] = sim_json_print(result);
    if (sweep->journal != NULL && progress->error == NULL)
        keep(sweep->journal, sweep->results->pdata[point], &progress->error);
    sweep->show_progress(++sweep->n_done, sweep->n_wanted, "points");
}

static void take_kept_results(SimSweep *sweep, GArray *missing_points)
{
    for (guint point = sweep->part; point < sweep->results->len; point += sweep->n_parts) {
        g_autoptr(cJSON) values = sim_variations_describe(sweep->variations, point);
        const char *kept = sweep->journal ? sim_journal_find(sweep->journal, values) : NULL;
        sweep->results->pdata[point] = g_strdup(kept);
        sweep->n_wanted++;
        if (kept == NULL)
            g_array_append_val(missing_points, point);
    }
    sweep->n_done = sweep->n_kept = sweep->n_wanted - missing_points->len;
}

gboolean sim_sweep_run(SimSweep *sweep, GError **error)
{
    sweep->results = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(sweep->results, (gint)sim_variations_count_points(sweep->variations));
    if (!check_input(sweep, error))
        return FALSE;

    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(guint));
    take_kept_results(sweep, points);
    Progress progress = {sweep, points, NULL};
    SimTasks tasks = {points->len, sweep->n_jobs, simulate_point, record, &progress, sweep->stops};
    sweep->show_progress(sweep->n_done, sweep->n_wanted, "points");
    gboolean has_run = sim_tasks_run(&tasks, error);
    sweep->show_progress(sweep->n_wanted, sweep->n_wanted, "points");
    if (progress.error == NULL)
        return has_run;
    g_propagate_error(has_run ? error : NULL, progress.error);
    return FALSE;
}

gboolean sim_sweep_save(const SimSweep *sweep, SimJournal *journal, GError **error)
{
    for (guint point = 0; point < sweep->results->len; point++) {
        const char *text = sweep->results->pdata[point];
        if (text != NULL && !keep(journal, text, error))
            return FALSE;
    }
    return TRUE;
}
