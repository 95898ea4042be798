/* shardsim kernel, as a user runs it. */
#include "support.h"

static void write_plain_platform(void)
{
    write_file("plain.xml", "<?xml version='1.0'?>\n"
                            "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
                            "<platform version=\"4.1\"><zone id=\"z\" routing=\"Full\">\n"
                            "<host id=\"g0\" speed=\"1Tf\"/></zone></platform>\n");
}

START_TEST(test_one_kernel_has_its_time_work_and_traffic)
{
    write_plain_platform();
    g_autoptr(cJSON) root = run_for_json("kernel matmul 100x200x300 --platform plain.xml");
    assert_close(json_number(root, "time_s"), 12e6 / 1e12, 1e-12);
    assert_close(json_number(root, "flops"), 12e6, 1e-12);
    ck_assert_double_eq(json_number(root, "bytes"), 2 * (20000 + 30000 + 60000));

    g_autoptr(Outcome) outcome = run_program("kernel matmul 100x200x300 --platform plain.xml");
    assert_contains(outcome->out, "12.00       1.00    18.33  matmul 100x200x300 bf16");
}
END_TEST

START_TEST(test_rows_of_a_file_override_the_options)
{
    write_plain_platform();
    write_file("k.csv", "# mine\r\nshape, kernel,dtype,keys\r\n10x100,add,,\r\n\r\n"
                        "10x100,add,fp16,\r\n1x2x100x50,attention,,1000\r\n");
    g_autoptr(cJSON) root = run_for_json("kernel k.csv --dtype fp32 --platform plain.xml "
                                         "--set platform.device.memory_bandwidth=1TB/s");
    const double expected_s[] = {12000 / 1e12, 6000 / 1e12, 4e-12 * 2 * 100 * 1000 * 50};
    const cJSON *results = json_at(root, "results");
    ck_assert_int_eq(cJSON_GetArraySize(results), 3);
    for (int i = 0; i < 3; i++)
        assert_close(json_number(cJSON_GetArrayItem(results, i), "time_s"), expected_s[i], 1e-12);
}
END_TEST

static const struct {
    const char *words, *file, *message;
} mistakes[] = {
    {"matmul", "", "name a kernel and its shape"},
    {"matmull 1x1x1", "", "did you mean matmul?"},
    {"matmul 8x8", "", "give MxNxK"},
    {"matmul 8x0x8", "", "give MxNxK"},
    {"matmul 1x1x1x1x1", "", "give MxNxK"},
    {"matmul 1000000000000x1000000000000x1", "", "exceed 1 EB"},
    {"matmul 8x8x8 --window 4", "", "window: only attention has it"},
    {"matmul 8x8x8 --recipe blockwise", "", "recipe: only a matmul in fp8 has it"},
    {"matmul 8x8x8 --bytes 0", "", "bytes: \"0\" is not valid"},
    {"matmul 16x16x16 --dtype fp8 --platform dgx-a100-80gb", "", "has no fp8 peak"},
    {"attention 1x8x8x8 --method unfused", "", "flash1, flash2, vendor"},
    {"attention 1x8x8x8 --kv-heads 3", "", "must divide the heads"},
    {"attention 1x8x8x8 --keys 3 --window 3", "", "give one"},
    {"add 8x8 --platform plain.xml", "", "gives no memory bandwidth"},
    {"absent.csv", "", "absent.csv"},
    {"k.csv", "kernel,shape\n", "k.csv: has no kernels"},
    {"k.csv", "kernel,shap\n", "k.csv:1: column: \"shap\" is not known; did you mean shape?"},
    {"k.csv", "shape,shape\n", "is there twice"},
    {"k.csv", "kernel,shape\nadd,8\nadd\n", "k.csv:3: 1 cells under 2 columns"},
    {"k.csv", "kernel\nadd\n", "k.csv:2: shape:"},
};

START_TEST(test_mistake_is_refused_with_its_remedy)
{
    write_plain_platform();
    write_file("k.csv", "%s", mistakes[_i].file);
    g_autoptr(Outcome) outcome = run_program("kernel %s", mistakes[_i].words);
    ck_assert_int_eq(outcome->status, 2);
    assert_contains(outcome->err, mistakes[_i].message);
}
END_TEST

void add_kernel_command_tests(TCase *tests)
{
    tcase_add_test(tests, test_one_kernel_has_its_time_work_and_traffic);
    tcase_add_test(tests, test_rows_of_a_file_override_the_options);
    add_table_test(tests, test_mistake_is_refused_with_its_remedy, mistakes);
}
