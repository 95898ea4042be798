/* Traces of PyTorch's profiler, written here with round times, in microseconds. */
#include <glib/gstdio.h>

#include "support.h"
#include "trace/names.h"

#define CALL(name, ts, dur, id)                                                                    \
    "{'ph':'X','cat':'cuda_runtime','name':'" name "','pid':9,'tid':9,'ts':" #ts ",'dur':" #dur    \
    ",'args':{'correlation':" #id "}},"
#define RAN(name, stream, ts, dur, id, args)                                                       \
    "{'ph':'X','cat':'kernel','name':'" name "','pid':0,'tid':" #stream ",'ts':" #ts               \
    ",'dur':" #dur ",'args':{'stream':" #stream ",'correlation':" #id args "}},"
#define KERNEL(name, launch, ts, dur, id)                                                          \
    CALL("cudaLaunchKernel", launch, 0, id) RAN(name, 7, ts, dur, id, "")
#define NCCL(launch, ts, dur, id, args)                                                            \
    CALL("cudaLaunchKernel", launch, 0, id) RAN("ncclDevKernel_AllReduce", 20, ts, dur, id, args)
#define SLICE(cat, name, tid, ts, dur, args)                                                       \
    "{'ph':'X','cat':'" cat "','name':'" name "','pid':9,'tid':" #tid ",'ts':" #ts ",'dur':" #dur  \
    ",'args':{" args "}},"
#define MEGABYTE(ranks, size)                                                                      \
    ",'Collective name':'allreduce','In msg nelems':250000,'Out msg nelems':250000,"               \
    "'dtype':'Float','Group size':" #size ",'Process Group Ranks':'" ranks "'"
#define PAIR MEGABYTE("[0, 1]", 2)
#define SHAPES "'Input Dims':[[500,500]],'Input type':['float']"

static void write_trace(const char *path, int rank, int world_size, const char *events)
{
    write_json(path, "{'distributedInfo':{'rank':%d,'world_size':%d},'traceEvents':[%s{'ph':'M'}]}",
               rank, world_size, events);
}

/* A ring all-reduce of 1 MB over n ranks takes 2 (n - 1) / n x 10 ms here. */
static void write_slow_platform(void)
{
    write_file("slow.xml",
               "<?xml version='1.0'?><!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>"
               "<platform version='4.1'><cluster id='c' prefix='g' suffix='' radical='0-7' "
               "speed='1Tf' bw='100MBps' lat='0s' sharing_policy='SPLITDUPLEX'/></platform>");
}

static double step_us(const char *words)
{
    g_autoptr(cJSON) root = run_for_json("run %s", words);
    return 1e6 * json_number(root, "step_s");
}

