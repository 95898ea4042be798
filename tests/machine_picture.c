/* The "machine" of a report, against closed forms. tests/browser.c has the drawing. */
#include "study/picture/runs.h"
#include "support.h"

#define PIPELINE "run source/workloads/small-pipeline.json --report r.html "

/* Four stages of one node each, a pod each, and two pods in each site. */
#define TWO_SITES                                                                                  \
    PIPELINE "--set parallel.tp=1 --set parallel.sequence_parallel=false --set parallel.dp=8 "     \
             "--set global_batch=64 --set platform.nodes_per_leaf=1 --set platform.sites=2 "       \
             "--set platform.site_bandwidth=100GB/s "

static GArray *expand(const cJSON *runs)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(int));
    for (const cJSON *run = runs->child; run != NULL; run = run->next) {
        guint start = values->len;
        g_array_append_val(values, run->child->valueint);
        for (const cJSON *count = run->child->next; count != NULL; count = count->next->next) {
            guint length = values->len - start;
            for (guint i = 0; i < length * (guint)(count->valueint - 1); i++) {
                int value = g_array_index(values, int, start + i) + count->next->valueint;
                g_array_append_val(values, value);
            }
        }
    }
    return values;
}

/* The first entry of the machine's @list that has @text at @key. */
static const cJSON *find(const cJSON *result, const char *list, const char *key, const char *text)
{
    const cJSON *entry = json_at(json_at(result, "machine"), list)->child;
    while (entry != NULL && !g_str_equal(json_text(entry, key), text))
        entry = entry->next;
    ck_assert_msg(entry != NULL, "%s has no %s", list, text);
    return entry;
}

static void assert_json(const cJSON *value, const char *expected)
{
    g_autofree char *text = sim_json_print(value);
    ck_assert_str_eq(text, expected);
}

START_TEST(test_runs_give_back_any_numbers)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    guint values[200];
    for (guint i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = g_rand_int_range(random, 0, 1 + 4 * _i) == 0
                        ? (guint)g_rand_int_range(random, 0, 4)
                        : i / 3 % 5;
    g_autoptr(cJSON) runs = sim_list_runs(values, G_N_ELEMENTS(values));
    g_autoptr(GArray) expanded = expand(runs);
    ck_assert_uint_eq(expanded->len, G_N_ELEMENTS(values));
    ck_assert_mem_eq(expanded->data, values, sizeof values);
}
END_TEST

/* Ranks count tp 8 fastest, then dp 128, then pp 16. A pod has 32 nodes, and a block 8 pods. */
START_TEST(test_regular_layout_is_one_run_for_each_level_and_axis)
{
    g_autoptr(cJSON) result = run_for_json(
        "run source/workloads/llama3-405b-h100.json --set platform.tiers=3 --report r.html");
    assert_json(json_at(find(result, "levels", "name", "node"), "part"), "[[0,8,0,2048,1]]");
    assert_json(json_at(find(result, "levels", "name", "spine block"), "part"), "[[0,2048,0,8,1]]");
    static const char *const axes[][4] = {
        {"tp", "[[1,8,0,2048,1]]", "{\"node\":1,\"pod\":1,\"spine block\":1}", "nvlink"},
        {"dp", "[[1,8,1,128,0,16,8]]", "{\"node\":128,\"pod\":4,\"spine block\":1}", "uplink"},
        {"pp", "[[1,1024,1,16,0]]", "{\"node\":16,\"pod\":16,\"spine block\":8}", "core"},
    };
    ck_assert_int_eq(cJSON_GetArraySize(json_at(result, "machine.axes")), G_N_ELEMENTS(axes));
    for (guint i = 0; i < G_N_ELEMENTS(axes); i++) {
        const cJSON *axis = find(result, "axes", "axis", axes[i][0]);
        assert_json(json_at(axis, "group"), axes[i][1]);
        assert_json(json_at(axis, "spans"), axes[i][2]);
        ck_assert_str_eq(json_text(axis, "highest_tier"), axes[i][3]);
    }
    assert_contains(
        json_text(find(result, "axes", "axis", "dp"), "about"),
        "128 groups of 128 ranks, each across 128 nodes and 4 pods within one spine block.");
}
END_TEST

/* Each of 8 replicas sends 8 micro-batches of 4096 x 4096 x 2 bytes each way over each of the three
 * cuts. A leaf has one NIC below it, and the middle stages have two neighbours. */
START_TEST(test_tiers_carry_the_bytes_of_a_pipeline)
{
    g_autoptr(cJSON) result = run_for_json(TWO_SITES);
    double cut_bytes = 8 * 4096. * 4096 * 2;
    const cJSON *site = find(result, "tiers", "kind", "site");
    assert_close(json_number(site, "by_axis_s.pp"), 8 * cut_bytes / 100e9, 1e-3);
    ck_assert_ptr_null(site->next);

    const cJSON *uplink = find(result, "tiers", "kind", "uplink");
    double nic_bytes_per_s = json_number(find(result, "tiers", "kind", "nic"), "bytes_per_s");
    ck_assert(cJSON_IsFalse(json_at(uplink, "is_shared")));
    ck_assert_double_eq(json_number(uplink, "count"), 2 * 32);
    assert_close(json_number(uplink, "busy_s"), 2 * cut_bytes / nic_bytes_per_s, 1e-3);
    assert_close(json_number(uplink, "mean_by_axis_s.pp"), 1.5 * cut_bytes / nic_bytes_per_s, 1e-3);
}
END_TEST

