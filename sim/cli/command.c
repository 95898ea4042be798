/* What the commands share: loading a workload, and printing a result. */
#include "cli/command.h"

#include <stdio.h>

#include "input/formats/format.h"
#include "input/load.h"
#include "study/result/result.h"

guint cli_count_operands(const CliArguments *arguments)
{
    return arguments->sources.files != NULL ? g_strv_length(arguments->sources.files) : 0;
}

gboolean cli_is_any_given(const CliArguments *arguments, const char *names)
{
    const SimOption *option = (const SimOption *)arguments->options->data;
    while (option->name != NULL &&
           !(sim_option_is_given(option) && sim_list_has(names, option->name)))
        option++;
    return option->name != NULL;
}

gboolean cli_check_workload(const CliArguments *arguments, GError **error)
{
    return cli_count_operands(arguments) > 0 || arguments->sources.assignments != NULL ||
           sim_refuse(error, "no workload; name a file, or see `%s --help`", g_get_prgname());
}

SimExperiment *cli_load_experiment(const CliArguments *arguments, GError **error)
{
    return cli_check_workload(arguments, error) ? sim_experiment_load(&arguments->sources, error)
                                                : NULL;
}

void cli_print_json(cJSON *root)
{
    g_autofree char *text = sim_json_print_indented(root);
    puts(text);
    cJSON_Delete(root);
}

void cli_print_text(const cJSON *result, SimRenderer render)
{
    g_autofree char *text = sim_render(render, result);
    (void)fputs(text, stdout);
}

gboolean cli_answer(const CliArguments *arguments, cJSON *result, SimRenderer render)
{
    if (result == NULL)
        return FALSE;
    if (arguments->wants_json) {
        cli_print_json(result);
        return TRUE;
    }
    cli_print_text(result, render);
    cJSON_Delete(result);
    return TRUE;
}

static void report_notes(const GPtrArray *notes)
{
    g_autoptr(cJSON) result = cJSON_CreateObject();
    g_autoptr(GString) text = g_string_new("");
    sim_result_add_notes(result, notes);
    sim_fill_each(text, result, "warnings", "", SIM_WARNING "{}\n");
    sim_fill_each(text, result, "notes", "", "note: {}\n");
    (void)fputs(text->str, stderr);
}

gboolean cli_print_resolved(CliArguments *arguments, GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    cJSON *root = sim_workload_resolve(&arguments->sources, notes, error);
    if (root == NULL)
        return FALSE;
    cJSON_AddNumberToObject(root, "format", 1);
    cli_print_json(root);
    for (const SimOption *own = (const SimOption *)arguments->options->data;
         !g_str_equal(own->name, "platform"); own++) {
        if (sim_option_is_given(own))
            sim_note(notes, "--%s has no effect with --resolved", own->name);
    }
    report_notes(notes);
    return TRUE;
}
