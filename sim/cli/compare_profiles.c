#include "cli/compare_profiles.h"

#include <stdio.h>

#include "cli/differences.h"
#include "cli/report.h"
#include "core/units.h"
#include "study/compare/profile_summary.h"
#include "study/picture/trace_picture.h"
#include "trace/chakra/chakra.h"
#include "trace/kineto/kineto.h"

typedef struct {
    const char *path;
    SimProfiles *set;
    SimProfileSummary summary;
} Side;

/* Errors are of the first side against the second, which is the measured one if only one is. */
typedef struct {
    Side first, second;
    GPtrArray *notes;
    GArray *ranks; /* guint: those compared */
    const char *report_path;
} Answer;

static const struct {
    const char *label, *key;
    gsize offset;
} parts[] = {
    {"compute", "compute", offsetof(SimProfileSummary, compute_s)},
    {"exposed communication", "exposed_communication",
     offsetof(SimProfileSummary, exposed_communication_s)},
    {"exposed host copies", "exposed_copies", offsetof(SimProfileSummary, exposed_copies_s)},
    {"idle", "idle", offsetof(SimProfileSummary, idle_s)},
};

static double part_s(const Side *side, gsize index)
{
    return G_STRUCT_MEMBER(double, &side->summary, parts[index].offset);
}

static const char *collective_name(guint collective)
{
    return sim_collective_names[collective];
}

static void print_tallies(const char *title, const SimTally *first, const SimTally *second,
                          guint n_rows, const char *(*name_of)(guint))
{
    for (guint i = 0, n_printed = 0; i < n_rows; i++) {
        if (first[i].count + second[i].count == 0)
            continue;
        if (n_printed++ == 0)
            printf("\n%-60s%18s\n", title, "calls");
        g_autofree char *label = g_strconcat("  ", name_of(i), NULL);
        cli_print_difference(label, first[i].time_s, second[i].time_s, SIM_UNIT_SECONDS);
        printf("%9.0f%9.0f\n", first[i].count, second[i].count);
    }
}

static const char *source_of(const Side *side)
{
    return side->set->is_simulated ? "simulated" : "measured";
}

static void print_text(const Answer *answer)
{
    const SimProfileSummary *a = &answer->first.summary;
    const SimProfileSummary *b = &answer->second.summary;
    gboolean differ = answer->first.set->is_simulated != answer->second.set->is_simulated;
    printf("# %s\n# %s (%s) against %s (%s)\n\n", PACKAGE_STRING, answer->first.path,
           source_of(&answer->first), answer->second.path, source_of(&answer->second));
    printf("%-26s%12s%12s%10s\n", "", differ ? "simulated" : "first",
           differ ? "measured" : "second", differ ? "error" : "change");
    cli_print_difference("Step", a->step_s, b->step_s, SIM_UNIT_SECONDS);
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *label = g_strconcat("  ", parts[i].label, NULL);
        if (part_s(&answer->first, i) + part_s(&answer->second, i) == 0)
            continue;
        printf("\n");
        cli_print_difference(label, part_s(&answer->first, i), part_s(&answer->second, i),
                             SIM_UNIT_SECONDS);
    }
    printf("\n%-26s%11.1f%%%11.1f%%\n", "Communication overlapped", 100 * a->overlap,
           100 * b->overlap);
    print_tallies("By class of kernel", a->works, b->works, SIM_WORK_COMMUNICATION, sim_work_name);
    print_tallies("By collective, with the wait for peers", a->collectives, b->collectives,
                  SIM_N_COLLECTIVES, collective_name);
    printf("\nFor one step, as the mean over %u rank%s.\n", answer->ranks->len,
           answer->ranks->len > 1 ? "s" : "");
    if (answer->report_path != NULL)
        printf("Wrote %s; open it in a browser\n", answer->report_path);
    cli_print_notes(answer->notes);
}

static void add_tallies(cJSON *list, const SimTally *first, const SimTally *second, guint n_rows,
                        const char *(*name_of)(guint))
{
    for (guint i = 0; i < n_rows; i++) {
        if (first[i].count + second[i].count == 0)
            continue;
        cJSON *object = cli_append_object(list);
        cJSON_AddStringToObject(object, "kind", name_of(i));
        cJSON_AddNumberToObject(object, "first_count", first[i].count);
        cJSON_AddNumberToObject(object, "second_count", second[i].count);
        cli_add_difference(object, "s", first[i].time_s, second[i].time_s);
    }
}

