/* The sweep command. */
#include "input/formats/csv.h"
#include "search/result.h"
#include "search/variations.h"
#include "support.h"

#define JOB "{'model': 'gpt3-125m', 'seq': 256, 'global_batch': 16, 'parallel': {'dp': 2}}"
#define SWEEP "sweep job.json --vary micro_batch=1..3 --vary parallel.tp=1,2"

static const char *const lists[][2] = {
    {"k=1, b ,3", "1|b|3"},
    {"k=1..3,8", "1|2|3|8"},
    {"k=8..30:8", "8|16|24"},
    {"k=4..-4:-4", "4|0|-4"},
    {"k=0.1..0.3:0.1", "0.1|0.2|0.3"},
    {"k=1..1000:x10", "1|10|100|1000"},
    {"k=400..1600Gbps:x2", "400Gbps|800Gbps|1600Gbps"},
    {"k=1e15..2e15:1e15", "1000000000000000|2000000000000000"},
    {"k=[1,2],{\"a\":\"],\\\"\"},../x.xml", "[1,2]|{\"a\":\"],\\\"\"}|../x.xml"},
};

START_TEST(test_lists_and_ranges_expand)
{
    g_autoptr(GPtrArray) variations =
        sim_variations_parse((char *[]){(char *)lists[_i][0], NULL}, NULL);
    g_autoptr(GString) values = g_string_new("");
    for (guint point = 0; point < sim_variations_count_points(variations); point++)
        g_string_append_printf(values, "|%s", sim_variations_value(variations, 0, point));
    ck_assert_str_eq(values->str + 1, lists[_i][1]);
}
END_TEST

START_TEST(test_each_point_is_a_run_or_has_its_reason)
{
    write_json("job.json", JOB);
    g_autoptr(cJSON) answer = run_for_json(SWEEP);
    const cJSON *results = json_at(answer, "results");
    ck_assert_int_eq(cJSON_GetArraySize(results), 6);

    const cJSON *fourth = cJSON_GetArrayItem(results, 3);
    g_autoptr(cJSON) run = run_for_json("run job.json --set micro_batch=2 --set parallel.tp=2");
    assert_close(json_number(fourth, "step_s"), json_number(run, "step_s"), 1e-12);
    ck_assert_double_eq(json_number(fourth, "workload.parallel.tp"), 2);
    ck_assert_str_eq(json_text(fourth, "status"), "ok");
    ck_assert_str_eq(json_text(fourth->next, "status"), "invalid");
    assert_contains(json_text(fourth->next, "reason"), "not a multiple");
    ck_assert_double_eq(json_number(fourth->next, "workload.micro_batch"), 3);

    g_autoptr(Outcome) text = run_program("sweep job.json --vary platform.device.memory=1GB,80GB");
    assert_contains(text->out, "does not fit: over by");
}
END_TEST

START_TEST(test_memory_column_is_that_of_run)
{
    write_json("job.json", JOB);
    g_autoptr(cJSON) run = run_for_json("run job.json");
    g_autoptr(Outcome) text = run_program("sweep job.json --set platform.device.memory=50GB --vary "
                                          "platform.device.runtime_memory=%.0f,%.0f",
                                          40e9 - json_number(run, "memory.reserved_bytes"),
                                          50e9 - json_number(run, "memory.peak_bytes"));
    assert_contains(text->out, "  40 GB\n");
    assert_contains(text->out, "tight 50 GB\n");
}
END_TEST

START_TEST(test_cells_stay_text)
{
    write_json("job.json", JOB);
    g_autoptr(Outcome) outcome =
        run_program("sweep job.json --vary framework=fsdp2,=1+2,@a\"b\" --vary "
                    "sharding_comm_buffer_size_MB=-1 --csv - --report out.html");
    const char *const expected[] = {"fsdp2", "'=1+2", "'@a\"b\""};
    g_autoptr(SimCsv) csv =
        sim_csv_open(outcome->out, "out", "framework", (const char *[]){NULL}, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(expected); i++) {
        g_autoptr(GPtrArray) cells = sim_csv_read_row(csv, NULL);
        ck_assert_int_eq(cells->len, 17);
        ck_assert_str_eq(cells->pdata[0], expected[i]);
        ck_assert_str_eq(cells->pdata[1], "-1");
    }
    ck_assert(!sim_csv_has_row(csv));
    g_autofree char *page = read_file("out.html");
    assert_contains(page, "fsdp2");
}
END_TEST

START_TEST(test_parts_merge_and_a_cut_line_is_simulated_again)
{
    write_json("job.json", JOB);
    g_autoptr(cJSON) whole = run_for_json(SWEEP);
    for (guint part = 1; part <= 2; part++) {
        g_autoptr(cJSON) answer = run_for_json(SWEEP " --keep parts --part %u/2", part);
        ck_assert_int_eq(cJSON_GetArraySize(json_at(answer, "results")), 3);
    }
    g_autofree char *lines = read_file("parts/part-2-of-2.sweep.jsonl");
    write_file("parts/part-2-of-2.sweep.jsonl", "%.*s", (int)strlen(lines) - 20, lines);

    for (guint n_kept = 5; n_kept <= 6; n_kept++) {
        g_autoptr(cJSON) merged = run_for_json(SWEEP " --keep parts");
        ck_assert_double_eq(json_number(merged, "kept"), n_kept);
        ck_assert(cJSON_Compare(json_at(merged, "results"), json_at(whole, "results"), TRUE));
    }
    write_json("job.json", "{'model': 'gpt3-125m', 'seq': 512, 'global_batch': 16}");
    g_autoptr(Outcome) stale = run_program(SWEEP " --keep parts");
    assert_contains(stale->err, "has results for other files");
    ck_assert_int_eq(stale->status, 2);
}
END_TEST

