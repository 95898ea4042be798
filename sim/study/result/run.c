#include "study/result/run.h"

#include "core/error.h"
#include "core/units.h"
#include "engine/engine.h"
#include "study/explain/findings.h"
#include "study/loading.h"
#include "study/neighbours.h"
#include "study/picture/machine.h"
#include "study/picture/step_picture.h"
#include "study/result/job.h"
#include "study/result/routing.h"
#include "study/result/sections.h"
#include "study/training.h"
#include "trace/kineto/export.h"
#include "trace/paje.h"
#include "trace/perfetto/perfetto.h"

static gboolean parse_ranks(const char *text, guint n_ranks, GArray *ranks, GError **error)
{
    g_autofree char *all = g_strdup_printf("0-%u", n_ranks - 1);
    g_auto(GStrv) items = g_strsplit(g_str_equal(text, "all") ? all : text, ",", -1);
    for (char **item = items; *item != NULL; item++) {
        g_auto(GStrv) ends = g_strsplit(*item, "-", 2);
        const char *first_text = ends[0] != NULL ? ends[0] : "";
        const char *last_text = ends[0] != NULL && ends[1] != NULL ? ends[1] : first_text;
        gint64 first = 0;
        gint64 last = 0;
        if (!sim_parse_count("--trace-ranks", first_text, 0, n_ranks - 1, &first, error) ||
            !sim_parse_count("--trace-ranks", last_text, first, n_ranks - 1, &last, error))
            return FALSE;
        for (guint rank = (guint)first; rank <= last; rank++)
            g_array_append_val(ranks, rank);
    }
    return ranks->len > 0 ||
           sim_refuse(error, "--trace-ranks: is empty; give all, or ranks such as 0,8-15");
}

/* Also writes the traces that @request asks for. */
static SimTimeline *simulate(SimExperiment *experiment, const SimRunRequest *request,
                             GError **error)
{
    const SimSchedule *schedule = experiment->schedule;
    const char *folder = request->kineto_folder;
    g_autoptr(GArray) ranks =
        request->trace_ranks ? g_array_new(FALSE, FALSE, sizeof(guint)) : NULL;
    g_autoptr(SimOutput) output = NULL;
    g_autoptr(SimOutput) paje = NULL;
    if ((ranks != NULL && !parse_ranks(request->trace_ranks, schedule->n_ranks, ranks, error)) ||
        (request->trace_path != NULL &&
         (output = sim_output_open(request->trace_path, error)) == NULL) ||
        (request->paje_path != NULL && (paje = sim_output_open(request->paje_path, error)) == NULL))
        return NULL;

    SimRunOptions options = {.no_fold = request->no_fold,
                             .records_spans = output != NULL || paje != NULL || folder != NULL,
                             .recorded_ranks = ranks};
    g_autoptr(SimTimeline) timeline = sim_simulate(schedule, experiment->platform, &options, error);
    if (timeline == NULL ||
        (folder != NULL && !sim_write_kineto(folder, schedule, timeline, ranks, error)))
        return NULL;
    if (folder != NULL)
        sim_note(experiment->workload->notes,
                 "wrote %s/rankN.json, in the form of PyTorch's profiler", folder);
    if (output != NULL)
        sim_write_perfetto(output, schedule, timeline, ranks);
    if (paje != NULL)
        sim_write_paje(paje, schedule, timeline, ranks);
    return (output == NULL || sim_output_commit(output, error)) &&
                   (paje == NULL || sim_output_commit(paje, error))
               ? g_steal_pointer(&timeline)
               : NULL;
}

/* Simulates the same schedule on the platform without its faults. */
static gboolean add_healthy_step(cJSON *result, const SimExperiment *experiment,
                                 const SimBreakdown *step, GError **error)
{
    SimExperiment twin = *experiment;
    twin.platform = experiment->platform->healthy;
    g_autoptr(SimTimeline) timeline =
        sim_simulate(twin.schedule, twin.platform, &(SimRunOptions){0}, error);
    if (timeline == NULL)
        return FALSE;
    g_autoptr(SimBreakdown) healthy = sim_break_down(&twin, timeline);
    sim_result_add_faults(result, experiment, step, healthy);
    return TRUE;
}

static guint find_fullest_rank(const SimSchedule *schedule, const SimFootprint *footprint)
{
    guint rank = schedule->n_ranks - 1;
    while (rank > 0 && &footprint->stages[schedule->program_of_rank[rank]] != footprint->fullest)
        rank--;
    return rank;
}

