/* The words of a script: quotes, expansions and here-documents. */
#include <string.h>

#include "core/error.h"
#include "input/shell/syntax.h"

enum { MAX_NESTING = 64, MAX_SOURCE_CHARACTERS = 40, MAX_PLACEHOLDER_BYTES = 120 };

gpointer sim_shell_allocate(SimShellParser *parser, gsize size_bytes)
{
    gpointer memory = g_malloc0(size_bytes);
    g_ptr_array_add(parser->arena, memory);
    return memory;
}

char *sim_shell_copy(SimShellParser *parser, const char *text, gsize length)
{
    return memcpy(sim_shell_allocate(parser, length + 1), text, length);
}

SimShellPlace sim_shell_place(SimShellParser *parser)
{
    for (; parser->counted != NULL && parser->counted < parser->at; parser->counted++)
        parser->place.line += *parser->counted == '\n';
    return parser->place;
}

void sim_shell_set_error(GError **error, SimShellPlace place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    if (*error == NULL)
        (void)sim_refuse(error, "%s:%u: %s", place.file, place.line, valid);
}

void sim_shell_descend(SimShellParser *parser)
{
    if (++parser->depth > MAX_NESTING)
        sim_shell_reject(parser, sim_shell_place(parser),
                         "is over the limit of %d levels of nesting; keep only the job's flags",
                         MAX_NESTING);
}

gsize sim_shell_name_length(const char *text)
{
    gsize length = 0;
    while (g_ascii_isalpha(text[length]) || text[length] == '_' ||
           (length > 0 && g_ascii_isdigit(text[length])))
        length++;
    return length;
}

/* "<in >out" and "<in 2>log" are redirections. */
gsize sim_shell_placeholder_length(const char *text)
{
    if (text[0] != '<' || !(g_ascii_isalpha(text[1]) || text[1] == '/'))
        return 0;
    gsize length = 1;
    while (length < MAX_PLACEHOLDER_BYTES && strchr("<>\n;|&$", text[length]) == NULL)
        length++;
    gboolean is_redirect =
        text[length - 1] == ' ' || (g_ascii_isdigit(text[length - 1]) && text[length - 2] == ' ');
    return text[length] == '>' && !is_redirect ? length + 1 : 0;
}

/* The length of a backslash and its newline. Pasted text often has blanks between the two. */
static gsize continuation_length(const char *text)
{
    if (*text != '\\')
        return 0;
    gsize length = 1 + strspn(text + 1, " \t");
    return text[length] == '\n' ? length + 1 : text[length] == '\0' ? length : 0;
}

void sim_shell_skip_blanks(SimShellParser *parser)
{
    for (gsize length = 1; length > 0; parser->at += length) {
        parser->at += strspn(parser->at, " \t\r\f\v");
        length = *parser->at == '#' ? strcspn(parser->at, "\n") : continuation_length(parser->at);
        if (*parser->at == '\\' && length > 2)
            parser->blank_after_backslash_line = sim_shell_place(parser).line;
    }
}

static SimShellPart *new_part(SimShellParser *parser, SimShellPartKind kind, gboolean is_quoted)
{
    SimShellPart *part = sim_shell_allocate(parser, sizeof *part);
    *part = (SimShellPart){kind, is_quoted, "", "", "", .place = sim_shell_place(parser)};
    return part;
}

SimShellPart *sim_shell_text_part(SimShellParser *parser, const char *text, gsize length)
{
    SimShellPart *part = new_part(parser, SIM_PART_TEXT, FALSE);
    part->text = sim_shell_copy(parser, text, length);
    return part;
}

static SimShellPart *take_text(SimShellParser *parser, gsize length, gboolean is_quoted)
{
    SimShellPart *part = sim_shell_text_part(parser, parser->at, length);
    part->is_quoted = is_quoted;
    parser->at += length;
    return part;
}

