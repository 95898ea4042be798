/* Real-kernel mode on the CPU back end. No test here depends on how long anything takes. */
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>

#include "support.h"

#define TINY                                                                                       \
    "source/workloads/tiny-cpu.json --set model.hidden=64 --set model.heads=4 "                    \
    "--set model.ffn=128 --set model.vocab=96 --set seq=32"
#define BRIEFLY " --steps 2 --warmup 1"
#define TP_BY_PP TINY " --set parallel={\"dp\":1,\"tp\":2,\"pp\":2}"
#define SHARDED TINY " --set parallel.zero=3"

static char *built(const char *name)
{
    g_autofree char *folder = g_path_get_dirname(built_program());
    return g_build_filename(folder, name, NULL);
}

static void assert_same_operations(const char *job, guint n_ranks)
{
    g_autoptr(cJSON) simulated = run_for_json(
        "run %s --set precision=fp32 --set grad_dtype=fp32 --trace simulated.json", job);
    g_autoptr(cJSON) measured = run_for_json("replay %s" BRIEFLY " --trace measured.json.gz", job);
    g_autoptr(cJSON) both = run_for_json("compare measured.json.gz simulated.json");

    ck_assert(cJSON_IsTrue(json_at(both, "same_operations")));
    ck_assert_double_eq(json_number(both, "ranks"), n_ranks);
    ck_assert_double_gt(json_number(both, "matched"), 50 * n_ranks);
    ck_assert_double_gt(json_number(measured, "payloads_checked"), 0);
    ck_assert(
        cJSON_Compare(json_at(simulated, "collectives"), json_at(measured, "collectives"), TRUE));
    assert_close(json_number(both, "step.error") + 1,
                 json_number(simulated, "step_s") / json_number(measured, "step_s"), 1e-9);
    /* At this size, padding each buffer to 256 bytes shows. */
    assert_close(json_number(measured, "memory.peak_bytes"),
                 json_number(simulated, "memory.peak_bytes"), 0.05);
}

static const struct {
    const char *job;
    guint n_ranks;
} jobs[] = {
    {TP_BY_PP, 4},
    {TP_BY_PP " --set framework=megatron --set parallel.sequence_parallel=true --set "
              "parallel.schedule=interleaved "
              "--set parallel.chunks=2 --set overlap.tp=true --set model.gated=true --set "
              "recompute=selective",
     4},
    {TINY " --set framework=megatron-legacy --set parallel.zero=1 --set recompute=full --set "
          "model.tied_embeddings=true --set parallel.pp=2",
     4},
    {TINY " --set framework=fsdp2 --set parallel={\"dp\":4,\"zero\":3,\"shard\":2} --set "
          "kernels.compiled=true --set precision=fp8",
     4},
    {TINY " --set parallel.zero=2 --set optimizer=sgd --set model.sliding_window=8 --set "
          "model.kv_heads=2",
     2},
};

START_TEST(test_simulation_and_replay_run_the_same_operations)
{
    assert_same_operations(jobs[_i].job, jobs[_i].n_ranks);
}
END_TEST

START_TEST(test_kernels_match_their_references)
{
    g_autofree char *worker = built("shardsim-worker-cpu");
    g_autofree char *report = NULL;
    int status = -1;
    g_spawn_sync(NULL, (char *[]){worker, "--self-check", NULL}, NULL, 0, NULL, NULL, &report, NULL,
                 &status, NULL);
    ck_assert_msg(status == 0, "%.900s", report);
    assert_contains(report, "ok   attention");
    assert_contains(report, "ok   host optimizer");
}
END_TEST

static const struct {
    const char *fault;
    guint timeout_s; /* short only where the test waits for it */
    const char *message;
} faults[] = {
    {"corrupt", 100, "corrupted payload: element 17 of the all_gather"},
    {"kill", 100, "rank 1 died while running warm-up step 1, in operation \"weights.all_gather\""},
    {"stop", 5, "rank 1 hung while running warm-up step 1, in operation \"weights.all_gather\""},
    {"hang", 5, "hung while running warm-up step 1, in operation \"weights.all_gather\""},
};

START_TEST(test_faulty_rank_ends_the_job_and_is_named)
{
    g_autofree char *worker = built("tests/faulty-worker");
    ck_assert_int_eq(symlink(worker, faults[_i].fault), 0);
    g_setenv("FAULT", faults[_i].fault, TRUE);
    g_autoptr(Outcome) outcome =
        run_program("replay " SHARDED BRIEFLY " --worker ./%s --timeout %u --trace never.json",
                    faults[_i].fault, faults[_i].timeout_s);
    ck_assert_int_eq(outcome->status, 1);
    assert_contains(outcome->err, faults[_i].message);
    ck_assert(!g_file_test("never.json", G_FILE_TEST_EXISTS));
}
END_TEST

