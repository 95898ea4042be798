/* Small programs such as expr and seq, whose output scripts use. Each gives its output, or NULL for
 * a use that is not modelled. */
#include <string.h>

#include "input/formats/format.h"
#include "input/shell/state.h"

static gboolean read_integer(const char *text, gint64 *number)
{
    return g_ascii_string_to_signed(text, 10, G_MININT64 / 4, G_MAXINT64 / 4, number, NULL);
}

/* NULL for any escape but \n, \t and \\. */
static const char *unescape(SimShell *shell, const char *text)
{
    for (const char *at = text; (at = strchr(at, '\\')) != NULL; at += 2) {
        if (at[1] == '\0' || strchr("nt\\", at[1]) == NULL)
            return NULL;
    }
    g_autofree char *plain = g_strcompress(text);
    return sim_shell_save(shell, plain);
}

static const char *echo(SimShell *shell, const SimShellWords *words)
{
    guint first = 0;
    gboolean has_escapes = FALSE;
    gboolean ends_line = TRUE;
    for (const char *word; *(word = sim_shell_word(words, first)) == '-' && word[1] != '\0' &&
                           word[1 + strspn(word + 1, "neE")] == '\0';
         first++) {
        has_escapes |= strchr(word, 'e') != NULL;
        ends_line &= strchr(word, 'n') == NULL;
    }
    SimShellWords rest = sim_shell_words_from(shell, words, first);
    const char *text =
        sim_shell_format(shell, "%s%s", sim_shell_join(shell, &rest, " "), ends_line ? "\n" : "");
    return has_escapes ? unescape(shell, text) : text;
}

/* %s, %d and %%; the format is used again while arguments remain. */
static const char *print_formatted(SimShell *shell, const SimShellWords *words)
{
    guint next = g_str_equal(sim_shell_word(words, 0), "--") ? 2 : 1;
    const char *format = unescape(shell, sim_shell_word(words, next - 1));
    g_autoptr(GString) text = g_string_new("");
    for (guint start = 0; format != NULL && start != next &&
                          (start == 0 || next < words->items->len) &&
                          sim_shell_spend(shell, strlen(format));) {
        start = next;
        for (const char *at = format; *at != '\0'; at++) {
            if (*at != '%' || *++at == '%') {
                g_string_append_c(text, *at);
                continue;
            }
            const char *argument = sim_shell_word(words, next++);
            if (*at != 's' && (*at != 'd' || !read_integer(argument, &(gint64){0}) ||
                               (*argument == '0' && argument[1] != '\0')))
                return NULL;
            g_string_append(text, argument);
        }
    }
    return format != NULL ? sim_shell_save(shell, text->str) : NULL;
}

static const char *run_printf(SimShell *shell, const SimShellWords *words)
{
    if (!g_str_equal(sim_shell_word(words, 0), "-v"))
        return print_formatted(shell, words);
    SimShellWords rest = sim_shell_words_from(shell, words, 2);
    const char *text = print_formatted(shell, &rest);
    sim_shell_set(shell, sim_shell_word(words, 1),
                  text != NULL ? text
                               : sim_shell_unknown(shell, SIM_UNKNOWN_TEXT, "$(printf ...)"));
    return "";
}

/* Decimal numbers and the five operators, on which expr, bc and the shell agree. */
static const char *calculate_line(SimShell *shell, const char *text)
{
    if (sim_find_unknown(text) != NULL)
        return sim_shell_format(shell, "%s\n",
                                sim_shell_unknown_from(shell, SIM_UNKNOWN_WORD, text));
    if (text[strspn(text, "0123456789+-*/%() \n")] != '\0' ||
        !sim_shell_spend(shell, 16 * (gsize)SIM_WORD_BYTES) ||
        g_regex_match_simple("(^|\\D)0\\d|\\d{18}|\\*\\*|\\S\\s*\\n\\s*\\S", text, 0, 0))
        return NULL;
    return sim_shell_format(shell, "%s\n", sim_shell_calculate(shell, text));
}

static const char *expr(SimShell *shell, const SimShellWords *words)
{
    for (guint i = 0; i < words->items->len; i++) {
        const char *word = sim_shell_word(words, i);
        if (strlen(word) != 1 && !read_integer(word, &(gint64){0}) && !sim_is_all_unknown(word))
            return NULL;
    }
    const char *output = calculate_line(shell, sim_shell_join(shell, words, " "));
    if (output != NULL)
        sim_shell_set_status(shell, sim_shell_test_arithmetic(shell, output));
    return output;
}

static const char *bc(SimShell *shell, const SimShellWords *words)
{
    return words->items->len == 0 && shell->input != NULL ? calculate_line(shell, shell->input)
                                                          : NULL;
}

static const char *seq(SimShell *shell, const SimShellWords *words)
{
    guint count = words->items->len;
    gint64 first = 1;
    gint64 step = 1;
    gint64 last = 0;
    if (count > 3 || !read_integer(sim_shell_word(words, count - 1), &last) ||
        (count > 1 && !read_integer(sim_shell_word(words, 0), &first)) ||
        (count > 2 && !read_integer(sim_shell_word(words, 1), &step)) || step == 0)
        return NULL;
    g_autoptr(GString) text = g_string_new("");
    for (gint64 i = first; (step > 0 ? i <= last : i >= last) && sim_shell_spend(shell, 64);
         i += step)
        g_string_append_printf(text, "%" G_GINT64_FORMAT "\n", i);
    return sim_shell_save(shell, text->str);
}

