/* The kernel model: closed forms on toy devices, and orderings on the catalogue's. */
#include "cost/kernel_time.h"
#include "support.h"

static const SimDevice ideal = {
    .flops_per_s = 1e12, .fp8_flops_per_s = 2e12, .compute_units = 1, .tile = 1};

static SimDevice toy_gpu(void)
{
    SimDevice device = ideal;
    device.compute_units = 4;
    device.tile = 128;
    device.tile_bytes_per_s = 1e21;
    return device;
}

static SimKernel matmul(gint64 batch, gint64 m, gint64 n, gint64 k)
{
    return (SimKernel){SIM_FUNCTION_MATMUL, SIM_BF16, .matmul = {batch, m, n, k}};
}

static SimKernel attention(gint64 heads, gint64 seq, gint64 head_dim, gint64 window)
{
    return (SimKernel){
        SIM_FUNCTION_ATTENTION, SIM_BF16,
        .attention = {1, heads, heads, seq, head_dim, window, .method = SIM_ATTENTION_FLASH2}};
}

static SimKernel unmasked(gint64 heads, gint64 seq, gint64 head_dim, gint64 n_keys)
{
    SimKernel kernel = attention(heads, seq, head_dim, seq);
    kernel.attention.n_unmasked_keys = n_keys;
    return kernel;
}

static double time_s(const SimDevice *device, SimKernel kernel)
{
    return sim_kernel_time_s(device, &kernel);
}

START_TEST(test_device_with_only_a_peak_costs_its_flops)
{
    assert_close(time_s(&ideal, matmul(3, 101, 103, 107)), 2e-12 * 3 * 101 * 103 * 107, 1e-12);
    assert_close(time_s(&ideal, attention(5, 100, 80, 100)), 4e-12 * 5 * 5050 * 80, 1e-12);
    assert_close(time_s(&ideal, attention(1, 100, 80, 10)), 4e-12 * (55 + 900) * 80, 1e-12);

    SimKernel kernel = unmasked(2, 100, 192, 77);
    kernel.attention.value_dim = 128;
    kernel.is_backward = TRUE;
    assert_close(time_s(&ideal, kernel), 2e-12 * 2 * 7700 * (3 * 192 + 2 * 128), 1e-12);
}
END_TEST

/* In quarters of a tile, five tiles are 20 pieces and five full waves. Five such quarters take two
 * waves, as eight do. */
START_TEST(test_matmul_takes_whole_waves_of_the_best_tile)
{
    SimDevice device = toy_gpu();
    assert_close(time_s(&device, matmul(5, 128, 128, 64)), 2e-12 * 5 * 128 * 128 * 64, 1e-12);
    assert_close(time_s(&device, matmul(5, 64, 64, 64)), 2e-12 * 8 * 64 * 64 * 64, 1e-12);
    device.tile_bytes_per_s = 0;
    assert_close(time_s(&device, matmul(5, 128, 128, 128)), 2e-12 * 8 * 128 * 128 * 128, 1e-12);
}
END_TEST

/* Where operands are the limit, the largest tile loads the fewest. */
START_TEST(test_slow_operands_bound_a_tile)
{
    SimDevice device = toy_gpu();
    device.tile_bytes_per_s = 1e9;
    assert_close(time_s(&device, matmul(4, 256, 128, 64)), 4 * (256 + 128) * 64 * 2 / 1e9, 1e-12);
}
END_TEST

START_TEST(test_idle_units_share_k_and_pay_for_the_sum)
{
    SimDevice device = toy_gpu();
    device.kernel_latency_s = 1e-6;
    device.memory_bytes_per_s = 1e12;
    assert_close(time_s(&device, matmul(1, 64, 64, 65536)),
                 2e-12 * 64 * 64 * 65536 + 2e-6 + 4 * 64 * 64 * 8 / 1e12, 1e-12);
}
END_TEST

START_TEST(test_each_wave_pays_the_tile_latency)
{
    SimDevice device = toy_gpu();
    device.tile_latency_s = 1e-6;
    device.matmul_latency_s = 5e-6;
    assert_close(time_s(&device, matmul(1, 1024, 1024, 64)),
                 2e-12 * 1024 * 1024 * 64 + 64 / 4. * 1e-6 + 5e-6, 1e-12);
}
END_TEST

