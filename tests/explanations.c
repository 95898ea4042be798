/* Critical paths, what resources are worth, and link use, on schedules that are written out in
 * full. Between two ranks, an all-gather of 100 MB takes 1 ms by itself. */
#include "core/queue.h"
#include "study/explain/explanation.h"
#include "toys.h"
#include "trace/perfetto/perfetto.h"

static const gint64 MB = 1000000;

static SimOp kernel(double time_s, guint32 wait_streams)
{
    return (SimOp){SIM_OP_KERNEL, .name = "work", .wait_streams = wait_streams,
                   .measured_s = time_s};
}

static SimExplanation *explain_experiment(SimExperiment *experiment, gboolean no_fold)
{
    g_autoptr(SimTimeline) outline = simulate(experiment, no_fold);
    g_autoptr(GError) error = NULL;
    SimExplanation *explanation = sim_explain(experiment, outline, no_fold, &error);
    assert_no_error(error);
    return explanation;
}

static SimExplanation *explain(SimSchedule *schedule)
{
    write_star(0);
    g_autoptr(SimPlatform) platform = open_platform(
        schedule->n_ranks, "platform.name=star.xml platform.device.collective_share=0");
    g_autoptr(GError) error = NULL;
    sim_schedule_check(schedule, &error);
    assert_no_error(error);
    return explain_experiment(&(SimExperiment){.schedule = schedule, .platform = platform}, FALSE);
}

static double path_s(const SimExplanation *explanation, const char *kind)
{
    double time_s = 0;
    for (const cJSON *part = json_at(explanation->totals, "parts")->child; part != NULL;
         part = part->next)
        time_s += g_str_equal(json_text(part, "kind"), kind) ? json_number(part, "time_s") : 0;
    return time_s;
}

static double step_without_s(const SimExplanation *explanation, SimFreed freed, const char *axis)
{
    for (guint i = 0; i < explanation->worths->len; i++) {
        const SimWorth *worth = &g_array_index(explanation->worths, SimWorth, i);
        if (worth->freed == freed && g_strcmp0(worth->axis, axis) == 0)
            return worth->step_s;
    }
    ck_abort_msg("no worth of resource %d", freed);
    return 0;
}

static void assert_step(const SimExplanation *explanation, guint index, guint rank, double end_s)
{
    const SimPathStep *step = &g_array_index(explanation->path, SimPathStep, index);
    ck_assert_uint_eq(explanation->timeline->lanes[step->lane].rank, rank);
    assert_close(step->span.end_s, end_s, 1e-6);
}

/* Rank 1 comes to an all-gather after 3 ms and rank 0 after 1; then rank 0 has 2 ms of work. */
static SimSchedule *late_peer(void)
{
    SimSchedule *schedule = toy_schedule_new(2, 1);
    for (guint rank = 0; rank < 2; rank++) {
        toy_issue(schedule, rank, kernel(rank == 0 ? 1e-3 : 3e-3, 0));
        toy_issue_collective(schedule, rank, 0, 100 * MB,
                             (SimOp){.name = "gather",
                                     .collective = SIM_ALL_GATHER,
                                     .wait_streams = SIM_STREAM_BIT(SIM_STREAM_COMPUTE)});
    }
    toy_issue(schedule, 0, kernel(2e-3, SIM_ALL_STREAMS));
    return schedule;
}

static void assert_path_of_late_peer(const SimExplanation *explanation)
{
    ck_assert_uint_eq(explanation->path->len, 3);
    assert_step(explanation, 0, 1, 3e-3);
    assert_step(explanation, 1, 0, 4e-3);
    assert_step(explanation, 2, 0, 6e-3);
    assert_close(path_s(explanation, "messages"), 1e-3, 1e-6);
}

