/* The shared library's four calls: against the program, from several threads, and on bad input. */
#include <pthread.h>

#include "api/shardsim.h"
#include "support.h"

#define WORKLOAD "source/workloads/small-pipeline.json"

typedef ShardsimResult *Function(const ShardsimSources *sources, const char *const *options);

static ShardsimResult *run(const ShardsimSources *sources, const char *const *options G_GNUC_UNUSED)
{
    return shardsim_run(sources);
}

static const struct {
    const char *command;
    Function *function;
    const char *options;
    const char *path; /* of a number in the answer */
} calls[] = {
    {"run", run, "", "step_s"},
    {"memory", shardsim_memory, "--nodes 4 --buffer-factor=2", "memory.peak_bytes"},
    {"sweep", shardsim_sweep, "--vary seq=1024,2048,4096 --vary=micro_batch=1,2 --part 2/2 -j 2",
     "results.2.step_s"},
    {"search", shardsim_search, "--devices 2 --top 2 --limit 3 --jobs 2", "results.0.step_s"},
};

/* The SimGrid file is last. */
static const char *const platforms[] = {"dgx-h100", "dgx-b200", "node.xml"};

/* A sanitizer's malloc is not safe in a child of a process whose other threads are at work.
 * .ci/run has a build without any run these tests too. */
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
enum { CAN_FORK_AMONG_THREADS = FALSE };
#else
enum { CAN_FORK_AMONG_THREADS = TRUE };
#endif

static ShardsimResult *call(Function *function, const char *options, const char *platform)
{
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    return function(
        &(ShardsimSources){.files = (const char *[]){WORKLOAD, NULL}, .platform = platform},
        (const char *const *)words);
}

/* The answer, or else the error. The caller frees it. */
static char *answer_of(guint row, const char *platform)
{
    ShardsimResult *result = call(calls[row].function, calls[row].options, platform);
    char *text = g_strdup(shardsim_json(result) ? shardsim_json(result) : shardsim_error(result));
    shardsim_free(result);
    return text;
}

static void write_simgrid_file(void)
{
    cJSON_Delete(run_for_json("platform dgx-h100 --devices 8 -o node.xml"));
}

START_TEST(test_call_answers_as_the_program_does)
{
    g_autoptr(cJSON) printed = run_for_json("%s " WORKLOAD " --platform dgx-b200 %s",
                                            calls[_i].command, calls[_i].options);
    ShardsimResult *result = call(calls[_i].function, calls[_i].options, "dgx-b200");
    ck_assert_pstr_eq(shardsim_error(result), NULL);
    g_autoptr(cJSON) returned = cJSON_Parse(shardsim_json(result));
    ck_assert(cJSON_Compare(printed, returned, TRUE));
    ck_assert_double_gt(shardsim_number(result, calls[_i].path), 0);
    shardsim_free(result);
}
END_TEST

START_TEST(test_a_job_that_does_not_fit_has_remedies)
{
    ShardsimSources sources = {
        .files = (const char *[]){"source/workloads/megatron-llama3-8b.flags", NULL},
        .platform = "dgx-a100-40gb"};
    ShardsimResult *result = calls[_i].function(&sources, NULL);
    ck_assert_double_lt(shardsim_number(result, "remedies.same_devices.0.needed_bytes"),
                        shardsim_number(result, "memory.capacity_bytes"));
    shardsim_free(result);
}
END_TEST

START_TEST(test_number_is_found_by_its_place_in_a_list)
{
    ShardsimResult *result = call(shardsim_sweep, "--vary seq=1024,2048", NULL);
    ck_assert_double_eq(shardsim_number(result, "results.1.workload.seq"), 2048);
    ck_assert_double_nan(shardsim_number(result, "results.2.workload.seq"));
    ck_assert_double_nan(shardsim_number(result, "results.first.workload.seq"));
    shardsim_free(result);
}
END_TEST

static const struct {
    Function *function;
    const char *options, *complaint;
} refusals[] = {
    {shardsim_memory, "--node 4", "did you mean --nodes?"},
    {shardsim_memory, "--help", "--help: is not an option"},
    {shardsim_sweep, "", "nothing is varied"},
    {shardsim_sweep, "--vary", "Missing argument for --vary"},
    {shardsim_sweep, "--vary seq=1024 --csv out.csv", "--csv: is not an option"},
    {shardsim_sweep, "--vary seq=1024 --part 3/2", "--part: \"3\" is not valid"},
    {shardsim_sweep, "--vary parallel.tp=3,5", "no point is valid"},
    {shardsim_search, "--devices 2 other.json", "other.json: is not an option"},
    {shardsim_search, "--limit 5 --exhaustive", "remove one of the two"},
    {shardsim_search, "--jobs 0", "--jobs: \"0\" is not valid"},
};