static const struct {
    int world_size;
    const char *events;
    double recorded_us, slow_us;
} jobs[] = {
    /* A kernel starts as the collective ends, so it was waiting for it. */
    {2, KERNEL("a", 0, 0, 1000, 1) NCCL(10, 1000, 200, 2, PAIR) KERNEL("b", 20, 1200, 300, 3), 1500,
     11300},
    /* It runs beside the collective, so it was not. */
    {2, KERNEL("a", 0, 0, 1000, 1) NCCL(10, 1000, 200, 2, PAIR) KERNEL("b", 20, 1000, 300, 3), 1300,
     11000},
    /* The collective was long over, but the host asked the stream to wait. */
    {2,
     KERNEL("a", 0, 0, 1000, 1) NCCL(10, 1000, 200, 2, PAIR) CALL("cudaStreamWaitEvent", 1900, 1, 3)
         KERNEL("b", 2000, 2000, 300, 4),
     2300, 11300},
    /* The same, with the streams named; the wait is for the event, and not for all before it. */
    {2,
     NCCL(0, 0, 200, 1, PAIR) CALL("cudaEventRecord", 5, 1, 2) NCCL(10, 200, 200, 3, PAIR) CALL(
         "cudaStreamWaitEvent", 900, 1,
         4) "{'ph':'X','cat':'cuda_sync','pid':0,'ts':900,'dur':1,'args':{'stream':7,'correlation':"
            "4,'wait_on_stream':20,'wait_on_cuda_event_record_corr_id':2}}," KERNEL("b", 1000, 1000,
                                                                                    15000, 5),
     16000, 25000},
    /* The host waits, and then works for 500 us. */
    {2,
     NCCL(0, 0, 200, 1, PAIR) CALL("cudaDeviceSynchronize", 10, 190, 2)
         KERNEL("b", 700, 700, 300, 3),
     1000, 10800},
    /* The size comes from the shapes, and the group is everyone. */
    {4, SLICE("user_annotation", "nccl:all_reduce", 9, 0, 20, SHAPES) NCCL(10, 10, 200, 1, ""), 200,
     15000},
    /* Without a size it stays as it was. */
    {2, KERNEL("a", 0, 0, 1000, 1) NCCL(10, 1000, 200, 2, ""), 1200, 1200},
    /* The missing ranks form groups with the same stride. */
    {8, NCCL(0, 0, 200, 1, MEGABYTE("[0, 2, ..., 6]", 4)), 200, 15000},
    /* ROCm's calls, and the categories and the threads of PyTorch 1.8 to 1.11. */
    {2,
     CALL("hipLaunchKernel", 0, 0, 1) RAN("rcclGenericKernel", 20, 0, 200, 1, PAIR)
         CALL("hipDeviceSynchronize", 10, 190, 2)
             CALL("hipLaunchKernel", 700, 0,
                  3) "{'ph':'X','cat':'Kernel','name':'b','pid':0,'tid':'stream "
                     "7','ts':700,'dur':300,'args':{'correlation':3}},",
     1000, 10800},
    /* A CPU: the inner operator is part of the outer one. */
    {2,
     SLICE("cpu_op", "aten::linear", 1, 0, 1000, "") SLICE("cpu_op", "aten::addmm", 1, 100, 800, "")
         SLICE("cpu_op", "c10d::allreduce_", 1, 1000, 10, "")
             SLICE("user_annotation", "gloo:all_reduce", 2, 1010, 490, SHAPES)
                 SLICE("cpu_op", "aten::add_", 1, 1600, 400, ""),
     2000, 11510},
};

START_TEST(test_trace_has_its_span_and_answers_a_slower_link)
{
    write_slow_platform();
    write_trace("t.json", 0, jobs[_i].world_size, jobs[_i].events);
    assert_close(step_us("t.json"), jobs[_i].recorded_us, 1e-6);
    assert_close(step_us("t.json --platform slow.xml"), jobs[_i].slow_us, 1e-6);
}
END_TEST

START_TEST(test_trace_keeps_its_span_through_chakra)
{
    write_trace("t.json", 0, jobs[_i].world_size, jobs[_i].events);
    cJSON_Delete(run_for_json("schedule t.json --chakra job%d", _i));
    g_autofree char *prefix = g_strdup_printf("job%d", _i);
    assert_close(step_us(prefix), jobs[_i].recorded_us, 1e-6);
}
END_TEST

/* Rank 1 is 4 ms late, and in the second case its clock is a second ahead too. */
static const char *const late_ranks[] = {
    KERNEL("a", 0, 0, 5000, 1) NCCL(10, 5000, 200, 2, PAIR),
    KERNEL("a", 1000000, 1000000, 5000, 1) NCCL(1000010, 1005000, 200, 2, PAIR),
};

START_TEST(test_collective_waits_for_the_last_rank)
{
    write_slow_platform();
    g_mkdir("late", 0777);
    write_trace("late/a.json", 1, 2, late_ranks[_i]);
    write_trace("late/b.json", 0, 2, KERNEL("a", 0, 0, 1000, 1) NCCL(10, 1000, 4200, 2, PAIR));
    assert_close(step_us("late"), 5200, 1e-6);
    assert_close(step_us("late/a.json late/b.json --platform slow.xml"), 15000, 1e-6);
}
END_TEST

