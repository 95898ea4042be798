/* Reports, opened in headless Chromium. */
#include <stdio.h>

#include "support.h"

enum { EXIT_SKIPPED = 77, BROWSER_LIMIT_S = 180 };

#define PIPELINE "source/workloads/small-pipeline.json"
#define MARKUP "</script><img/src=x/onerror=window.injected=1><!--<u>&amp;"

static char *browser;

/* What tests/browser_probe.js sees in page.html. The page must have drawn without an error. */
static cJSON *open_page(void)
{
    g_autofree char *page = read_file("page.html");
    g_autofree char *probe = read_file("source/tests/browser_probe.js");
    write_file("probed.html", "%s<script>%s</script>", page, probe);
    g_autofree char *path = g_canonicalize_filename("probed.html", NULL);
    g_autofree char *address = g_filename_to_uri(path, NULL, NULL);
    /* Chromium's sandbox refuses to run as root, and in most containers. No name resolves. */
    const char *argv[] = {browser,
                          "--headless",
                          "--no-sandbox",
                          "--disable-gpu",
                          "--disable-dev-shm-usage",
                          "--disable-background-networking",
                          "--host-resolver-rules=MAP * ~NOTFOUND",
                          "--window-size=1320,900",
                          "--virtual-time-budget=20000",
                          "--dump-dom",
                          address,
                          NULL};
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    g_autoptr(GError) error = NULL;
    g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &out, &err, NULL, &error);
    assert_no_error(error);

    const char *start = g_strrstr(out, "<pre id=\"probe\">");
    ck_assert_msg(start != NULL, "the page did not finish: %.900s", err);
    start = strchr(start, '>') + 1;
    g_autofree char *text = g_uri_unescape_segment(start, strchr(start, '<'), NULL);
    cJSON *seen = cJSON_Parse(text);
    ck_assert_msg(json_at(seen, "errors")->child == NULL && cJSON_IsTrue(json_at(seen, "drawn")),
                  "%.900s", text);
    ck_assert_double_gt(json_number(seen, "coloured_pixels"), 500);
    assert_close(json_number(seen, "zoom"), 4, 1e-6);
    ck_assert_ptr_null(strstr(json_text(seen, "text"), "NaN"));
    ck_assert_ptr_null(strstr(json_text(seen, "text"), "undefined"));
    return seen;
}

static double count_operations(const char *trace_path)
{
    g_autofree char *text = read_file(trace_path);
    g_auto(GStrv) pieces = g_strsplit(text, "\"what\":", -1);
    return g_strv_length(pieces) - 1;
}

START_TEST(test_page_has_every_operation_of_the_trace)
{
    g_autoptr(cJSON) result = run_for_json("run " PIPELINE " --report page.html --trace a.json");
    g_autoptr(cJSON) seen = open_page();
    ck_assert_double_eq(json_number(seen, "slices"), count_operations("a.json"));
    assert_contains(json_text(seen, "tip"), "forward");
    assert_contains(json_text(seen, "tip"), "micro-batch 0");
    assert_contains(json_text(seen, "text"), json_at(result, "findings")->child->valuestring);
}
END_TEST

static const char *const examples[] = {
    "llama3-405b-h100", "dlrm-2d-h100", "sdxl-balanced", "llama2-13b-zero-offload", "mesh-einsums",
};

START_TEST(test_page_of_every_kind_ends_at_the_step_and_reaches_the_peak)
{
    g_autoptr(cJSON) result =
        run_for_json("run source/workloads/%s.json --report page.html", examples[_i]);
    g_autoptr(cJSON) seen = open_page();
    double peak_bytes = 0;
    for (const cJSON *stage = json_at(result, "memory.stages")->child; stage; stage = stage->next)
        peak_bytes = MAX(peak_bytes, json_number(stage, "peak_bytes"));
    assert_close(json_number(seen, "end_s"), json_number(result, "step_s"), 1e-5);
    assert_close(json_number(seen, "peak_bytes"), peak_bytes, 1e-4);
}
END_TEST

START_TEST(test_comparison_has_the_first_above_the_second)
{
    cJSON_Delete(run_for_json("run " PIPELINE " --trace a.json"));
    cJSON_Delete(run_for_json("run " PIPELINE " --trace b.json --platform dgx-a100-80gb"));
    g_autoptr(cJSON) result = run_for_json("compare a.json b.json --report page.html");
    g_autoptr(cJSON) seen = open_page();
    assert_contains(json_text(seen, "rows"), "rank 0 first, rank 0 second, rank 2 first");
    ck_assert_double_eq(json_number(seen, "slices"), 2 * count_operations("a.json"));
    assert_close(json_number(seen, "end_s"), json_number(result, "step.second_s"), 1e-5);
}
END_TEST

static void write_profile(void)
{
    write_json("real.json",
               "{'schemaVersion': 1, 'deviceProperties': [{'id': 0, 'name': '" MARKUP "'}],"
               " 'traceEvents': [{'ph': 'X', 'cat': 'kernel', 'name': '" MARKUP "', 'pid': 0,"
               " 'tid': 7, 'ts': 100, 'dur': 900, 'args': {'stream': 7, 'correlation': 1}}]}");
}

START_TEST(test_names_in_a_workload_stay_text)
{
    const char *name = "<img src=x onerror=window.injected=1><u>&amp;";
    g_autofree char *shape = read_file("source/workloads/models/gpt3-125m.json");
    write_file(name, "%s", shape);
    write_json("job.json", "{'model': '%s', 'seq': 512}", name);
    cJSON_Delete(run_for_json("run " PIPELINE " job.json --report page.html"));
    g_autoptr(cJSON) seen = open_page();
    ck_assert_double_eq(json_number(seen, "injected"), 0);
    assert_contains(json_text(seen, "text"), "<u>&amp; on 8 devices");
}
END_TEST

START_TEST(test_names_in_a_profile_stay_text)
{
    write_profile();
    cJSON_Delete(run_for_json("run real.json --report page.html --trace a.json"));
    if (_i == 1)
        cJSON_Delete(run_for_json("compare real.json a.json --report page.html"));
    g_autoptr(cJSON) seen = open_page();
    ck_assert_double_eq(json_number(seen, "injected"), 0);
    assert_contains(json_text(seen, "tip"), MARKUP);
    if (_i == 1)
        ck_assert_str_eq(json_text(seen, "rows"), "rank 0 simulated, rank 0 measured");
}
END_TEST

static void add_browser_tests(TCase *tests)
{
    tcase_set_timeout(tests, BROWSER_LIMIT_S);
    tcase_add_test(tests, test_page_has_every_operation_of_the_trace);
    add_table_test(tests, test_page_of_every_kind_ends_at_the_step_and_reaches_the_peak, examples);
    tcase_add_test(tests, test_comparison_has_the_first_above_the_second);
    tcase_add_test(tests, test_names_in_a_workload_stay_text);
    tcase_add_loop_test(tests, test_names_in_a_profile_stay_text, 0, 2);
}

int main(void)
{
    browser = g_find_program_in_path("chromium");
    if (browser != NULL)
        return run_suites((TestSuite[]){{"browser", add_browser_tests}, {0}});
    puts("Skipped: chromium is absent (on Debian, apt install chromium).");
    return EXIT_SKIPPED;
}
