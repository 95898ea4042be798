/* The man page, in roff. */
#include "cli/commands.h"
#include "core/io/catalogue.h"
#include "input/key_index.h"
#include "input/schema.h"

static const char opening[] =
    ".TH SHARDSIM 1 \"\" \"" PACKAGE_STRING "\" \"User Commands\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\n"
    "shardsim \\- predict the time and memory of a sharded training step\n"
    ".SH SYNOPSIS\n"
    ".B shardsim\n.I COMMAND\n.RI [ ARGUMENT ...]\n"
    ".SH DESCRIPTION\n"
    "shardsim tells whether a sharded training job fits, how long a step takes and where the\n"
    "time goes. It simulates every rank's kernels and collectives on a SimGrid model of the\n"
    "machine, and can replay the same schedule on real hardware.\n"
    ".PP\n"
    "A\n.I FILE\nis a workload in JSON, with the keys under\n.BR KEYS ,\n"
    "or a file that you already have: a Hugging Face config.json, DeepSpeed's or PaddleNLP's\n"
    "JSON, Megatron's flags, or a trace. Later files override earlier ones, and\n"
    ".B \\-\\-set\nand\n.B \\-\\-platform\noverride them all.\n"
    "The platform is " SIM_DEFAULT_PLATFORM " unless one is named.\n"
    ".PP\n"
    "The paths in the examples start from the data folder; see\n.BR FILES .\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nAn answer, which may be that the job does not fit.\n"
    ".TP\n.B 1\nA failure that the input did not cause.\n"
    ".TP\n.B 2\nBad input. The message names the file, the key and the remedy.\n"
    ".SH FILES\n"
    "Under the prefix of the installation, such as /usr:\n"
    ".TP\n.I share/shardsim/\n"
    "The data folder: workloads and platforms to copy and edit, measured runs, and\n"
    "workload.schema.json. The program has the catalogue built in, and needs none of them.\n"
    ".TP\n.I share/doc/shardsim/\nThe manual, which starts at README.md.\n";

/* A line of running text. \& keeps a leading dot from being a request. */
static void add_text(GString *page, const char *request, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_replace(escaped, "\"", "\\(dq", 0);
    g_string_replace(escaped, "'", "\\(aq", 0);
    g_string_replace(escaped, "`", "\\(ga", 0);
    g_string_replace(escaped, "|", "|\\:", 0);
    g_string_append_printf(page, "%s\\&%s\n", request, escaped->str);
}

static void add_item(GString *page, const char *term, const char *text)
{
    add_text(page, ".TP\n.B ", term);
    add_text(page, "", text);
}

static void add_option(GString *page, const SimOption *option)
{
    g_autoptr(GString) term = g_string_new("");
    if (option->letter != 0)
        g_string_append_printf(term, "-%c, ", option->letter);
    g_string_append_printf(term, "--%s", option->name);
    if (option->usage != NULL)
        g_string_append_printf(term, " %s", option->usage);
    add_item(page, term->str, option->help);
}

static void add_command(GString *page, const CliCommand *command)
{
    g_autofree char *usage = g_strjoin(" ", command->name, command->operands, NULL);
    g_autofree char *example = g_strjoin(" ", "shardsim", command->name, command->example, NULL);
    g_autoptr(GArray) options = cli_list_options(command, &(CliArguments){0});
    add_text(page, ".SS ", usage);
    add_text(page, "", command->summary);
    add_text(page, ".IP\n", example);
    for (guint i = 0; i < options->len; i++)
        add_option(page, &g_array_index(options, SimOption, i));
}

static void add_key(GString *page, const SimIndexedKey *entry)
{
    const SimKey *key = entry->key;
    g_autoptr(GString) text = g_string_new(key->help);
    if (key->choices != NULL) {
        g_autofree char *choices = g_strjoinv(", ", (char **)key->choices);
        g_string_append_printf(text, " (%s)", choices);
    }
    if (key->is_required || key->fallback != NULL)
        g_string_append_printf(text, " [%s]", key->is_required ? "required" : key->fallback);
    add_item(page, entry->name, text->str);
}

static void add_keys(GString *page)
{
    g_string_append(page, ".SH KEYS\nA dot stands for an object inside another. "
                          "A framework may change the [defaults].\n");
    g_autoptr(GArray) index = sim_key_index();
    for (guint i = 0; i < index->len; i++) {
        const SimIndexedKey *entry = &g_array_index(index, SimIndexedKey, i);
        if (i == 0 || !g_str_equal(entry->owner, entry[-1].owner))
            add_text(page, ".SS Keys of ", entry->owner);
        add_key(page, entry);
    }
}

static void add_catalogue(GString *page, const char *title, const char *folder)
{
    g_autofree const char **names = sim_catalogue_names(folder);
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    add_item(page, title, list);
}

char *cli_generate_man_page(void)
{
    GString *page = g_string_new(opening);
    g_string_append(page, ".SH COMMANDS\n");
    for (const CliCommand *const *command = cli_commands; *command != NULL; command++)
        add_command(page, *command);
    add_keys(page);
    g_string_append(page, ".SH CATALOGUE\n");
    add_catalogue(page, "Models", SIM_CATALOGUE_MODELS);
    add_catalogue(page, "Frameworks", SIM_CATALOGUE_FRAMEWORKS);
    add_catalogue(page, "Platforms", SIM_CATALOGUE_PLATFORMS);
    return g_string_free(g_string_append(page, closing), FALSE);
}
