/* Accuracy on the published runs, against what analysis/accuracy.py last recorded. */
#include <glob.h>

#include "core/io/catalogue.h"
#include "core/io/json_reader.h"
#include "support.h"

#define REFRESH "run analysis/accuracy.py and build again"

enum { HANG_LIMIT_S = 900 };

static cJSON *validate_published_runs(void)
{
    glob_t files;
    ck_assert_int_eq(glob("source/traces/runs/*.jsonl", 0, NULL, &files), 0);
    g_autofree char *words = g_strjoinv(" ", files.gl_pathv);
    globfree(&files);
    return run_for_json("validate %s", words);
}

/* @sign is 1 for upper limits and -1 for lower ones. */
static void check_limits(const cJSON *report, const cJSON *limits, int sign, GString *faults)
{
    for (const cJSON *limit = limits->child; limit != NULL; limit = limit->next) {
        double value = json_number(report, limit->string);
        if (sign < 0 && limit->valuedouble <= 0)
            g_string_append_printf(faults, "\nthe limit of %s cannot be missed", limit->string);
        if (sign * (value - limit->valuedouble) > 0)
            g_string_append_printf(faults, "\n%s is %.4f, past its limit of %.4f", limit->string,
                                   value, limit->valuedouble);
    }
}

static gboolean are_similar(const cJSON *a, const cJSON *b)
{
    return cJSON_Compare(json_at(a, "machine"), json_at(b, "machine"), TRUE) &&
           cJSON_Compare(json_at(a, "framework"), json_at(b, "framework"), TRUE) &&
           cJSON_Compare(json_at(a, "features"), json_at(b, "features"), TRUE);
}

/* The figures of @group as they are now. */
static cJSON *measure_group(const cJSON *report, const cJSON *group)
{
    double n_runs = 0;
    double sum = 0;
    double least = INFINITY;
    double most = -INFINITY;
    for (const cJSON *run = json_at(report, "results")->child; run != NULL; run = run->next) {
        const cJSON *job = sim_json_member(json_at(run, "predicted"), "accuracy");
        double error = cJSON_GetNumberValue(json_at(run, "error"));
        if (job == NULL || isnan(error) || !are_similar(job, group))
            continue;
        n_runs++;
        sum += fabs(error);
        least = fmin(least, error);
        most = fmax(most, error);
    }
    cJSON *now = cJSON_CreateObject();
    cJSON_AddNumberToObject(now, "runs", n_runs);
    cJSON_AddNumberToObject(now, "mean_abs_error", sum / fmax(n_runs, 1));
    cJSON_AddNumberToObject(now, "least_error", least);
    cJSON_AddNumberToObject(now, "most_error", most);
    return now;
}

static gboolean is_distributed(const cJSON *report, const cJSON *group)
{
    for (const cJSON *name = json_at(group, "sources")->child; name != NULL; name = name->next) {
        if (sim_json_member(json_at(report, "by_source"), name->valuestring) == NULL)
            return FALSE;
    }
    return TRUE;
}

static gboolean is_fresh(const cJSON *group, const cJSON *now, const cJSON *slacks)
{
    for (const cJSON *slack = slacks->child; slack != NULL; slack = slack->next) {
        if (fabs(json_number(now, slack->string) - json_number(group, slack->string)) >
            slack->valuedouble)
            return FALSE;
    }
    return json_number(now, "runs") == json_number(group, "runs");
}

static void check_table(const cJSON *report, const cJSON *slacks, GString *faults)
{
    g_autoptr(cJSON) table = cJSON_Parse(sim_catalogue_find("accuracy", "similar")->text);
    double n_left = 0;
    for (const cJSON *run = json_at(report, "results")->child; run != NULL; run = run->next)
        n_left += cJSON_IsNull(json_at(run, "refusal")) && !cJSON_IsNull(json_at(run, "error"));
    guint n_stale = 0;
    for (const cJSON *group = json_at(table, "groups")->child; group != NULL; group = group->next) {
        g_autoptr(cJSON) now = measure_group(report, group);
        n_left -= json_number(now, "runs");
        n_stale += is_distributed(report, group) && !is_fresh(group, now, slacks);
    }
    if (n_stale > 0 || n_left > 0)
        g_string_append_printf(faults, "\nthe built-in table has %u stale groups and lacks %g runs",
                               n_stale, n_left);
}

/* One test, as the runs take a minute of CPU time. */
START_TEST(test_accuracy_is_no_worse_and_the_table_is_fresh)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) limits = sim_json_load_object("source/traces/accuracy/limits.json", &error);
    assert_no_error(error);
    g_autoptr(cJSON) report = validate_published_runs();
    g_autoptr(GString) faults = g_string_new("");
    check_limits(report, json_at(limits, "at_most"), 1, faults);
    check_limits(report, json_at(limits, "at_least"), -1, faults);
    check_table(report, json_at(limits, "table_within"), faults);
    ck_assert_msg(faults->len == 0, "if this change is meant, " REFRESH ":%.1800s", faults->str);
}
END_TEST

static void add_accuracy_tests(TCase *tests)
{
    tcase_set_timeout(tests, HANG_LIMIT_S);
    tcase_add_test(tests, test_accuracy_is_no_worse_and_the_table_is_fresh);
}

int main(void)
{
    return run_suites((TestSuite[]){
        {"accuracy", add_accuracy_tests}, {"kernels", add_measured_kernel_tests}, {0}});
}
