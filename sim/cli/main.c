/* The program: it finds the command, parses its options, runs it and reports any error. */
#include <errno.h>
#include <stdio.h>

#include "cli/commands.h"
#include "cli/endings.h"
#include "cli/terminal.h"
#include "core/io/text.h"
#include "trace/import.h"
#include "trace/input.h"

static void print_usage(FILE *stream)
{
    (void)fprintf(stream, "shardsim predicts the time and memory of a sharded training step.\n\n"
                          "Usage: shardsim COMMAND [ARGUMENT...]\n\n");
    for (const CliCommand *const *command = cli_commands; *command != NULL; command++)
        (void)fprintf(stream, "  %-12s%s\n", (*command)->name, (*command)->summary);
    (void)fprintf(stream, "\nExample:\n  shardsim run %s\n\nEach command has --help and --json.\n",
                  cli_run.example);
}

/* GLib takes "-j 8", but not "-j8". The caller frees the words. */
static GStrv split_short_options(char **argv)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (; *argv != NULL; argv++) {
        gboolean is_joined = g_str_has_prefix(*argv, "-j") && g_ascii_isdigit((*argv)[2]);
        if (is_joined)
            g_strv_builder_add(words, "-j");
        g_strv_builder_add(words, *argv + (is_joined ? 2 : 0));
    }
    return g_strv_builder_end(words);
}

static gboolean run_command(const CliCommand *command, char **argv, GError **error)
{
    CliArguments arguments = {.sources.is_trace = sim_is_trace};
    g_autoptr(GArray) options = cli_list_options(command, &arguments);
    g_array_append_vals(options, &(SimOption){G_OPTION_REMAINING, .list = &arguments.sources.files},
                        1);
    arguments.options = options;

    g_autofree char *program_name = g_strconcat("shardsim ", command->name, NULL);
    g_autofree char *example = g_strdup_printf("Example:\n  %s %s", program_name, command->example);
    g_autofree char *remedy = g_strdup_printf("see `%s --help`", program_name);
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_set_prgname(program_name);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, example);

    g_auto(GStrv) words = split_short_options(argv);
    return sim_options_parse(options, context, &words, remedy, error) &&
           (arguments.wants_resolved ? cli_print_resolved : command->run)(&arguments, error);
}

static gboolean dispatch(char **argv, GError **error)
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
    return command != NULL && run_command(command, argv, error);
}

/* GLib would turn what the C locale lacks into question marks. */
static void print_as_it_is(const char *text)
{
    (void)fputs(text, stdout);
}

static void print_progress(const char *path, guint percent)
{
    g_autofree char *name = sim_text_escape_name(path);
    (void)fprintf(stderr, "reading %s: %u%%\n", name, percent);
}

/* Options that cannot be parsed are an error too, so this looks at the words. */
static gboolean asks_for_json(char **argv)
{
    while (*argv != NULL && !g_str_equal(*argv, "--") && !g_str_equal(*argv, "--json"))
        argv++;
    return g_strcmp0(*argv, "--json") == 0;
}

/* Standard output has one JSON value, so an error joins no answer that is there already. */
static int report(const GError *error, gboolean wants_json)
{
    int status = cli_exit_status(error);
    (void)fflush(stdout);
    /* Only a failure quotes the lines of another program. */
    g_autofree char *message =
        sim_text_escape(error->message, -1, status == CLI_EXIT_FAILED ? "\n" : "");
    (void)fprintf(stderr, "shardsim: %s\n", message);
    if (wants_json && !cli_has_printed()) {
        cJSON *root = cJSON_CreateObject();
        cli_add_error(root, error);
        cli_print_json(root);
    }
    return status;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return CLI_EXIT_BAD_INPUT;
    }
    gboolean wants_json = asks_for_json(argv + 1);
    cli_guard_terminal();
    cli_prepare_endings(wants_json);
    g_set_print_handler(print_as_it_is);
    sim_trace_report_progress(print_progress);
    g_autoptr(GError) error = NULL;
    if (dispatch(argv + 1, &error) && (fflush(stdout) != 0 || ferror(stdout)))
        (void)sim_fail(&error, "writing the answer failed: %s", g_strerror(errno));
    return error == NULL ? CLI_EXIT_ANSWERED : report(error, wants_json);
}
