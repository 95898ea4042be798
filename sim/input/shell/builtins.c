/* The commands that change the shell itself. Each gives its status. */
#include <string.h>

#include "input/formats/format.h"
#include "input/shell/state.h"

/* The count in the first argument: @fallback if there is none, and -1 if it is not known. */
static int read_count(const SimShellWords *words, int fallback)
{
    gint64 count = fallback;
    if (words->items->len > 1 &&
        !g_ascii_string_to_signed(sim_shell_word(words, 1), 10, 0, G_MAXINT, &count, NULL))
        return -1;
    return (int)count;
}

/* true, false and the colon */
static int run_constant(G_GNUC_UNUSED SimShell *shell, const SimShellWords *words)
{
    return *sim_shell_word(words, 0) == 'f';
}

/* exit and return */
static int run_exit(SimShell *shell, const SimShellWords *words)
{
    SimShellTarget *target =
        *sim_shell_word(words, 0) == 'e' ? shell->scope.on_exit : shell->scope.on_return;
    if (words->items->len > 1)
        sim_shell_set_status(shell, read_count(words, 0) % 256);
    if (target != NULL)
        sim_shell_jump(shell, target);
    return 2;
}

/* break and continue */
static int run_break(SimShell *shell, const SimShellWords *words)
{
    SimShellTarget *target =
        *sim_shell_word(words, 0) == 'b' ? shell->scope.on_break : shell->scope.on_continue;
    for (int count = read_count(words, 1); target != NULL && target->outer && count > 1; count--)
        target = target->outer;
    sim_shell_set_status(shell, 0);
    if (target != NULL)
        sim_shell_jump(shell, target);
    return 0;
}

static int run_shift(SimShell *shell, const SimShellWords *words)
{
    SimShellVariable arguments = sim_shell_edit(shell, "@");
    int count = read_count(words, 1);
    if (count > (int)arguments.words.items->len && arguments.words.n_known == G_MAXUINT)
        return arguments.words.may_have_more ? SIM_STATUS_UNKNOWN : 1;
    if (count < 0)
        arguments.words.n_known = 0;
    arguments.words =
        sim_shell_words_from(shell, &arguments.words, MIN((guint)count, arguments.words.n_known));
    sim_shell_store(shell, "@", arguments);
    return 0;
}

static void set_option(SimShell *shell, const char *name, gboolean is_on)
{
    if (is_on)
        sim_shell_set(shell, name, "on");
    else
        sim_shell_restore(shell, name, NULL);
}

static int run_set(SimShell *shell, const SimShellWords *words)
{
    for (guint i = 1; i < words->items->len; i++) {
        const char *word = sim_shell_word(words, i);
        if (g_str_equal(word, "--") || (*word != '-' && *word != '+')) {
            SimShellWords arguments = sim_shell_words_from(shell, words, i + (*word == '-'));
            sim_shell_store(shell, "@", (SimShellVariable){.words = arguments});
            break;
        }
        const char *name = strchr(word, 'o') != NULL ? sim_shell_word(words, ++i) : "";
        if (strchr(word, 'e') != NULL || g_str_equal(name, "errexit"))
            set_option(shell, "-e", *word == '-');
        if (strchr(word, 'a') != NULL || g_str_equal(name, "allexport"))
            set_option(shell, "-a", *word == '-');
    }
    return 0;
}

static int run_unset(SimShell *shell, const SimShellWords *words)
{
    gboolean is_function = g_str_equal(sim_shell_word(words, 1), "-f");
    for (guint i = 1; i < words->items->len; i++) {
        const char *word = sim_shell_word(words, i);
        int length = (int)sim_shell_name_length(word);
        if (is_function) {
            sim_shell_restore(shell, sim_shell_format(shell, "%s()", word), NULL);
        } else if (length > 0 && word[length] == '\0') {
            sim_shell_store(shell, word, (SimShellVariable){.words = sim_shell_new_words(shell)});
        } else if (length > 0) { /* an item, after which the others are no longer counted */
            const char *unknown = sim_shell_unknown(shell, SIM_UNKNOWN_WORD, "$(unset ...)");
            sim_shell_set_element(shell, sim_shell_format(shell, "%.*s", length, word), unknown,
                                  "");
        }
    }
    return 0;
}

static int run_let(SimShell *shell, const SimShellWords *words)
{
    int status = 1;
    for (guint i = 1; i < words->items->len; i++)
        status = sim_shell_test_arithmetic(shell, sim_shell_word(words, i));
    return status;
}

static int run_eval(SimShell *shell, const SimShellWords *words)
{
    SimShellWords rest = sim_shell_words_from(shell, words, 1);
    sim_shell_set_status(shell, 0);
    sim_shell_run_text(shell, sim_shell_join(shell, &rest, " "), NULL);
    return sim_shell_status(shell);
}

