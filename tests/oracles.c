/* Megatron's rank groups and FSDP2's issue order, as their own code gives them. */
#include "oracle_cases.h"
#include "plan/plan.h"
#include "toys.h"

#define RANK_GROUPS "megatron.rank_groups"
#define FSDP2_ORDER "pytorch.fsdp2_issue_order"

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

/* The oracle's dp leaves cp out; its cases with ep describe the experts' grid. */
static const char *our_axis(const cJSON *input, const char *axis)
{
    gboolean has_cp = json_number(input, "cp") > 1;
    if (g_str_equal(axis, has_cp ? "dp" : "dp-cp") ||
        (g_str_equal(axis, "tp") && json_number(input, "tp") == 1))
        return NULL;
    if (json_number(input, "ep") > 1)
        return g_str_equal(axis, "tp") ? "expert_tp" : g_str_equal(axis, "dp") ? "expert_dp" : axis;
    return g_str_equal(axis, "dp-cp") ? "dp" : axis;
}

START_TEST(test_rank_groups_are_those_of_megatron)
{
    g_autoptr(cJSON) oracle = load_case(RANK_GROUPS, _i);
    const cJSON *input = json_at(oracle, "input");
    double tp = json_number(input, "tp");
    double ep = json_number(input, "ep");
    g_autoptr(SimExperiment) experiment = load_experiment(
        TOY_MODEL
        "global_batch=24 model.experts=4 model.top_k=1 parallel.tp=%g parallel.expert_tp=%g "
        "parallel.ep=%g parallel.dp=%g parallel.cp=%g parallel.pp=%g parallel.order=%s",
        tp, tp, ep, json_number(input, "dp") * ep, json_number(input, "cp"),
        json_number(input, "pp"), json_text(input, "order"));
    for (const cJSON *axis = json_at(oracle, "expected")->child; axis != NULL; axis = axis->next) {
        const char *name = our_axis(input, axis->string);
        for (const cJSON *group = axis->child; name != NULL && group != NULL; group = group->next) {
            g_autoptr(cJSON) ours = group_of(experiment->schedule, (guint)int_at(group, 0), name);
            ck_assert_msg(cJSON_Compare(ours, group, TRUE), "%s has the group %s", name,
                          sim_json_quote(ours));
        }
    }
}
END_TEST

static SimSchedule *plan_blocks(const SimWorkload *workload, const cJSON *input, int n_blocks)
{
    g_autofree ToyUnit *units = g_new0(ToyUnit, n_blocks + 1);
    for (int i = 0; i <= n_blocks; i++) {
        const cJSON *shape = i == 0
                                 ? json_at(input, "root_param_shape")
                                 : cJSON_GetArrayItem(json_at(input, "block_param_shapes"), i - 1);
        units[i] = (ToyUnit){int_at(shape, 0), .columns = int_at(shape, 1)};
    }
    return plan_toy_units(workload, units, n_blocks + 1);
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
        } else if (at.op->kind == SIM_OP_KERNEL && at.op->kernel.function != SIM_FUNCTION_COPY &&
                   at.call->unit != unit) {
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
    int n_blocks = cJSON_GetArraySize(json_at(oracle, "input.block_param_shapes"));
    g_autoptr(SimSchedule) schedule = plan_blocks(workload, json_at(oracle, "input"), n_blocks);

    g_autoptr(GString) expected = g_string_new("");
    for (const cJSON *entry = json_at(oracle, "expected.issue_order")->child; entry != NULL;
         entry = entry->next)
        g_string_append_printf(expected, "%s, ", entry->valuestring);
    g_autofree char *order = describe_issue_order(sim_schedule_program(schedule, 0), n_blocks);
    ck_assert_str_eq(order, expected->str);
}
END_TEST

void add_oracle_tests(TCase *tests)
{
    tcase_add_loop_test(tests, test_rank_groups_are_those_of_megatron, 0, count_cases(RANK_GROUPS));
    tcase_add_loop_test(tests, test_issue_order_is_that_of_fsdp2, 0, count_cases(FSDP2_ORDER));
}
