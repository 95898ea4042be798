#include "replay/status.h"

char *sim_describe_status(const SimSchedule *schedule, guint rank, const SimRankStatus *status)
{
    SimRankStatus now = *status;
    GString *text = g_string_new("");
    g_string_printf(text, "while %.*s", (int)sizeof now.stage,
                    now.stage[0] != '\0' ? now.stage : "starting");
    if (now.position < 0 || now.stage[0] == '\0' || schedule == NULL)
        return g_string_free(text, FALSE);

    SimCursor at = {.program = sim_schedule_program(schedule, rank)};
    while (sim_cursor_next(&at) && at.n_visited <= (guint)now.position)
        continue;
    g_assert(at.op != NULL);
    g_string_append_printf(text, ", in operation \"%s\" (%s", at.op->name,
                           sim_phase_names[at.op->phase]);
    if (at.call->unit != SIM_NO_INDEX)
        g_string_append_printf(text, ", %s", sim_schedule_unit_name(schedule, at.call->unit));
    if (at.call->microbatch != SIM_NO_INDEX)
        g_string_append_printf(text, ", micro-batch %d", at.call->microbatch);
    g_autofree char *detail = sim_op_describe(at.program, at.op);
    g_string_append_printf(text, "%s%s)", *detail != '\0' ? ": " : "", detail);
    return g_string_free(text, FALSE);
}
