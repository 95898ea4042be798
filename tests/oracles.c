/* Orders and groups as the real systems' code gives them. Each file in oracles/ names its source.
 */
#include "model/layers.h"
#include "plan/pipeline.h"
#include "plan/plan.h"
#include "toys.h"

#define PIPELINE_ORDER "megatron.pipeline_order"
#define RANK_GROUPS "megatron.rank_groups"
#define FSDP2_ORDER "pytorch.fsdp2_issue_order"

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

static int int_at(const cJSON *array, int index)
{
    return cJSON_GetArrayItem(array, index)->valueint;
}

START_TEST(test_pipeline_order_is_that_of_megatron)
{
    g_autoptr(cJSON) oracle = load_case(PIPELINE_ORDER, _i);
    g_autoptr(SimWorkload) workload = load_workload(
        TOY_MODEL "parallel.pp=%g parallel.chunks=%g global_batch=%g parallel.microbatch_group=%g",
        json_number(oracle, "input.pp"), json_number(oracle, "input.chunks"),
        json_number(oracle, "input.microbatches"), json_number(oracle, "input.group_size"));
    g_autoptr(GError) error = NULL;
    g_autoptr(SimPipeline) pipeline = sim_pipeline_new(workload, &error);
    assert_no_error(error);

    const cJSON *expected = json_at(oracle, "expected.order");
    ck_assert_int_eq(pipeline->orders->len, cJSON_GetArraySize(expected));
    for (guint rank = 0; rank < pipeline->orders->len; rank++) {
        const GArray *passes = pipeline->orders->pdata[rank];
        g_autoptr(GString) order = g_string_new("");
        for (guint i = 0; i < passes->len; i++) {
            const SimPass *pass = &g_array_index(passes, SimPass, i);
            g_string_append_printf(order, "%s%c%u.%u", i > 0 ? " " : "",
                                   pass->is_backward ? 'B' : 'F', pass->microbatch, pass->chunk);
        }
        ck_assert_str_eq(order->str, cJSON_GetArrayItem(expected, (int)rank)->valuestring);
    }
}
END_TEST

/* The ranks of the group that @rank joins along @axis, as a JSON array. */
static cJSON *group_of(const SimSchedule *schedule, guint rank, const char *axis)
{
    const SimProgram *program = sim_schedule_program(schedule, rank);
    cJSON *ranks = cJSON_CreateArray();
    for (guint slot = 0; slot < program->slots->len; slot++) {
        if (sim_program_slot(program, slot)->role != SIM_SLOT_GROUP ||
            !g_str_equal(sim_program_slot(program, slot)->axis, axis))
            continue;
        guint n_members = 0;
        const SimMember *members = sim_schedule_peers(schedule, rank, slot, &n_members);
        for (guint i = 0; i < n_members; i++)
            cJSON_AddItemToArray(ranks, cJSON_CreateNumber(members[i].rank));
    }
    return ranks;
}

START_TEST(test_rank_groups_are_those_of_megatron)
{
    g_autoptr(cJSON) oracle = load_case(RANK_GROUPS, _i);
    g_autoptr(SimExperiment) experiment =
        load_experiment(TOY_MODEL "global_batch=12 parallel.tp=%g parallel.dp=%g parallel.pp=%g",
                        json_number(oracle, "input.tp"), json_number(oracle, "input.dp"),
                        json_number(oracle, "input.pp"));
    for (const cJSON *axis = json_at(oracle, "expected")->child; axis != NULL; axis = axis->next) {
        for (const cJSON *group = axis->child; group != NULL; group = group->next) {
            g_autoptr(cJSON) ours =
                group_of(experiment->schedule, (guint)int_at(group, 0), axis->string);
            ck_assert_msg(cJSON_Compare(ours, group, TRUE), "%s has the group %s", axis->string,
                          sim_json_quote(ours));
        }
    }
}
END_TEST

/* A unit with one parameter of @shape, or with none if that is NULL. */
static SimGraph *toy_unit(const SimWorkload *workload, const cJSON *shape, gboolean has_input)
{
    SimGraph *graph = sim_graph_new(SIM_BF16);
    sim_graph_define_dim(graph, 'b', SIM_DIM_BATCH, workload->parallel.dp);
    sim_graph_define_dim(graph, 'h', "hidden", shape != NULL ? int_at(shape, 1) : 32);
    if (has_input)
        graph->input = sim_graph_add_tensor(graph, "input", SIM_TENSOR_ACTIVATION, "bh");
    if (shape == NULL) {
        sim_layer_map(graph, SIM_NODE_LOSS, "loss", graph->input, SIM_NO_TENSOR);
        return graph;
    }
    sim_graph_define_dim(graph, 'r', "rows", int_at(shape, 0));
    gint rows = sim_layer_embedding(graph, "table", "b", "rh", "bh");
    graph->output =
        has_input ? sim_layer_map(graph, SIM_NODE_ADD, "add", graph->input, rows) : rows;
    return graph;
}

