/* The collectives that follow from a layout. */
#include "shard/split.h"
#include "toys.h"

enum { X = 1 << 0, Y = 1 << 1 };

static SimMesh mesh_4x2(void)
{
    SimMesh mesh = {0};
    ck_assert_uint_eq(sim_mesh_add_axis(&mesh, "x", 4, 2), X);
    ck_assert_uint_eq(sim_mesh_add_axis(&mesh, "y", 2, 1), Y);
    return mesh;
}

/* Appends "operand:collective:axis:bytes" for each step, for a whole tensor of 1024 bytes. */
static void describe_reshard(GString *text, const char *operand, SimPlacement from, SimPlacement to)
{
    SimMesh mesh = mesh_4x2();
    SimReshard reshard = sim_reshard(&mesh, &from, &to);
    for (const SimReshardStep *step = reshard.steps; step < reshard.steps + reshard.n_steps; step++)
        g_string_append_printf(text, "%s%s:%s:%s:%d", text->len > 0 ? " " : "", operand,
                               sim_collective_names[step->collective],
                               sim_mesh_name(&mesh, step->axes),
                               (int)sim_reshard_step_bytes(step, 1024));
}

/* C[I,K] = A[I,J] B[J,K], as JAX 0.10.2 compiles it. In the fifth row XLA's CPU back end
 * all-reduces and then slices, which is a reduce-scatter. */
static const struct {
    SimAxes a[2], b[2], c[2];
    const char *collectives;
} matmuls[] = {
    {{X, 0}, {0, Y}, {X, Y}, ""},
    {{0, X}, {0, 0}, {0, 0}, "A:all_gather:x:1024"},
    {{0, 0}, {X, 0}, {0, 0}, "B:all_gather:x:1024"},
    {{0, X}, {X, 0}, {0, 0}, "C:all_reduce:x:1024"},
    {{0, X}, {X, 0}, {0, X}, "C:reduce_scatter:x:1024"},
    {{X, 0}, {0, X}, {X, 0}, "B:all_gather:x:1024"},
    {{X, 0}, {0, X}, {0, X}, "A:all_gather:x:1024"},
    {{X, 0}, {X, 0}, {X, 0}, "B:all_gather:x:1024"},
    {{X, Y}, {Y, 0}, {X, 0}, "C:all_reduce:y:256"},
};

START_TEST(test_matmul_gets_the_collectives_of_xla)
{
    static const char *const subscripts[] = {"ij", "jk", "ik"};
    const SimAxes *specs[] = {matmuls[_i].a, matmuls[_i].b, matmuls[_i].c};
    SimLayout layout = {.mesh = mesh_4x2()};
    SimTensor tensors[3] = {0};
    SimNode node = {.kind = SIM_NODE_EINSUM};
    for (guint i = 0; i < 3; i++) {
        tensors[i].shape.rank = 2;
        for (guint dim = 0; dim < 2; dim++) { /* each with a rule of its own */
            tensors[i].shape.dims[dim] = (SimDim){"", 16, 1 + 2 * i + dim, NULL};
            layout.rules[1 + 2 * i + dim].axes = specs[i][dim];
        }
        SimOperand operand = {&tensors[i], {subscripts[i][0], subscripts[i][1]}};
        (i < 2 ? sim_node_read : sim_node_write)(&node, operand);
    }

    SimSplit split = sim_split_choose(&layout, &node, 0);
    g_autoptr(GString) text = g_string_new("");
    describe_reshard(text, "A", sim_layout_place(&layout, &tensors[0]),
                     sim_split_place(&split, &node.inputs[0], FALSE));
    describe_reshard(text, "B", sim_layout_place(&layout, &tensors[1]),
                     sim_split_place(&split, &node.inputs[1], FALSE));
    describe_reshard(text, "C", sim_split_place(&split, &node.outputs[0], TRUE),
                     sim_layout_place(&layout, &tensors[2]));
    ck_assert_str_eq(text->str, matmuls[_i].collectives);
}
END_TEST

