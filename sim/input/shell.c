#include "input/shell.h"

#include <math.h>
#include <string.h>

#include "input/format.h"

enum { MAX_DEPTH = 32, MAX_VALUE_BYTES = 1 << 16 };

typedef struct {
    SimScript *script;
    const char *at;
    guint depth;
} Scanner;

static gsize name_length(const char *text)
{
    gsize length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_')
        length++;
    return length;
}

static SimShellVariable *find_variable(const SimScript *script, const char *name, gsize length)
{
    for (guint i = 0; i < script->variables->len; i++) {
        SimShellVariable *variable = script->variables->pdata[i];
        if (strncmp(variable->name, name, length) == 0 && variable->name[length] == '\0')
            return variable;
    }
    return NULL;
}

static double evaluate(Scanner *scanner, const char *operators);

/* operand = "(" sum ")" | number | name */
static double evaluate_operand(Scanner *scanner)
{
    scanner->at += strspn(scanner->at, " ");
    if (*scanner->at == '(' && scanner->depth++ < MAX_DEPTH) {
        scanner->at++;
        double value = evaluate(scanner, "+-");
        gboolean is_closed = *scanner->at == ')';
        scanner->at += is_closed;
        return is_closed ? value : NAN;
    }
    gsize length = name_length(scanner->at);
    const SimShellVariable *variable = find_variable(scanner->script, scanner->at, length);
    g_autofree char *word = variable ? g_strdup(variable->value) : g_strndup(scanner->at, length);
    scanner->at += length;
    gint64 value = 0;
    return g_ascii_string_to_signed(word, 10, 0, G_MAXINT64, &value, NULL) ? (double)value : NAN;
}

/* sum = product {("+" | "-") product}; product = operand {("*" | "/") operand}. NAN if unknown. */
static double evaluate(Scanner *scanner, const char *operators)
{
    double value = 0;
    for (char sign = '+';; sign = *scanner->at++) {
        double term = *operators == '+' ? evaluate(scanner, "*/") : evaluate_operand(scanner);
        value = sign == '+'   ? value + term
                : sign == '-' ? value - term
                : sign == '*' ? value * term
                              : trunc(value / term);
        scanner->at += strspn(scanner->at, " ");
        if (*scanner->at == '\0' || strchr(operators, *scanner->at) == NULL)
            return value;
    }
}

/* The text inside the bracket at the scanner, which moves past it. The caller frees it. */
static char *take_bracket(Scanner *scanner)
{
    const char *start = scanner->at;
    char closer = *start == '(' ? ')' : '}';
    int depth = 0;
    do
        depth += (*scanner->at == *start) - (*scanner->at == closer);
    while (*++scanner->at != '\0' && depth > 0);
    return g_strndup(start + 1, (gsize)(scanner->at - start - 1 - (depth == 0)));
}

static void expand(Scanner *scanner, GString *out);

static void expand_all(const Scanner *outer, const char *text, GString *out)
{
    Scanner scanner = {outer->script, text, outer->depth + 1};
    while (*scanner.at != '\0') {
        if (*scanner.at == '$' && scanner.depth < MAX_DEPTH)
            expand(&scanner, out);
        else if (strchr("\"'", *scanner.at++) == NULL)
            g_string_append_c(out, scanner.at[-1]);
    }
}

/* $((sum)) is worked out, and $(command) is not. */
static void expand_parentheses(Scanner *scanner, GString *out)
{
    g_autofree char *inside = take_bracket(scanner);
    g_autoptr(GString) sum = g_string_new("");
    if (*inside == '(')
        expand_all(scanner, inside, sum);
    Scanner arithmetic = {scanner->script, sum->str, 0};
    double value = evaluate_operand(&arithmetic);
    if (isfinite(value))
        g_string_append_printf(out, "%.0f", value);
    else
        g_string_append(out, "$(...)");
}

/* $NAME, ${NAME}, ${NAME[@]}, ${NAME:-default} and the parentheses above. */
static void expand(Scanner *scanner, GString *out)
{
    if (*++scanner->at == '(') {
        expand_parentheses(scanner, out);
        return;
    }
    gboolean is_braced = *scanner->at == '{';
    g_autofree char *inside =
        is_braced ? take_bracket(scanner) : g_strndup(scanner->at, name_length(scanner->at));
    gsize length = name_length(inside);
    scanner->at += is_braced ? 0 : length;

    SimShellVariable *variable = find_variable(scanner->script, inside, length);
    const char *rest = inside + length + (inside[length] == ':');
    gboolean has_default = *rest == '-' || *rest == '=';
    gboolean is_plain =
        has_default || *rest == '\0' || g_str_equal(rest, "[@]") || g_str_equal(rest, "[*]");
    gboolean is_known = variable != NULL && is_plain &&
                        (strchr(variable->value, '$') == NULL || strstr(variable->value, "--"));
    if (variable != NULL) {
        variable->is_used = TRUE;
        scanner->script->work_bytes += strlen(variable->value);
    }
    if (has_default && (!is_known || *variable->value == '\0'))
        expand_all(scanner, rest + 1, out);
    else if (is_known && out->len < MAX_VALUE_BYTES &&
             scanner->script->work_bytes <= SIM_MAX_SCRIPT_WORK_BYTES)
        g_string_append(out, variable->value);
    else
        g_string_append_printf(out, "$%.*s", (int)length, inside);
}

