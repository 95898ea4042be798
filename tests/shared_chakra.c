/* Chakra traces that other tools wrote. */
#include "toys.h"

#define CHAKRA "source/../shared/files/chakra/"

/* What one link carries, in MiB: a ring's bus factor times the size. The all-reduce that is written
 * out as 14 sends in turn also has 7 additions of 7 us. */
static const struct {
    const char *name;
    double n_ranks, link_mib, compute_s;
} generated[] = {
    {"all_reduce-8npus-1MB", 8, 2 * 7 / 8.0, 0},
    {"all_gather-4npus-1MB", 4, 3, 0},
    {"reduce_scatter-4npus-1MB", 4, 3 / 4.0, 0},
    {"all_to_all-4npus-1MB", 4, 3 / 4.0, 0},
    {"ring-allreduce-send-recv-8npus", 8, 2 * 7 / 8.0, 7 * 7e-6},
};

START_TEST(test_generated_trace_takes_its_closed_form)
{
    write_star(0);
    g_autoptr(cJSON) root =
        run_for_json("run " CHAKRA "%s --platform star.xml", generated[_i].name);
    ck_assert_double_eq(json_number(root, "devices"), generated[_i].n_ranks);
    assert_close(json_number(root, "step_s"),
                 generated[_i].link_mib * (1 << 20) / LINK_BYTES_PER_S + generated[_i].compute_s,
                 1e-4);
}
END_TEST

/* Summed with mlc-chakra 1.0.0: its kernels take 292,828 us, and all nodes 381,795 us. */
START_TEST(test_converted_trace_runs_on_its_recorded_times)
{
    g_autoptr(cJSON) root = run_for_json("run " CHAKRA "converted-pytorch-rank0");
    assert_close(json_number(root, "breakdown.compute_s"), 0.292828, 1e-9);
    ck_assert_double_lt(json_number(root, "step_s"), 0.381795);
    ck_assert_double_eq(json_number(root, "trace.collectives_as_recorded"), 7);
    g_autofree char *notes = json_remarks(root);
    assert_contains(notes, "210 missing nodes");
}
END_TEST

static const char *const profiles[] = {"dlrm-8xv100", "mi250-rocm-single.json.gz"};

START_TEST(test_exported_profile_reads_back_with_its_step)
{
    g_autoptr(cJSON) profile = run_for_json("run " CHAKRA "../kineto/%s", profiles[_i]);
    cJSON_Delete(run_for_json("schedule " CHAKRA "../kineto/%s --chakra out%d", profiles[_i], _i));
    g_autoptr(cJSON) export = run_for_json("run out%d", _i);
    assert_close(json_number(export, "step_s"), json_number(profile, "step_s"), 1e-3);
}
END_TEST

void add_shared_chakra_tests(TCase *tests)
{
    add_table_test(tests, test_exported_profile_reads_back_with_its_step, profiles);
    add_table_test(tests, test_generated_trace_takes_its_closed_form, generated);
    tcase_add_test(tests, test_converted_trace_runs_on_its_recorded_times);
}
