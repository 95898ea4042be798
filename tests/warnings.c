/* What an answer says beside its figures. */
#include "support.h"

#define FLAGS                                                                                      \
    "--num-layers 2 --hidden-size 512 --num-attention-heads 8 --vocab-size 1024 --seq-length 128 " \
    "--max-position-embeddings 128 --micro-batch-size 1 --global-batch-size 4 --bf16 "

static const char *const commands[] = {
    "run job.flags --set devices=2",      "memory job.flags --set devices=2",
    "schedule job.flags --set devices=2", "sweep job.flags --vary devices=2,4",
    "search job.flags --devices 2",
};

START_TEST(test_what_is_not_modelled_is_a_warning)
{
    write_file("job.flags", FLAGS "--no-rope-freq 1");
    g_autoptr(cJSON) answer = run_for_json("%s", commands[_i]);
    const cJSON *points = sim_json_member(answer, "points");
    g_autofree char *all = cJSON_PrintUnformatted(answer);
    g_autofree char *notes = cJSON_Print(json_at(answer, "notes"));
    g_autofree char *warnings = cJSON_Print(json_at(answer, "warnings"));
    assert_contains(points != NULL ? all : warnings,
                    "job.flags: --no-rope-freq: 1 is not modelled");
    ck_assert_ptr_null(strstr(notes, "--no-rope-freq"));
    g_autoptr(Outcome) outcome = run_program("%s", commands[_i]);
    assert_contains(outcome->out, "\nwarning: job.flags: --no-rope-freq");
}
END_TEST

#define MIXTRAL "run source/workloads/mixtral-8x7b-h100.json --set model.layers=16 "

START_TEST(test_settings_of_gpus_are_held_to_the_device)
{
    g_autoptr(Outcome) outcome =
        run_program(MIXTRAL "--platform tpu-v5p --set moe.dispatcher=deepep");
    assert_contains(outcome->out, "warning: deepep is for GPUs");
    g_autoptr(Outcome) refused =
        run_program(MIXTRAL "--set moe.dispatcher=deepep --set moe.sms=132");
    ck_assert_int_eq(refused->status, 2);
    assert_contains(refused->err, "moe.sms: a device of dgx-h100 has only 132");
}
END_TEST

START_TEST(test_warning_comes_before_the_details)
{
    write_file("job.flags", FLAGS "--no-rope-freq 1");
    g_autoptr(Outcome) outcome = run_program("run job.flags --set devices=2");
    const char *warning = strstr(outcome->out, "--no-rope-freq");
    ck_assert(warning != NULL && warning < strstr(outcome->out, "Time, mean over ranks"));
}
END_TEST

START_TEST(test_idle_settings_share_a_line)
{
    write_file("job.flags", FLAGS "--sequence-parallel --tp-comm-overlap --num-query-groups 2");
    g_autoptr(Outcome) outcome = run_program("run job.flags --set devices=2");
    assert_contains(outcome->out, "note: no effect: job.flags: --num-query-groups (without "
                                  "--group-query-attention), overlap.tp (with tp 1), "
                                  "parallel.sequence_parallel (with tp 1)\n");
    ck_assert_ptr_null(strstr(outcome->out, "has no effect"));
}
END_TEST

/* Megatron-DeepSpeed: with --expert-interval 2, the second of two layers has experts. */
START_TEST(test_deepspeed_experts_follow_their_own_flags)
{
    const double h = 512, mlp = 8 * h * h + 5 * h;
    write_file("dense.flags", FLAGS "--deepspeed --num-experts 1 --moe-expert-parallel-size 1");
    write_file("moe.flags", FLAGS "--deepspeed --num-experts 4 --moe-expert-parallel-size 2");
    g_autoptr(cJSON) dense = run_for_json("run dense.flags --set devices=2");
    g_autoptr(cJSON) moe = run_for_json("run moe.flags --set devices=2");
    assert_close(json_number(moe, "parameters") - json_number(dense, "parameters"), 3 * mlp + 4 * h,
                 1e-3);
    g_autoptr(Outcome) outcome = run_program("run moe.flags --set devices=2");
    assert_contains(outcome->out, "experts on ep 2");
    assert_contains(outcome->out, "warning: moe.flags: --num-experts: DeepSpeed's routing");
}
END_TEST

