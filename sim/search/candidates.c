#include "search/candidates.h"

#include <math.h>
#include <string.h>

#include "core/integers.h"
#include "core/io/catalogue.h"
#include "core/io/json.h"
#include "input/load.h"
#include "input/schema.h"
#include "platform/allocation.h"
#include "platform/open.h"

/* More than the usual values make. Those of --vary are candidates from the start. */
enum { MAX_VARIANTS = 4096 };

/* Sums in another order differ in their last digits. */
static const double rounding = 1 - 1e-6;

/* A step with more passes is not ordered here. Its own plan does that, after it checks the limits.
 */
static const double max_ordered_passes = 2e6;

/* The plan of a short step, from which the bounds of many layouts are read. If it is refused, they
 * are all invalid. */
typedef struct {
    const char *refusal;
    GArray *units;
    gint64 segment; /* in which the units were measured; 0 on a platform without one */
    SimStageCosts *stages;
    gboolean fuses_accumulation; /* stands in for FSDP's packing, which costs at least as much */
} Probe;

typedef struct {
    const char *refusal;
    SimBound bound;
    gint64 least_microbatches;
} PipelineBound;

static guint hash_choices(gconstpointer key)
{
    guint64 hash = 0;
    for (guint i = 0; i < SIM_MAX_CHOICES; i++)
        hash = (hash ^ (guintptr)((const SimChoices *)key)->values[i]) * 0x100000001b3;
    return (guint)(hash >> 20);
}

static gboolean are_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(SimChoices)) == 0;
}

static void free_probe(gpointer data)
{
    Probe *probe = data;
    g_clear_pointer(&probe->units, g_array_unref);
    g_clear_pointer(&probe->stages, sim_stage_costs_free);
    g_free(probe);
}

static gint64 least_multiple(gint64 a, gint64 b)
{
    return MIN(sim_lcm(a, b), SIM_MAX_DEVICES + 1);
}

/* A healthy switched machine from the catalogue repeats with its pods. Where a domain is one node,
 * all layouts are placed alike. */
static void survey_machine(SimCandidates *all)
{
    const SimSpace *space = all->space;
    const SimPlatformRequest *request = &space->sample->platform;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    SimMachine machine = {0};
    const SimMachineSpec *spec = &machine.spec;
    if (space->n_choices != SIM_N_TRANSFORMER_CHOICES || sim_names_nodes(request) ||
        sim_catalogue_find(SIM_CATALOGUE_PLATFORMS, request->name) == NULL ||
        !sim_machine_load(request, &machine, notes, NULL) || spec->torus_axes > 0)
        return;
    if (spec->domain_devices == spec->node_devices && request->segment == 0)
        all->segment = spec->domain_devices;
    if (sim_json_member(space->base, "faults") == NULL &&
        sim_json_member(sim_json_member(space->base, "parallel"), "expert_tp") == NULL)
        all->pod_domains = spec->node_devices * spec->nodes_per_leaf / MAX(spec->domain_devices, 1);
}

SimCandidates *sim_candidates_new(const SimSpace *space, GError **error)
{
    GArray *layouts = sim_space_list(space, error);
    if (layouts == NULL)
        return NULL;
    SimCandidates *all = g_new(SimCandidates, 1);
    *all = (SimCandidates){
        .space = space,
        .layouts = layouts,
        .n_candidates = layouts->len,
        .candidates = g_new0(SimCandidate, layouts->len + MAX_VARIANTS),
        .segments = g_hash_table_new_full(hash_choices, are_equal, g_free, g_free),
        .unit_probes = g_hash_table_new_full(hash_choices, are_equal, g_free, free_probe),
        .stage_probes = g_hash_table_new_full(hash_choices, are_equal, g_free, free_probe),
        .pipeline_bounds = g_hash_table_new_full(hash_choices, are_equal, g_free, g_free),
    };
    survey_machine(all);
    for (guint i = 0; i < layouts->len; i++) {
        all->candidates[i].choices = &g_array_index(layouts, SimChoices, i);
        all->candidates[i].known = space->has_degrees ? SIM_KNOWN_NOTHING : SIM_KNOWN_STAGES;
    }
    return all;
}

void sim_candidates_add_variants(SimCandidates *all, const SimChoices *layout)
{
    GArray *variants = all->variants = sim_space_list_variants(all->space, layout);
    g_autoptr(GHashTable) unseen = g_hash_table_new(hash_choices, are_equal);
    for (guint i = 0; i < variants->len; i++)
        g_hash_table_add(unseen, &g_array_index(variants, SimChoices, i));
    for (guint i = 0; i < all->n_candidates; i++)
        g_hash_table_remove(unseen, all->candidates[i].choices);
    for (guint i = 0; i < variants->len && all->n_candidates < all->layouts->len + MAX_VARIANTS;
         i++) {
        const SimChoices *variant = &g_array_index(variants, SimChoices, i);
        if (g_hash_table_remove(unseen, variant))
            all->candidates[all->n_candidates++].choices = variant;
    }
}

