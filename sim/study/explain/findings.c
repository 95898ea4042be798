#include "study/explain/findings.h"

#include "core/sorting.h"
#include "core/units.h"
#include "study/explain/worth.h"

enum { MAX_FINDINGS = 2 };

static const double least_share = 0.03; /* of the step; anything smaller is no finding */
static const double memory_weight = 3;  /* above that of any share of the step */

typedef struct {
    double weight; /* the share of the step that it concerns, or more to put it first */
    char *text;
} Finding;

typedef struct {
    const SimExperiment *experiment;
    double step_s;
    double straggler_share; /* by which the busiest rank's kernels outlast the mean rank's */
    GArray *list;           /* Finding */
} Findings;

/* Advice is a sentence, or NULL. It names settings that bear on the loss, and promises no gain:
 * none has been simulated. Its keys are those of a transformer under `parallel`. */
static gboolean takes_advice(const SimExperiment *experiment)
{
    return sim_trains_layers(experiment->workload) && !experiment->workload->parallel.mesh.is_given;
}

static gboolean leaves_domain(const SimExperiment *experiment, const char *axis)
{
    const SimSchedule *schedule = experiment->schedule;
    const SimPlace *places = experiment->platform->places;
    for (guint communicator = 0; communicator < schedule->communicators->len; communicator++) {
        guint n_members = 0;
        const SimMember *members = sim_schedule_members(schedule, communicator, &n_members);
        const SimProgram *program = sim_schedule_program(schedule, members->rank);
        if (!g_str_equal(sim_program_slot(program, members->slot)->axis, axis))
            continue;
        for (guint i = 1; i < n_members; i++) {
            if (places[members[i].rank].domain != places[members->rank].domain)
                return TRUE;
        }
    }
    return FALSE;
}

static SimAxisRole find_role(const SimSchedule *schedule, const char *axis)
{
    for (guint i = 0; i < schedule->programs->len; i++) {
        const SimProgram *program = schedule->programs->pdata[i];
        for (guint slot = 0; slot < program->slots->len; slot++) {
            if (g_str_equal(sim_program_slot(program, slot)->axis, axis))
                return sim_program_slot(program, slot)->axis_role;
        }
    }
    return SIM_AXIS_OTHER;
}

static const char *advise_on_axis(const SimExperiment *experiment, const char *axis)
{
    const SimWorkload *workload = experiment->workload;
    SimAxisRole role = find_role(experiment->schedule, axis);
    if (role == SIM_AXIS_TENSOR && leaves_domain(experiment, axis))
        return "Its groups cross the network between nodes; try a lower parallel.tp.";
    if (role == SIM_AXIS_EXPERT && leaves_domain(experiment, axis))
        return sim_deduplicates(workload->runtime.moe.dispatcher) ||
                       experiment->platform->places->is_on_torus
                   ? "Its groups cross the network between nodes; try a lower parallel.ep."
                   : "Its groups cross the network between nodes; try a lower parallel.ep, or "
                     "moe.dispatcher=deepep, which sends less there.";
    if (role == SIM_AXIS_TENSOR)
        return workload->runtime.overlap.tp ? "Try a lower parallel.tp."
                                            : "Try overlap.tp=true, or a lower parallel.tp.";
    if (role == SIM_AXIS_PIPELINE && !workload->runtime.overlap.pp)
        return "Try overlap.pp=true.";
    if (role == SIM_AXIS_DATA && workload->parallel.zero == 3)
        return "Weights are gathered for every micro-batch; try a larger micro_batch.";
    if (role == SIM_AXIS_DATA)
        return workload->runtime.overlap.dp ? "Try a larger global_batch." : "Try overlap.dp=true.";
    return NULL;
}

/* Only Megatron turns them on with a flag. */
static gboolean may_take_graphs(const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    return workload->runtime.cuda_graphs == 0 &&
           g_ascii_strcasecmp(workload->framework, "megatron") == 0 &&
           !experiment->platform->places->is_on_torus;
}

