/* The parent lays out the steps and the lanes, and forks. The child runs the actors and sends back
 * a SimActorsStop, and then each lane. */
#include "engine/actors/actors.h"

#include <math.h>

#include "core/error.h"
#include "core/interrupt.h"
#include "core/units.h"
#include "engine/actors/platform_file.h"
#include "engine/actors/state.h"

typedef struct {
    const SimSchedule *schedule;
    const SimSteps *steps;
    const SimLanes *lanes;
    const gboolean *is_free; /* by communicator */
    SimS4uSetup setup;
    gboolean awaits_latency;
} Job;

static void add_actors(SimActors *all, const Job *job)
{
    for (guint rank = 0; rank < all->n_actors; rank++) {
        const SimProgram *program = sim_schedule_program(job->schedule, rank);
        all->actors[rank] = (SimActor){all,
                                       rank,
                                       &job->lanes->states[rank],
                                       g_new0(SimActorStream, program->streams->len),
                                       program->slots->len,
                                       .endpoints = g_new0(SimActorEndpoint, program->slots->len)};
        all->n_ops += (double)program->length;
    }
}

static void add_group(const SimActors *all, const Job *job, guint communicator)
{
    SimActorGroup *group = g_new(SimActorGroup, 1);
    *group =
        (SimActorGroup){&job->steps->groups[communicator], .is_free = job->is_free[communicator]};
    const SimMember *members = sim_schedule_members(job->schedule, communicator, &group->n_members);
    group->members = g_new(SimActorEndpoint *, group->n_members);
    for (guint i = 0; i < group->n_members; i++) {
        group->members[i] = &all->actors[members[i].rank].endpoints[members[i].slot];
        *group->members[i] = (SimActorEndpoint){all->actors[members[i].rank].state, group,
                                                members[i].slot, .member = i};
    }
}

static void act(guint rank, gpointer all)
{
    sim_actor_run(&((SimActors *)all)->actors[rank]);
}

static void stop(guint rank, gpointer all)
{
    sim_actor_stop(&((SimActors *)all)->actors[rank]);
}

static gboolean receive_bytes(SimChild *child, gpointer data, gsize size_bytes)
{
    return sim_child_read(child, &(gsize){0}, sizeof(gsize)) &&
           sim_child_read(child, data, size_bytes);
}

static void send_lane(SimChild *parent, const SimLane *lane, const SimProgram *program)
{
    sim_child_send(parent, lane, sizeof *lane);
    sim_child_send(parent, lane->times.exposed_s, program->slots->len * sizeof(double));
    if (lane->spans == NULL)
        return;
    sim_child_send(parent, lane->spans, program->length * sizeof(SimSpan));
    sim_child_send(parent, lane->arrivals->data, lane->arrivals->len * sizeof(SimArrival));
}

/* The child's lane is a copy of the parent's, so its pointers hold here too. */
static gboolean receive_lane(SimChild *child, SimLane *lane, const SimProgram *program)
{
    return receive_bytes(child, lane, sizeof *lane) &&
           receive_bytes(child, lane->times.exposed_s, program->slots->len * sizeof(double)) &&
           (lane->spans == NULL ||
            (receive_bytes(child, lane->spans, program->length * sizeof(SimSpan)) &&
             sim_child_receive(child, lane->arrivals)));
}

/* In the child, which frees nothing. */
static void serve(SimChild *parent, gconstpointer data)
{
    const Job *job = data;
    guint n_ranks = job->schedule->n_ranks;
    SimActors all = {g_new(SimActor, n_ranks), n_ranks,
                     g_new0(SimS4uMailbox *, job->steps->edges->len), .parent = parent,
                     .awaits_latency = job->awaits_latency};
    add_actors(&all, job);
    for (guint communicator = 0; communicator < job->steps->n_groups; communicator++)
        add_group(&all, job, communicator);
    SimS4uSetup setup = job->setup;
    setup.data = &all;
    if (!sim_s4u_run(&setup))
        return;
    sim_child_send(parent, &(SimActorsStop){0}, sizeof(SimActorsStop));
    for (guint rank = 0; rank < n_ranks; rank++)
        send_lane(parent, job->lanes->states[rank].lane, sim_schedule_program(job->schedule, rank));
}

