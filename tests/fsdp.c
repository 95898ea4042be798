/* FSDP2, DDP and DTensor, against what PyTorch 2.16 does with transformers' Llama 3 8B: one step of
 * rank 0 was recorded on fake tensors, with the lifetimes of its storages. */
#include "plan/memory.h"
#include "toys.h"

#define LLAMA "model=llama3-8b seq=4096 parallel.dp=64 global_batch=64 habits.workspace=0 "
#define FSDP2 LLAMA "framework=fsdp2 "

#define ALL 8030261248.0
#define ROOT (2 * 128256 * 4096.0 + 4096) /* the embedding, the head and the last norm */

static SimMemoryPeak peak_of(const char *words)
{
    g_autoptr(SimExperiment) experiment = load_experiment("%s", words);
    return sim_find_memory_peak(sim_schedule_program(experiment->schedule, 0));
}

static const struct {
    const char *words;
    double peak_bytes;
} peaks[] = {
    {FSDP2, 36808389632},
    {FSDP2 "recompute=full", 11557630976},
    {FSDP2 "model.layers=2", 10902075392},
};

START_TEST(test_peak_is_that_of_pytorch)
{
    assert_close(peak_of(peaks[_i].words).peak_bytes, peaks[_i].peak_bytes, 0.001);
}
END_TEST

/* The first pass has no gradients at its peak; the second has the first one's shards. */
START_TEST(test_shards_of_gradients_come_with_the_first_backward_pass)
{
    ck_assert_double_eq(peak_of(FSDP2 "global_batch=128").peak_bytes - peak_of(FSDP2).peak_bytes,
                        4 * ALL / 64);
}
END_TEST

/* fp32 weights and two moments, and in the update fp32 gradients: no 16-bit copy stays. */
START_TEST(test_one_device_holds_twelve_bytes_a_weight_between_steps)
{
    ck_assert_double_eq(peak_of(FSDP2 "parallel.dp=1 global_batch=1").resident_bytes, 12 * ALL);
}
END_TEST

START_TEST(test_fsdp_shards_unless_told_not_to)
{
    const char *framework = _i == 0 ? "fsdp1" : "fsdp2";
    g_autoptr(SimWorkload) plain = load_workload(LLAMA "framework=%s", framework);
    g_autoptr(SimWorkload) told = load_workload(LLAMA "framework=%s parallel.zero=0", framework);
    ck_assert_int_eq(plain->parallel.zero, 3);
    ck_assert_int_eq(told->parallel.zero, 0);
}
END_TEST

/* Gathered weights are read and written once more, and a rank's own are cast from fp32. */
START_TEST(test_weights_are_copied_out_and_gradients_in)
{
    g_autoptr(SimExperiment) experiment = load_experiment(FSDP2);
    double n_gathered = 2 * ALL - ROOT;
    assert_close(tally_ops(experiment, 0, "weights.unpack").size_bytes, (4 + 6.0 / 64) * n_gathered,
                 1e-9);
    ck_assert_double_eq(tally_ops(experiment, 0, "gradients.pack").size_bytes, (2 + 4) * ALL);
    ck_assert_double_eq(tally_ops(experiment, 0, ".accumulate").count, 0);
}
END_TEST

START_TEST(test_stack_of_experts_is_padded_to_the_ranks)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(FSDP2 "model=mixtral-8x7b model.layers=2");
    assert_close(tally_ops(experiment, 0, "weights.all_gather").size_bytes, 91.1e9, 0.001);
}
END_TEST

/* Five buckets in a layer, the embedding and the head. */
START_TEST(test_ddp_buckets_count_bytes)
{
    g_autoptr(SimExperiment) experiment = load_experiment(LLAMA "framework=pytorch");
    ck_assert_double_eq(tally_ops(experiment, 0, "gradients.all_reduce").count, 162);
}
END_TEST

/* In a layer: two going forward, and one each for q, k, v, gate and up going back. */
START_TEST(test_dtensor_reduces_after_each_column_parallel_linear)
{
    g_autoptr(SimExperiment) whole =
        load_experiment(FSDP2 "parallel.dp=8 parallel.tp=8 global_batch=8");
    g_autoptr(SimExperiment) shorter =
        load_experiment(FSDP2 "parallel.dp=8 parallel.tp=8 global_batch=8 model.layers=31");
    ck_assert_double_eq(
        tally_ops(whole, 0, "all_reduce").count - tally_ops(shorter, 0, "all_reduce").count, 7);
}
END_TEST

void add_fsdp_tests(TCase *tests)
{
    add_table_test(tests, test_peak_is_that_of_pytorch, peaks);
    tcase_add_test(tests, test_shards_of_gradients_come_with_the_first_backward_pass);
    tcase_add_test(tests, test_one_device_holds_twelve_bytes_a_weight_between_steps);
    tcase_add_loop_test(tests, test_fsdp_shards_unless_told_not_to, 0, 2);
    tcase_add_test(tests, test_weights_are_copied_out_and_gradients_in);
    tcase_add_test(tests, test_stack_of_experts_is_padded_to_the_ranks);
    tcase_add_test(tests, test_ddp_buckets_count_bytes);
    tcase_add_test(tests, test_dtensor_reduces_after_each_column_parallel_linear);
}