/* @explanation may be NULL. */
static cJSON *build_result(const SimExperiment *experiment, const SimRunRequest *request,
                           const SimTimeline *timeline, const SimExplanation *explanation,
                           GError **error)
{
    const SimSchedule *schedule = experiment->schedule;
    g_autoptr(SimBreakdown) step = sim_break_down(experiment, timeline);
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    g_autoptr(cJSON) result = sim_job_result(experiment, request->is_brief);
    sim_result_add_step(result, experiment, step);
    cJSON_AddBoolToObject(result, "takes_turns", schedule->takes_turns);
    sim_result_add_accuracy(result, experiment, step);
    if (request->beside == NULL &&
        ((experiment->platform->healthy != NULL &&
          !add_healthy_step(result, experiment, step, error)) ||
         !sim_result_add_routing(result, experiment, step->step_s, error)))
        return NULL;
    if (experiment->workload->training.tokens > 0)
        cJSON_AddItemToObject(result, "training", sim_training_run(experiment, step->step_s));
    sim_result_add_footprint(result, footprint);

    sim_result_add_traffic(result, schedule, sim_experiment_first_rank(experiment));
    cJSON_AddStringToObject(result, "engine", sim_engine_name(experiment->platform));
    cJSON_AddNumberToObject(result, "rank_classes", timeline->n_lanes);
    if (request->trace_path != NULL)
        cJSON_AddStringToObject(result, "trace_file", request->trace_path);
    if (request->paje_path != NULL)
        cJSON_AddStringToObject(result, "paje_file", request->paje_path);
    if (explanation != NULL)
        sim_result_add_explanation(result, explanation);
    if (request->draws_timeline)
        cJSON_AddItemToObject(
            result, "timeline",
            sim_picture_step(schedule, explanation, find_fullest_rank(schedule, footprint)));
    if (request->draws_timeline && !sim_result_add_machine(result, experiment, error))
        return NULL;

    g_autoptr(GPtrArray) findings = sim_list_findings(
        experiment, timeline, step, footprint, explanation != NULL ? explanation->worths : NULL);
    cJSON_AddItemToObject(result, "findings", sim_json_list_texts(findings));
    sim_result_add_notes(result, experiment->workload->notes);
    return g_steal_pointer(&result);
}

static cJSON *describe_neighbour(const SimNeighbour *job, const SimRunRequest *request)
{
    cJSON *result = build_result(job->experiment, request, job->together, NULL, NULL);
    g_autoptr(SimBreakdown) alone = sim_break_down(job->experiment, job->alone);
    sim_result_add_step(cJSON_AddObjectToObject(result, "alone"), job->experiment, alone);
    cJSON_AddStringToObject(result, "file", job->experiment->workload->settings->origin);
    cJSON_AddNumberToObject(result, "first_rank", job->first_rank);
    cJSON_AddNumberToObject(result, "slowdown", job->together->step_s / job->alone->step_s);
    if (job->steps_s != NULL)
        sim_result_add_seeds(result, job->experiment->platform, job->steps_s);
    return result;
}

static cJSON *run_beside(SimExperiment *experiment, const SimRunRequest *request, GError **error)
{
    if ((request->explains || request->draws_timeline || request->no_fold ||
         request->trace_path != NULL || request->paje_path != NULL ||
         request->kineto_folder != NULL) &&
        !sim_refuse(error, "--beside: gives the mean of several steps, which has no one timeline "
                           "to explain, trace or unfold; remove one option or the other"))
        return NULL;
    g_autoptr(GArray) jobs = sim_run_neighbours(experiment, request->beside, error);
    if (jobs == NULL)
        return NULL;
    cJSON *result = describe_neighbour(&g_array_index(jobs, SimNeighbour, 0), request);
    cJSON *others = cJSON_AddArrayToObject(result, "beside");
    for (guint i = 1; i < jobs->len; i++)
        cJSON_AddItemToArray(others,
                             describe_neighbour(&g_array_index(jobs, SimNeighbour, i), request));
    return result;
}

cJSON *sim_run_experiment(SimExperiment *experiment, const SimRunRequest *request, GError **error)
{
    sim_platform_base(experiment->platform)->show_progress = request->show_progress;
    if (request->beside != NULL)
        return run_beside(experiment, request, error);
    g_autoptr(SimTimeline) timeline = simulate(experiment, request, error);
    g_autoptr(SimExplanation) explanation = NULL;
    if (timeline == NULL ||
        ((request->explains || request->draws_timeline) &&
         (explanation = sim_explain(experiment, timeline, request->no_fold, error)) == NULL))
        return NULL;
    return build_result(experiment, request, timeline, explanation, error);
}

SimExperiment *sim_run_load(const SimSources *sources, const SimRunRequest *request, GError **error)
{
    return sim_experiment_load_for(
        sources, &(SimExperimentOptions){.has_neighbours = request->beside != NULL}, error);
}

cJSON *sim_run_result(const SimSources *sources, const SimRunRequest *request, GError **error)
{
    g_autoptr(SimExperiment) experiment = sim_run_load(sources, request, error);
    return experiment != NULL ? sim_run_experiment(experiment, request, error) : NULL;
}
