/* What holds for every layout on every platform. Case n of a test has the seed n, and a failure
 * prints its settings. To search further, set SHARDSIM_FIRST_SEED and SHARDSIM_SEEDS. */
#include <stdlib.h>

#include "core/io/catalogue.h"
#include "platform/entry.h"
#include "platform/xml/export.h"
#include "random.h"
#include "study/breakdown.h"

enum { MAX_DEVICES = 128, MAX_CLUSTER_DEVICES = 48 };

static const double tolerance = 1e-6;

static GString *random_job(int seed, guint max_devices,
                           void (*append_platform)(GRand *, guint, GString *))
{
    g_autoptr(GRand) rand = g_rand_new_with_seed((guint32)seed);
    GString *words = g_string_new("");
    append_platform(rand, append_random_workload(rand, max_devices, words), words);
    return words;
}

static void assert_same_time(const char *what, double a_s, double b_s, double step_s,
                             const GString *words)
{
    ck_assert_msg(fabs(a_s - b_s) <= tolerance * step_s, "%s: %.9g s against %.9g s, in:%s", what,
                  a_s, b_s, words->str);
}

static void check_parts_add_up(const SimExperiment *experiment, const SimTimeline *timeline,
                               const GString *words)
{
    g_autoptr(SimBreakdown) breakdown = sim_break_down(experiment, timeline);
    double sum_s = breakdown->compute_s + breakdown->bubble_s + breakdown->host_s;
    double least_s = MIN(breakdown->bubble_s, breakdown->host_s);
    for (const cJSON *axis = breakdown->exposed->child; axis != NULL; axis = axis->next) {
        sum_s += axis->valuedouble;
        least_s = MIN(least_s, axis->valuedouble);
    }
    assert_same_time("the parts and the step", sum_s, timeline->step_s, timeline->step_s, words);
    ck_assert_msg(least_s >= 0 && breakdown->compute_s > 0, "a part is negative in:%s", words->str);
}

static void check_folding(const GString *words)
{
    g_autoptr(SimExperiment) experiment = load_experiment("%s", words->str);
    g_autoptr(SimTimeline) folded = simulate(experiment, FALSE);
    g_autoptr(SimTimeline) whole = simulate(experiment, TRUE);
    ck_assert_uint_eq(whole->n_lanes, experiment->schedule->n_ranks);
    assert_same_time("folded and whole", folded->step_s, whole->step_s, whole->step_s, words);
    for (guint rank = 0; rank < whole->n_lanes; rank++)
        assert_same_time(
            "a rank's compute", folded->lanes[folded->lane_of_rank[rank]].times.compute_s,
            whole->lanes[whole->lane_of_rank[rank]].times.compute_s, whole->step_s, words);
    check_parts_add_up(experiment, folded, words);
    check_parts_add_up(experiment, whole, words);
}

START_TEST(test_folding_changes_nothing_on_machines)
{
    g_autoptr(GString) words = random_job(_i, MAX_DEVICES, append_random_machine);
    check_folding(words);
}
END_TEST

START_TEST(test_folding_changes_nothing_on_simgrid_clusters)
{
    g_autoptr(GString) words = random_job(_i, MAX_CLUSTER_DEVICES, append_random_cluster);
    check_folding(words);
}
END_TEST

/* Up to three, of every kind that the platform can have. */
static void append_random_faults(int seed, GString *words)
{
    g_autoptr(SimExperiment) healthy = load_experiment("%s", words->str);
    g_autoptr(SimTimeline) routed = simulate(healthy, FALSE);
    const SimPlatform *platform = healthy->platform;
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < platform->links->len; i++)
        g_ptr_array_add(links,
                        sim_platform_link_name(platform, sim_platform_link(platform, i)->number));
    static const char *const effects[] = {
        "'slowdown':1.7",
        "'bandwidth_share':0.1",
        "'bandwidth':'8Gbps'",
        "'latency':'40us'",
        "'jitter':0.2,'seed':5",
        "'spread':0.2",
        "'device':{'memory_bandwidth':'300GB/s','collective_share':0.3}",
    };
    g_autoptr(GRand) rand = g_rand_new_with_seed(~(guint32)seed);
    g_autoptr(GString) list = g_string_new("");
    for (guint n_left = PICK(rand, 1, 1, 2, 3); n_left > 0; n_left--) {
        guint rank = g_rand_int(rand) % platform->n_devices;
        const char *effect = effects[g_rand_int(rand) % G_N_ELEMENTS(effects)];
        guint kind = PICK(rand, 0, 1, 2, 2, 3, 3);
        if (kind == 0 && platform->cables->len > 0)
            g_string_append(list, ",{'oversubscription':40}");
        else if (kind == 1 && links->len > 0)
            g_string_append_printf(list, ",{'link':'%s','bandwidth_share':0.05}",
                                   (const char *)links->pdata[g_rand_int(rand) % links->len]);
        else if (kind == 2)
            g_string_append_printf(list, ",{'node':%u,%s}", platform->places[rank].node, effect);
        else
            g_string_append_printf(list, ",{'rank':%u,%s}", rank, effect);
    }
    g_string_append_printf(words, " faults=[%s]", g_strdelimit(list->str + 1, "'", '"'));
}

