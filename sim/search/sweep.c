/* The sweep of search/result.h. A point's result is that of a run, with its "workload", its
 * "values" and a "status": "ok", or else "does not fit", "invalid" or "failed" with a "reason". The
 * last two have no figures. */
#include <string.h>

#include "core/error.h"
#include "core/io/files_read.h"
#include "core/io/text.h"
#include "core/units.h"
#include "input/resolved.h"
#include "search/journal.h"
#include "search/plan_changes.h"
#include "search/result.h"
#include "search/variations.h"
#include "study/result/result.h"
#include "study/result/run.h"

typedef struct {
    SimSources sources;
    SimSweepOptions options;
    gint64 part, n_parts; /* the first is 1 */
    GPtrArray *variations, *notes;
    char *digest;        /* of the sources */
    SimJournal *journal; /* or NULL */

    GPtrArray *results;     /* by point: one line of JSON, or NULL */
    GPtrArray *paths_read;  /* by point: a GStrv, if it was simulated */
    GArray *missing;        /* guint: the points to simulate, by task */
    guint n_wanted, n_done; /* of this part */
} Sweep;

static void clear_sweep(Sweep *sweep)
{
    g_clear_pointer(&sweep->variations, g_ptr_array_unref);
    g_clear_pointer(&sweep->notes, g_ptr_array_unref);
    g_clear_pointer(&sweep->digest, g_free);
    g_clear_pointer(&sweep->journal, sim_journal_free);
    g_clear_pointer(&sweep->results, g_ptr_array_unref);
    g_clear_pointer(&sweep->paths_read, g_ptr_array_unref);
    g_clear_pointer(&sweep->missing, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sweep, clear_sweep)

static gboolean is_stopped(const Sweep *sweep)
{
    return sweep->options.stops != NULL && *sweep->options.stops;
}

static void show_progress(const Sweep *sweep, guint n_done)
{
    sim_workers_report(&sweep->options.workers, n_done, sweep->n_wanted, "points");
}

/* The sources of @point. The caller frees their assignments. */
static SimSources find_sources(const Sweep *sweep, guint point)
{
    SimSources sources = sweep->sources;
    sources.assignments = sim_variations_assign(sweep->variations, point, sources.assignments);
    return sources;
}

/* The loader blames --set for a bad value that came from --vary. The caller frees the text. */
static char *blame_variation(const Sweep *sweep, const char *message)
{
    for (guint i = 0; i < sweep->variations->len; i++) {
        g_autofree char *start =
            g_strconcat("--set: ", sim_variations_key(sweep->variations, i), NULL);
        if (g_str_has_prefix(message, start))
            return g_strconcat("--vary", message + strlen("--set"), NULL);
    }
    return g_strdup(message);
}

/* Why @point cannot be loaded, or NULL if its input is not at fault. The caller frees it. */
static char *find_input_error(const Sweep *sweep, guint point)
{
    SimSources sources = find_sources(sweep, point);
    g_autoptr(GError) cause = NULL;
    g_autoptr(SimExperiment) experiment = sim_experiment_load(&sources, &cause);
    g_strfreev(sources.assignments);
    return experiment == NULL && cause->code == SIM_ERROR_INPUT ? g_strdup(cause->message) : NULL;
}

/* Refuses input that is wrong at every point for the same reason. */
static gboolean check_input(const Sweep *sweep, GError **error)
{
    g_autofree char *first = find_input_error(sweep, 0);
    for (guint point = 1; first != NULL && point < sweep->results->len; point++) {
        g_autofree char *problem = find_input_error(sweep, point);
        if (g_strcmp0(first, problem) != 0 || is_stopped(sweep))
            return TRUE;
    }
    g_autofree char *message = first != NULL ? blame_variation(sweep, first) : NULL;
    return first == NULL || sim_refuse(error, "%s", message);
}

/* Refuses a sweep in which no point has figures. The points of other parts count if they load. */
static gboolean check_any_answered(const Sweep *sweep, GError **error)
{
    g_autoptr(cJSON) worst = NULL;
    for (guint point = 0; point < sweep->results->len; point++) {
        g_autoptr(cJSON) result = cJSON_Parse(sweep->results->pdata[point]);
        g_autofree char *problem = result == NULL ? find_input_error(sweep, point) : NULL;
        const char *status = sim_json_text_or_empty(result, "status");
        gboolean has_failed = g_str_equal(status, "failed");
        if (problem == NULL && !has_failed && !g_str_equal(status, "invalid"))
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

static cJSON *simulate(const SimSources *sources)
{
    g_autoptr(GError) error = NULL;
    cJSON *result = sim_run_result(sources, &(SimRunRequest){0}, &error);
    g_autofree char *excess = sim_describe_out_of_memory(result);
    const char *status = excess != NULL ? "does not fit" : "ok";
    const char *reason = excess;
    if (result == NULL) {
        result = cJSON_Parse("{\"step_s\": null, \"fits\": null}");
        status = g_error_matches(error, SIM_ERROR, SIM_ERROR_INPUT) ? "invalid" : "failed";
        reason =
            error->message + (g_str_has_prefix(error->message, "--set: ") ? strlen("--set: ") : 0);
    }
    cJSON_AddStringToObject(result, "status", status);
    if (reason != NULL)
        cJSON_AddStringToObject(result, "reason", reason);
    if (!g_str_equal(status, "failed"))
        cJSON_AddItemToObject(result, "workload", describe_workload(sources));
    return result;
}

/* A point that was cut short may have taken that for a fault of its input, so it is dropped. */
static void simulate_point(guint task, gpointer data)
{
    const Sweep *sweep = data;
    guint point = g_array_index(sweep->missing, guint, task);
    SimSources sources = find_sources(sweep, point);
    g_autoptr(cJSON) result = simulate(&sources);
    g_strfreev(sources.assignments);
    cJSON_AddItemToObject(result, "values", sim_variations_describe(sweep->variations, point));
    sweep->results->pdata[point] = is_stopped(sweep) ? NULL : sim_json_print(result);
}

/* A failure may be caused by the machine and not the point, so it is not kept, and the next run
 * tries again. */
static gboolean keep(const Sweep *sweep, guint point, GError **error)
{
    g_autoptr(cJSON) result = cJSON_Parse(sweep->results->pdata[point]);
    SimSources sources = find_sources(sweep, point);
    G_GNUC_UNUSED g_auto(GStrv) assignments = sources.assignments;
    return g_strcmp0(sim_json_text(result, "status"), "failed") == 0 ||
           sim_journal_append(sweep->journal, &sources, result, sweep->paths_read->pdata[point],
                              error);
}

static gboolean record(guint task, gpointer data, GError **error)
{
    Sweep *sweep = data;
    guint point = g_array_index(sweep->missing, guint, task);
    if (sweep->results->pdata[point] == NULL)
        return TRUE;
    sweep->paths_read->pdata[point] = sim_files_read_take_recent();
    show_progress(sweep, ++sweep->n_done);
    return sweep->journal == NULL || keep(sweep, point, error);
}

static const char *find_kept(const Sweep *sweep, guint point, guint *n_outdated)
{
    g_autoptr(cJSON) values = sim_variations_describe(sweep->variations, point);
    SimSources sources = find_sources(sweep, point);
    G_GNUC_UNUSED g_auto(GStrv) assignments = sources.assignments;
    return sim_journal_find(sweep->journal, &sources, values, n_outdated);
}

static void take_kept_results(Sweep *sweep)
{
    guint n_outdated = 0;
    for (guint point = (guint)sweep->part - 1; point < sweep->results->len;
         point += (guint)sweep->n_parts) {
        const char *kept = sweep->journal != NULL ? find_kept(sweep, point, &n_outdated) : NULL;
        sweep->results->pdata[point] = g_strdup(kept);
        sweep->n_wanted++;
        if (kept == NULL)
            g_array_append_val(sweep->missing, point);
    }
    sweep->n_done = sweep->n_wanted - sweep->missing->len;
    if (n_outdated > 0)
        sim_note(sweep->notes,
                 "--keep: files have changed for %u of the kept points, which are simulated again",
                 n_outdated);
}

static gboolean open_journal(Sweep *sweep, const char *folder, GError **error)
{
    g_autofree char *name =
        g_strdup_printf("part-%u-of-%u", (guint)sweep->part, (guint)sweep->n_parts);
    sweep->journal = sim_journal_open(folder, name, sweep->digest, error);
    return sweep->journal != NULL;
}

/* Without --keep, the results so far go to a folder that is named after the inputs. */
static gboolean report_interruption(Sweep *sweep, GError **error)
{
    if (sweep->n_done == 0)
        return sim_fail(error, "interrupted");
    gboolean is_kept = sweep->journal != NULL;
    g_autofree char *folder = g_strconcat("sweep-", sweep->digest, NULL);
    if (!is_kept && !open_journal(sweep, folder, error))
        return FALSE;
    for (guint point = 0; !is_kept && point < sweep->results->len; point++) {
        if (sweep->results->pdata[point] != NULL && !keep(sweep, point, error))
            return FALSE;
    }
    return sim_fail(error, "interrupted after %u of %u points; to go on, run it again%s%s",
                    sweep->n_done, sweep->n_wanted, is_kept ? "" : " with --keep ",
                    is_kept ? "" : folder);
}

static void note_overrides(Sweep *sweep, const char *key)
{
    SimSources *sources = &sweep->sources;
    for (char **text = sources->assignments; text != NULL && *text != NULL; text++) {
        if (sim_assigns_key(*text, key))
            sim_note(sweep->notes, "--set %s gives way to --vary", *text);
    }
    if (sources->platform != NULL &&
        (g_str_equal(key, "platform") || g_str_equal(key, "platform.name"))) {
        sim_note(sweep->notes, "--platform %s gives way to --vary", sources->platform);
        sources->platform = NULL;
    }
}

static gboolean check_rereadable(char *const *paths, GError **error)
{
    for (; paths != NULL && *paths != NULL; paths++) {
        if (g_file_test(*paths, G_FILE_TEST_EXISTS) &&
            !g_file_test(*paths, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
            return sim_refuse(
                error,
                "%s: a sweep reads its files at every point; save it as a file, or pipe it to -",
                *paths);
    }
    return TRUE;
}

static gboolean parse_part(Sweep *sweep, const char *text, GError **error)
{
    g_auto(GStrv) texts = g_strsplit(text != NULL ? text : "1/1", "/", 2);
    if (g_strv_length(texts) != 2)
        return sim_refuse(error, "--part: \"%s\" is not valid; give one of so many, such as 3/8",
                          text);
    return sim_parse_count("--part", texts[1], 1, SIM_MAX_POINTS, &sweep->n_parts, error) &&
           sim_parse_count("--part", texts[0], 1, sweep->n_parts, &sweep->part, error);
}

static gboolean prepare(Sweep *sweep, GError **error)
{
    if (!parse_part(sweep, sweep->options.part, error))
        return FALSE;
    sweep->variations = sim_variations_parse(sweep->options.variations, error);
    if (sweep->variations == NULL || !check_rereadable(sweep->sources.files, error))
        return FALSE;
    if (sweep->variations->len == 0)
        return sim_refuse(
            error, "nothing is varied; add --vary KEY=A,B,C, or see `shardsim sweep --help`");
    sweep->notes = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < sweep->variations->len; i++)
        note_overrides(sweep, sim_variations_key(sweep->variations, i));

    gint n_points = (gint)sim_variations_count_points(sweep->variations);
    sweep->digest = sim_digest_inputs(&sweep->sources);
    sweep->missing = g_array_new(FALSE, FALSE, sizeof(guint));
    sweep->results = g_ptr_array_new_with_free_func(g_free);
    sweep->paths_read = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_ptr_array_set_size(sweep->results, n_points);
    g_ptr_array_set_size(sweep->paths_read, n_points);
    const char *folder = sweep->options.keep_folder;
    return (folder == NULL || open_journal(sweep, folder, error)) && check_input(sweep, error);
}

static char *describe_inputs(const SimSources *sources)
{
    GString *text = g_string_new("");
    for (char **path = sources->files; path != NULL && *path != NULL; path++)
        g_string_append_printf(text, " %s", *path);
    for (char **item = sources->assignments; item != NULL && *item != NULL; item++)
        g_string_append_printf(text, " --set %s", *item);
    if (sources->platform != NULL)
        g_string_append_printf(text, " --platform %s", sources->platform);
    return g_strchug(sim_text_join_lines(g_string_free(text, FALSE)));
}

/* Each text is freed once it is copied, so that a large sweep is not in memory twice. */
static void move_results(Sweep *sweep, cJSON *root)
{
    cJSON *labels = cJSON_AddArrayToObject(root, "labels");
    cJSON *results = cJSON_AddArrayToObject(root, "results");
    for (guint point = 0; point < sweep->results->len; point++) {
        g_autofree char *text = g_steal_pointer(&sweep->results->pdata[point]);
        if (text == NULL)
            continue;
        cJSON_AddItemToArray(results, cJSON_CreateRaw(text));
        cJSON *typed = cJSON_CreateArray();
        for (guint i = 0; i < sweep->variations->len; i++)
            cJSON_AddItemToArray(
                typed, cJSON_CreateString(sim_variations_value(sweep->variations, i, point)));
        cJSON_AddItemToArray(labels, typed);
    }
}

static cJSON *describe(Sweep *sweep)
{
    g_autofree char *inputs = describe_inputs(&sweep->sources);
    cJSON *root = sim_result_new();
    sim_result_describe(root, "workload", "%s", inputs);
    cJSON_AddNumberToObject(root, "points", sweep->results->len);
    cJSON_AddNumberToObject(root, "kept", sweep->n_wanted - sweep->missing->len);
    cJSON_AddNumberToObject(root, "part", (double)sweep->part);
    cJSON_AddNumberToObject(root, "parts", (double)sweep->n_parts);
    sim_result_add_notes(root, sweep->notes);
    cJSON *keys = cJSON_AddArrayToObject(root, "varied");
    for (guint i = 0; i < sweep->variations->len; i++)
        cJSON_AddItemToArray(keys, cJSON_CreateString(sim_variations_key(sweep->variations, i)));
    sim_mark_plan_changes(sweep->results);
    move_results(sweep, root);
    return root;
}

cJSON *sim_sweep_result(const SimSources *sources, const SimSweepOptions *options, GError **error)
{
    g_auto(Sweep) sweep = {*sources, .options = *options};
    if (!prepare(&sweep, error))
        return NULL;
    take_kept_results(&sweep);
    SimTasks tasks = {sweep.missing->len, &sweep, simulate_point, record, options->stops};
    show_progress(&sweep, sweep.n_done);
    gboolean has_run = sim_tasks_run(&tasks, &options->workers, error);
    show_progress(&sweep, sweep.n_wanted);
    if (!has_run)
        return NULL;
    if (sweep.n_done < sweep.n_wanted)
        report_interruption(&sweep, error);
    else
        check_any_answered(&sweep, error);
    return describe(&sweep);
}