void sim_candidates_free(SimCandidates *all)
{
    for (guint i = 0; i < all->n_candidates; i++)
        cJSON_Delete(all->candidates[i].result);
    g_hash_table_unref(all->pipeline_bounds);
    g_hash_table_unref(all->stage_probes);
    g_hash_table_unref(all->unit_probes);
    g_hash_table_unref(all->segments);
    g_clear_pointer(&all->variants, g_array_unref);
    g_array_unref(all->layouts);
    g_free(all->candidates);
    g_free(all);
}

static gpointer add_entry(GHashTable *table, const SimChoices *key, gsize size_bytes)
{
    gpointer entry = g_malloc0(size_bytes);
    g_hash_table_insert(table, g_memdup2(key, sizeof *key), entry);
    return entry;
}

static SimExperiment *plan_probe(SimCandidates *all, const SimChoices *choices,
                                 gint64 n_microbatches, const char *const *without, Probe *probe)
{
    const SimSpace *space = all->space;
    gint64 batch = sim_choice_count(choices, SIM_CHOICE_DP) *
                   sim_choice_count(choices, SIM_CHOICE_MICRO_BATCH) * n_microbatches;
    g_autoptr(cJSON) workload = sim_space_write(space, choices, batch, without);
    if (probe->segment > 0)
        sim_json_set(workload, "platform.segment", cJSON_CreateNumber((double)probe->segment));
    if (probe->fuses_accumulation)
        sim_json_set(workload, "kernels.fused_accumulation", cJSON_CreateTrue());
    SimSources sources = sim_space_sources(space, workload);
    g_autoptr(GError) error = NULL;
    SimExperiment *experiment = sim_experiment_load(&sources, &error);
    if (experiment == NULL) {
        probe->refusal = g_intern_string(error->message);
        return NULL;
    }
    const GArray *devices = experiment->platform->devices;
    for (guint i = 0; i < devices->len; i++) {
        double size_bytes = g_array_index(devices, SimDevice, i).memory_bytes;
        all->capacity_bytes = MAX(all->capacity_bytes, size_bytes > 0 ? size_bytes : INFINITY);
    }
    return experiment;
}

static SimChoices without_sharding(SimChoices choices)
{
    choices.values[SIM_CHOICE_ZERO] = choices.values[SIM_CHOICE_SHARD] = NULL;
    return choices;
}

static SimChoices without_batch(SimChoices choices)
{
    choices.values[SIM_CHOICE_MICRO_BATCH] = choices.values[SIM_CHOICE_RECOMPUTE] =
        choices.values[SIM_CHOICE_EXPERT_OVERLAP] = NULL;
    return choices;
}

static SimChoices without_order(SimChoices choices)
{
    choices.values[SIM_CHOICE_SCHEDULE] = choices.values[SIM_CHOICE_CHUNKS] =
        choices.values[SIM_CHOICE_EMBEDDING_IS_LAYER] = choices.values[SIM_CHOICE_BALANCE_STAGES] =
            choices.values[SIM_CHOICE_EXPERT_OVERLAP] = NULL;
    return choices;
}

static gint64 place_layout(const SimSpace *space, const SimChoices *choices)
{
    static const char *const without[] = {"parallel.stage_layers", "parallel.microbatch_group",
                                          NULL};
    g_autoptr(cJSON) root =
        sim_space_write(space, choices, sim_choice_count(choices, SIM_CHOICE_DP), without);
    SimSources sources = sim_space_sources(space, root);
    g_autoptr(SimWorkload) workload = sim_workload_load(&sources, NULL);
    return workload != NULL ? sim_platform_segment_for(workload) : 0;
}

/* The block in which the layout's ranks are placed, which its probes must keep. */
static gint64 find_segment(SimCandidates *all, const SimChoices *choices)
{
    if (all->segment > 0)
        return all->segment;
    SimChoices key = without_order(without_batch(*choices));
    gint64 *segment = g_hash_table_lookup(all->segments, &key);
    if (segment == NULL) {
        segment = add_entry(all->segments, &key, sizeof *segment);
        *segment = place_layout(all->space, &key);
    }
    return *segment;
}

/* A cache key for values that depend on sharding only through the segment. */
static SimChoices with_segment(SimChoices choices, gint64 segment)
{
    choices.values[SIM_CHOICE_SHARD] = sim_intern_count(segment);
    return choices;
}

