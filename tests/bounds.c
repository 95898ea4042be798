/* What a search prunes by must hold for every layout, or it may miss the winner. Case n has the
 * seed n. A failure after a change to the planner or the engine means that search/bounds.h assumes
 * something that no longer holds. */
#include "random.h"
#include "search/candidates.h"
#include "study/memory/footprint.h"

enum { MAX_DEVICES = 64, MAX_CLUSTER_DEVICES = 24 };

static const double tolerance = 1e-6;

/* Leaves the sharding, the micro-batch and the cut into stages open. */
static SimSpace *open_space(const char *words, guint n_devices, gboolean leaves_open)
{
    g_auto(GStrv) all = g_strsplit(words + 1, " ", -1);
    g_autoptr(GPtrArray) assignments = g_ptr_array_new();
    for (char **word = all; *word != NULL; word++) {
        if (!leaves_open ||
            !g_regex_match_simple(
                "^(micro_batch|recompute|parallel.(zero|shard|stage_layers))=", *word, 0, 0))
            g_ptr_array_add(assignments, *word);
    }
    g_ptr_array_add(assignments, NULL);
    g_autoptr(GPtrArray) no_variations = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    SimSpace *space = sim_space_open(&(SimSources){.assignments = (char **)assignments->pdata},
                                     no_variations, n_devices, &error);
    ck_assert_msg(space != NULL, "%s, in:%s", error != NULL ? error->message : "", words);
    return space;
}

static void check_candidate(SimCandidates *all, SimCandidate *candidate)
{
    while (candidate->known < SIM_KNOWN_STAGES && candidate->refusal == NULL)
        sim_candidate_refine(all, candidate, candidate->known == SIM_KNOWN_WORK);
    const SimSpace *space = all->space;
    g_autoptr(cJSON) workload =
        sim_space_write(space, candidate->choices, space->global_batch, NULL);
    g_autofree char *text = cJSON_PrintUnformatted(workload);
    SimSources sources = sim_space_sources(space, workload);
    g_autoptr(SimExperiment) experiment = sim_experiment_load(&sources, NULL);
    if (experiment == NULL)
        return;
    ck_assert_msg(candidate->refusal == NULL, "%s, in: %s", candidate->refusal, text);

    g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
    ck_assert_msg(candidate->step_s <= timeline->step_s, "a bound of %g s on %g s, in: %s",
                  candidate->step_s, timeline->step_s, text);
    double planned_s = sim_bound_planned_step_s(experiment);
    ck_assert_msg(planned_s <= (1 + tolerance) * timeline->step_s,
                  "a planned bound of %g s on %g s, in: %s", planned_s, timeline->step_s, text);

    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    double most_bytes = 0;
    for (guint i = 0; i < footprint->n_stages; i++)
        most_bytes = MAX(most_bytes, footprint->stages[i].peak.peak_bytes);
    ck_assert_msg(candidate->memory_bytes <= most_bytes, "a bound of %g B on %g B, in: %s",
                  candidate->memory_bytes, most_bytes, text);
}

START_TEST(test_bounds_are_bounds)
{
    static const char *const faults[] = {"", "", "", " faults=[{\"spread\":0.2}]",
                                         " faults=[{\"rank\":0,\"jitter\":0.1}]"};
    g_autoptr(GRand) rand = g_rand_new_with_seed((guint32)_i);
    g_autoptr(GString) words = g_string_new("");
    gboolean is_cluster = _i % 8 == 7;
    guint n_devices =
        append_random_workload(rand, is_cluster ? MAX_CLUSTER_DEVICES : MAX_DEVICES, words);
    (is_cluster ? append_random_cluster : append_random_machine)(rand, n_devices, words);
    g_string_append(words, faults[_i % G_N_ELEMENTS(faults)]);

    g_autoptr(SimSpace) space = open_space(words->str, n_devices, _i % 3 == 0);
    g_autoptr(SimCandidates) all = sim_candidates_new(space, NULL);
    for (guint i = 0; i < MIN(all->n_candidates, 2); i++)
        check_candidate(all, &all->candidates[g_rand_int_range(rand, 0, (gint)all->n_candidates)]);
}
END_TEST