static const struct {
    SimFunction function;
    SimDtype dtype;
    gint64 m, n, k;
    double slowdown;
} alignments[] = {
    {SIM_FUNCTION_MATMUL, SIM_BF16, 9, 8, 8, 1},
    {SIM_FUNCTION_MATMUL, SIM_BF16, 8, 9, 8, 2},
    {SIM_FUNCTION_MATMUL, SIM_BF16, 8, 8, 12, 2},
    {SIM_FUNCTION_MATMUL, SIM_FP8, 16, 8, 16, 2},
    {SIM_FUNCTION_MATMUL, SIM_FP8, 9, 16, 16, 1},
    {SIM_FUNCTION_MATMUL, SIM_FP32, 9, 9, 9, 1},
    {SIM_FUNCTION_WEIGHT_GRADIENT, SIM_BF16, 8, 8, 9, 1},
    {SIM_FUNCTION_WEIGHT_GRADIENT, SIM_BF16, 9, 8, 8, 2},
};

START_TEST(test_only_rows_in_memory_need_alignment)
{
    SimDevice device = ideal;
    device.unaligned_efficiency = 0.5;
    SimKernel kernel = matmul(1, alignments[_i].m, alignments[_i].n, alignments[_i].k);
    kernel.function = alignments[_i].function;
    kernel.dtype = alignments[_i].dtype;
    assert_close(time_s(&device, kernel), alignments[_i].slowdown * time_s(&ideal, kernel), 1e-12);
}
END_TEST

/* An eighth of the power gives half the clock. */
START_TEST(test_clock_slows_arithmetic_and_not_traffic)
{
    SimDevice device = ideal;
    device.memory_bytes_per_s = 1e12;
    device.rated_power_w = 800;
    device.power_limit_w = 100;
    device.sustained_clock = 0.8;
    assert_close(time_s(&device, matmul(1, 100, 100, 100)), 2e-6 / 0.4, 1e-12);
    assert_close(time_s(&device, unmasked(1, 100, 100, 100)), 4e-6 / 0.4, 1e-12);
    assert_close(time_s(&device, (SimKernel){SIM_FUNCTION_ADD, .traffic_bytes = 1000000}), 1e-6,
                 1e-12);
}
END_TEST

/* Of 900 W, 100 are static. The other 800 go as the cube of the clock down to half of it, where the
 * voltage stops falling, and then as the clock. */
static const struct {
    double limit_w, clock;
} power_limits[] = {{900, 1}, {100 + 800 * 0.512, 0.8}, {200, 0.5}, {150, 0.25}, {110, 0.05}};

START_TEST(test_only_the_power_above_the_static_part_drives_the_clock)
{
    SimDevice device = ideal;
    device.rated_power_w = 900;
    device.static_power_w = 100;
    device.min_voltage_share = 0.5;
    device.power_limit_w = power_limits[_i].limit_w;
    assert_close(time_s(&device, matmul(1, 100, 100, 100)), 2e-6 / power_limits[_i].clock, 1e-12);
}
END_TEST

START_TEST(test_family_takes_its_share_of_the_memory_or_its_own_rate)
{
    SimDevice device = {.memory_bytes_per_s = 1e12,
                        .memory_efficiency = 0.8,
                        .kernel_latency_s = 1e-6,
                        .matmul_latency_s = 1};
    SimKernel norm = {SIM_FUNCTION_RMS_NORM, .traffic_bytes = 4000000};
    device.family_efficiencies[SIM_KERNEL_NORM] = 0.5;
    assert_close(time_s(&device, norm), 1e-6 + 10e-6, 1e-12);
    device.family_bytes_per_s[SIM_KERNEL_NORM] = 2e12;
    assert_close(time_s(&device, norm), 1e-6 + 2e-6, 1e-12);
}
END_TEST

START_TEST(test_attention_pays_for_its_start_tail_and_backward_pass)
{
    SimDevice device = toy_gpu();
    device.flash2 = (SimAttentionCosts){.efficiency = 0.5, .startup_keys = 200};
    SimKernel kernel = unmasked(8, 1024, 128, 1024);
    double forward_s = 4e-12 * 128 * 8 * 1024 * (1024 + 200) / 0.5;
    assert_close(time_s(&device, kernel), forward_s, 1e-12);

    /* 64 tiles on four units are 16 waves. */
    device.flash2.tail_tiles = 0.5;
    device.attention_backward_efficiency = 0.8;
    kernel.is_backward = TRUE;
    assert_close(time_s(&device, kernel), forward_s * 2.5 / 0.8 * 16.5 / 16, 1e-12);
}
END_TEST

