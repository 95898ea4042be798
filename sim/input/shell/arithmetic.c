/* Bash's arithmetic: C's operators on 64-bit integers that wrap around. */
#include <string.h>

#include "input/shell/state.h"

typedef struct {
    gint64 number;
    const char *marker; /* stands for the number if that is unknown; else NULL */
} Value;

typedef struct {
    SimShell *shell;
    const char *at;
    gboolean is_skipped;       /* on the side of &&, || or ?: that is not evaluated */
    const char *maybe_skipped; /* the marker of the unknown test that decides this, or NULL */
    gboolean has_failed;
} Calculator;

typedef struct {
    const char *name, *index;
} Reference;

/* How tightly an operator binds. The others have the levels 3 to 10, in C's order. */
enum { SEQUENCE = -2, ASSIGNMENT, CONDITIONAL, OR, AND, POWER = 11 };

/* Longer symbols come before their prefixes. */
static const struct {
    const char *symbol;
    int level;
} operators[] = {{"||", OR}, {"&&", AND},        {"==", 6},      {"!=", 6}, {"<=", 7}, {">=", 7},
                 {"<<", 8},  {">>", 8},          {"**", POWER},  {"|", 3},  {"^", 4},  {"&", 5},
                 {"<", 7},   {">", 7},           {"+", 9},       {"-", 9},  {"*", 10}, {"/", 10},
                 {"%", 10},  {"?", CONDITIONAL}, {",", SEQUENCE}};

static Value read_expression(Calculator *calculator, int min_level);

static gboolean take(Calculator *calculator, const char *symbol)
{
    calculator->at += strspn(calculator->at, " \t\n\"");
    gboolean is_next = strncmp(calculator->at, symbol, strlen(symbol)) == 0;
    calculator->at += is_next ? strlen(symbol) : 0;
    return is_next;
}

static Value fail(Calculator *calculator)
{
    calculator->has_failed = TRUE;
    calculator->at = "";
    return (Value){0};
}

static const char *to_text(SimShell *shell, Value value)
{
    return value.marker != NULL ? sim_shell_unknown_from(shell, SIM_UNKNOWN_WORD, value.marker)
                                : sim_shell_format(shell, "%" G_GINT64_FORMAT, value.number);
}

static Value load(Calculator *calculator, Reference reference)
{
    SimShell *shell = calculator->shell;
    if (calculator->is_skipped)
        return (Value){0};
    const char *text =
        sim_shell_calculate(shell, sim_shell_element(shell, reference.name, reference.index));
    return (Value){g_ascii_strtoll(text, NULL, 10), sim_find_unknown(text)};
}

static Value store(Calculator *calculator, Reference reference, Value value)
{
    if (calculator->has_failed || calculator->maybe_skipped != NULL)
        value.marker = sim_shell_unknown_from(
            calculator->shell, SIM_UNKNOWN_WORD,
            calculator->maybe_skipped != NULL ? calculator->maybe_skipped : "");
    if (!calculator->is_skipped)
        sim_shell_set_element(calculator->shell, reference.name, reference.index,
                              to_text(calculator->shell, value));
    return value;
}

static guint64 power(guint64 base, guint64 exponent)
{
    guint64 result = 1;
    for (; exponent > 0; exponent /= 2, base *= base)
        result *= exponent % 2 == 1 ? base : 1;
    return result;
}

static gint64 compute(const char *symbol, gint64 a, gint64 b)
{
    gboolean is_doubled = symbol[1] == symbol[0];
    gboolean or_equal = symbol[1] == '=' && a == b;
    switch (*symbol) {
    case '|':
        return is_doubled ? a || b : a | b;
    case '&':
        return is_doubled ? a && b : a & b;
    case '^':
        return a ^ b;
    case '=':
        return a == b;
    case '!':
        return a != b;
    case '<':
        return is_doubled ? (gint64)((guint64)a << (b & 63)) : a < b || or_equal;
    case '>':
        return is_doubled ? a >> (b & 63) : a > b || or_equal;
    case '+':
        return (gint64)((guint64)a + (guint64)b);
    case '-':
        return (gint64)((guint64)a - (guint64)b);
    case '*':
        return (gint64)(is_doubled ? power((guint64)a, (guint64)b) : (guint64)a * (guint64)b);
    case '/':
        return b == -1 ? (gint64)(0 - (guint64)a) : b != 0 ? a / b : 0;
    default:
        return b == -1 || b == 0 ? 0 : a % b;
    }
}

