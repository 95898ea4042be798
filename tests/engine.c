/* Streams, shared links and the host, in schedules that are written out in full. Between two
 * ranks, an all-gather of 100 MB takes 1 ms by itself. */
#include "core/check.h"
#include "toys.h"

static const gint64 MB = 1000000;

static SimOp kernel(double time_s)
{
    return (SimOp){SIM_OP_KERNEL, .name = "copy",
                   .kernel = {SIM_FUNCTION_ADD, SIM_FP32, .traffic_bytes = llround(time_s * 1e12)}};
}

static SimTimeline *run(const SimSchedule *schedule, double collective_share)
{
    write_star(0);
    g_autoptr(SimPlatform) platform =
        open_platform(schedule->n_ranks,
                      "platform.name=star.xml platform.device.memory_bandwidth=1TB/s "
                      "platform.device.collective_share=%g",
                      collective_share);
    g_autoptr(GError) error = NULL;
    sim_schedule_check(schedule, &error);
    assert_no_error(error);
    SimTimeline *timeline =
        sim_simulate(schedule, platform, &(SimRunOptions){.records_spans = TRUE}, &error);
    assert_no_error(error);
    return timeline;
}

static const SimLane *lane_of(const SimTimeline *timeline, guint rank)
{
    return &timeline->lanes[timeline->lane_of_rank[rank]];
}

START_TEST(test_collectives_on_one_stream_take_turns)
{
    g_autoptr(SimSchedule) schedule = toy_schedule_new(2, 1);
    toy_gather_everywhere(schedule, 0, 100 * MB);
    toy_gather_everywhere(schedule, 0, 300 * MB);
    g_autoptr(SimTimeline) timeline = run(schedule, 0);
    assert_close(lane_of(timeline, 0)->spans[0].end_s, 1e-3, 1e-6);
    assert_close(timeline->step_s, 4e-3, 1e-6);
}
END_TEST

/* Each has half of the link until the smaller is done. */
START_TEST(test_collectives_on_one_link_slow_each_other)
{
    g_autoptr(SimSchedule) schedule = toy_schedule_new(2, 2);
    toy_gather_everywhere(schedule, 0, 100 * MB);
    toy_gather_everywhere(schedule, 1, 300 * MB);
    g_autoptr(SimTimeline) timeline = run(schedule, 0);
    assert_close(lane_of(timeline, 0)->spans[0].end_s, 2e-3, 1e-6);
    assert_close(lane_of(timeline, 0)->spans[1].end_s, 4e-3, 1e-6);
}
END_TEST

/* In the collective's millisecond, the kernel does 1 - share of a millisecond's work. */
START_TEST(test_kernel_slows_only_while_a_collective_runs)
{
    const double share = 0.25 * _i;
    g_autoptr(SimSchedule) schedule = toy_schedule_new(2, 1);
    toy_gather_everywhere(schedule, 0, 100 * MB);
    toy_issue(schedule, 0, kernel(3e-3));
    g_autoptr(SimTimeline) timeline = run(schedule, share);
    assert_close(timeline->step_s, 3e-3 + share * 1e-3, 1e-6);
}
END_TEST

/* On a device that cannot overlap, the collective waits for the kernel before it and holds up the
 * one after. */
START_TEST(test_serial_device_runs_one_thing_at_a_time)
{
    g_autoptr(SimSchedule) schedule = toy_schedule_new(2, 1);
    toy_issue(schedule, 1, kernel(2e-3));
    toy_gather_everywhere(schedule, 0, 100 * MB);
    toy_issue(schedule, 0, kernel(3e-3));
    g_autoptr(SimTimeline) timeline = run(schedule, 1);
    assert_close(timeline->step_s, 2e-3 + 1e-3 + 3e-3, 1e-6);
}
END_TEST

START_TEST(test_collective_waits_for_its_last_member)
{
    g_autoptr(SimSchedule) schedule = toy_schedule_new(2, 1);
    toy_issue(schedule, 1, kernel(5e-3));
    for (guint rank = 0; rank < 2; rank++)
        toy_issue_collective(schedule, rank, 0, 100 * MB,
                             (SimOp){.name = "gather",
                                     .collective = SIM_ALL_GATHER,
                                     .wait_streams = SIM_STREAM_BIT(SIM_STREAM_COMPUTE)});
    g_autoptr(SimTimeline) timeline = run(schedule, 0);
    assert_close(lane_of(timeline, 0)->spans[0].end_s, 6e-3, 1e-6);
}
END_TEST

START_TEST(test_only_the_part_that_outlasts_compute_is_exposed)
{
    g_autoptr(SimSchedule) schedule = toy_schedule_new(2, 1);
    toy_gather_everywhere(schedule, 0, 300 * MB);
    SimOp consumer = kernel(4e-3);
    consumer.wait_streams = SIM_ALL_STREAMS;
    toy_issue(schedule, 0, kernel(1e-3));
    toy_issue(schedule, 0, consumer);
    g_autoptr(SimTimeline) timeline = run(schedule, 0);
    assert_close(timeline->step_s, 7e-3, 1e-6);
    assert_close(lane_of(timeline, 0)->times.compute_s, 5e-3, 1e-6);
    assert_close(lane_of(timeline, 0)->times.exposed_s[0], 2e-3, 1e-6);
}
END_TEST

static const double kernel_times_s[] = {1e-6, 30e-6};

/* Host and device are a pipeline of two stages. There are more kernels than the queue holds. */
START_TEST(test_slower_of_host_and_device_sets_the_pace)
{
    const guint n_kernels = 3000;
    const double kernel_s = kernel_times_s[_i];
    g_autoptr(SimSchedule) schedule = toy_schedule_new(1, 0);
    schedule->launch_s = 10e-6;
    for (guint i = 0; i < n_kernels; i++)
        toy_issue(schedule, 0, kernel(kernel_s));
    g_autoptr(SimTimeline) timeline = run(schedule, 0);

    double step_s =
        n_kernels * MAX(kernel_s, schedule->launch_s) + MIN(kernel_s, schedule->launch_s);
    assert_close(timeline->step_s, step_s, 1e-6);
    assert_close(lane_of(timeline, 0)->times.host_s, step_s - n_kernels * kernel_s, 1e-6);
}
END_TEST

START_TEST(test_host_wait_exposes_the_next_launch)
{
    g_autoptr(SimSchedule) schedule = toy_schedule_new(1, 0);
    schedule->launch_s = 10e-6;
    toy_issue(schedule, 0, kernel(1e-3));
    toy_issue(schedule, 0, (SimOp){SIM_OP_HOST_WAIT, .name = "read"});
    toy_issue(schedule, 0, kernel(1e-3));
    g_autoptr(SimTimeline) timeline = run(schedule, 0);
    assert_close(timeline->step_s, 2 * (1e-3 + 10e-6), 1e-6);
}
END_TEST

void add_engine_tests(TCase *tests)
{
    tcase_add_test(tests, test_collectives_on_one_stream_take_turns);
    tcase_add_test(tests, test_collectives_on_one_link_slow_each_other);
    tcase_add_loop_test(tests, test_kernel_slows_only_while_a_collective_runs, 0, 3);
    tcase_add_test(tests, test_serial_device_runs_one_thing_at_a_time);
    tcase_add_test(tests, test_collective_waits_for_its_last_member);
    tcase_add_test(tests, test_only_the_part_that_outlasts_compute_is_exposed);
    add_table_test(tests, test_slower_of_host_and_device_sets_the_pace, kernel_times_s);
    tcase_add_test(tests, test_host_wait_exposes_the_next_launch);
}