static void close_with(SimShellParser *parser, char closer, SimShellPlace start)
{
    if (*parser->at == closer)
        parser->at++;
    else
        sim_shell_reject(parser, start, "a %s is not closed; close it, or remove it",
                         strchr(")]}", closer) != NULL ? "bracket" : "quote");
}

/* For a copy of some of the text of @outer. */
static SimShellParser inner_parser(SimShellParser *outer, const char *text, GError **error)
{
    return (SimShellParser){outer->arena, text, .place = sim_shell_place(outer),
                            .depth = outer->depth, .error = error};
}

SimShellPart *sim_shell_scan_text(SimShellParser *parser, const char *text)
{
    SimShellParser inner = inner_parser(parser, text, parser->error);
    SimShellPart *parts = sim_shell_scan(&inner, "", TRUE);
    if (*parser->error != NULL)
        parser->at += strlen(parser->at);
    return parts;
}

const char *sim_shell_take_arithmetic(SimShellParser *parser)
{
    if (strncmp(parser->at, "((", 2) != 0)
        return NULL;
    const char *start = parser->at + 2;
    const char *end = start;
    for (int depth = 0; *end != '\0' && (*end != ')' || depth > 0); end++)
        depth += (*end == '(') - (*end == ')');
    if (strncmp(end, "))", 2) != 0)
        return NULL;
    parser->at = end + 2;
    return sim_shell_copy(parser, start, (gsize)(end - start));
}

static gsize parameter_length(const char *text, gboolean is_braced)
{
    if (is_braced && g_ascii_isdigit(*text))
        return strspn(text, "0123456789");
    return *text != '\0' && strchr("0123456789@*#?$!-", *text) ? 1 : sim_shell_name_length(text);
}

static const char *take_operation(SimShellParser *parser)
{
    static const char *const operations[] = {":-", ":=", ":+", ":?", "##", "%%", "//",
                                             "/#", "/%", "^^", ",,", "-",  "=",  "+",
                                             "?",  "#",  "%",  "/",  "^",  ",",  ":"};
    for (gsize i = 0; i < G_N_ELEMENTS(operations); i++) {
        if (strncmp(parser->at, operations[i], strlen(operations[i])) == 0) {
            parser->at += strlen(operations[i]);
            return operations[i];
        }
    }
    return "";
}

static void scan_braces(SimShellParser *parser, SimShellPart *part)
{
    parser->at++;
    if ((*parser->at == '#' || *parser->at == '!') && parser->at[1] != '}')
        part->prefix = *parser->at++;
    part->text = take_text(parser, parameter_length(parser->at, TRUE), FALSE)->text;
    if (*parser->at == '[') {
        parser->at++;
        part->index = sim_shell_scan(parser, "]", FALSE);
        close_with(parser, ']', part->place);
    }
    const char *operation = part->operation = take_operation(parser);
    const char *stops = *operation == '/' ? "/}" : g_str_equal(operation, ":") ? ":}" : "}";
    part->first =
        sim_shell_scan(parser, stops, part->is_quoted && strpbrk(operation, "-=+?") != NULL);
    if (*parser->at == *stops && *stops != '}') {
        parser->at++;
        part->second = sim_shell_scan(parser, "}", FALSE);
    }
    if (*part->text == '\0' || (*operation == '\0' && part->first != NULL))
        part->kind = SIM_PART_PLACEHOLDER;
    close_with(parser, '}', part->place);
}

static void scan_parentheses(SimShellParser *parser, SimShellPart *part)
{
    const char *arithmetic = sim_shell_take_arithmetic(parser);
    part->kind = arithmetic != NULL ? SIM_PART_ARITHMETIC : SIM_PART_COMMAND;
    if (arithmetic != NULL) {
        part->first = sim_shell_scan_text(parser, arithmetic);
        return;
    }
    parser->at++;
    part->command = sim_shell_parse_list(parser);
    close_with(parser, ')', part->place);
}

