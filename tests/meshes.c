/* Named meshes: the JAX tutorial's MLP, transformers under logical-axis rules, and the mapping. */
#include "plan/memory.h"
#include "toys.h"

#define MLP "source/workloads/mesh-mlp.json "

START_TEST(test_tutorial_mlp_moves_its_gradients_and_two_activations)
{
    g_autoptr(SimExperiment) experiment = load_experiment(MLP);
    ck_assert_int_eq(experiment->model->n_parameters, 140746762);
    ck_assert_double_eq(traffic_of(experiment, 0, "batch", "all_reduce").size_bytes, 294535208);
    ck_assert_double_eq(traffic_of(experiment, 0, "model", "all_reduce").size_bytes, 2 * 67108864);
    g_autoptr(SimExperiment) plain = load_experiment(MLP "mesh.batch=8 mesh.model=1");
    ck_assert_double_eq(traffic_of(plain, 0, "batch", "all_reduce").size_bytes, 562987048);
}
END_TEST

START_TEST(test_indivisible_dimension_is_refused_or_padded)
{
    const char *words = MLP "sharding.layer4.weight=[null,\"batch\"]";
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_experiment(words, &error));
    assert_contains(error->message, "sharding.layer4.weight: dimension 1 (10) does not divide");

    g_autoptr(SimExperiment) padded = load_experiment("%s indivisible=pad", words);
    ck_assert_int_eq(padded->model->n_parameters, 140746762);
    ck_assert_double_eq(traffic_of(padded, 0, "batch", "all_gather").size_bytes, 8192 * 12 * 4);
}
END_TEST

static const struct {
    const char *words, *message;
} mistakes[] = {
    {MLP "sharding.layer9.weight=[null]", "no tensor \"layer9.weight\""},
    {MLP "sharding.input=[\"bach\"]", "did you mean batch?"},
    {MLP "sharding.input=[\"batch\",\"batch\"]", "names the axis batch twice"},
    {MLP "sharding.input=[null,null,null]", "up to 2 entries"},
    {MLP "mesh.batch=0", "mesh.batch: 0 is not valid"},
    {MLP "mesh_mapping.batch=dcn", "name physical axes that have them left, from: x 2, y 4"},
    {MLP "seq=8", "does not apply to an MLP"},
    {TOY_MODEL "global_batch=8 mesh.data=4 parallel.dp=4", "mesh and sharding stand in its place"},
    {TOY_MODEL "global_batch=8 mesh.data=4 sharding.head=data", "did you mean heads?"},
    {TOY_MODEL "global_batch=8 mesh.tensor=3", "does not divide into the 3 parts of tensor"},
    {TOY_MODEL "global_batch=8 sharding.mlp=data", "needs a mesh"},
    {"model={\"kind\":\"einsums\",\"inputs\":{\"A\":[2,3]},\"ops\":[{\"name\":\"B\",\"einsum\":"
     "\"ij,jk->ik\",\"of\":[\"A\",\"A\"]}]}",
     "the shape of A does not suit"},
};

START_TEST(test_mistake_is_named)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_experiment(mistakes[_i].words, &error));
    assert_contains(error->message, mistakes[_i].message);
}
END_TEST

#define SPLIT_BY_LENGTH "sharding.activation_norm_length=tensor "
#define TENSOR_RULES                                                                               \
    "sharding={\"batch\":\"data\",\"heads\":\"tensor\",\"mlp\":\"tensor\",\"vocab\":\"tensor\"} "

static const char *const twins[][2] = {
    {"mesh={\"data\":2,\"fsdp\":4}",
     "parallel.dp=8 parallel.zero=3 parallel.shard=4 micro_batch=2"},
    {"mesh={\"data\":4,\"tensor\":2} " TENSOR_RULES,
     "parallel.dp=4 parallel.tp=2 micro_batch=4 parallel.sequence_parallel=false"},
    {"mesh={\"data\":4,\"tensor\":2} " TENSOR_RULES SPLIT_BY_LENGTH,
     "parallel.dp=4 parallel.tp=2 micro_batch=4"},
    {"mesh={\"stage\":2,\"data\":4}", "parallel.dp=4 parallel.pp=2"},
    {"mesh={\"fsdp\":2,\"sequence\":4}",
     "parallel.dp=2 parallel.cp=4 parallel.zero=3 micro_batch=8"},
    {"mesh={\"fsdp\":2,\"expert\":4} model.experts=8 model.top_k=2",
     "parallel.dp=8 parallel.ep=4 parallel.zero=3 micro_batch=2 model.experts=8 model.top_k=2"},
};

