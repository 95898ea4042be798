/* The checker refuses schedules that would hang, and names the operations at fault. */
#include "toys.h"

static void assert_refused(const SimSchedule *schedule, const char *first, const char *second)
{
    g_autoptr(GError) error = NULL;
    ck_assert(!sim_schedule_check(schedule, &error));
    assert_contains(error->message, first);
    assert_contains(error->message, second);
}

START_TEST(test_different_sizes_are_named)
{
    g_autoptr(SimSchedule) schedule = toy_schedule_new(2, 1);
    toy_issue_collective(schedule, 0, 0, 1000, (SimOp){.name = "small"});
    toy_issue_collective(schedule, 1, 0, 2000, (SimOp){.name = "large"});
    assert_refused(schedule, "\"small\" of rank 0", "\"large\" of rank 1");
}
END_TEST

START_TEST(test_different_collectives_are_named)
{
    g_autoptr(SimSchedule) schedule = toy_schedule_new(2, 1);
    toy_issue_collective(schedule, 0, 0, 1000, (SimOp){.name = "x", .collective = SIM_ALL_GATHER});
    toy_issue_collective(schedule, 1, 0, 1000, (SimOp){.name = "x", .collective = SIM_ALL_REDUCE});
    assert_refused(schedule, "all_gather", "all_reduce");
}
END_TEST

START_TEST(test_collective_that_a_member_skips_is_named)
{
    g_autoptr(SimSchedule) schedule = toy_schedule_new(3, 1);
    toy_gather_everywhere(schedule, 0, 1000);
    toy_issue_collective(schedule, 2, 0, 1000, (SimOp){.name = "extra"});
    assert_refused(schedule, "cannot finish", "rank 2 waits in \"extra\"");
}
END_TEST

/* Two ranks that enter two groups in opposite orders. */
static SimSchedule *crossed_schedule(guint32 wait_streams)
{
    static const char *const names[] = {"left", "right"};
    SimSchedule *schedule = toy_schedule_new(2, 2);
    for (guint rank = 0; rank < 2; rank++) {
        for (guint turn = 0; turn < 2; turn++)
            toy_issue_collective(schedule, rank, rank ^ turn, 1000,
                                 (SimOp){.name = names[rank ^ turn], .wait_streams = wait_streams});
    }
    return schedule;
}

START_TEST(test_cycle_across_ranks_is_named)
{
    g_autoptr(SimSchedule) schedule = crossed_schedule(SIM_ALL_STREAMS);
    assert_refused(schedule, "rank 0 waits in \"left\"", "rank 1 waits in \"right\"");
}
END_TEST

START_TEST(test_opposite_orders_on_independent_streams_are_no_cycle)
{
    g_autoptr(SimSchedule) schedule = crossed_schedule(0);
    ck_assert(sim_schedule_check(schedule, NULL));
}
END_TEST

void add_checker_tests(TCase *tests)
{
    tcase_add_test(tests, test_different_sizes_are_named);
    tcase_add_test(tests, test_different_collectives_are_named);
    tcase_add_test(tests, test_collective_that_a_member_skips_is_named);
    tcase_add_test(tests, test_cycle_across_ranks_is_named);
    tcase_add_test(tests, test_opposite_orders_on_independent_streams_are_no_cycle);
}