static void scan_backticks(SimShellParser *parser, SimShellPart *part)
{
    g_autoptr(GString) text = g_string_new("");
    for (; *parser->at != '\0' && *parser->at != '`'; parser->at++) {
        parser->at += *parser->at == '\\' && parser->at[1] != '\0' && strchr("`$\\", parser->at[1]);
        g_string_append_c(text, *parser->at);
    }
    close_with(parser, '`', part->place);
    g_autoptr(GError) error = NULL;
    SimShellParser inner = inner_parser(parser, text->str, &error);
    part->command = sim_shell_parse_list(&inner);
    part->kind = error == NULL && *inner.at == '\0' ? SIM_PART_COMMAND : SIM_PART_PLACEHOLDER;
}

/* $'...', with the escapes of white space and quotes. */
static void scan_escapes(SimShellParser *parser, SimShellPart *part)
{
    g_autoptr(GString) text = g_string_new("");
    part->kind = SIM_PART_TEXT;
    for (parser->at++; *parser->at != '\0' && *parser->at != '\''; parser->at++) {
        char next = *parser->at;
        if (next == '\\' && parser->at[1] != '\0') {
            next = *++parser->at;
            part->kind = strchr("nt\\'\"", next) != NULL ? part->kind : SIM_PART_PLACEHOLDER;
            next = (char)(next == 'n' ? '\n' : next == 't' ? '\t' : next);
        }
        g_string_append_c(text, next);
    }
    close_with(parser, '\'', part->place);
    part->text = sim_shell_copy(parser, text->str, text->len);
    part->is_quoted = TRUE;
}

static const char *shorten_source(SimShellParser *parser, const char *start)
{
    gsize length = (gsize)(parser->at - start);
    g_autofree char *head = g_utf8_make_valid(start, (gssize)MIN(length, MAX_PLACEHOLDER_BYTES));
    g_strdelimit(head, "\n\t", ' ');
    g_autofree char *cut =
        g_utf8_substring(head, 0, MIN(g_utf8_strlen(head, -1), MAX_SOURCE_CHARACTERS));
    g_autofree char *source = g_strconcat(cut, strlen(cut) < strlen(head) ? "..." : "", NULL);
    return sim_shell_copy(parser, source, strlen(source));
}

static SimShellPart *scan_expansion(SimShellParser *parser, gboolean is_quoted)
{
    SimShellPart *part = new_part(parser, SIM_PART_PARAMETER, is_quoted);
    const char *start = parser->at++;
    if (*start == '`') {
        scan_backticks(parser, part);
    } else if (*start != '$') { /* <NAME>, <(command) or >(command) */
        if (*parser->at == '(')
            scan_parentheses(parser, part);
        else
            parser->at = start + sim_shell_placeholder_length(start);
        part->kind = SIM_PART_PLACEHOLDER;
    } else if (*parser->at == '(') {
        scan_parentheses(parser, part);
    } else if (*parser->at == '{') {
        scan_braces(parser, part);
    } else if (*parser->at == '[') {
        parser->at++;
        part->kind = SIM_PART_ARITHMETIC;
        part->first = sim_shell_scan(parser, "]", TRUE);
        close_with(parser, ']', part->place);
    } else if (*parser->at == '\'' && !is_quoted) {
        scan_escapes(parser, part);
    } else if (parameter_length(parser->at, FALSE) > 0) {
        part->text = take_text(parser, parameter_length(parser->at, FALSE), FALSE)->text;
    } else {
        part->kind = SIM_PART_TEXT;
        part->text = *parser->at == '"' && !is_quoted ? "" : "$";
    }
    part->source = shorten_source(parser, start);
    return part;
}

static SimShellPart *scan_quotes(SimShellParser *parser)
{
    SimShellPlace start = sim_shell_place(parser);
    char quote = *parser->at++;
    SimShellPart *parts = quote == '"' && *parser->at != '"'
                              ? sim_shell_scan(parser, "\"", TRUE)
                              : take_text(parser, strcspn(parser->at, (char[]){quote, 0}), TRUE);
    close_with(parser, quote, start);
    return parts;
}

