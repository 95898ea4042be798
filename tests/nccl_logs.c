/* calibrate on logs that are written here, from the closed form of a ring on known links. */
#include "toys.h"

enum { N_ROWS = 12 };

#define H100 "NVIDIA H100 80GB HBM3"

typedef struct {
    const char *prefix, *tag, *line_end;
    const char *columns, *cells; /* between the type and the time */
    const char *device;          /* NULL for no preamble */
} Form;

static const Form forms[] = {
    {"", "", "\n", "redop root", "sum -1", H100},
    {"[1,0]<stdout>:", "[1,0]<stdout>:", "\n", "redop root", "sum -1", H100},
    {" 0: ", "", "\r\n", "redop root", "sum -1", NULL},
    {"2025-01-01T10:00:00Z ", "", "\n", "redop", "sum", ""},
    {"[0] ", "[0]", "\n", "redop root", "sum -1", H100},
    {"12: ", "12:", "\n", "redop root", "sum -1", H100},
    {"", "n0:7:7 [0] NCCL INFO 1024 Bytes -> Algo 1 proto 0 time 14.2\n", "\n", "redop root",
     "sum -1", H100},
    {"0: ",
     "10-0-0-1:7:7 [0] NCCL INFO Channel 00 : 0 1 2 3 4 5 6 7\n8: n1:7:7 [0] NCCL INFO x\n0: ",
     "n0:7:7 [0] NCCL INFO Done\n", "redop root", "sum -1", H100},
};

/* Nodes of 8. A route takes 2 us in a node and 20 us between nodes; NVLink gives 200 GB/s and a
 * NIC 12 GB/s. */
static double ring_s(guint n_ranks, double size_bytes)
{
    double step_s = n_ranks > 8 ? (7 * 2e-6 + 20e-6) / 8 : 2e-6;
    return 2 * (n_ranks - 1) * (step_s + size_bytes / n_ranks / (n_ranks > 8 ? 8 * 12e9 : 200e9));
}

static GString *all_reduce_log(const Form *form, guint n_ranks)
{
    GString *log = g_string_new("");
    if (form->device != NULL)
        g_string_append_printf(log, "%s# nThread 1 nGpus 1 minBytes 1024%s", form->prefix,
                               form->line_end);
    for (guint rank = 0; form->device != NULL && rank < n_ranks; rank++)
        g_string_append_printf(log, "%s#  Rank %2u Group  0 Pid 7 on n%u device  %u [0x1b] %s%s",
                               form->prefix, rank, rank / 8, rank % 8, form->device,
                               form->line_end);
    g_string_append_printf(log, "%s#  size  count  type  %s  time algbw busbw #wrong%s",
                           form->prefix, form->columns, form->line_end);
    g_string_append_printf(log, "%sn0:7:7 [0] NCCL INFO Connected all rings%s", form->prefix,
                           form->line_end);
    g_string_append_printf(log, "%s 0 0 float %s 0.3 0.00 0.00 0 0.3 0.00 0.00 0%s", form->prefix,
                           form->cells, form->line_end);
    for (gint row = 0; row < N_ROWS; row++) {
        double size_bytes = ldexp(1024, 2 * row);
        double time_s = ring_s(n_ranks, size_bytes);
        double gb_per_s = size_bytes / time_s / 1e9;
        g_string_append_printf(log, "%s %12.0f %12.0f float %s", form->prefix, size_bytes,
                               size_bytes / 4, form->cells);
        for (guint half = 0; half < 2; half++)
            g_string_append_printf(log, "%s %9.2f %7.2f %7.2f N/A", form->tag, time_s * 1e6,
                                   gb_per_s, gb_per_s * 2 * (n_ranks - 1) / n_ranks);
        g_string_append(log, form->line_end);
    }
    g_string_append_printf(log, "%s# Out of bounds values : 0 OK%s", form->prefix, form->line_end);
    return log;
}

static void write_log(const char *path, const Form *form, guint n_ranks)
{
    g_autoptr(GString) log = all_reduce_log(form, n_ranks);
    write_file(path, "%s", log->str);
}

static void write_plain_machine(void)
{
    write_json("plain.json", "{'device': {'flops': 1e14}, 'switch': {'devices': 8, 'bandwidth': "
                             "300e9, 'latency': 0.4e-6},"
                             " 'node': {'devices': 8, 'bandwidth': 400e9, 'latency': 1e-6}}");
}

static const char *state_of(const cJSON *fit, const char *constant)
{
    return json_text(sim_json_member(json_at(fit, "constants"), constant), "state");
}

/* The platform predicts a size of job that no log has. */
START_TEST(test_fit_recovers_the_links_from_any_form)
{
    write_plain_machine();
    write_log("one.log", &forms[_i], 8);
    write_log("two.log", &forms[_i], 16);
    g_autoptr(cJSON) fit =
        run_for_json("calibrate one.log two.log --platform plain.json --devices 64 -o fitted.xml");
    ck_assert_double_lt(json_number(fit, "error_after"), 0.01);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(json_at(fit, "tables")->child, "rows")), N_ROWS);
    g_autoptr(SimPlatform) platform = open_platform(64, "platform.name=fitted.xml");
    assert_close(time_collective_s(platform, SIM_ALL_REDUCE, 1e3), ring_s(64, 1e3), 0.02);
    assert_close(time_collective_s(platform, SIM_ALL_REDUCE, 1e9), ring_s(64, 1e9), 0.02);
}
END_TEST

