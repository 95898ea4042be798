/* The SimGrid engine: its messages against closed forms, and what only it can model. */
#include <glib/gstdio.h>

#include "study/faults.h"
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

/* The link has 50 GB/s, so by itself the message takes 1.92 ms after a latency of 1 us. */
static const struct {
    const char *profile;
    double time_s;
} rates[] = {
    {"501us 0\n2.501ms 400Gbps\n", 1e-6 + 1.92e-3 + 2e-3},
    {"0 0\n1 50e9\n", 1 + 1.92e-3},
    {"\ufeff# Half\r\n\r\n0\t25GBps # of it\r\n", 1e-6 + 2 * 1.92e-3},
    {"0 0\n0.5ms 50e9\nPERIODICITY 1ms\n", 1.92e-3 + 4 * 0.5e-3},
    {"0 0\n0.5ms 50e9\nLOOPAFTER 0.5ms\n", 1.92e-3 + 4 * 0.5e-3},
    {"STOCHASTIC LOOP\nDET 1ms DET 0\nUNIF 2ms 2ms NORM 50e9 0\n", 1e-6 + 1.92e-3 + 2e-3},
    {"0 50e9\n1 0\n", 1e-6 + 1.92e-3},
};

START_TEST(test_profile_is_read_as_written)
{
    write_file("bandwidth.txt", "%s", rates[_i].profile);
    g_autofree char *path = g_canonicalize_filename("bandwidth.txt", NULL);
    g_autofree char *attribute = g_strdup_printf("bandwidth_file='%s'", path);
    write_pair("", "", attribute);
    assert_close(time_shift_s(""), rates[_i].time_s, 1e-5);
}
END_TEST

START_TEST(test_fault_scales_a_profile)
{
    write_file("bandwidth.txt", "0 25e9\n");
    write_pair("", "", "bandwidth_file='bandwidth.txt'");
    g_autoptr(SimWorkload) workload =
        load_workload(TOY_MODEL "global_batch=1 faults.link=l* faults.bandwidth_share=0.1");
    g_autoptr(SimPlatform) platform = open_platform(2, "platform.name=pair.xml");
    ck_assert(sim_apply_faults(workload, NULL, 0, &platform, NULL));
    assert_close(time_collective_s(platform, SIM_SENDRECV, size_bytes), 1e-6 + size_bytes / 2.5e9,
                 1e-5);
}
END_TEST

/* Rates are uniform up to the link's own, so their mean is half of it. */
START_TEST(test_stochastic_profile_has_the_mean_of_its_laws)
{
    write_file("bandwidth.txt", "STOCHASTIC LOOP\nEXP 3e5 UNIFORM 0 50e9\n");
    write_pair("", "", "bandwidth_file='bandwidth.txt'");
    assert_close(time_shift_s(""), 2 * size_bytes / LINK_BYTES_PER_S, 0.1);
}
END_TEST

START_TEST(test_trace_connects_to_a_link)
{
    write_platform(
        "pair.xml",
        "<zone id='w' routing='Full'><host id='g0' speed='1Tf'/><host id='g1' speed='1Tf'/>"
        "<link id='l' bandwidth='50GBps' latency='0s' sharing_policy='SPLITDUPLEX'/>"
        "<route src='g0' dst='g1'><link_ctn id='l' direction='UP'/></route>"
        "<trace id='t' periodicity='-1'>\n0 1e9\n</trace>"
        "<trace_connect kind='BANDWIDTH' trace='t' element='l'/></zone>");
    assert_close(time_shift_s(""), size_bytes / 1e9, 1e-5);
}
END_TEST

static const char *const bad_profiles[][2] = {
    {"0 1e9\n0.5 -1\n", "bad.txt:2: \"0.5 -1\" is not valid"},
    {"0.5,1e9\n", "bad.txt:1: \"0.5,1e9\" is not valid"},
    {"0 100us\n", "bad.txt:1"},
    {"0.5 1e9\n\n0.2 1e9\n", "bad.txt:3: \"0.2 1e9\" is earlier"},
    {"PERIODICITY 0\n0 1e9\n", "bad.txt:1"},
    {"0 1e9\nLOOPAFTER 0\n", "bad.txt: the profile repeats every 0 s"},
    {"PERIODICITY 1\n2 1e9\n", "at least 2"},
    {"# nothing\n", "bad.txt: the profile is empty"},
};

START_TEST(test_bad_profile_is_refused_by_its_line)
{
    write_file("bad.txt", "%s", bad_profiles[_i][0]);
    write_pair("", "", "bandwidth_file='bad.txt'");
    g_autoptr(Outcome) outcome =
        run_program("collective sendrecv --devices 2 --bytes 1GB --platform pair.xml");
    ck_assert_int_eq(outcome->status, 2);
    assert_contains(outcome->err, bad_profiles[_i][1]);
}
END_TEST

