/* Streams, shared links and the host, in schedules that are written out in full. Between two
 * ranks, an all-gather of 100 MB takes 1 ms by itself. */
#include "core/interrupt.h"
#include "engine/folded/sharing.h"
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

/* One rank has nothing to route, so it is the event loop that has to notice. */
START_TEST(test_interrupted_thread_gives_up_its_simulation)
{
    g_autoptr(SimSchedule) schedule = toy_schedule_new(1, 0);
    for (guint i = 0; i < 10000; i++)
        toy_issue(schedule, 0, kernel(1e-3));
    g_autoptr(SimPlatform) platform = open_platform(1, "platform.name=dgx-h100");
    const volatile sig_atomic_t is_set = TRUE;
    sim_interrupt_watch(&is_set);
    g_autoptr(GError) error = NULL;
    g_autoptr(SimTimeline) timeline = sim_simulate(schedule, platform, &(SimRunOptions){0}, &error);
    sim_interrupt_watch(NULL);
    ck_assert_ptr_null(timeline);
    ck_assert(g_error_matches(error, SIM_ERROR, SIM_ERROR_FAILED));
}
END_TEST

enum { N_LINKS = 2, MAX_FLOWS = 4 };

typedef struct {
    guint weights[N_LINKS];
    double size_bytes, end_s;
    double start_s;
    double limit_bytes_per_s; /* of a FATPIPE link on its way, or 0 */
} ToyFlow;

/* Flows on links of 6 and 12 bytes a second. */
static const double links_bytes_per_s[N_LINKS] = {6, 12};
static const ToyFlow sharing_cases[][MAX_FLOWS] = {
    /* Processor sharing: the rates are 2, then 3, then 6. */
    {{{1}, 2, .end_s = 1}, {{1}, 5, .end_s = 2}, {{1}, 11, .end_s = 3}},
    /* A flow that crosses a link twice loads it twice: both run at 6 / (2 + 1). */
    {{{2}, 2, .end_s = 1}, {{1}, 8, .end_s = 2}},
    /* The first link holds two flows to 3, which leaves 9 of the second for the third. */
    {{{1}, 3, .end_s = 1}, {{1, 1}, 3, .end_s = 1}, {{0, 1}, 21, .end_s = 2}},
    /* What a limited flow cannot use goes to the other. */
    {{{1}, 4, .end_s = 4, .limit_bytes_per_s = 1}, {{1}, 10, .end_s = 2}},
    /* A FATPIPE link gives each flow its whole bandwidth. */
    {{{1}, 2, .end_s = 1, .limit_bytes_per_s = 2}, {{1}, 4, .end_s = 2, .limit_bytes_per_s = 2}},
    /* A latecomer halves the rate of a flow for 2 s, which delays it by 1 s. */
    {{{1}, 24, .end_s = 5}, {{1}, 6, .end_s = 3, .start_s = 1}},
    /* A flow on the first link speeds up one on the second, from 6 to 9, by slowing a third. */
    {{{1, 1}, 9, .end_s = 2}, {{0, 1}, 15, .end_s = 2}, {{1}, 3, .end_s = 2, .start_s = 1}},
    /* When the flow that joined the two links ends, both others go on, at 6 and 12. */
    {{{1, 1}, 3, .end_s = 1}, {{1}, 9, .end_s = 2}, {{0, 1}, 33, .end_s = 3}},
};

static SimFlow make_flow(const ToyFlow *toy, guint target)
{
    GArray *crossings = g_array_new(FALSE, FALSE, sizeof(SimCrossing));
    double s_per_byte = toy->limit_bytes_per_s > 0 ? 1 / toy->limit_bytes_per_s : 0;
    for (guint link = 0; link < N_LINKS; link++) {
        if (toy->weights[link] > 0)
            g_array_append_vals(crossings, &(SimCrossing){link, toy->weights[link]}, 1);
        s_per_byte = MAX(s_per_byte, toy->weights[link] / links_bytes_per_s[link]);
    }
    return (SimFlow){target, crossings, .alone_s_per_byte = s_per_byte};
}

START_TEST(test_flows_get_their_max_min_fair_rates)
{
    const ToyFlow *toys = sharing_cases[_i];
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(double));
    SimEventQueue events = {0};
    g_autoptr(SimSharing) sharing =
        sim_sharing_new(g_array_append_vals(links, links_bytes_per_s, N_LINKS), &events);
    SimFlow flows[MAX_FLOWS];
    guint n_left = 0;
    for (; toys[n_left].size_bytes > 0; n_left++) {
        flows[n_left] = make_flow(&toys[n_left], n_left);
        sim_events_add(&events, (SimEvent){toys[n_left].start_s, n_left, SIM_EVENT_FLOW_START, 0});
    }

    while (sim_events_peek(&events) != NULL) {
        SimEvent event = sim_events_take(&events);
        SimFlow *flow = &flows[event.target];
        if (event.kind == SIM_EVENT_FLOW_START) {
            sim_sharing_start(sharing, flow, toys[event.target].size_bytes, event.time_s);
        } else if (sim_flow_is_due(flow, event.time_s)) {
            assert_close(event.time_s, toys[event.target].end_s, 1e-12);
            sim_sharing_end(sharing, flow);
            g_array_unref((GArray *)flow->crossings);
            n_left--;
        }
        sim_sharing_update(sharing, event.time_s);
    }
    ck_assert_uint_eq(n_left, 0);
    g_free(events.events);
}
END_TEST

void add_engine_tests(TCase *tests)
{
    add_table_test(tests, test_flows_get_their_max_min_fair_rates, sharing_cases);
    tcase_add_test(tests, test_collectives_on_one_stream_take_turns);
    tcase_add_test(tests, test_collectives_on_one_link_slow_each_other);
    tcase_add_loop_test(tests, test_kernel_slows_only_while_a_collective_runs, 0, 3);
    tcase_add_test(tests, test_serial_device_runs_one_thing_at_a_time);
    tcase_add_test(tests, test_collective_waits_for_its_last_member);
    tcase_add_test(tests, test_only_the_part_that_outlasts_compute_is_exposed);
    add_table_test(tests, test_slower_of_host_and_device_sets_the_pace, kernel_times_s);
    tcase_add_test(tests, test_host_wait_exposes_the_next_launch);
    tcase_add_test(tests, test_interrupted_thread_gives_up_its_simulation);
}
