/* The fit behind calibrate, on times that follow from a known machine, and compare's arithmetic. */
#include "cost/kernel_time.h"
#include "replay/calibration/fit.h"
#include "replay/statistics.h"
#include "support.h"

static const double flops_per_s = 100e9;
static const double packing_bytes_per_s = 20e9;
static const double bytes_per_s = 10e9;
static const double link_bytes_per_s = 4e9;
static const double host_bytes_per_s[SIM_N_HOST_RESOURCES] = {2e9, 6e9, 5e9, 5e9, 7e9};

/* Between two ranks an all-reduce sends its size, as do those with a root; the others send half. */
static double known_time_s(const SimOp *op)
{
    if (op->kind == SIM_OP_OFFLOAD)
        return (double)op->kernel.traffic_bytes / host_bytes_per_s[op->resource];
    if (op->kind == SIM_OP_COLLECTIVE)
        return op->messages->size_bytes <= 256
                   ? 0
                   : (double)op->messages->size_bytes / link_bytes_per_s /
                         (op->collective == SIM_ALL_GATHER ? 2 : 1);
    const SimMatmulShape *shape = &op->kernel.matmul;
    double traffic_bytes = (double)op->kernel.traffic_bytes;
    if (sim_kernel_family(&op->kernel) != SIM_KERNEL_MATMUL)
        return traffic_bytes < 1000 ? 0 : traffic_bytes / bytes_per_s;
    return 2 * (double)(shape->m * shape->n * shape->k) / flops_per_s +
           traffic_bytes / packing_bytes_per_s;
}

/* What two workers would write on the known machine. */
static cJSON *known_result(const SimProbes *probes, gboolean overlaps)
{
    const SimProgram *program = probes->bench.program;
    double collective_s = known_time_s(sim_program_op(program, probes->overlapping_collective));
    cJSON *rank = cJSON_CreateObject();
    cJSON *pairs = cJSON_AddArrayToObject(rank, "durations_and_gaps_s");
    for (guint op = 0; op < program->ops->len; op++) {
        double pair_s[] = {known_time_s(sim_program_op(program, op)), 0};
        if (op == probes->overlapped_kernel && overlaps)
            pair_s[0] += 0.2 * collective_s;
        else if (op == probes->overlapped_kernel)
            pair_s[1] = collective_s;
        cJSON_AddItemToArray(pairs, cJSON_CreateDoubleArray(pair_s, 2));
    }
    cJSON *result = cJSON_Parse("{\"device\": \"known\", \"compute_units\": 1, \"tile\": 1}");
    cJSON *ranks = cJSON_AddArrayToObject(result, "ranks");
    cJSON_AddItemToArray(ranks, rank);
    cJSON_AddItemToArray(ranks, cJSON_Duplicate(rank, TRUE));
    return result;
}

START_TEST(test_fit_recovers_a_known_machine)
{
    const gboolean overlaps = _i;
    SimProbes probes = sim_probes_new(sim_find_backend("cpu", NULL), 2, 1U << SIM_FP32);
    g_autoptr(SimSchedule) schedule = probes.bench.schedule;
    probes.n_host_devices = overlaps ? 2 : 1;
    g_autoptr(cJSON) result = known_result(&probes, overlaps);

    SimCalibration fit = sim_fit_calibration(&probes, result);
    ck_assert_uint_eq(fit.n_ranks, schedule->n_ranks);
    ck_assert_double_lt(fit.collective_error, 1e-6);
    assert_close(fit.device.flops_per_s, flops_per_s, 1e-6);
    assert_close(fit.device.packing_bytes_per_s, packing_bytes_per_s, 1e-6);
    assert_close(fit.device.family_bytes_per_s[SIM_KERNEL_NORM], bytes_per_s, 1e-6);
    assert_close(fit.link_bytes_per_s, link_bytes_per_s, 1e-6);
    assert_close(fit.device.collective_efficiencies[SIM_REDUCE_SCATTER], 0.5, 1e-6);
    assert_close(fit.device.collective_efficiencies[SIM_ALL_TO_ALL], 0.5, 1e-6);
    assert_close(fit.device.collective_efficiencies[SIM_REDUCE], 1, 1e-6);
    assert_close(fit.device.collective_share, overlaps ? 0.2 : 1, 1e-6);

    /* The link's two directions count as their harmonic mean. */
    assert_close(sim_offload_bytes_per_s(&fit.device, SIM_HOST_LINK_IN, 2), 3e9, 1e-6);
    assert_close(sim_offload_bytes_per_s(&fit.device, SIM_HOST_NVME_READ, 2), 5e9, 1e-6);
    assert_close(sim_offload_bytes_per_s(&fit.device, SIM_HOST_CPU, 2), 7e9, 1e-6);
}
END_TEST

