/* Files keep what sets an expert layer's kernels apart, and older files still open. */
#include "cost/kernel_table.h"
#include "toys.h"
#include "trace/schedule_file.h"

#define HYBRID                                                                                     \
    TOY_MODEL "framework=megatron global_batch=2 parallel.dp=2 parallel.ep=2 model.experts=8 "     \
              "model.top_k=2 model.blocks=mamba2+experts model.mamba2.heads=8 "                    \
              "moe.dispatcher=hybridep "

START_TEST(test_a_schedule_file_keeps_loops_and_scans)
{
    g_autoptr(SimExperiment) experiment = load_experiment(HYBRID);
    ck_assert(find_op(experiment, 0, "expert_down.wgrad")->kernel.is_looped);
    ck_assert_int_eq(find_op(experiment, 0, "scan")->kernel.function, SIM_FUNCTION_SCAN);
    ck_assert(sim_schedule_save(experiment->schedule, "job.schedule", NULL));
    g_autoptr(GError) error = NULL;
    g_autoptr(SimSchedule) stored = sim_schedule_load("job.schedule", &error);
    assert_no_error(error);

    const SimProgram *program = sim_schedule_program(experiment->schedule, 0);
    for (guint i = 0; i < program->ops->len; i++) {
        ck_assert(sim_kernel_equal(&sim_program_op(program, i)->kernel,
                                   &sim_program_op(sim_schedule_program(stored, 0), i)->kernel));
    }
}
END_TEST

START_TEST(test_measured_times_tell_kernels_of_one_shape_apart)
{
    SimKernel plain = {SIM_FUNCTION_MATMUL, SIM_FP8, .matmul = {4, 16, 16, 16}};
    SimKernel kernels[] = {plain, plain, plain, plain};
    kernels[1].is_looped = TRUE;
    kernels[2].is_blockwise = TRUE;
    kernels[3].function = SIM_FUNCTION_SCAN;
    g_autoptr(SimKernelTable) table = sim_kernel_table_new();
    for (guint i = 0; i < G_N_ELEMENTS(kernels); i++)
        sim_kernel_table_add(table, &kernels[i], 1 + i);
    g_autoptr(SimOutput) output = sim_output_open("times.json", NULL);
    sim_kernel_table_write(table, (SimKernelSource){"toy", NULL}, output);
    ck_assert(sim_output_commit(output, NULL));

    g_autoptr(SimKernelTable) stored =
        sim_kernel_table_load("times.json", &(SimKernelSource){0}, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(kernels); i++)
        ck_assert_double_eq(sim_kernel_table_find_s(stored, &kernels[i]), 1 + i);
}
END_TEST

/* In a workload, in a machine's file, and in a SimGrid file such as calibrate writes. */
static const char *const older_platforms[] = {"--set platform.device.permute_efficiency=0.0667",
                                              "--platform older.json", "--platform older.xml"};

START_TEST(test_permute_efficiency_is_dropped_with_a_note)
{
    write_json("older.json",
               "{'device': {'flops': 1e14, 'permute_efficiency': 0.0667}, 'switch': {'devices': 8, "
               "'bandwidth': 1e9}, 'node': {'devices': 8, 'bandwidth': 1e9}}");
    write_platform(
        "older.xml",
        "<cluster id='c' prefix='g' suffix='' radical='0-7' speed='100Tf' bw='1GBps' lat='0s'>"
        "<prop id='permute_efficiency' value='0.0667'/></cluster>");
    g_autoptr(cJSON) answer =
        run_for_json("run source/workloads/small-pipeline.json %s", older_platforms[_i]);
    g_autofree char *remarks = json_remarks(answer);
    assert_contains(remarks, "permute_efficiency is dropped");
}
END_TEST

void add_stored_expert_tests(TCase *tests)
{
    tcase_add_test(tests, test_a_schedule_file_keeps_loops_and_scans);
    tcase_add_test(tests, test_measured_times_tell_kernels_of_one_shape_apart);
    add_table_test(tests, test_permute_efficiency_is_dropped_with_a_note, older_platforms);
}
