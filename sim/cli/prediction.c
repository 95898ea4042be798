#include "cli/prediction.h"

#include <stdio.h>

#include "cli/accuracy.h"
#include "cli/explanation.h"
#include "cli/faults.h"
#include "cli/kinds.h"
#include "cli/report.h"
#include "cli/training.h"
#include "engine/engine.h"
#include "study/explain/findings.h"
#include "study/faults.h"
#include "study/trace_job.h"
#include "trace/kineto/export.h"
#include "trace/perfetto/perfetto.h"

typedef struct {
    SimExperiment *experiment;
    SimTimeline *timeline;
    SimBreakdown *breakdown, *healthy;
    SimFootprint *footprint;
    SimSimilarRuns *similar;
    SimExplanation *explanation; /* NULL unless asked for */
    GPtrArray *findings;
} Prediction;

static void clear_prediction(Prediction *prediction)
{
    g_clear_pointer(&prediction->timeline, sim_timeline_free);
    g_clear_pointer(&prediction->breakdown, sim_breakdown_free);
    g_clear_pointer(&prediction->healthy, sim_breakdown_free);
    g_clear_pointer(&prediction->footprint, sim_footprint_free);
    g_clear_pointer(&prediction->similar, sim_similar_runs_free);
    g_clear_pointer(&prediction->explanation, sim_explanation_free);
    g_clear_pointer(&prediction->findings, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Prediction, clear_prediction)

/* "all", or numbers and ranges such as "0,8-15". */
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
        if (!cli_parse_count("--trace-ranks", first_text, 0, n_ranks - 1, &first, error) ||
            !cli_parse_count("--trace-ranks", last_text, first, n_ranks - 1, &last, error))
            return FALSE;
        for (guint rank = (guint)first; rank <= last; rank++)
            g_array_append_val(ranks, rank);
    }
    return ranks->len > 0 ||
           sim_refuse(error, "--trace-ranks: is empty; give all, or ranks such as 0,8-15");
}

static SimTimeline *simulate(SimExperiment *experiment, const CliPredictionOptions *options,
                             GError **error)
{
    SimRunOptions run = {.no_fold = options->no_fold, .records_spans = options->trace_path != NULL};
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(guint));
    if (options->trace_ranks != NULL) {
        if (!parse_ranks(options->trace_ranks, experiment->schedule->n_ranks, ranks, error))
            return NULL;
        run.recorded_ranks = ranks;
    }
    g_autoptr(SimOutput) output =
        run.records_spans ? sim_output_open(options->trace_path, error) : NULL;
    if (run.records_spans && output == NULL)
        return NULL;
    run.records_spans |= options->kineto_folder != NULL;

    g_autoptr(SimTimeline) timeline =
        sim_simulate(experiment->schedule, experiment->platform, &run, error);
    if (timeline != NULL && options->kineto_folder != NULL &&
        !sim_write_kineto(options->kineto_folder, experiment->schedule, timeline,
                          run.recorded_ranks, error))
        return NULL;
    if (options->kineto_folder != NULL)
        sim_note(experiment->workload->notes,
                 "wrote %s/rankN.json, in the form of PyTorch's profiler", options->kineto_folder);
    if (timeline == NULL || output == NULL)
        return g_steal_pointer(&timeline);
    sim_write_perfetto(output, experiment->schedule, timeline, run.recorded_ranks);
    return sim_output_commit(output, error) ? g_steal_pointer(&timeline) : NULL;
}

static void print_time(const char *label, double time_s, double step_s)
{
    cli_print_bar(label, sim_format_seconds(time_s).text, time_s / step_s);
}

static void print_breakdown(const SimBreakdown *breakdown, const SimExperiment *experiment)
{
    printf("\nTime, mean over ranks\n");
    print_time("compute", breakdown->compute_s, breakdown->step_s);
    for (guint i = 0; i < breakdown->exposed->len; i++) {
        const SimAxisTime *exposed = &g_array_index(breakdown->exposed, SimAxisTime, i);
        g_autofree char *label = g_strconcat("exposed ", exposed->axis, NULL);
        print_time(label, exposed->time_s, breakdown->step_s);
    }
    if (experiment->schedule->takes_turns && experiment->schedule->n_ranks > 1)
        print_time("awaiting its turn", breakdown->bubble_s, breakdown->step_s);
    else if (experiment->workload->parallel.pp > 1 || breakdown->bubble_s > 0)
        print_time("pipeline bubble", breakdown->bubble_s, breakdown->step_s);
    print_time("host", breakdown->host_s, breakdown->step_s);
}

