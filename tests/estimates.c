/* `shardsim memory` against DeepSpeed's estimators. Each file in oracles/ names its source. */
#include "core/io/json_reader.h"
#include "support.h"

#define DOC_TABLES "deepspeed.doc_tables"
#define ZERO2 "deepspeed.zero2_estimator"
#define ZERO3 "deepspeed.zero3_estimator"

#define T5_JOB "memory --set model=t5-3b --set seq=128 --set global_batch=16 --set parallel.dp=16 "

/* NULL if the file cannot be read. */
static cJSON *load_cases(const char *name)
{
    g_autofree char *path = g_strdup_printf("source/tests/oracles/%s.json", name);
    g_autoptr(cJSON) root = sim_json_load_object(path, NULL);
    return cJSON_DetachItemFromObject(root, "cases");
}

static cJSON *load_case(const char *name, int index)
{
    g_autoptr(cJSON) cases = load_cases(name);
    ck_assert_msg(cases != NULL, "%s cannot be read", name);
    return cJSON_DetachItemFromArray(cases, index);
}

/* The command for an oracle's input. Its live model is in the catalogue. */
static char *command_for(const cJSON *input)
{
    GString *words = g_string_new("memory");
    if (g_strcmp0(sim_json_text(input, "model"), "t5-3b live") == 0) {
        g_string_append(words, " --set model=t5-3b");
    } else {
        g_string_append_printf(words, " --total-params %.0f", json_number(input, "total_params"));
        if (cJSON_HasObjectItem(input, "largest_layer_params"))
            g_string_append_printf(words, " --largest-layer-params %.0f",
                                   json_number(input, "largest_layer_params"));
    }
    g_string_append_printf(words, " --gpus-per-node %.0f --nodes %.0f",
                           json_number(input, "num_gpus_per_node"),
                           json_number(input, "num_nodes"));
    return g_string_free(words, FALSE);
}

static gboolean has_options(const cJSON *row, const cJSON *input)
{
    for (const cJSON *option = input->child; option != NULL; option = option->next) {
        if (cJSON_IsBool(option) && !cJSON_Compare(option, json_at(row, option->string), TRUE))
            return FALSE;
    }
    return TRUE;
}

/* The caller frees the row. */
static cJSON *ask_for_row(const cJSON *input)
{
    g_autofree char *command = command_for(input);
    g_autoptr(cJSON) root = run_for_json("%s", command);
    gboolean is_stage_3 = cJSON_HasObjectItem(input, "offload_param");
    const cJSON *row = json_at(root, is_stage_3 ? "deepspeed.zero3" : "deepspeed.zero2")->child;
    while (row != NULL && !has_options(row, input))
        row = row->next;
    ck_assert_ptr_nonnull(row);
    return cJSON_Duplicate(row, TRUE);
}

START_TEST(test_stage_2_is_that_of_deepspeed)
{
    g_autoptr(cJSON) oracle = load_case(ZERO2, _i);
    g_autoptr(cJSON) row = ask_for_row(json_at(oracle, "input"));
    ck_assert_double_eq(json_number(row, "host_bytes"), json_number(oracle, "expected.cpu_bytes"));
    ck_assert_double_eq(json_number(row, "gpu_bytes"),
                        json_number(oracle, "expected.gpu_bytes_current"));
    ck_assert_double_eq(json_number(row, "gpu_bytes_2021"),
                        json_number(oracle, "expected.gpu_bytes_2021"));
}
END_TEST

START_TEST(test_stage_3_is_that_of_deepspeed)
{
    g_autoptr(cJSON) oracle = load_case(ZERO3, _i);
    g_autoptr(cJSON) row = ask_for_row(json_at(oracle, "input"));
    ck_assert_double_eq(json_number(row, "host_bytes"), json_number(oracle, "expected.cpu_bytes"));
    ck_assert_double_eq(json_number(row, "gpu_bytes"), json_number(oracle, "expected.gpu_bytes"));
}
END_TEST

static const char *device_of(const cJSON *input, const char *key)
{
    return cJSON_IsTrue(json_at(input, key)) ? "cpu" : "none";
}

/* The manual's stage 2 is the last of our three columns. */
static char *pattern_of_line(const cJSON *input, const cJSON *expected)
{
    const char *host = json_text(expected, "cpu_gib");
    const char *gpu = json_text(expected, "gpu_gib");
    if (json_number(input, "stage") == 2)
        return g_strdup_printf(" %s +[0-9.]+ +%s +offload_optimizer=%s\n", host, gpu,
                               device_of(input, "offload_optimizer"));
    return g_strdup_printf(" %s +%s +offload_param=%s +offload_optimizer=%s +zero_init=%d\n", host,
                           gpu, device_of(input, "offload_param"),
                           device_of(input, "offload_optimizer"),
                           cJSON_IsTrue(json_at(input, "zero_init")));
}