static const char *advise_on_time(const SimExperiment *experiment, const SimWorth *resource)
{
    if (resource->freed == SIM_FREE_BUBBLE && experiment->schedule->takes_turns)
        return "One process drives the GPUs, one after another.";
    if (!takes_advice(experiment))
        return NULL;
    if (resource->freed == SIM_FREE_AXIS)
        return advise_on_axis(experiment, resource->axis);
    if (resource->freed == SIM_FREE_BUBBLE)
        return "Try more micro-batches, a lower parallel.pp or another parallel.schedule.";
    if (resource->freed == SIM_FREE_LAUNCH)
        return may_take_graphs(experiment)
                   ? "Try cuda_graphs, or a larger micro_batch, for fewer launches."
                   : "Try a larger micro_batch, for fewer and longer kernels.";
    return NULL;
}

static const char *advise_on_kernels(const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    return takes_advice(experiment) && workload->runtime.recompute.mode == SIM_RECOMPUTE_FULL
               ? "Some of them are recomputation; if memory allows, try less recompute."
               : NULL;
}

/* @advice may be NULL. */
G_GNUC_PRINTF(4, 5)
static void add(Findings *findings, double weight, const char *advice, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *fact = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (weight >= least_share)
        g_array_append_vals(findings->list, &(Finding){weight, g_strjoin(" ", fact, advice, NULL)},
                            1);
}

static void add_memory(Findings *findings, const SimFootprint *footprint)
{
    const SimStageFootprint *stage = footprint->fullest;
    const char *who = footprint->n_stages > 1 ? stage->name : "a rank";
    if (sim_footprint_overfills_device(stage) && sim_footprint_peaks_at_startup(stage))
        add(findings, memory_weight, NULL,
            "The job does not start: a device builds all %s of its weights before they are "
            "sharded. %s.",
            sim_format_bytes(stage->startup_bytes).text,
            sim_advise_on_startup(findings->experiment->workload));
    else if (sim_footprint_overfills_device(stage))
        add(findings, memory_weight, NULL,
            "The job does not fit: %s needs %s more than its device has.", who,
            sim_format_bytes(sim_footprint_excess_bytes(stage)).text);
    else if (sim_footprint_overfills_host(footprint))
        add(findings, memory_weight, NULL,
            "The job does not fit: offload needs %s more than a host has.",
            sim_format_bytes(footprint->host_bytes - footprint->host_capacity_bytes).text);
    else if (stage->is_tight)
        add(findings, memory_weight, NULL,
            "The job barely fits: tensors leave %s free on %s, which fragmentation can use up.",
            sim_format_bytes(stage->reserved_bytes - stage->peak.peak_bytes).text, who);
}

/* The other ranks wait for a straggler. Its finding has twice the weight, so that it comes before
 * any wait of which it explains half or more. */
static void add_straggler(Findings *findings, const SimTimeline *timeline, double mean_s)
{
    const SimSchedule *schedule = findings->experiment->schedule;
    const SimLane *busiest = timeline->lanes;
    for (const SimLane *lane = timeline->lanes; lane < timeline->lanes + timeline->n_lanes; lane++)
        busiest = lane->times.compute_s > busiest->times.compute_s ? lane : busiest;
    double share = (busiest->times.compute_s - mean_s) / findings->step_s;
    if (schedule->takes_turns || share < least_share)
        return;
    findings->straggler_share = share;
    const char *name = sim_schedule_program(schedule, busiest->rank)->name;
    g_autofree char *remark = schedule->programs->len > 1 && !g_str_has_prefix(name, "rank")
                                  ? g_strdup_printf(" (%s)", name)
                                  : g_strdup("");
    add(findings, 2 * share, NULL,
        "Work is uneven: rank %u%s runs kernels for %s, and the mean rank for %s.", busiest->rank,
        remark, sim_format_seconds(busiest->times.compute_s).text, sim_format_seconds(mean_s).text);
}

