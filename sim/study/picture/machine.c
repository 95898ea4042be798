#include "study/picture/machine.h"

#include <stdlib.h>

#include "core/error.h"
#include "core/units.h"
#include "study/picture/groups.h"
#include "study/picture/places.h"
#include "study/picture/runs.h"
#include "study/picture/tiers.h"
#include "study/result/result.h"

/* Over the groups of a grouping. */
typedef struct {
    guint least, most;
} Range;

static int compare_pairs(gconstpointer a, gconstpointer b)
{
    return (*(const guint64 *)a > *(const guint64 *)b) -
           (*(const guint64 *)a < *(const guint64 *)b);
}

/* In how many parts a group has ranks. Without @part_of_rank, how many ranks it has. */
static Range count_parts(const SimGrouping *grouping, const guint *part_of_rank, guint n_ranks)
{
    g_autofree guint64 *pairs = g_new(guint64, n_ranks);
    for (guint rank = 0; rank < n_ranks; rank++)
        pairs[rank] = (guint64)grouping->group_of_rank[rank] << 32 |
                      (part_of_rank != NULL ? part_of_rank[rank] : rank);
    qsort(pairs, n_ranks, sizeof *pairs, compare_pairs);
    g_autofree guint *counts = g_new0(guint, grouping->n_groups + 1);
    for (guint i = 0; i < n_ranks; i++)
        counts[pairs[i] >> 32] += i == 0 || pairs[i] != pairs[i - 1];
    Range range = {G_MAXUINT, 0};
    for (guint group = 1; group <= grouping->n_groups; group++)
        range = (Range){MIN(range.least, counts[group]), MAX(range.most, counts[group])};
    return range;
}

/* "8 nodes", or "1 to 2 nodes". */
static void append_range(GString *text, Range range, const char *noun)
{
    if (range.least < range.most)
        g_string_append_printf(text, "%s to ", sim_format_count(range.least).text);
    g_string_append_printf(text, "%s %s%s", sim_format_count(range.most).text, noun,
                           sim_plural(range.most));
}

/* Adds "spans", and to @text the same up to the lowest level that holds each group whole. */
static void add_spans(cJSON *axis, GString *text, const SimGrouping *grouping, const GArray *levels,
                      guint n_ranks)
{
    cJSON *spans = cJSON_AddObjectToObject(axis, "spans");
    const SimLevel *level = (const SimLevel *)levels->data;
    g_autofree Range *ranges = g_new(Range, levels->len + 1);
    guint n_split = 0;
    for (guint i = 0; i < levels->len; i++) {
        ranges[i] = count_parts(grouping, level[i].part_of_rank, n_ranks);
        cJSON_AddNumberToObject(spans, level[i].name, ranges[i].most);
        n_split = ranges[i].most > 1 ? i + 1 : n_split;
    }
    if (levels->len > 0)
        g_string_append(text, grouping->n_groups > 1 ? ", each" : ",");
    for (guint i = 0; i < n_split; i++) {
        g_string_append(text, i == 0 ? " across " : sim_list_separator(i, n_split));
        append_range(text, ranges[i], level[i].name);
    }
    if (n_split < levels->len)
        g_string_append_printf(text, " within one %s", level[n_split].name);
}

static void describe_grouping(cJSON *axis, const SimGrouping *grouping, const GArray *levels,
                              const cJSON *uses, guint n_ranks)
{
    cJSON_AddStringToObject(axis, "axis", grouping->axis);
    cJSON_AddBoolToObject(axis, "is_chain", grouping->is_chain);
    cJSON_AddNumberToObject(axis, "count", grouping->n_groups);
    cJSON_AddNumberToObject(axis, "size", grouping->size);
    cJSON_AddItemToObject(axis, "group", sim_list_runs(grouping->group_of_rank, n_ranks));

    g_autoptr(GString) text = g_string_new("");
    append_range(text, (Range){grouping->n_groups, grouping->n_groups},
                 grouping->is_chain ? "chain" : "group");
    g_string_append(text, " of ");
    append_range(text, count_parts(grouping, NULL, n_ranks), "rank");
    add_spans(axis, text, grouping, levels, n_ranks);
    g_string_append_c(text, '.');
    sim_add_text_if_known(axis, "highest_tier", sim_describe_crossing(text, uses, grouping->kinds));
    cJSON_AddStringToObject(axis, "about", text->str);
}

static void add_axes(cJSON *machine, const SimSchedule *schedule, const GArray *levels,
                     const cJSON *uses, const SimKindSet *kinds)
{
    guint n_left_out = 0;
    g_autoptr(GPtrArray) groupings = sim_find_groupings(schedule, kinds, &n_left_out);
    cJSON *axes = cJSON_AddArrayToObject(machine, "axes");
    for (guint i = 0; i < groupings->len; i++)
        describe_grouping(sim_append_object(axes), groupings->pdata[i], levels, uses,
                          schedule->n_ranks);
    cJSON_AddNumberToObject(machine, "groups_left_out", n_left_out);
}

/* A trace that runs as recorded says who talks to whom, but not where. */
static void add_groups_alone(cJSON *machine, const SimSchedule *schedule)
{
    g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(SimLevel));
    g_autofree SimKindSet *kinds = g_new0(SimKindSet, schedule->communicators->len + 1);
    cJSON_AddArrayToObject(machine, "levels");
    add_axes(machine, schedule, levels, cJSON_AddArrayToObject(machine, "tiers"), kinds);
}

gboolean sim_result_add_machine(cJSON *result, const SimExperiment *experiment, GError **error)
{
    const SimSchedule *schedule = experiment->schedule;
    SimPlatform *platform = experiment->platform;
    cJSON *machine = cJSON_AddObjectToObject(result, "machine");
    if (sim_experiment_ignores_platform(experiment)) {
        add_groups_alone(machine, schedule);
        return TRUE;
    }
    g_autofree SimKindSet *kinds = NULL;
    g_autoptr(cJSON) uses = sim_find_use_of_all_links(schedule, platform, &kinds, error);
    if (uses == NULL)
        return FALSE;
    g_autoptr(GArray) levels = sim_find_levels(platform, schedule->n_ranks);
    sim_add_places(machine, platform, levels, schedule->n_ranks);
    cJSON_AddItemToObject(machine, "tiers", sim_list_tiers(uses, platform));
    add_axes(machine, schedule, levels, uses, kinds);
    return TRUE;
}
