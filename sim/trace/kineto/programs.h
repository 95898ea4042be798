/* Turns the profiles of a job's ranks into the programs of a schedule, one for each profile. */
#pragma once

#include "core/schedule.h"
#include "trace/kineto/profile.h"

/* profile_groups.c: matches the ranks' collectives, sets the SimMatch of each message, and adds
 * slots and communicators to @schedule. It may shift a profile whose clock is off. Without
 * @matches_ranks, every collective runs alone. */
void sim_match_collectives(SimProfiles *set, SimSchedule *schedule, gboolean matches_ranks,
                           GPtrArray *notes);

/* profile_program.c: adds the operations, with what each waited for and the host's time between
 * launches. A collective without peers gets a slot for a group of one. With @retimes, those that
 * have a size lose their measured time. */
void sim_profile_fill_program(const SimProfile *profile, gboolean retimes, SimProgram *program);
