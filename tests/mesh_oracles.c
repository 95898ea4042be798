/* Collectives, specs and blocks as JAX compiles them. */
#include "oracle_cases.h"

#define COLLECTIVES "xla.collectives"
#define SLICES "xla.shard_slices"

static const struct {
    const char *start; /* of the oracle's description */
    const char *arguments[10];
    const char *model, *result;
} programs[] = {
    {"C = A @ B",
     {"inputs.A", "inputs.B"},
     "{'backward': false, 'ops': [{'name': 'C', 'einsum': 'ij,jk->ik', 'of': ['A', 'B']}]}",
     "C"},
    {"B = 2 * A",
     {"inputs.A"},
     "{'backward': false, 'ops': [{'name': 'B', 'op': 'scale', 'of': ['A']}]}",
     "B"},
    {"value and gradients",
     {"inputs.X", "parameters.A", "parameters.B"},
     "{'returns_loss': true, 'input_gradients': true, 'ops': ["
     "{'name': 'H', 'einsum': 'bd,df->bf', 'of': ['X', 'A']}, {'name': 'R', 'op': 'relu', 'of': "
     "['H']},"
     "{'name': 'Y', 'einsum': 'bf,fd->bd', 'of': ['R', 'B']}]}",
     NULL},
    {"loss and parameter gradients",
     {".layer1.weight", ".layer1.bias", ".layer2.weight", ".layer2.bias", ".layer3.weight",
      ".layer3.bias", ".layer4.weight", ".layer4.bias", ".input"},
     "{'kind': 'mlp', 'returns_loss': true, 'widths': [784, 8192, 8192, 8192, 10]}",
     NULL},
};

static void append_member(GString *text, const char *prefix, const char *key, const cJSON *value)
{
    char *printed = cJSON_PrintUnformatted(value);
    g_string_append_printf(text, ", '%s%s': %s", prefix, key, printed);
    cJSON_free(printed);
}

/* Returns the name of the result whose spec the oracle gives, or NULL. */
static const char *write_case(const cJSON *oracle)
{
    const cJSON *input = json_at(oracle, "input");
    gsize kind = 0;
    while (!g_str_has_prefix(json_text(input, "program"), programs[kind].start))
        kind++;
    g_autoptr(GString) text = g_string_new("");
    append_member(text, "", "mesh", json_at(input, "mesh"));
    for (int i = 0; programs[kind].arguments[i] != NULL; i++) {
        const char *key = programs[kind].arguments[i];
        if (*key != '.')
            append_member(text, "model.", key, cJSON_GetArrayItem(json_at(input, "shapes"), i));
        append_member(text, "sharding", strchr(key, '.'),
                      cJSON_GetArrayItem(json_at(input, "specs"), i));
    }
    if (programs[kind].result != NULL && cJSON_IsTrue(json_at(input, "output_spec_forced")))
        append_member(text, "sharding.", programs[kind].result,
                      json_at(oracle, "expected.output_specs")->child);
    write_json("case.json",
               "{'model.kind': 'einsums', 'model': %s, 'precision': 'fp32', 'global_batch': 8192, "
               "'mesh_mapping': 'row-major'%s}",
               programs[kind].model, text->str);
    return programs[kind].result;
}

/* Each collective as "op bytes group". XLA's CPU back end has no reduce-scatter, and its pairs
 * of a permutation are not ours. */
static GPtrArray *list_ours(const SimSchedule *schedule)
{
    static const char *const names[] = {[SIM_ALL_REDUCE] = "all-reduce",
                                        [SIM_ALL_GATHER] = "all-gather",
                                        [SIM_REDUCE_SCATTER] = "all-reduce",
                                        [SIM_ALL_TO_ALL] = "all-to-all",
                                        [SIM_SENDRECV] = "collective-permute"};
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (SimCursor at = {.program = sim_schedule_program(schedule, 0)}; sim_cursor_next(&at);) {
        if (at.op->kind != SIM_OP_COLLECTIVE)
            continue;
        GString *line = g_string_new("");
        g_string_printf(line, "%s %d", names[at.op->collective], (int)at.op->messages->size_bytes);
        guint n_members = 0;
        const SimMember *members =
            sim_schedule_peers(schedule, 0, at.op->messages->slot, &n_members);
        for (guint i = 0; i < n_members && at.op->collective != SIM_SENDRECV; i++)
            g_string_append_printf(line, " %u", members[i].rank);
        g_ptr_array_add(lines, g_string_free(line, FALSE));
    }
    return lines;
}

