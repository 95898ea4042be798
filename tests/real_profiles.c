/* Other people's traces of PyTorch's profiler. */
#include "support.h"

#define TRACES "source/../shared/files/kineto/"

/* From the first start to the last end of their kernels, copies and memsets. */
static const struct {
    const char *name;
    double span_us;
} traces[] = {
    {"128-rank-job", 1231339},
    {"a100-ddp-rank0-of-2-collective-args.json.gz", 660551},
    {"a100-event-sync-multi-stream.json.gz", 19506},
    {"a100-rank3-of-8.json.gz", 464594},
    {"dlrm-8xv100", 19685},
    {"mi250-rocm-single.json.gz", 8912},
};

START_TEST(test_real_trace_has_its_span)
{
    g_autoptr(cJSON) root = run_for_json("run " TRACES "%s", traces[_i].name);
    assert_close(json_number(root, "step_s"), 1e-6 * traces[_i].span_us, 1e-3);
}
END_TEST

/* Between two ranks, each sends the whole of an all-reduce. Nothing else can take longer than the
 * whole recording did. */
START_TEST(test_ddp_trace_answers_a_slower_link)
{
    const double recorded_bytes = 307323096;
    write_file("slow.xml",
               "<?xml version='1.0'?><!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>"
               "<platform version='4.1'><cluster id='c' prefix='g' suffix='' radical='0-1' "
               "speed='1Tf' bw='10MBps' lat='0s' sharing_policy='SPLITDUPLEX'/></platform>");
    g_autoptr(cJSON) root = run_for_json(
        "run " TRACES "a100-ddp-rank0-of-2-collective-args.json.gz --platform slow.xml");
    ck_assert_double_eq(json_number(root, "trace.collectives_as_recorded"), 0);
    ck_assert_double_gt(json_number(root, "step_s"), recorded_bytes / 10e6);
    ck_assert_double_lt(json_number(root, "step_s"),
                        recorded_bytes / 10e6 + json_number(root, "trace.span_s"));
}
END_TEST

void add_real_profile_tests(TCase *tests)
{
    add_table_test(tests, test_real_trace_has_its_span, traces);
    tcase_add_test(tests, test_ddp_trace_answers_a_slower_link);
}