static cJSON *describe(const Answer *answer)
{
    const SimProfileSummary *a = &answer->first.summary;
    const SimProfileSummary *b = &answer->second.summary;
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "first", answer->first.path);
    cJSON_AddStringToObject(root, "second", answer->second.path);
    cli_add_difference(cJSON_AddObjectToObject(root, "step"), "s", a->step_s, b->step_s);
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        cli_add_difference(cJSON_AddObjectToObject(root, parts[i].key), "s",
                           part_s(&answer->first, i), part_s(&answer->second, i));
    cJSON *overlap = cJSON_AddObjectToObject(root, "overlap");
    cJSON_AddNumberToObject(overlap, "first", a->overlap);
    cJSON_AddNumberToObject(overlap, "second", b->overlap);
    add_tallies(cJSON_AddArrayToObject(root, "kinds"), a->works, b->works, SIM_WORK_COMMUNICATION,
                sim_work_name);
    add_tallies(cJSON_AddArrayToObject(root, "collectives"), a->collectives, b->collectives,
                SIM_N_COLLECTIVES, collective_name);
    cJSON_AddNumberToObject(root, "ranks", answer->ranks->len);
    cli_add_notes(root, answer->notes);
    return root;
}

static gboolean is_shown(const SimProfiles *set, guint rank)
{
    if (set->shown_as->len > 0)
        return g_array_index(set->shown_as, gint, rank) >= 0;
    return sim_profiles_at(set, sim_profiles_stand_in(set, rank))->rank == (gint)rank;
}

static gboolean summarise(Answer *answer, GError **error)
{
    Side *sides[] = {&answer->first, &answer->second};
    if (sides[0]->set->n_ranks != sides[1]->set->n_ranks)
        return sim_refuse(error, "%s has %u ranks and %s has %u; compare two timelines of one job",
                          sides[0]->path, sides[0]->set->n_ranks, sides[1]->path,
                          sides[1]->set->n_ranks);
    GArray *ranks = answer->ranks;
    for (guint rank = 0; rank < sides[0]->set->n_ranks; rank++) {
        if (is_shown(sides[0]->set, rank) && is_shown(sides[1]->set, rank))
            g_array_append_val(ranks, rank);
    }
    if (ranks->len == 0)
        return sim_refuse(error,
                          "%s and %s show no rank in common; write the simulation with "
                          "--trace-ranks for the ranks that were profiled",
                          sides[0]->path, sides[1]->path);
    for (gsize i = 0; i < G_N_ELEMENTS(sides); i++) {
        sides[i]->summary = sim_summarise_profiles(sides[i]->set, ranks);
        guint n_steps = sim_profiles_at(sides[i]->set, 0)->n_steps;
        if (n_steps > 1)
            sim_note(answer->notes,
                     "%s: its figures are the means of %u steps of the profiler; choose one with "
                     "--step N",
                     sides[i]->path, n_steps);
    }
    sim_note(answer->notes, "real kernels are classed by their names; those that nothing gives "
                            "away count as pointwise");
    return TRUE;
}

gboolean cli_compares_profiles(const CliArguments *arguments)
{
    char **paths = arguments->sources.files;
    return (sim_is_trace(paths[0]) && sim_trace_format_of(paths[0]) != &sim_format_timeline) ||
           (sim_is_trace(paths[1]) && sim_trace_format_of(paths[1]) != &sim_format_timeline);
}

static SimProfiles *load(const char *path, gint64 step, GPtrArray *notes, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, (gpointer)path);
    g_autoptr(GPtrArray) files = sim_list_traces(paths, notes, error);
    if (files != NULL && sim_trace_format_of(files->pdata[0]) == &sim_format_chakra) {
        (void)sim_refuse(error,
                         "%s: a Chakra trace is a graph, with no timeline; make one with run "
                         "--trace OUT, and compare that",
                         path);
        return NULL;
    }
    return files != NULL ? sim_profiles_load(files, step, notes, error) : NULL;
}

static gboolean write_report(const Answer *answer, const cJSON *result, GError **error)
{
    const SimProfiles *sides[] = {answer->first.set, answer->second.set};
    const char *const *labels = cli_label_sides(sides[0]->is_simulated != sides[1]->is_simulated);
    return cli_write_comparison(answer->report_path, result,
                                sim_picture_profiles(sides, labels, answer->ranks), labels, error);
}

gboolean cli_compare_profiles(const CliArguments *arguments, const char *step,
                              const char *report_path, GError **error)
{
    gint64 number = -1;
    if (step != NULL && !cli_parse_count("--step", step, 0, G_MAXINT32, &number, error))
        return FALSE;
    char **paths = arguments->sources.files;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(SimProfiles) a = load(paths[0], number, notes, error);
    g_autoptr(SimProfiles) b = a != NULL ? load(paths[1], number, notes, error) : NULL;
    if (b == NULL)
        return FALSE;
    Side sides[] = {{paths[0], .set = a}, {paths[1], .set = b}};
    gboolean swaps = !a->is_simulated && b->is_simulated;
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(guint));
    Answer answer = {sides[swaps], sides[!swaps], .notes = notes, .ranks = ranks,
                     .report_path = report_path};
    if (!summarise(&answer, error))
        return FALSE;
    g_autoptr(cJSON) result = describe(&answer);
    if (report_path != NULL && !write_report(&answer, result, error))
        return FALSE;
    if (arguments->wants_json)
        cli_print_json(g_steal_pointer(&result));
    else
        print_text(&answer);
    return TRUE;
}