/* Here the layers are measured on a part of the machine. */
START_TEST(test_bounds_hold_over_several_leaves)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed((guint32)_i);
    g_autofree char *words = g_strdup_printf(
        " model=%s model.layers=4 seq=4096 global_batch=1536 micro_batch=1 platform=%s "
        "platform.oversubscription=4",
        _i % 2 == 0 ? "gpt3-13b" : "mixtral-8x7b", _i % 3 == 0 ? "gb200-nvl72" : "dgx-h100");
    g_autoptr(SimSpace) space = open_space(words, 1536, FALSE);
    g_autoptr(SimCandidates) all = sim_candidates_new(space, NULL);
    for (guint i = 0; i < 3; i++)
        check_candidate(all, &all->candidates[g_rand_int_range(rand, 0, (gint)all->n_candidates)]);
}
END_TEST

/* Layouts of 576 devices are placed in blocks of 48, 64 or 72, and so must their probes be. */
START_TEST(test_bounds_hold_in_any_segment)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed((guint32)_i);
    g_autoptr(SimSpace) space =
        open_space(" model=mixtral-8x7b model.layers=9 model.experts=192 seq=2048 global_batch=576 "
                   "micro_batch=1 platform=gb200-nvl72",
                   576, FALSE);
    g_autoptr(SimCandidates) all = sim_candidates_new(space, NULL);
    for (guint i = 0; i < 3; i++)
        check_candidate(all, &all->candidates[g_rand_int_range(rand, 0, (gint)all->n_candidates)]);
}
END_TEST

/* Dispatchers, overlaps, recomputed modules and balanced stages. */
START_TEST(test_bounds_hold_for_variants)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed((guint32)_i);
    g_autofree char *words =
        g_strdup_printf(" model=deepseek-v3 model.layers=6 model.dense_layers=1 model.experts=32 "
                        "seq=%d global_batch=64 "
                        "micro_batch=1 parallel.cp=1 parallel.ep=%d platform=%s",
                        512 << _i % 4, 2 << _i % 3, _i % 5 < 2 ? "gb200-nvl72" : "dgx-h100");
    g_autoptr(SimSpace) space = open_space(words, 32, FALSE);
    g_autoptr(SimCandidates) all = sim_candidates_new(space, NULL);
    gint n_layouts = (gint)all->n_candidates;
    SimCandidate *original = &all->candidates[g_rand_int_range(rand, 0, n_layouts)];
    sim_candidates_add_variants(all, original->choices);
    check_candidate(all, original);
    for (guint i = 0; i < 4; i++)
        check_candidate(
            all, &all->candidates[g_rand_int_range(rand, n_layouts, (gint)all->n_candidates)]);
}
END_TEST

/* With free links and no host time, m micro-batches cross p equal stages in m + p - 1 slots. */
START_TEST(test_the_bound_of_1f1b_has_its_bubble)
{
    g_autoptr(SimWorkload) workload =
        load_workload("model=gpt3-125m seq=128 global_batch=8 parallel.pp=4");
    g_autoptr(SimPipeline) pipeline = sim_pipeline_new(workload->model, &workload->parallel,
                                                       &workload->runtime, workload->notes, NULL);
    g_autoptr(GArray) units = g_array_new(FALSE, TRUE, sizeof(SimUnitCost));
    g_array_set_size(units, 14);
    for (guint layer = 1; layer <= 12; layer++)
        g_array_index(units, SimUnitCost, layer) = (SimUnitCost){{1, 2}, .kept_bytes = 10};

    SimBound bound = sim_bound_pipeline(pipeline, units, NULL, 1);
    assert_close(bound.step_s, (8 + 4 - 1) * 3 * (1 + 2), 1e-12);
    assert_close(bound.peak_bytes, 4 * 3 * 10, 1e-12);
}
END_TEST

void add_bound_tests(TCase *tests, int first_seed, int n_seeds)
{
    tcase_add_loop_test(tests, test_bounds_are_bounds, first_seed, first_seed + 3 * n_seeds);
    tcase_add_loop_test(tests, test_bounds_hold_over_several_leaves, first_seed,
                        first_seed + n_seeds / 16);
    tcase_add_loop_test(tests, test_bounds_hold_in_any_segment, first_seed,
                        first_seed + n_seeds / 16);
    tcase_add_loop_test(tests, test_bounds_hold_for_variants, first_seed, first_seed + n_seeds / 4);
    tcase_add_test(tests, test_the_bound_of_1f1b_has_its_bubble);
}
