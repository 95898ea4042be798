/* Several jobs on one fabric. */
#include "engine/together.h"
#include "toys.h"

static const double size_bytes = 1e8;

static const char *const engines[] = {"folded", "simgrid"};

/* Two ranks that compute for @compute_s, and then exchange half a buffer each. */
static SimSchedule *exchange_after(double compute_s)
{
    SimSchedule *schedule = toy_schedule_new(2, 1);
    for (guint rank = 0; rank < 2; rank++) {
        if (compute_s > 0)
            toy_issue(schedule, rank, (SimOp){SIM_OP_KERNEL, .measured_s = compute_s});
        toy_issue_collective(
            schedule, rank, 0, (gint64)size_bytes,
            (SimOp){.collective = SIM_ALL_GATHER, .wait_streams = SIM_ALL_STREAMS});
    }
    return schedule;
}

/* All traffic crosses one backbone, which a job by itself fills for 0.1 s. The second job never
 * pauses, so the first gets half of it, and the second has it all for 0.7 s and then half for 0.2
 * s: 8 steps in 0.9 s. */
START_TEST(test_jobs_share_a_backbone_for_as_long_as_both_send)
{
    write_platform("shared.xml", "<cluster id='c' prefix='g' suffix='' radical='0-3' speed='1Tf' "
                                 "bw='1TBps' lat='0s' bb_bw='1GBps' bb_lat='0s'/>");
    g_autoptr(SimPlatform) platform =
        open_platform(4, "platform.name=shared.xml engine=%s", engines[_i]);
    g_autoptr(SimSchedule) bursty = exchange_after(0.7);
    g_autoptr(SimSchedule) steady = exchange_after(0);
    SimTenant tenants[] = {{bursty, 0, 0.8}, {steady, 2, 0.1}};
    const double together_s[] = {0.9, 0.9 / 8};
    for (guint i = 0; i < 2; i++) {
        g_autoptr(SimTimeline) alone = sim_simulate_alone(tenants, 2, i, platform, NULL);
        g_autoptr(SimTimeline) together = sim_simulate_together(tenants, 2, i, platform, NULL);
        assert_close(alone->step_s, tenants[i].step_s, 1e-5);
        assert_close(together->step_s, together_s[i], 1e-5);
        const SimLaneTimes *times = &together->lanes[0].times;
        assert_close(times->compute_s + times->exposed_s[0], together_s[i], 1e-5);
    }
}
END_TEST

static const char *const pairs[][2] = {
    {"small-pipeline.json", "llama2-13b-zero-offload.json"},
    {"paddle-llama3-8b.json", "zero-bubble.json"},
};

START_TEST(test_jobs_on_links_of_their_own_run_as_they_do_alone)
{
    g_autoptr(cJSON) both =
        run_for_json("run source/workloads/%s --beside source/workloads/%s --platform dgx-h100",
                     pairs[_i][0], pairs[_i][1]);
    for (guint i = 0; i < 2; i++) {
        g_autoptr(cJSON) own =
            run_for_json("run source/workloads/%s --platform dgx-h100", pairs[_i][i]);
        const cJSON *job = i == 0 ? both : json_at(both, "beside")->child;
        assert_close(json_number(job, "alone.step_s"), json_number(own, "step_s"), 1e-6);
        assert_close(json_number(job, "step_s"), json_number(own, "step_s"), 1e-6);
        assert_close(json_number(job, "breakdown.bubble_s") + 1,
                     json_number(own, "breakdown.bubble_s") + 1, 1e-6);
        ck_assert_double_eq(json_number(job, "first_rank"), i * json_number(both, "devices"));
    }
}
END_TEST

#define TWO_JOBS                                                                                   \
    "run source/workloads/small-pipeline.json --beside source/workloads/small-pipeline.json "

/* The second job has ranks 8 to 15, on a node of its own. */
START_TEST(test_fault_slows_the_job_whose_rank_it_names)
{
    g_autoptr(cJSON) healthy = run_for_json("run source/workloads/small-pipeline.json");
    g_autoptr(cJSON) slow = run_for_json(
        "run source/workloads/small-pipeline.json --set faults.rank=2 --set faults.slowdown=2");
    g_autoptr(cJSON) both =
        run_for_json(TWO_JOBS "--set faults.rank=%d --set faults.slowdown=2", 8 * _i + 2);
    const cJSON *jobs[] = {both, json_at(both, "beside")->child};
    assert_close(json_number(jobs[_i], "step_s"), json_number(slow, "step_s"), 1e-6);
    assert_close(json_number(jobs[1 - _i], "step_s"), json_number(healthy, "step_s"), 1e-6);
}
END_TEST

START_TEST(test_result_describes_the_shared_machine)
{
    write_json("engine.json", "{'model': 'llama3-8b', 'seq': 64, 'global_batch': 8, 'parallel': "
                              "{'dp': 8}, 'engine': 'simgrid'}");
    g_autoptr(cJSON) both = run_for_json(
        "run source/workloads/small-pipeline.json --beside engine.json --set platform.sites=2 "
        "--set platform.routing=ecmp --set platform.seeds=3");
    g_autoptr(cJSON) own = run_for_json("run source/workloads/small-pipeline.json");
    assert_close(json_number(both, "step_s"), json_number(own, "step_s"), 1e-6);
    assert_contains(json_text(both, "job.platform"), "of the 16 that the jobs share");
    assert_contains(json_text(json_at(both, "beside")->child, "job.platform"), "2 sites");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(both, "routing.steps_s")), 3);
    g_autofree char *remarks = json_remarks(both);
    assert_contains(remarks, "engine.json: its key engine is not applied");
}
END_TEST

START_TEST(test_neighbour_may_be_a_folder_of_traces)
{
    cJSON_Delete(run_for_json("run source/workloads/small-pipeline.json --kineto ranks"));
    g_autoptr(cJSON) own = run_for_json("run ranks --platform dgx-h100");
    g_autoptr(cJSON) both = run_for_json("run source/workloads/small-pipeline.json --beside ranks");
    assert_close(json_number(json_at(both, "beside")->child, "step_s"), json_number(own, "step_s"),
                 1e-6);
}
END_TEST

void add_neighbour_tests(TCase *tests)
{
    add_table_test(tests, test_jobs_share_a_backbone_for_as_long_as_both_send, engines);
    add_table_test(tests, test_jobs_on_links_of_their_own_run_as_they_do_alone, pairs);
    tcase_add_loop_test(tests, test_fault_slows_the_job_whose_rank_it_names, 0, 2);
    tcase_add_test(tests, test_result_describes_the_shared_machine);
    tcase_add_test(tests, test_neighbour_may_be_a_folder_of_traces);
}
