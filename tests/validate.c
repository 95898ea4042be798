/* validate, on a job whose step is its FLOPs over a device's rate. */
#include "support.h"

/* A token costs 24 h^2 + 4 s h FLOPs in a layer, and 2 h V in the head; the backward pass costs
 * twice as much. Here h = s = V = 128, and the device does 10^9 FLOP/s. */
static const double step_s = 3 * 128 * (24 + 4 + 2) * 128.0 * 128 / 1e9;

#define SHAPE "{'layers': 1, 'hidden': 128, 'heads': 1, 'ffn': 512, 'vocab': 128}"
#define TOY_OPTIONS "--platform toy.xml --set kernels.attention=unfused --set habits.launch_time=0"

typedef struct {
    const char *source, *more_keys;
    double step_ratio; /* measured, over step_s; 0 for a run out of memory */
} ToyRun;

static void write_platform(void)
{
    write_json("toy.xml", "<?xml version='1.0'?>\n"
                          "<!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>\n"
                          "<platform version='4.1'><zone id='z' routing='Full'>"
                          "<host id='h' speed='1Gf'><prop id='memory' value='80GB'/></host>"
                          "</zone></platform>");
}

static void write_runs(const char *path, const ToyRun *runs)
{
    g_autoptr(GString) text = g_string_new("");
    for (const ToyRun *run = runs; run->source != NULL; run++) {
        g_string_append_printf(text,
                               "{'id': 'r%td', 'source': '%s', 'workload': {'model': " SHAPE
                               ", 'seq': 128, 'global_batch': 1%s}, 'measured': ",
                               run - runs, run->source, run->more_keys);
        if (run->step_ratio > 0)
            g_string_append_printf(text, "{'step_s': %.17g}}\n", run->step_ratio * step_s);
        else
            g_string_append(text, "{'fits': false}}\r\n\n");
    }
    write_json(path, "%s", text->str);
    write_platform();
}

static const cJSON *result_at(const cJSON *root, int index)
{
    return cJSON_GetArrayItem(json_at(root, "results"), index);
}

/* Errors of +25%, -20% and -50% in one source, and +10% in the other. */
static const ToyRun two_sources[] = {
    {"a", "", 0.8}, {"a", "", 1.25}, {"a", "", 2}, {"b", "", 1 / 1.1}, {0}};

START_TEST(test_sources_weigh_the_same)
{
    write_runs("runs.jsonl", two_sources);
    g_autoptr(cJSON) root = run_for_json("validate runs.jsonl --worst 2 -j %d " TOY_OPTIONS, _i);
    assert_close(json_number(result_at(root, 3), "predicted.step_s"), step_s, 1e-6);
    assert_close(json_number(result_at(root, 3), "predicted.breakdown.compute_s"), step_s, 1e-6);
    assert_close(json_number(result_at(root, 1), "error"), -0.2, 1e-5);
    assert_close(json_number(root, "by_source.a.mean"), 0.95 / 3, 1e-5);
    assert_close(json_number(root, "by_source.a.median"), 0.25, 1e-5);
    assert_close(json_number(root, "by_source.a.bias"), -0.15, 1e-5);
    assert_close(json_number(root, "by_source.a.max"), 0.5, 1e-5);
    assert_close(json_number(root, "step_error"), (0.95 / 3 + 0.1) / 2, 1e-5);
    ck_assert(cJSON_IsNull(json_at(root, "memory_error")) && cJSON_IsNull(json_at(root, "regret")));
    g_autoptr(cJSON) worst = cJSON_Parse("[\"r2\", \"r0\"]");
    ck_assert(cJSON_Compare(json_at(root, "worst"), worst, TRUE));
}
END_TEST

START_TEST(test_files_add_up_and_a_source_is_picked)
{
    write_runs("runs.jsonl", two_sources);
    g_autoptr(Outcome) outcome =
        run_program("validate runs.jsonl runs.jsonl --source b " TOY_OPTIONS);
    assert_contains(outcome->out, "2 runs, 0 refused");
    assert_contains(outcome->out, "Step error   10.0%");
    ck_assert_str_eq(outcome->err, ""); /* no progress bar in a pipe */
}
END_TEST

START_TEST(test_refused_run_is_a_row_and_an_error_of_one)
{
    write_runs("runs.jsonl", (ToyRun[]){{"a", "", 1.25}, {"a", ", 'micro_bach': 1", 1}, {0}});
    g_autoptr(cJSON) root = run_for_json("validate runs.jsonl " TOY_OPTIONS);
    ck_assert_double_eq(json_number(root, "refused"), 1);
    assert_close(json_number(root, "step_error"), (0.2 + 1) / 2, 1e-5);
    assert_close(json_number(root, "by_source.a.bias"), -0.2, 1e-5);
    assert_close(json_number(root, "fits_right"), 0.5, 1e-9);
    assert_contains(json_text(result_at(root, 1), "refusal"), "runs.jsonl:2: micro_bach");
    g_autoptr(Outcome) outcome = run_program("validate runs.jsonl " TOY_OPTIONS);
    assert_contains(outcome->out, "r1: runs.jsonl:2: micro_bach");
}
END_TEST