/* A probe has one stage, and uses the other stages' devices as replicas, so that the tp, cp and ep
 * groups keep their places. It needs only as much of the machine as it takes for those to repeat.
 */
static gint64 count_probe_replicas(const SimCandidates *all, const SimChoices *choices,
                                   gint64 segment)
{
    gint64 period =
        all->pod_domains * segment > 0 ? all->pod_domains * segment : all->space->n_devices;
    gint64 replica =
        sim_choice_count(choices, SIM_CHOICE_TP) * sim_choice_count(choices, SIM_CHOICE_CP);
    gint64 part =
        least_multiple(least_multiple(period, replica), sim_choice_count(choices, SIM_CHOICE_EP));
    return MIN(part, all->space->n_devices) / replica;
}

static const Probe *probe_units(SimCandidates *all, const SimChoices *choices)
{
    static const char *const without[] = {"parallel.stage_layers",      "parallel.microbatch_group",
                                          "offload_optimizer.ratio",    "offload_param.device",
                                          "fsdp.reshard_after_forward", NULL};
    gint64 segment = find_segment(all, choices);
    SimChoices layers = without_order(without_sharding(*choices));
    layers.values[SIM_CHOICE_PP] = layers.values[SIM_CHOICE_DP] = NULL;
    SimChoices key = with_segment(layers, segment);
    Probe *probe = g_hash_table_lookup(all->unit_probes, &key);
    if (probe != NULL)
        return probe;
    probe = add_entry(all->unit_probes, &key, sizeof *probe);
    probe->segment = segment;
    layers.values[SIM_CHOICE_ZERO] = sim_intern_count(0);
    probe->fuses_accumulation =
        all->space->sample->runtime.habits.sharding_rules == SIM_RULES_TORCH;
    layers.values[SIM_CHOICE_DP] = sim_intern_count(count_probe_replicas(all, choices, segment));
    g_autoptr(SimExperiment) experiment = plan_probe(all, &layers, 2, without, probe);
    if (experiment != NULL) {
        const char *order = experiment->workload->parallel.order;
        probe->units = sim_measure_units(experiment, g_str_has_suffix(order, "-pp") &&
                                                         strstr(order, "shard") == NULL);
        /* The probe adds the table's gradient to a sum. A layout may write it anew, for less. */
        const SimRuntime *runtime = &all->space->sample->runtime;
        SimUnitCost *embedding = &g_array_index(probe->units, SimUnitCost, 0);
        if (!runtime->kernels.fused_accumulation || runtime->habits.frees_gradients)
            embedding->chain_s[1] = embedding->kernel_s[1] = 0;
    }
    return probe;
}

static const Probe *probe_stages(SimCandidates *all, SimChoices key, gint64 n_microbatches)
{
    static const char *const without[] = {"parallel.microbatch_group", NULL};
    Probe *probe = g_hash_table_lookup(all->stage_probes, &key);
    if (probe != NULL)
        return probe;
    probe = add_entry(all->stage_probes, &key, sizeof *probe);
    key.values[SIM_CHOICE_RECOMPUTE] = "full"; /* so that the update's peak shows */
    g_autoptr(SimExperiment) experiment = plan_probe(all, &key, n_microbatches, without, probe);
    if (experiment != NULL)
        probe->stages = sim_measure_stages(experiment);
    return probe;
}

/* The order of passes depends on a few keys only, so the sample serves for the others. */
static SimPipeline *order_passes(const SimSpace *space, const SimChoices *choices, GError **error)
{
    g_autoptr(cJSON) root = sim_space_write(space, choices, space->global_batch, NULL);
    g_autoptr(SimSettings) settings = sim_settings_new(space->origin);
    sim_settings_put(settings, "parallel", sim_json_member(root, "parallel"), space->origin);
    g_autoptr(SimWorkload) workload = sim_workload_new(g_steal_pointer(&settings));
    for (const SimKey *key = sim_workload_keys; key->name != NULL; key++) {
        if (sim_key_is_within(key->name, "parallel") &&
            !sim_keys_read((SimKey[]){*key, {0}}, workload->settings, "", workload, error))
            return NULL;
    }
    workload->parallel.global_batch = space->global_batch;
    workload->parallel.micro_batch = sim_choice_count(choices, SIM_CHOICE_MICRO_BATCH);
    workload->runtime = space->sample->runtime;
    workload->runtime.overlap.pp = FALSE;
    workload->runtime.moe.overlap = sim_choice_is_on(choices, SIM_CHOICE_EXPERT_OVERLAP);
    return sim_pipeline_new(space->sample->model, &workload->parallel, &workload->runtime,
                            workload->notes, error);
}