START_TEST(test_sweep_needs_one_valid_point_in_some_part)
{
    write_json("job.json", JOB);
    g_autoptr(Outcome) none = run_program("sweep job.json --vary micro_batch=3,5 --csv none.csv");
    ck_assert_int_eq(none->status, 2);
    assert_contains(none->out, "invalid");
    ck_assert(!g_file_test("none.csv", G_FILE_TEST_EXISTS));
    g_autoptr(Outcome) part = run_program("sweep job.json --vary micro_batch=3,5 --part 1/2");
    ck_assert_int_eq(part->status, 2);
    cJSON_Delete(run_for_json("sweep job.json --vary micro_batch=3,2 --part 1/2"));
}
END_TEST

/* A table of 4 GB fits whole on the larger devices only. */
START_TEST(test_row_says_that_the_planner_chose_another_plan)
{
    write_json(
        "dlrm.json",
        "{'model': {'kind': 'dlrm', 'dense_features': 4, 'bottom_mlp': [128], 'top_mlp': [1],"
        "'tables': [{'name': 't', 'rows': 8e6, 'dim': 128, 'count': 4}]}, 'global_batch': 64,"
        "'parallel.dp': 8}");
    g_autoptr(cJSON) answer =
        run_for_json("sweep dlrm.json --vary platform.device.memory=80GB,81GB,4GB");
    const cJSON *second = json_at(answer, "results")->child->next;
    ck_assert_ptr_null(sim_json_member(second, "reason"));
    assert_contains(json_text(second->next, "reason"), "the planner chose another plan");
}
END_TEST

static void stop_after_two(guint n_done, guint n_points G_GNUC_UNUSED,
                           const char *noun G_GNUC_UNUSED, gpointer is_stopped)
{
    *(volatile sig_atomic_t *)is_stopped = n_done >= 2;
}

START_TEST(test_an_interrupted_sweep_keeps_what_it_has)
{
    write_json("job.json", JOB);
    SimSources sources = {.files = (char *[]){"job.json", NULL}};
    sig_atomic_t is_stopped = 0;
    SimSweepOptions options = {
        .variations = (char *[]){"micro_batch=1..3", "parallel.tp=1,2", NULL},
        .keep_folder = "interrupted",
        .workers = {1, stop_after_two, &is_stopped},
        .stops = &is_stopped,
    };
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) stopped = sim_sweep_result(&sources, &options, &error);
    assert_contains(error->message, "interrupted after 2 of 6 points");

    g_autoptr(cJSON) resumed = run_for_json(SWEEP " --keep interrupted");
    ck_assert_double_eq(json_number(resumed, "kept"), 2);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(resumed, "results")), 6);
}
END_TEST

static const char *const refusals[][2] = {
    {"", "nothing is varied"},
    {"--vary seq", "expected KEY=A,B,C"},
    {"--vary seq=1,,2", "a value is empty"},
    {"--vary seq=1 --vary seq=2", "varied twice"},
    {"--vary seq=8..1", "never gets to its end"},
    {"--vary seq=1..8:x1", "never gets to its end"},
    {"--vary seq=1..8:0", "never gets to its end"},
    {"--vary seq=1..x", "is not a range"},
    {"--vary seq=1GB..2TB", "mixes units"},
    {"--vary seq=1..1e300", "over 100,000 points"},
    {"--vary seq=1..1000 --vary micro_batch=1..1000", "over 100,000 points"},
    {"--vary sek=1,2", "--vary: sek: unknown key; did you mean seq"},
    {"--vary seq=1,2 absent.json", "absent.json"},
    {"--vary seq=1,2 --part 3/2", "--part"},
    {"--vary seq=1,2 --keep job.json", "--keep"},
    {"--vary seq=1,2 --csv absent/out.csv", "cannot write"},
};

START_TEST(test_bad_input_is_refused)
{
    write_json("job.json", JOB);
    g_autoptr(Outcome) outcome = run_program("sweep job.json %s", refusals[_i][0]);
    assert_contains(outcome->err, refusals[_i][1]);
    ck_assert_int_eq(outcome->status, 2);
}
END_TEST

void add_sweep_tests(TCase *tests)
{
    add_table_test(tests, test_lists_and_ranges_expand, lists);
    tcase_add_test(tests, test_each_point_is_a_run_or_has_its_reason);
    tcase_add_test(tests, test_memory_column_is_that_of_run);
    tcase_add_test(tests, test_cells_stay_text);
    tcase_add_test(tests, test_parts_merge_and_a_cut_line_is_simulated_again);
    tcase_add_test(tests, test_sweep_needs_one_valid_point_in_some_part);
    tcase_add_test(tests, test_row_says_that_the_planner_chose_another_plan);
    tcase_add_test(tests, test_an_interrupted_sweep_keeps_what_it_has);
    add_table_test(tests, test_bad_input_is_refused, refusals);
}