START_TEST(test_collectives_are_those_of_xla)
{
    g_autoptr(cJSON) oracle = load_case(COLLECTIVES, _i);
    write_case(oracle);
    g_autoptr(SimExperiment) experiment = load_experiment("case.json");
    g_autoptr(GPtrArray) ours = list_ours(experiment->schedule);
    for (const cJSON *theirs = json_at(oracle, "expected.collectives_after_partitioner")->child;
         theirs != NULL; theirs = theirs->next) {
        g_autoptr(GString) line = g_string_new("");
        g_string_printf(line, "%s %d", json_text(theirs, "op"),
                        (int)json_number(theirs, "result_bytes"));
        const cJSON *groups = sim_json_member(theirs, "groups");
        for (const cJSON *rank = groups != NULL ? groups->child->child : NULL; rank != NULL;
             rank = rank->next)
            g_string_append_printf(line, " %d", rank->valueint);
        guint index = 0;
        ck_assert_msg(g_ptr_array_find_with_equal_func(ours, line->str, g_str_equal, &index),
                      "%s lacks %s", json_text(oracle, "id"), line->str);
        g_ptr_array_remove_index(ours, index);
    }
    ck_assert_msg(ours->len == 0, "%s also has %s", json_text(oracle, "id"),
                  ours->len > 0 ? (char *)ours->pdata[0] : "");
}
END_TEST

START_TEST(test_specs_propagate_as_in_xla)
{
    static const int free_results[] = {0, 8};
    g_autoptr(cJSON) oracle = load_case(COLLECTIVES, free_results[_i]);
    ck_assert(cJSON_IsFalse(json_at(oracle, "input.output_spec_forced")));
    write_case(oracle);
    g_autoptr(cJSON) result = run_for_json("run case.json");
    const cJSON *ours = json_at(cJSON_GetArrayItem(json_at(result, "mesh.tensors"), 2), "spec");
    for (int dim = 0; dim < 2; dim++)
        ck_assert_pstr_eq(cJSON_GetStringValue(cJSON_GetArrayItem(ours, dim)->child),
                          cJSON_GetStringValue(cJSON_GetArrayItem(
                              json_at(oracle, "expected.output_specs")->child, dim)));
}
END_TEST

START_TEST(test_devices_hold_the_blocks_that_jax_gives_them)
{
    g_autoptr(cJSON) oracle = load_case(SLICES, _i);
    g_autoptr(GString) text = g_string_new("");
    append_member(text, "", "mesh", json_at(oracle, "input.mesh"));
    append_member(text, "", "model.inputs.A", json_at(oracle, "input.shape"));
    append_member(text, "", "sharding.A", json_at(oracle, "input.spec"));
    write_json("case.json", "{'model.kind': 'einsums', 'model': %s%s}", programs[1].model,
               text->str);
    g_autoptr(cJSON) result = run_for_json("run case.json");
    ck_assert(cJSON_Compare(json_at(json_at(result, "mesh.tensors")->child, "slices"),
                            json_at(oracle, "expected.slice_per_device"), TRUE));
}
END_TEST

void add_mesh_oracle_tests(TCase *tests)
{
    tcase_add_loop_test(tests, test_collectives_are_those_of_xla, 0, count_cases(COLLECTIVES));
    tcase_add_loop_test(tests, test_specs_propagate_as_in_xla, 0, 2);
    tcase_add_loop_test(tests, test_devices_hold_the_blocks_that_jax_gives_them, 0,
                        count_cases(SLICES));
}
