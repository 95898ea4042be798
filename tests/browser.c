/* Reports, opened in headless Chromium. */
#include <stdio.h>

#include "support.h"

enum { EXIT_SKIPPED = 77, BROWSER_LIMIT_S = 180 };

#define PIPELINE "source/workloads/small-pipeline.json"
#define MARKUP "</script><img/src=x/onerror=window.injected=1><!--<u>&amp;"

static char *browser;

/* Chromium's options for it. */
typedef struct {
    const char *size, *theme;
} Window;

static const Window desk = {"--window-size=1320,900", "--blink-settings=preferredColorScheme=1"};
static const Window dark_and_narrow = {"--window-size=500,900",
                                       "--blink-settings=preferredColorScheme=0"};

/* What tests/browser_probe.js sees in page.html. The page must have drawn without an error. */
static cJSON *open_page_in(const Window *window)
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
                          window->size,
                          window->theme,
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

static cJSON *open_page(void)
{
    return open_page_in(&desk);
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
    ck_assert_double_eq(json_number(seen, "machine.places"), json_number(result, "devices"));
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

/* Ranks count tp 8 fastest, then dp 128, then pp 16. A pod has 32 nodes of 8. */
START_TEST(test_each_of_16384_devices_has_a_square_and_shows_its_groups)
{
    cJSON_Delete(run_for_json("run source/workloads/llama3-405b-h100.json --report page.html"));
    g_autoptr(cJSON) seen = open_page_in(_i == 0 ? &desk : &dark_and_narrow);
    ck_assert_int_eq(cJSON_IsTrue(json_at(seen, "is_dark")), _i == 1);
    const cJSON *machine = json_at(seen, "machine");
    ck_assert_double_eq(json_number(machine, "places"), 16384);
    ck_assert_double_ge(json_number(machine, "cell"), 3);
    ck_assert_double_lt(json_number(machine, "height"), 900);
    ck_assert(cJSON_IsTrue(json_at(machine, "fits")));
    ck_assert_str_eq(json_text(machine, "axes.tp.tip"),
                     "Rank 16383; node 2047, pod 63; its tp group: ranks 16376 to 16383");
    assert_contains(json_text(machine, "axes.dp.tip"), "ranks 15367, 15375, 15383, … 16383");
    assert_contains(json_text(machine, "axes.pp.tip"), "chain: ranks 1023, 2047, 3071, … 16383");
    assert_contains(json_text(seen, "text"), "folded, as ");
}
END_TEST

START_TEST(test_chosen_group_stands_out_and_ecmp_has_its_spread)
{
    cJSON_Delete(run_for_json("run " PIPELINE " --set parallel.dp=8 --set platform.routing=ecmp "
                              "--set platform.seeds=3 --set platform.nodes_per_leaf=2 "
                              "--set platform.sites=2 --report page.html"));
    g_autoptr(cJSON) seen = open_page();
    ck_assert_double_eq(json_number(seen, "machine.axes.tp.marked"), 2);
    ck_assert_double_eq(json_number(seen, "machine.axes.dp.marked"), 8);
    ck_assert_double_eq(json_number(seen, "machine.axes.pp.marked"), 4);
    assert_contains(json_text(seen, "machine.axes.pp.tip"), "node 7, pod 3, site 1");
    assert_contains(json_text(seen, "text"), "at the median of 3 seeds");
    assert_contains(json_text(seen, "text"), "links between sites");
}
END_TEST

START_TEST(test_slices_are_drawn_as_their_grids)
{
    cJSON_Delete(run_for_json("run source/workloads/mesh-llama3-70b.json --report page.html"));
    g_autoptr(cJSON) seen = open_page();
    ck_assert_double_eq(json_number(seen, "machine.places"), 512);
    assert_contains(json_text(seen, "machine.axes.data.tip"), "chip (3, 7, 7)");
    ck_assert_double_eq(json_number(seen, "machine.axes.fsdp.marked"), 64);
}
END_TEST

START_TEST(test_names_in_a_platform_stay_text)
{
    g_autofree char *name = g_markup_escape_text("<u>x</u><img>", -1);
    g_autofree char *file = read_file("source/platforms/dgx-h100-8.xml");
    g_autoptr(GString) text = g_string_new(file);
    g_autofree char *quoted = g_strconcat("\"", name, NULL);
    ck_assert_uint_gt(g_string_replace(text, "\"gpu", quoted, 0), 0);
    g_autofree char *link = g_strconcat(quoted, "wire", NULL);
    ck_assert_uint_gt(g_string_replace(text, "\"nvlink", link, 0), 0);
    write_file("odd.xml", "%s", text->str);
    cJSON_Delete(
        run_for_json("run " PIPELINE " --platform odd.xml --engine simgrid --report page.html"));
    g_autoptr(cJSON) seen = open_page();
    ck_assert_double_eq(json_number(seen, "injected"), 0);
    assert_contains(json_text(seen, "machine.axes.tp.tip"), "host <u>x</u><img>7");
    assert_contains(json_text(seen, "text"), "Traffic crosses <u>x</u><img>wire.");
    assert_contains(json_text(seen, "text"), "SimGrid, as 8 actors");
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
    tcase_add_loop_test(tests, test_each_of_16384_devices_has_a_square_and_shows_its_groups, 0, 2);
    tcase_add_test(tests, test_chosen_group_stands_out_and_ecmp_has_its_spread);
    tcase_add_test(tests, test_slices_are_drawn_as_their_grids);
    tcase_add_test(tests, test_names_in_a_platform_stay_text);
}

int main(void)
{
    browser = g_find_program_in_path("chromium");
    if (browser != NULL)
        return run_suites((TestSuite[]){{"browser", add_browser_tests}, {0}});
    puts("Skipped: chromium is absent (on Debian, apt install chromium).");
    return EXIT_SKIPPED;
}
