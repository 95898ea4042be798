/* Nothing is lost, and nothing is free, in any layout. Case n has the seed n. */
#include "cost/op_time.h"
#include "random.h"
#include "study/explain/link_use.h"

enum { MAX_DEVICES = 64, MAX_TRACED_DEVICES = 8 };

static const double tolerance = 1e-6;

static GString *random_job(int seed, guint max_devices)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed((guint32)seed);
    GString *words = g_string_new("");
    append_random_machine(rand, append_random_workload(rand, max_devices, words), words);
    return words;
}

static gint64 sum_slot_bytes(const SimSchedule *schedule, SimMember member)
{
    gint64 sum_bytes = 0;
    for (SimCursor at = {.program = sim_schedule_program(schedule, member.rank)};
         sim_cursor_next(&at);) {
        for (guint i = 0; i < at.op->n_messages; i++)
            sum_bytes += at.op->messages[i].slot == member.slot ? at.op->messages[i].size_bytes : 0;
    }
    return sum_bytes;
}

static void check_bytes(const SimSchedule *schedule, const GString *words)
{
    for (guint communicator = 0; communicator < schedule->communicators->len; communicator++) {
        guint n_members = 0;
        const SimMember *members = sim_schedule_members(schedule, communicator, &n_members);
        gint64 sent_bytes = sum_slot_bytes(schedule, members[0]);
        for (guint i = 1; i < n_members; i++)
            ck_assert_msg(sum_slot_bytes(schedule, members[i]) == sent_bytes,
                          "ranks %u and %u disagree on their bytes, in:%s", members[0].rank,
                          members[i].rank, words->str);
    }
}

static double sum_compute_s(const SimExperiment *experiment, guint rank)
{
    const SimDevice *device = sim_platform_device(experiment->platform, rank);
    double sum_s = 0;
    for (SimCursor at = {.program = sim_schedule_program(experiment->schedule, rank)};
         sim_cursor_next(&at);) {
        if (at.op->kind == SIM_OP_KERNEL && at.op->stream == SIM_STREAM_COMPUTE)
            sum_s += sim_op_time_s(experiment->schedule, device, at.op);
    }
    return sum_s;
}

START_TEST(test_bytes_arrive_and_the_step_covers_its_kernels_and_links)
{
    g_autoptr(GString) words = random_job(_i, MAX_DEVICES);
    g_autoptr(SimExperiment) experiment = load_experiment("%s", words->str);
    check_bytes(experiment->schedule, words);

    g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
    double most_s = (1 + tolerance) * timeline->step_s;
    for (guint i = 0; i < timeline->n_lanes; i++)
        ck_assert_msg(sum_compute_s(experiment, timeline->lanes[i].rank) <= most_s,
                      "kernels outlast the step, in:%s", words->str);
    g_autoptr(cJSON) links = sim_find_link_use(experiment->schedule, experiment->platform, NULL);
    ck_assert_msg(links->child == NULL || json_number(links->child, "busy_s") <= most_s,
                  "a link's traffic outlasts the step, in:%s", words->str);
}
END_TEST

/* In two processes, whose addresses and so whose hash tables differ. */
START_TEST(test_same_input_gives_the_same_bytes)
{
    g_autoptr(GString) words = random_job(_i, MAX_TRACED_DEVICES);
    g_string_replace(words, " ", " --set ", 0);
    g_auto(GStrv) outputs = g_new0(char *, 3);
    for (guint i = 0; i < 2; i++) {
        g_autoptr(Outcome) outcome = run_program("run --json --trace t.json%s", words->str);
        ck_assert_msg(outcome->status == 0, "%s", outcome->err);
        g_autofree char *trace = read_file("t.json");
        outputs[i] = g_strconcat(outcome->out, trace, NULL);
    }
    ck_assert_msg(g_str_equal(outputs[0], outputs[1]), "two runs differ in:%s", words->str);
}
END_TEST

void add_conservation_tests(TCase *tests, int first_seed, int n_seeds)
{
    tcase_add_loop_test(tests, test_bytes_arrive_and_the_step_covers_its_kernels_and_links,
                        first_seed, first_seed + n_seeds);
    tcase_add_loop_test(tests, test_same_input_gives_the_same_bytes, first_seed,
                        first_seed + n_seeds / 10);
}
