#include <errno.h>
#include <stdio.h>

#include "cli/commands.h"
#include "cli/endings.h"
#include "trace/import.h"
#include "trace/stream.h"

static void print_usage(FILE *stream)
{
    (void)fprintf(stream, "shardsim predicts the time and memory of a sharded training step.\n\n"
                          "Usage: shardsim COMMAND [ARGUMENT...]\n\n");
    for (const CliCommand *const *command = cli_commands; *command != NULL; command++)
        (void)fprintf(stream, "  %-12s%s\n", (*command)->name, (*command)->summary);
    (void)fprintf(stream, "\nExample:\n  shardsim run %s\n\nEach command has --help and --json.\n",
                  cli_run.example);
}

static gboolean parse_options(const CliCommand *command, int argc, char **argv,
                              CliArguments *arguments, GError **error)
{
    g_autoptr(GArray) options = cli_list_options(command, arguments);
    const GOptionEntry operands[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->sources.files, NULL,
         NULL},
        {0},
    };
    g_autofree char *program_name = g_strconcat("shardsim ", command->name, NULL);
    g_autofree char *example = g_strdup_printf("Example:\n  %s %s", program_name, command->example);
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_set_prgname(program_name);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, example);
    g_option_context_add_main_entries(context, &g_array_index(options, GOptionEntry, 0), NULL);
    g_option_context_add_main_entries(context, operands, NULL);

    g_autoptr(GError) cause = NULL;
    return g_option_context_parse(context, &argc, &argv, &cause) ||
           sim_refuse(error, "%s; see `%s --help`", cause->message, program_name);
}

static gboolean dispatch(int argc, char **argv, GError **error)
{
    if (g_str_equal(argv[0], "--version")) {
        puts(PACKAGE_STRING);
        return TRUE;
    }
    if (g_str_equal(argv[0], "--help") || g_str_equal(argv[0], "-h") ||
        g_str_equal(argv[0], "help")) {
        print_usage(stdout);
        return TRUE;
    }
    const CliCommand *command = cli_find_command(argv[0], error);
    CliArguments arguments = {.sources.is_trace = sim_is_trace};
    gboolean is_answered =
        command != NULL && parse_options(command, argc, argv, &arguments, error) &&
        (arguments.wants_resolved ? cli_print_resolved : command->run)(&arguments, error);
    g_strfreev(arguments.sources.files);
    g_strfreev(arguments.sources.assignments);
    g_free(arguments.sources.platform);
    return is_answered;
}

/* GLib would turn what the C locale lacks into question marks. */
static void print_as_it_is(const char *text)
{
    (void)fputs(text, stdout);
}

static void print_progress(const char *path, guint percent)
{
    (void)fprintf(stderr, "reading %s: %u%%\n", path, percent);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return CLI_EXIT_BAD_INPUT;
    }
    cli_prepare_endings();
    g_set_print_handler(print_as_it_is);
    sim_trace_report_progress(print_progress);
    g_autoptr(GError) error = NULL;
    if (dispatch(argc - 1, argv + 1, &error) && (fflush(stdout) != 0 || ferror(stdout)))
        (void)sim_fail(&error, "writing the answer failed: %s", g_strerror(errno));
    if (error == NULL)
        return CLI_EXIT_ANSWERED;
    (void)fprintf(stderr, "shardsim: %s\n", error->message);
    return g_error_matches(error, SIM_ERROR, SIM_ERROR_INPUT) ? CLI_EXIT_BAD_INPUT
                                                              : CLI_EXIT_FAILED;
}
