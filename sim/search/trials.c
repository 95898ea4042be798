#include "search/trials.h"

#include <math.h>

#include "core/error.h"
#include "input/load.h"
#include "search/launchers.h"
#include "study/memory/footprint.h"
#include "study/result/run.h"

enum { TRIALS_PER_JOB = 2 };

/* What a thread finds out about a candidate. */
typedef struct {
    SimCandidate *candidate;
    double memory_bytes, bound_s;
    gboolean overflows, is_tight;
    cJSON *result; /* NULL unless it was simulated */
    GError *error;
} Trial;

typedef struct {
    SimRound *round;
    SimCandidates *all;
    const SimSearchOptions *options;

    GPtrArray *heap; /* SimCandidate, the most promising first */
    guint n_eligible, n_trials;
    GArray *batch; /* Trial */
} Trials;

/* What the round minimises. It is a lower bound until the candidate is planned or simulated. */
static double cost_of(const SimRound *round, const SimCandidate *candidate)
{
    return round->goal == SIM_GOAL_FASTEST ? candidate->step_s : candidate->memory_bytes;
}

static gboolean precedes(const SimRound *round, const SimCandidate *a, const SimCandidate *b)
{
    return cost_of(round, a) != cost_of(round, b) ? cost_of(round, a) < cost_of(round, b) : a < b;
}

static void push(Trials *trials, SimCandidate *candidate)
{
    GPtrArray *heap = trials->heap;
    guint place = heap->len;
    g_ptr_array_add(heap, candidate);
    for (; place > 0 && precedes(trials->round, candidate, heap->pdata[(place - 1) / 2]);
         place = (place - 1) / 2)
        heap->pdata[place] = heap->pdata[(place - 1) / 2];
    heap->pdata[place] = candidate;
}

static SimCandidate *pop(Trials *trials)
{
    GPtrArray *heap = trials->heap;
    SimCandidate *first = g_ptr_array_steal_index_fast(heap, 0);
    for (guint place = 0, child = 1; child < heap->len; place = child, child = 2 * place + 1) {
        child += child + 1 < heap->len &&
                 precedes(trials->round, heap->pdata[child + 1], heap->pdata[child]);
        gpointer parent = heap->pdata[place];
        if (!precedes(trials->round, heap->pdata[child], parent))
            break;
        heap->pdata[place] = heap->pdata[child];
        heap->pdata[child] = parent;
    }
    return first;
}

static gboolean have_same_degrees(const SimSpace *space, const SimCandidate *a,
                                  const SimCandidate *b)
{
    for (guint i = 0; i < space->n_choices; i++) {
        if (space->choices[i].is_degree && a->choices->values[i] != b->choices->values[i])
            return FALSE;
    }
    return TRUE;
}

static gboolean is_eligible(const Trials *trials, const SimCandidate *candidate)
{
    const SimRound *round = trials->round;
    for (guint i = 0; round->excluded != NULL && i < round->excluded->len; i++) {
        if (have_same_degrees(trials->all->space, candidate, round->excluded->pdata[i]))
            return FALSE;
    }
    return candidate->refusal == NULL && candidate->memory_bytes <= round->max_memory_bytes &&
           !(candidate->is_tight && round->needs_room) &&
           (!candidate->overflows || round->goal == SIM_GOAL_SMALLEST);
}

static gboolean is_pruned(const Trials *trials, double cost)
{
    const SimRound *round = trials->round;
    if (round->best == NULL || round->goal == SIM_GOAL_ANY_FIT)
        return round->best != NULL;
    return !trials->options->is_exhaustive && cost > cost_of(round, round->best);
}

/* Queues @candidate if its cost is only a bound, and else sets it against the best. Of two that are
 * equally fast, the one with less memory wins. */
static void consider(Trials *trials, SimCandidate *candidate)
{
    SimRound *round = trials->round;
    const SimCandidate *best = round->best;
    if (!is_eligible(trials, candidate))
        return;
    if (candidate->known < (round->goal == SIM_GOAL_FASTEST ? SIM_KNOWN_STEP : SIM_KNOWN_PLAN))
        push(trials, candidate);
    else if (best == NULL || (cost_of(round, candidate) == cost_of(round, best) &&
                                      candidate->memory_bytes != best->memory_bytes
                                  ? candidate->memory_bytes < best->memory_bytes
                                  : precedes(round, candidate, best)))
        round->best = candidate;
}

