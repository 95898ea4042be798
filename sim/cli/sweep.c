#include <stdio.h>
#include <string.h>

#include "cli/kinds.h"
#include "cli/plan_changes.h"
#include "cli/prediction.h"
#include "cli/progress.h"
#include "cli/sweep_output.h"

static struct {
    char **variations;
    char *csv_path, *report_path, *keep_path, *part, *jobs;
} options;

static volatile sig_atomic_t is_interrupted;

static void notice_interruption(int signal_number)
{
    is_interrupted = signal_number;
}

/* A second signal ends the program at once. One that is ignored, as under nohup, stays so. */
static void catch_interruptions(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = notice_interruption,
                                     .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}

static cJSON *predict(SimExperiment *experiment, GError **error)
{
    cJSON *result = cli_predict_as_json(experiment, error);
    if (result != NULL)
        cJSON_AddStringToObject(result, "items", cli_kind_of(experiment)->items);
    return result;
}

static gboolean parse_part(SimSweep *sweep, GError **error)
{
    if (options.part == NULL)
        return TRUE;
    g_auto(GStrv) texts = g_strsplit(options.part, "/", 2);
    gint64 part = 0;
    gint64 n_parts = 0;
    if (g_strv_length(texts) != 2)
        return sim_refuse(error, "--part: \"%s\" is not valid; give one of so many, such as 3/8",
                          options.part);
    if (!cli_parse_count("--part", texts[1], 1, SIM_MAX_POINTS, &n_parts, error) ||
        !cli_parse_count("--part", texts[0], 1, n_parts, &part, error))
        return FALSE;
    sweep->part = (guint)part - 1;
    sweep->n_parts = (guint)n_parts;
    return TRUE;
}