/* Rank 0 waits 3 ms at the all-gather, but a free one still waits 2 ms for rank 1. */
START_TEST(test_path_goes_through_the_member_that_comes_last)
{
    g_autoptr(SimSchedule) schedule = late_peer();
    g_autoptr(SimExplanation) explanation = explain(schedule);
    assert_path_of_late_peer(explanation);
    assert_close(step_without_s(explanation, SIM_FREE_AXIS, "group 0"), 5e-3, 1e-6);
}
END_TEST

START_TEST(test_path_of_a_trace_needs_only_its_times)
{
    g_autoptr(SimSchedule) schedule = late_peer();
    g_autoptr(SimExplanation) simulated = explain(schedule);
    g_autoptr(SimOutput) output = sim_output_open("late.json", NULL);
    sim_write_perfetto(output, schedule, simulated->timeline, NULL);
    ck_assert(sim_output_commit(output, NULL));

    g_autoptr(GError) error = NULL;
    g_autoptr(SimExplanation) measured = sim_explain_measured(schedule, "late.json", &error);
    assert_no_error(error);
    assert_path_of_late_peer(measured);

    toy_issue(schedule, 1, kernel(1e-3, 0));
    ck_assert_ptr_null(sim_explain_measured(schedule, "late.json", &error));
    assert_contains(error->message, "late.json: is not a trace of every rank of this job");
}
END_TEST

START_TEST(test_hidden_collective_is_off_the_path_and_worth_nothing)
{
    g_autoptr(SimSchedule) schedule = toy_schedule_new(2, 1);
    toy_gather_everywhere(schedule, 0, 100 * MB);
    toy_issue(schedule, 0, kernel(2e-3, 0));
    toy_issue(schedule, 0, kernel(1e-3, SIM_ALL_STREAMS));
    g_autoptr(SimExplanation) explanation = explain(schedule);
    assert_close(path_s(explanation, "kernels"), 3e-3, 1e-6);
    assert_close(step_without_s(explanation, SIM_FREE_AXIS, "group 0"), 3e-3, 1e-6);
}
END_TEST

/* Messages of 1 and 3 ms share their links for a step of 4 ms, all of which is on the second. Yet
 * the first is worth 1 ms, and the second only 3. */
START_TEST(test_worth_of_axes_that_share_links)
{
    g_autoptr(SimSchedule) schedule = toy_schedule_new(2, 2);
    toy_gather_everywhere(schedule, 0, 100 * MB);
    toy_gather_everywhere(schedule, 1, 300 * MB);
    toy_issue(schedule, 0, kernel(0.5e-3, 0));
    g_autoptr(SimExplanation) explanation = explain(schedule);
    assert_close(path_s(explanation, "messages"), 4e-3, 1e-6);
    assert_close(step_without_s(explanation, SIM_FREE_AXIS, "group 0"), 3e-3, 1e-6);
    assert_close(step_without_s(explanation, SIM_FREE_AXIS, "group 1"), 1e-3, 1e-6);
    assert_close(step_without_s(explanation, SIM_FREE_MESSAGES, NULL), 0.5e-3, 1e-6);

    ck_assert_int_eq(cJSON_GetArraySize(explanation->links), 1);
    const cJSON *use = explanation->links->child;
    ck_assert_str_eq(json_text(use, "kind"), "star_link");
    ck_assert_double_eq(json_number(use, "count"), 4);
    assert_close(json_number(use, "busy_s"), (50 + 150) * MB / LINK_BYTES_PER_S, 1e-6);
    assert_close(json_number(use, "by_axis_s.group 0"), 1e-3, 1e-6);
}
END_TEST

/* Only the last kernel is on the path: making the others faster gains nothing. */
START_TEST(test_slow_host_is_the_path)
{
    g_autoptr(SimSchedule) schedule = toy_schedule_new(1, 0);
    schedule->launch_s = 1e-3;
    for (guint i = 0; i < 10; i++)
        toy_issue(schedule, 0, kernel(1e-4, 0));
    g_autoptr(SimExplanation) explanation = explain(schedule);
    assert_close(path_s(explanation, "host"), 10e-3, 1e-9);
    assert_close(path_s(explanation, "kernels"), 1e-4, 1e-9);
    assert_close(step_without_s(explanation, SIM_FREE_LAUNCH, NULL), 1e-3, 1e-9);
}
END_TEST