static void add_wait(Findings *findings, SimWorth resource, double time_s, const char *awaited)
{
    double share = time_s / findings->step_s;
    gboolean may_be_straggler =
        resource.freed == SIM_FREE_AXIS && 2 * findings->straggler_share >= share;
    /* Under a device map, GPUs idle by design, so this wait ranks last. */
    gboolean is_by_design =
        resource.freed == SIM_FREE_BUBBLE && findings->experiment->schedule->takes_turns;
    if (share >= least_share)
        add(findings, is_by_design ? least_share : share,
            may_be_straggler ? "Some of that may be a wait for slower ranks."
                             : advise_on_time(findings->experiment, &resource),
            "The mean rank spends %.1f%% of the step (%s) waiting %s.", 100 * share,
            sim_format_seconds(time_s).text, awaited);
}

static void add_bubble(Findings *findings, const SimBreakdown *breakdown)
{
    add_wait(findings, (SimWorth){.freed = SIM_FREE_BUBBLE}, breakdown->bubble_s,
             findings->experiment->schedule->takes_turns ? "for its turn"
                                                         : "in the pipeline bubble");
}

static void add_waits(Findings *findings, const SimBreakdown *breakdown)
{
    for (const cJSON *axis = breakdown->exposed->child; axis != NULL; axis = axis->next) {
        g_autofree char *awaited = g_strdup_printf("on %s communication", axis->string);
        if (g_str_equal(axis->string, "offload"))
            add_wait(findings, (SimWorth){.freed = SIM_FREE_OFFLOAD}, axis->valuedouble,
                     "for offload to and from the host");
        else
            add_wait(findings, (SimWorth){SIM_FREE_AXIS, .axis = axis->string}, axis->valuedouble,
                     awaited);
    }
    add_bubble(findings, breakdown);
    add_wait(findings, (SimWorth){.freed = SIM_FREE_LAUNCH}, breakdown->host_s,
             "for the host to issue work");
}

static void add_worth(Findings *findings, const SimWorth *worth)
{
    double share = 1 - worth->step_s / findings->step_s;
    g_autofree char *change = sim_worth_describe(worth);
    add(findings, share, advise_on_time(findings->experiment, worth),
        "With %s the step would take %s, %.1f%% less.", change,
        sim_format_seconds(worth->step_s).text, 100 * share);
}

/* Freeing all communication points to no setting, so it is a finding only if there is no other. */
static void add_worths(Findings *findings, const GArray *worths)
{
    const SimWorth *list = (const SimWorth *)worths->data;
    guint n_before = findings->list->len;
    for (guint i = 0; i < worths->len; i++) {
        if (list[i].freed != SIM_FREE_MESSAGES)
            add_worth(findings, &list[i]);
    }
    if (findings->list->len == n_before && worths->len > 0)
        add_worth(findings, list);
}

static void clear_finding(gpointer finding)
{
    g_free(((Finding *)finding)->text);
}

GPtrArray *sim_list_findings(const SimExperiment *experiment, const SimTimeline *timeline,
                             const SimBreakdown *breakdown, const SimFootprint *footprint,
                             const GArray *worths)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Finding));
    g_array_set_clear_func(list, clear_finding);
    Findings findings = {experiment, breakdown->step_s, .list = list};
    add_straggler(&findings, timeline, breakdown->compute_s);
    if (worths != NULL)
        add_worths(&findings, worths);
    else
        add_waits(&findings, breakdown);
    if (worths != NULL && experiment->schedule->takes_turns)
        add_bubble(&findings, breakdown);
    if (list->len == 0)
        add(&findings, 1, advise_on_kernels(experiment),
            "Kernels run for %.1f%% of the step, and %s %.0f%% of it.",
            100 * breakdown->compute_s / breakdown->step_s,
            worths != NULL ? "no one resource is worth" : "no kind of wait takes",
            100 * least_share);
    add_memory(&findings, footprint);

    sim_sort_by_field_descending(list, offsetof(Finding, weight));
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < MIN(list->len, MAX_FINDINGS); i++)
        g_ptr_array_add(texts, g_steal_pointer(&g_array_index(list, Finding, i).text));
    return texts;
}