/* A rack's 8 NICs share an uplink that is as wide as all of them, until a fault narrows it. */
START_TEST(test_link_that_is_not_shared_adds_up_its_flows)
{
    g_autoptr(cJSON) result = run_for_json(
        TWO_SITES "--set platform.wiring=top-of-rack %s",
        _i == 0 ? "" : "--set faults=[{\"link\":\"uplink1\",\"bandwidth_share\":0.25}]");
    assert_close(json_number(find(result, "tiers", "kind", "uplink"), "busy_s"),
                 (_i == 0 ? 1 : 4) * json_number(find(result, "tiers", "kind", "nic"), "busy_s"),
                 1e-3);
}
END_TEST

/* Neighbours share a bridge, and the next stage is reached over PCIe. */
START_TEST(test_direct_links_are_one_tier_and_a_straggler_is_marked)
{
    g_autoptr(cJSON) result = run_for_json(
        PIPELINE "--set platform.scale_up=pairs --set faults=[{\"rank\":0,\"slowdown\":2}]");
    const cJSON *direct = find(result, "tiers", "kind", "peer");
    ck_assert_double_eq(json_number(direct, "count"), 2 * 4);
    ck_assert_str_eq(json_text(find(result, "axes", "axis", "tp"), "highest_tier"), "peer");
    ck_assert_str_eq(json_text(find(result, "axes", "axis", "pp"), "highest_tier"), "pcie");
    ck_assert_double_eq(json_number(find(result, "tiers", "kind", "nic"), "count"), 0);
    g_autoptr(GArray) faulty = expand(json_at(result, "machine.faulty"));
    ck_assert_mem_eq(faulty->data, ((int[8]){1}), sizeof(int[8]));
}
END_TEST

START_TEST(test_shards_and_replicas_of_equal_size_are_told_apart)
{
    g_autoptr(cJSON) result =
        run_for_json("run source/workloads/llama3-8b-fsdp.json --report r.html "
                     "--set parallel.dp=16 --set parallel.shard=4");
    const cJSON *shards = find(result, "axes", "axis", "dp");
    assert_json(json_at(shards, "group"), "[[1,4,0,4,1]]");
    assert_json(json_at(shards->next, "group"), "[[1,4,1,4,0]]");
}
END_TEST

START_TEST(test_file_has_the_groups_of_the_machine_that_wrote_it)
{
    cJSON_Delete(run_for_json("platform tpu-v5e --devices 16 -o slice.xml"));
    g_autoptr(cJSON) built = run_for_json(PIPELINE "--set parallel.dp=2 --platform tpu-v5e");
    g_autoptr(cJSON) read = run_for_json(PIPELINE "--set parallel.dp=2 --platform slice.xml");
    assert_json(json_at(read, "machine.grid.lengths"), "[4,4,1,1]");
    ck_assert(cJSON_Compare(json_at(built, "machine.grid"), json_at(read, "machine.grid"), TRUE));
    ck_assert(cJSON_Compare(json_at(built, "machine.axes"), json_at(read, "machine.axes"), TRUE));
    assert_json(json_at(read, "machine.hosts.number"), "[[0,16,1]]");
}
END_TEST

START_TEST(test_hosts_that_differ_in_one_number_share_a_form)
{
    write_file(
        "star.xml",
        "<?xml version='1.0'?>\n"
        "<!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>\n"
        "<platform version='4.1'><cluster id='star' prefix='n' suffix='.row4' radical='5-12' "
        "speed='100Tf' bw='50GBps' lat='1us'/></platform>\n");
    g_autoptr(cJSON) result = run_for_json(PIPELINE "--platform star.xml");
    assert_json(json_at(result, "machine.hosts"),
                "{\"forms\":[[\"n\",\".row4\"]],\"form\":[[0,8,0]],\"number\":[[5,8,1]]}");
    ck_assert(cJSON_IsNull(json_at(find(result, "axes", "axis", "tp"), "highest_tier")));
}
END_TEST

void add_machine_picture_tests(TCase *tests)
{
    tcase_add_loop_test(tests, test_runs_give_back_any_numbers, 0, 10);
    tcase_add_test(tests, test_regular_layout_is_one_run_for_each_level_and_axis);
    tcase_add_test(tests, test_tiers_carry_the_bytes_of_a_pipeline);
    tcase_add_loop_test(tests, test_link_that_is_not_shared_adds_up_its_flows, 0, 2);
    tcase_add_test(tests, test_direct_links_are_one_tier_and_a_straggler_is_marked);
    tcase_add_test(tests, test_shards_and_replicas_of_equal_size_are_told_apart);
    tcase_add_test(tests, test_file_has_the_groups_of_the_machine_that_wrote_it);
    tcase_add_test(tests, test_hosts_that_differ_in_one_number_share_a_form);
}