static int run_cd(SimShell *shell, const SimShellWords *words)
{
    const char *name = sim_shell_word(words, words->items->len - 1);
    gboolean is_named = words->items->len > 1 && *name != '-' && *sim_shell_word(words, 0) != 'p';
    is_named |= g_str_equal(sim_shell_word(words, 0), "pushd") && words->items->len > 1;
    sim_shell_export(shell, "PWD",
                     is_named ? sim_shell_resolve(shell, name)
                              : sim_shell_unknown(shell, SIM_UNKNOWN_WORD, "$PWD"));
    return 0;
}

/* mapfile and readarray, and read where its line is not known. */
static int make_named_unknown(SimShell *shell, const SimShellWords *words)
{
    sim_shell_make_unknown(shell, *sim_shell_word(words, 0) == 'g' ? "OPTARG" : "REPLY");
    for (guint i = 1; i < words->items->len; i++) {
        const char *word = sim_shell_word(words, i);
        if (*word != '\0' && word[sim_shell_name_length(word)] == '\0')
            sim_shell_make_unknown(shell, word);
    }
    return SIM_STATUS_UNKNOWN;
}

static int run_getopts(SimShell *shell, const SimShellWords *words)
{
    const SimShellVariable *arguments = sim_shell_find(shell, "@");
    if (arguments == NULL || arguments->words.items->len > 0 || words->items->len > 3 ||
        g_hash_table_contains(shell->given, "$#"))
        return make_named_unknown(shell, words);
    shell->presumed = "$#";
    sim_shell_set(shell, "OPTIND", "1");
    return 1;
}

/* read -r -d '' NAME takes all the input, and fails as it finds no end mark. */
static gboolean read_all(SimShell *shell, const SimShellWords *words)
{
    guint count = words->items->len;
    if (shell->input == NULL || count < 4 || *sim_shell_word(words, count - 2) != '\0' ||
        !g_str_has_suffix(sim_shell_word(words, count - 3), "d"))
        return FALSE;
    g_autofree char *text = g_strstrip(g_strdup(shell->input));
    sim_shell_set(shell, sim_shell_word(words, count - 1), text);
    return TRUE;
}

/* read [-r] NAME..., and read [-r] -a NAME, of one known line. */
static int run_read(SimShell *shell, const SimShellWords *words)
{
    if (read_all(shell, words))
        return 1;
    const char *input = shell->input;
    guint first = 1;
    gboolean is_array = FALSE;
    for (const char *word; *(word = sim_shell_word(words, first)) == '-'; first++) {
        is_array |= strchr(word, 'a') != NULL;
        input = word[strspn(word, "-ra")] == '\0' ? input : NULL;
    }
    if (input == NULL || sim_find_unknown(input) != NULL || strchr(input, '\\') != NULL ||
        *input == '\0' || strcspn(input, "\n") + 1 != strlen(input))
        return make_named_unknown(shell, words);
    SimShellWords fields = sim_shell_new_words(shell);
    sim_shell_split(shell, sim_shell_format(shell, "%.*s", (int)strlen(input) - 1, input), &fields);
    fields.n_known = G_MAXUINT;
    if (first == words->items->len || (!is_array && fields.items->len > words->items->len - first))
        return make_named_unknown(shell, words);
    if (is_array)
        sim_shell_store(shell, sim_shell_word(words, first), (SimShellVariable){.words = fields});
    for (guint i = first; i < words->items->len && !is_array; i++)
        sim_shell_set(shell, sim_shell_word(words, i), sim_shell_word(&fields, i - first));
    return 0;
}

static int refuse_command(SimShell *shell, const SimShellWords *words)
{
    sim_shell_refuse(shell, "\"%s\" is not read; assign the values plainly",
                     sim_shell_word(words, 0));
    return 0;
}

static int run_shopt(SimShell *shell, const SimShellWords *words)
{
    for (guint i = 2; i < words->items->len && g_str_equal(sim_shell_word(words, 1), "-s"); i++) {
        if (g_str_equal(sim_shell_word(words, i), "nocasematch"))
            sim_shell_refuse(shell, "\"shopt -s nocasematch\" is not read; match one letter case");
    }
    return 0;
}

gboolean sim_shell_run_builtin(SimShell *shell, const SimShellWords *words)
{
    static const struct {
        const char *names;
        int (*run)(SimShell *shell, const SimShellWords *words);
    } builtins[] = {
        {": true false", run_constant},
        {"exit return", run_exit},
        {"break continue", run_break},
        {"shift", run_shift},
        {"set", run_set},
        {"shopt", run_shopt},
        {"unset", run_unset},
        {"let", run_let},
        {"eval", run_eval},
        {"source .", sim_shell_source},
        {"cd pushd popd", run_cd},
        {"read", run_read},
        {"mapfile readarray", make_named_unknown},
        {"getopts", run_getopts},
        {"test [", sim_shell_test},
        {"select export declare local", refuse_command},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(builtins); i++) {
        if (sim_list_has(builtins[i].names, sim_shell_word(words, 0))) {
            sim_shell_set_status(shell, builtins[i].run(shell, words));
            return TRUE;
        }
    }
    return FALSE;
}