static gboolean report_stop(const SimSchedule *schedule, const SimActorsStop *stop, GError **error)
{
    SimCursor at = {.program = sim_schedule_program(schedule, stop->rank)};
    while (at.n_visited <= stop->position)
        sim_cursor_next(&at);
    const char *unit = sim_schedule_unit_name(schedule, at.call->unit);
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "the job stopped at %s: rank %u was in \"%s\" (%s%s%s, operation %u)",
                    sim_format_seconds(stop->time_s).text, stop->rank, at.op->name,
                    sim_phase_names[at.op->phase], *unit != '\0' ? ", " : "", unit, stop->position);
    if (stop->from != stop->to && MAX(stop->from, stop->to) < schedule->n_ranks &&
        *stop->resource != '\0')
        g_string_append_printf(text, " with rank %u",
                               stop->from != stop->rank ? stop->from : stop->to);
    g_autofree char *resource = g_utf8_make_valid(stop->resource, -1);
    if (*resource != '\0')
        g_string_append_printf(text, ", and the %s %s is down", stop->is_link ? "link" : "host",
                               resource);
    return sim_fail(error, "%s", text->str);
}

static void await_answer(SimChild *child, const SimPlatform *platform)
{
    while (!sim_child_is_ready(child) && !sim_is_interrupted()) {
        if (platform->show_progress != NULL)
            platform->show_progress(MIN(*sim_child_progress(child), 99), 100, "percent of the step",
                                    NULL);
    }
    if (platform->show_progress != NULL)
        platform->show_progress(100, 100, "", NULL);
}

/* A child that dies before any rank has moved has been given what SimGrid refuses. */
static gboolean report_death(SimChild *child, const SimPlatform *platform, GError **error)
{
    g_autofree char *words = sim_child_last_words(child);
    if (sim_is_interrupted() || *sim_child_progress(child) > 0)
        return sim_fail(error, "SimGrid stopped: %s", sim_is_interrupted() ? "interrupted" : words);
    return sim_refuse(
        error,
        "%s: SimGrid cannot run it (%s); check each --cfg, and the file's <config> and profiles",
        platform->name, words);
}

static gboolean run_child(const Job *job, const SimPlatform *platform, GError **error)
{
    g_autoptr(SimChild) child = sim_child_start(serve, job, error);
    if (child == NULL)
        return FALSE;
    await_answer(child, sim_platform_base(platform));
    SimActorsStop outcome = {0};
    if (!receive_bytes(child, &outcome, sizeof outcome))
        return report_death(child, platform, error);
    if (outcome.has_stopped)
        return report_stop(job->schedule, &outcome, error);
    for (guint rank = 0; rank < job->schedule->n_ranks; rank++) {
        if (!receive_lane(child, job->lanes->states[rank].lane,
                          sim_schedule_program(job->schedule, rank)))
            return report_death(child, platform, error);
    }
    g_auto(GStrv) lines = sim_child_read_log(child);
    for (char **line = lines; *line != NULL; line++)
        sim_note(platform->notes, "SimGrid: %s", *line);
    return TRUE;
}

SimTimeline *sim_run_actors(const SimSchedule *schedule, SimPlatform *platform,
                            const SimRunOptions *options, GError **error)
{
    g_autoptr(SimSteps) steps = sim_steps_new(schedule, platform, error);
    g_autoptr(SimLanes) lanes =
        steps != NULL ? sim_lanes_new(schedule, platform, NULL, options, error) : NULL;
    if (lanes == NULL)
        return NULL;
    g_autofree gboolean *is_free = g_new(gboolean, steps->n_groups);
    for (guint i = 0; i < steps->n_groups; i++) {
        const SimMember *first = sim_schedule_members(schedule, i, &(guint){0});
        is_free[i] = sim_slot_is_free(
            options, sim_program_slot(sim_schedule_program(schedule, first->rank), first->slot));
    }
    Job job = {schedule, steps, lanes, is_free,
               .setup = {.n_actors = schedule->n_ranks, act, stop}};
    g_autoptr(SimActorPlatform) described =
        sim_actor_platform_new(platform, steps->edges, &job.setup);
    job.awaits_latency = !described->charges_latency;
    return run_child(&job, platform, error) ? sim_lanes_finish(lanes) : NULL;
}
