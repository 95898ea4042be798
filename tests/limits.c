/* The limits of docs/limits.md, and every number at and beyond its bounds. */
#include <unistd.h>

#include "input/schema.h"
#include "toys.h"
#include "trace/schedule_file.h"

#define JOB "run source/workloads/tiny-cpu.json "
#define CLUSTER(radical)                                                                           \
    "<platform version='4.1'><cluster id='c' prefix='g' suffix='' radical='" radical "'/>"

/* The file is @head, @n_times @repeated, and @tail. A %u in @repeated counts up. */
static const struct {
    const char *words, *path, *head, *repeated;
    guint n_times;
    const char *tail, *message;
} excesses[] = {
    {JOB "--set parallel.dp=1048576 --set parallel.tp=2 --set global_batch=1048576",
     .message = "limit of 1048576 devices"},
    {JOB "--set model.layers=10001", .message = "from 1 to 10,000"},
    {JOB "--set global_batch=1e6", .message = "limit of two million layer passes"},
    {JOB "/dev/zero", .message = "limit of 16 MiB"},
    {JOB "f", "f", "{\"a\":", "[", 100000, "", "limit of 64 deep"},
    {JOB "f", "f", "{\"a\":[", "0,", 2000000, "]}", "limit of two million values"},
    {JOB "f", "f", "{", "\"k%u\":1,", 10001, "}", "limit of 10,000 keys"},
    {JOB "f", "f", "{\"", "k", 501, "\":1}", "limit of 500 bytes"},
    {JOB "f", "f", "A=--bf16\n", "A=$A$A\n", 1000, "$A", "64 MiB with its variables filled in"},
    {"kernel f.csv", "f.csv", "kernel,shape\n", "add,8\n", 100001, "", "limit of 100,000 rows"},
    {"validate f", "f", "measured.step_s", ",", 1000, "", "limit of 1,000 columns"},
    {"run f.gz", "f.gz", "{\"traceEvents\":[", "                                ", 1 << 21, "]}",
     "limit of 200 times its size"},
    {JOB "--platform f.xml", "f.xml", CLUSTER("7,0-2000000000"), "", 0, "", "limit of 1,048,576"},
};

static void write_excess(int row)
{
    g_autoptr(GString) text = g_string_new(excesses[row].head);
    g_auto(GStrv) halves = g_strsplit(excesses[row].repeated, "%u", 2);
    for (guint i = 0; i < excesses[row].n_times; i++) {
        g_string_append(text, halves[0]);
        if (halves[1] != NULL)
            g_string_append_printf(text, "%u%s", i, halves[1]);
    }
    g_string_append(text, excesses[row].tail);
    unlink(excesses[row].path);
    g_autoptr(SimOutput) output = sim_output_open(excesses[row].path, NULL);
    sim_output_write(output, text->str, text->len);
    ck_assert(sim_output_commit(output, NULL));
}

START_TEST(test_excess_is_refused_with_its_limit)
{
    if (excesses[_i].path != NULL)
        write_excess(_i);
    g_autoptr(Outcome) outcome = run_program("%s", excesses[_i].words);
    assert_contains(outcome->err, excesses[_i].message);
    ck_assert_int_eq(outcome->status, 2);
}
END_TEST

/* The keys of a transformer, and then those of its device. */
static const SimKey *find_key(int index, const char **prefix)
{
    *prefix = "";
    const SimKey *key = sim_workload_keys;
    for (; index > 0 && key->name != NULL; index--) {
        if ((++key)->name == NULL && **prefix == '\0') {
            key = sim_device_keys;
            *prefix = SIM_DEVICE_PREFIX;
        }
    }
    return key;
}

