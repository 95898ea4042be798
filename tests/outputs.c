/* Output files appear whole or not at all, whichever command writes them. */
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support.h"

#define JOB " source/workloads/tiny-cpu.json --set model.layers=1 "
#define TRACES " source/traces/tiny-cpu-simulated.json.gz source/traces/tiny-cpu-measured.json.gz "

static const struct {
    const char *words, *path;
    const char *version; /* the mark of its format */
} writers[] = {
    {"run" JOB "--trace kept", "kept", "\"format\":1"},
    {"run" JOB "--report kept", "kept", "content=\"" PACKAGE_STRING},
    {"run" JOB "--kineto .", "rank0.json", "\"schemaVersion\": 1"},
    {"schedule" JOB "--chakra kept", "kept.0.et", "1.0.0"},
    {"sweep" JOB "--vary seq=64,128 --csv kept", "kept", ",format\n"},
    {"sweep" JOB "--vary seq=64,128 --report kept", "kept", "content=\"" PACKAGE_STRING},
    {"search" JOB "--devices 2 --top 1 -o kept", "kept", "\"format\": 1"},
    {"platform dgx-h100 --devices 2 -o kept", "kept", "<platform version=\"4.1\">"},
    {"replay" JOB "--write-schedule kept", "kept", "schedule 1"},
    {"compare" TRACES "--trace kept", "kept", "\"format\":1"},
    {"compare" TRACES "--report kept", "kept", "content=\"" PACKAGE_STRING},
};

static void fill_disk(G_GNUC_UNUSED gpointer data)
{
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){64, 64});
}

static void close_pipe(G_GNUC_UNUSED gpointer data)
{
    int ends[2];
    if (pipe(ends) == 0 && close(ends[0]) == 0)
        dup2(ends[1], STDOUT_FILENO);
}

static guint count_drafts(const char *path)
{
    g_autofree char *start = g_strconcat(path, ".", NULL);
    g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
    guint n_drafts = 0;
    for (const char *name; (name = g_dir_read_name(folder)) != NULL;)
        n_drafts += g_str_has_prefix(name, start) && strlen(name) == strlen(start) + 6;
    return n_drafts;
}

/* Returns what it printed on standard error, which the caller frees. */
static char *run_to_failure(const char *words, GSpawnChildSetupFunc prepare)
{
    g_autofree char *line = g_strconcat("shardsim ", words, NULL);
    g_auto(GStrv) argv = g_strsplit(g_strstrip(line), " ", -1);
    g_free(argv[0]);
    argv[0] = g_strdup(built_program());
    char *message = NULL;
    int status = 0;
    ck_assert(g_spawn_sync(NULL, argv, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, prepare, NULL, NULL,
                           &message, &status, NULL));
    ck_assert_msg(WIFEXITED(status) && WEXITSTATUS(status) == 1, "`%s` ended with %#x: %s", words,
                  status, message);
    return message;
}

START_TEST(test_full_disk_leaves_the_earlier_file)
{
    const char *path = writers[_i].path;
    write_file(path, "earlier");
    g_autofree char *message = run_to_failure(writers[_i].words, fill_disk);
    assert_contains(message, "writing failed");
    g_autofree char *text = read_file(path);
    ck_assert_str_eq(text, "earlier");
    ck_assert_uint_eq(count_drafts(path), 0);
}
END_TEST

START_TEST(test_file_has_a_version_and_keeps_its_mode)
{
    const char *path = writers[_i].path;
    write_file(path, "earlier");
    g_chmod(path, 0600);
    g_autoptr(Outcome) outcome = run_program("%s", writers[_i].words);
    ck_assert_msg(outcome->status == 0, "%s", outcome->err);
    g_autofree char *text = read_file(path);
    assert_contains(text, writers[_i].version);
    GStatBuf status;
    ck_assert(g_stat(path, &status) == 0 && (status.st_mode & 0777) == 0600);
}
END_TEST

START_TEST(test_files_of_ranks_are_replaced_together)
{
    write_file("set.0.et", "earlier");
    ck_assert_int_eq(symlink("/dev/full", "set.1.et"), 0);
    g_autofree char *message = run_to_failure("schedule" JOB "--chakra set", NULL);
    assert_contains(message, "set.1.et: writing failed");
    g_autofree char *text = read_file("set.0.et");
    ck_assert_str_eq(text, "earlier");
    ck_assert_uint_eq(count_drafts("set.0.et"), 0);
}
END_TEST

START_TEST(test_closed_pipe_is_a_failure)
{
    g_free(run_to_failure("schedule" JOB, close_pipe));
    g_free(run_to_failure("run" JOB "--trace /dev/stdout --report page", close_pipe));
    ck_assert_uint_eq(count_drafts("page"), 0);
}
END_TEST

static const char *const clashes[][2] = {
    {"run job --trace job", "job: is an input too"},
    {"run job --report ./job", "./job: is an input too"},
    {"sweep job --vary seq=64 --csv job", "job: is an input too"},
    {"search job --devices 2 -o job", "job: is an input too"},
    {"run profiles --kineto profiles", "rank0.json: is an input too"},
    {"run job --trace both --report both", "both: is named for two outputs"},
    {"run job --trace -", "is no name for an output"},
};

START_TEST(test_output_replaces_no_input)
{
    const char *job = "{\"model\": \"gpt3-125m\", \"seq\": 64, \"global_batch\": 2}";
    write_file("job", "%s", job);
    cJSON_Delete(run_for_json("run job --set model.layers=1 --kineto profiles"));
    g_autoptr(Outcome) outcome = run_program("%s", clashes[_i][0]);
    assert_contains(outcome->err, clashes[_i][1]);
    ck_assert_int_eq(outcome->status, 2);
    g_autofree char *after = read_file("job");
    ck_assert_str_eq(after, job);
}
END_TEST

static void append_to_log(G_GNUC_UNUSED gpointer data)
{
    dup2(open("log", O_WRONLY | O_APPEND), STDOUT_FILENO);
}

START_TEST(test_standard_output_is_appended_to)
{
    write_file("log", "earlier\n");
    const char *argv[] = {built_program(), "platform", "dgx-h100", "--devices", "2", "-o",
                          "/dev/stdout",   NULL};
    ck_assert(
        g_spawn_sync(NULL, (char **)argv, NULL, 0, append_to_log, NULL, NULL, NULL, NULL, NULL));
    g_autofree char *log = read_file("log");
    assert_contains(log, "earlier\n<?xml");
}
END_TEST

void add_output_tests(TCase *tests)
{
    add_table_test(tests, test_full_disk_leaves_the_earlier_file, writers);
    add_table_test(tests, test_file_has_a_version_and_keeps_its_mode, writers);
    tcase_add_test(tests, test_files_of_ranks_are_replaced_together);
    add_table_test(tests, test_output_replaces_no_input, clashes);
    tcase_add_test(tests, test_standard_output_is_appended_to);
    tcase_add_test(tests, test_closed_pipe_is_a_failure);
}
