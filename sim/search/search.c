#include "search/search.h"

#include <math.h>

#include "core/error.h"
#include "search/trials.h"

/* Only the winner is proved to be the best. The other answers get a few trials each. */
enum { TRIALS_PER_RUNNER_UP = 3, TRIALS_PER_SIZE = 1, N_SIZES = 4, PLANS_FOR_SMALLEST = 12 };
enum { MAX_DOUBLINGS = 12 };

static const double memory_step = 0.8; /* from one point of the frontier to the next */

void sim_search_free(SimSearch *search)
{
    g_ptr_array_unref(search->frontier);
    g_ptr_array_unref(search->best);
    g_clear_pointer(&search->all, sim_candidates_free);
    g_free(search);
}

static gint compare_speeds(gconstpointer first, gconstpointer second)
{
    const SimCandidate *a = *(const SimCandidate *const *)first;
    const SimCandidate *b = *(const SimCandidate *const *)second;
    if (a->step_s != b->step_s)
        return a->step_s < b->step_s ? -1 : 1;
    return (a->memory_bytes > b->memory_bytes) - (a->memory_bytes < b->memory_bytes);
}

/* Points that save less than a fiftieth of the memory are passed over. */
static void list_frontier(SimSearch *search)
{
    g_autoptr(GPtrArray) simulated = g_ptr_array_new();
    for (guint i = 0; i < search->all->n_candidates; i++) {
        if (search->all->candidates[i].result != NULL)
            g_ptr_array_add(simulated, &search->all->candidates[i]);
    }
    g_ptr_array_sort(simulated, compare_speeds);
    search->n_simulated = simulated->len;
    double least_bytes = INFINITY;
    for (guint i = 0; i < simulated->len; i++) {
        SimCandidate *candidate = simulated->pdata[i];
        if (candidate->overflows || candidate->memory_bytes > 0.98 * least_bytes)
            continue;
        least_bytes = candidate->memory_bytes;
        g_ptr_array_add(search->frontier, candidate);
    }
}

static SimRound run_round(SimSearch *search, SimCandidates *all, SimRound round)
{
    if (search->failure != NULL || !sim_round_run(&round, all, &search->options, &search->failure))
        round.best = NULL;
    return round;
}

/* Fills the frontier with layouts that take less and less memory. */
static void try_smaller_sizes(SimSearch *search, const SimCandidate *winner)
{
    for (guint i = 0; i < N_SIZES && winner != NULL; i++) {
        SimRound round = {SIM_GOAL_FASTEST, memory_step * winner->memory_bytes,
                          .max_trials = TRIALS_PER_SIZE};
        winner = run_round(search, search->all, round).best;
    }
}

static void list_best(SimSearch *search, guint max_trials)
{
    g_ptr_array_set_size(search->best, 0);
    for (gboolean needs_room = TRUE; search->best->len < search->options.n_best;) {
        SimRound round = {SIM_GOAL_FASTEST, INFINITY, search->best, needs_room,
                          .max_trials = search->best->len > 0 ? max_trials : 0};
        SimCandidate *best = run_round(search, search->all, round).best;
        if (best != NULL)
            g_ptr_array_add(search->best, best);
        else if (needs_room)
            needs_room = FALSE;
        else
            break;
    }
}

static void find_enough_devices(SimSearch *search, SimSpace *space)
{
    gint64 n_asked = search->n_tried_devices = space->n_devices;
    SimRound round = {SIM_GOAL_ANY_FIT, INFINITY,
                      .max_trials = (guint)search->options.max_simulations};
    search->options.is_exhaustive = FALSE;
    for (guint i = 1;
         search->n_enough_devices == 0 && i <= MAX_DOUBLINGS && n_asked << i <= SIM_MAX_DEVICES;
         i++) {
        space->n_devices = n_asked << i;
        g_autoptr(SimCandidates) all =
            search->failure == NULL ? sim_candidates_new(space, NULL) : NULL;
        if (all == NULL || all->n_candidates == 0)
            break;
        search->n_tried_devices = space->n_devices;
        search->n_enough_devices =
            run_round(search, all, round).best != NULL ? space->n_devices : 0;
    }
    space->n_devices = n_asked;
}

/* Names the reason for which most layouts are invalid. */
static gboolean refuse_space(const SimCandidates *all, GError **error)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    const char *usual = "dp x tp x pp x cp, or the mesh, must make that many, and dp x micro_batch "
                        "must divide global_batch; change --devices, global_batch or --set";
    for (guint i = 0, most = 0; i < all->n_candidates; i++) {
        gpointer refusal = (gpointer)all->candidates[i].refusal;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, refusal)) + 1;
        g_hash_table_insert(counts, refusal, GUINT_TO_POINTER(count));
        if (refusal != NULL && count > most) {
            most = count;
            usual = refusal;
        }
    }
    return sim_refuse(error, "no layout of %s devices is valid: %s",
                      sim_format_count((double)all->space->n_devices).text, usual);
}

static void explain_out_of_memory(SimSearch *search, SimSpace *space)
{
    SimRound round = {SIM_GOAL_SMALLEST, INFINITY, .max_trials = PLANS_FOR_SMALLEST};
    round.only = run_round(search, search->all, round).best;
    if (round.only != NULL) {
        search->smallest = run_round(search, search->all, round).best;
        find_enough_devices(search, space);
    } else if (search->failure == NULL) {
        refuse_space(search->all, &search->failure);
    }
}

/* A tight fit wins only if no layout has room. The fastest of all is found anyway, as the first
 * point of the frontier. */
static const SimCandidate *find_winner(SimSearch *search)
{
    const SimSearchOptions *options = &search->options;
    SimRound round = {SIM_GOAL_FASTEST, INFINITY, .needs_room = TRUE,
                      .max_trials =
                          options->is_exhaustive ? G_MAXUINT : (guint)options->max_simulations};
    SimRound with_room = run_round(search, search->all, round);
    round.needs_room = FALSE;
    SimRound any = run_round(search, search->all, round);
    const SimRound *decisive = with_room.best != NULL ? &with_room : &any;
    search->bound_s = decisive->bound;
    return decisive->best;
}

/* All layouts with all combinations of techniques would be too many. */
static const SimCandidate *try_variants(SimSearch *search, const SimCandidate *winner)
{
    guint n_before = search->all->n_candidates;
    sim_candidates_add_variants(search->all, winner->choices);
    return search->all->n_candidates > n_before ? find_winner(search) : winner;
}

SimSearch *sim_search(SimSpace *space, const SimSearchOptions *options, GError **error)
{
    g_autoptr(SimSearch) search = g_new0(SimSearch, 1);
    search->options = *options;
    search->options.n_best = options->n_best > 0 ? options->n_best : SIM_DEFAULT_TOP;
    if (options->max_simulations == 0)
        search->options.max_simulations = SIM_DEFAULT_LIMIT;
    search->best = g_ptr_array_new();
    search->frontier = g_ptr_array_new();
    if ((search->all = sim_candidates_new(space, error)) == NULL)
        return NULL;

    const SimCandidate *winner = find_winner(search);
    if (winner != NULL) {
        winner = try_variants(search, winner);
        list_best(search, TRIALS_PER_RUNNER_UP);
        try_smaller_sizes(search, winner);
        list_best(search, 0);
    } else {
        explain_out_of_memory(search, space);
    }
    list_frontier(search);
    if (search->failure == NULL)
        return g_steal_pointer(&search);
    g_propagate_error(error, search->failure);
    return NULL;
}
