/* Machines that inherit from a relative, and AMD's mesh against published all-reduces. */
#include "toys.h"

START_TEST(test_an_entry_inherits_what_it_does_not_give)
{
    write_json("heir.json", "{'inherits': 'dgx-h800', 'device': {'memory': '94GB', "
                            "'flops_fp8': null, 'nccl': {'ll_efficiency': 0.25}}}");
    g_autoptr(SimPlatform) heir = open_platform(8, "platform.name=heir.json");
    g_autoptr(SimPlatform) h100 = open_platform(8, "platform.name=dgx-h100");
    const SimDevice *device = sim_platform_device(heir, 0);
    const SimDevice *ancestor = sim_platform_device(h100, 0);
    ck_assert_str_eq(device->name, "H800 SXM");
    ck_assert_double_eq(device->memory_bytes, 94e9);
    ck_assert_double_eq(device->fp8_flops_per_s, 0);
    ck_assert_double_eq(device->nccl.ll_efficiency, 0.25);
    ck_assert_double_eq(device->nccl.tree_efficiency, ancestor->nccl.tree_efficiency);
    ck_assert_double_eq(device->matmul_efficiency, ancestor->matmul_efficiency);
}
END_TEST

START_TEST(test_only_the_catalogue_is_inherited_from)
{
    write_json("circle.json", "{'inherits': 'circle.json'}");
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(
        try_experiment(TOY_MODEL "global_batch=1 platform.name=circle.json", &error));
    assert_contains(error->message, "circle.json: inherits: must name a machine of the catalogue");
}
END_TEST

START_TEST(test_an_answer_names_the_relative_and_knows_its_own_mesh)
{
    const char *job = "run source/workloads/small-pipeline.json --platform mi325x";
    g_autoptr(cJSON) own = run_for_json("%s", job);
    g_autofree char *remarks = json_remarks(own);
    assert_contains(remarks, "mi325x inherits from mi300x");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(own, "accuracy.features")), 0);

    g_autoptr(cJSON) switched = run_for_json("%s --set platform.scale_up=switch", job);
    ck_assert_str_eq(json_at(switched, "accuracy.features")->child->valuestring, "another fabric");
}
END_TEST

/* Bus bandwidths of 4 GiB: in one node from stas00/ml-engineering, and on two from
 * oracle-quickstart/oci-hpc-oke. */
static const struct {
    guint n_ranks;
    double bytes_per_s;
} mi300x_all_reduces[] = {{2, 47.7e9}, {8, 312.9e9}, {16, 355.07e9}};

START_TEST(test_rccl_reaches_its_measured_rates)
{
    double n = mi300x_all_reduces[_i].n_ranks;
    double size_bytes = 4.0 * (1 << 30);
    g_autoptr(SimPlatform) platform = open_platform((guint)n, "platform.name=mi300x");
    assert_close(2 * (n - 1) / n * size_bytes /
                     time_collective_s(platform, SIM_ALL_REDUCE, size_bytes),
                 mi300x_all_reduces[_i].bytes_per_s, 0.07);
}
END_TEST

/* Names as the drivers print them. */
static const struct {
    const char *device, *platform;
} logged[] = {
    {"NVIDIA H800", "dgx-h800"},
    {"NVIDIA H20", "dgx-h20"},
    {"NVIDIA H200", "dgx-h200"},
    {"NVIDIA B300 SXM6 AC", "dgx-b300"},
    {"NVIDIA GB300", "gb300-nvl72"},
    {"AMD Instinct MI300X", "mi300x"},
    {"AMD Instinct MI325X", "mi325x"},
    {"AMD Instinct MI355X", "mi355x"},
    {"NVIDIA L4", "pcie-l4"},
    {"NVIDIA L40S", "pcie-l40s"},
    {"NVIDIA GeForce RTX 4090", "pcie-rtx4090"},
    {"NVIDIA A100 80GB PCIe", "pcie-a100-80gb"},
    {"Tesla V100-SXM3-32GB", "dgx-v100-32gb"},
};