/* The host stands still during a long kernel, for its result or for room in the queue. */
START_TEST(test_path_leaves_the_host_where_it_stood_still)
{
    const guint n_short = 3000;
    g_autoptr(SimSchedule) schedule = toy_schedule_new(1, 0);
    schedule->launch_s = 1e-5;
    toy_issue(schedule, 0, kernel(0.1, 0));
    if (_i == 0)
        toy_issue(schedule, 0, (SimOp){SIM_OP_HOST_WAIT, .name = "wait"});
    for (guint i = 0; i < n_short; i++)
        toy_issue(schedule, 0, kernel(1e-6, 0));
    g_autoptr(SimExplanation) explanation = explain(schedule);
    guint n_ahead = _i == 0 ? 0 : SIM_QUEUE_DEPTH - 1;
    assert_close(path_s(explanation, "kernels"), 0.1 + 1e-6, 1e-9);
    assert_close(path_s(explanation, "host"), (1 + n_short - n_ahead) * 1e-5, 1e-9);
}
END_TEST

/* Returns the sender's slot and then the receiver's, each on a stream of its own. */
static void link_stages(SimSchedule *schedule, guint from, guint to, guint *slots)
{
    SimMember ends[] = {{from, 0}, {to, 0}};
    for (guint i = 0; i < 2; i++) {
        SimProgram *program = schedule->programs->pdata[ends[i].rank];
        SimSlot slot = {"pp", i == 0 ? SIM_SLOT_SEND : SIM_SLOT_RECEIVE, 2,
                        sim_program_add_stream(program, i == 0 ? "send" : "receive"),
                        .links_stages = TRUE};
        slots[i] = ends[i].slot = sim_program_add_slot(program, slot);
    }
    sim_schedule_add_communicator(schedule, ends, 2);
}

/* Returns the bit of its stream. */
static guint32 transfer(SimSchedule *schedule, guint rank, const SimMessage *messages,
                        guint n_messages, guint32 wait_streams)
{
    guint stream = sim_program_slot(sim_schedule_program(schedule, rank), messages->slot)->stream;
    toy_issue(schedule, rank,
              (SimOp){SIM_OP_TRANSFER, stream, wait_streams, .name = "transfer",
                      .messages = messages, .n_messages = n_messages});
    return SIM_STREAM_BIT(stream);
}

/* m micro-batches cross p stages of t each, with hops of c < t, in (m + p - 1) t + (p - 1) c. */
START_TEST(test_pipeline_pays_for_its_bubble_and_hops)
{
    enum { P = 4, M = 8 };
    const double t = 5e-3;
    const double c = 1e-3;
    g_autoptr(SimSchedule) schedule = toy_schedule_new(P, 0);
    guint slots[P][2];
    for (guint stage = 0; stage + 1 < P; stage++)
        link_stages(schedule, stage, stage + 1, slots[stage]);
    for (guint i = 0; i < P * M; i++) {
        guint stage = i % P;
        guint32 input =
            stage > 0 ? transfer(schedule, stage, &(SimMessage){slots[stage - 1][1], 50 * MB}, 1, 0)
                      : 0;
        toy_issue(schedule, stage, kernel(t, input));
        if (stage + 1 < P)
            transfer(schedule, stage, &(SimMessage){slots[stage][0], 50 * MB}, 1,
                     SIM_STREAM_BIT(SIM_STREAM_COMPUTE));
    }
    g_autoptr(SimExplanation) explanation = explain(schedule);
    assert_close(path_s(explanation, "kernels"), (M + P - 1) * t, 1e-6);
    assert_close(path_s(explanation, "messages"), (P - 1) * c, 1e-6);
    ck_assert_double_eq(json_number(explanation->totals, "rank_count"), P);
    assert_close(step_without_s(explanation, SIM_FREE_AXIS, "pp"), (M + P - 1) * t, 1e-6);
    assert_close(step_without_s(explanation, SIM_FREE_BUBBLE, NULL), M * t, 1e-6);
    assert_close(json_number(explanation->links->child, "busy_s"), M * c, 1e-6);
}
END_TEST