START_TEST(test_output_says_what_is_assumed_and_not_retimed)
{
    write_trace("t.json", 1, 4, NCCL(0, 0, 200, 1, PAIR) NCCL(10, 200, 200, 2, ""));
    g_autoptr(Outcome) outcome = run_program("run t.json --platform dgx-b200");
    assert_contains(outcome->out, "only 1 of the 4 ranks has a trace");
    assert_contains(
        outcome->out,
        "1 of the 2 collectives of rank 1 cannot be re-timed: they have no recorded size");

    write_trace("u.json", 0, 4, NCCL(0, 0, 200, 1, PAIR) NCCL(10, 200, 100, 2, PAIR));
    g_autoptr(Outcome) uneven = run_program("run t.json u.json --platform dgx-b200");
    assert_contains(uneven->out, "do not pair off");
    cJSON_Delete(run_for_json("schedule t.json"));
    g_autoptr(cJSON) memory = run_for_json("memory t.json");
    ck_assert(cJSON_IsNull(json_at(memory, "fits")));
}
END_TEST

START_TEST(test_one_step_can_be_chosen)
{
    write_trace("t.json", 0, 1,
                SLICE("user_annotation", "ProfilerStep#4", 9, 0, 100, "")
                    SLICE("user_annotation", "ProfilerStep#5", 9, 100, 100, "")
                        KERNEL("a", 0, 0, 300, 1) KERNEL("a", 150, 300, 500, 2));
    assert_close(step_us("t.json"), 800, 1e-6);
    assert_close(step_us("t.json --set trace.step=5"), 500, 1e-6);
    g_autoptr(Outcome) outcome = run_program("run t.json --set trace.step=6");
    assert_contains(outcome->err, "the steps are 4, 5");
}
END_TEST

static const struct {
    const char *text, *message;
} bad_files[] = {
    {"{'traceEvents':[{'ph':'X','cat':'kern", "cut short"},
    {"{'deviceProperties':[{'id':0},", "cut short"},
    {"{'traceEvents':[{'ph':X}]}", "damaged"},
    {"{'traceEvents':[]}", "has no kernels or operators"},
    {"{'traceEvents':[{'ph':'X','cat':'v8','name':'gc','ts':0,'dur':1}]}",
     "has no kernels or operators"},
    {"{'traceEvents':[" RAN("a", 7, 0, 0, 1, "") "{}]}", "takes any time"},
    {"{'traceEvents':[" RAN("a", 7, 0, 1, 1, "") RAN("a", 7, 1e15, 1, 2, "") "{}]}", "days"},
    {"{'distributedInfo':{'rank':2,'world_size':2},'traceEvents':[" RAN("a", 7, 0, 1, 1, "") "{}]}",
     "outside the world_size"},
};

START_TEST(test_bad_trace_is_refused)
{
    write_json("bad.json", "%s", bad_files[_i].text);
    g_autoptr(Outcome) outcome = run_program("run bad.json");
    ck_assert_int_eq(outcome->status, 2);
    assert_contains(outcome->err, "bad.json: ");
    assert_contains(outcome->err, bad_files[_i].message);
}
END_TEST

START_TEST(test_files_must_be_of_one_job)
{
    write_trace("a.json", 0, 2, KERNEL("a", 0, 0, 1, 1));
    write_trace("b.json", 1, 4, KERNEL("a", 0, 0, 1, 1));
    g_autoptr(Outcome) twice = run_program("run a.json a.json");
    assert_contains(twice->err, "both of rank 0");
    g_autoptr(Outcome) mixed = run_program("run a.json b.json");
    assert_contains(mixed->err, "give the traces of one job");
    g_autoptr(Outcome) keyed = run_program("run a.json --set parallel.tp=2");
    assert_contains(keyed->err, "does not apply to a recorded trace");
}
END_TEST