START_TEST(test_text_has_the_digits_of_the_manual)
{
    g_autoptr(cJSON) oracle = load_case(DOC_TABLES, _i);
    const cJSON *input = json_at(oracle, "input");
    const cJSON *expected = json_at(oracle, "expected");
    if (cJSON_HasObjectItem(expected, "gpu_mib_floor")) {
        g_autoptr(cJSON) row = ask_for_row(input);
        ck_assert_double_eq(floor(json_number(row, "gpu_bytes") / (1 << 20)),
                            json_number(expected, "gpu_mib_floor"));
        return;
    }
    g_autofree char *command = command_for(input);
    g_autoptr(Outcome) outcome = run_program("%s", command);
    g_autofree char *pattern = pattern_of_line(input, expected);
    ck_assert_msg(g_regex_match_simple(pattern, outcome->out, 0, 0), "%s is not in: %.2000s",
                  pattern, outcome->out);
}
END_TEST

/* By DeepSpeed's rule, on the modules of transformers 5.27. */
static const struct {
    const char *words;
    double count;
} largest_layers[] = {
    {"t5-3b", 32899072},
    {"gpt2-medium --set framework=megatron --set parallel.tp=4", 51463168},
    {"gemma2-2b", 589824000},
    {"mixtral-8x7b --set parallel.dp=8 --set parallel.ep=8", 1409286144},
    {"gpt-oss-20b", 796538880},
    {"deepseek-v3", 11274289152},
};

START_TEST(test_largest_layer_is_one_module_unpadded)
{
    g_autoptr(cJSON) root = run_for_json("memory --set model=%s", largest_layers[_i].words);
    ck_assert_double_eq(json_number(root, "deepspeed.largest_layer_params"),
                        largest_layers[_i].count);
    ck_assert(cJSON_IsNull(json_at(root, "memory")));
    g_autofree char *notes = cJSON_PrintUnformatted(json_at(root, "notes"));
    assert_contains(notes, "seq and global_batch");
}
END_TEST

static const struct {
    const char *words;
    double gpus_per_node, nodes;
} clusters[] = {
    {"", 1, 1},
    {"--set parallel.dp=4", 4, 1},
    {"--set parallel.dp=12", 6, 2},
    {"--set parallel.dp=16 --set parallel.tp=4", 8, 8},
    {"--set parallel.dp=16 --gpus-per-node 4", 4, 4},
    {"--set parallel.dp=16 --nodes 8", 2, 8},
};

START_TEST(test_nodes_come_from_the_job)
{
    g_autoptr(cJSON) root = run_for_json("memory --set model=llama3-8b %s", clusters[_i].words);
    ck_assert_double_eq(json_number(root, "deepspeed.gpus_per_node"), clusters[_i].gpus_per_node);
    ck_assert_double_eq(json_number(root, "deepspeed.nodes"), clusters[_i].nodes);
}
END_TEST

#define DEEPSPEED "--set framework=deepspeed --set parallel.zero="
#define OFFLOAD " --set offload_optimizer.device=cpu"

/* Rows count through both tables. */
static const struct {
    const char *words;
    int row;
    const char *caveat;
} jobs[] = {
    {DEEPSPEED "2" OFFLOAD, 0, ""},
    {DEEPSPEED "2", 1, ""},
    {DEEPSPEED "3" OFFLOAD " --set offload_param.device=cpu", 2, ""},
    {DEEPSPEED "3" OFFLOAD, 4, ""},
    {DEEPSPEED "3", 6, ""},
    {DEEPSPEED "3 --set optimizer=sgd", 6, "Adam"},
    {DEEPSPEED "1", -1, "stage 0 or 1"},
    {DEEPSPEED "2 --set parallel.tp=2", -1, "tensor parallelism"},
    {DEEPSPEED "1 --set parallel.pp=2 --set model=gpt2-medium", -1, "pipeline"},
    {DEEPSPEED "3 --nodes 4 --gpus-per-node 8", -1, "number of GPUs"},
    {DEEPSPEED "3 --total-params 2851e6", -1, "number of parameters"},
};

START_TEST(test_row_of_the_job_is_marked)
{
    g_autoptr(cJSON) root = run_for_json(T5_JOB "%s", jobs[_i].words);
    for (int i = 0; i < 8; i++) {
        const cJSON *row = i < 2 ? cJSON_GetArrayItem(json_at(root, "deepspeed.zero2"), i)
                                 : cJSON_GetArrayItem(json_at(root, "deepspeed.zero3"), i - 2);
        ck_assert_int_eq(cJSON_IsTrue(json_at(row, "is_this_job")), i == jobs[_i].row);
    }
    g_autofree char *caveats = cJSON_PrintUnformatted(json_at(root, "deepspeed.caveats"));
    assert_contains(caveats, jobs[_i].caveat);
}
END_TEST

