#include "search/sweep.h"

#include <string.h>

#include "core/error.h"
#include "core/io/files_read.h"
#include "core/units.h"
#include "input/resolved.h"
#include "search/tasks.h"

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

/* Why @point cannot be loaded, or NULL if its input is not at fault. The caller frees it. */
static char *find_fault(const SimSweep *sweep, guint point)
{
    SimSources sources = find_sources(sweep, point);
    g_autoptr(GError) cause = NULL;
    g_autoptr(SimExperiment) experiment = sim_experiment_load(&sources, &cause);
    g_strfreev(sources.assignments);
    return experiment == NULL && cause->code == SIM_ERROR_INPUT ? g_strdup(cause->message) : NULL;
}

static gboolean check_input(const SimSweep *sweep, GError **error)
{
    g_autofree char *first = find_fault(sweep, 0);
    for (guint point = 1; first != NULL && point < sweep->results->len; point++) {
        g_autofree char *fault = find_fault(sweep, point);
        if (g_strcmp0(first, fault) != 0 || (sweep->stops != NULL && *sweep->stops))
            return TRUE;
    }
    g_autofree char *message = first != NULL ? blame_variation(sweep, first) : NULL;
    return first == NULL || sim_refuse(error, "%s", message);
}

/* A part may have only invalid points, where the whole sweep has others. */
gboolean sim_sweep_check_results(const SimSweep *sweep, GError **error)
{
    g_autoptr(cJSON) worst = NULL;
    for (guint point = 0; point < sweep->results->len; point++) {
        g_autoptr(cJSON) result = cJSON_Parse(sweep->results->pdata[point]);
        g_autofree char *fault = result == NULL ? find_fault(sweep, point) : NULL;
        const char *status = sim_json_text_or_empty(result, "status");
        gboolean has_failed = g_str_equal(status, "failed");
        if (fault == NULL && !has_failed && !g_str_equal(status, "invalid"))
            return TRUE;
        if (worst == NULL || has_failed) {
            cJSON_Delete(worst);
            worst = g_steal_pointer(&result);
        }
    }
    g_autofree char *values = sim_json_print(sim_json_member(worst, "values"));
    const char *reason = sim_json_text_or_empty(worst, "reason");
    if (g_strcmp0(sim_json_text(worst, "status"), "failed") == 0)
        return sim_fail(error, "no point could be simulated; at %s: %s", values, reason);
    return sim_refuse(error, "no point is valid%s%s%s%s", worst != NULL ? "; at " : "", values,
                      worst != NULL ? ": " : "", reason);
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
static gboolean keep(const SimSweep *sweep, guint point, SimJournal *journal, GError **error)
{
    g_autoptr(cJSON) result = cJSON_Parse(sweep->results->pdata[point]);
    SimSources sources = find_sources(sweep, point);
    G_GNUC_UNUSED g_auto(GStrv) assignments = sources.assignments;
    return g_strcmp0(sim_json_text(result, "status"), "failed") == 0 ||
           sim_journal_append(journal, &sources, result, sweep->paths_read->pdata[point], error);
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
    sweep->paths_read->pdata[point] = sim_files_read_take_recent();
    if (sweep->journal != NULL && progress->error == NULL)
        keep(sweep, point, sweep->journal, &progress->error);
    sweep->show_progress(++sweep->n_done, sweep->n_wanted, "points");
}

static const char *find_kept(SimSweep *sweep, guint point)
{
    g_autoptr(cJSON) values = sim_variations_describe(sweep->variations, point);
    if (sweep->journal == NULL || !sim_journal_has_values(sweep->journal, values))
        return NULL;
    SimSources sources = find_sources(sweep, point);
    const char *kept = sim_journal_find(sweep->journal, &sources, values);
    g_strfreev(sources.assignments);
    sweep->n_outdated += kept == NULL;
    return kept;
}

static void take_kept_results(SimSweep *sweep, GArray *missing_points)
{
    for (guint point = sweep->part; point < sweep->results->len; point += sweep->n_parts) {
        const char *kept = find_kept(sweep, point);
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
    sweep->paths_read = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_ptr_array_set_size(sweep->paths_read, (gint)sweep->results->len);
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
        if (sweep->paths_read->pdata[point] != NULL && !keep(sweep, point, journal, error))
            return FALSE;
    }
    return TRUE;
}

void sim_sweep_clear(SimSweep *sweep)
{
    g_clear_pointer(&sweep->results, g_ptr_array_unref);
    g_clear_pointer(&sweep->paths_read, g_ptr_array_unref);
}