/* The message would take 1 s. */
static const char *const outages[][3] = {
    {"state_file='p.txt'", "0 0\n", "stopped at 1.00 us"},
    {"state_file='p.txt'", "0.25 0\n0.26 1\n", "stopped at 250 ms"},
    {"bandwidth_file='p.txt'", "0.25 0\n", "stopped at 250 ms"},
    {"bandwidth_file='p.txt'", "0.25 0\nLOOPAFTER 1\n", "stopped at 250 ms"},
};

START_TEST(test_link_fails_in_the_middle_of_a_message)
{
    write_file("p.txt", "%s", outages[_i][1]);
    write_pair("", "", outages[_i][0]);
    g_autoptr(Outcome) outcome =
        run_program("collective sendrecv --devices 2 --bytes 50GB --platform pair.xml");
    ck_assert_int_eq(outcome->status, 1);
    assert_contains(outcome->err, outages[_i][2]);
}
END_TEST

START_TEST(test_latency_follows_its_profile)
{
    write_file("latency.txt", "0 0.002\n");
    write_pair("", "", "latency_file='latency.txt'");
    assert_close(time_shift_s(""), 2e-3 + size_bytes / LINK_BYTES_PER_S, 1e-3);
}
END_TEST

/* Of 3 s of kernels. */
static const struct {
    const char *profile;
    double end_s;
} speeds[] = {{"0 1\n1 0.25\n", 1 + 2 / 0.25},
              {"0 0\n2 1\n", 2 + 3},
              {"0 1\n2 0\nPERIODICITY 2.5\n", 3 + 0.5}};

START_TEST(test_kernels_follow_the_speed_of_their_host)
{
    write_file("speed.txt", "%s", speeds[_i].profile);
    write_pair("", "speed_file='speed.txt'", "");
    g_autoptr(SimPlatform) platform = open_platform(2, "platform.name=pair.xml");
    g_autoptr(SimSchedule) schedule = toy_schedule_new(2, 0);
    for (guint i = 0; i < 4; i++)
        toy_issue(schedule, i % 2, (SimOp){SIM_OP_KERNEL, .measured_s = 1.5});
    g_autoptr(SimTimeline) timeline = sim_simulate(schedule, platform, &(SimRunOptions){0}, NULL);
    assert_close(timeline->lanes[0].end_s, speeds[_i].end_s, 1e-6);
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
    ck_assert_uint_lt(strlen(outcome->err), 400);
}
END_TEST

START_TEST(test_plugins_add_up_and_a_trace_lands_in_the_working_folder)
{
    write_pair("", "", "");
    g_autofree char *text = read_file("pair.xml");
    g_mkdir("platforms", 0700);
    write_file("platforms/pair.xml", "%s", text);
    g_autoptr(cJSON) result = run_for_json("run source/workloads/tiny-cpu.json --platform "
                                           "platforms/pair.xml --explain --cfg plugin:host_energy "
                                           "--cfg plugin:link_energy --cfg tracing:yes --cfg "
                                           "tracing/platform:yes --cfg tracing/filename:own.trace");
    g_autofree char *remarks = json_remarks(result);
    assert_contains(remarks, "Total energy consumption");
    assert_contains(remarks, "Total energy over all links");
    assert_contains(remarks, "counts its stated bandwidth");
    g_autofree char *trace = read_file("own.trace");
    assert_contains(trace, "\"g1\"");
}
END_TEST

START_TEST(test_wifi_is_refused_by_name)
{
    write_platform(
        "wifi.xml",
        "<zone id='w' routing='Wifi'><host id='g0' speed='1Tf'/><host id='g1' speed='1Tf'/>"
        "<link id='l' bandwidth='1GBps' latency='0s' sharing_policy='WIFI'/></zone>");
    g_autoptr(Outcome) outcome =
        run_program("run source/workloads/tiny-cpu.json --platform wifi.xml");
    ck_assert_int_eq(outcome->status, 2);
    assert_contains(outcome->err, "WIFI links are not modelled");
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
    add_table_test(tests, test_kernels_follow_the_speed_of_their_host, speeds);
    add_table_test(tests, test_profile_is_read_as_written, rates);
    tcase_add_test(tests, test_stochastic_profile_has_the_mean_of_its_laws);
    tcase_add_test(tests, test_fault_scales_a_profile);
    tcase_add_test(tests, test_trace_connects_to_a_link);
    add_table_test(tests, test_bad_profile_is_refused_by_its_line, bad_profiles);
    add_table_test(tests, test_link_fails_in_the_middle_of_a_message, outages);
    tcase_add_test(tests, test_plugins_add_up_and_a_trace_lands_in_the_working_folder);
    tcase_add_test(tests, test_wifi_is_refused_by_name);
    tcase_add_test(tests, test_options_reach_simgrid_and_override_the_file);
    tcase_add_test(tests, test_corrections_for_tcp_can_be_turned_on);
    add_table_test(tests, test_failure_names_the_rank_and_the_operation, failures);
    tcase_add_test(tests, test_result_says_which_engine_ran);
    add_table_test(tests, test_bad_request_is_refused, refusals);
    tcase_add_test(tests, test_paje_trace_is_in_order_and_adds_up);
}