START_TEST(test_file_may_be_untidy)
{
    write_json("bom.json", "\xef\xbb\xbf{\r\n'traceEvents':[\r\n" RAN("a", 7, 0, 5, 1,
                                                                      ",'rate': inf") "{}]}\r\n");
    assert_close(step_us("bom.json"), 5, 1e-6);
    write_json("cut.json", "{'traceEvents':[" RAN("a\tb", 7, 0, 5, 1, ",'rate':-nan") "\n],}");
    assert_close(step_us("cut.json"), 5, 1e-6);
    g_autofree char *text = read_file("bom.json");
    gsize size_bytes = 0;
    g_autofree char *wide = g_convert(text, -1, "UTF-16LE", "UTF-8", NULL, &size_bytes, NULL);
    ck_assert(g_file_set_contents("wide.json", wide, (gssize)size_bytes, NULL));
    g_autoptr(Outcome) outcome = run_program("run wide.json");
    assert_contains(outcome->err, "is in UTF-16");
}
END_TEST

/* As Python's json module writes them. Inside a text, the same words stay as they are. */
START_TEST(test_lists_may_hold_non_numbers)
{
    write_json("t.json", "{'traceEvents':[" RAN(
                             "a\\' [1, inf, 2]", 7, 0, 5, 1,
                             ",'in':[inf,nan, NaN,[-Infinity],\n Infinity\n,null,-1,]") "{}]}");
    assert_close(step_us("t.json"), 5, 1e-6);
    g_autoptr(Outcome) outcome = run_program("schedule t.json");
    assert_contains(outcome->out, "a\" [1, inf, 2]");
}
END_TEST

/* The file is read in pieces of 32 KiB, of which 64 bytes are kept back. Both ends fall on each
 * byte of the word in turn. */
START_TEST(test_non_number_may_span_two_pieces)
{
    const char *events = "'traceEvents':[{'args':{'rate': -inf}}," RAN("a", 7, 0, 5, 1, "") "]}";
    for (int n_before = 31; n_before < 39; n_before++) {
        write_json("t.json", "{%*s%s", (1 << 15) - 64 * _i - n_before, "", events);
        assert_close(step_us("t.json"), 5, 1e-6);
    }
}
END_TEST

static const char *const exported[] = {"small-pipeline", "zero-bubble", "tiny-dlrm-cpu",
                                       "llama2-13b-zero-offload"};

START_TEST(test_exports_read_back)
{
    const char *name = exported[_i];
    g_autoptr(cJSON) root =
        run_for_json("run source/workloads/%s.json --kineto %s --trace t.json.gz", name, name);
    double expected_us = 1e6 * json_number(root, "step_s");
    assert_close(step_us(name), expected_us, 1e-5);
    assert_close(step_us("t.json.gz"), expected_us, 1e-5);

    g_autoptr(cJSON) both = run_for_json("compare t.json.gz %s", name);
    assert_close(json_number(both, "compute.second_s"), json_number(root, "breakdown.compute_s"),
                 1e-4);
    g_autofree char *path = g_strconcat(name, "/rank1.json", NULL);
    g_autofree char *text = read_file(path);
    assert_contains(text, "\"rank\": 1,");
}
END_TEST

/* The export keeps the waits, so it answers a what-if as the workload does. */
START_TEST(test_export_answers_a_slower_link)
{
    write_slow_platform();
#define JOB                                                                                        \
    "source/workloads/tiny-cpu.json --platform slow.xml --set "                                    \
    "platform.device.memory_bandwidth=100GBps"
    double slow_us = step_us(JOB);
    g_autofree char *slow = read_file("slow.xml");
    g_autoptr(GString) fast = g_string_new(slow);
    g_string_replace(fast, "100MBps", "100GBps", 1);
    write_file("fast.xml", "%s", fast->str);
    ck_assert_double_lt(step_us(JOB " --platform fast.xml --kineto fast"), slow_us / 2);
    assert_close(step_us("fast --platform slow.xml"), slow_us, 0.01);
}
END_TEST