/* The processes whose command line holds @text. */
static guint count_processes(const char *text)
{
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    guint count = 0;
    for (const char *name; (name = g_dir_read_name(processes)) != NULL;) {
        g_autofree char *path = g_strconcat("/proc/", name, "/cmdline", NULL);
        g_autofree char *words = NULL;
        gsize length = 0;
        if (g_ascii_isdigit(*name) && g_file_get_contents(path, &words, &length, NULL))
            count += memmem(words, length, text, strlen(text)) != NULL;
    }
    return count;
}

static const int interrupts[] = {SIGINT, SIGTERM};

START_TEST(test_interrupt_leaves_no_process_and_no_file)
{
    g_autofree char *folder = g_dir_make_tmp("shardsim-interrupt-XXXXXX", NULL);
    g_setenv("TMPDIR", folder, TRUE);
    g_autofree char *line =
        g_strconcat("shardsim replay " TINY " --warmup 10000 --steps 10000", NULL);
    g_auto(GStrv) argv = g_strsplit(line, " ", -1);
    g_free(argv[0]);
    argv[0] = g_strdup(built_program());
    GPid pid = 0;
    ck_assert(g_spawn_async(NULL, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &pid, NULL));
    while (count_processes(folder) < 3) /* mpirun and two workers */
        g_usleep(20000);

    int status = 0;
    kill(pid, interrupts[_i]);
    waitpid(pid, &status, 0);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == interrupts[_i]);
    ck_assert_uint_eq(count_processes(folder), 0);
    ck_assert_int_eq(g_rmdir(folder), 0);
}
END_TEST

START_TEST(test_replay_that_would_not_fit_is_refused)
{
    g_autoptr(Outcome) outcome = run_program("replay source/workloads/gpt3-175b-a100.json");
    ck_assert_int_eq(outcome->status, 2);
    assert_contains(outcome->err, "would not fit in memory");
}
END_TEST

START_TEST(test_substituted_type_and_shared_cores_are_said)
{
    g_autoptr(Outcome) outcome = run_program("replay " TP_BY_PP BRIEFLY " --set precision=bf16");
    assert_contains(outcome->out, "has only fp32, which replaces bf16");
    ck_assert_int_eq(strstr(outcome->out, "the times mean little") != NULL,
                     g_get_num_processors() < 4);
}
END_TEST

static char *start_workers(guint n_ranks, const char *arguments, int *status)
{
    g_autofree char *worker = built("shardsim-worker-cpu");
    g_autofree char *quoted = g_shell_quote(worker);
    g_autofree char *line =
        g_strdup_printf("mpirun --allow-run-as-root --oversubscribe --mca plm isolated -n %u %s %s",
                        n_ranks, quoted, arguments);
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    ck_assert(g_spawn_command_line_sync(line, &out, &err, status, NULL));
    return g_strconcat(out, err, NULL);
}

START_TEST(test_workers_run_a_schedule_file_under_mpirun)
{
    int status = -1;
    cJSON_Delete(run_for_json("replay " SHARDED " --write-schedule job.schedule"));
    cJSON_Delete(run_for_json("run " SHARDED " --trace simulated.json"));
    g_autofree char *summary =
        start_workers(2, "job.schedule --steps 3 --trace measured.json", &status);
    ck_assert_msg(status == 0, "%.900s", summary);
    assert_contains(summary, "the median of 3");
    g_autoptr(cJSON) both = run_for_json("compare simulated.json measured.json");
    ck_assert(cJSON_IsTrue(json_at(both, "same_operations")));

    g_autofree char *too_few = start_workers(1, "job.schedule", &status);
    assert_contains(too_few, "has 2 ranks, but 1 were started");
    ck_assert_int_eq(truncate("job.schedule", 500), 0);
    g_autofree char *damaged = start_workers(2, "job.schedule", &status);
    assert_contains(damaged, "job.schedule: is damaged or cut short");
}
END_TEST

/* Rank 0 has no head, so the other stage's kernels are measured by themselves. */
START_TEST(test_solo_times_make_run_give_the_same_step)
{
    const char *job = TINY " --set parallel={\"dp\":256,\"tp\":2,\"pp\":2} --set global_batch=1024 "
                           "--set precision=bf16";
    g_autoptr(cJSON) emulated = run_for_json("replay %s" BRIEFLY " --solo 0 -o times.json", job);
    g_autoptr(cJSON) again = run_for_json("run %s times.json", job);
    ck_assert_double_eq(json_number(emulated, "devices"), 1024);
    assert_close(json_number(again, "step_s"), json_number(emulated, "step_s"), 1e-9);
    g_autoptr(Outcome) same = run_program("run %s times.json", job);
    ck_assert_ptr_null(strstr(same->out, "are not in times.json"));
    g_autoptr(Outcome) other = run_program("run %s times.json --set seq=64", job);
    assert_contains(other->out, "are not in times.json");
}
END_TEST

