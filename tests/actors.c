/* The SimGrid engine: its messages against closed forms, and what only it can model. */
#include "toys.h"

static const double size_bytes = 96e6;

/* Two hosts and one cable, with more attributes for the first host and for the link. */
static void write_pair(const char *config, const char *host, const char *link)
{
    g_autofree char *body = g_strdup_printf(
        "%s<zone id='w' routing='Full'><host id='g0' speed='1Tf' %s/><host id='g1' speed='1Tf'/>"
        "<link id='l' bandwidth='50GBps' latency='1us' sharing_policy='SPLITDUPLEX' %s/>"
        "<route src='g0' dst='g1'><link_ctn id='l' direction='UP'/></route></zone>",
        config, host, link);
    write_platform("pair.xml", body);
}

static double time_shift_s(const char *words)
{
    g_autoptr(SimPlatform) platform = open_platform(2, "platform.name=pair.xml %s", words);
    ck_assert(platform->uses_actors);
    return time_collective_s(platform, SIM_SENDRECV, size_bytes);
}

START_TEST(test_ring_sends_each_step_over_two_links)
{
    const double latency_s = 5e-6;
    write_star(latency_s);
    g_autoptr(SimPlatform) platform = open_platform(8, "platform.name=star.xml engine=simgrid");
    double step_s = size_bytes / 8 / LINK_BYTES_PER_S + 2 * latency_s;
    assert_close(time_collective_s(platform, SIM_ALL_REDUCE, size_bytes), 14 * step_s, 1e-5);
    assert_close(time_collective_s(platform, SIM_ALL_GATHER, size_bytes), 7 * step_s, 1e-5);
    assert_close(time_collective_s(platform, SIM_ALL_TO_ALL, size_bytes),
                 7 * step_s - 12 * latency_s, 1e-5);
}
END_TEST

/* A millisecond at 1 GB/s carries 1 MB, and the rest goes at the full rate. */
START_TEST(test_bandwidth_follows_its_profile)
{
    write_file("bandwidth.txt", "0.000501 1e9\n0.001501 50e9\n");
    write_pair("", "", "bandwidth_file='bandwidth.txt'");
    assert_close(time_shift_s(""), 1e-6 + 1e-3 + (size_bytes - 1e6) / LINK_BYTES_PER_S, 1e-5);
}
END_TEST

START_TEST(test_message_that_starts_on_a_slow_link_speeds_up_with_it)
{
    write_file("bandwidth.txt", "0 1e9\n0.001001 50e9\n");
    write_pair("", "", "bandwidth_file='bandwidth.txt'");
    assert_close(time_shift_s(""), 1e-6 + 1e-3 + (size_bytes - 1e6) / LINK_BYTES_PER_S, 1e-5);
}
END_TEST

START_TEST(test_latency_follows_its_profile)
{
    write_file("latency.txt", "0 0.002\n");
    write_pair("", "", "latency_file='latency.txt'");
    assert_close(time_shift_s(""), 2e-3 + size_bytes / LINK_BYTES_PER_S, 1e-3);
}
END_TEST

START_TEST(test_kernels_follow_the_speed_of_their_host)
{
    write_file("speed.txt", "0 1\n1 0.25\n");
    write_pair("", "speed_file='speed.txt'", "");
    g_autoptr(SimPlatform) platform = open_platform(2, "platform.name=pair.xml");
    g_autoptr(SimSchedule) schedule = toy_schedule_new(2, 0);
    for (guint i = 0; i < 4; i++)
        toy_issue(schedule, i % 2, (SimOp){SIM_OP_KERNEL, .measured_s = 1.5});
    g_autoptr(SimTimeline) timeline = sim_simulate(schedule, platform, &(SimRunOptions){0}, NULL);
    assert_close(timeline->lanes[0].end_s, 1 + 2 / 0.25, 1e-6);
    assert_close(timeline->lanes[1].end_s, 3, 1e-6);
}
END_TEST

START_TEST(test_options_reach_simgrid_and_override_the_file)
{
    double wire_s = size_bytes / LINK_BYTES_PER_S;
    write_pair("", "", "");
    assert_close(time_shift_s("simgrid.network/bandwidth-factor=0.5"), 1e-6 + 2 * wire_s, 1e-5);
    assert_close(time_shift_s("simgrid.network/model=LV08"), 13.01e-6 + wire_s / 0.97, 1e-5);
    write_pair("<config><prop id='network/latency-factor' value='100'/></config>", "", "");
    assert_close(time_shift_s(""), 100e-6 + wire_s, 1e-5);
    assert_close(time_shift_s("simgrid.network/latency-factor=7"), 7e-6 + wire_s, 1e-5);
}
END_TEST

/* A window lets through its bytes in each round trip, and acknowledgements are 5% of the data. */
START_TEST(test_corrections_for_tcp_can_be_turned_on)
{
    double wire_s = size_bytes / LINK_BYTES_PER_S;
    write_pair("", "", "");
    assert_close(time_shift_s("simgrid.network/TCP-gamma=1e4"), 1e-6 + size_bytes / 1e4 * 2e-6,
                 1e-5);
    write_pair("<config><prop id='network/crosstraffic' value='1'/></config>", "", "");
    assert_close(time_shift_s(""), 1e-6 + 1.05 * wire_s, 1e-5);
}
END_TEST

