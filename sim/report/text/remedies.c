/* The changes that make a job fit, and what to write for each. */
#include <string.h>

#include "report/text/sections.h"

/* Our keys and values have no single quote. */
static void print_assignments(GString *out, const cJSON *remedy)
{
    for (const cJSON *text = sim_first_at(remedy, "set"); text != NULL; text = text->next) {
        const char *quote = strpbrk(text->valuestring, "[\"") != NULL ? "'" : "";
        sim_print(out, "%s--set %s%s%s%s", text == sim_first_at(remedy, "set") ? "       " : "",
                  quote, text->valuestring, quote, text->next != NULL ? " " : "\n");
    }
}

static void print_remedy(GString *out, const cJSON *remedy, guint number)
{
    sim_print(out, "  %2u.", number);
    sim_fill(out, remedy,
             " {step_s:time} a step, in {needed_bytes:bytes}[{is_tight?} (tight)]"
             "[ and {host_bytes:bytes} on the host], with {changes}\n");
    const char *file = NULL;
    for (const cJSON *edit = sim_first_at(remedy, "edits"); edit != NULL; edit = edit->next) {
        if (g_strcmp0(file, sim_text_at(edit, "file")) != 0)
            sim_print(out, "       in %s:\n", file = sim_text_at(edit, "file"));
        sim_fill(out, edit, "         {text}\n");
    }
    print_assignments(out, remedy);
}

void sim_print_remedies(GString *out, const cJSON *result)
{
    static const char *const kinds[][2] = {
        {"same_devices", "On the same devices"},
        {"more_devices", "On more devices"},
        {"other_training", "By changing what is trained"},
    };
    const cJSON *remedies = sim_json_member(result, "remedies");
    if (remedies == NULL)
        return;
    sim_print(out, "\nTo make it fit, fastest first; each was simulated\n");
    guint n_printed = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const cJSON *remedy = sim_first_at(remedies, kinds[i][0]);
        if (remedy != NULL || i == 0)
            sim_print(out, "  %s%s\n", kinds[i][1], remedy == NULL ? ", nothing was found." : "");
        for (; remedy != NULL; remedy = remedy->next)
            print_remedy(out, remedy, ++n_printed);
    }
    if (!sim_is_true_at(remedies, "is_complete"))
        sim_print(out, "  Not everything was tried, to keep this quick.\n");
    if (sim_number_at(result, "devices") > 1 || n_printed == 0)
        sim_print(out, "  `shardsim search` tries every layout, and with --devices other sizes.\n");
}
