/* `shardsim run` simulates one step. */
#include "study/result/run.h"
#include "cli/files.h"
#include "cli/terminal.h"
#include "search/remedies/result.h"

static SimRunRequest request;
static const char *report_path;
static gboolean skips_remedies;

static gboolean run(CliArguments *arguments, GError **error)
{
    if (request.trace_ranks != NULL && request.trace_path == NULL && request.paje_path == NULL &&
        request.kineto_folder == NULL)
        return sim_refuse(error, "--trace-ranks: needs a trace; add --trace OUT.json");
    request.draws_timeline = report_path != NULL;
    request.show_progress = cli_draw_progress;
    request.is_brief = !arguments->wants_json;
    g_autoptr(SimExperiment) experiment = cli_check_workload(arguments, error)
                                              ? sim_run_load(&arguments->sources, &request, error)
                                              : NULL;
    g_autoptr(SimOutput) page = NULL;
    if (experiment == NULL || !cli_open_file(arguments, report_path, &page, error))
        return FALSE;
    g_autoptr(cJSON) result = sim_run_experiment(experiment, &request, error);
    if (!skips_remedies)
        sim_result_add_remedies(result, &arguments->sources);
    return result != NULL && cli_write_page(page, report_path, result, sim_print_run_page, error) &&
           cli_answer(arguments, g_steal_pointer(&result), sim_print_run);
}

static const SimOption table[] = {
    {"explain", NULL, "Add the critical path, what each resource is worth and the busiest links",
     .flag = &request.explains},
    {"report", "OUT.html", "Explain, and write it all as one page with a timeline",
     .text = &report_path},
    {"trace", "OUT", "Write a timeline for Perfetto, gzipped if it ends in .gz",
     .text = &request.trace_path},
    {"paje", "OUT", "Write a Paje trace, for ViTE and pj_dump", .text = &request.paje_path},
    {"kineto", "FOLDER", "Write a PyTorch profiler trace of each rank, for Holistic Trace Analysis",
     .text = &request.kineto_folder},
    {"trace-ranks", "all|0,8-15",
     "The ranks in them; if absent, one of each class, or all for --kineto",
     .text = &request.trace_ranks},
    {"beside", "FILE", "Run another job too, on the devices that follow", .list = &request.beside},
    {"no-remedies", NULL, "Do not look for changes that would make the job fit",
     .flag = &skips_remedies},
    {"no-fold", NULL, "Simulate every rank: slower, with the same answer",
     .flag = &request.no_fold},
    {0},
};

const CliCommand cli_run = {
    .name = "run",
    .operands = "FILE...",
    .summary = "Simulate a step: whether it fits, how long it takes and where the time goes",
    .example = "workloads/llama3-70b-h100.json --set parallel.dp=16 --trace step.json.gz",
    .takes_platform = TRUE,
    .simulates = TRUE,
    .takes_workload = TRUE,
    .options = table,
    .run = run,
};
