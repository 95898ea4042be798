/* [ ], [[ ]] and patterns, with three outcomes: true, false and unknown. The job runs on another
 * machine, so only the files that come with the script are looked at. */
#include <fnmatch.h>
#include <string.h>

#include "input/formats/format.h"
#include "input/shell/state.h"

enum { UNKNOWN = SIM_STATUS_UNKNOWN };

typedef struct {
    SimShell *shell;
    SimShellWords words;
    gboolean is_double; /* [[ ]], where patterns match and numbers are expressions */
    guint at;
    gboolean has_failed;
} Test;

static const char *const binary_operators[] = {"=",   "==",  "!=",  "=~",  "<",   ">",
                                               "-eq", "-ne", "-lt", "-le", "-gt", "-ge",
                                               "-nt", "-ot", "-ef", NULL};

int sim_shell_negate(int status)
{
    return status == UNKNOWN ? UNKNOWN : status == 0;
}

int sim_shell_test_arithmetic(SimShell *shell, const char *text)
{
    const char *value = sim_shell_calculate(shell, text);
    return sim_find_unknown(value) != NULL ? UNKNOWN : g_str_equal(value, "0");
}

int sim_shell_match(SimShell *shell, const char *text, const char *pattern)
{
    if (g_str_equal(pattern, "*"))
        return 0;
    if (*pattern == '\0')
        return sim_shell_test_empty(shell, text);
    const char *bracket = strchr(pattern, '(');
    gboolean is_extended = bracket != NULL && (bracket == pattern || bracket[-1] != '\\');
    if (!sim_shell_spend(shell, 16 + strlen(text) * (1 + strlen(pattern) / 16) + strlen(pattern)) ||
        sim_find_unknown(text) != NULL || sim_find_unknown(pattern) != NULL || is_extended)
        return UNKNOWN;
    return fnmatch(pattern, text, 0) != 0;
}

/* "x$NAME" = x asks whether NAME is empty. */
static int test_equal(const Test *test, const char *left, const char *right)
{
    if (sim_find_unknown(left) == NULL && sim_find_unknown(right) != NULL && !test->is_double)
        return test_equal(test, right, left);
    if (sim_find_unknown(right) == NULL && sim_find_unknown(left) != NULL &&
        strpbrk(right, "*?[\\") == NULL && g_str_has_prefix(left, right) &&
        sim_is_all_unknown(left + strlen(right)))
        return sim_shell_test_empty(test->shell, left + strlen(right));
    if (test->is_double)
        return sim_shell_match(test->shell, left, right);
    return sim_find_unknown(left) != NULL ? UNKNOWN : !g_str_equal(left, right);
}