START_TEST(test_compare_goes_by_class)
{
    write_trace("real.json", 0, 2,
                KERNEL("ampere_sgemm_128x64_nn", 0, 0, 1000, 1) NCCL(10, 600, 800, 2, PAIR)
                    KERNEL("flash_fwd_kernel", 20, 1500, 500, 3));
    write_trace("other.json", 0, 2, KERNEL("nvjet_tst_256x128", 0, 0, 500, 1));
    g_autoptr(cJSON) root = run_for_json("compare other.json real.json");
    assert_close(json_number(root, "compute.second_s"), 1500e-6, 1e-9);
    assert_close(json_number(root, "exposed_communication.second_s"), 400e-6, 1e-9);
    assert_close(json_number(root, "idle.second_s"), 100e-6, 1e-9);
    assert_close(json_number(root, "overlap.second"), 0.5, 1e-9);
    ck_assert_str_eq(json_text(json_at(root, "kinds")->child, "kind"), "matmul");
    assert_close(json_number(json_at(root, "kinds")->child, "error"), -0.5, 1e-9);
    ck_assert_str_eq(json_text(json_at(root, "collectives")->child, "kind"), "all_reduce");
}
END_TEST

static const struct {
    const char *name;
    guint work;
} kernels[] = {
    {"sm90_xmma_gemm_bf16bf16_bf16f32_f32_tn_n", SIM_KERNEL_MATMUL},
    {"Cijk_Alik_Bljk_SB_MT64x16x32", SIM_KERNEL_MATMUL},
    {"fmha_cutlassF_f16_aligned_64x64_rf_sm80", SIM_KERNEL_ATTENTION},
    {"void at::native::vectorized_layer_norm_kernel<float>", SIM_KERNEL_NORM},
    {"void at::native::multi_tensor_apply_kernel<FusedAdamMathFunctor>", SIM_KERNEL_OPTIMIZER},
    {"vectorized_elementwise_kernel<4, GeluCUDAKernelImpl>", SIM_KERNEL_ACTIVATION},
    {"Memcpy DtoD (Device -> Device)", SIM_KERNEL_POINTWISE},
    {"Memcpy HtoD (Pinned -> Device)", SIM_WORK_HOST_COPY},
    {"void ncclDevKernel_Generic_4(ncclDevKernelArgsStorage<4096ul>)", SIM_WORK_COMMUNICATION},
};

START_TEST(test_kernel_is_classed_by_its_name)
{
    ck_assert_uint_eq(sim_work_of_name(kernels[_i].name), kernels[_i].work);
}
END_TEST

void add_profile_tests(TCase *tests)
{
    add_table_test(tests, test_trace_has_its_span_and_answers_a_slower_link, jobs);
    add_table_test(tests, test_collective_waits_for_the_last_rank, late_ranks);
    tcase_add_test(tests, test_output_says_what_is_assumed_and_not_retimed);
    tcase_add_test(tests, test_one_step_can_be_chosen);
    add_table_test(tests, test_bad_trace_is_refused, bad_files);
    tcase_add_test(tests, test_files_must_be_of_one_job);
    add_table_test(tests, test_trace_keeps_its_span_through_chakra, jobs);
    tcase_add_test(tests, test_file_may_be_untidy);
    tcase_add_test(tests, test_lists_may_hold_non_numbers);
    tcase_add_loop_test(tests, test_non_number_may_span_two_pieces, 0, 2);
    add_table_test(tests, test_exports_read_back, exported);
    tcase_add_test(tests, test_export_answers_a_slower_link);
    tcase_add_test(tests, test_compare_goes_by_class);
    add_table_test(tests, test_kernel_is_classed_by_its_name, kernels);
}
