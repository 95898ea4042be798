#include "cli/notes.h"

#include <stdio.h>
#include <string.h>

#include "core/error.h"

static const char idle_words[] = " has no effect";

static GPtrArray *list_warnings(const GPtrArray *notes)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < notes->len; i++) {
        if (g_str_has_prefix(notes->pdata[i], SIM_WARNING))
            g_ptr_array_add(texts, g_strdup((const char *)notes->pdata[i] + strlen(SIM_WARNING)));
    }
    return texts;
}

/* "a has no effect with tp 1" and the like become "no effect: a (with tp 1), b (...)". */
static char *fold_idle(const GPtrArray *idle)
{
    if (idle->len == 1)
        return g_strdup(idle->pdata[0]);
    GString *line = g_string_new("no effect: ");
    for (guint i = 0; i < idle->len; i++) {
        const char *note = idle->pdata[i];
        const char *words = strstr(note, idle_words);
        const char *reason = words + strlen(idle_words);
        int length = (int)(words - note) - (words > note && words[-1] == ':');
        g_string_append_printf(line, "%s%.*s", i > 0 ? ", " : "", length, note);
        if (*reason != '\0')
            g_string_append_printf(line, " (%s)", reason + strspn(reason, ":;, "));
    }
    return g_string_free(line, FALSE);
}

static GPtrArray *list_others(const GPtrArray *notes)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) idle = g_ptr_array_new();
    for (guint i = 0; i < notes->len; i++) {
        if (g_str_has_prefix(notes->pdata[i], SIM_WARNING))
            continue;
        if (strstr(notes->pdata[i], idle_words) != NULL)
            g_ptr_array_add(idle, notes->pdata[i]);
        else
            g_ptr_array_add(texts, g_strdup(notes->pdata[i]));
    }
    if (idle->len > 0)
        g_ptr_array_add(texts, fold_idle(idle));
    return texts;
}

/* Frees @texts. */
static void print_list(FILE *stream, const char *label, GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++)
        (void)fprintf(stream, "%s%s%s\n", i == 0 && stream == stdout ? "\n" : "", label,
                      (const char *)texts->pdata[i]);
    g_ptr_array_unref(texts);
}

void cli_print_warnings(const GPtrArray *notes)
{
    print_list(stdout, SIM_WARNING, list_warnings(notes));
}

void cli_print_other_notes(const GPtrArray *notes)
{
    print_list(stdout, "note: ", list_others(notes));
}

void cli_print_notes(const GPtrArray *notes)
{
    cli_print_warnings(notes);
    cli_print_other_notes(notes);
}

void cli_report_notes(const GPtrArray *notes)
{
    print_list(stderr, SIM_WARNING, list_warnings(notes));
    print_list(stderr, "note: ", list_others(notes));
}

void cli_add_notes(cJSON *root, const GPtrArray *notes)
{
    g_autoptr(GPtrArray) warnings = list_warnings(notes);
    g_autoptr(GPtrArray) others = list_others(notes);
    cJSON_AddItemToObject(root, "warnings", sim_json_list_texts(warnings));
    cJSON_AddItemToObject(root, "notes", sim_json_list_texts(others));
}

static void take_texts(GPtrArray *notes, const char *prefix, const cJSON *texts)
{
    for (const cJSON *text = texts != NULL ? texts->child : NULL; text != NULL; text = text->next) {
        if (cJSON_IsString(text))
            sim_note(notes, "%s%s", prefix, text->valuestring);
    }
}

GPtrArray *cli_list_notes(const cJSON *result)
{
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    take_texts(notes, SIM_WARNING, sim_json_member(result, "warnings"));
    take_texts(notes, "", sim_json_member(result, "notes"));
    return notes;
}

char *cli_label_note(const char *note)
{
    return g_strconcat(g_str_has_prefix(note, SIM_WARNING) ? "" : "note: ", note, NULL);
}
