#include "study/result/explanation.h"

enum { N_LISTED = 20 };

static const SimPathTotal *total_at(const GArray *totals, guint index)
{
    return &g_array_index(totals, SimPathTotal, index);
}

static void add_totals(cJSON *list, const GArray *totals, guint n_most)
{
    for (guint i = 0; i < MIN(totals->len, n_most); i++) {
        const SimPathTotal *total = total_at(totals, i);
        cJSON *object = sim_append_object(list);
        cJSON_AddStringToObject(object, "kind", sim_path_kind_names[total->kind]);
        cJSON_AddStringToObject(object, "part", total->part);
        if (total->name != NULL) {
            cJSON_AddStringToObject(object, "name", total->name);
            cJSON_AddNumberToObject(object, "count", total->count);
        }
        cJSON_AddNumberToObject(object, "time_s", total->time_s);
    }
}

static void add_legs(cJSON *list, const SimExplanation *explanation)
{
    const SimPathStep *steps = (const SimPathStep *)explanation->path->data;
    for (guint first = 0, end = 0; first < explanation->path->len; first = end) {
        while (end < explanation->path->len && steps[end].lane == steps[first].lane)
            end++;
        cJSON *leg = sim_append_object(list);
        cJSON_AddNumberToObject(leg, "rank", explanation->timeline->lanes[steps[first].lane].rank);
        cJSON_AddNumberToObject(leg, "start_s", steps[first].span.start_s);
        cJSON_AddNumberToObject(leg, "end_s", steps[end - 1].span.end_s);
    }
}

static cJSON *describe_path(const SimExplanation *explanation)
{
    const SimPathTotals *totals = explanation->totals;
    if (totals == NULL)
        return cJSON_CreateNull();
    cJSON *path = cJSON_CreateObject();
    cJSON_AddNumberToObject(path, "length_s", totals->length_s);
    add_totals(cJSON_AddArrayToObject(path, "parts"), totals->parts, G_MAXUINT);
    add_totals(cJSON_AddArrayToObject(path, "operations"), totals->operations, N_LISTED);
    cJSON_AddNumberToObject(path, "ranks", totals->ranks->len);
    if (totals->ranks->len > 0) {
        cJSON_AddNumberToObject(path, "longest_rank", total_at(totals->ranks, 0)->rank);
        cJSON_AddNumberToObject(path, "longest_rank_s", total_at(totals->ranks, 0)->time_s);
    }
    add_legs(cJSON_AddArrayToObject(path, "legs"), explanation);
    return path;
}

static void add_worths(cJSON *list, const GArray *worths, double step_s)
{
    for (guint i = 0; i < worths->len; i++) {
        const SimWorth *worth = &g_array_index(worths, SimWorth, i);
        g_autofree char *change = sim_worth_describe(worth);
        cJSON *object = sim_append_object(list);
        cJSON_AddStringToObject(object, "free", sim_freed_names[worth->freed]);
        if (worth->axis != NULL)
            cJSON_AddStringToObject(object, "axis", worth->axis);
        cJSON_AddStringToObject(object, "with", change);
        cJSON_AddNumberToObject(object, "step_s", worth->step_s);
        cJSON_AddNumberToObject(object, "saved_s", step_s - worth->step_s);
    }
}

static void add_links(cJSON *list, const GArray *links)
{
    for (guint i = 0; i < MIN(links->len, N_LISTED); i++) {
        const SimLinkUse *use = &g_array_index(links, SimLinkUse, i);
        cJSON *object = sim_append_object(list);
        cJSON_AddStringToObject(object, "kind", use->kind);
        cJSON_AddNumberToObject(object, "count", use->n_links);
        cJSON_AddNumberToObject(object, "mean_busy_s", use->mean_s);
        cJSON_AddStringToObject(object, "busiest", use->busiest);
        cJSON_AddNumberToObject(object, "bytes_per_s", use->bytes_per_s);
        cJSON_AddNumberToObject(object, "busy_s", use->busy_s);
        cJSON *axes = cJSON_AddObjectToObject(object, "by_axis_s");
        for (guint a = 0; a < use->axes->len; a++) {
            const SimAxisTime *axis = &g_array_index(use->axes, SimAxisTime, a);
            cJSON_AddNumberToObject(axes, axis->axis, axis->time_s);
        }
    }
}

void sim_result_add_explanation(cJSON *result, const SimExplanation *explanation)
{
    cJSON_AddItemToObject(result, "critical_path", describe_path(explanation));
    if (explanation->worths != NULL)
        add_worths(cJSON_AddArrayToObject(result, "worth"), explanation->worths,
                   explanation->timeline->step_s);
    if (explanation->links != NULL)
        add_links(cJSON_AddArrayToObject(result, "links"), explanation->links);
}