static double sum_bytes(const SimExperiment *experiment)
{
    g_autoptr(GArray) rows = sim_sum_traffic(sim_schedule_program(experiment->schedule, 0));
    double size_bytes = 0;
    for (guint i = 0; i < rows->len; i++)
        size_bytes += g_array_index(rows, SimTraffic, i).size_bytes *
                      g_array_index(rows, SimTraffic, i).group_size;
    return size_bytes;
}

START_TEST(test_rules_amount_to_the_degrees)
{
    g_autoptr(SimExperiment) named = load_experiment(TOY_MODEL "global_batch=16 %s", twins[_i][0]);
    g_autoptr(SimExperiment) plain =
        load_experiment(TOY_MODEL "global_batch=16 framework=xla %s", twins[_i][1]);
    ck_assert_double_eq(sum_bytes(named), sum_bytes(plain));
    ck_assert_double_eq(sim_find_memory_peak(sim_schedule_program(named->schedule, 0)).peak_bytes,
                        sim_find_memory_peak(sim_schedule_program(plain->schedule, 0)).peak_bytes);
}
END_TEST

/* The ranks of rank 0's group along @axis differ in these of a torus's coordinates: x 1, y 2, z 4,
 * and 8 for the slice. */
static guint spanned_axes(const SimExperiment *experiment, const char *axis)
{
    const SimProgram *program = sim_schedule_program(experiment->schedule, 0);
    guint slot = 0;
    while (!g_str_equal(sim_program_slot(program, slot)->axis, axis))
        slot++;
    guint n_members = 0;
    const SimMember *members = sim_schedule_peers(experiment->schedule, 0, slot, &n_members);
    guint spanned = 0;
    for (guint i = 0; i < n_members; i++) {
        const SimPlace *place = &experiment->platform->places[members[i].rank];
        for (guint physical = 0; physical < SIM_TORUS_AXES; physical++)
            spanned |= place->coordinates[physical] != 0 ? 1U << physical : 0;
        spanned |= place->domain != 0 ? 8 : 0;
    }
    return spanned;
}

START_TEST(test_demanding_axis_gets_whole_rings_and_replicas_get_dcn)
{
    const char *job =
        TOY_MODEL "global_batch=256 platform={\"name\":\"tpu-v4\",\"topology\":\"4x4x8\","
                  "\"slices\":2} mesh={\"tensor\":4,\"fsdp\":32,\"data\":2}";
    g_autoptr(SimExperiment) usual = load_experiment("%s", job);
    ck_assert_uint_eq(spanned_axes(usual, "tensor"), 2);
    ck_assert_uint_eq(spanned_axes(usual, "fsdp"), 1 | 4);
    ck_assert_uint_eq(spanned_axes(usual, "data"), 8);
    g_autoptr(SimExperiment) asked = load_experiment("%s mesh_mapping.tensor=[\"dcn\",\"z\"]", job);
    ck_assert_uint_eq(spanned_axes(asked, "tensor"), 8 | 4);
}
END_TEST

void add_mesh_tests(TCase *tests)
{
    tcase_add_test(tests, test_tutorial_mlp_moves_its_gradients_and_two_activations);
    tcase_add_test(tests, test_indivisible_dimension_is_refused_or_padded);
    add_table_test(tests, test_mistake_is_named, mistakes);
    add_table_test(tests, test_rules_amount_to_the_degrees, twins);
    tcase_add_test(tests, test_demanding_axis_gets_whole_rings_and_replicas_get_dcn);
}