START_TEST(test_folder_with_an_adapter_is_another_job)
{
    g_mkdir_with_parents("tuned", 0777);
    write_json("tuned/config.json", "{'model_type': 'llama'}");
    write_json("tuned/adapter_config.json", "{'peft_type': 'LORA', 'r': 8}");
    g_autoptr(Outcome) outcome =
        run_program("run --set model=tuned --set seq=128 --set global_batch=1");
    assert_contains(outcome->err, "tuned/adapter_config.json: peft_type");
    ck_assert_int_eq(outcome->status, 2);
}
END_TEST

START_TEST(test_segment_that_splits_groups_is_a_warning)
{
    write_file("job.flags", FLAGS "--tensor-model-parallel-size 4");
    g_autoptr(Outcome) split =
        run_program("run job.flags --set devices=16 --set platform.segment=6");
    g_autoptr(Outcome) whole =
        run_program("run job.flags --set devices=16 --set platform.segment=4");
    assert_contains(split->out, "warning: platform.segment: groups of 4 ranks straddle");
    ck_assert_ptr_null(strstr(whole->out, "straddle"));
}
END_TEST

START_TEST(test_simulated_profiles_stay_apart_from_real_ones)
{
    write_file("job.flags", FLAGS);
    g_mkdir_with_parents("profiles", 0777);
    write_json("profiles/host_1.pt.trace.json", "{'schemaVersion': 1, 'traceEvents': []}");
    g_autoptr(Outcome) outcome = run_program("run job.flags --set devices=2 --kineto profiles");
    assert_contains(outcome->err, "host_1.pt.trace.json is a profile");
    ck_assert(!g_file_test("profiles/rank0.json", G_FILE_TEST_EXISTS));
}
END_TEST

/* A layer has 12 h² weights in matmuls and the head h V. Attention takes 4 h FLOP a pair going
 * forward, and 10 going back, where the model's count has 8. */
START_TEST(test_rates_are_given_for_one_device)
{
    const double h = 512, seq = 128, n_sequences = 2, pairs = seq * (seq + 1) / 2;
    double layers = 2 * 24 * h * h * seq, head = 2 * h * 1024 * seq, attention = 2 * 4 * h * pairs;
    write_file("job.flags", FLAGS "--recompute-granularity full");
    g_autoptr(cJSON) answer = run_for_json("run job.flags --set devices=2");
    double step_s = json_number(answer, "step_s");
    assert_close(json_number(answer, "tokens_per_s_per_device"), n_sequences * seq / step_s, 1e-9);
    assert_close(json_number(answer, "tflops_per_device"),
                 n_sequences * 3 * (layers + head + attention) / step_s / 1e12, 1e-3);
    assert_close(json_number(answer, "flops_per_device"),
                 n_sequences * (4 * layers + 3 * head + 4.5 * attention), 1e-3);
}
END_TEST

void add_warning_tests(TCase *tests)
{
    add_table_test(tests, test_what_is_not_modelled_is_a_warning, commands);
    tcase_add_test(tests, test_settings_of_gpus_are_held_to_the_device);
    tcase_add_test(tests, test_warning_comes_before_the_details);
    tcase_add_test(tests, test_deepspeed_experts_follow_their_own_flags);
    tcase_add_test(tests, test_folder_with_an_adapter_is_another_job);
    tcase_add_test(tests, test_segment_that_splits_groups_is_a_warning);
    tcase_add_test(tests, test_simulated_profiles_stay_apart_from_real_ones);
    tcase_add_test(tests, test_idle_settings_share_a_line);
    tcase_add_test(tests, test_rates_are_given_for_one_device);
}