START_TEST(test_folding_changes_nothing_with_faults)
{
    g_autoptr(GString) words = _i % 3 == 0
                                   ? random_job(_i, MAX_CLUSTER_DEVICES, append_random_cluster)
                                   : random_job(_i, MAX_DEVICES, append_random_machine);
    append_random_faults(_i, words);
    check_folding(words);
}
END_TEST

/* Chips with no host still carry traffic, and must not strand SimGrid's routing. */
START_TEST(test_partly_filled_slices_equal_their_exported_xml)
{
    guint n_devices = 2 * (guint)_i;
    g_autoptr(SimPlatform) original =
        open_platform(n_devices, "platform.name=tpu-v4 platform.slices=2");
    ck_assert(sim_platform_export(original, "exported.xml", NULL));
    g_autoptr(SimPlatform) copy = open_platform(n_devices, "platform.name=exported.xml");
    assert_close(time_collective_s(copy, SIM_ALL_TO_ALL, 1e8),
                 time_collective_s(original, SIM_ALL_TO_ALL, 1e8), tolerance);
}
END_TEST

START_TEST(test_machine_equals_its_exported_xml)
{
    g_autoptr(GString) words = random_job(_i, MAX_DEVICES, append_random_machine);
    g_autoptr(SimExperiment) original = load_experiment("%s", words->str);
    g_autoptr(GError) error = NULL;
    sim_platform_export(original->platform, "exported.xml", &error);
    assert_no_error(error);
    g_autoptr(SimExperiment) copy = load_experiment("%s platform.name=exported.xml", words->str);

    g_autoptr(SimTimeline) expected = simulate(original, FALSE);
    g_autoptr(SimTimeline) actual = simulate(copy, FALSE);
    assert_same_time("XML and machine", actual->step_s, expected->step_s, expected->step_s, words);
    ck_assert_double_eq(sim_platform_device(copy->platform, 0)->memory_bytes,
                        sim_platform_device(original->platform, 0)->memory_bytes);
}
END_TEST

START_TEST(test_rerun_is_identical)
{
    g_autoptr(GString) words = random_job(_i, MAX_DEVICES, append_random_machine);
    double steps_s[2];
    for (guint i = 0; i < 2; i++) {
        g_autoptr(SimExperiment) experiment = load_experiment("%s", words->str);
        g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
        steps_s[i] = timeline->step_s;
    }
    ck_assert_msg(steps_s[0] == steps_s[1], "two runs differ in:%s", words->str);
}
END_TEST

static char *name_instance(const SimCursor *at, const SimBufferUse *use)
{
    const SimBuffer *buffer = sim_program_buffer(at->program, use->buffer);
    return g_strdup_printf(
        "%s (buffer %u, unit %d, micro-batch %d)", buffer->name, use->buffer,
        buffer->scope >= SIM_SCOPE_UNIT ? at->call->unit + use->unit_offset : 0,
        buffer->scope == SIM_SCOPE_PASS ? at->call->microbatch + use->microbatch_offset : 0);
}

/* What is wrong with @use, or NULL. */
static const char *track_use(const SimCursor *at, const SimBufferUse *use, GHashTable *alive)
{
    if (sim_program_buffer(at->program, use->buffer)->scope == SIM_SCOPE_RESIDENT)
        return use->flags & (SIM_USE_ALLOCATE | SIM_USE_FREE) ? "is resident" : NULL;
    g_autofree char *instance = name_instance(at, use);
    if ((use->flags & SIM_USE_ALLOCATE) && !g_hash_table_add(alive, g_strdup(instance)))
        return "is allocated twice";
    if (!g_hash_table_contains(alive, instance))
        return "is not allocated";
    if (use->flags & SIM_USE_FREE)
        g_hash_table_remove(alive, instance);
    return NULL;
}