static void bound_passes(PipelineBound *entry, const SimSpace *space, const SimChoices *choices,
                         const Probe *units, const Probe *stages)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(SimPipeline) pipeline = order_passes(space, choices, &error);
    if (pipeline == NULL) {
        entry->refusal = g_intern_string(error->message);
        return;
    }
    entry->bound = sim_bound_pipeline(pipeline, units->units, stages ? stages->stages : NULL,
                                      sim_choice_count(choices, SIM_CHOICE_MICRO_BATCH));
    entry->least_microbatches =
        MAX(pipeline->schedule->min_microbatches_per_rank * pipeline->shape.n_ranks, 1);
}

/* Sharding decides the order only on a single stage, where some of it rules out GPipe. */
static const PipelineBound *bound_order(SimCandidates *all, const SimChoices *choices,
                                        const Probe *units)
{
    SimChoices order = without_sharding(*choices);
    if (sim_choice_count(choices, SIM_CHOICE_PP) == 1)
        order.values[SIM_CHOICE_ZERO] = choices->values[SIM_CHOICE_ZERO];
    SimChoices key = with_segment(order, units->segment);
    PipelineBound *entry = g_hash_table_lookup(all->pipeline_bounds, &key);
    if (entry == NULL)
        bound_passes(entry = add_entry(all->pipeline_bounds, &key, sizeof *entry), all->space,
                     &order, units, NULL);
    return entry;
}

/* 1F1B and interleaving take any number of micro-batches, and overlap a forward pass with a
 * backward one only under moe.overlap. */
static gboolean has_plain_schedule(const SimChoices *choices)
{
    const char *schedule = choices->values[SIM_CHOICE_SCHEDULE];
    return schedule == NULL || g_str_equal(schedule, sim_pipeline_1f1b.name) ||
           g_str_equal(schedule, sim_pipeline_interleaved.name);
}

/* The bytes of the model's states, if their probe is cached or @may_plan; else 0. */
static double bound_state_bytes(SimCandidates *all, const SimChoices *choices, gboolean may_plan)
{
    SimChoices key = without_batch(*choices);
    const Probe *probe = may_plan && has_plain_schedule(choices)
                             ? probe_stages(all, key, 1)
                             : g_hash_table_lookup(all->stage_probes, &key);
    double most_bytes = 0;
    for (guint i = 0; probe != NULL && probe->stages != NULL && i < probe->stages->n_ranks; i++) {
        const SimRankCost *rank = &probe->stages->ranks[i];
        most_bytes = MAX(most_bytes, MAX(rank->resident_bytes, rank->update_peak_bytes));
    }
    return most_bytes;
}

static PipelineBound find_next_bound(SimCandidates *all, const SimCandidate *candidate,
                                     const Probe *units)
{
    const SimChoices *choices = candidate->choices;
    gint64 n_microbatches = sim_count_microbatches(all->space, choices);
    if (candidate->known == SIM_KNOWN_WORK ||
        (double)n_microbatches * units->units->len > max_ordered_passes) {
        double work_s = sim_bound_work_s(
            units->units, sim_choice_count(choices, SIM_CHOICE_PP), n_microbatches,
            !has_plain_schedule(choices) || sim_choice_is_on(choices, SIM_CHOICE_EXPERT_OVERLAP));
        return (PipelineBound){.bound.step_s = work_s};
    }
    PipelineBound entry = *bound_order(all, choices, units);
    if (candidate->known < SIM_KNOWN_STAGES)
        return entry;
    const Probe *stages = probe_stages(all, without_batch(*choices), entry.least_microbatches);
    entry.refusal = stages->refusal;
    if (stages->refusal == NULL)
        bound_passes(&entry, all->space, choices, units, stages);
    return entry;
}

void sim_candidate_refine(SimCandidates *all, SimCandidate *candidate, gboolean bounds_states_first)
{
    double state_bytes = bound_state_bytes(all, candidate->choices, bounds_states_first);
    if (state_bytes > candidate->memory_bytes) {
        candidate->memory_bytes = state_bytes;
    } else {
        const Probe *units = probe_units(all, candidate->choices);
        candidate->known++;
        PipelineBound next = units->refusal == NULL ? find_next_bound(all, candidate, units)
                                                    : (PipelineBound){.refusal = units->refusal};
        candidate->refusal = next.refusal;
        candidate->step_s = MAX(candidate->step_s, rounding * next.bound.step_s);
        candidate->memory_bytes = MAX(candidate->memory_bytes, next.bound.peak_bytes);
    }
    candidate->overflows = candidate->memory_bytes > all->capacity_bytes;
}
