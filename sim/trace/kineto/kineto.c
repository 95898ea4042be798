/* The reader of PyTorch's profiles and of our own timelines. */
#include <string.h>

#include "core/error.h"
#include "core/integers.h"
#include "core/units.h"
#include "trace/format.h"
#include "trace/kineto/programs.h"

static const gint64 max_activities = 1000000; /* an operation takes about 200 bytes */

static const char *const reasons[SIM_N_MATCHES] = {
    [SIM_MATCH_UNSIZED] =
        "have no recorded size; profile with record_shapes=True, or with PyTorch 2.2 or later",
    [SIM_MATCH_POINT_TO_POINT] = "are sends, receives or of a kind that is not modelled; their "
                                 "times include the wait for their peers",
    [SIM_MATCH_NO_GROUP] = "have a group whose members are not known",
    [SIM_MATCH_DISAGREES] = "do not pair off between the ranks' traces; give one rank's trace "
                            "alone, or choose a step with trace.step",
};

/* Our own files are left as they are, since their waits name single kernels. */
static void coarsen(const SimProfiles *set, GPtrArray *notes)
{
    gint64 n_activities = 0;
    for (guint i = 0; i < set->profiles->len; i++)
        n_activities += sim_profiles_at(set, i)->activities->len;
    guint run_length = (guint)sim_divide_up(n_activities, max_activities);
    if (run_length < 2 || sim_profiles_at(set, 0)->names_waits)
        return;
    for (guint i = 0; i < set->profiles->len; i++)
        sim_profile_coarsen(sim_profiles_at(set, i), run_length);
    sim_note(
        notes,
        "the trace has %s kernels, so up to %u in a row run as one, under the first one's name",
        sim_format_count((double)n_activities).text, run_length);
}

static SimSchedule *new_schedule(const SimProfiles *set)
{
    SimSchedule *schedule = sim_schedule_new(set->n_ranks);
    schedule->order_name = "as recorded";
    for (guint i = 0; i < set->profiles->len; i++) {
        g_autofree char *name =
            g_strdup_printf("the trace of rank %d", sim_profiles_at(set, i)->rank);
        g_ptr_array_add(schedule->programs, sim_program_new(name));
    }
    for (guint rank = 0; rank < set->n_ranks; rank++)
        schedule->program_of_rank[rank] = sim_profiles_stand_in(set, rank);
    for (guint i = 0; i < set->profiles->len; i++)
        schedule->program_of_rank[sim_profiles_at(set, i)->rank] = i;
    return schedule;
}

static void connect_unpaired_slots(SimSchedule *schedule)
{
    for (guint rank = 0; rank < schedule->n_ranks; rank++) {
        const SimProgram *program = sim_schedule_program(schedule, rank);
        for (guint slot = 0; slot < program->slots->len; slot++) {
            if (sim_program_slot(program, slot)->group_size == 1)
                sim_schedule_add_communicator(schedule, &(SimMember){rank, slot}, 1);
        }
    }
}

static SimSchedule *build(SimProfiles *set, const SimImportRequest *request, gboolean matches_ranks)
{
    SimSchedule *schedule = new_schedule(set);
    sim_match_collectives(set, schedule, matches_ranks, request->notes);
    for (guint i = 0; i < set->profiles->len; i++)
        sim_profile_fill_program(sim_profiles_at(set, i), request->has_platform,
                                 schedule->programs->pdata[i]);
    connect_unpaired_slots(schedule);
    return schedule;
}

static void note_missing_ranks(const SimProfiles *set, gboolean retimes, GPtrArray *notes)
{
    guint n_known = set->profiles->len;
    for (guint rank = 0; rank < set->shown_as->len; rank++) {
        gint shown = g_array_index(set->shown_as, gint, rank);
        n_known += shown >= 0 && shown != (gint)rank;
    }
    if (n_known < set->n_ranks)
        sim_note(notes,
                 "only %u of the %s ranks %s a trace; each of the others is taken to do what the "
                 "nearest one below it does, or else the first%s",
                 n_known, sim_format_count(set->n_ranks).text, n_known > 1 ? "have" : "has",
                 retimes ? ". Time that a re-timed collective spent waiting for them is dropped"
                         : "");
}

