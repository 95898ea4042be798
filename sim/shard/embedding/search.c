/* Cutting a table finely evens out the ranks, but adds to the work in all. So a proposal gives each
 * table the cut that adds least to the mean rank's time, with a penalty for shards that are long
 * beside that mean, and with a cap on their size. Shards then go, largest first, to the least
 * loaded rank that has room (Graham, 1969). Proposals differ in the penalty and the cap. */
#include "shard/embedding/search.h"

#include <math.h>
#include <string.h>

/* Each sharding type has collectives of its own, and so a stage of its own. */
enum { N_STAGES = SIM_COST_EXCHANGE + SIM_N_TABLE_SHARDINGS };

static const double budget_shares[] = {1, 1.0 / 2, 1.0 / 8, 1.0 / 64, 0};
static const double mean_multiples[] = {16, 8, 4, 2, 1, 0.5, 0.25};
static const double penalties[] = {1.0 / 16, 1.0 / 4, 1};

typedef struct {
    double times_s[N_STAGES], size_bytes;
} Load;

typedef struct {
    double time, size_bytes;
} Score;

/* Each second of a shard's beyond @free_s counts @penalty times over. */
typedef struct {
    double free_s[SIM_N_COSTS], penalty, cap_bytes;
} Heuristic;

typedef struct {
    const SimEmbeddingGrid *grid;
    const SimTableOptions *tables;
    guint n_tables;
    double budget_bytes;
    gboolean packs; /* balances memory, and not time */

    const SimTableOption **chosen; /* by table */
    Load *ranks;
    GArray *best;
    Score best_score;
} Search;

static guint stage_of(const SimTableOption *option, SimShardCost cost)
{
    return cost + (cost == SIM_COST_EXCHANGE ? option->cut.sharding : 0);
}

static double share_of_ranks(const Search *search, const SimTableOption *option)
{
    return (double)sim_table_count_shards(&option->cut) / search->grid->n_plan_ranks;
}

/* Time decides, unless one of the two is over @cap_bytes. */
static gboolean is_better(Score a, Score b, double cap_bytes)
{
    if (a.size_bytes != b.size_bytes && MAX(a.size_bytes, b.size_bytes) > cap_bytes)
        return a.size_bytes < b.size_bytes;
    return a.time < b.time;
}

/* Copies of a table take their room on every rank, so all of them count against the cap. */
static Score score_option(const Search *search, const SimTableOption *option,
                          const Heuristic *heuristic)
{
    gboolean is_copied = option->cut.sharding == SIM_DATA_PARALLEL;
    Score score = {0, option->size_bytes * (is_copied ? option->cut.n_ranks_each : 1)};
    for (SimShardCost cost = 0; cost < SIM_N_COSTS; cost++)
        score.time += option->times_s[cost] * share_of_ranks(search, option) +
                      heuristic->penalty * MAX(option->times_s[cost] - heuristic->free_s[cost], 0);
    return score;
}

/* Returns whether any choice differs from the last proposal's. */
static gboolean propose(Search *search, const Heuristic *heuristic)
{
    gboolean is_new = FALSE;
    for (guint i = 0; i < search->n_tables; i++) {
        const SimTableOptions *options = &search->tables[i];
        const SimTableOption *choice = options->items;
        for (guint other = 1; other < options->count; other++) {
            if (is_better(score_option(search, &options->items[other], heuristic),
                          score_option(search, choice, heuristic), heuristic->cap_bytes))
                choice = &options->items[other];
        }
        is_new |= choice != search->chosen[i];
        search->chosen[i] = choice;
    }
    return is_new;
}

/* How much a shard of @option would add to the squares of the stages' times, on the worst of
 * @n_ranks. That is least where the stages that it needs have the least to do. */
static Score score_ranks(const Load *ranks, guint n_ranks, const SimTableOption *option)
{
    Score worst = {0, 0};
    for (guint i = 0; i < n_ranks; i++) {
        double product = 0;
        for (SimShardCost cost = 0; cost < SIM_N_COSTS; cost++)
            product += option->times_s[cost] * ranks[i].times_s[stage_of(option, cost)];
        worst = (Score){MAX(worst.time, product), MAX(worst.size_bytes, ranks[i].size_bytes)};
    }
    return worst;
}

/* The first rank of the lightest run of @length ranks, from @first up to @end. */
static guint find_lightest(const Search *search, const SimTableOption *option, guint first,
                           guint end, guint length)
{
    double cap_bytes = search->packs ? 0 : search->budget_bytes - option->size_bytes;
    guint lightest = first;
    Score least = score_ranks(search->ranks + first, length, option);
    for (guint rank = first + length; rank < end; rank += length) {
        Score score = score_ranks(search->ranks + rank, length, option);
        if (is_better(score, least, cap_bytes)) {
            lightest = rank;
            least = score;
        }
    }
    return lightest;
}

static const GArray *given_places(const SimTableCut *cut)
{
    return cut->table->ranks != NULL ? cut->table->ranks : cut->table->hosts;
}

static void add_shard(Load *load, const SimTableOption *option)
{
    for (SimShardCost cost = 0; cost < SIM_N_COSTS; cost++)
        load->times_s[stage_of(option, cost)] += option->times_s[cost];
    load->size_bytes += option->size_bytes;
}

