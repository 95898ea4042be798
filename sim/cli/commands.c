/* The table of commands, and the options that they share. */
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

GArray *cli_list_options(const CliCommand *command, CliArguments *arguments)
{
    const SimOption shared[] = {
        {"platform", "NAME|FILE.xml", "A catalogue name or a SimGrid file",
         .text = (const char **)&arguments->sources.platform},
        {"set", "KEY=VALUE", "Override a key; `shardsim keys` lists them",
         .list = &arguments->sources.assignments},
        {"engine", "folded|simgrid", "Fold equal ranks, or run each as a SimGrid actor",
         .text = (const char **)&arguments->sources.engine},
        {"cfg", "NAME:VALUE", "An option of SimGrid's, which implies its engine",
         .list = &arguments->sources.simgrid_options},
        {"resolved", NULL, "Only print the workload that the files and --set amount to",
         .flag = &arguments->wants_resolved},
        {"json", NULL, "Print one JSON value", .flag = &arguments->wants_json},
    };
    const gboolean is_taken[] = {command->takes_platform, command->takes_platform,
                                 command->simulates,      command->simulates,
                                 command->takes_workload, TRUE};
    GArray *options = sim_options_new();
    if (command->add_options != NULL)
        command->add_options(options);
    sim_options_add(options, command->options);
    for (gsize i = 0; i < G_N_ELEMENTS(shared); i++) {
        if (is_taken[i])
            g_array_append_val(options, shared[i]);
    }
    return options;
}
