/* The result of a search as text, and its winner as files. */
#include "report/text/figures.h"

static const cJSON *value_of(const cJSON *layout, const cJSON *choice)
{
    return sim_json_member(sim_json_member(layout, "values"), choice->string);
}

/* A cp of 1 is so usual that it needs no column. */
static gboolean has_column(const cJSON *choice, const cJSON *first, const cJSON *end)
{
    for (const cJSON *layout = first; layout != end; layout = layout->next) {
        const cJSON *value = value_of(layout, choice);
        if (value != NULL &&
            !(g_str_equal(choice->string, "parallel.cp") && value->valuedouble == 1))
            return TRUE;
    }
    return FALSE;
}

/* Recomputed modules are joined by pluses. */
static void print_choice(GString *out, const cJSON *value)
{
    sim_fill(out, value,
             sim_json_member(value, "modules") != NULL && value->child->next == NULL ? "{modules:+}"
                                                                                     : "{}");
}

/* The @layout's value for each choice that has a column, or without a @layout their headings. */
static void print_choices(GString *out, const GPtrArray *choices, const cJSON *layout)
{
    for (guint i = 0; i < choices->len; i++)
        print_choice(g_string_append(out, i > 0 ? "\v" : ""),
                     layout != NULL ? value_of(layout, choices->pdata[i]) : choices->pdata[i]);
}

/* A table of the layouts from @first up to @end. */
static void print_layouts(GString *out, const cJSON *search, const cJSON *first, const cJSON *end)
{
    g_autoptr(GPtrArray) choices = g_ptr_array_new();
    for (const cJSON *choice = sim_first_at(search, "choices"); choice; choice = choice->next) {
        if (has_column(choice, first, end))
            g_ptr_array_add(choices, (gpointer)choice);
    }
    print_choices(out, choices, NULL);
    sim_print_figure_headings(out, first);
    for (const cJSON *layout = first; layout != end; layout = layout->next) {
        g_autoptr(cJSON) figures = sim_take_figures(layout);
        print_choices(g_string_append_c(out, '\n'), choices, layout);
        sim_print_figures(out, figures, sim_number_at(first, "step_s"));
    }
    sim_print(out, "\n");
}

static void print_differences(GString *out, const cJSON *winner, const cJSON *given)
{
    if (winner->next != NULL || given != NULL)
        sim_print(out, "\nAgainst the first\n");
    guint row = 2;
    for (const cJSON *layout = winner->next; layout != NULL; layout = layout->next)
        sim_print(out, "  row %-9u %s\n", row++, sim_text_at(layout, "difference"));
    if (given == NULL)
        return;
    double change = sim_number_at(given, "step_s") / sim_number_at(winner, "step_s") - 1;
    sim_print(out, "  as given      %s; a step takes %s (%s)%s\n", sim_text_at(given, "difference"),
              sim_format_seconds(sim_number_at(given, "step_s")).text,
              sim_format_as("change", change).text,
              cJSON_IsFalse(sim_json_member(given, "fits")) ? ", and does not fit"
              : sim_is_true_at(given, "memory.is_tight")    ? ", and is tight"
                                                            : "");
}

/* JSON with a member on each line. */
static void print_members(GString *out, const cJSON *object)
{
    sim_print(out, "{\n");
    for (const cJSON *member = object->child; member != NULL; member = member->next) {
        g_autofree char *value = sim_json_print(member);
        g_autofree char *name = sim_json_print_text(member->string);
        sim_print(out, "  %s: %s%s\n", name, value, member->next != NULL ? "," : "");
    }
    sim_print(out, "}\n");
}

void sim_print_winner(GString *out, const cJSON *search)
{
    g_autoptr(cJSON) workload =
        cJSON_Duplicate(sim_json_member(sim_first_at(search, "results"), "workload"), TRUE);
    cJSON_AddNumberToObject(workload, "format", 1);
    print_members(out, workload);
}

void sim_print_export(GString *out, const cJSON *search)
{
    g_string_append(out, sim_text_at(search, "megatron_flags"));
    if (sim_json_member(search, "deepspeed_config") != NULL)
        print_members(out, sim_json_member(search, "deepspeed_config"));
}

static gboolean has_tight(const cJSON *layout)
{
    while (layout != NULL && !sim_is_true_at(layout, "memory.is_tight"))
        layout = layout->next;
    return layout != NULL;
}

static void print_best(GString *out, const cJSON *search, const cJSON *winner)
{
    const cJSON *frontier = sim_first_at(search, "frontier");
    sim_print(out, "The fastest that fit, one for each division of the devices\n");
    print_layouts(out, search, winner, NULL);
    if (has_tight(winner) || has_tight(frontier))
        sim_print(out,
                  "A tight layout may run out of memory, so it ranks below all that have room.\n");
    print_differences(out, winner, sim_json_member(search, "given"));
    if (frontier != NULL && frontier->next != NULL) {
        sim_print(out, "\nTime against memory, among those simulated\n");
        print_layouts(out, search, frontier, NULL);
    }
    sim_print(out, "\nThe winner as a workload\n");
    print_members(out, sim_json_member(winner, "workload"));
    sim_fill(
        out, search,
        "[{megatron_flags?}\nAs Megatron flags\n][{deepspeed_config?}\nAs a DeepSpeed config\n]");
    sim_print_export(out, search);
}

static void print_misfit(GString *out, const cJSON *search)
{
    sim_fill(out, search, "NOTHING FITS on {devices:count}. ");
    if (sim_number_at(search, "devices_needed") > 0)
        sim_fill(out, search, "{devices_needed:count} devices would do.\n");
    else if (sim_number_at(search, "devices_tried") == sim_number_at(search, "devices"))
        sim_print(out,
                  "Twice as many have no valid layout; raise global_batch, or fix fewer keys.\n");
    else
        sim_fill(out, search,
                 "Nor does doubling them help, up to {devices_tried:count}; lower seq, offload, or "
                 "fix fewer keys.\n");
    const cJSON *smallest = sim_json_member(search, "smallest");
    if (smallest == NULL)
        return;
    sim_fill(out, smallest, "\nThe smallest found: {reason}\n");
    print_layouts(out, search, smallest, smallest->next);
}

void sim_print_search(GString *out, const cJSON *search)
{
    const cJSON *winner = sim_first_at(search, "results");
    sim_print_header(out, search);
    if (winner != NULL)
        print_best(out, search, winner);
    else
        print_misfit(out, search);
    sim_print_warnings_and_notes(out, search);
}