static const struct {
    const char *host, *link, *profile, *words[2];
} failures[] = {
    {"", "state_file='profile.txt'", "0.0001 0\n", {"all_reduce", "the link l_"}},
    {"", "bandwidth_file='profile.txt'", "0.0001 0\n", {"all_reduce", "the link l_"}},
    {"state_file='profile.txt'", "", "0.0001 0\n", {"rank 0 was in", "the host g0 is down"}},
    {"state_file='profile.txt'", "", "0 0\n", {"rank 0 was in", "the host g0 is down"}},
    {"speed_file='profile.txt'", "", "0.0001 0\n", {"rank 0 was in", "the host g0 is down"}},
};

START_TEST(test_failure_names_the_rank_and_the_operation)
{
    write_file("profile.txt", "%s", failures[_i].profile);
    write_pair("", failures[_i].host, failures[_i].link);
    g_autoptr(Outcome) outcome =
        run_program("run source/workloads/tiny-cpu.json --platform pair.xml");
    ck_assert_int_eq(outcome->status, 1);
    ck_assert_str_eq(outcome->out, "");
    assert_contains(outcome->err, "the job stopped at ");
    assert_contains(outcome->err, failures[_i].words[0]);
    assert_contains(outcome->err, failures[_i].words[1]);
}
END_TEST

START_TEST(test_result_says_which_engine_ran)
{
    write_file("bandwidth.txt", "0 1e9\n");
    write_pair("", "", "bandwidth_file='bandwidth.txt'");
    g_autoptr(cJSON) chosen =
        run_for_json("run source/workloads/tiny-cpu.json --platform pair.xml");
    g_autoptr(cJSON) forced =
        run_for_json("run source/workloads/tiny-cpu.json --platform pair.xml --engine folded");
    ck_assert_str_eq(json_text(chosen, "engine"), "simgrid");
    ck_assert_str_eq(json_text(forced, "engine"), "folded");
    g_autofree char *remarks = json_remarks(forced);
    assert_contains(remarks, "does not model its bandwidth_file");
    ck_assert_int_eq(cJSON_GetArraySize(chosen), cJSON_GetArraySize(forced));
    for (const cJSON *member = forced->child; member != NULL; member = member->next)
        ck_assert_msg(cJSON_HasObjectItem(chosen, member->string), "%s is missing", member->string);
}
END_TEST

static const struct {
    const char *words, *message;
} refusals[] = {
    {"llama3-405b-h100.json --engine simgrid",
     "16,384 ranks, over the SimGrid engine's limit of 4,096; use --engine folded"},
    {"gpt3-175b-a100.json --set global_batch=15360 --engine simgrid", "messages in a step"},
    {"tiny-cpu.json --engine folded --cfg network/model:LV08", "takes no options of SimGrid's"},
    {"tiny-cpu.json --cfg network/modle:LV08", "network/modle"},
    {"tiny-cpu.json --cfg network/model:none-such", "SimGrid cannot run it"},
    {"tiny-cpu.json --cfg network/model", "give NAME:VALUE"},
    {"tiny-cpu.json --cfg contexts/nthreads:2", "one thread"},
    {"tiny-cpu.json --engine actors", "simgrid"},
};

START_TEST(test_bad_request_is_refused)
{
    g_autoptr(Outcome) outcome = run_program("run source/workloads/%s", refusals[_i].words);
    ck_assert_int_eq(outcome->status, 2);
    assert_contains(outcome->err, refusals[_i].message);
}
END_TEST

/* Its states are the operations, so those of the compute streams add up to the time of the kernels.
 */
START_TEST(test_paje_trace_is_in_order_and_adds_up)
{
    g_autoptr(cJSON) result = NULL;
    for (guint turn = 0; turn < 2; turn++) { /* the second replaces the first's file */
        cJSON_Delete(result);
        result =
            run_for_json("run source/workloads/tiny-cpu.json --engine simgrid --paje step.paje");
    }
    g_autofree char *text = read_file("step.paje");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    double last_s = 0;
    double compute_s = 0;
    for (char **line = lines; *line != NULL; line++) {
        if (**line != '3' && **line != '4')
            continue;
        char *rest = NULL;
        double time_s = g_ascii_strtod(*line + 2, &rest);
        ck_assert_double_ge(time_s, last_s);
        last_s = time_s;
        if (g_str_has_prefix(rest, " O r0s0") || g_str_has_prefix(rest, " O r1s0"))
            compute_s += **line == '3' ? -time_s : time_s;
    }
    assert_close(last_s, json_number(result, "step_s"), 1e-3);
    assert_close(compute_s / 2, json_number(result, "breakdown.compute_s"), 1e-3);
}
END_TEST

void add_actor_tests(TCase *tests)
{
    tcase_add_test(tests, test_ring_sends_each_step_over_two_links);
    tcase_add_test(tests, test_bandwidth_follows_its_profile);
    tcase_add_test(tests, test_message_that_starts_on_a_slow_link_speeds_up_with_it);
    tcase_add_test(tests, test_latency_follows_its_profile);
    tcase_add_test(tests, test_kernels_follow_the_speed_of_their_host);
    tcase_add_test(tests, test_options_reach_simgrid_and_override_the_file);
    tcase_add_test(tests, test_corrections_for_tcp_can_be_turned_on);
    add_table_test(tests, test_failure_names_the_rank_and_the_operation, failures);
    tcase_add_test(tests, test_result_says_which_engine_ran);
    add_table_test(tests, test_bad_request_is_refused, refusals);
    tcase_add_test(tests, test_paje_trace_is_in_order_and_adds_up);
}