static Value combine(Calculator *calculator, const char *symbol, Value a, Value b)
{
    if (a.marker != NULL || b.marker != NULL)
        return a.marker != NULL ? a : b;
    gboolean is_undefined = (strchr("/%", *symbol) != NULL && b.number == 0) ||
                            (g_str_equal(symbol, "**") && b.number < 0);
    if (is_undefined && !calculator->is_skipped)
        return fail(calculator);
    return (Value){compute(symbol, a.number, b.number), NULL};
}

/* NAME or NAME[index]; with a NULL name if there is none. */
static Reference read_reference(Calculator *calculator)
{
    take(calculator, "");
    const char *start = calculator->at;
    int length = (int)sim_shell_name_length(start);
    if (length == 0)
        return (Reference){0};
    Reference reference = {sim_shell_format(calculator->shell, "%.*s", length, start), NULL};
    calculator->at += length;
    const char *close = *calculator->at == '[' ? strchr(calculator->at, ']') : NULL;
    if (close != NULL) {
        reference.index = sim_shell_format(calculator->shell, "%.*s",
                                           (int)(close - calculator->at - 1), calculator->at + 1);
        calculator->at = close + 1;
    }
    return reference;
}

/* 10, 010, 0x10 or 2#10 */
static Value read_number(Calculator *calculator)
{
    if (!g_ascii_isdigit(*calculator->at))
        return fail(calculator);
    char *end = NULL;
    guint64 number = g_ascii_strtoull(calculator->at, &end, 0);
    if (*end == '#' && number >= 2 && number <= 36 && g_ascii_isalnum(end[1]))
        number = g_ascii_strtoull(end + 1, &end, (guint)number);
    calculator->at = end;
    return number == G_MAXUINT64 ? fail(calculator) : (Value){(gint64)number, NULL};
}

static Value read_primary(Calculator *calculator)
{
    if (take(calculator, "(")) {
        Value value = read_expression(calculator, SEQUENCE);
        return take(calculator, ")") ? value : fail(calculator);
    }
    if (sim_is_unknown_at(calculator->at)) {
        calculator->at += SIM_MARKER_BYTES;
        return (Value){0, calculator->at - SIM_MARKER_BYTES};
    }
    Reference reference = read_reference(calculator);
    if (reference.name == NULL)
        return read_number(calculator);
    Value value = load(calculator, reference);
    gint64 step = take(calculator, "++") ? 1 : take(calculator, "--") ? -1 : 0;
    if (step != 0)
        store(calculator, reference, combine(calculator, "+", value, (Value){step, NULL}));
    return value;
}

static Value read_unary(Calculator *calculator)
{
    take(calculator, "");
    const char *at = calculator->at;
    if (*at == '\0' || strchr("+-!~", *at) == NULL)
        return read_primary(calculator);
    if (strchr("+-", *at) != NULL && at[1] == *at && sim_shell_name_length(at + 2) > 0) {
        calculator->at += 2;
        Reference reference = read_reference(calculator);
        Value step = {*at == '+' ? 1 : -1, NULL};
        return store(calculator, reference,
                     combine(calculator, "+", load(calculator, reference), step));
    }
    calculator->at++;
    Value value = read_expression(calculator, POWER + 1);
    value.number = *at == '!'   ? !value.number
                   : *at == '~' ? ~value.number
                                : compute((char[]){*at, '\0'}, 0, value.number);
    return value;
}

