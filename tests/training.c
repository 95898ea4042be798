/* Whole runs, against closed forms and against runs that are played out with random failures. */
#include "study/training.h"
#include "toys.h"

/* A step is 512 tokens. */
#define JOB TOY_MODEL "global_batch=8 parallel.dp=8 "

static const double year_s = 365.25 * 86400;

static double run_with(const char *key, double mtbf_s, double checkpoint_s, const char *more)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(JOB "training.tokens=512e6 training.checkpoint_bandwidth=1GB/s %s", more);
    SimTraining *training = (SimTraining *)&experiment->workload->training;
    training->failure_rate = year_s / (8 * mtbf_s);
    training->checkpoint_bytes_per_s = sim_checkpoint_bytes(experiment) / checkpoint_s;
    g_autoptr(cJSON) run = sim_training_run(experiment, 1);
    return json_number(run, key);
}

START_TEST(test_run_without_failures_is_its_steps)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(JOB "training.tokens=51201 training.price=3");
    g_autoptr(cJSON) run = sim_training_run(experiment, 36);
    ck_assert_double_eq(json_number(run, "steps"), 101);
    ck_assert_double_eq(json_number(run, "goodput"), 1);
    assert_close(json_number(run, "cost"), 1.01 * 8 * 3, 1e-12);
}
END_TEST

static const struct {
    const char *words;
    double parameter_bytes;
} states[] = {
    {"framework=megatron", 2 + 4 + 8},
    {"framework=megatron parallel.zero=1 parallel.dp=4 parallel.tp=2", 2 + 4 + 8},
    {"framework=megatron optimizer=sgd", 2 + 4},
    {"precision=fp32 optimizer=momentum", 4 + 4},
    {"framework=fsdp2 parallel.zero=3 fsdp.fp32_shards=true", 4 + 8},
};

START_TEST(test_checkpoint_has_one_copy_of_each_state)
{
    g_autoptr(SimExperiment) experiment = load_experiment(JOB "%s", states[_i].words);
    ck_assert_double_eq(sim_checkpoint_bytes(experiment),
                        states[_i].parameter_bytes * (double)experiment->model->n_parameters);
}
END_TEST

/* Young's sqrt(2 C M) is the limit for C << M, and Daly's series holds well beyond. The run
 * of a million steps is cut into equal stretches, which moves the interval by up to one in their
 * number. */
START_TEST(test_best_interval_is_that_of_young_and_daly)
{
    assert_close(run_with("best_checkpoint_interval_steps", 1e8, 2, ""), sqrt(2 * 2 * 1e8), 0.02);
    double ratio = 1000 / (2 * 1e4);
    assert_close(run_with("best_checkpoint_interval_steps", 1e4, 1000, ""),
                 sqrt(2 * 1000 * 1e4) * (1 + sqrt(ratio) / 3 + ratio / 9) - 1000, 0.005);
    double best_s = run_with("total_s", 1e4, 100, "");
    ck_assert_double_lt(best_s,
                        run_with("total_s", 1e4, 100, "training.checkpoint_interval=15min"));
    ck_assert_double_lt(best_s, run_with("total_s", 1e4, 100, "training.checkpoint_interval=0.5h"));
}
END_TEST

START_TEST(test_expected_time_is_that_of_runs_played_out)
{
    const double mtbf_s = 3000;
    const guint n_stretches = 200 * 1000;
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    double time_s = 0;
    gboolean must_restart = FALSE;
    for (guint n_done = 0; n_done < n_stretches;) {
        double needed_s = (must_restart ? 400 + 200 : 0) + 1000 + 200;
        double until_failure_s = -mtbf_s * log(1 - g_rand_double(rand));
        must_restart = until_failure_s < needed_s;
        time_s += MIN(until_failure_s, needed_s);
        n_done += !must_restart;
    }
    const char *more = "training.checkpoint_interval=1000s training.restart_time=400s";
    double total_s = run_with("total_s", mtbf_s, 200, more);
    assert_close(total_s, time_s / 200, 0.005);
    assert_close(run_with("saving_s", mtbf_s, 200, more), 1000 * 200, 1e-9);
    assert_close(run_with("useful_s", mtbf_s, 200, more) + 1000 * 200 +
                     run_with("lost_s", mtbf_s, 200, more),
                 total_s, 1e-12);
}
END_TEST

START_TEST(test_job_that_cannot_save_in_time_never_finishes)
{
    const char *words = "run source/workloads/small-pipeline.json --set training.tokens=1e12 --set "
                        "training.failure_rate=1e6 --set training.checkpoint_bandwidth=1kB/s";
    g_autoptr(cJSON) root = run_for_json("%s", words);
    ck_assert(cJSON_IsNull(json_at(root, "training.days")));
    g_autoptr(Outcome) text = run_program("%s", words);
    assert_contains(text->out, "NEVER FINISHES");
}
END_TEST

START_TEST(test_sweep_shows_the_run_and_the_slowdown)
{
    g_autoptr(Outcome) text =
        run_program("sweep source/workloads/small-pipeline.json --set training.tokens=1e12 "
                    "--vary training.price=1,2 --set faults.slowdown=1");
    assert_contains(text->out, "slowdown");
    assert_contains(text->out, "1.000");
    assert_contains(text->out, "days  goodput");
}
END_TEST

START_TEST(test_key_that_lacks_another_is_refused)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_experiment(JOB "training.price=2", &error));
    assert_contains(error->message, "training.tokens");
    g_clear_error(&error);
    ck_assert_ptr_null(try_experiment(JOB "training.tokens=1e9 training.failure_rate=1", &error));
    assert_contains(error->message, "training.checkpoint_bandwidth");
}
END_TEST

void add_training_tests(TCase *tests)
{
    tcase_add_test(tests, test_run_without_failures_is_its_steps);
    add_table_test(tests, test_checkpoint_has_one_copy_of_each_state, states);
    tcase_add_test(tests, test_best_interval_is_that_of_young_and_daly);
    tcase_add_test(tests, test_expected_time_is_that_of_runs_played_out);
    tcase_add_test(tests, test_job_that_cannot_save_in_time_never_finishes);
    tcase_add_test(tests, test_sweep_shows_the_run_and_the_slowdown);
    tcase_add_test(tests, test_key_that_lacks_another_is_refused);
}