static SimShellPart *scan_backslash(SimShellParser *parser, gboolean is_quoted)
{
    char next = parser->at[1];
    if (next == '\n') {
        parser->at += 2;
        return NULL;
    }
    parser->at += next != '\0' && (!is_quoted || strchr("$`\"\\", next) != NULL);
    return take_text(parser, 1, TRUE);
}

/* <NAME>, <(command) or >(command), within a word. */
static gboolean sees_angle_word(const SimShellParser *parser, const char *stops)
{
    const char *at = parser->at;
    return *stops == ' ' && (*at == '<' || *at == '>') &&
           (at[1] == '(' || sim_shell_placeholder_length(at) > 0);
}

static gboolean ends_here(const SimShellParser *parser, const char *stops)
{
    if (*stops == ' ' && *parser->at == '\\')
        return parser->at[1] != '\n' && continuation_length(parser->at) > 0;
    return strchr(stops, *parser->at) != NULL && !sees_angle_word(parser, stops);
}

SimShellPart *sim_shell_scan(SimShellParser *parser, const char *stops, gboolean is_quoted)
{
    g_autofree char *special = g_strconcat("\\$`\"'", stops, NULL);
    SimShellPart *parts = NULL;
    sim_shell_descend(parser);
    for (SimShellPart **tail = &parts; !ends_here(parser, stops);) {
        char next = *parser->at;
        if (next == '$' || next == '`' || sees_angle_word(parser, stops))
            *tail = scan_expansion(parser, is_quoted);
        else if ((next == '"' && *stops != '\0') || (next == '\'' && !is_quoted))
            *tail = scan_quotes(parser);
        else if (next == '\\')
            *tail = scan_backslash(parser, is_quoted);
        else
            *tail = take_text(parser, 1 + strcspn(parser->at + 1, special), is_quoted);
        while (*tail != NULL)
            tail = &(*tail)->next;
    }
    parser->depth--;
    return parts;
}

SimShellPart *sim_shell_scan_word(SimShellParser *parser)
{
    return sim_shell_scan(parser, " \t\r\f\v\n;|&()<>", FALSE);
}

/* Until its text is read, the target of a here-document is its end mark. */
static void read_here_document(SimShellParser *parser, SimShellRedirect *redirect)
{
    g_autoptr(GString) mark = g_string_new("");
    gboolean is_quoted = FALSE;
    for (const SimShellPart *part = redirect->target; part != NULL; part = part->next) {
        g_string_append(mark, part->kind == SIM_PART_TEXT ? part->text : part->source);
        is_quoted |= part->is_quoted;
    }
    g_autoptr(GString) text = g_string_new("");
    SimShellPlace start = sim_shell_place(parser);
    for (gboolean has_ended = FALSE; !has_ended;) {
        parser->at += g_str_equal(redirect->operation, "<<-") ? strspn(parser->at, "\t") : 0;
        if (*parser->at == '\0') {
            start.line -= start.line > 1;
            sim_shell_reject(parser, start,
                             "a here-document has no end; put its mark alone on a line");
            return;
        }
        gsize length = strcspn(parser->at, "\n");
        has_ended = length == mark->len && strncmp(parser->at, mark->str, length) == 0;
        length += parser->at[length] == '\n';
        g_string_append_len(text, parser->at, has_ended ? 0 : (gssize)length);
        parser->at += length;
    }
    redirect->target = is_quoted ? sim_shell_text_part(parser, text->str, text->len)
                                 : sim_shell_scan_text(parser, text->str);
}

void sim_shell_skip_lines(SimShellParser *parser)
{
    for (sim_shell_skip_blanks(parser); *parser->at == '\n'; sim_shell_skip_blanks(parser)) {
        parser->at++;
        for (; parser->pending != NULL; parser->pending = parser->pending->next_pending)
            read_here_document(parser, parser->pending);
    }
}