/* An operand that is evaluated only if the truth of @test is @wanted. */
static Value read_guarded(Calculator *calculator, int min_level, Value test, gboolean wanted)
{
    Calculator outer = *calculator;
    calculator->is_skipped |= test.marker == NULL && (test.number != 0) != wanted;
    calculator->maybe_skipped = test.marker != NULL ? test.marker : outer.maybe_skipped;
    Value value = read_expression(calculator, min_level);
    calculator->is_skipped = outer.is_skipped;
    calculator->maybe_skipped = outer.maybe_skipped;
    return value;
}

/* Reads what follows the operator @symbol, and applies that. */
static Value read_operation(Calculator *calculator, Value left, const char *symbol, int level)
{
    if (level == SEQUENCE)
        return read_expression(calculator, ASSIGNMENT);
    if (level == CONDITIONAL) {
        Value if_true = read_guarded(calculator, SEQUENCE, left, TRUE);
        Value if_false = take(calculator, ":") ? read_guarded(calculator, ASSIGNMENT, left, FALSE)
                                               : fail(calculator);
        return left.marker != NULL ? left : left.number != 0 ? if_true : if_false;
    }
    Value right = level <= AND ? read_guarded(calculator, level + 1, left, level == AND)
                               : read_expression(calculator, MIN(level + 1, POWER));
    return combine(calculator, symbol, left, right);
}

/* NAME = value, NAME += value and the like; or else an operand. */
static Value read_assignment(Calculator *calculator)
{
    static const char *const symbols[] = {
        "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "="};
    const char *start = calculator->at;
    Reference reference = read_reference(calculator);
    gsize i = reference.name == NULL || take(calculator, "==") ? G_N_ELEMENTS(symbols) : 0;
    while (i < G_N_ELEMENTS(symbols) && !take(calculator, symbols[i]))
        i++;
    if (i == G_N_ELEMENTS(symbols)) {
        calculator->at = start;
        return read_unary(calculator);
    }
    g_autofree char *symbol = g_strndup(symbols[i], strlen(symbols[i]) - 1);
    Value old = *symbol != '\0' ? load(calculator, reference) : (Value){0};
    Value value = read_expression(calculator, ASSIGNMENT);
    if (strchr(",):", calculator->at[strspn(calculator->at, " \t\n\"")]) == NULL)
        fail(calculator);
    return store(calculator, reference,
                 *symbol != '\0' ? combine(calculator, symbol, old, value) : value);
}

/* Up to the first operator that binds less tightly than @min_level. */
static Value read_expression(Calculator *calculator, int min_level)
{
    if (++calculator->shell->depth >= 2 * SIM_MAX_DEPTH || !sim_shell_spend(calculator->shell, 32))
        fail(calculator);
    Value left = min_level <= ASSIGNMENT ? read_assignment(calculator) : read_unary(calculator);
    for (;;) {
        const char *start = calculator->at;
        gsize i = 0;
        while (i < G_N_ELEMENTS(operators) && !take(calculator, operators[i].symbol))
            i++;
        if (i == G_N_ELEMENTS(operators) || operators[i].level < min_level) {
            calculator->at = start;
            calculator->shell->depth--;
            return left;
        }
        left = read_operation(calculator, left, operators[i].symbol, operators[i].level);
    }
}

const char *sim_shell_calculate(SimShell *shell, const char *text)
{
    Calculator calculator = {.shell = shell, .at = text};
    if (shell->error != NULL || !sim_shell_spend(shell, strlen(text)) ||
        (take(&calculator, "") && *calculator.at == '\0'))
        return "0";
    Value value = read_expression(&calculator, SEQUENCE);
    take(&calculator, "");
    if (!calculator.has_failed && *calculator.at == '\0')
        return to_text(shell, value);
    if (sim_find_unknown(text) != NULL)
        return sim_shell_unknown_from(shell, SIM_UNKNOWN_WORD, text);
    g_autofree char *name = g_strdup_printf("$((%.40s))", text);
    return sim_shell_unknown(shell, SIM_UNKNOWN_WORD, g_strdelimit(name, "\n", ' '));
}