/* Rank 1 sends for 10 ms from the start, and receives for 1 ms from a peer that comes after 2. */
START_TEST(test_path_follows_the_transfer_that_ends_last)
{
    g_autoptr(SimSchedule) schedule = toy_schedule_new(3, 0);
    guint in[2];
    guint out[2];
    link_stages(schedule, 0, 1, in);
    link_stages(schedule, 1, 2, out);
    GArray *slots = sim_schedule_program(schedule, 1)->slots;
    g_array_index(slots, SimSlot, out[0]).stream = g_array_index(slots, SimSlot, in[1]).stream;
    toy_issue(schedule, 0, kernel(2e-3, 0));
    transfer(schedule, 0, &(SimMessage){in[0], 50 * MB}, 1, SIM_ALL_STREAMS);
    transfer(schedule, 1, (SimMessage[]){{in[1], 50 * MB}, {out[0], 500 * MB}}, 2, 0);
    transfer(schedule, 2, &(SimMessage){out[1], 500 * MB}, 1, 0);
    toy_issue(schedule, 1, kernel(1e-3, SIM_ALL_STREAMS));
    g_autoptr(SimExplanation) explanation = explain(schedule);
    assert_close(path_s(explanation, "messages"), 10e-3, 1e-6);
    assert_close(path_s(explanation, "kernels"), 1e-3, 1e-6);
}
END_TEST

static const char *const examples[] = {
    "small-pipeline.json",
    "zero-bubble.json",
    "mixtral-8x7b-h100.json",
    "llama3-8b-fsdp.json",
    "dlrm-2d-h100.json",
    "flux-offload.json habits.hook_time=0 habits.staging_bandwidth=0 habits.page_fault_bandwidth=0",
    "llama2-13b-zero-offload.json habits.hook_time=0 habits.staging_bandwidth=0",
    "mesh-mlp.json",
};

/* With a free host, any time that the path gave to the host would be a dependency that it lost. */
START_TEST(test_path_of_an_example_has_no_gap)
{
    g_autoptr(SimExperiment) experiment = load_experiment("source/workloads/%s", examples[_i]);
    experiment->schedule->launch_s = experiment->schedule->message_extra_s = 0;
    g_autoptr(SimExplanation) explanation = explain_experiment(experiment, FALSE);
    double step_s = explanation->timeline->step_s;
    assert_close(json_number(explanation->totals, "length_s"), step_s, 1e-12);
    ck_assert_double_eq(path_s(explanation, "host"), 0);
    for (const cJSON *use = explanation->links->child; use != NULL; use = use->next)
        ck_assert_double_le(json_number(use, "busy_s"), step_s);
}
END_TEST

void add_explanation_tests(TCase *tests)
{
    tcase_add_test(tests, test_path_goes_through_the_member_that_comes_last);
    tcase_add_test(tests, test_path_of_a_trace_needs_only_its_times);
    tcase_add_test(tests, test_hidden_collective_is_off_the_path_and_worth_nothing);
    tcase_add_test(tests, test_worth_of_axes_that_share_links);
    tcase_add_test(tests, test_slow_host_is_the_path);
    tcase_add_loop_test(tests, test_path_leaves_the_host_where_it_stood_still, 0, 2);
    tcase_add_test(tests, test_pipeline_pays_for_its_bubble_and_hops);
    tcase_add_test(tests, test_path_follows_the_transfer_that_ends_last);
    add_table_test(tests, test_path_of_an_example_has_no_gap, examples);
}