static SimModel *toy_model(const SimWorkload *workload, const cJSON *input)
{
    SimModel *model = sim_model_new();
    sim_model_append(model, toy_unit(workload, json_at(input, "root_param_shape"), FALSE));
    for (const cJSON *shape = json_at(input, "block_param_shapes")->child; shape != NULL;
         shape = shape->next)
        sim_model_append(model, toy_unit(workload, shape, TRUE));
    sim_model_append(model, toy_unit(workload, NULL, TRUE));
    return model;
}

static SimWorkload *fsdp2_workload(const cJSON *input)
{
    const cJSON *mesh = json_at(input, "mesh");
    int shard = int_at(mesh, cJSON_GetArraySize(mesh) - 1);
    int dp = cJSON_GetArraySize(mesh) > 1 ? int_at(mesh, 0) * shard : shard;
    g_autofree char *reshards = sim_json_quote(json_at(input, "blocks_reshard_after_forward"));
    return load_workload(
        TOY_MODEL "framework=fsdp2 parallel.zero=3 parallel.dp=%d parallel.shard=%d "
                  "global_batch=%g fsdp.reshard_after_forward=%s fsdp.gradient_sync=%s "
                  "fsdp.replica_sync=%s",
        dp, shard, dp * json_number(input, "microbatches"), reshards,
        cJSON_IsTrue(json_at(input, "gradient_sync_only_on_last")) ? "last" : "every",
        cJSON_IsTrue(json_at(input, "all_reduce_only_on_last")) ? "last" : "every");
}

/* Collectives, and the start of each block's compute, up to the optimizer's step. */
static char *describe_issue_order(const SimProgram *program, gint n_blocks)
{
    static const char *const short_names[] = {"AR", "AG", "RS"};
    GString *text = g_string_new("");
    gint unit = SIM_NO_INDEX;
    for (SimCursor at = {.program = program};
         sim_cursor_next(&at) && at.op->phase != SIM_PHASE_UPDATE;) {
        if (at.op->kind == SIM_OP_COLLECTIVE) {
            const SimMessage *message = at.op->messages;
            g_string_append_printf(text, "%s %dB n=%u, ", short_names[at.op->collective],
                                   (int)message->size_bytes,
                                   sim_program_slot(program, message->slot)->group_size);
        } else if (at.op->kind == SIM_OP_KERNEL && at.call->unit != unit) {
            unit = at.call->unit;
            if (unit >= 1 && unit <= n_blocks)
                g_string_append_printf(text, "%c%d, ",
                                       at.op->phase == SIM_PHASE_FORWARD ? 'F' : 'B', unit - 1);
        }
    }
    return g_string_free(text, FALSE);
}

START_TEST(test_issue_order_is_that_of_fsdp2)
{
    g_autoptr(cJSON) oracle = load_case(FSDP2_ORDER, _i);
    g_autoptr(SimWorkload) workload = fsdp2_workload(json_at(oracle, "input"));
    g_autoptr(SimModel) model = toy_model(workload, json_at(oracle, "input"));
    g_autoptr(GError) error = NULL;
    g_autoptr(SimSchedule) schedule = sim_plan_step(workload, model, &error);
    assert_no_error(error);

    g_autoptr(GString) expected = g_string_new("");
    for (const cJSON *entry = json_at(oracle, "expected.issue_order")->child; entry != NULL;
         entry = entry->next)
        g_string_append_printf(expected, "%s, ", entry->valuestring);
    g_autofree char *order =
        describe_issue_order(sim_schedule_program(schedule, 0), (gint)model->units->len - 2);
    ck_assert_str_eq(order, expected->str);
}
END_TEST

/* At least one, so that a missing file fails. */
static int count_cases(const char *name)
{
    g_autoptr(cJSON) cases = load_cases(name);
    return MAX(cJSON_GetArraySize(cases), 1);
}

void add_oracle_tests(TCase *tests)
{
    tcase_add_loop_test(tests, test_pipeline_order_is_that_of_megatron, 0,
                        count_cases(PIPELINE_ORDER));
    tcase_add_loop_test(tests, test_rank_groups_are_those_of_megatron, 0, count_cases(RANK_GROUPS));
    tcase_add_loop_test(tests, test_issue_order_is_that_of_fsdp2, 0, count_cases(FSDP2_ORDER));
}