START_TEST(test_disturbed_times_are_left_out)
{
    const double times_s[] = {1.04, 1.5, 1.0, 1.08, 2.0};
    assert_close(sim_undisturbed_mean(times_s, 5), (1.04 + 1.0 + 1.08) / 3, 1e-12);
    ck_assert_uint_eq(sim_count_undisturbed(times_s, 5), 2);
    ck_assert_double_eq(sim_median(times_s, 5), 1.08);
}
END_TEST

#define ONE_DEVICE                                                                                 \
    "source/workloads/tiny-cpu.json --set parallel.dp=1 --set habits.launch_time=0 "               \
    "--set platform.device.kernel_latency=0 --set platform.device.flops_fp32=%dTFLOPS "            \
    "--set platform.device.matmul_latency=0 --set platform.device.tile_latency=0 "                 \
    "--set platform.device.tile_bandwidth=1e21 --set platform.device.memory_bandwidth=%dTB/s"

START_TEST(test_device_half_as_fast_doubles_every_kind)
{
    cJSON_Delete(run_for_json("run " ONE_DEVICE " --trace slow.json", 1, 1));
    cJSON_Delete(run_for_json("run " ONE_DEVICE " --trace fast.json.gz", 2, 2));
    g_autoptr(cJSON) root = run_for_json("compare slow.json fast.json.gz --trace both.json");
    assert_close(json_number(root, "step.error"), 1, 1e-9);
    ck_assert_double_eq(json_number(root, "memory.error"), 0);
    ck_assert_int_ge(cJSON_GetArraySize(json_at(root, "kinds")), 6);
    for (const cJSON *kind = json_at(root, "kinds")->child; kind != NULL; kind = kind->next)
        assert_close(json_number(kind, "error"), 1, 0.01); /* a trace has whole nanoseconds */

    g_autofree char *text = read_file("both.json");
    g_autoptr(cJSON) both = cJSON_Parse(text);
    ck_assert_int_gt(cJSON_GetArraySize(json_at(both, "traceEvents")),
                     2 * json_number(root, "matched"));
    assert_contains(text, "slow.json rank 0");
    assert_contains(text, "fast.json.gz rank 0");
}
END_TEST

START_TEST(test_compare_tells_other_jobs_and_other_files)
{
    cJSON_Delete(run_for_json("run " ONE_DEVICE " --trace a.json", 1, 1));
    cJSON_Delete(run_for_json("run " ONE_DEVICE " --set recompute=full --trace b.json", 1, 1));
    g_autoptr(cJSON) root = run_for_json("compare a.json b.json");
    ck_assert(cJSON_IsFalse(json_at(root, "same_operations")));
    ck_assert_double_eq(json_number(root, "only_in_first"), 0);
    ck_assert_double_gt(json_number(root, "only_in_second"), 0);

    ck_assert_int_eq(truncate("b.json", 20000), 0);
    g_autoptr(Outcome) cut = run_program("compare a.json b.json");
    ck_assert_int_eq(cut->status, 2);
    assert_contains(cut->err, "b.json: the trace is damaged or cut short");
    g_autoptr(Outcome) foreign = run_program("compare a.json source/workloads/tiny-cpu.json");
    ck_assert_int_eq(foreign->status, 2);
    assert_contains(foreign->err, "is not a trace");
}
END_TEST

/* Files that an earlier build wrote must keep opening, whole. */
START_TEST(test_stored_traces_and_calibration_open)
{
    g_autoptr(cJSON) both = run_for_json(
        "compare source/traces/tiny-cpu-simulated.json.gz source/traces/tiny-cpu-measured.json.gz");
    ck_assert(cJSON_IsTrue(json_at(both, "same_operations")));
    ck_assert_double_eq(json_number(both, "ranks"), 2);
    g_autoptr(cJSON) result = run_for_json(
        "run source/workloads/tiny-cpu.json --platform source/traces/tiny-cpu-machine.xml");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(result, "notes")), 0);
}
END_TEST

void add_calibration_tests(TCase *tests)
{
    tcase_add_test(tests, test_stored_traces_and_calibration_open);
    tcase_add_loop_test(tests, test_fit_recovers_a_known_machine, 0, 2);
    tcase_add_test(tests, test_disturbed_times_are_left_out);
    tcase_add_test(tests, test_device_half_as_fast_doubles_every_kind);
    tcase_add_test(tests, test_compare_tells_other_jobs_and_other_files);
}