static void read_quoted(Scanner *scanner, GString *out)
{
    const char *start = scanner->at;
    char quote = *scanner->at++;
    if (quote == '`')
        g_string_append_c(out, '$');
    while (*scanner->at != '\0' && *scanner->at != quote) {
        if (*scanner->at == '$' && quote == '"') {
            expand(scanner, out);
            continue;
        }
        scanner->at += *scanner->at == '\\' && quote == '"' && scanner->at[1] != '\0';
        g_string_append_c(out, *scanner->at++);
    }
    if (*scanner->at == '\0')
        scanner->script->open_quote = start;
    scanner->at += *scanner->at != '\0';
}

static void read_word(Scanner *scanner, GString *out)
{
    for (int depth = 0; *scanner->at != '\0' && !g_ascii_isspace(*scanner->at);) {
        char next = *scanner->at;
        if (depth == 0 && strchr(";|&)", next) != NULL)
            return;
        depth += (next == '(') - (next == ')');
        if (next == '\\' && (scanner->at[1] == '\0' || g_ascii_isspace(scanner->at[1])))
            return;
        if (next == '$') {
            expand(scanner, out);
        } else if (strchr("\"'`", next) != NULL) {
            read_quoted(scanner, out);
        } else {
            scanner->at += next == '\\';
            g_string_append_c(out, *scanner->at++);
        }
    }
}

/* Passes blanks, continuations and a comment, up to a word or the end of the line. */
static void skip_blanks(Scanner *scanner)
{
    for (;;) {
        while (*scanner->at != '\n' && g_ascii_isspace(*scanner->at))
            scanner->at++;
        if (*scanner->at == '#')
            scanner->at += strcspn(scanner->at, "\n");
        if (*scanner->at != '\\' || (scanner->at[1] != '\0' && !g_ascii_isspace(scanner->at[1])))
            return;
        scanner->at += 1 + strspn(scanner->at + 1, " \t");
        scanner->at += *scanner->at == '\n';
    }
}

static void read_array(Scanner *scanner, GString *out)
{
    scanner->at++;
    for (skip_blanks(scanner); *scanner->at != '\0' && *scanner->at != ')'; skip_blanks(scanner)) {
        const char *start = scanner->at;
        g_string_append_c(out, ' ');
        read_word(scanner, out);
        scanner->at += scanner->at == start;
    }
    scanner->at += *scanner->at == ')';
}

/* NAME=word, NAME=(words), and the same with += */
static gboolean read_assignment(Scanner *scanner)
{
    const char *name = scanner->at;
    gsize length = name_length(name);
    gboolean appends = name[length] == '+';
    if (length == 0 || name[length + appends] != '=')
        return FALSE;
    scanner->at += length + appends + 1;

    SimShellVariable *variable = find_variable(scanner->script, name, length);
    GString *value = g_string_new(variable != NULL && appends ? variable->value : "");
    (*scanner->at == '(' ? read_array : read_word)(scanner, value);
    if (variable == NULL) {
        g_ptr_array_add(scanner->script->variables, variable = g_new0(SimShellVariable, 1));
        variable->name = g_strndup(name, length);
    }
    g_free(variable->value);
    variable->value = g_string_free(value, FALSE);
    variable->is_used = FALSE;
    return TRUE;
}

/* The text of a here-document is data. It runs from the next line to one with its end mark. */
static void skip_here_document(Scanner *scanner, const char *command)
{
    const char *mark = strstr(command, "<<");
    if (mark == NULL || mark[2] == '<')
        return;
    mark += strspn(mark, "<- ");
    g_autofree char *end_mark = g_strndup(mark, name_length(mark));
    for (const char *line = scanner->at; *end_mark != '\0' && (line = strchr(line, '\n'));) {
        gsize length = strcspn(++line, "\n");
        scanner->script->work_bytes += length + 1;
        g_autofree char *text = g_strstrip(g_strndup(line, length));
        if (g_str_equal(text, end_mark)) {
            scanner->at = line + length;
            return;
        }
    }
}

static void read_command(Scanner *scanner)
{
    GString *command = g_string_new("");
    for (skip_blanks(scanner); strchr("\n;|&)", *scanner->at) == NULL; skip_blanks(scanner)) {
        gsize start = command->len;
        if (start == 0 && read_assignment(scanner))
            continue;
        read_word(scanner, command);
        scanner->script->has_branches |= start == 0 && sim_list_has("if case", command->str);
        if (start == 0 &&
            sim_list_has("export declare local readonly -a then else do {", command->str))
            g_string_truncate(command, 0);
        else
            g_string_append_c(command, ' ');
    }
    skip_here_document(scanner, command->str);
    scanner->at += *scanner->at != '\0';
    g_ptr_array_add(scanner->script->commands, g_string_free(command, FALSE));
}

static void free_variable(gpointer data)
{
    SimShellVariable *variable = data;
    g_free(variable->name);
    g_free(variable->value);
    g_free(variable);
}

SimScript *sim_script_parse(const char *text)
{
    SimScript *script = g_new0(SimScript, 1);
    script->commands = g_ptr_array_new_with_free_func(g_free);
    script->variables = g_ptr_array_new_with_free_func(free_variable);
    for (Scanner scanner = {script, text, 0};
         *scanner.at != '\0' && script->work_bytes <= SIM_MAX_SCRIPT_WORK_BYTES;)
        read_command(&scanner);
    return script;
}

void sim_script_free(SimScript *script)
{
    g_ptr_array_unref(script->commands);
    g_ptr_array_unref(script->variables);
    g_free(script);
}
