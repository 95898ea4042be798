#include "study/explain/explanation.h"

#include "core/error.h"
#include "core/units.h"
#include "engine/engine.h"
#include "study/explain/link_use.h"
#include "trace/perfetto/recorded.h"

static const double max_recorded_ops = 2e7; /* each takes up to 80 bytes */

static double count_ops(const SimSchedule *schedule, const SimTimeline *timeline, guint stride)
{
    double n_ops = 0;
    for (guint i = 0; i < timeline->n_lanes; i += stride)
        n_ops += (double)sim_schedule_program(schedule, timeline->lanes[i].rank)->length;
    return n_ops;
}

/* The ranks whose spans are recorded: one from every n-th class, as many as fit, or none. */
static GArray *choose_ranks(const SimSchedule *schedule, const SimTimeline *timeline)
{
    guint stride = 1;
    while (stride < timeline->n_lanes && count_ops(schedule, timeline, stride) > max_recorded_ops)
        stride *= 2;
    GArray *ranks = g_array_new(FALSE, FALSE, sizeof(guint));
    if (count_ops(schedule, timeline, stride) > max_recorded_ops)
        return ranks;
    for (guint i = 0; i < timeline->n_lanes; i += stride)
        g_array_append_val(ranks, timeline->lanes[i].rank);
    return ranks;
}

static void find_path(SimExplanation *explanation, const SimSchedule *schedule,
                      const SimPlatform *platform)
{
    explanation->path = sim_find_critical_path(schedule, platform, explanation->timeline);
    explanation->totals = sim_sum_path(explanation->path, explanation->timeline);
}

SimExplanation *sim_explain(SimExperiment *experiment, const SimTimeline *first_run,
                            gboolean no_fold, GError **error)
{
    const SimSchedule *schedule = experiment->schedule;
    SimPlatform *platform = experiment->platform;
    g_autoptr(SimExplanation) explanation = g_new0(SimExplanation, 1);
    g_autoptr(GArray) ranks = choose_ranks(schedule, first_run);
    SimRunOptions options = {.no_fold = no_fold, .records_spans = TRUE, .recorded_ranks = ranks};
    if ((explanation->worths = sim_find_worths(schedule, platform, error)) == NULL ||
        (explanation->links = sim_find_link_use(schedule, platform, error)) == NULL ||
        (explanation->timeline = sim_simulate(schedule, platform, &options, error)) == NULL)
        return NULL;
    if (ranks->len == first_run->n_lanes)
        find_path(explanation, schedule, platform);
    else
        sim_note(experiment->workload->notes,
                 "the critical path is left out: it needs all %s simulated operations in memory, "
                 "and the limit is %s; %s",
                 sim_format_count(count_ops(schedule, first_run, 1)).text,
                 sim_format_count(max_recorded_ops).text,
                 no_fold ? "leave out --no-fold" : "try a smaller global_batch");
    return g_steal_pointer(&explanation);
}

SimExplanation *sim_explain_measured(const SimSchedule *schedule, const char *path, GError **error)
{
    SimTimeline *timeline = sim_read_spans(schedule, path, error);
    if (timeline == NULL)
        return NULL;
    SimExplanation *explanation = g_new0(SimExplanation, 1);
    explanation->timeline = timeline;
    find_path(explanation, schedule, NULL);
    return explanation;
}

void sim_result_add_explanation(cJSON *result, const SimExplanation *explanation)
{
    cJSON_AddItemToObject(result, "critical_path",
                          explanation->totals != NULL ? cJSON_Duplicate(explanation->totals, TRUE)
                                                      : cJSON_CreateNull());
    if (explanation->worths == NULL)
        return;
    cJSON_AddItemToObject(result, "worth",
                          sim_list_worths(explanation->worths, explanation->timeline->step_s));
    cJSON_AddItemToObject(result, "links", cJSON_Duplicate(explanation->links, TRUE));
}

void sim_explanation_free(SimExplanation *explanation)
{
    g_clear_pointer(&explanation->timeline, sim_timeline_free);
    g_clear_pointer(&explanation->path, g_array_unref);
    cJSON_Delete(explanation->totals);
    g_clear_pointer(&explanation->worths, g_array_unref);
    cJSON_Delete(explanation->links);
    g_free(explanation);
}
