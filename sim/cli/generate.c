/* `shardsim generate` prints files for other programs. */
#include <stdio.h>

#include "cli/commands.h"
#include "input/json_schema.h"

enum { MAN, COMPLETION, SCHEMA };
static const char *const names[] = {"man", "completion", "schema", NULL};

static gboolean print_text(char *(*generate)(void), gboolean wants_json)
{
    g_autofree char *text = generate();
    if (wants_json)
        cli_print_json(cJSON_CreateString(text));
    else
        (void)fputs(text, stdout);
    return TRUE;
}

static gboolean run(CliArguments *arguments, GError **error)
{
    const char *name = cli_count_operands(arguments) == 1 ? arguments->sources.files[0] : "?";
    if (g_str_equal(name, names[MAN]))
        return print_text(cli_generate_man_page, arguments->wants_json);
    if (g_str_equal(name, names[COMPLETION]))
        return print_text(cli_generate_completion, arguments->wants_json);
    if (g_str_equal(name, names[SCHEMA])) {
        cli_print_json(sim_workload_json_schema());
        return TRUE;
    }
    g_autofree char *choices = sim_describe_choices(name, names);
    return sim_refuse(error, "generate: name one thing to print; %s", choices);
}

const CliCommand cli_generate = {
    .name = "generate",
    .operands = "man|completion|schema",
    .summary = "Print the man page, bash completion, or a JSON Schema for workloads",
    .example = "schema > workload.schema.json",
    .run = run,
};