/* Under stage 2 the update widens one rank's shard. */
START_TEST(test_parts_add_up_to_the_peak)
{
    g_autoptr(cJSON) root = run_for_json(T5_JOB DEEPSPEED "2");
    double sum_bytes = 0;
    for (const cJSON *part = json_at(root, "deepspeed.ours.at_peak")->child; part != NULL;
         part = part->next)
        sum_bytes += part->valuedouble;
    ck_assert_double_eq(sum_bytes, json_number(root, "memory.peak_bytes"));
    assert_close(json_number(root, "deepspeed.ours.at_most.fp32_gradients_bytes"),
                 4 * 2851598336.0 / 16, 1e-4);
    ck_assert_double_eq(json_number(root, "deepspeed.ours.at_most.activations_bytes"),
                        json_number(root, "memory.most_activations_bytes"));
}
END_TEST

/* Each of two nodes has half of the 16 bytes a parameter. We add 2 in which gradients accumulate,
 * and 2 for the new weights on their way back. */
START_TEST(test_host_figures_are_of_one_node)
{
    g_autoptr(cJSON) root = run_for_json(T5_JOB DEEPSPEED "3" OFFLOAD " --buffer-factor 1");
    const cJSON *row = cJSON_GetArrayItem(json_at(root, "deepspeed.zero3"), 2);
    ck_assert_double_eq(json_number(row, "host_bytes"), 16 * 2851598336.0 / 2);
    assert_close(json_number(root, "deepspeed.ours.host_bytes"), 20 * 2851598336.0 / 2, 1e-3);
}
END_TEST

START_TEST(test_file_with_an_open_batch_gets_its_row)
{
    write_json("ds.json", "{'train_batch_size': 'auto', 'train_micro_batch_size_per_gpu': 'auto',"
                          " 'bf16': {'enabled': true}, 'zero_optimization': {'stage': 2}}");
    g_autoptr(cJSON) root = run_for_json("memory ds.json --set model=t5-3b --set parallel.dp=8");
    const cJSON *row = cJSON_GetArrayItem(json_at(root, "deepspeed.zero2"), 1);
    ck_assert(cJSON_IsTrue(json_at(row, "is_this_job")));
    ck_assert(cJSON_IsNull(json_at(root, "fits")));
}
END_TEST

START_TEST(test_buffer_factor_scales_the_host_alone)
{
    g_autoptr(cJSON) root = run_for_json("memory --total-params 1e9 --buffer-factor 2");
    const cJSON *row = json_at(root, "deepspeed.zero2")->child;
    ck_assert_double_eq(json_number(row, "host_bytes"), 1e9 * 16 * 2);
    ck_assert_double_eq(json_number(row, "gpu_bytes"), 1e9 * 2);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(root, "deepspeed.zero3")), 0);
}
END_TEST

static const struct {
    const char *words, *fault;
} refusals[] = {
    {"--largest-layer-params 32e6", "--total-params"},
    {"--total-params 2.5", "--total-params"},
    {"--total-params 1e6 --largest-layer-params 2e6", "--largest-layer-params"},
    {"--total-params 1e9 --nodes 0", "--nodes"},
    {"--total-params 1e9 --buffer-factor 0.5", "--buffer-factor"},
    {"--total-params 1e9 --platform dgx-h100", "--platform"},
    {"--set model=t5-3b --set parallel.tpp=2", "parallel.tpp"},
    {"--set parallel.dp=8", "model"},
};

START_TEST(test_bad_request_is_refused_by_name)
{
    g_autoptr(Outcome) outcome = run_program("memory %s", refusals[_i].words);
    ck_assert_int_eq(outcome->status, 2);
    assert_contains(outcome->err, refusals[_i].fault);
}
END_TEST

/* At least one case, so that a missing file fails. */
static void add_cases(TCase *tests, const TTest *test, const char *name)
{
    g_autoptr(cJSON) cases = load_cases(name);
    tcase_add_loop_test(tests, test, 0, MAX(cJSON_GetArraySize(cases), 1));
}

void add_estimate_tests(TCase *tests)
{
    add_cases(tests, test_stage_2_is_that_of_deepspeed, ZERO2);
    add_cases(tests, test_stage_3_is_that_of_deepspeed, ZERO3);
    add_cases(tests, test_text_has_the_digits_of_the_manual, DOC_TABLES);
    add_table_test(tests, test_largest_layer_is_one_module_unpadded, largest_layers);
    add_table_test(tests, test_nodes_come_from_the_job, clusters);
    add_table_test(tests, test_row_of_the_job_is_marked, jobs);
    tcase_add_test(tests, test_parts_add_up_to_the_peak);
    tcase_add_test(tests, test_host_figures_are_of_one_node);
    tcase_add_test(tests, test_file_with_an_open_batch_gets_its_row);
    tcase_add_test(tests, test_buffer_factor_scales_the_host_alone);
    add_table_test(tests, test_bad_request_is_refused_by_name, refusals);
}