START_TEST(test_last_causal_tile_bounds_a_small_grid)
{
    SimDevice device = toy_gpu();
    device.flash2.startup_keys = 200;
    assert_close(time_s(&device, attention(1, 512, 128, 512)), 4e-12 * 128 * 128 * (512 + 200) * 4,
                 1e-12);
}
END_TEST

START_TEST(test_head_size_scales_only_its_share)
{
    SimDevice device = ideal;
    device.head_dim_multiple = 32;
    device.flash2.softmax_share = 0.2;
    device.flash1.reload_share = 0.4;
    double usual_s = 4e-12 * 128 * 1e4;
    SimKernel kernel = unmasked(1, 100, 40, 100); /* padded to 64 */
    assert_close(time_s(&device, unmasked(1, 100, 128, 100)), usual_s, 1e-12);
    assert_close(time_s(&device, kernel), usual_s * (0.2 + 0.8 / 2), 1e-12);
    kernel.attention.method = SIM_ATTENTION_FLASH1;
    assert_close(time_s(&device, kernel), usual_s * (0.6 / 2 + 0.4 / 4), 1e-12);
}
END_TEST

static const char *const platforms[] = {"dgx-a100-80gb", "dgx-h100", "dgx-b200", "tpu-v6e"};

/* Grows one extent in steps of 8 up to 8,000. */
static void assert_grows(const SimDevice *device, SimKernel kernel, gsize offset)
{
    double previous_s = 0;
    gboolean holds = TRUE;
    for (gint64 extent = 8; holds && extent <= 8000; extent += 8) {
        G_STRUCT_MEMBER(int64_t, &kernel, offset) = extent;
        double next_s = time_s(device, kernel);
        holds = next_s >= previous_s && next_s > sim_kernel_flops(&kernel) / device->flops_per_s;
        previous_s = next_s;
    }
    ck_assert_msg(holds, "%s is too fast", sim_kernel_describe(&kernel).text);
}

START_TEST(test_more_work_is_never_faster_nor_above_the_peak)
{
    g_autoptr(SimPlatform) platform = open_platform(1, "platform.name=%s", platforms[_i]);
    const SimDevice *device = sim_platform_device(platform, 0);
    for (gint64 size = 24; size < 30000; size *= 3) {
        assert_grows(device, matmul(1, size, 512, 4096), offsetof(SimKernel, matmul.batch));
        assert_grows(device, matmul(1, 1, size, 4096), offsetof(SimKernel, matmul.m));
        assert_grows(device, matmul(1, 512, 1, size), offsetof(SimKernel, matmul.n));
        assert_grows(device, matmul(1, size, size, 1), offsetof(SimKernel, matmul.k));
        SimKernel kernel = attention(4, size, 128, 4096);
        assert_grows(device, kernel, offsetof(SimKernel, attention.heads));
        assert_grows(device, kernel, offsetof(SimKernel, attention.seq));
        assert_grows(device, kernel, offsetof(SimKernel, attention.head_dim));
        assert_grows(device, kernel, offsetof(SimKernel, attention.window));
        kernel.is_backward = TRUE;
        assert_grows(device, kernel, offsetof(SimKernel, attention.n_unmasked_keys));
    }
}
END_TEST

void add_kernel_tests(TCase *tests)
{
    tcase_add_test(tests, test_device_with_only_a_peak_costs_its_flops);
    tcase_add_test(tests, test_matmul_takes_whole_waves_of_the_best_tile);
    tcase_add_test(tests, test_slow_operands_bound_a_tile);
    tcase_add_test(tests, test_idle_units_share_k_and_pay_for_the_sum);
    tcase_add_test(tests, test_each_wave_pays_the_tile_latency);
    add_table_test(tests, test_only_rows_in_memory_need_alignment, alignments);
    tcase_add_test(tests, test_clock_slows_arithmetic_and_not_traffic);
    add_table_test(tests, test_only_the_power_above_the_static_part_drives_the_clock, power_limits);
    tcase_add_test(tests, test_family_takes_its_share_of_the_memory_or_its_own_rate);
    tcase_add_test(tests, test_attention_pays_for_its_start_tail_and_backward_pass);
    tcase_add_test(tests, test_last_causal_tile_bounds_a_small_grid);
    tcase_add_test(tests, test_head_size_scales_only_its_share);
    add_table_test(tests, test_more_work_is_never_faster_nor_above_the_peak, platforms);
}