START_TEST(test_bad_options_are_refused)
{
    ShardsimResult *result = call(refusals[_i].function, refusals[_i].options, NULL);
    ck_assert_int_eq(shardsim_status(result), SHARDSIM_BAD_INPUT);
    assert_contains(shardsim_error(result), refusals[_i].complaint);
    ck_assert_ptr_null(shardsim_json(result));
    shardsim_free(result);
}
END_TEST

static gint n_forks;

static void count_fork(void)
{
    g_atomic_int_inc(&n_forks);
}

/* The oversubscribed spine makes flows compete. */
START_TEST(test_only_a_simgrid_file_needs_a_fork)
{
    write_simgrid_file();
    pthread_atfork(count_fork, NULL, NULL);
    for (guint row = 0; row < G_N_ELEMENTS(calls); row++)
        g_free(answer_of(row, "dgx-h100"));
    ShardsimResult *result = shardsim_run(&(ShardsimSources){
        .files = (const char *[]){"source/workloads/mixtral-8x7b-h100.json", NULL},
        .settings = (const char *[]){"platform.oversubscription=4", NULL}});
    ck_assert_int_eq(shardsim_status(result), SHARDSIM_ANSWERED);
    shardsim_free(result);
    ck_assert_int_eq(n_forks, 0);

    g_free(answer_of(0, "node.xml"));
    ck_assert_int_eq(n_forks, 1);
}
END_TEST

enum {
    N_THREADS = 4,
    N_CASES = G_N_ELEMENTS(calls) * (G_N_ELEMENTS(platforms) - !CAN_FORK_AMONG_THREADS),
};

/* Returns the answers of all cases, having begun with case @first. */
static gpointer answer_all(gpointer first)
{
    char **answers = g_new0(char *, N_CASES + 1);
    for (guint i = 0; i < N_CASES; i++) {
        guint index = (GPOINTER_TO_UINT(first) + i) % N_CASES;
        answers[index] =
            answer_of(index % G_N_ELEMENTS(calls), platforms[index / G_N_ELEMENTS(calls)]);
    }
    return answers;
}

/* The threads come first, so that they also meet in whatever is set up on first use. */
START_TEST(test_threads_get_the_answers_of_one)
{
    write_simgrid_file();
    GThread *threads[N_THREADS];
    for (guint i = 0; i < N_THREADS; i++)
        threads[i] = g_thread_new("caller", answer_all, GUINT_TO_POINTER(3 * i));
    GStrv answers[N_THREADS];
    for (guint i = 0; i < N_THREADS; i++)
        answers[i] = g_thread_join(threads[i]);

    g_auto(GStrv) alone = answer_all(NULL);
    for (guint index = 0; index < N_CASES; index++) {
        ck_assert_msg(alone[index][0] == '{', "%s", alone[index]);
        for (guint i = 0; i < N_THREADS; i++)
            ck_assert_msg(g_str_equal(answers[i][index], alone[index]), "case %u differs", index);
    }
    for (guint i = 0; i < N_THREADS; i++)
        g_strfreev(answers[i]);
}
END_TEST

static gpointer keep_locks_busy(gpointer is_done)
{
    while (!g_atomic_int_get((gint *)is_done)) {
        g_intern_string("a lock");
        g_variant_unref(g_variant_ref_sink(g_variant_new("(sd)", "another", 1.0)));
        g_array_unref(g_array_sized_new(FALSE, FALSE, 1, 1 << 16));
    }
    return NULL;
}

/* A child that needed one of the locks would hang. Every other file makes it throw an exception. */
START_TEST(test_child_needs_no_lock_of_the_callers_threads)
{
    write_simgrid_file();
    write_file("broken.xml", "<platform version=\"4.1\"><zone/></platform>");
    gint is_done = FALSE;
    GThread *thread = g_thread_new("busy", keep_locks_busy, &is_done);
    for (guint i = 0; i < 60; i++) {
        g_autofree char *answer = answer_of(0, i % 2 == 0 ? "node.xml" : "broken.xml");
        assert_contains(answer, i % 2 == 0 ? "step_s" : "SimGrid cannot load it");
    }
    g_atomic_int_set(&is_done, TRUE);
    g_thread_join(thread);
}
END_TEST

static void add_library_tests(TCase *tests)
{
    add_table_test(tests, test_call_answers_as_the_program_does, calls);
    tcase_add_loop_test(tests, test_a_job_that_does_not_fit_has_remedies, 0, 2);
    tcase_add_test(tests, test_number_is_found_by_its_place_in_a_list);
    add_table_test(tests, test_bad_options_are_refused, refusals);
    tcase_add_test(tests, test_only_a_simgrid_file_needs_a_fork);
    tcase_add_test(tests, test_threads_get_the_answers_of_one);
    if (CAN_FORK_AMONG_THREADS)
        tcase_add_test(tests, test_child_needs_no_lock_of_the_callers_threads);
}

int main(void)
{
    return run_suites((TestSuite[]){{"library", add_library_tests}, {0}});
}