static SimTableCut place(Search *search, const SimTableOption *option)
{
    SimTableCut cut = option->cut;
    const GArray *given = given_places(&cut);
    guint first = 0;
    guint end = search->grid->n_plan_ranks;
    if (cut.sharding == SIM_TABLE_COLUMN_WISE) {
        first = find_lightest(search, option, 0, end, search->grid->node_size);
        end = first + search->grid->node_size;
    }
    cut.first_ranks = g_new(guint, cut.n_blocks);
    for (guint block = 0; block < cut.n_blocks; block++) {
        guint rank = cut.first_ranks[block] =
            given != NULL ? (guint)g_array_index(given, gint64, block) * cut.n_ranks_each
                          : find_lightest(search, option, first, end, cut.n_ranks_each);
        for (guint i = 0; i < cut.n_ranks_each; i++)
            add_shard(&search->ranks[rank + i], option);
    }
    return cut;
}

static double measure(const Search *search, const SimTableOption *option)
{
    double time_s = 0;
    for (SimShardCost cost = 0; cost < SIM_N_COSTS; cost++)
        time_s += option->times_s[cost];
    return search->packs ? option->size_bytes : time_s;
}

/* Tables that have less freedom go first. */
static gint compare_tables(gconstpointer first, gconstpointer second, gpointer data)
{
    const Search *search = data;
    const SimTableOption *a = search->chosen[*(const guint *)first];
    const SimTableOption *b = search->chosen[*(const guint *)second];
    if ((given_places(&a->cut) == NULL) != (given_places(&b->cut) == NULL))
        return given_places(&a->cut) == NULL ? 1 : -1;
    if (a->cut.n_ranks_each != b->cut.n_ranks_each)
        return a->cut.n_ranks_each < b->cut.n_ranks_each ? 1 : -1;
    double gap = measure(search, b) - measure(search, a);
    return (gap > 0) - (gap < 0);
}

static void clear_cut(gpointer cut)
{
    g_free(((SimTableCut *)cut)->first_ranks);
}

static GArray *place_all(Search *search)
{
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < search->n_tables; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, compare_tables, search);

    GArray *cuts = g_array_new(FALSE, TRUE, sizeof(SimTableCut));
    g_array_set_clear_func(g_array_set_size(cuts, search->n_tables), clear_cut);
    memset(search->ranks, 0, search->grid->n_plan_ranks * sizeof *search->ranks);
    for (guint i = 0; i < search->n_tables; i++) {
        guint table = g_array_index(order, guint, i);
        g_array_index(cuts, SimTableCut, table) = place(search, search->chosen[table]);
    }
    return cuts;
}

static Score score_plan(const Search *search)
{
    Score score = {0, 0};
    for (guint stage = 0; stage < N_STAGES; stage++) {
        double longest_s = 0;
        for (guint rank = 0; rank < search->grid->n_plan_ranks; rank++) {
            longest_s = MAX(longest_s, search->ranks[rank].times_s[stage]);
            score.size_bytes = MAX(score.size_bytes, search->ranks[rank].size_bytes);
        }
        score.time += longest_s;
    }
    return score;
}

/* Keeps the plan if it is the best so far. Returns whether it fits. */
static gboolean try_placing(Search *search, gboolean packs)
{
    search->packs = packs;
    g_autoptr(GArray) cuts = place_all(search);
    Score score = score_plan(search);
    if (search->best == NULL || is_better(score, search->best_score, search->budget_bytes)) {
        g_clear_pointer(&search->best, g_array_unref);
        search->best = g_steal_pointer(&cuts);
        search->best_score = score;
    }
    return score.size_bytes <= search->budget_bytes;
}

static void try_heuristic(Search *search, const Heuristic *heuristic)
{
    if (propose(search, heuristic) && !try_placing(search, FALSE))
        try_placing(search, TRUE);
}

/* The proposal with no penalty gives the mean times that the others start from. */
static void try_penalties(Search *search, double cap_bytes)
{
    Heuristic heuristic = {.cap_bytes = cap_bytes};
    try_heuristic(search, &heuristic);
    double means_s[SIM_N_COSTS] = {0};
    for (guint i = 0; i < search->n_tables; i++) {
        for (SimShardCost cost = 0; cost < SIM_N_COSTS; cost++)
            means_s[cost] +=
                search->chosen[i]->times_s[cost] * share_of_ranks(search, search->chosen[i]);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(penalties) * G_N_ELEMENTS(mean_multiples); i++) {
        heuristic.penalty = penalties[i / G_N_ELEMENTS(mean_multiples)];
        for (SimShardCost cost = 0; cost < SIM_N_COSTS; cost++)
            heuristic.free_s[cost] =
                mean_multiples[i % G_N_ELEMENTS(mean_multiples)] * means_s[cost];
        try_heuristic(search, &heuristic);
    }
}

GArray *sim_embedding_search(const SimEmbeddingGrid *grid, const SimTableOptions *tables,
                             guint n_tables, double budget_bytes, gboolean *fits)
{
    g_autofree const SimTableOption **chosen = g_new0(const SimTableOption *, n_tables);
    g_autofree Load *ranks = g_new(Load, grid->n_plan_ranks);
    Search search = {grid, tables, n_tables, budget_bytes, .chosen = chosen, .ranks = ranks};
    *fits = FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(budget_shares) && !*fits; i++) {
        try_penalties(&search, budget_shares[i] * budget_bytes);
        *fits = search.best_score.size_bytes <= budget_bytes;
    }
    return search.best;
}