static void check_lifetimes(const SimProgram *program, const GString *words)
{
    g_autoptr(GHashTable) alive = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        for (const SimBufferUse *use = at.op->uses; use < at.op->uses + at.op->n_uses; use++) {
            const char *fault = track_use(&at, use, alive);
            if (fault != NULL)
                ck_abort_msg("%s, \"%s\" in the %s phase: %s %s, in:%s", program->name, at.op->name,
                             sim_phase_names[at.op->phase], name_instance(&at, use), fault,
                             words->str);
        }
    }
    g_autoptr(GList) left = g_hash_table_get_keys(alive);
    ck_assert_msg(left == NULL, "%s: %s is never freed, in:%s", program->name,
                  left != NULL ? (char *)left->data : "", words->str);
}

/* Random jobs seldom have one device or one micro-batch. The index picks one of each list. */
static const char *const small_layouts[] = {
    "framework=torchtune",
    "framework=transformers parallel.tp=2 model.tied_embeddings=true",
    "framework=torchtune parallel.dp=2",
    "framework=fsdp1 parallel.dp=4 parallel.shard=2",
    "framework=xla parallel.dp=2 parallel.zero=3",
    "framework=torchtune lora.rank=4 lora.targets=q,head"};
static const char *const lean_steps[] = {
    "optimizer_in_backward=true loss_chunks=4 optimizer=adafactor",
    ("optimizer_in_backward=true kernels.fused_linear_loss=true optimizer_paged=true "
     "platform.device.memory=1MB"),
    "habits.frees_gradients=true kernels.fused_linear_loss=true kernels.optimizer=single-tensor"};

START_TEST(test_lean_optimizers_and_losses_allocate_before_use)
{
    g_autoptr(GString) words = g_string_new(
        "model.ffn=64 model.layers=2 model.hidden=64 model.heads=4 model.vocab=512 seq=64 "
        "gradient_accumulation_steps=1 ");
    g_string_append_printf(words, "%s %s", small_layouts[_i / G_N_ELEMENTS(lean_steps)],
                           lean_steps[_i % G_N_ELEMENTS(lean_steps)]);
    g_autoptr(SimExperiment) experiment = load_experiment("%s", words->str);
    check_lifetimes(experiment->schedule->programs->pdata[0], words);
}
END_TEST

START_TEST(test_buffers_are_allocated_once_before_use_and_freed)
{
    g_autoptr(GString) words = random_job(_i, MAX_DEVICES, append_random_machine);
    g_autoptr(SimExperiment) experiment = load_experiment("%s", words->str);
    for (guint i = 0; i < experiment->schedule->programs->len; i++)
        check_lifetimes(experiment->schedule->programs->pdata[i], words);
}
END_TEST

START_TEST(test_every_family_has_sound_buffers_and_runs)
{
    g_autoptr(GString) words = g_string_new("");
    g_autoptr(SimExperiment) experiment = load_random_family((guint)_i, words);
    for (guint i = 0; i < experiment->schedule->programs->len; i++)
        check_lifetimes(experiment->schedule->programs->pdata[i], words);
    g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
    check_parts_add_up(experiment, timeline, words);
}
END_TEST

static double rate_at(const cJSON *entry, const char *section, const char *name)
{
    const cJSON *value = sim_json_member(sim_json_member(entry, section), name);
    double bytes_per_s = 0;
    if (value != NULL)
        ck_assert(sim_parse_quantity(value->valuestring, SIM_UNIT_BYTES_PER_S, &bytes_per_s));
    return bytes_per_s;
}

/* The least that some device must take in, whatever the algorithm (Chan et al., 2007). */
static double least_received_bytes(SimCollective collective, double n, double size_bytes)
{
    if (collective == SIM_BROADCAST || collective == SIM_REDUCE || collective == SIM_SENDRECV)
        return size_bytes;
    return (collective == SIM_ALL_REDUCE ? 2 : 1) * (n - 1) / n * size_bytes;
}