/* The one operand of a tool that may have "--" or other options before it, or NULL. */
static const char *only_path(const SimShellWords *words)
{
    const char *path = sim_shell_word(words, words->items->len - 1);
    gboolean is_alone =
        words->items->len == 1 || (words->items->len == 2 && *sim_shell_word(words, 0) == '-');
    return is_alone && *path != '\0' && sim_find_unknown(path) == NULL ? path : NULL;
}

static const char *print_folder(SimShell *shell, const SimShellWords *words)
{
    g_autofree char *folder = only_path(words) ? g_path_get_dirname(only_path(words)) : NULL;
    return folder != NULL ? sim_shell_format(shell, "%s\n", folder) : NULL;
}

static const char *print_base(SimShell *shell, const SimShellWords *words)
{
    g_autofree char *base = only_path(words) ? g_path_get_basename(only_path(words)) : NULL;
    return base != NULL ? sim_shell_format(shell, "%s\n", base) : NULL;
}

static const char *print_absolute(SimShell *shell, const SimShellWords *words)
{
    const char *path = only_path(words);
    return path != NULL ? sim_shell_format(shell, "%s\n", sim_shell_resolve(shell, path)) : NULL;
}

static const char *pwd(SimShell *shell, G_GNUC_UNUSED const SimShellWords *words)
{
    return sim_shell_format(shell, "%s\n", sim_shell_element(shell, "PWD", NULL));
}

static const char *cat(SimShell *shell, const SimShellWords *words)
{
    if (words->items->len == 0)
        return shell->input;
    return words->items->len == 1 && shell->keeps_output
               ? sim_shell_load(shell, sim_shell_word(words, 0), NULL)
               : NULL;
}

static const char *tee(SimShell *shell, const SimShellWords *words)
{
    const char *text = words->items->len == 1 ? shell->input : NULL;
    for (guint i = 0; i < words->items->len; i++) {
        const char *path = sim_shell_resolve(shell, sim_shell_word(words, i));
        sim_shell_set(shell, sim_shell_format(shell, ">%s", path),
                      text != NULL ? text : sim_shell_unknown_output(shell));
    }
    return shell->input;
}

static gboolean is_countable(const SimShell *shell, const char *text)
{
    for (const char *marker = text; (marker = sim_find_unknown(marker)) != NULL; marker++) {
        if (sim_script_unknown(shell->script, marker).kind != SIM_UNKNOWN_WORD)
            return FALSE;
    }
    return TRUE;
}

static const char *wc(SimShell *shell, const SimShellWords *words)
{
    const char *option = words->items->len == 1 ? sim_shell_word(words, 0) : "";
    if (shell->input == NULL || !is_countable(shell, shell->input) ||
        !sim_list_has("-l -w", option))
        return NULL;
    guint count = 0;
    for (const char *at = shell->input; *at != '\0'; at++)
        count += option[1] == 'l' ? *at == '\n' : !g_ascii_isspace(*at) && strchr(" \t\n", at[1]);
    return sim_shell_format(shell, "%u\n", count);
}

/* Of one character into another. */
static const char *tr(SimShell *shell, const SimShellWords *words)
{
    const char *from = unescape(shell, sim_shell_word(words, 0));
    const char *to = unescape(shell, sim_shell_word(words, 1));
    if (shell->input == NULL || words->items->len != 2 || from == NULL || to == NULL ||
        strlen(from) != 1 || strlen(to) != 1 || !is_countable(shell, shell->input))
        return NULL;
    g_autofree char *text = g_strdup(shell->input);
    return sim_shell_save(shell, g_strdelimit(text, from, *to));
}

/* `scontrol show hostnames` has a line for each node of the job. */
static const char *scontrol(SimShell *shell, const SimShellWords *words)
{
    const char *list = sim_shell_word(words, 2);
    const char *nodes = sim_shell_get(shell, "SLURM_NNODES");
    gint64 n_nodes = 0;
    gboolean is_whole =
        words->items->len == 2 ||
        (sim_is_all_unknown(list) && sim_list_has("$SLURM_NODELIST $SLURM_JOB_NODELIST",
                                                  sim_script_unknown(shell->script, list).name));
    if (!g_str_has_prefix(sim_shell_word(words, 1), "hostname") || !is_whole || nodes == NULL ||
        !read_integer(nodes, &n_nodes))
        return NULL;
    const char *host = sim_shell_unknown(shell, SIM_UNKNOWN_WORD, "$(scontrol ...)");
    g_autoptr(GString) text = g_string_new("");
    for (gint64 i = 0; i < n_nodes && sim_shell_spend(shell, 16); i++)
        g_string_append_printf(text, "%s\n", host);
    return sim_shell_save(shell, text->str);
}

gboolean sim_shell_run_tool(SimShell *shell, const SimShellWords *words)
{
    static const struct {
        const char *names;
        const char *(*run)(SimShell *shell, const SimShellWords *arguments);
    } tools[] = {
        {"echo", echo},
        {"printf", run_printf},
        {"expr", expr},
        {"bc", bc},
        {"seq", seq},
        {"dirname", print_folder},
        {"basename", print_base},
        {"realpath readlink", print_absolute},
        {"pwd", pwd},
        {"cat", cat},
        {"tee", tee},
        {"wc", wc},
        {"tr", tr},
        {"scontrol", scontrol},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(tools); i++) {
        if (!sim_list_has(tools[i].names, sim_shell_word(words, 0)))
            continue;
        SimShellWords arguments = sim_shell_words_from(shell, words, 1);
        sim_shell_set_status(shell, 0);
        const char *output = tools[i].run(shell, &arguments);
        if (output == NULL)
            sim_shell_set_status(shell, SIM_STATUS_UNKNOWN);
        sim_shell_write(shell, output != NULL ? output : sim_shell_unknown_output(shell));
        return TRUE;
    }
    return FALSE;
}
