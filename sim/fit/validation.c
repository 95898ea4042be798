/* The result of `validate`: each measured run is simulated, and the predictions are scored. */
#include "core/error.h"
#include "core/io/text.h"
#include "core/sorting.h"
#include "fit/results.h"
#include "fit/scores.h"
#include "study/result/result.h"
#include "study/result/run.h"

typedef struct {
    const SimSources *overrides;
    GPtrArray *runs;
    guint n_done;
    SimWorkers workers;
} Validation;

static void predict(guint task, gpointer data)
{
    const Validation *validation = data;
    SimMeasuredRun *run = validation->runs->pdata[task];
    SimSources sources = {.object = run->workload,
                          .object_origin = run->place,
                          .platform = validation->overrides->platform,
                          .assignments = validation->overrides->assignments};
    g_autoptr(GError) error = NULL;
    run->predicted = sim_run_result(&sources, &(SimRunRequest){0}, &error);
    run->refusal = run->predicted == NULL ? sim_text_join_lines(g_strdup(error->message)) : NULL;
}

static gboolean count_done(guint task G_GNUC_UNUSED, gpointer data, GError **error G_GNUC_UNUSED)
{
    Validation *validation = data;
    sim_workers_report(&validation->workers, ++validation->n_done, validation->runs->len, "runs");
    return TRUE;
}

/* If an option or a column makes every run invalid, that is bad input and not an error of 100%. */
static gboolean check_any_accepted(const GPtrArray *runs, gboolean has_overrides, GError **error)
{
    const char *blame = NULL;
    for (guint i = 0; i < runs->len; i++) {
        const SimMeasuredRun *run = runs->pdata[i];
        if (run->refusal == NULL)
            return TRUE;
        if (blame == NULL &&
            (run->is_row || (has_overrides && !g_str_has_prefix(run->refusal, run->place))))
            blame = run->refusal;
    }
    return blame == NULL || sim_refuse(error, "%s", blame);
}

/* Of the runs that were timed and not refused. Two runs may have one id, so their places in
 * "results" are given too. */
static void add_worst(cJSON *root, const GPtrArray *runs, guint n_worst)
{
    typedef struct {
        double accuracy;
        guint index;
    } Entry;
    g_autoptr(GArray) ranking = g_array_new(FALSE, FALSE, sizeof(Entry));
    for (guint i = 0; i < runs->len; i++) {
        const SimMeasuredRun *run = runs->pdata[i];
        if (run->predicted != NULL && run->measured.step_s > 0)
            g_array_append_vals(ranking, &(Entry){-fabs(sim_step_error(run)), i}, 1);
    }
    sim_sort_by_field(ranking, offsetof(Entry, accuracy));
    cJSON_AddNumberToObject(root, "worst_limit", n_worst);
    cJSON *ids = cJSON_AddArrayToObject(root, "worst");
    cJSON *places = cJSON_AddArrayToObject(root, "worst_indexes");
    for (guint i = 0; i < MIN(ranking->len, n_worst); i++) {
        guint index = g_array_index(ranking, Entry, i).index;
        cJSON_AddItemToArray(ids, cJSON_CreateString(((SimMeasuredRun *)runs->pdata[index])->id));
        cJSON_AddItemToArray(places, cJSON_CreateNumber(index));
    }
}

/* Takes over the run's prediction. */
static void add_run(cJSON *object, SimMeasuredRun *run)
{
    cJSON_AddStringToObject(object, "id", run->id);
    cJSON_AddStringToObject(object, "source", run->source);
    cJSON_AddStringToObject(object, "place", run->place);
    cJSON_AddNumberToObject(object, "error", sim_step_error(run));
    cJSON *measured = cJSON_AddObjectToObject(object, "measured");
    cJSON_AddBoolToObject(measured, "fits", run->measured.fits);
    sim_add_if_known(measured, "step_s", run->measured.step_s);
    sim_add_if_known(measured, "peak_bytes", run->measured.peak_bytes);
    sim_add_if_known(measured, "reserved_bytes", run->measured.reserved_bytes);
    sim_add_if_known(measured, "device_bytes", run->measured.device_bytes);
    cJSON_AddItemToObject(object, "predicted",
                          run->predicted != NULL ? g_steal_pointer(&run->predicted)
                                                 : cJSON_CreateNull());
    sim_add_text_if_known(object, "refusal", run->refusal);
}

cJSON *sim_validation_result(const SimSources *sources, const SimValidationOptions *options,
                             GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) runs = sim_measured_runs_load(sources->files, notes, error);
    if (runs == NULL ||
        (options->sources && !sim_measured_runs_keep(runs, options->sources, error)))
        return NULL;
    Validation validation = {sources, runs, 0, options->workers};
    SimTasks tasks = {runs->len, &validation, predict, count_done, NULL};
    sim_workers_report(&options->workers, 0, runs->len, "runs");
    if (!sim_tasks_run(&tasks, &options->workers, error) ||
        !check_any_accepted(runs, sources->platform != NULL || sources->assignments != NULL, error))
        return NULL;

    cJSON *root = sim_result_new();
    sim_add_scores(root, runs);
    add_worst(root, runs, (guint)options->n_worst);
    cJSON *results = cJSON_AddArrayToObject(root, "results");
    for (guint i = 0; i < runs->len; i++)
        add_run(sim_append_object(results), runs->pdata[i]);
    sim_result_add_notes(root, notes);
    return root;
}
