/* What run says matters most, and the options that explain a step. */
#include "toys.h"

#define PIPELINE "source/workloads/small-pipeline.json"

static const struct {
    const char *words, *first;
} cases[] = {
    {PIPELINE " --set global_batch=2", "in the pipeline bubble. Try more micro-batches"},
    {PIPELINE " --set global_batch=2 --explain", "With no pipeline bubble the step would take"},
    {PIPELINE " --set platform.device.memory=1GB", "The job does not fit: stage "},
    {"source/workloads/tiny-cpu.json --set seq=8 --set model.hidden=64",
     "for the host to issue work"},
    {"source/workloads/tiny-cpu.json --set seq=8 --set model.hidden=64 --set framework=megatron",
     "to issue work. Try cuda_graphs"},
    {"source/workloads/llama3-70b-h100.json --set parallel.tp=8 --set parallel.dp=1 --set "
     "global_batch=64 --set parallel.pp=1 --set parallel.chunks=1 --set parallel.schedule=1f1b "
     "--set platform.device.memory=10TB",
     "on tp communication. Try overlap.tp=true"},
    {"source/workloads/llama3-8b-fsdp.json --set parallel.dp=1 --set parallel.shard=1 --set "
     "global_batch=2 --set "
     "platform.device.memory=10TB",
     "Kernels run for "},
    {"source/workloads/llama3-8b-fsdp.json --set faults=[{\"rank\":5,\"slowdown\":2}]",
     "Work is uneven: rank 5 "},
};

START_TEST(test_first_finding_names_the_largest_loss)
{
    g_autoptr(cJSON) result = run_for_json("run %s", cases[_i].words);
    const cJSON *findings = json_at(result, "findings");
    ck_assert_int_le(cJSON_GetArraySize(findings), 2);
    assert_contains(findings->child->valuestring, cases[_i].first);
}
END_TEST

START_TEST(test_advice_knows_an_axis_that_the_first_stage_lacks)
{
    g_autoptr(Outcome) outcome =
        run_program("run source/workloads/mixtral-8x7b-h100.json --set model.layers=8 --set "
                    "model.dense_layers=4 --set parallel.pp=2 --set parallel.chunks=1 --set "
                    "moe.imbalance=1 --set platform.node_devices=2 --set platform.nics=1 --set "
                    "platform.device.memory=10TB --explain --json");
    assert_contains(outcome->out, "try a lower parallel.ep");
}
END_TEST

START_TEST(test_job_with_no_room_for_slack_is_called_tight)
{
    g_autoptr(cJSON) roomy = run_for_json("run " PIPELINE);
    g_autofree char *words = g_strdup_printf(
        PIPELINE " --set platform.device.runtime_memory=2GB --set platform.device.memory=%.0f",
        json_number(roomy, "memory.peak_bytes") + 2e9 + 1e6);
    g_autoptr(Outcome) run = run_program("run %s", words);
    assert_contains(run->out, "The job barely fits: tensors leave 1");
    g_autoptr(Outcome) memory = run_program("memory %s", words);
    assert_contains(memory->out, "2.00  backward, tight");
}
END_TEST

START_TEST(test_explaining_adds_to_the_answer_and_changes_nothing)
{
    g_autoptr(cJSON) plain = run_for_json("run " PIPELINE);
    g_autoptr(cJSON) explained = run_for_json("run " PIPELINE " --explain --no-fold");
    ck_assert(!cJSON_HasObjectItem(plain, "worth"));
    double step_s = json_number(plain, "step_s");
    assert_close(json_number(explained, "step_s"), step_s, 1e-6);

    double parts_s = 0;
    for (const cJSON *part = json_at(explained, "critical_path.parts")->child; part;
         part = part->next)
        parts_s += json_number(part, "time_s");
    assert_close(parts_s, step_s, 1e-6);
    double reached_s = 0;
    for (const cJSON *leg = json_at(explained, "critical_path.legs")->child; leg; leg = leg->next) {
        ck_assert_double_eq(json_number(leg, "start_s"), reached_s);
        reached_s = json_number(leg, "end_s");
    }
    assert_close(reached_s, step_s, 1e-6);
}
END_TEST

START_TEST(test_links_have_the_same_names_in_a_platform_file)
{
    cJSON_Delete(run_for_json("platform dgx-h100 --devices 8 -o node.xml"));
    g_autoptr(cJSON) built = run_for_json("run " PIPELINE " --explain");
    g_autoptr(cJSON) read = run_for_json("run " PIPELINE " --explain --platform node.xml");
    const cJSON *links[] = {json_at(built, "links")->child, json_at(read, "links")->child};
    ck_assert_str_eq(json_text(links[0], "kind"), "nvlink");
    ck_assert_str_eq(json_text(links[1], "kind"), "nvlink");
    assert_close(json_number(links[1], "busy_s"), json_number(links[0], "busy_s"), 1e-9);
}
END_TEST

START_TEST(test_report_of_16384_ranks_is_small_and_needs_no_other_file)
{
    g_autoptr(cJSON) result =
        run_for_json("run source/workloads/llama3-405b-h100.json --report r.html");
    ck_assert_double_eq(json_number(result, "devices"), 16384);
    g_autofree char *page = read_file("r.html");
    ck_assert_uint_lt(strlen(page), 1000000);
    ck_assert(!g_regex_match_simple("<link|src=|href=|@import|url\\(", page, 0, 0));
}
END_TEST

START_TEST(test_report_that_cannot_be_written_is_refused)
{
    g_autoptr(Outcome) outcome = run_program("run " PIPELINE " --report absent/r.html");
    ck_assert_int_eq(outcome->status, 2);
    assert_contains(outcome->err, "absent/r.html: cannot write there");
}
END_TEST

void add_finding_tests(TCase *tests)
{
    add_table_test(tests, test_first_finding_names_the_largest_loss, cases);
    tcase_add_test(tests, test_advice_knows_an_axis_that_the_first_stage_lacks);
    tcase_add_test(tests, test_job_with_no_room_for_slack_is_called_tight);
    tcase_add_test(tests, test_explaining_adds_to_the_answer_and_changes_nothing);
    tcase_add_test(tests, test_links_have_the_same_names_in_a_platform_file);
    tcase_add_test(tests, test_report_of_16384_ranks_is_small_and_needs_no_other_file);
    tcase_add_test(tests, test_report_that_cannot_be_written_is_refused);
}