START_TEST(test_fits_and_out_of_memory_are_counted_apart)
{
    const char *small = ", 'platform': {'device': {'memory': '1MB'}}";
    write_runs(
        "runs.jsonl",
        (ToyRun[]){
            {"a", "", 1}, {"a", small, 1}, {"a", "", 0}, {"a", small, 0}, {"a", small, 0}, {0}});
    g_autoptr(cJSON) root = run_for_json("validate runs.jsonl " TOY_OPTIONS);
    assert_close(json_number(root, "fits_right"), 1 / 2.0, 1e-9);
    assert_close(json_number(root, "oom_right"), 2 / 3.0, 1e-9);
    ck_assert_double_eq(json_number(root, "counts.oom_right"), 3);
    ck_assert_double_eq(json_number(root, "refused"), 0);
    ck_assert_double_eq(json_number(root, "by_source.a.timed"), 2);
}
END_TEST

/* Recomputation can only add time. Of the ten pairs, 1 and 1.04 are too close to count. Of the
 * others, the two with 1.2 before a slower run are in order; ties are not. */
START_TEST(test_layouts_of_one_job_are_ranked)
{
    const char *full = ", 'recompute': 'full'";
    ToyRun runs[] = {{"a", full, 1}, {"a", full, 1.04}, {"a", "", 1.2},
                     {"a", full, 2}, {"a", full, 3},    {0}};
    write_runs("runs.jsonl", runs);
    g_autoptr(cJSON) root = run_for_json("validate runs.jsonl " TOY_OPTIONS);
    assert_close(json_number(root, "pairs_ordered"), 2 / 9.0, 1e-9);
    assert_close(json_number(root, "regret"), 0.2, 1e-9);

    runs[4].source = "b"; /* four runs are no job */
    write_runs("runs.jsonl", runs);
    g_autoptr(cJSON) split = run_for_json("validate runs.jsonl " TOY_OPTIONS);
    ck_assert(cJSON_IsNull(json_at(split, "pairs_ordered")));
}
END_TEST

START_TEST(test_memory_errors_are_against_what_run_gives)
{
    g_autoptr(cJSON) run =
        run_for_json("run --set model=llama3-8b --set seq=128 --set global_batch=1 --no-remedies");
    double peak_bytes = json_number(run, "memory.peak_bytes");
    write_file("runs.csv",
               "source,model,seq,global_batch,measured.peak_bytes,measured.reserved_bytes\n"
               "a,llama3-8b,128,1,%.17g,%.17g\nb,llama3-8b,128,1,%.17g,\n",
               peak_bytes / 1.1, json_number(run, "memory.reserved_bytes") / 0.7, peak_bytes / 1.4);
    g_autoptr(cJSON) root = run_for_json("validate runs.csv");
    assert_close(json_number(root, "memory_error"), ((0.1 + 0.3) / 2 + 0.4) / 2, 1e-9);
    assert_close(json_number(root, "peak_error"), (0.1 + 0.4) / 2, 1e-9);
    ck_assert(cJSON_Compare(json_at(result_at(root, 0), "predicted"), run, TRUE));
}
END_TEST

#define QUOTED_SHAPE                                                                               \
    "'{''layers'': 1, ''hidden'': 128, ''heads'': 1,\n''ffn'': 512, ''vocab'': 128}'"

static const struct {
    const char *text, *id;
} tables[] = {
    {"id,model,seq,global_batch,measured.step_s\n 'a, ''b''' ," QUOTED_SHAPE ",128,1,0.5",
     "a, \"b\""},
    {"\xef\xbb\xbfid;model;seq;global_batch;measured.step_s;measured.fits;\r\n"
     ";;;;;;\r\n007;" QUOTED_SHAPE ";128;1;0,5;TRUE;\r\n",
     "007"},
    {"\nmodel\tworkload.seq\tglobal_batch\tparallel.dp\tmeasured.step_s\r" QUOTED_SHAPE
     "\t128\t1\t\t500 ms\r",
     "mine.csv:3"},
    {"model.layers,model,model.hidden,model.heads,model.ffn,model.vocab,seq,global_batch,"
     "measured.step_s\n1,label,128,1,512,128,128,1,0.5\n",
     "mine.csv:2"},
};

START_TEST(test_table_is_read_as_spreadsheets_write_it)
{
    write_platform();
    write_json("mine.csv", "%s", tables[_i].text);
    g_autoptr(cJSON) root = run_for_json("validate mine.csv " TOY_OPTIONS);
    ck_assert_double_eq(json_number(root, "runs"), 1);
    ck_assert_str_eq(json_text(result_at(root, 0), "id"), tables[_i].id);
    assert_close(json_number(root, "by_source.mine.bias"), step_s / 0.5 - 1, 1e-5);
}
END_TEST