static const struct {
    SimPlacement from, to;
    const char *collectives;
} reshards[] = {
    {{.dims = {X, Y}}, {.dims = {0, Y}}, "T:all_gather:x:512"},
    {{.dims = {0, Y}}, {.dims = {X, Y}}, ""},
    {{.dims = {X, 0}}, {.dims = {0, X}}, "T:all_to_all:x:256"},
    {{.partial = X | Y}, {.dims = {X}}, "T:reduce_scatter:x:1024 T:all_reduce:y:256"},
};

START_TEST(test_resharding_gets_the_collectives_of_xla)
{
    g_autoptr(GString) text = g_string_new("");
    describe_reshard(text, "T", reshards[_i].from, reshards[_i].to);
    ck_assert_str_eq(text->str, reshards[_i].collectives);
}
END_TEST

/* Megatron's collectives for one layer, by phase: all-reduces, all-gathers, reduce-scatters. */
static const struct {
    const char *settings;
    guint counts[SIM_PHASE_UPDATE][3];
} layers[] = {
    {"", {{2, 0, 0}, {0, 0, 0}, {2, 0, 0}}},
    {"recompute=selective", {{2, 0, 0}, {0, 0, 0}, {2, 0, 0}}},
    {"recompute=full", {{2, 0, 0}, {2, 0, 0}, {2, 0, 0}}},
    {"parallel.sequence_parallel=true", {{0, 2, 2}, {0, 0, 0}, {0, 4, 2}}},
    {"parallel.sequence_parallel=true model.gated=false", {{0, 2, 2}, {0, 0, 0}, {0, 4, 2}}},
    {"parallel.sequence_parallel=true recompute=full", {{0, 2, 2}, {0, 2, 2}, {0, 4, 2}}},
};

START_TEST(test_tensor_parallel_layer_has_the_collectives_of_megatron)
{
    g_autoptr(SimExperiment) experiment = load_experiment(
        TOY_MODEL "framework=megatron parallel.tp=4 micro_batch=2 global_batch=2 %s",
        layers[_i].settings);
    guint counts[SIM_PHASE_UPDATE][3] = {{0}};
    for (SimCursor at = {.program = sim_schedule_program(experiment->schedule, 0)};
         sim_cursor_next(&at);) {
        if (at.op->kind != SIM_OP_COLLECTIVE || at.call->unit != 2)
            continue;
        ck_assert_int_eq(at.op->messages[0].size_bytes, 64L * 2 * 256 * 2);
        ck_assert_int_le(at.op->collective, SIM_REDUCE_SCATTER);
        counts[at.op->phase][at.op->collective]++;
    }
    for (guint phase = 0; phase < SIM_PHASE_UPDATE; phase++) {
        for (guint collective = 0; collective < 3; collective++)
            ck_assert_msg(counts[phase][collective] == layers[_i].counts[phase][collective],
                          "%u of %s in the %s pass", counts[phase][collective],
                          sim_collective_names[collective], sim_phase_names[phase]);
    }
}
END_TEST

/* Three floats for each token, in three calls, or in two when fused. */
START_TEST(test_loss_reduces_three_numbers_for_each_token)
{
    g_autoptr(SimExperiment) experiment = load_experiment(
        TOY_MODEL "parallel.tp=4 global_batch=1 kernels.fused_loss=%s", _i ? "true" : "false");
    guint n_calls = 0;
    gint64 size_bytes = 0;
    for (SimCursor at = {.program = sim_schedule_program(experiment->schedule, 0)};
         sim_cursor_next(&at);) {
        if (at.op->kind == SIM_OP_COLLECTIVE && at.call->unit == 5 &&
            at.op->phase == SIM_PHASE_FORWARD) {
            n_calls++;
            size_bytes += at.op->messages[0].size_bytes;
        }
    }
    ck_assert_uint_eq(n_calls, _i ? 2 : 3);
    ck_assert_int_eq(size_bytes, 3L * 64 * 4);
}
END_TEST

void add_sharding_tests(TCase *tests)
{
    add_table_test(tests, test_matmul_gets_the_collectives_of_xla, matmuls);
    add_table_test(tests, test_resharding_gets_the_collectives_of_xla, reshards);
    add_table_test(tests, test_tensor_parallel_layer_has_the_collectives_of_megatron, layers);
    tcase_add_loop_test(tests, test_loss_reduces_three_numbers_for_each_token, 0, 2);
}
