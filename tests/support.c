#include "support.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/open.h"
#include "study/probe.h"

#include "plan/plan.h"
#include "shard/sharded_model.h"

/* Far above any test's time, even under sanitizers on a busy machine. */
enum { HANG_LIMIT_S = 180 };

/* Declares @text, made from the calling function's format and arguments. */
#define FORMAT_INTO(text)                                                                          \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    g_autofree char *(text) = g_strdup_vprintf(format, arguments);                                 \
    va_end(arguments)

static char *program_path, *source_path, *scratch_path;

const char *source_folder(void)
{
    const char *folder = g_getenv("SHARDSIM_SOURCE");
    return folder != NULL ? folder : "..";
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return g_remove(path);
}

/* Each suite has its own, so that suites need not know each other's names for files. */
static void enter_scratch(void)
{
    scratch_path = g_dir_make_tmp("shardsim-test-XXXXXX", NULL);
    ck_assert_msg(scratch_path != NULL && chdir(scratch_path) == 0 &&
                      symlink(source_path, "source") == 0,
                  "cannot make a scratch folder");
}

/* FTW_PHYS keeps the walk out of the source tree. */
static void remove_scratch(void)
{
    nftw(scratch_path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    g_clear_pointer(&scratch_path, g_free);
}

const char *built_program(void)
{
    return program_path;
}

int run_suites(const TestSuite *suites)
{
    const char *program = g_getenv("SHARDSIM");
    program_path = g_canonicalize_filename(program != NULL ? program : "shardsim", NULL);
    source_path = g_canonicalize_filename(source_folder(), NULL);

    g_setenv("HF_HUB_CACHE", "hub", TRUE); /* in the scratch folder, and not the user's */

    SRunner *runner = srunner_create(NULL);
    for (; suites->name != NULL; suites++) {
        Suite *suite = suite_create(suites->name);
        TCase *tests = tcase_create(suites->name);
        tcase_set_timeout(tests, HANG_LIMIT_S);
        tcase_add_unchecked_fixture(tests, enter_scratch, remove_scratch);
        suites->add_tests(tests);
        suite_add_tcase(suite, tests);
        srunner_add_suite(runner, suite);
    }
    srunner_run_all(runner, CK_ENV);
    gboolean has_passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return has_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void write_text(const char *path, const char *text)
{
    ck_assert(g_file_set_contents(path, text, -1, NULL));
}

void write_file(const char *path, const char *format, ...)
{
    FORMAT_INTO(text);
    write_text(path, text);
}

void write_json(const char *path, const char *format, ...)
{
    FORMAT_INTO(text);
    write_text(path, g_strdelimit(text, "'", '"'));
}

char *read_file(const char *path)
{
    char *text = NULL;
    ck_assert_msg(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    return text;
}

const cJSON *json_at(const cJSON *root, const char *path)
{
    const cJSON *value = sim_json_find(root, path);
    if (value == NULL)
        ck_abort_msg("%s is missing", path);
    return value;
}

double json_number(const cJSON *root, const char *path)
{
    const cJSON *value = json_at(root, path);
    if (!cJSON_IsNumber(value))
        ck_abort_msg("%s is not a number", path);
    return value->valuedouble;
}

const char *json_text(const cJSON *root, const char *path)
{
    const cJSON *value = json_at(root, path);
    if (!cJSON_IsString(value))
        ck_abort_msg("%s is not a string", path);
    return value->valuestring;
}

static void clear_sources(SimSources *sources)
{
    g_strfreev(sources->files);
    g_strfreev(sources->assignments);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SimSources, clear_sources)

static SimSources parse_sources(const char *text)
{
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    g_autoptr(GStrvBuilder) assignments = g_strv_builder_new();
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word != NULL; word++) {
        if (**word != '\0')
            g_strv_builder_add(strchr(*word, '=') != NULL ? assignments : files, *word);
    }
    return (SimSources){g_strv_builder_end(files), .assignments = g_strv_builder_end(assignments)};
}

SimExperiment *try_experiment(const char *words, GError **error)
{
    g_auto(SimSources) sources = parse_sources(words);
    return sim_experiment_load(&sources, error);
}

SimExperiment *load_experiment(const char *format, ...)
{
    FORMAT_INTO(words);
    g_autoptr(GError) error = NULL;
    SimExperiment *experiment = try_experiment(words, &error);
    if (experiment == NULL)
        ck_abort_msg("%s, in: %s", error->message, words);
    return experiment;
}

SimWorkload *load_workload(const char *format, ...)
{
    FORMAT_INTO(words);
    g_auto(SimSources) sources = parse_sources(words);
    g_autoptr(GError) error = NULL;
    SimWorkload *workload = sim_workload_load(&sources, &error);
    assert_no_error(error);
    return workload;
}

SimPlatform *open_platform(guint n_devices, const char *format, ...)
{
    FORMAT_INTO(words);
    g_auto(SimSources) sources = parse_sources(words);
    g_autoptr(GError) error = NULL;
    g_autoptr(SimWorkload) workload = sim_workload_load_platform(&sources, &error);
    assert_no_error(error);
    SimPlatform *platform =
        sim_platform_open(&workload->platform, n_devices, workload->notes, &error);
    assert_no_error(error);
    return platform;
}

SimTimeline *simulate(const SimExperiment *experiment, gboolean no_fold)
{
    g_autoptr(GError) error = NULL;
    SimTimeline *timeline = sim_simulate(experiment->schedule, experiment->platform,
                                         &(SimRunOptions){.no_fold = no_fold}, &error);
    assert_no_error(error);
    return timeline;
}

double time_collective_s(SimPlatform *platform, SimCollective collective, double size_bytes)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(SimSchedule) schedule =
        sim_probe_schedule(platform->n_devices, collective, (gint64)size_bytes);
    ck_assert(sim_schedule_check(schedule, NULL));
    g_autoptr(SimTimeline) timeline =
        sim_simulate(schedule, platform, &(SimRunOptions){.records_spans = TRUE}, &error);
    assert_no_error(error);
    return timeline->lanes[0].spans[0].end_s - timeline->lanes[0].spans[0].start_s;
}

Outcome *run_program(const char *format, ...)
{
    FORMAT_INTO(words);
    g_autofree char *line = g_strconcat("shardsim ", words, NULL);
    g_auto(GStrv) argv = g_strsplit(g_strstrip(line), " ", -1);
    g_free(argv[0]);
    argv[0] = g_strdup(program_path);

    Outcome *outcome = g_new0(Outcome, 1);
    g_autoptr(GError) error = NULL;
    int status = 0;
    g_spawn_sync(NULL, argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &outcome->out, &outcome->err,
                 &status, &error);
    assert_no_error(error);
    ck_assert_msg(WIFEXITED(status), "`%s` died: %.900s", line, outcome->err);
    outcome->status = WEXITSTATUS(status);
    return outcome;
}

void outcome_free(Outcome *outcome)
{
    g_free(outcome->out);
    g_free(outcome->err);
    g_free(outcome);
}

cJSON *run_for_json(const char *format, ...)
{
    FORMAT_INTO(words);
    g_autoptr(Outcome) outcome = run_program("%s --json", g_strstrip(words));
    ck_assert_msg(outcome->status == 0, "`%s` failed: %.900s", words, outcome->err);
    cJSON *root = cJSON_ParseWithOpts(outcome->out, NULL, TRUE);
    ck_assert_msg(root != NULL, "`%s` printed more or less than one JSON value", words);
    return root;
}

char *json_remarks(const cJSON *answer)
{
    g_autofree char *warnings = cJSON_Print(json_at(answer, "warnings"));
    g_autofree char *notes = cJSON_Print(json_at(answer, "notes"));
    return g_strconcat(warnings, notes, NULL);
}

SimSchedule *plan_spec(const SimWorkload *workload, const SimModelSpec *spec,
                       const SimLayout *layout)
{
    g_autoptr(GError) error = NULL;
    SimLayout usual;
    ck_assert(sim_layout_init(&usual, &workload->parallel, &workload->runtime, NULL));
    layout = layout != NULL ? layout : &usual;
    g_autoptr(SimModel) model = sim_shard_model(spec, layout, &workload->runtime, &error);
    assert_no_error(error);
    SimSchedule *schedule =
        sim_plan_step(model, layout, &workload->runtime, workload->notes, &error);
    assert_no_error(error);
    return schedule;
}