/* The bound from the layout's own plan is tighter than the earlier ones only on a single stage or
 * with sharded gradients, so it is not worked out otherwise. */
static double bound_plan_s(const Trials *trials, const SimExperiment *experiment)
{
    const SimParallelism *parallel = &experiment->workload->parallel;
    gboolean is_useful =
        !trials->all->space->has_degrees || parallel->pp == 1 || parallel->zero > 1;
    return is_useful && !trials->options->is_exhaustive
               ? (1 - 1e-6) * sim_bound_planned_step_s(experiment)
               : 0;
}

static cJSON *simulate(SimExperiment *experiment, const SimSources *sources, GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(cJSON) result = sim_run_experiment(experiment, &(SimRunRequest){0}, error);
    cJSON *workload = result != NULL ? sim_workload_resolve(sources, notes, error) : NULL;
    return cJSON_AddItemToObject(result, "workload", workload) ? g_steal_pointer(&result) : NULL;
}

static void measure_memory(Trial *trial, const SimExperiment *experiment)
{
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    const SimStageFootprint *fullest = footprint->fullest;
    trial->overflows = sim_footprint_overfills_host(footprint) ||
                       (fullest->capacity_bytes > 0 && sim_footprint_excess_bytes(fullest) > 0);
    trial->is_tight = fullest->is_tight;
    for (guint i = 0; i < footprint->n_stages; i++)
        trial->memory_bytes = MAX(trial->memory_bytes, footprint->stages[i].reserved_bytes);
}

/* Plans the layout, for its memory and its bound. It is simulated too if it can still win. If the
 * plan raises its bound by much, it goes back into the queue instead. */
static void try_layout(guint task, gpointer data)
{
    const Trials *trials = data;
    const SimRound *round = trials->round;
    const SimSpace *space = trials->all->space;
    Trial *trial = &g_array_index(trials->batch, Trial, task);
    g_autoptr(cJSON) root =
        sim_space_write(space, trial->candidate->choices, space->global_batch, NULL);
    SimSources sources = sim_space_sources(space, root);
    g_autoptr(SimWorkload) workload = sim_workload_load(&sources, &trial->error);
    if (workload == NULL || (space->has_degrees && !sim_check_launchable(workload, &trial->error)))
        return;
    g_autoptr(SimExperiment) experiment = sim_experiment_load(&sources, &trial->error);
    if (experiment == NULL)
        return;
    measure_memory(trial, experiment);
    gboolean is_wanted = round->goal == SIM_GOAL_FASTEST && !trial->overflows &&
                         !(trial->is_tight && round->needs_room);
    trial->bound_s = is_wanted ? bound_plan_s(trials, experiment) : 0;
    is_wanted &= trial->memory_bytes <= round->max_memory_bytes &&
                 !is_pruned(trials, trial->bound_s) &&
                 trial->bound_s <= 1.02 * trial->candidate->step_s;
    if (is_wanted || round->only != NULL)
        trial->result = simulate(experiment, &sources, &trial->error);
}

/* An invalid layout is no failure. */
static gboolean check_trial(guint task, gpointer data, GError **error)
{
    const Trials *trials = data;
    const SimSpace *space = trials->all->space;
    const Trial *trial = &g_array_index(trials->batch, Trial, task);
    if (trial->error == NULL || g_error_matches(trial->error, SIM_ERROR, SIM_ERROR_INPUT))
        return TRUE;
    const char *const *values = trial->candidate->choices->values;
    g_autoptr(GString) layout = g_string_new("");
    for (guint i = 0; i < space->n_choices; i++) {
        if (values[i] != NULL)
            g_string_append_printf(layout, " %s=%s", space->choices[i].key, values[i]);
    }
    return sim_fail(error, "the layout%s failed: %s", layout->str, trial->error->message);
}

/* Takes only what a search with one job would have found by now, so that the result does not
 * depend on the number of jobs. */
