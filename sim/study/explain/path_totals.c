/* Sums a critical path by part, by operation and by rank. */
#include "study/explain/critical_path.h"
#include "study/result/result.h"

enum { N_LISTED = 20 };

/* What the steps of a total have in common. What they need not share is NULL or 0. */
typedef struct {
    const char *kind;
    const char *part; /* the phase of kernels, the axis of messages, or if none the kind */
    const char *name; /* of the operation */
    guint rank;
    double count, time_s;
} Total;

typedef enum { BY_PART, BY_OPERATION, BY_RANK } Grouping;

static guint hash_total(gconstpointer data)
{
    const Total *total = data;
    const char *text = total->name != NULL ? total->name : total->part;
    return text != NULL ? g_str_hash(text) : total->rank;
}

static gboolean is_same_total(gconstpointer first, gconstpointer second)
{
    const Total *a = first;
    const Total *b = second;
    return g_strcmp0(a->kind, b->kind) == 0 && g_strcmp0(a->part, b->part) == 0 &&
           g_strcmp0(a->name, b->name) == 0 && a->rank == b->rank;
}

static gint compare_totals(gconstpointer first, gconstpointer second)
{
    const Total *a = *(const Total *const *)first;
    const Total *b = *(const Total *const *)second;
    return (a->time_s < b->time_s) - (a->time_s > b->time_s);
}

static gboolean is_kind(const SimPathStep *step, SimOpKind kind)
{
    return step->op != NULL && step->op->kind == kind;
}

/* A recorded trace has no phases, which leaves all its kernels in the first. */
static gboolean has_phases(const GArray *path)
{
    for (guint i = 0; i < path->len; i++) {
        const SimPathStep *step = &g_array_index(path, SimPathStep, i);
        if (is_kind(step, SIM_OP_KERNEL) && step->op->phase != SIM_PHASE_FORWARD)
            return TRUE;
    }
    return FALSE;
}

static Total part_of(const SimPathStep *step, gboolean names_phases)
{
    if (step->axis != NULL)
        return (Total){"messages", .part = step->axis};
    if (is_kind(step, SIM_OP_KERNEL))
        return (Total){"kernels",
                       .part = names_phases ? sim_phase_names[step->op->phase] : "kernels"};
    const char *kind = is_kind(step, SIM_OP_OFFLOAD) ? "offload" : "host";
    return (Total){kind, .part = kind};
}

/* A list of Total, the longest first. */
static GPtrArray *sum(const GArray *path, const SimTimeline *timeline, Grouping grouping)
{
    GPtrArray *totals = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) known = g_hash_table_new(hash_total, is_same_total);
    gboolean names_phases = has_phases(path);
    for (guint i = 0; i < path->len; i++) {
        const SimPathStep *step = &g_array_index(path, SimPathStep, i);
        if (grouping == BY_OPERATION && step->op == NULL)
            continue;
        Total key = grouping == BY_RANK ? (Total){.rank = timeline->lanes[step->lane].rank}
                                        : part_of(step, names_phases);
        key.name = grouping == BY_OPERATION ? step->op->name : NULL;
        Total *total = g_hash_table_lookup(known, &key);
        if (total == NULL) {
            g_ptr_array_add(totals, total = g_memdup2(&key, sizeof key));
            g_hash_table_add(known, total);
        }
        total->count++;
        total->time_s += step->span.end_s - step->span.start_s;
    }
    g_ptr_array_sort(totals, compare_totals);
    return totals;
}

static void add_totals(cJSON *list, const GPtrArray *totals, guint n_most)
{
    for (guint i = 0; i < MIN(totals->len, n_most); i++) {
        const Total *total = totals->pdata[i];
        cJSON *object = sim_append_object(list);
        if (total->kind != NULL) {
            cJSON_AddStringToObject(object, "kind", total->kind);
            cJSON_AddStringToObject(object, "part", total->part);
        } else {
            cJSON_AddNumberToObject(object, "rank", total->rank);
        }
        if (total->name != NULL) {
            cJSON_AddStringToObject(object, "name", total->name);
            cJSON_AddNumberToObject(object, "count", total->count);
        }
        cJSON_AddNumberToObject(object, "time_s", total->time_s);
    }
}

/* A leg is a stretch of the path on one rank. */
static void add_legs(cJSON *list, const GArray *path, const SimTimeline *timeline)
{
    const SimPathStep *steps = (const SimPathStep *)path->data;
    for (guint first = 0, end = 0; first < path->len; first = end) {
        while (end < path->len && steps[end].lane == steps[first].lane)
            end++;
        cJSON *leg = sim_append_object(list);
        cJSON_AddNumberToObject(leg, "rank", timeline->lanes[steps[first].lane].rank);
        cJSON_AddNumberToObject(leg, "start_s", steps[first].span.start_s);
        cJSON_AddNumberToObject(leg, "end_s", steps[end - 1].span.end_s);
    }
}

cJSON *sim_sum_path(const GArray *path, const SimTimeline *timeline)
{
    g_autoptr(GPtrArray) parts = sum(path, timeline, BY_PART);
    g_autoptr(GPtrArray) operations = sum(path, timeline, BY_OPERATION);
    g_autoptr(GPtrArray) ranks = sum(path, timeline, BY_RANK);
    cJSON *section = cJSON_CreateObject();
    cJSON_AddNumberToObject(
        section, "length_s",
        path->len > 0 ? g_array_index(path, SimPathStep, path->len - 1).span.end_s : 0);
    add_totals(cJSON_AddArrayToObject(section, "parts"), parts, parts->len);
    add_totals(cJSON_AddArrayToObject(section, "operations"), operations, N_LISTED);
    add_totals(cJSON_AddArrayToObject(section, "ranks"), ranks, N_LISTED);
    cJSON_AddNumberToObject(section, "rank_count", ranks->len);
    add_legs(cJSON_AddArrayToObject(section, "legs"), path, timeline);
    return section;
}
