/* A schedule: the programs of a step, which rank runs which, and who talks to whom. */
#pragma once

#include "core/program.h"

typedef struct {
    guint rank, slot;
} SimMember;

/* A group, or a sender followed by its receiver. */
typedef struct {
    guint first_member, n_members;
} SimCommunicator;

typedef struct {
    guint n_ranks;
    GPtrArray *programs;    /* SimProgram */
    guint *program_of_rank; /* index in programs */
    GArray *communicators;  /* SimCommunicator */
    GArray *members;        /* SimMember; each slot of each rank appears once */
    GPtrArray *unit_names;  /* what a call's unit stands for, such as "layer 3" */
    SimDtype precision;
    const char *order_name; /* of the pipeline schedule, for people */
    double launch_s;        /* host time to issue one kernel, collective or transfer */
    double message_extra_s; /* what a collective or a transfer takes beyond that */
    gboolean takes_turns;   /* one process drives all ranks, which so never compete for the host */
} SimSchedule;

/* Every rank starts on program 0. */
SimSchedule *sim_schedule_new(guint n_ranks);
void sim_schedule_free(SimSchedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimSchedule, sim_schedule_free)

void sim_schedule_add_communicator(SimSchedule *schedule, const SimMember *members,
                                   guint n_members);

/* Adds a communicator of all ranks, each in @slot. */
void sim_schedule_add_world(SimSchedule *schedule, guint slot);

static inline const SimProgram *sim_schedule_program(const SimSchedule *schedule, guint rank)
{
    return schedule->programs->pdata[schedule->program_of_rank[rank]];
}

static inline const SimMember *sim_schedule_members(const SimSchedule *schedule, guint communicator,
                                                    guint *n_members)
{
    const SimCommunicator *entry =
        &g_array_index(schedule->communicators, SimCommunicator, communicator);
    *n_members = entry->n_members;
    return &g_array_index(schedule->members, SimMember, entry->first_member);
}

/* The members of the communicator in @slot of @rank. Takes time linear in the schedule. */
const SimMember *sim_schedule_peers(const SimSchedule *schedule, guint rank, guint slot,
                                    guint *n_members);

/* "" for a call that belongs to no unit. */
const char *sim_schedule_unit_name(const SimSchedule *schedule, gint unit);

/* check.c: proves that the members of every communicator post the same messages in the same order,
 * and that no cycle of waits spans ranks. The error names the operations at fault. */
gboolean sim_schedule_check(const SimSchedule *schedule, GError **error);
