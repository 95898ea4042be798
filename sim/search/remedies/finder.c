#include "search/remedies/finder.h"

#include <math.h>
#include <string.h>

#include "core/sorting.h"
#include "study/loading.h"
#include "study/memory/footprint.h"

enum { MAX_PLANS = 80, MAX_COMBINATIONS = 2, OPS_PER_RANK = 10 };
static const double max_work = 8e6;

#define BIT(lever) (1U << (lever))
enum {
    DEGREES = BIT(SIM_LEVER_TP) | BIT(SIM_LEVER_EP) | BIT(SIM_LEVER_PP) | BIT(SIM_LEVER_CP),
    SHARDING =
        DEGREES | BIT(SIM_LEVER_ZERO) | BIT(SIM_LEVER_SHARDING_GROUP) | BIT(SIM_LEVER_START_UP),
    SAME_JOB =
        BIT(SIM_LEVER_ADAPTERS) - 1, /* the levers that keep the devices and what is trained */
};

typedef enum { UNPLANNED, REFUSED, OVERFILLS_HOST, OVERFILLS_DEVICE, TIGHT, ROOMY } Verdict;

typedef struct {
    SimPositions positions;
    SimChange *change; /* NULL if it cannot be written */
    Verdict verdict;
    double step_work; /* of its whole step */
} Trial;

struct SimFinder {
    const SimLevers *levers;
    const SimSources *sources;
    GPtrArray *trials;
    GArray *remedies;
    guint refused; /* levers that planning refuses, such as a kernel that the device lacks */
    gboolean lets_batch_grow;
    guint n_plans;
    double work;
    double least_fullness; /* of a device, in the plans since it was last reset */
};

static void free_trial(gpointer data)
{
    g_clear_pointer(&((Trial *)data)->change, sim_change_free);
    g_free(data);
}

SimFinder *sim_finder_new(const SimLevers *levers, const SimSources *sources)
{
    SimFinder finder = {levers, sources, g_ptr_array_new_with_free_func(free_trial),
                        .remedies = g_array_new(FALSE, FALSE, sizeof(SimRemedy))};
    return g_memdup2(&finder, sizeof finder);
}

void sim_finder_free(SimFinder *finder)
{
    g_ptr_array_unref(finder->trials);
    g_array_unref(finder->remedies);
    g_free(finder);
}

gboolean sim_finder_is_spent(const SimFinder *finder)
{
    return finder->n_plans >= MAX_PLANS || finder->work >= max_work;
}

static double count_work(const SimExperiment *experiment)
{
    const SimSchedule *schedule = experiment->schedule;
    double work = (double)OPS_PER_RANK * schedule->n_ranks;
    for (guint i = 0; i < schedule->programs->len; i++)
        work += (double)((const SimProgram *)schedule->programs->pdata[i])->length;
    return work;
}

static Trial *find_trial(SimFinder *finder, SimPositions positions)
{
    for (guint i = 0; i < finder->trials->len; i++) {
        Trial *trial = finder->trials->pdata[i];
        if (memcmp(&trial->positions, &positions, sizeof positions) == 0)
            return trial;
    }
    Trial trial = {positions,
                   .change = sim_change_new(finder->levers, &positions, finder->sources)};
    g_ptr_array_add(finder->trials, g_memdup2(&trial, sizeof trial));
    return finder->trials->pdata[finder->trials->len - 1];
}

static Verdict plan(SimFinder *finder, Trial *trial)
{
    g_autoptr(GError) refusal = NULL;
    g_autoptr(SimExperiment) experiment = sim_experiment_load_for(
        &trial->change->sources, &(SimExperimentOptions){.is_for_memory = TRUE}, &refusal);
    finder->n_plans++;
    if (experiment == NULL)
        return REFUSED;
    finder->work += count_work(experiment);
    trial->step_work = count_work(experiment) * (double)trial->change->division.global_batch /
                       (double)experiment->workload->parallel.global_batch;
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    finder->least_fullness = MIN(finder->least_fullness, footprint->fullest->peak.peak_bytes /
                                                             footprint->fullest->capacity_bytes);
    if (sim_footprint_overfills_host(footprint))
        return OVERFILLS_HOST;
    return sim_footprint_overfills_device(footprint->fullest) ? OVERFILLS_DEVICE
           : footprint->fullest->is_tight                     ? TIGHT
                                                              : ROOMY;
}

/* Whether a job on the same layout, with every lever at least as far, has failed to reach @wanted.
 */