START_TEST(test_no_collective_beats_its_links)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed((guint32)_i);
    const char *name = pick_catalogue_name(rand, SIM_CATALOGUE_PLATFORMS);
    guint n = PICK(rand, 2, 3, 4, 8, 9, 12, 16, 24, 32, 64, 80, 128, 144, 256, 512);
    double size_bytes = n * floor(pow(10, g_rand_double_range(rand, 3, 9)));
    g_autoptr(SimPlatform) platform = open_platform(n, "platform.name=%s", name);
    g_autoptr(cJSON) entry = sim_load_platform_entry(name, "", NULL, NULL);

    double n_nics =
        sim_json_number(sim_json_member(entry, "node"), "nics", json_number(entry, "node.devices"));
    double nic_bytes_per_s = rate_at(entry, "node", "bandwidth") / n_nics;
    double n_axes = cJSON_HasObjectItem(entry, "torus") ? json_number(entry, "torus.axes") : 0;
    double device_bytes_per_s = nic_bytes_per_s + rate_at(entry, "switch", "bandwidth") +
                                2 * n_axes * rate_at(entry, "torus", "bandwidth") +
                                rate_at(entry, "torus", "die_bandwidth");
    for (guint collective = 0; sim_collective_names[collective] != NULL; collective++)
        ck_assert_msg(time_collective_s(platform, collective, size_bytes) >=
                          least_received_bytes(collective, n, size_bytes) / device_bytes_per_s,
                      "%s of %g bytes on %u of %s", sim_collective_names[collective], size_bytes, n,
                      name);

    /* The shares of all other domains come in through the last domain's NICs. */
    double n_inside = 0;
    for (guint rank = 0; rank < n; rank++)
        n_inside += platform->places[rank].domain == platform->places[n - 1].domain;
    ck_assert_double_ge(time_collective_s(platform, SIM_ALL_GATHER, size_bytes),
                        (n - n_inside) / n * size_bytes / (n_inside * nic_bytes_per_s));
}
END_TEST

static int number_from_environment(const char *name, int fallback)
{
    const char *text = g_getenv(name);
    return text != NULL ? (int)g_ascii_strtoll(text, NULL, 10) : fallback;
}

static void add_property_tests(TCase *tests)
{
    int first = number_from_environment("SHARDSIM_FIRST_SEED", 0);
    int n = number_from_environment("SHARDSIM_SEEDS", 100);
    tcase_add_loop_test(tests, test_folding_changes_nothing_on_machines, first, first + n);
    tcase_add_loop_test(tests, test_folding_changes_nothing_on_simgrid_clusters, first,
                        first + n / 2);
    tcase_add_loop_test(tests, test_folding_changes_nothing_with_faults, first, first + n);
    tcase_add_loop_test(tests, test_machine_equals_its_exported_xml, first, first + n);
    tcase_add_loop_test(tests, test_partly_filled_slices_equal_their_exported_xml, 1, 12);
    tcase_add_loop_test(tests, test_rerun_is_identical, first, first + n / 10);
    tcase_add_loop_test(tests, test_lean_optimizers_and_losses_allocate_before_use, 0,
                        G_N_ELEMENTS(small_layouts) * G_N_ELEMENTS(lean_steps));
    tcase_add_loop_test(tests, test_buffers_are_allocated_once_before_use_and_freed, first,
                        first + 3 * n);
    tcase_add_loop_test(tests, test_no_collective_beats_its_links, first, first + n / 2);
}

static void add_family_tests(TCase *tests)
{
    int first = number_from_environment("SHARDSIM_FIRST_SEED", 0);
    tcase_add_loop_test(tests, test_every_family_has_sound_buffers_and_runs, first,
                        first + 2 * number_from_environment("SHARDSIM_SEEDS", 100));
}

static void add_search_bound_tests(TCase *tests)
{
    add_bound_tests(tests, number_from_environment("SHARDSIM_FIRST_SEED", 0),
                    number_from_environment("SHARDSIM_SEEDS", 100));
}

static void add_seeded_conservation_tests(TCase *tests)
{
    add_conservation_tests(tests, number_from_environment("SHARDSIM_FIRST_SEED", 0),
                           number_from_environment("SHARDSIM_SEEDS", 100));
}

static void add_seeded_agreement_tests(TCase *tests)
{
    add_agreement_tests(tests, number_from_environment("SHARDSIM_FIRST_SEED", 0),
                        number_from_environment("SHARDSIM_SEEDS", 100));
}

int main(void)
{
    return run_suites((TestSuite[]){{"properties", add_property_tests},
                                    {"families", add_family_tests},
                                    {"agreement", add_seeded_agreement_tests},
                                    {"bounds", add_search_bound_tests},
                                    {"conservation", add_seeded_conservation_tests},
                                    {0}});
}
