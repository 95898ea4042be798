/* Our own Chakra files. analysis/chakra_agreement.py has Chakra's tools read them. */
#include <glib/gstdio.h>
#include <unistd.h>

#include "chakra_files.h"
#include "random.h"
#include "trace/process_groups.h"

#define PIPELINE "source/workloads/small-pipeline.json"

static double step_s(const char *words)
{
    g_autoptr(cJSON) root = run_for_json("run %s", words);
    return json_number(root, "step_s");
}

static void export_to(const char *prefix, const char *words)
{
    write_chakra(prefix, "-");
    g_autoptr(cJSON) root = run_for_json("schedule %s --chakra %s", words, prefix);
    ck_assert_int_gt(cJSON_GetArraySize(json_at(root, "files")), 0);
}

/* Between them: batched transfers, shifts, offload, waits of the host, and one host for all. */
static const char *const examples[] = {
    PIPELINE,
    (PIPELINE " --platform tpu-v5p --set parallel.cp=2"),
    (PIPELINE " --set parallel.dp=2 --set platform.node_bandwidth=100Gbps"),
    "source/workloads/zero-bubble.json",
    "source/workloads/llama2-13b-zero-offload.json --set model.layers=2",
    "source/workloads/llama3-8b-fsdp.json --set model.layers=4",
    "source/workloads/llama3-70b-device-map.json",
    "source/workloads/tiny-dlrm-cpu.json",
    "source/workloads/mesh-einsums.json",
    ("source/workloads/nemotron3-nano-h100.json --set global_batch=32 --set parallel.ep=16 "
     "--set cuda_graphs=[\"attn\",\"mamba\"]"),
};

START_TEST(test_example_reads_back_with_its_step)
{
    export_to("out", examples[_i]);
    assert_close(step_s("out"), step_s(examples[_i]), 1e-3);
}
END_TEST

START_TEST(test_random_job_reads_back_with_its_step)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed((guint32)_i);
    g_autoptr(GString) keys = g_string_new(" ");
    append_random_machine(rand, append_random_workload(rand, 32, keys), keys);
    g_autoptr(GRegex) key = g_regex_new(" +(?=[^ ]+=)", 0, 0, NULL);
    g_autofree char *words = g_regex_replace_literal(key, keys->str, -1, 0, " --set ", 0, NULL);
    export_to("out", g_strstrip(words));
    assert_close(step_s("out"), step_s(words), 1e-3);
}
END_TEST

START_TEST(test_export_answers_a_what_if_as_its_workload_does)
{
    export_to("out", PIPELINE " --set parallel.dp=2");
    assert_close(step_s("out --set platform.node_bandwidth=50Gbps"),
                 step_s(PIPELINE " --set parallel.dp=2 --set platform.node_bandwidth=50Gbps"),
                 1e-3);
}
END_TEST

START_TEST(test_imported_trace_exports_again)
{
    write_chakra("t", "0 compute us=700 is_cpu_op=1; 1 compute us=1000 after=0;"
                      "2 coll comm_type=0 comm_size=8 us=500 after=1");
    export_to("out", "t --set trace.ranks=2");
    g_autoptr(cJSON) root = run_for_json("run out");
    assert_close(json_number(root, "step_s"), 2.2e-3, 1e-9);
    assert_close(json_number(root, "breakdown.compute_s"), 1e-3, 1e-9);
    assert_close(step_s("out.0.et"), 2.2e-3, 1e-9);
}
END_TEST

/* Data-parallel ranks are alike, so none of the absent ones would have been late. */
START_TEST(test_one_rank_stands_for_a_symmetric_job)
{
    const char *words = PIPELINE " --set parallel.pp=1 --set parallel.tp=1 --set parallel.dp=8";
    g_autofree char *one = g_strconcat(words, " --rank 5", NULL);
    export_to("out", one);
    ck_assert(g_file_test("out.5.et", G_FILE_TEST_EXISTS) &&
              !g_file_test("out.0.et", G_FILE_TEST_EXISTS));
    assert_close(step_s("out"), step_s(words), 1e-2);
}
END_TEST