static gboolean is_hopeless(const SimFinder *finder, const SimPositions *positions, Verdict wanted)
{
    for (guint i = 0; i < finder->trials->len; i++) {
        const Trial *known = finder->trials->pdata[i];
        gboolean covers = known->verdict >= OVERFILLS_DEVICE && known->verdict < wanted;
        for (guint lever = 0; lever < SIM_N_LEVERS && covers; lever++)
            covers = BIT(lever) & DEGREES ? known->positions.at[lever] == positions->at[lever]
                                          : known->positions.at[lever] >= positions->at[lever];
        if (covers)
            return TRUE;
    }
    return FALSE;
}

static gboolean reaches(SimFinder *finder, SimPositions positions, Verdict wanted)
{
    if (is_hopeless(finder, &positions, wanted))
        return FALSE;
    Trial *trial = find_trial(finder, positions);
    if (trial->change == NULL ||
        (!finder->lets_batch_grow &&
         trial->change->division.global_batch != finder->levers->job->parallel.global_batch))
        return FALSE;
    if (trial->verdict == UNPLANNED && !sim_finder_is_spent(finder))
        trial->verdict = plan(finder, trial);
    return trial->verdict >= wanted;
}

/* Moves @lever as far as goes with the others. Returns whether it moved. */
static gboolean push(SimFinder *finder, SimPositions *positions, guint lever)
{
    for (guint at = finder->levers->n_positions[lever]; at > 0; at--) {
        positions->at[lever] = (guint8)at;
        if (find_trial(finder, *positions)->change != NULL)
            return TRUE;
    }
    positions->at[lever] = 0;
    return FALSE;
}

static void push_each(SimFinder *finder, SimPositions *positions, guint levers)
{
    for (guint lever = 0; lever < SIM_N_LEVERS; lever++) {
        if (levers & ~finder->refused & BIT(lever))
            push(finder, positions, lever);
    }
}

/* Drops what it can of @levers, the dearest first, and then eases the rest. A job that has room
 * keeps it. */
static void ease(SimFinder *finder, SimPositions *positions, guint levers)
{
    Verdict wanted = find_trial(finder, *positions)->verdict;
    for (guint is_dropping = 2; is_dropping-- > 0;) {
        for (guint lever = SIM_N_LEVERS; lever-- > 0;) {
            SimPositions eased = *positions;
            guint end = is_dropping ? MIN(positions->at[lever], 1) : positions->at[lever];
            for (guint at = 0; levers & BIT(lever) && at < end; at++) {
                eased.at[lever] = (guint8)at;
                if (reaches(finder, eased, wanted)) {
                    *positions = eased;
                    break;
                }
            }
        }
    }
}

/* Adds @levers to @positions until the job fits. Offload excludes an 8-bit optimizer, and may
 * overfill the host; a smaller micro-batch excludes an early step; and FSDP may do better without
 * a pipeline. So other orders follow. */
static gboolean fit_with(SimFinder *finder, SimPositions *positions, guint levers)
{
    const guint left_out[] = {0, BIT(SIM_LEVER_OPTIMIZER) | BIT(SIM_LEVER_EARLY_STEP),
                              BIT(SIM_LEVER_MICRO_BATCH) | BIT(SIM_LEVER_OFFLOAD),
                              BIT(SIM_LEVER_PP), DEGREES};
    for (gsize i = 0; i < G_N_ELEMENTS(left_out) && !sim_finder_is_spent(finder); i++) {
        SimPositions pushed = *positions;
        push_each(finder, &pushed, levers & ~left_out[i]);
        if (reaches(finder, pushed, TIGHT)) {
            ease(finder, &pushed, levers);
            *positions = pushed;
            return TRUE;
        }
    }
    return FALSE;
}

/* One that the budget left half eased is kept only if there is no other. */
static void keep(SimFinder *finder, SimPositions positions)
{
    const Trial *trial = find_trial(finder, positions);
    SimRemedy remedy = {positions, trial->change, trial->step_work};
    if (sim_finder_is_spent(finder) && finder->remedies->len > 0)
        return;
    for (guint i = 0; i < finder->remedies->len; i++) {
        if (g_array_index(finder->remedies, SimRemedy, i).change == remedy.change)
            return;
    }
    g_array_append_val(finder->remedies, remedy);
}

/* More devices or adapters are not offered where the other levers do as well without them. */
static void keep_if_needed(SimFinder *finder, SimPositions positions, SimLever lever)
{
    SimPositions without = positions;
    without.at[lever] = 0;
    if (!reaches(finder, without, find_trial(finder, positions)->verdict))
        keep(finder, positions);
}