START_TEST(test_calibrate_finds_the_machine_of_a_log)
{
    write_file("pair.log",
               "# Collective test starting: all_reduce_perf\n"
               "#  Rank  0 Group  0 Pid 10 on n0 device  0 [0000:11:00] %s\n"
               "#  Rank  1 Group  0 Pid 11 on n0 device  1 [0000:12:00] %s\n"
               "1000000000 250000000 float sum -1 20000 50.00 50.00 0 20000 50.00 50.00 0\n"
               "# Avg bus bandwidth : 50.00\n",
               logged[_i].device, logged[_i].device);
    g_autoptr(cJSON) result = run_for_json("calibrate pair.log -o pair.xml");
    ck_assert_str_eq(json_text(result, "based_on"), logged[_i].platform);
}
END_TEST

static const struct {
    const char *keys, *message;
} lacking[] = {
    {"platform.name=dgx-v100-32gb precision=bf16", "precision: dgx-v100-32gb has no bf16"},
    {"platform.name=dgx-v100-16gb grad_dtype=bf16", "grad_dtype: dgx-v100-16gb has no bf16"},
    {"platform.name=dgx-v100-32gb kernels.attention=flash1", "has no FlashAttention"},
    {"platform.name=dgx-v100-16gb kernels.attention=flash2", "has no FlashAttention"},
    {"platform.name=dgx-v100-32gb precision=fp8", "has no fp8 matmuls; use fp16"},
    {"platform.name=dgx-a800-80gb precision=fp8", "has no fp8 matmuls; use bf16"},
    {"platform.name=pcie-rtx3090 precision=fp8", "has no fp8 matmuls"},
    {"platform.name=pcie-a10g precision=fp8", "has no fp8 matmuls"},
    {"platform.name=pcie-rtx4090 precision=mxfp8", "has no mxfp8 matmuls; use fp8"},
};

START_TEST(test_what_a_device_lacks_is_refused)
{
    g_autofree char *words = g_strconcat(TOY_MODEL "global_batch=1 ", lacking[_i].keys, NULL);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_experiment(words, &error));
    assert_contains(error->message, lacking[_i].message);
}
END_TEST

/* Megatron keeps fp16 gradients in fp16, and bf16 ones in fp32. */
START_TEST(test_defaults_are_those_that_the_device_has)
{
    const char *job = TOY_MODEL "global_batch=1 platform.name=dgx-v100-32gb";
    g_autoptr(SimExperiment) megatron = load_experiment("%s framework=megatron", job);
    ck_assert_int_eq(megatron->workload->runtime.precision, SIM_FP16);
    ck_assert_int_eq(megatron->workload->runtime.grad_dtype, SIM_FP16);
    g_autoptr(SimExperiment) torch = load_experiment("%s framework=pytorch", job);
    ck_assert_int_eq(torch->workload->runtime.kernels.attention, SIM_ATTENTION_VENDOR);
    g_autoptr(SimExperiment) legacy = load_experiment("%s framework=megatron-legacy", job);
    ck_assert_int_eq(legacy->workload->runtime.kernels.attention, SIM_ATTENTION_FUSED_SOFTMAX);
}
END_TEST

/* Each of two cards sends half of a large all-gather over its own link of 25 GB/s. */
START_TEST(test_cards_meet_over_pcie)
{
    g_autoptr(SimPlatform) platform = open_platform(2, "platform.name=pcie-rtx4090");
    assert_close(time_collective_s(platform, SIM_ALL_GATHER, 1e11), 0.5e11 / 25e9, 0.05);
}
END_TEST

void add_machine_tests(TCase *tests)
{
    tcase_add_test(tests, test_an_entry_inherits_what_it_does_not_give);
    tcase_add_test(tests, test_only_the_catalogue_is_inherited_from);
    tcase_add_test(tests, test_an_answer_names_the_relative_and_knows_its_own_mesh);
    add_table_test(tests, test_what_a_device_lacks_is_refused, lacking);
    tcase_add_test(tests, test_defaults_are_those_that_the_device_has);
    tcase_add_test(tests, test_cards_meet_over_pcie);
    add_table_test(tests, test_rccl_reaches_its_measured_rates, mi300x_all_reduces);
    add_table_test(tests, test_calibrate_finds_the_machine_of_a_log, logged);
}