static void print_kinds(const SimFootprint *footprint)
{
    const SimStageFootprint *stage = footprint->fullest;
    if (stage->peak.peak_bytes == 0)
        return;
    printf("\nMemory at its peak");
    if (footprint->n_stages > 1)
        printf(", on %s", stage->name);
    printf("\n");
    double total_bytes = stage->reserved_bytes + stage->runtime_bytes;
    for (guint kind = 0; kind <= SIM_N_MEMORY_KINDS; kind++) {
        gboolean is_slack = kind == SIM_N_MEMORY_KINDS;
        double size_bytes = is_slack ? stage->reserved_bytes - stage->peak.peak_bytes
                                     : stage->peak.kind_bytes[kind];
        cli_print_bar(is_slack ? "allocator slack" : sim_memory_kind_names[kind],
                      sim_format_bytes(size_bytes).text, size_bytes / total_bytes);
    }
    if (stage->runtime_bytes > 0)
        cli_print_bar("runtime", sim_format_bytes(stage->runtime_bytes).text,
                      stage->runtime_bytes / total_bytes);
}

static SimText format_rate(double rate)
{
    SimText text = sim_format_count(rate);
    if (rate < 100)
        g_ascii_formatd(text.text, sizeof text.text, "%.3g", rate);
    return text;
}

static void print_step(const SimExperiment *experiment, const SimBreakdown *breakdown)
{
    const char *items = cli_kind_of(experiment)->items;
    double n_devices = experiment->schedule->n_ranks;
    printf("Step    %s", sim_format_seconds(breakdown->step_s).text);
    if (items != NULL)
        printf(", %s %s/s, MFU %.1f%%\n        %s %s/s and %s TFLOP/s for each device",
               format_rate(breakdown->tokens_per_s).text, items, 100 * breakdown->mfu,
               format_rate(breakdown->tokens_per_s / n_devices).text, items,
               format_rate(breakdown->model_flops_per_s / n_devices / 1e12).text);
    printf("\n");
}

static void print_text(const Prediction *prediction, const CliPredictionOptions *options)
{
    const SimExperiment *experiment = prediction->experiment;
    const SimBreakdown *breakdown = prediction->breakdown;
    const SimFootprint *footprint = prediction->footprint;
    guint n_classes = prediction->timeline->n_lanes;
    cli_print_header(experiment);
    print_step(experiment, breakdown);
    cli_print_verdict(footprint);
    if (experiment->workload->kind != SIM_WORKLOAD_TRACE)
        cli_print_accuracy(prediction->similar);
    cli_print_faults(experiment, breakdown, prediction->healthy);
    cli_print_training(experiment, breakdown->step_s);
    cli_print_warnings(experiment->workload->notes);
    print_breakdown(breakdown, experiment);
    print_kinds(footprint);
    cli_print_activation_peak(footprint);
    guint rank = sim_experiment_first_rank(experiment);
    cli_print_traffic(sim_schedule_program(experiment->schedule, rank), rank);
    cli_print_plan(experiment);
    if (prediction->explanation != NULL)
        cli_print_explanation(prediction->explanation);

    printf("\nSimulated as %s class%s of rank.\n", sim_format_count(n_classes).text,
           n_classes > 1 ? "es" : "");
    if (options->trace_path != NULL)
        printf("Wrote %s; open it at https://ui.perfetto.dev\n", options->trace_path);
    if (options->report_path != NULL)
        printf("Wrote %s; open it in a browser\n", options->report_path);
    cli_print_other_notes(experiment->workload->notes);
    cli_print_findings(prediction->findings);
}