/* A position that planning refuses, or that overfills the host, gives way to the one before. */
static gboolean suffices_alone(SimFinder *finder, guint lever)
{
    SimPositions positions = {0};
    gboolean is_refused = push(finder, &positions, lever);
    for (; positions.at[lever] > 0; positions.at[lever]--) {
        if (reaches(finder, positions, TIGHT)) {
            ease(finder, &positions, BIT(lever));
            keep(finder, positions);
            return TRUE;
        }
        Verdict verdict = find_trial(finder, positions)->verdict;
        is_refused &= verdict <= REFUSED;
        if (verdict == OVERFILLS_DEVICE)
            break;
    }
    finder->refused |= is_refused ? BIT(lever) : 0;
    return FALSE;
}

static guint find_dearest(const SimPositions *positions)
{
    guint lever = SIM_N_LEVERS - 1;
    while (lever > 0 && positions->at[lever] == 0)
        lever--;
    return lever;
}

/* Each further combination does without the dearest lever of the one before. */
static void find_on_same_devices(SimFinder *finder)
{
    guint too_weak = 0;
    for (guint lever = 0; lever < SIM_LEVER_ADAPTERS; lever++)
        too_weak |= suffices_alone(finder, lever) ? 0 : BIT(lever);
    for (guint n = finder->remedies->len > 0; n < MAX_COMBINATIONS; n++) {
        SimPositions positions = {0};
        if (!fit_with(finder, &positions, too_weak))
            return;
        keep(finder, positions);
        too_weak &= ~BIT(find_dearest(&positions));
    }
}

/* The fewest devices that suffice with @levers, if they are at a position below @end. Returns that
 * position, or else @end. */
static guint find_devices(SimFinder *finder, guint levers, guint end)
{
    for (guint at = 1; at < end && !sim_finder_is_spent(finder); at++) {
        SimPositions positions = {.at[SIM_LEVER_DEVICES] = (guint8)at};
        finder->least_fullness = INFINITY;
        if (fit_with(finder, &positions, levers)) {
            keep_if_needed(finder, positions, SIM_LEVER_DEVICES);
            return at;
        }
        if (isfinite(finder->least_fullness)) /* twice the devices halve the memory at best */
            at += (guint)MAX(ceil(log2(finder->least_fullness)) - 1, 0);
    }
    return end;
}

/* The other levers join in if the devices that the user has are too few, or if sharding alone never
 * suffices. A larger batch is the last resort. */
static void find_on_more_devices(SimFinder *finder, gboolean has_others)
{
    const guint levers = SAME_JOB & ~BIT(SIM_LEVER_OFFLOAD);
    guint end = finder->levers->n_positions[SIM_LEVER_DEVICES] + 1;
    if (has_others && find_devices(finder, SHARDING, end) < end)
        return;
    guint at = find_devices(finder, levers, end);
    if (has_others)
        return;
    finder->lets_batch_grow = at == end;
    find_devices(finder, at == end ? levers : SHARDING, MIN(at + 3, end));
    finder->lets_batch_grow = FALSE;
}

/* QLoRA is left out if LoRA needs nothing else. Offload joins in only if nothing else fits on the
 * devices that the user has. */
static void find_with_adapters(SimFinder *finder, gboolean has_others)
{
    for (guint at = 1; at <= finder->levers->n_positions[SIM_LEVER_ADAPTERS]; at++) {
        SimPositions positions = {.at[SIM_LEVER_ADAPTERS] = (guint8)at};
        if (reaches(finder, positions, ROOMY)) {
            keep(finder, positions);
            return;
        }
        if (find_trial(finder, positions)->change != NULL &&
            (fit_with(finder, &positions, SAME_JOB & ~BIT(SIM_LEVER_OFFLOAD)) ||
             (!has_others && fit_with(finder, &positions, SAME_JOB))))
            keep_if_needed(finder, positions, SIM_LEVER_ADAPTERS);
    }
}

const GArray *sim_find_remedies(SimFinder *finder)
{
    Trial unchanged = {.verdict = OVERFILLS_DEVICE};
    g_ptr_array_add(finder->trials, g_memdup2(&unchanged, sizeof unchanged));
    find_on_same_devices(finder);
    gboolean has_others = finder->remedies->len > 0;
    find_on_more_devices(finder, has_others);
    find_with_adapters(finder, has_others);
    sim_sort_by_field(finder->remedies, offsetof(SimRemedy, work));
    return finder->remedies;
}
