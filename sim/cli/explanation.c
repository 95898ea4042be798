#include "cli/explanation.h"

#include <stdio.h>
#include <string.h>

#include "cli/summary.h"

enum { N_PRINTED = 5, N_LISTED = 20, LINE_WIDTH = 100 };

static const SimPathTotal *total_at(const GArray *totals, guint index)
{
    return &g_array_index(totals, SimPathTotal, index);
}

static void print_path(const SimPathTotals *totals)
{
    printf("\nCritical path, %s\n", sim_format_seconds(totals->length_s).text);
    for (guint i = 0; i < totals->parts->len; i++) {
        const SimPathTotal *part = total_at(totals->parts, i);
        g_autofree char *label =
            g_strconcat(part->part, part->kind == SIM_PATH_MESSAGES ? " messages" : NULL, NULL);
        cli_print_bar(label, sim_format_seconds(part->time_s).text,
                      part->time_s / totals->length_s);
    }
    printf("\n%-30s%8s%10s\n", "Operations on it", "", "calls");
    for (guint i = 0; i < MIN(totals->operations->len, N_PRINTED); i++) {
        const SimPathTotal *op = total_at(totals->operations, i);
        printf("  %-18s%10s %6.1f%%%10s  %.48s\n", op->part, sim_format_seconds(op->time_s).text,
               100 * op->time_s / totals->length_s, sim_format_count(op->count).text, op->name);
    }
    if (totals->ranks->len > 1)
        printf("  It crosses %s ranks, and is longest on rank %u (%.1f%%).\n",
               sim_format_count(totals->ranks->len).text, total_at(totals->ranks, 0)->rank,
               100 * total_at(totals->ranks, 0)->time_s / totals->length_s);
}

static void print_worths(const GArray *worths, double step_s)
{
    if (worths->len > 0)
        printf("\n%-38s%10s%10s\n", "Simulated again with", "step", "saves");
    for (guint i = 0; i < worths->len; i++) {
        const SimWorth *worth = &g_array_index(worths, SimWorth, i);
        g_autofree char *change = sim_worth_describe(worth);
        double share = 1 - worth->step_s / step_s;
        printf("  %-36s%10s%9.1f%%\n", change, sim_format_seconds(worth->step_s).text,
               ABS(share) < 5e-4 ? 0 : 100 * share);
    }
}

static void print_links(const GArray *links, double step_s)
{
    if (links->len > 0)
        printf("\n%-26s%12s%10s%10s  %s\n", "Busiest link of each kind", "rate", "busy", "mean",
               "with");
    for (guint i = 0; i < MIN(links->len, N_PRINTED); i++) {
        const SimLinkUse *use = &g_array_index(links, SimLinkUse, i);
        printf("  %-24s%12s%9.1f%%%9.1f%% ", use->busiest,
               sim_format(use->bytes_per_s, SIM_UNIT_BYTES_PER_S).text, 100 * use->busy_s / step_s,
               100 * use->mean_s / step_s);
        for (guint a = 0; a < MIN(use->axes->len, N_PRINTED); a++) {
            const SimAxisTime *axis = &g_array_index(use->axes, SimAxisTime, a);
            printf("%s %s %.1f%%", a > 0 ? "," : "", axis->axis, 100 * axis->time_s / step_s);
        }
        printf("%s\n", use->axes->len > N_PRINTED ? ", ..." : "");
    }
}

void cli_print_explanation(const SimExplanation *explanation)
{
    if (explanation->totals != NULL && explanation->totals->length_s > 0)
        print_path(explanation->totals);
    if (explanation->worths != NULL)
        print_worths(explanation->worths, explanation->timeline->step_s);
    if (explanation->links != NULL)
        print_links(explanation->links, explanation->timeline->step_s);
}

static void add_totals(cJSON *list, const GArray *totals, guint n_most)
{
    for (guint i = 0; i < MIN(totals->len, n_most); i++) {
        const SimPathTotal *total = total_at(totals, i);
        cJSON *object = cli_append_object(list);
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
        cJSON *leg = cli_append_object(list);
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
    add_legs(cJSON_AddArrayToObject(path, "legs"), explanation);
    return path;
}

static void add_worths(cJSON *list, const GArray *worths, double step_s)
{
    for (guint i = 0; i < worths->len; i++) {
        const SimWorth *worth = &g_array_index(worths, SimWorth, i);
        g_autofree char *change = sim_worth_describe(worth);
        cJSON *object = cli_append_object(list);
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
        cJSON *object = cli_append_object(list);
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

void cli_add_explanation(cJSON *root, const SimExplanation *explanation)
{
    cJSON_AddItemToObject(root, "critical_path", describe_path(explanation));
    if (explanation->worths != NULL)
        add_worths(cJSON_AddArrayToObject(root, "worth"), explanation->worths,
                   explanation->timeline->step_s);
    if (explanation->links != NULL)
        add_links(cJSON_AddArrayToObject(root, "links"), explanation->links);
}

static void print_wrapped(const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    gsize column = (gsize)printf("  -");
    for (char **word = words; *word != NULL; word++) {
        if (column + 1 + strlen(*word) > LINE_WIDTH)
            column = (gsize)printf("\n   ") - 1;
        column += (gsize)printf(" %s", *word);
    }
    printf("\n");
}

void cli_print_findings(const GPtrArray *findings)
{
    printf("\nWhat matters most\n");
    for (guint i = 0; i < findings->len; i++)
        print_wrapped(findings->pdata[i]);
}

void cli_add_findings(cJSON *root, const GPtrArray *findings)
{
    cJSON_AddItemToObject(root, "findings", sim_json_list_texts(findings));
}