START_TEST(test_table_may_have_other_columns_and_a_total)
{
    write_platform();
    write_json("kept.csv", "%s",
               "id,Date,user,model,seq,global_batch,lr,measured.step_s\n"
               "total,2025-01-01,ann," QUOTED_SHAPE ",128,1,'0,1',0.500\n"
               "Total:,,,,128,1,,0.5\n,,,Average,,,,0.5\n");
    g_autoptr(cJSON) root = run_for_json("validate kept.csv " TOY_OPTIONS);
    ck_assert_double_eq(json_number(root, "runs"), 1);
    assert_close(json_number(root, "by_source.kept.bias"), step_s / 0.5 - 1, 1e-5);
    g_autofree char *remarks = sim_json_print(root);
    assert_contains(remarks, "the column \\\"date\\\" is no key");
    assert_contains(remarks, "the row \\\"Total:\\\" is no run");
}
END_TEST

#define GOOD_LINE                                                                                  \
    "{'workload': {'model': " SHAPE ", 'seq': 8, 'global_batch': 1}, 'measured': {'step_s': 1}}\n"

static const struct {
    const char *text, *options, *message;
} mistakes[] = {
    {"", "", "bad: has no runs"},
    {"seq,measured.step_s\n", "", "bad: has no runs"},
    {GOOD_LINE "\n{'id': }", "", "bad:3:8: not valid JSON"},
    {GOOD_LINE "[]", "", "bad:2: expected a JSON object"},
    {GOOD_LINE "{'measured': {'step_s': 1}}", "", "bad:2: workload: missing"},
    {"{'workload': {}}", "", "bad:1: measured: missing"},
    {"{'workload': {}, 'sorce': 'a'}", "", "did you mean source?"},
    {"{'workload': {}, 'id': [], 'measured': {'fits': true}}", "", "bad:1: id: not a name"},
    {"{'workload': {}, 'measured': {'step_s': 0}}", "", "bad:1: measured.step_s: 0 is not valid"},
    {"seq,measured.steps\n1,1", "", "did you mean measured.step_s?"},
    {"sek,measured.step_s\n1,1\n2,2", "", "bad:2: sek: unknown key"},
    {"recomptue,measured.step_s\nfull,1", "", "did you mean recompute?"},
    {"tp,measured.step_s\n2,1", "", "did you mean parallel.tp?"},
    {"paralel.x,measured.step_s\n2,1", "", "unknown key"},
    {"seq,step_s\n1,1", "", "bad:1: no column such as measured.step_s"},
    {"seq,seq,measured.step_s\n", "", "bad:1: seq: given twice"},
    {"id,measured.step_s\n'a\nb',1\nc,1,5", "", "bad:4: 3 cells under 2 columns"},
    {"id,measured.step_s\n'a,1\n", "", "bad:2: a quote is never closed"},
    {"id,measured.step_s\n'a'b,1\n", "", "bad:2: text follows a closing quote"},
    {",measured.step_s\n1,1\n", "", "bad:2: column 1 has no key"},
    {"recompute,recompute.every,measured.step_s\nfull,2,1", "", "would replace recompute"},
    {GOOD_LINE, "--source c", "no run is from \"c\""},
    {GOOD_LINE, "--jobs 0", "--jobs"},
    {GOOD_LINE, "--worst -1", "--worst"},
    {GOOD_LINE, "--set sq=1", "--set: sq"},
    {GOOD_LINE, "--platform nothing", "nothing"},
    {GOOD_LINE, "absent.csv", "absent.csv: No such file"},
};

START_TEST(test_bad_input_is_named)
{
    write_json("bad", "%s", mistakes[_i].text);
    g_autofree char *words = g_strconcat("validate bad ", mistakes[_i].options, NULL);
    g_autoptr(Outcome) outcome = run_program("%s", g_strstrip(words));
    assert_contains(outcome->err, mistakes[_i].message);
    ck_assert_int_eq(outcome->status, 2);
}
END_TEST

void add_validate_tests(TCase *tests)
{
    tcase_add_loop_test(tests, test_sources_weigh_the_same, 1, 4);
    tcase_add_test(tests, test_files_add_up_and_a_source_is_picked);
    tcase_add_test(tests, test_refused_run_is_a_row_and_an_error_of_one);
    tcase_add_test(tests, test_fits_and_out_of_memory_are_counted_apart);
    tcase_add_test(tests, test_layouts_of_one_job_are_ranked);
    tcase_add_test(tests, test_memory_errors_are_against_what_run_gives);
    add_table_test(tests, test_table_is_read_as_spreadsheets_write_it, tables);
    tcase_add_test(tests, test_table_may_have_other_columns_and_a_total);
    add_table_test(tests, test_bad_input_is_named, mistakes);
}