/* 2 x 300 ranks have groups of 300 with a stride, and 300 ranks one of all. */
START_TEST(test_file_does_not_grow_with_its_groups)
{
    goffset sizes_bytes[2];
    for (int large = 0; large < 2; large++) {
        int dp = large ? 600 : 300;
        g_autofree char *words = g_strdup_printf(
            "source/workloads/tiny-cpu.json --platform dgx-h100 --set model.layers=1 --set "
            "parallel.tp=%d --set parallel.dp=%d --set global_batch=%d --set micro_batch=1",
            _i, dp, dp);
        export_to("wide", words);
        GStatBuf status;
        ck_assert_int_eq(g_stat("wide.9.et", &status), 0);
        sizes_bytes[large] = status.st_size;
        assert_close(step_s("wide"), step_s(words), 1e-6);
        assert_close(step_s("wide.9.et"), step_s(words), 0.05);
    }
    ck_assert_int_lt(sizes_bytes[1] - sizes_bytes[0], 100);
}
END_TEST

START_TEST(test_lattice_gives_its_ranks_back)
{
    const SimMember members[] = {{3, 0}, {4, 0}, {19, 0}, {20, 0}, {35, 0}, {36, 0}, {37, 0}};
    g_autoptr(cJSON) lattice = sim_lattice_describe(members, 6);
    g_autofree char *text = sim_json_print(lattice);
    ck_assert_str_eq(text, "{\"first\":3,\"axes\":[[2,1],[3,16]]}");
    g_autoptr(GArray) ranks = sim_group_read_ranks(lattice);
    ck_assert_uint_eq(ranks->len, 6);
    for (guint i = 0; i < 6; i++)
        ck_assert_uint_eq(g_array_index(ranks, guint, i), members[i].rank);
    ck_assert_ptr_null(sim_lattice_describe(members, 7));
    g_autoptr(cJSON) endless = cJSON_Parse("{\"first\":0,\"axes\":[[1e6,1],[1e6,0]]}");
    ck_assert_ptr_null(sim_group_read_ranks(endless));
}
END_TEST

static void assert_refused(const char *words, const char *message)
{
    g_autoptr(Outcome) outcome = run_program("%s", words);
    ck_assert_int_eq(outcome->status, 2);
    assert_contains(outcome->err, message);
}

START_TEST(test_bad_exports_are_refused)
{
    assert_refused("schedule " PIPELINE " --chakra nowhere/out", "cannot write there");
    assert_refused("schedule " PIPELINE " --chakra ./", "give a prefix");
    assert_refused(
        "schedule source/workloads/llama3-405b-h100.json --set global_batch=8192 --chakra out",
        "--rank");

    export_to("out", PIPELINE);
    cJSON_Delete(run_for_json("schedule " PIPELINE " --set parallel.tp=1 --chakra out"));
    assert_refused("run out", "older export");

    /* Cut after the header, whose length takes two bytes. */
    g_autofree char *bytes = read_file("out.0.et");
    ck_assert(truncate("out.0.et", 2 + (bytes[0] & 0x7f) + 128 * bytes[1]) == 0);
    assert_refused("run out.0.et", "cut short, at 0 of");
}
END_TEST

void add_chakra_export_tests(TCase *tests)
{
    add_table_test(tests, test_example_reads_back_with_its_step, examples);
    tcase_add_loop_test(tests, test_random_job_reads_back_with_its_step, 0, 40);
    tcase_add_test(tests, test_export_answers_a_what_if_as_its_workload_does);
    tcase_add_test(tests, test_imported_trace_exports_again);
    tcase_add_test(tests, test_one_rank_stands_for_a_symmetric_job);
    tcase_add_loop_test(tests, test_file_does_not_grow_with_its_groups, 1, 3);
    tcase_add_test(tests, test_lattice_gives_its_ranks_back);
    tcase_add_test(tests, test_bad_exports_are_refused);
}
