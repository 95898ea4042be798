/* accelerate's and diffusers' own answers, through the reader and the placement that run uses. */
#include "oracle_cases.h"
#include "shard/device_map/device_map.h"

static void add_tensor(SimModuleTree *tree, const char *module, const char *name,
                       SimModuleRole role, gint64 size_bytes)
{
    sim_module_add_bytes(sim_module_at(tree, sim_module_at(tree, tree->root, module), name), role,
                         size_bytes, size_bytes);
}

static SimDeviceMap *place(const SimModuleTree *tree, const cJSON *input, const char *strategy,
                           gboolean is_pipeline)
{
    char *max_memory = cJSON_PrintUnformatted(json_at(input, "max_memory"));
    g_autoptr(SimWorkload) workload = load_workload(
        "model=gpt3-125m seq=8 global_batch=1 device_map=%s max_memory=%s", strategy, max_memory);
    cJSON_free(max_memory);
    g_autoptr(GError) error = NULL;
    SimDeviceMap *map = sim_device_map_new(&workload->parallel, tree, is_pipeline, NULL, &error);
    assert_no_error(error);
    return map;
}

static gint location_named(const char *name)
{
    return g_str_equal(name, "cpu")    ? SIM_ON_CPU
           : g_str_equal(name, "disk") ? SIM_ON_DISK
                                       : name[0] - '0';
}

static void assert_location(const SimModuleTree *tree, const SimDeviceMap *map, const char *path,
                            gint expected)
{
    const SimModule *module = g_hash_table_lookup(tree->by_path, path);
    ck_assert_msg(module != NULL && map->locations[module->index] == expected, "%s is not on %d",
                  path, expected);
}

static void assert_expected(const SimModuleTree *tree, const SimDeviceMap *map,
                            const cJSON *expected)
{
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, sim_json_member(expected, "budgets"))
        ck_assert_int_eq(map->budgets.bytes[location_named(item->string)], item->valueint);
    cJSON_ArrayForEach(item, sim_json_member(expected, "device_map"))
        assert_location(tree, map, item->string,
                        cJSON_IsString(item) ? location_named(item->valuestring) : item->valueint);
    cJSON_ArrayForEach(item, sim_json_member(expected, "missing"))
        assert_location(tree, map, item->valuestring, SIM_ON_CPU);
}

static void add_layer(SimModuleTree *tree, int index, const cJSON *sizes, gboolean is_whole)
{
    g_autofree char *name = g_strdup_printf("l%d", index);
    if (cJSON_IsNumber(sizes))
        add_tensor(tree, name, "weight", SIM_MODULE_PARAMETER, sizes->valueint);
    for (int i = 0; i < cJSON_GetArraySize(sizes); i++) {
        g_autofree char *part = g_strdup_printf("%d.weight", i);
        add_tensor(tree, name, part, SIM_MODULE_PARAMETER, int_at(sizes, i));
        sim_module_at(tree, tree->root, name)->no_split_class = is_whole ? "Block" : NULL;
    }
}

START_TEST(test_layers_go_where_accelerate_puts_them)
{
    g_autoptr(cJSON) oracle = load_case("accelerate.device_map", _i);
    const cJSON *input = json_at(oracle, "input");
    g_autoptr(SimModuleTree) tree = sim_module_tree_new();
    for (int i = 0; i < cJSON_GetArraySize(json_at(input, "layers")); i++)
        add_layer(tree, i, cJSON_GetArrayItem(json_at(input, "layers"), i),
                  cJSON_IsTrue(json_at(input, "no_split")));
    g_autoptr(SimDeviceMap) map = place(tree, input, json_text(input, "strategy"), FALSE);
    assert_expected(tree, map, json_at(oracle, "expected"));
}
END_TEST

START_TEST(test_accelerates_own_tests_pass)
{
    static const struct {
        const char *module, *name;
        SimModuleRole role;
        gint64 size_bytes;
    } tensors[] = {
        {"linear1", "weight", SIM_MODULE_PARAMETER, 48},
        {"linear1", "bias", SIM_MODULE_PARAMETER, 16},
        {"batchnorm", "weight", SIM_MODULE_PARAMETER, 16},
        {"batchnorm", "bias", SIM_MODULE_PARAMETER, 16},
        {"batchnorm", "running_mean", SIM_MODULE_BUFFER, 16},
        {"batchnorm", "running_var", SIM_MODULE_BUFFER, 16},
        {"batchnorm", "num_batches_tracked", SIM_MODULE_BUFFER, 8},
        {"linear2", "weight", SIM_MODULE_PARAMETER, 80},
        {"linear2", "bias", SIM_MODULE_PARAMETER, 20},
    };
    g_autoptr(cJSON) oracle = load_case("accelerate.published_tests", _i);
    g_autoptr(SimModuleTree) tree = sim_module_tree_new();
    for (gsize i = 0; i < G_N_ELEMENTS(tensors); i++)
        add_tensor(tree, tensors[i].module, tensors[i].name, tensors[i].role,
                   tensors[i].size_bytes);
    gboolean balances = g_str_equal(json_text(oracle, "input.call"), "get_balanced_memory");
    g_autoptr(SimDeviceMap) map =
        place(tree, json_at(oracle, "input"), balances ? "balanced" : "sequential", FALSE);
    assert_expected(tree, map, json_at(oracle, "expected"));
}
END_TEST

START_TEST(test_sizes_are_read_as_accelerate_reads_them)
{
    g_autoptr(cJSON) oracle = load_case("accelerate.size_strings", _i);
    write_json("job.json",
               "{'model': 'sdxl', 'num_inference_steps': 1, 'device_map': 'balanced', "
               "'max_memory': {'0': '%s'}}",
               json_text(oracle, "input.text"));
    if (cJSON_HasObjectItem(json_at(oracle, "expected"), "error")) {
        g_autoptr(Outcome) outcome = run_program("memory job.json");
        ck_assert_int_eq(outcome->status, 2);
        assert_contains(outcome->err, "job.json: max_memory.0");
        return;
    }
    g_autoptr(cJSON) root = run_for_json("memory job.json");
    ck_assert_double_eq(json_number(json_at(root, "placement")->child, "budget_bytes"),
                        json_number(oracle, "expected.bytes"));
}
END_TEST

START_TEST(test_components_go_where_diffusers_puts_them)
{
    g_autoptr(cJSON) oracle = load_case("diffusers.balanced", _i);
    g_autoptr(SimModuleTree) tree = sim_module_tree_new();
    for (const cJSON *item = json_at(oracle, "input.components")->child; item != NULL;
         item = item->next)
        add_tensor(tree, item->string, "weight", SIM_MODULE_PARAMETER, (gint64)item->valuedouble);
    g_autoptr(SimDeviceMap) map = place(tree, json_at(oracle, "input"), "balanced", TRUE);
    assert_expected(tree, map, json_at(oracle, "expected"));
}
END_TEST

void add_map_oracle_tests(TCase *tests)
{
    tcase_add_loop_test(tests, test_layers_go_where_accelerate_puts_them, 0,
                        count_cases("accelerate.device_map"));
    tcase_add_loop_test(tests, test_accelerates_own_tests_pass, 0,
                        count_cases("accelerate.published_tests"));
    tcase_add_loop_test(tests, test_sizes_are_read_as_accelerate_reads_them, 0,
                        count_cases("accelerate.size_strings"));
    tcase_add_loop_test(tests, test_components_go_where_diffusers_puts_them, 0,
                        count_cases("diffusers.balanced"));
}