/* Sets @error if it is refused. Any answer must be a time. */
static void try_value(const char *name, const char *value, GError **error)
{
    g_autofree char *words = g_strdup_printf(
        TOY_MODEL "global_batch=8 parallel.dp=2 parallel.tp=2 parallel.pp=2 %s=%s", name, value);
    g_autoptr(SimExperiment) experiment = try_experiment(words, error);
    g_autoptr(SimTimeline) timeline =
        experiment != NULL
            ? sim_simulate(experiment->schedule, experiment->platform, &(SimRunOptions){0}, error)
            : NULL;
    if (timeline != NULL)
        ck_assert_msg(isfinite(timeline->step_s) && timeline->step_s > 0, "%s=%s: a step of %g s",
                      name, value, timeline->step_s);
    else
        ck_assert_msg(g_error_matches(*error, SIM_ERROR, SIM_ERROR_INPUT), "%s=%s: %s", name, value,
                      (*error)->message);
}

START_TEST(test_number_is_safe_at_its_bounds_and_refused_beyond)
{
    const char *prefix = NULL;
    const SimKey *key = find_key(_i, &prefix);
    if (key->type != SIM_KEY_COUNT && key->type != SIM_KEY_NUMBER)
        return;
    g_autofree char *name = g_strconcat(prefix, key->name, NULL);
    /* To DeepSpeed and Paddle, a huge size means no limit, and a negative one the default. */
    gboolean is_other_programs =
        sim_key_is_within(name, "zero_optimization") || g_str_has_suffix(name, "_MB");
    const char *const beyond[] = {"-1e3", "NaN", "inf", "1e999", "1e300", key->min > 0 ? "0" : NULL,
                                  NULL};
    for (const char *const *value = beyond; *value != NULL; value++) {
        g_autoptr(GError) error = NULL;
        try_value(name, *value, &error);
        if (is_other_programs && isfinite(g_ascii_strtod(*value, NULL)))
            continue;
        ck_assert_msg(error != NULL, "%s=%s is accepted", name, *value);
        assert_contains(error->message, key->name);
    }
    for (guint i = 0; i < 2; i++) {
        g_autoptr(GError) error = NULL;
        try_value(name, sim_format_exact(i == 0 ? key->min : key->max).text, &error);
    }
}
END_TEST

/* Its checksum is right, as in a file that some other program has written. */
START_TEST(test_schedule_that_points_nowhere_is_refused)
{
    g_autoptr(SimSchedule) schedule = toy_schedule_new(2, 1);
    toy_gather_everywhere(schedule, 0, 1024);
    const SimProgram *program = schedule->programs->pdata[0];
    SimOp *op = (SimOp *)program->ops->data;
    guint *const indices[] = {
        &op->stream,
        &op->wait_event,
        (guint *)&op->messages[0].slot,
        &g_array_index(program->calls, SimCall, 0).first_op,
        &schedule->program_of_rank[1],
        &g_array_index(schedule->members, SimMember, 0).rank,
        &g_array_index(schedule->members, SimMember, 0).slot,
        &g_array_index(schedule->communicators, SimCommunicator, 0).n_members,
        &g_array_index(program->slots, SimSlot, 0).group_size,
    };
    for (gsize i = 0; i < G_N_ELEMENTS(indices); i++) {
        *indices[i] += 100;
        g_autofree char *path = g_strdup_printf("schedule-%zu", i);
        ck_assert(sim_schedule_save(schedule, path, NULL));
        *indices[i] -= 100;
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(sim_schedule_load(path, &error));
        ck_assert(g_error_matches(error, SIM_ERROR, SIM_ERROR_INPUT));
    }
}
END_TEST

void add_limit_tests(TCase *tests)
{
    tcase_add_test(tests, test_schedule_that_points_nowhere_is_refused);
    add_table_test(tests, test_excess_is_refused_with_its_limit, excesses);
    int n_keys = 0;
    while (find_key(n_keys, &(const char *){NULL})->name != NULL)
        n_keys++;
    tcase_add_loop_test(tests, test_number_is_safe_at_its_bounds_and_refused_beyond, 0, n_keys);
}