static void note_collectives(const SimProfiles *set, const SimImportRequest *request,
                             SimImport *import)
{
    const SimProfile *first = sim_profiles_at(set, 0);
    guint counts[SIM_N_MATCHES] = {0};
    guint n_all = 0;
    for (guint i = 0; i < first->activities->len; i++) {
        const SimActivity *activity = sim_profile_activity(first, i);
        if (activity->work == SIM_WORK_COMMUNICATION) {
            counts[sim_profile_message(first, activity)->match.kind]++;
            n_all++;
        }
    }
    import->n_retimed = request->has_platform ? counts[SIM_MATCH_SIZED] : 0;
    import->n_kept = n_all - import->n_retimed;
    import->ignores_platform = !request->has_platform;
    if (!request->has_platform)
        sim_note(request->notes, "every time is as recorded%s",
                 counts[SIM_MATCH_SIZED] > 0 ? "; with --platform, or --set of a platform key, "
                                               "collectives are timed on that network"
                                             : "");
    else
        sim_note(request->notes,
                 "kernels, copies and the host keep their recorded times, whatever the platform's "
                 "device%s",
                 n_all == 0 ? "; there are no collectives, so the platform has no effect" : "");
    if (set->shown_as->len > 0) {
        if (request->has_platform && n_all > 0)
            sim_warn(request->notes,
                     "a timeline from --trace has no groups, so no collective is "
                     "re-timed; run the workload itself, or its export from --kineto");
        return;
    }
    for (guint kind = SIM_MATCH_SIZED + 1; kind < SIM_N_MATCHES; kind++) {
        if (counts[kind] > 0)
            sim_note(request->notes,
                     "%s%u of the %u collectives of rank %d cannot be re-timed: they %s",
                     request->has_platform ? "warning: " : "", counts[kind], n_all, first->rank,
                     reasons[kind]);
    }
}

static gboolean read_profiles(const SimImportRequest *request, SimImport *import, GError **error)
{
    g_autoptr(SimProfiles) set =
        sim_profiles_load(request->paths, request->step, request->notes, error);
    if (set == NULL)
        return FALSE;
    if (set->is_ours && request->step >= 0)
        sim_note(request->notes,
                 "trace.step has no effect: a trace that shardsim wrote has one step");
    coarsen(set, request->notes);
    import->schedule = build(set, request, TRUE);
    if (!sim_schedule_check(import->schedule, NULL)) { /* then the matching was wrong */
        sim_schedule_free(import->schedule);
        import->schedule = build(set, request, FALSE);
        if (!sim_schedule_check(import->schedule, error))
            return FALSE;
    }
    import->includes_overlap = import->ignores_device = TRUE;
    import->span_s = sim_profiles_rebase(set);
    import->device = sim_profiles_at(set, 0)->device;
    import->n_steps = sim_profiles_at(set, 0)->n_steps;
    for (guint i = 0; i < set->profiles->len; i++)
        import->peak_bytes = MAX(import->peak_bytes, sim_profiles_at(set, i)->peak_bytes);
    note_missing_ranks(set, request->has_platform, request->notes);
    note_collectives(set, request, import);
    if (import->n_steps > 1)
        sim_note(request->notes,
                 "the trace has %u steps of the profiler, and every figure is for all of them; "
                 "choose one with --set trace.step=N",
                 import->n_steps);
    return TRUE;
}

/* Also in UTF-16, for the sake of the message that the reader then gives. */
static gboolean is_json_with(const char *head, gsize size_bytes, const char *key)
{
    static const char blanks[] = "\xef\xbb\xbf\xff\xfe \t\r\n";
    gsize start = 0;
    while (start < size_bytes && memchr(blanks, head[start], sizeof blanks) != NULL)
        start++;
    if (start == size_bytes || head[start] != '{')
        return FALSE;
    g_autoptr(GString) text = g_string_sized_new(size_bytes);
    for (gsize i = start; i < size_bytes; i++) {
        if (head[i] != '\0')
            g_string_append_c(text, head[i]);
    }
    return strstr(text->str, key) != NULL;
}

static gboolean is_timeline(const char *head, gsize size_bytes)
{
    return is_json_with(head, MIN(size_bytes, 1024), "\"shown_as\"");
}

/* The events come after the process groups, which can be long. */
static gboolean is_kineto(const char *head, gsize size_bytes)
{
    return is_json_with(head, size_bytes, "\"traceEvents\"") ||
           is_json_with(head, size_bytes, "\"deviceProperties\"") ||
           is_json_with(head, size_bytes, "\"distributedInfo\"");
}

const SimTraceFormat sim_format_kineto = {"PyTorch profiler trace", is_kineto, read_profiles};
const SimTraceFormat sim_format_timeline = {"shardsim timeline", is_timeline, read_profiles};