START_TEST(test_one_node_says_nothing_of_the_network)
{
    write_log("one.log", &forms[0], 8);
    g_autoptr(cJSON) fit = run_for_json("calibrate one.log -o fitted.xml");
    ck_assert_str_eq(json_text(fit, "based_on"), "dgx-h100");
    ck_assert_double_eq(json_number(fit, "devices"), 8);
    ck_assert_str_eq(state_of(fit, "switch.efficiency"), "fitted");
    ck_assert_str_eq(state_of(fit, "node.bandwidth"), "kept");
    g_autoptr(cJSON) step = run_for_json(
        "run "
        "source/workloads/llama3-8b-fsdp.json --platform fitted.xml --set parallel.dp=8");
    ck_assert_double_gt(json_number(step, "step_s"), 0);
}
END_TEST

START_TEST(test_given_constant_stays)
{
    write_log("two.log", &forms[0], 16);
    g_autoptr(cJSON) fit =
        run_for_json("calibrate two.log --set platform.node_bandwidth=800Gbps -o fitted.xml");
    ck_assert_str_eq(state_of(fit, "node.bandwidth"), "given");
    ck_assert_str_eq(state_of(fit, "node.efficiency"), "fitted");
    ck_assert_str_eq(state_of(fit, "switch.efficiency"), "kept");
}
END_TEST

static void assert_refused(const char *words, const char *message)
{
    g_autoptr(Outcome) outcome = run_program("calibrate bad.log -o refused.xml %s", words);
    ck_assert_int_eq(outcome->status, 2);
    assert_contains(outcome->err, message);
    ck_assert(!g_file_test("refused.xml", G_FILE_TEST_EXISTS));
}

START_TEST(test_truncated_log_is_refused)
{
    g_autoptr(GString) log = all_reduce_log(&forms[0], 8);
    write_file("bad.log", "%s", g_string_truncate(log, log->len * (gsize)_i / 10)->str);
    assert_refused("", "cut short");
}
END_TEST

#define HEADER "# size count type redop root time algbw busbw #wrong\n"
#define ROW(redop, busbw)                                                                          \
    "1000000000 1 float " redop " -1 10000 100.00 " busbw " N/A 10000 100.00 " busbw " N/A\n"

#define TEST(name, redop, busbw)                                                                   \
    "# Collective test starting: " name "_perf\n" HEADER ROW(redop, busbw) "# Avg bus bandwidth\n"

/* At 100 GB/s, a bus bandwidth of 2 (n - 1) / n or (n - 1) / n times that tells of 8 ranks. */
START_TEST(test_log_may_hold_several_tests)
{
    static const char *const names[] = {"all_reduce", "all_gather", "all_to_all"};
    write_file("all.log", TEST("all_reduce", "sum", "175.00") TEST("all_gather", "none", "87.50")
                              TEST("alltoall", "none", "87.50"));
    g_autoptr(cJSON) fit = run_for_json("calibrate all.log --platform dgx-h100 -o all.xml");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(fit, "tables")), G_N_ELEMENTS(names));
    for (int i = 0; i < (int)G_N_ELEMENTS(names); i++) {
        const cJSON *table = cJSON_GetArrayItem(json_at(fit, "tables"), i);
        ck_assert_str_eq(json_text(table, "op"), names[i]);
        ck_assert_double_eq(json_number(table, "ranks"), 8);
    }
}
END_TEST

static const char *const refusals[][3] = {
    {"", "", "has no table"},
    {"{\"model\": \"llama3-8b\"}", "", "has no table"},
    {HEADER ROW("sum", "175.00"), "", "--platform"},
    {HEADER "8000 1 float sum -1\n 1.0 8.00 14.00 0\n 1.0 4.00 7.00 0\n# Avg bus bandwidth", "",
     "bad.log:2: this row is damaged"},
    {HEADER ROW("sum", "175.00"), "--platform tpu-v5p", "torus"},
    {HEADER ROW("sum", "175.00"), "--seconds 3", "measuring this machine"},
    {HEADER ROW("none", "87.50"), "", "--collective"},
    {HEADER ROW("sum", "100.00"), "--collective sendrecv", "--ranks"},
    {HEADER ROW("sum", "300.00"), "", "no collective"},
    {"# Collective test starting: hypercube_perf\n" ROW("none", "87.50") "# Avg bus bandwidth", "",
     "not modelled"},
    {"# Rank 1 Group 1 Pid 7 on n0 device 1 [0x1b] " H100 "\n", "", "NCCL_TESTS_SPLIT"},
    {"# Rank 7 Pid 7 on n0 device 7 [0x1b] NVIDIA H100 PCIe\n" ROW("sum", "175.00"), "",
     "no NVIDIA H100 PCIe"},
};

START_TEST(test_unclear_log_is_refused_with_the_remedy)
{
    write_file("bad.log", "%s", refusals[_i][0]);
    assert_refused(refusals[_i][1], refusals[_i][2]);
}
END_TEST

void add_nccl_log_tests(TCase *tests)
{
    add_table_test(tests, test_fit_recovers_the_links_from_any_form, forms);
    tcase_add_test(tests, test_one_node_says_nothing_of_the_network);
    tcase_add_test(tests, test_given_constant_stays);
    tcase_add_test(tests, test_log_may_hold_several_tests);
    tcase_add_loop_test(tests, test_truncated_log_is_refused, 1, 10);
    add_table_test(tests, test_unclear_log_is_refused_with_the_remedy, refusals);
}