static void accept_trial(Trials *trials, Trial *trial)
{
    SimCandidate *candidate = trial->candidate;
    if (trial->error != NULL) {
        candidate->refusal = g_intern_string(trial->error->message);
        return;
    }
    candidate->known = SIM_KNOWN_PLAN;
    candidate->memory_bytes = trial->memory_bytes;
    candidate->overflows = trial->overflows;
    candidate->is_tight = trial->is_tight;
    candidate->step_s = MAX(candidate->step_s, trial->bound_s);
    if (trial->result != NULL && !is_pruned(trials, trial->bound_s)) {
        candidate->result = g_steal_pointer(&trial->result);
        candidate->step_s = sim_json_number(candidate->result, "step_s", NAN);
        candidate->known = SIM_KNOWN_STEP;
    }
    trials->n_trials += candidate->result != NULL || trials->round->goal != SIM_GOAL_FASTEST;
}

static gboolean is_over(const Trials *trials, const SimCandidate *next, guint n_planned)
{
    return is_pruned(trials, cost_of(trials->round, next)) ||
           trials->n_trials + n_planned >= trials->round->max_trials;
}

static gboolean try_batch(Trials *trials, GError **error)
{
    SimTasks tasks = {trials->batch->len, trials, try_layout, check_trial, NULL};
    gboolean has_run = sim_tasks_run(&tasks, &trials->options->workers, error);
    for (guint i = 0; i < trials->batch->len; i++) {
        Trial *trial = &g_array_index(trials->batch, Trial, i);
        gboolean is_next = trials->heap->len == 0 || trials->options->is_exhaustive ||
                           precedes(trials->round, trial->candidate, trials->heap->pdata[0]);
        if (has_run && is_next && !is_over(trials, trial->candidate, 0))
            accept_trial(trials, trial);
        consider(trials, trial->candidate);
        cJSON_Delete(trial->result);
        g_clear_error(&trial->error);
    }
    return has_run;
}

static void show_progress(const Trials *trials, guint n_left)
{
    sim_workers_report(&trials->options->workers, trials->n_eligible - n_left, trials->n_eligible,
                       "layouts");
}

static void fill_batch(Trials *trials)
{
    GPtrArray *heap = trials->heap;
    guint n_jobs = sim_workers_count(&trials->options->workers);
    guint size = trials->round->best != NULL && n_jobs > 1 ? TRIALS_PER_JOB * n_jobs : n_jobs;
    g_array_set_size(trials->batch, 0);
    for (guint n_refined = 0; heap->len > 0 && trials->batch->len < size &&
                              !is_over(trials, heap->pdata[0], trials->batch->len);) {
        SimCandidate *candidate = pop(trials);
        if (candidate->known >= SIM_KNOWN_STAGES || trials->options->is_exhaustive) {
            g_array_append_vals(trials->batch, &(Trial){.candidate = candidate}, 1);
            continue;
        }
        sim_candidate_refine(trials->all, candidate, trials->round->goal != SIM_GOAL_FASTEST);
        consider(trials, candidate);
        if (++n_refined % 512 == 0)
            show_progress(trials, heap->len);
    }
    show_progress(trials, heap->len + trials->batch->len);
}

gboolean sim_round_run(SimRound *round, SimCandidates *all, const SimSearchOptions *options,
                       GError **error)
{
    g_autoptr(GPtrArray) heap = g_ptr_array_new();
    g_autoptr(GArray) batch = g_array_new(FALSE, FALSE, sizeof(Trial));
    Trials trials = {round, all, options, .heap = heap, .batch = batch};
    if (round->only != NULL)
        push(&trials, round->only);
    for (guint i = 0; round->only == NULL && i < all->n_candidates; i++)
        consider(&trials, &all->candidates[i]);
    trials.n_eligible = heap->len;

    gboolean has_run = TRUE;
    for (fill_batch(&trials); batch->len > 0 && (has_run = try_batch(&trials, error));)
        fill_batch(&trials);
    show_progress(&trials, 0);
    round->bound = fmin(round->best != NULL ? cost_of(round, round->best) : INFINITY,
                        heap->len > 0 ? cost_of(round, heap->pdata[0]) : INFINITY);
    return has_run;
}