static cJSON *describe(const Prediction *prediction)
{
    const SimExperiment *experiment = prediction->experiment;
    const SimBreakdown *breakdown = prediction->breakdown;
    cJSON *root = cJSON_CreateObject();
    cli_add_header(root, experiment);
    cJSON_AddNumberToObject(root, "step_s", breakdown->step_s);
    double n_devices = experiment->schedule->n_ranks;
    gboolean has_rates = cli_kind_of(experiment)->items != NULL;
    cli_add_if_known(root, "tokens_per_s", has_rates ? breakdown->tokens_per_s : 0);
    cJSON_AddItemToObject(root, "mfu",
                          has_rates ? cJSON_CreateNumber(breakdown->mfu) : cJSON_CreateNull());
    cli_add_if_known(root, "tokens_per_s_per_device",
                     has_rates ? breakdown->tokens_per_s / n_devices : 0);
    cli_add_if_known(root, "tflops_per_device",
                     has_rates ? breakdown->model_flops_per_s / n_devices / 1e12 : 0);
    cli_add_if_known(root, "flops_per_device", breakdown->flops_per_device);
    cli_add_accuracy(root, prediction->similar);

    cJSON *parts = cJSON_AddObjectToObject(root, "breakdown");
    cJSON_AddNumberToObject(parts, "compute_s", breakdown->compute_s);
    cJSON *exposed = cJSON_AddObjectToObject(parts, "exposed_s");
    for (guint i = 0; i < breakdown->exposed->len; i++) {
        const SimAxisTime *axis = &g_array_index(breakdown->exposed, SimAxisTime, i);
        cJSON_AddNumberToObject(exposed, axis->axis, axis->time_s);
    }
    cJSON_AddNumberToObject(parts, "bubble_s", breakdown->bubble_s);
    cJSON_AddNumberToObject(parts, "host_s", breakdown->host_s);

    cli_add_faults(root, experiment, breakdown, prediction->healthy);
    cli_add_training(root, experiment, breakdown->step_s);
    cli_add_footprint(root, prediction->footprint);
    guint rank = sim_experiment_first_rank(experiment);
    cli_add_traffic(root, sim_schedule_program(experiment->schedule, rank));
    cJSON_AddNumberToObject(root, "collectives_rank", rank);
    cJSON_AddNumberToObject(root, "rank_classes", prediction->timeline->n_lanes);
    if (prediction->explanation != NULL)
        cli_add_explanation(root, prediction->explanation);
    cli_add_findings(root, prediction->findings);
    cli_add_notes(root, experiment->workload->notes);
    return root;
}

static gboolean predict(Prediction *prediction, const CliPredictionOptions *options, GError **error)
{
    SimExperiment *experiment = prediction->experiment;
    SimTimeline *timeline = prediction->timeline = simulate(experiment, options, error);
    if (timeline == NULL || !sim_break_down_healthy(experiment, &prediction->healthy, error))
        return FALSE;
    if ((options->explains || options->report_path != NULL) &&
        (prediction->explanation = sim_explain(experiment, timeline, options->no_fold, error)) ==
            NULL)
        return FALSE;
    prediction->breakdown = sim_break_down(experiment, timeline);
    prediction->footprint = sim_measure_footprint(experiment);
    prediction->similar = sim_find_similar_runs(experiment, prediction->breakdown);
    prediction->findings =
        sim_list_findings(experiment, timeline, prediction->breakdown, prediction->footprint,
                          prediction->explanation != NULL ? prediction->explanation->worths : NULL);
    return TRUE;
}

gboolean cli_predict(SimExperiment *experiment, const CliPredictionOptions *options, GError **error)
{
    g_autoptr(SimOutput) report = NULL;
    g_auto(Prediction) prediction = {.experiment = experiment};
    if ((options->report_path != NULL &&
         (report = sim_output_open(options->report_path, error)) == NULL) ||
        !predict(&prediction, options, error))
        return FALSE;
    g_autoptr(cJSON) result = options->wants_json || report != NULL ? describe(&prediction) : NULL;
    if (report != NULL && !cli_write_report(report, experiment, result, prediction.explanation,
                                            prediction.footprint, error))
        return FALSE;
    if (options->wants_json)
        cli_print_json(g_steal_pointer(&result));
    else
        print_text(&prediction, options);
    return TRUE;
}

cJSON *cli_predict_as_json(SimExperiment *experiment, GError **error)
{
    g_auto(Prediction) prediction = {.experiment = experiment};
    return predict(&prediction, &(CliPredictionOptions){0}, error) ? describe(&prediction) : NULL;
}