static gboolean check_options(const CliArguments *arguments, GError **error)
{
    if (options.variations == NULL)
        return sim_refuse(error, "nothing is varied; add --vary KEY=A,B,C, or see `%s --help`",
                          g_get_prgname());
    if (arguments->wants_json && g_strcmp0(options.csv_path, "-") == 0)
        return sim_refuse(error, "--csv: --json has standard output; name a file");
    for (char **path = arguments->sources.files; path != NULL && *path != NULL; path++) {
        if (g_file_test(*path, G_FILE_TEST_EXISTS) &&
            !g_file_test(*path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
            return sim_refuse(
                error,
                "%s: a sweep reads its files at every point; save it as a file, or pipe it to -",
                *path);
    }
    return TRUE;
}

static void settle_overrides(SimSources *sources, const GPtrArray *variations, GPtrArray *notes)
{
    for (guint i = 0; i < variations->len; i++) {
        const char *key = ((const SimVariation *)variations->pdata[i])->key;
        for (char **text = sources->assignments; text != NULL && *text != NULL; text++) {
            if (sim_assigns_key(*text, key))
                sim_note(notes, "--set %s gives way to --vary", *text);
        }
        if (sources->platform != NULL &&
            (g_str_equal(key, "platform") || g_str_equal(key, "platform.name"))) {
            sim_note(notes, "--platform %s gives way to --vary", sources->platform);
            g_clear_pointer(&sources->platform, g_free);
        }
    }
}

static SimJournal *open_journal(const SimSweep *sweep, const char *folder, const char *digest,
                                GError **error)
{
    g_autofree char *name = g_strdup_printf("part-%u-of-%u", sweep->part + 1, sweep->n_parts);
    return sim_journal_open(folder, name, digest, error);
}

/* Without --keep, the results so far go to a folder that is named after the inputs. */
static gboolean report_interruption(const SimSweep *sweep, const char *digest, GError **error)
{
    if (sweep->n_done == 0)
        return sim_fail(error, "interrupted");
    g_autofree char *folder = g_strconcat("sweep-", digest, NULL);
    g_autoptr(SimJournal) journal = NULL;
    if (sweep->journal == NULL && ((journal = open_journal(sweep, folder, digest, error)) == NULL ||
                                   !sim_sweep_save(sweep, journal, error)))
        return FALSE;
    return sim_fail(error, "interrupted after %u of %u points; to go on, run it again%s%s",
                    sweep->n_done, sweep->n_wanted, journal != NULL ? " with --keep " : "",
                    journal != NULL ? folder : "");
}

static gboolean write_files(const SimSweep *sweep, const GPtrArray *notes, SimOutput *csv,
                            SimOutput *page, GError **error)
{
    if (csv != NULL) {
        g_autofree char *rows = cli_format_sweep_csv(sweep);
        sim_output_write(csv, rows, strlen(rows));
    }
    if (page != NULL)
        cli_write_sweep_page(page, sweep, notes);
    return (csv == NULL || sim_output_commit(csv, error)) &&
           (page == NULL || sim_output_commit(page, error));
}

/* The rows are printed also after a @failure, as they hold its reasons or the work so far. */
static void print_answer(const SimSweep *sweep, const GPtrArray *notes, gboolean wants_json,
                         const GError *failure)
{
    if (wants_json) {
        cli_print_sweep_json(sweep, notes, failure);
    } else if (g_strcmp0(options.csv_path, "-") == 0) {
        g_autofree char *rows = cli_format_sweep_csv(sweep);
        (void)fputs(rows, stdout);
    } else {
        cli_print_sweep(sweep, notes);
    }
}

/* The files are opened first, so that a bad path costs no simulations. */
static gboolean run_and_answer(SimSweep *sweep, const char *digest, GPtrArray *notes,
                               gboolean wants_json, GError **error)
{
    gboolean writes_csv = options.csv_path != NULL && !g_str_equal(options.csv_path, "-");
    g_autoptr(SimOutput) csv = NULL;
    g_autoptr(SimOutput) page = NULL;
    if ((writes_csv && !(csv = sim_output_open(options.csv_path, error))) ||
        (options.report_path && !(page = sim_output_open(options.report_path, error))))
        return FALSE;
    catch_interruptions();
    if (!sim_sweep_run(sweep, error))
        return FALSE;
    if (sweep->n_outdated > 0)
        sim_note(notes,
                 "--keep: files have changed for %u of the kept points, which are "
                 "simulated again",
                 sweep->n_outdated);

    gboolean is_whole = sweep->n_done == sweep->n_wanted
                            ? sim_sweep_check_results(sweep, error)
                            : report_interruption(sweep, digest, error);
    cli_mark_plan_changes(sweep);
    gboolean is_answered = is_whole && write_files(sweep, notes, csv, page, error);
    print_answer(sweep, notes, wants_json, *error);
    return is_answered;
}

static gboolean sweep_values(CliArguments *arguments, GError **error)
{
    SimSweep sweep = {&arguments->sources, .predict = predict, .n_parts = 1,
                      .stops = &is_interrupted, .show_progress = cli_show_progress};
    g_autoptr(GPtrArray) variations = sim_variations_parse(options.variations, error);
    if (variations == NULL || !check_options(arguments, error) || !parse_part(&sweep, error) ||
        !cli_parse_jobs(options.jobs, &sweep.n_jobs, error))
        return FALSE;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    settle_overrides(&arguments->sources, variations, notes);

    g_autofree char *digest = sim_digest_inputs(&arguments->sources);
    g_autoptr(SimJournal) journal = NULL;
    if (options.keep_path && !(journal = open_journal(&sweep, options.keep_path, digest, error)))
        return FALSE;
    sweep.variations = variations;
    sweep.journal = journal;
    gboolean is_answered = run_and_answer(&sweep, digest, notes, arguments->wants_json, error);
    sim_sweep_clear(&sweep);
    return is_answered;
}

static const GOptionEntry entries[] = {
    {"vary", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.variations,
     "Values, or ranges such as 1..4, 8..64:8 and 1..1024:x2; may repeat", "KEY=A,B,C"},
    {"csv", 0, 0, G_OPTION_ARG_FILENAME, &options.csv_path,
     "Write the table for a spreadsheet; - prints it", "OUT.csv"},
    {"report", 0, 0, G_OPTION_ARG_FILENAME, &options.report_path, "Write a page with plots",
     "OUT.html"},
    {"keep", 0, 0, G_OPTION_ARG_FILENAME, &options.keep_path,
     "Save each result there as it comes, and use those that are there", "FOLDER"},
    {"part", 0, 0, G_OPTION_ARG_FILENAME, &options.part,
     "Only the Kth of N parts, from 1; they merge in --keep", "K/N"},
    {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &options.jobs,
     "Points to simulate at a time; one a core if absent", "N"},
    {0},
};

const CliCommand cli_sweep = {
    .name = "sweep",
    .operands = "FILE... --vary KEY=A,B,C",
    .summary = "Simulate every combination of some keys' values",
    .example = "workloads/llama3-70b-h100.json --vary micro_batch=1,2 --vary recompute=none,full",
    .takes_platform = TRUE,
    .takes_workload = TRUE,
    .options = entries,
    .run = sweep_values,
};
