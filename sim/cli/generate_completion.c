/* Bash completion: a function that looks words up, and the script that asks it. */
#include "cli/commands.h"
#include "core/io/catalogue.h"
#include "input/key_index.h"

/* Bash splits words at "=", so the script reads the line itself. Where it offers nothing, bash
 * offers files. */
static const char script[] = "_shardsim() {\n"
                             "    local line=${COMP_LINE:0:COMP_POINT} words offers suffix=' '\n"
                             "    local word=${line##* } lead=\n"
                             "    read -ra words <<<\"${line% *}\"\n"
                             "    local command=${words[1]-} option=${words[${#words[@]} - 1]}\n"
                             "    if [[ $word == --*=* ]]; then\n"
                             "        option=${word%%=*} word=${word#*=}\n"
                             "    fi\n"
                             "    if [[ -z $command ]]; then\n"
                             "        offers=$(_shardsim_words commands)\n"
                             "    elif [[ $word == -* ]]; then\n"
                             "        offers=$(_shardsim_words \"$command options\")\n"
                             "    elif ! offers=$(_shardsim_words \"$command $option\"); then\n"
                             "        offers=$(_shardsim_words \"$command operands\")\n"
                             "    elif [[ $offers == KEY && $word == *=* ]]; then\n"
                             "        offers=$(_shardsim_words \"${word%%=*}=\") word=${word#*=}\n"
                             "        lead=${word%\"${word##*,}\"} word=${word##*,}\n"
                             "    elif [[ $offers == KEY ]]; then\n"
                             "        offers=$(_shardsim_words keys) suffix='='\n"
                             "    fi\n"
                             "    mapfile -t COMPREPLY < <(compgen -W \"$offers\" -P \"$lead\" -S "
                             "\"${suffix# }\" -- \"$word\")\n"
                             "    [[ $suffix == ' ' ]] || compopt -o nospace\n"
                             "}\n\n"
                             "complete -o default -F _shardsim shardsim\n";

/* The answer to the question "@first@second". */
static void add_case(GString *out, const char *first, const char *second, const char *words)
{
    g_string_append_printf(out, "    '%s%s') echo '%s' ;;\n", first, second, words);
}

static char *join_catalogue(const char *folder)
{
    g_autofree const char **names = sim_catalogue_names(folder);
    return g_strjoinv(" ", (char **)names);
}

/* What may be typed for a @usage such as "cpu|cuda": its words in lower case. */
static char *list_offers(const char *usage)
{
    if (g_str_has_prefix(usage, "KEY="))
        return g_strdup("KEY");
    if (strstr(usage, "NAME|FILE.xml") != NULL)
        return join_catalogue(SIM_CATALOGUE_PLATFORMS);
    GString *offers = g_string_new("");
    g_auto(GStrv) words = g_strsplit_set(usage, "| ", -1);
    for (char **word = words; *word != NULL; word++) {
        if (g_regex_match_simple("^[a-z][a-z0-9_-]*$", *word, 0, 0))
            g_string_append_printf(offers, "%s ", *word);
    }
    return g_strchomp(g_string_free(offers, FALSE));
}

static void add_option_value(GString *out, const CliCommand *command, const SimOption *option)
{
    g_autofree char *offers = list_offers(option->usage);
    g_autofree char *name = g_strconcat(" --", option->name, NULL);
    add_case(out, command->name, name, offers);
    if (option->letter != 0)
        add_case(out, command->name, (char[]){' ', '-', option->letter, '\0'}, offers);
}

static void add_command(GString *out, const CliCommand *command)
{
    g_autoptr(GArray) options = cli_list_options(command, &(CliArguments){0});
    g_autoptr(GString) names = g_string_new("--help");
    for (guint i = 0; i < options->len; i++) {
        const SimOption *option = &g_array_index(options, SimOption, i);
        g_string_append_printf(names, " --%s", option->name);
        if (option->usage != NULL)
            add_option_value(out, command, option);
    }
    add_case(out, command->name, " options", names->str);
    g_autofree char *operands = list_offers(command->operands != NULL ? command->operands : "");
    add_case(out, command->name, " operands", operands);
}

static char *list_values(const SimIndexedKey *entry)
{
    if (entry->catalogue != NULL)
        return join_catalogue(entry->catalogue);
    if (entry->key->choices != NULL)
        return g_strjoinv(" ", (char **)entry->key->choices);
    gboolean is_flag =
        entry->key->type == SIM_KEY_FLAG || entry->key->type == SIM_KEY_FLAG_OR_COUNT;
    return is_flag ? g_strdup("true false") : NULL;
}

/* Of the tables that have a key, the first speaks for it. */
static void add_keys(GString *out)
{
    g_autoptr(GArray) index = sim_key_index();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) names = g_string_new("");
    for (guint i = 0; i < index->len; i++) {
        const SimIndexedKey *entry = &g_array_index(index, SimIndexedKey, i);
        if (!g_hash_table_add(seen, (gpointer)entry->name))
            continue;
        g_string_append_printf(names, " %s", entry->name);
        g_autofree char *values = list_values(entry);
        if (values != NULL)
            add_case(out, entry->name, "=", values);
    }
    add_case(out, "keys", "", names->str);
}

char *cli_generate_completion(void)
{
    GString *out = g_string_new("# Bash completion for " PACKAGE_STRING
                                ", from `shardsim generate completion`.\n\n"
                                "_shardsim_words() {\n    case $1 in\n");
    g_autoptr(GString) names = g_string_new("--help --version");
    for (const CliCommand *const *command = cli_commands; *command != NULL; command++) {
        g_string_append_printf(names, " %s", (*command)->name);
        add_command(out, *command);
    }
    add_case(out, "commands", "", names->str);
    add_keys(out);
    g_string_append(out, "    *) return 1 ;;\n    esac\n}\n\n");
    return g_string_free(g_string_append(out, script), FALSE);
}
