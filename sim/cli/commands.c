#include "cli/commands.h"

const CliCommand *const cli_commands[] = {
    &cli_run,      &cli_memory,   &cli_schedule,   &cli_sweep,     &cli_search,
    &cli_platform, &cli_kernel,   &cli_collective, &cli_calibrate, &cli_replay,
    &cli_compare,  &cli_validate, &cli_keys,       &cli_generate,  NULL};

const CliCommand *cli_find_command(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(cli_commands)] = {NULL};
    for (gsize i = 0; cli_commands[i] != NULL; i++) {
        if (g_str_equal(name, cli_commands[i]->name))
            return cli_commands[i];
        names[i] = cli_commands[i]->name;
    }
    g_autofree char *choices = sim_describe_choices(name, names);
    (void)sim_refuse(error, "\"%s\" is not a command; %s", name, choices);
    return NULL;
}

/* Values are taken as file names, which GLib passes on untouched in any locale. */
GArray *cli_list_options(const CliCommand *command, CliArguments *arguments)
{
    const GOptionEntry platform[] = {
        {"platform", 0, 0, G_OPTION_ARG_FILENAME, &arguments->sources.platform,
         "A catalogue name or a SimGrid file", "NAME|FILE.xml"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->sources.assignments,
         "Override a key; `shardsim keys` lists them", "KEY=VALUE"},
    };
    const GOptionEntry resolved = {"resolved",
                                   0,
                                   0,
                                   G_OPTION_ARG_NONE,
                                   &arguments->wants_resolved,
                                   "Only print the workload that the files and --set amount to",
                                   NULL};
    const GOptionEntry json = {
        "json", 0, 0, G_OPTION_ARG_NONE, &arguments->wants_json, "Print one JSON value", NULL};

    GArray *options = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (const GOptionEntry *own = command->options; own != NULL && own->long_name != NULL; own++)
        g_array_append_vals(options, own, 1);
    if (command->takes_platform)
        g_array_append_vals(options, platform, G_N_ELEMENTS(platform));
    if (command->takes_workload)
        g_array_append_vals(options, &resolved, 1);
    return g_array_append_vals(options, &json, 1);
}