/* Perl's expressions, which bound their own work, match wherever POSIX's do. */
static int test_regex(SimShell *shell, const char *text, const char *pattern)
{
    sim_shell_make_unknown(shell, "BASH_REMATCH");
    if (!g_str_is_ascii(text) || !g_str_is_ascii(pattern) || strstr(pattern, "\\d") != NULL ||
        !sim_shell_spend(shell, (1 << 16) + strlen(text) * strlen(pattern)))
        return UNKNOWN;
    g_autofree char *bounded = g_strconcat("(*LIMIT_MATCH=10000)", pattern, NULL);
    g_autoptr(GRegex) regex =
        g_regex_new(bounded, G_REGEX_DOTALL | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
    g_autoptr(GError) error = NULL;
    gboolean is_found = regex != NULL && g_regex_match_full(regex, text, -1, 0, 0, NULL, &error);
    return regex == NULL || error != NULL ? UNKNOWN : !is_found;
}

static int read_integer(const Test *test, const char *text, gint64 *number)
{
    g_autofree char *bare =
        g_strstrip(g_strdup(test->is_double ? sim_shell_calculate(test->shell, text) : text));
    if (sim_find_unknown(bare) != NULL)
        return UNKNOWN;
    return g_ascii_string_to_signed(bare, 10, G_MININT64, G_MAXINT64, number, NULL) ? 0 : 2;
}

static int test_binary(Test *test, const char *left, const char *symbol, const char *right)
{
    if (g_str_equal(symbol, "=~"))
        return test_regex(test->shell, left, right);
    if (strchr(symbol, '=') != NULL)
        return *symbol == '!' ? sim_shell_negate(test_equal(test, left, right))
                              : test_equal(test, left, right);
    gint64 a = 0;
    gint64 b = 0;
    if (*symbol != '-' || sim_list_has("-nt -ot -ef", symbol))
        return UNKNOWN; /* the order of text depends on the locale */
    int first = read_integer(test, left, &a);
    int second = read_integer(test, right, &b);
    test->has_failed |= first > 0 || second > 0;
    if (first != 0 || second != 0)
        return UNKNOWN;
    return strstr(a < b ? "-lt -le -ne" : a > b ? "-gt -ge -ne" : "-le -ge -eq", symbol) == NULL;
}

static int test_unary(const Test *test, const char *symbol, const char *operand)
{
    SimShell *shell = test->shell;
    if (symbol[1] == 'v' && operand[sim_shell_name_length(operand)] == '\0') {
        const SimShellVariable *variable = sim_shell_find(shell, operand);
        if (variable != NULL)
            return variable->words.n_known == 0 ? UNKNOWN : variable->words.items->len == 0;
        return sim_shell_negate(
            sim_shell_test_empty(shell, sim_shell_element(shell, operand, NULL)));
    }
    if (symbol[1] == 'z' || symbol[1] == 'n')
        return symbol[1] == 'z' ? sim_shell_test_empty(shell, operand)
                                : sim_shell_negate(sim_shell_test_empty(shell, operand));
    const char *path = NULL;
    if (strchr("efr", symbol[1]) != NULL && sim_list_has("*.sh *env* *.conf *.cfg", operand) &&
        sim_shell_load(shell, operand, &path) != NULL && g_str_has_prefix(path, shell->folder))
        return 0;
    return *operand == '\0' ? 1 : UNKNOWN;
}

static const char *peek(const Test *test, guint ahead)
{
    return sim_shell_word(&test->words, test->at + ahead);
}

static gboolean take(Test *test, const char *symbol)
{
    gboolean is_next = g_str_equal(peek(test, 0), symbol);
    test->at += is_next;
    return is_next;
}

static int read_either(Test *test);

static int read_term(Test *test)
{
    guint n_left = test->words.items->len - MIN(test->at, test->words.items->len);
    const char *first = peek(test, 0);
    if (n_left >= 3 && g_strv_contains(binary_operators, peek(test, 1))) {
        const char *symbol = peek(test, 1);
        const char *right = peek(test, 2);
        test->at += 3;
        return test_binary(test, first, symbol, right);
    }
    test->at++;
    test->has_failed |= n_left == 0;
    if (n_left >= 2 && (g_str_equal(first, "!") || g_str_equal(first, "("))) {
        int status = UNKNOWN;
        if (++test->shell->depth < 2 * SIM_MAX_DEPTH)
            status = *first == '!' ? sim_shell_negate(read_term(test)) : read_either(test);
        test->shell->depth--;
        test->has_failed |= *first == '(' && !take(test, ")");
        return status;
    }
    if (n_left >= 2 && first[0] == '-' && g_ascii_isalpha(first[1]) && first[2] == '\0')
        return test_unary(test, first, sim_shell_word(&test->words, test->at++));
    return sim_shell_negate(sim_shell_test_empty(test->shell, first));
}

static int read_both(Test *test)
{
    int status = read_term(test);
    while (take(test, test->is_double ? "&&" : "-a")) {
        int next = read_term(test);
        status = status == 1 || next == 1 ? 1 : MIN(status, next);
    }
    return status;
}

static int read_either(Test *test)
{
    int status = read_both(test);
    while (take(test, test->is_double ? "||" : "-o")) {
        int next = read_both(test);
        status = status == 0 || next == 0 ? 0 : MIN(status, next);
    }
    return status;
}

/* A test that is ill-formed has the status 2. */
static int evaluate(Test *test)
{
    if (test->words.items->len == 0)
        return 1;
    int status = read_either(test);
    if (!test->has_failed && test->at == test->words.items->len)
        return status;
    return test->is_double || test->words.n_known != G_MAXUINT ? UNKNOWN : 2;
}

int sim_shell_test(SimShell *shell, const SimShellWords *words)
{
    Test test = {shell, sim_shell_words_from(shell, words, 1), .is_double = FALSE};
    GPtrArray *items = test.words.items;
    if (*sim_shell_word(words, 0) == '[') {
        if (!g_str_equal(sim_shell_word(&test.words, items->len - 1), "]"))
            return sim_find_unknown(sim_shell_join(shell, words, "")) != NULL ? UNKNOWN : 2;
        g_ptr_array_remove_index(items, items->len - 1);
    }
    /* With no quotes, an empty operand of -n is no word, and [ -n ] is true. */
    guint n_known = test.words.n_known;
    if (items->len > 1 && n_known == items->len - 1 && g_str_equal(items->pdata[n_known - 1], "-n"))
        g_ptr_array_remove_index(items, n_known);
    return evaluate(&test);
}

int sim_shell_test_brackets(SimShell *shell, const SimShellWord *words)
{
    Test test = {shell, sim_shell_new_words(shell), .is_double = TRUE};
    const char *before = "";
    for (const SimShellWord *word = words; word != NULL; word = word->next) {
        before = strchr(before, '=') != NULL && g_strv_contains(binary_operators, before)
                     ? sim_shell_expand_pattern(shell, word->parts)
                     : sim_shell_expand_text(shell, word->parts);
        sim_shell_add_word(shell, &test.words, before);
    }
    return evaluate(&test);
}