START_TEST(test_calibrated_platform_runs_in_the_type_of_the_cpu)
{
    g_autoptr(cJSON) calibration = run_for_json("calibrate -o machine.xml --seconds 1");
    ck_assert(cJSON_IsFalse(json_at(calibration, "overlaps")));
    g_autoptr(cJSON) result =
        run_for_json("run " TINY " --platform machine.xml --set precision=bf16");
    ck_assert_str_eq(json_text(result, "precision"), "fp32");
    ck_assert(json_number(result, "mfu") > 0 && json_number(result, "mfu") < 1);
    ck_assert_ptr_nonnull(json_text(calibration, "properties.host_memory"));
    g_autoptr(cJSON) mixed =
        run_for_json("platform dgx-h100 --devices 64 --set platform.device.preset=machine.xml");
    assert_close(json_number(json_at(mixed, "device_kinds")->child, "flops_per_s"),
                 json_number(calibration, "flops_per_s"), 1e-5);
}
END_TEST

static const char *const narrow_jobs[] = {
    ("precision=bf16 --set framework=megatron --set model.gated=true --set "
     "parallel.sequence_parallel=true"),
    "precision=fp8 --set framework=fsdp2 --set parallel.zero=3 --set recompute=per-op",
    "precision=fp16 --set framework=megatron-legacy --set recompute=full --set parallel.zero=1",
    "precision=fp8 --set framework=xla --set model.dropout=true --set optimizer=momentum",
    "precision=tf32 --set optimizer=sgd",
};

START_TEST(test_driver_binds_the_types_of_a_gpu)
{
    g_autofree char *worker = built("tests/strict-worker");
    (void)g_unlink("strict");
    ck_assert_int_eq(symlink(worker, "strict"), 0);
    g_autoptr(cJSON) result = run_for_json(
        "replay " TP_BY_PP BRIEFLY
        " --keep-all --backend cuda --worker ./strict --solo 0 --set parallel.dp=2 --set %s",
        narrow_jobs[_i]);
    ck_assert(
        g_str_has_prefix(narrow_jobs[_i] + strlen("precision="), json_text(result, "precision")));
}
END_TEST

/* Without the toolkit there is no worker at all. */
START_TEST(test_cuda_without_a_gpu_gives_a_message)
{
    g_setenv("CUDA_VISIBLE_DEVICES", "", TRUE);
    g_autoptr(Outcome) outcome = run_program("replay " TINY " --backend cuda");
    ck_assert_int_eq(outcome->status, 2);
    ck_assert_msg(strstr(outcome->err, "--backend cpu") || strstr(outcome->err, "is not built"),
                  "%s", outcome->err);
}
END_TEST

static void add_replay_tests(TCase *tests)
{
    add_table_test(tests, test_simulation_and_replay_run_the_same_operations, jobs);
    tcase_add_test(tests, test_kernels_match_their_references);
    add_table_test(tests, test_faulty_rank_ends_the_job_and_is_named, faults);
    add_table_test(tests, test_interrupt_leaves_no_process_and_no_file, interrupts);
    tcase_add_test(tests, test_replay_that_would_not_fit_is_refused);
    tcase_add_test(tests, test_substituted_type_and_shared_cores_are_said);
    tcase_add_test(tests, test_workers_run_a_schedule_file_under_mpirun);
    tcase_add_test(tests, test_solo_times_make_run_give_the_same_step);
    tcase_add_test(tests, test_calibrated_platform_runs_in_the_type_of_the_cpu);
    add_table_test(tests, test_driver_binds_the_types_of_a_gpu, narrow_jobs);
    tcase_add_test(tests, test_cuda_without_a_gpu_gives_a_message);
}

int main(void)
{
    /* Other tests share the cores, and a rank that spins would starve its peer. */
    g_setenv("OMPI_MCA_mpi_yield_when_idle", "1", FALSE);
    return run_suites((TestSuite[]){{"replay", add_replay_tests},
                                    {"replayed-dlrm", add_replayed_dlrm_tests},
                                    {"replayed-maps", add_replayed_map_tests},
                                    {"replayed-toys", add_replayed_toy_tests},
                                    {"replayed-schemes", add_replayed_scheme_tests},
                                    {0}});
}
