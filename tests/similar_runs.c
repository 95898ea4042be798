/* Which measured runs a prediction cites. */
#include "support.h"

#define JOB                                                                                        \
    "run --set model=llama3-8b --set model.layers=4 --set seq=2048 --set global_batch=8 "          \
    "--set parallel.dp=2 --set framework=megatron-legacy --platform dgx-a100-80gb "

/* traces/runs has 84 + 76 such runs from vTrain, and 16 + 8 from the two Megatron papers. The
 * zero-bubble paper has 10 more, and 8 with its own schedules. */
static const struct {
    const char *words;
    double n_runs;
    const char *text;
} jobs[] = {
    {JOB, 194, "194 similar measured runs"},
    {JOB "--platform DGX-A100-40GB --set platform.device.power_limit=300W", 194,
     "left out of the fit"},
    {JOB "--set parallel.pp=2 --set parallel.schedule=GPipe", 194, "(dgx-a100, megatron-legacy)"},
    {JOB "--set parallel.pp=2 --set parallel.schedule=zb1p", 8, "a zero-bubble schedule)"},
    {JOB "--set faults=[{\"rank\":0,\"slowdown\":2}]", 0, "faults)"},
    {JOB "--set precision=fp32", 0, "32-bit matmuls)"},
    {JOB "--set model.experts=4 --set model.top_k=1", 0, "experts)"},
    {JOB "--set platform.device.flops=1PFLOPS", 0, "a changed device)"},
    {JOB "--set framework=xla", 0, "no similar measured runs (dgx-a100, xla)"},
    {JOB "--set framework=deepspeed --set parallel.zero=2 --set offload_optimizer.device=cpu", 0,
     "offloaded states)"},
    {JOB "--platform gb200-nvl72", 0, "(gb200-nvl72, megatron-legacy)"},
    {JOB "--platform source/platforms/dgx-a100-80gb-8.xml", 0, "(a platform file,"},
    {"run source/workloads/mesh-mlp.json", 0, "other than a transformer"},
};

START_TEST(test_prediction_cites_similar_runs_or_none)
{
    g_autofree char *words = g_strstrip(g_strdup(jobs[_i].words));
    g_autoptr(cJSON) root = run_for_json("%s", words);
    ck_assert_double_eq(json_number(root, "accuracy.runs"), jobs[_i].n_runs);
    ck_assert(cJSON_IsNull(json_at(root, "accuracy.mean_abs_error")) == (jobs[_i].n_runs == 0));
    g_autoptr(Outcome) outcome = run_program("%s", words);
    assert_contains(outcome->out, jobs[_i].text);
}
END_TEST

#define GPT                                                                                        \
    "run --platform dgx-h100 --set framework=megatron --set model=gpt3-175b --set seq=2048 "       \
    "--set parallel.tp=8 --set parallel.zero=1 "

/* Megatron's runs on H100s have at most 16,384 devices and at least 8B parameters. The last job
 * has too little work for each device to hide its gradients, and no run is like that. */
static const struct {
    const char *words, *scale;
} reaches[] = {
    {GPT "--set parallel.pp=8 --set parallel.dp=8 --set global_batch=1024", NULL},
    {GPT "--set parallel.pp=8 --set parallel.dp=1024 --set global_batch=32768", "devices"},
    {GPT "--set parallel.pp=8 --set parallel.dp=8 --set global_batch=1024 "
         "--set platform.device.power_limit=300W",
     "power_limit_w"},
    {GPT "--set model=gpt3-125m --set parallel.tp=1 --set global_batch=8", "parameters"},
    {GPT "--set model.layers=48 --set model.hidden=7168 --set model.heads=56 --set model.ffn=28672 "
         "--set parallel.dp=48 --set global_batch=192 --set platform.node_bandwidth=400Gbps",
     "exposed_share"},
};

START_TEST(test_job_beyond_the_measured_runs_claims_no_error)
{
    g_autoptr(cJSON) root = run_for_json("%s", reaches[_i].words);
    g_autofree char *outside = cJSON_PrintUnformatted(json_at(root, "accuracy.outside"));
    assert_contains(outside, reaches[_i].scale != NULL ? reaches[_i].scale : "[]");
    g_autoptr(Outcome) outcome = run_program("%s", reaches[_i].words);
    assert_contains(outcome->out,
                    reaches[_i].scale != NULL ? "Error   unknown" : "left out of the fit");
    ck_assert((strstr(outcome->out, "warning: outside") != NULL) == (reaches[_i].scale != NULL));
}
END_TEST

void add_similar_run_tests(TCase *tests)
{
    add_table_test(tests, test_prediction_cites_similar_runs_or_none, jobs);
    add_table_test(tests, test_job_beyond_the_measured_runs_claims_no_error, reaches);
}
