#include "study/explain/path_totals.h"

const char *const sim_path_kind_names[] = {"kernels", "messages", "offload", "host"};

static guint hash_total(gconstpointer data)
{
    const SimPathTotal *total = data;
    return g_str_hash(total->name != NULL ? total->name : total->part) + total->rank;
}

static gboolean is_same_total(gconstpointer first, gconstpointer second)
{
    const SimPathTotal *a = first;
    const SimPathTotal *b = second;
    return a->kind == b->kind && a->rank == b->rank && g_str_equal(a->part, b->part) &&
           g_strcmp0(a->name, b->name) == 0;
}

static gint compare_totals(gconstpointer first, gconstpointer second)
{
    const SimPathTotal *a = first;
    const SimPathTotal *b = second;
    return (a->time_s < b->time_s) - (a->time_s > b->time_s);
}

/* Each gives the total that a step belongs to, with a NULL part if there is none. */
typedef SimPathTotal (*Grouping)(const SimPathStep *step, const SimTimeline *timeline);

static SimPathTotal by_part(const SimPathStep *step, const SimTimeline *timeline G_GNUC_UNUSED)
{
    if (step->axis != NULL)
        return (SimPathTotal){SIM_PATH_MESSAGES, .part = step->axis};
    if (step->op != NULL && step->op->kind == SIM_OP_KERNEL)
        return (SimPathTotal){SIM_PATH_KERNELS, .part = sim_phase_names[step->op->phase]};
    SimPathKind kind =
        step->op != NULL && step->op->kind == SIM_OP_OFFLOAD ? SIM_PATH_OFFLOAD : SIM_PATH_HOST;
    return (SimPathTotal){kind, .part = sim_path_kind_names[kind]};
}

static SimPathTotal by_operation(const SimPathStep *step, const SimTimeline *timeline)
{
    if (step->op == NULL)
        return (SimPathTotal){0};
    SimPathTotal total = by_part(step, timeline);
    total.name = step->op->name;
    return total;
}

static SimPathTotal by_rank(const SimPathStep *step, const SimTimeline *timeline)
{
    return (SimPathTotal){.part = "", .rank = timeline->lanes[step->lane].rank};
}

static GArray *sum(const GArray *path, const SimTimeline *timeline, Grouping grouping)
{
    GArray *totals = g_array_new(FALSE, FALSE, sizeof(SimPathTotal));
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(hash_total, is_same_total, g_free, NULL);
    for (guint i = 0; i < path->len; i++) {
        const SimPathStep *step = &g_array_index(path, SimPathStep, i);
        SimPathTotal key = grouping(step, timeline);
        if (key.part == NULL)
            continue;
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, &key));
        if (number == 0) {
            number = g_array_append_val(totals, key)->len;
            g_hash_table_insert(numbers, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(number));
        }
        SimPathTotal *total = &g_array_index(totals, SimPathTotal, number - 1);
        total->count++;
        total->time_s += step->span.end_s - step->span.start_s;
    }
    g_array_sort(totals, compare_totals);
    return totals;
}

/* A recorded trace has no phases, which leaves all its kernels in the first. */
static void drop_lone_phase(SimPathTotals *totals)
{
    GArray *lists[] = {totals->parts, totals->operations};
    for (guint i = 0; i < totals->parts->len; i++) {
        const SimPathTotal *part = &g_array_index(totals->parts, SimPathTotal, i);
        if (part->kind == SIM_PATH_KERNELS && part->part != sim_phase_names[SIM_PHASE_FORWARD])
            return;
    }
    for (guint list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint i = 0; i < lists[list]->len; i++) {
            SimPathTotal *total = &g_array_index(lists[list], SimPathTotal, i);
            if (total->kind == SIM_PATH_KERNELS)
                total->part = sim_path_kind_names[SIM_PATH_KERNELS];
        }
    }
}

SimPathTotals *sim_sum_path(const GArray *path, const SimTimeline *timeline)
{
    SimPathTotals *totals = g_new(SimPathTotals, 1);
    *totals = (SimPathTotals){
        path->len > 0 ? g_array_index(path, SimPathStep, path->len - 1).span.end_s : 0,
        sum(path, timeline, by_part), sum(path, timeline, by_operation),
        sum(path, timeline, by_rank)};
    drop_lone_phase(totals);
    return totals;
}

void sim_path_totals_free(SimPathTotals *totals)
{
    g_array_unref(totals->parts);
    g_array_unref(totals->operations);
    g_array_unref(totals->ranks);
    g_free(totals);
}
