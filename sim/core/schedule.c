#include "core/schedule.h"

SimSchedule *sim_schedule_new(guint n_ranks)
{
    SimSchedule *schedule = g_new0(SimSchedule, 1);
    schedule->n_ranks = n_ranks;
    schedule->programs = g_ptr_array_new_with_free_func((GDestroyNotify)sim_program_free);
    schedule->program_of_rank = g_new0(guint, n_ranks);
    schedule->communicators = g_array_new(FALSE, FALSE, sizeof(SimCommunicator));
    schedule->members = g_array_new(FALSE, FALSE, sizeof(SimMember));
    schedule->unit_names = g_ptr_array_new_with_free_func(g_free);
    return schedule;
}

void sim_schedule_free(SimSchedule *schedule)
{
    g_ptr_array_unref(schedule->unit_names);
    g_array_unref(schedule->members);
    g_array_unref(schedule->communicators);
    g_free(schedule->program_of_rank);
    g_ptr_array_unref(schedule->programs);
    g_free(schedule);
}

void sim_schedule_add_communicator(SimSchedule *schedule, const SimMember *members, guint n_members)
{
    SimCommunicator communicator = {schedule->members->len, n_members};
    g_array_append_val(schedule->communicators, communicator);
    g_array_append_vals(schedule->members, members, n_members);
}

void sim_schedule_add_world(SimSchedule *schedule, guint slot)
{
    g_autofree SimMember *members = g_new(SimMember, schedule->n_ranks);
    for (guint rank = 0; rank < schedule->n_ranks; rank++)
        members[rank] = (SimMember){rank, slot};
    sim_schedule_add_communicator(schedule, members, schedule->n_ranks);
}

const SimMember *sim_schedule_peers(const SimSchedule *schedule, guint rank, guint slot,
                                    guint *n_members)
{
    for (guint communicator = 0; communicator < schedule->communicators->len; communicator++) {
        const SimMember *members = sim_schedule_members(schedule, communicator, n_members);
        for (guint i = 0; i < *n_members; i++) {
            if (members[i].rank == rank && members[i].slot == slot)
                return members;
        }
    }
    g_assert_not_reached();
}

const char *sim_schedule_unit_name(const SimSchedule *schedule, gint unit)
{
    return unit >= 0 && (guint)unit < schedule->unit_names->len ? schedule->unit_names->pdata[unit]
                                                                : "";
}
