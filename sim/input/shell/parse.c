/* The grammar of bash's commands, with some leniency towards pasted lists of flags. */
#include <string.h>

#include "input/formats/format.h"
#include "input/shell/syntax.h"

enum { MAX_CHAIN = 150 };

static SimShellNode *parse_command(SimShellParser *parser);

static SimShellNode *new_node(SimShellParser *parser, SimShellNodeKind kind, SimShellNode *first)
{
    SimShellNode *node = sim_shell_allocate(parser, sizeof *node);
    node->kind = kind;
    node->first = first;
    node->place = first != NULL ? first->place : sim_shell_place(parser);
    return node;
}

static SimShellWord *new_word(SimShellParser *parser, SimShellPart *parts)
{
    SimShellWord *word = sim_shell_allocate(parser, sizeof *word);
    word->parts = parts;
    return word;
}

static gboolean sees(SimShellParser *parser, const char *symbol)
{
    sim_shell_skip_blanks(parser);
    return strncmp(parser->at, symbol, strlen(symbol)) == 0;
}

static gboolean take(SimShellParser *parser, const char *symbol)
{
    gboolean is_next = sees(parser, symbol);
    parser->at += is_next ? strlen(symbol) : 0;
    return is_next;
}

static gboolean sees_keyword(SimShellParser *parser, const char *keyword)
{
    return sees(parser, keyword) && strchr(" \t\n;|&()<>", parser->at[strlen(keyword)]) != NULL;
}

static gboolean take_keyword(SimShellParser *parser, const char *keyword)
{
    return sees_keyword(parser, keyword) && take(parser, keyword);
}

static void expect(SimShellParser *parser, const char *symbol, const SimShellNode *node)
{
    if (!take(parser, symbol))
        sim_shell_reject(parser, node->place, "this command lacks its \"%s\"; add it", symbol);
}

static void reject_symbol(SimShellParser *parser)
{
    int length = MAX((int)MIN(sim_shell_name_length(parser->at), 20), 1);
    if (strchr("\n", *parser->at) != NULL)
        sim_shell_reject(parser, sim_shell_place(parser), "a command is cut short; complete it");
    else
        sim_shell_reject(parser, sim_shell_place(parser),
                         "\"%.*s\" is out of place in a script; quote it, or remove it", length,
                         g_ascii_isgraph(*parser->at) ? parser->at : "?");
}

static SimShellWord *parse_word(SimShellParser *parser)
{
    sim_shell_skip_blanks(parser);
    SimShellPart *parts = sim_shell_scan_word(parser);
    if (parts == NULL)
        reject_symbol(parser);
    return new_word(parser, parts);
}

/* [index]=, [index]+=, = or += */
static gboolean take_equals(SimShellParser *parser, const char *at, SimShellWord *word)
{
    const char *end = *at == '[' ? at + strcspn(at, "]\n") : at;
    end += *at == '[' && *end == ']';
    word->appends = *end == '+';
    if (end[word->appends] != '=')
        return FALSE;
    if (*at == '[')
        word->index =
            sim_shell_scan_text(parser, sim_shell_copy(parser, at + 1, (gsize)(end - at - 2)));
    if (*parser->error == NULL)
        parser->at = end + word->appends + 1;
    return TRUE;
}

/* Bash rejects --moe-layer-freq ([0]*3+[1]*58), but a list of flags may have it. */
static SimShellPart *scan_argument(SimShellParser *parser)
{
    SimShellPart *parts = sim_shell_scan_word(parser);
    SimShellPart **tail = &parts;
    while (*parser->at == '(') {
        gsize length = 1;
        for (int depth = 1; depth > 0 && strchr("\n", parser->at[length]) == NULL; length++)
            depth += (parser->at[length] == '(') - (parser->at[length] == ')');
        while (*tail != NULL)
            tail = &(*tail)->next;
        *tail = sim_shell_text_part(parser, parser->at, length);
        parser->at += length;
        (*tail)->next = sim_shell_scan_word(parser);
    }
    return parts;
}

static void parse_elements(SimShellParser *parser, SimShellWord *list)
{
    SimShellPlace start = sim_shell_place(parser);
    SimShellWord **tail = &list->elements;
    list->is_list = TRUE;
    parser->at++;
    for (sim_shell_skip_lines(parser); !take(parser, ")"); sim_shell_skip_lines(parser)) {
        if (*parser->at == '\0') {
            sim_shell_reject(parser, start, "a bracket is not closed; close it, or remove it");
            return;
        }
        SimShellWord *word = *tail = new_word(parser, NULL);
        gboolean has_index = *parser->at == '[' && take_equals(parser, parser->at, word);
        word->parts = scan_argument(parser);
        if (word->parts == NULL && !has_index)
            reject_symbol(parser);
        tail = &word->next;
    }
}

static SimShellWord *parse_assignment(SimShellParser *parser)
{
    const char *name = parser->at;
    gsize length = sim_shell_name_length(name);
    SimShellWord *word = new_word(parser, NULL);
    if (length == 0 || !take_equals(parser, name + length, word))
        return NULL;
    word->name = sim_shell_copy(parser, name, length);
    if (*parser->at == '(')
        parse_elements(parser, word);
    else
        word->parts = sim_shell_scan_word(parser);
    return word;
}

static gboolean parse_redirect(SimShellParser *parser, SimShellNode *node)
{
    static const char *const operations[] = {"<<<", "<<-", "<<", "&>>", "&>", ">>",
                                             ">&",  "<&",  ">|", "<>",  ">",  "<"};
    sim_shell_skip_blanks(parser);
    const char *at = parser->at + (g_ascii_isdigit(*parser->at) ? 1 : 0);
    gsize i = 0;
    while (i < G_N_ELEMENTS(operations) && strncmp(at, operations[i], strlen(operations[i])) != 0)
        i++;
    if (i == G_N_ELEMENTS(operations) || at[1] == '(' || sim_shell_placeholder_length(at) > 0)
        return FALSE;
    SimShellRedirect *redirect = sim_shell_allocate(parser, sizeof *redirect);
    *redirect = (SimShellRedirect){operations[i], at > parser->at ? *parser->at - '0' : *at != '<',
                                   .next = node->redirects};
    node->redirects = redirect;
    parser->at = at + strlen(operations[i]);
    redirect->target = parse_word(parser)->parts;
    if (sim_list_has("<< <<-", operations[i])) {
        SimShellRedirect **tail = &parser->pending;
        while (*tail != NULL)
            tail = &(*tail)->next_pending;
        *tail = redirect;
    }
    return TRUE;
}

gboolean sim_shell_declares(const SimShellWord *word)
{
    return word->parts != NULL && word->parts->kind == SIM_PART_TEXT &&
           sim_list_has("export declare local readonly typeset", word->parts->text);
}

static SimShellNode *parse_simple(SimShellParser *parser)
{
    SimShellNode *node = new_node(parser, SIM_NODE_SIMPLE, NULL);
    const SimShellWord *command = NULL;
    for (SimShellWord **tail = &node->words;;) {
        if (parse_redirect(parser, node))
            continue;
        *tail = command == NULL || sim_shell_declares(command) ? parse_assignment(parser) : NULL;
        SimShellPart *parts = *tail == NULL ? scan_argument(parser) : NULL;
        if (*tail == NULL && parts == NULL)
            break;
        *tail = *tail != NULL ? *tail : new_word(parser, parts);
        command = command == NULL && parts != NULL ? *tail : command;
        tail = &(*tail)->next;
        for (; parts != NULL && parser->program_line == 0; parts = parts->next)
            parser->program_line = g_str_has_suffix(parts->text, ".py") ? node->place.line : 0;
    }
    if (node->words == NULL && node->redirects == NULL)
        reject_symbol(parser);
    node->is_continued = sim_shell_place(parser).line > node->place.line;
    return node;
}

static SimShellNode *parse_if(SimShellParser *parser)
{
    SimShellNode *first = new_node(parser, SIM_NODE_IF, NULL);
    SimShellNode *node = first;
    for (guint length = 0; length < MAX_CHAIN; length++) {
        node->first = sim_shell_parse_list(parser);
        expect(parser, "then", node);
        node->second = sim_shell_parse_list(parser);
        if (!take_keyword(parser, "elif"))
            break;
        node = node->third = new_node(parser, SIM_NODE_IF, NULL);
    }
    if (take_keyword(parser, "else"))
        node->third = sim_shell_parse_list(parser);
    expect(parser, "fi", first);
    return first;
}

static SimShellNode *parse_loop_body(SimShellParser *parser, const SimShellNode *loop)
{
    take(parser, ";");
    sim_shell_skip_lines(parser);
    expect(parser, "do", loop);
    SimShellNode *body = sim_shell_parse_list(parser);
    expect(parser, "done", loop);
    return body;
}

static SimShellNode *parse_while(SimShellParser *parser)
{
    SimShellNode *node = new_node(parser, SIM_NODE_WHILE, NULL);
    node->first = sim_shell_parse_list(parser);
    node->second = parse_loop_body(parser, node);
    return node;
}

static SimShellNode *parse_until(SimShellParser *parser)
{
    SimShellNode *node = parse_while(parser);
    node->first = new_node(parser, SIM_NODE_NOT, node->first);
    return node;
}

static SimShellNode *new_arithmetic(SimShellParser *parser, const char *text)
{
    SimShellNode *node = new_node(parser, SIM_NODE_ARITHMETIC, NULL);
    node->words = new_word(parser, sim_shell_scan_text(parser, text));
    return node;
}

/* for ((start; test; step)) is the start, and a while loop. */
static SimShellNode *parse_counting_for(SimShellParser *parser, const char *head)
{
    g_autofree char *padded = g_strconcat(head, ";;", NULL);
    g_auto(GStrv) clauses = g_strsplit(padded, ";", 4);
    SimShellNode *start = new_arithmetic(parser, clauses[0]);
    SimShellNode *loop = new_node(parser, SIM_NODE_WHILE, NULL);
    loop->first = new_arithmetic(parser, *g_strstrip(clauses[1]) != '\0' ? clauses[1] : "1");
    loop->third = new_arithmetic(parser, clauses[2]);
    loop->second = parse_loop_body(parser, loop);
    SimShellNode *both = new_node(parser, SIM_NODE_NOT, start); /* which `set -e` lets pass */
    both->next = loop;
    return new_node(parser, SIM_NODE_GROUP, both);
}

static SimShellNode *parse_for(SimShellParser *parser)
{
    sim_shell_skip_blanks(parser);
    const char *head = sim_shell_take_arithmetic(parser);
    if (head != NULL)
        return parse_counting_for(parser, head);
    SimShellNode *node = new_node(parser, SIM_NODE_FOR, NULL);
    node->name = sim_shell_copy(parser, parser->at, sim_shell_name_length(parser->at));
    parser->at += strlen(node->name);
    sim_shell_skip_lines(parser);
    if (take_keyword(parser, "in")) {
        SimShellWord **tail = &node->words;
        for (; !sees(parser, ";") && strchr("\n", *parser->at) == NULL; tail = &(*tail)->next)
            *tail = parse_word(parser);
    } else {
        node->words = new_word(parser, sim_shell_scan_text(parser, "$@"));
    }
    node->second = parse_loop_body(parser, node);
    return node;
}

static SimShellNode *parse_case_item(SimShellParser *parser)
{
    SimShellNode *item = new_node(parser, SIM_NODE_CASE_ITEM, NULL);
    SimShellWord **tail = &item->words;
    take(parser, "(");
    do {
        *tail = parse_word(parser);
        tail = &(*tail)->next;
    } while (take(parser, "|"));
    expect(parser, ")", item);
    item->first = sim_shell_parse_list(parser);
    item->name = take(parser, ";;&") ? ";;&" : take(parser, ";&") ? ";&" : ";;";
    take(parser, ";;");
    return item;
}

static SimShellNode *parse_case(SimShellParser *parser)
{
    SimShellNode *node = new_node(parser, SIM_NODE_CASE, NULL);
    node->words = parse_word(parser);
    sim_shell_skip_lines(parser);
    expect(parser, "in", node);
    SimShellNode **tail = &node->first;
    for (sim_shell_skip_lines(parser); *parser->at != '\0' && !sees_keyword(parser, "esac");
         sim_shell_skip_lines(parser)) {
        *tail = parse_case_item(parser);
        tail = &(*tail)->next;
    }
    expect(parser, "esac", node);
    return node;
}

/* Inside [[ ]], the symbols that end a word elsewhere are words. */
static SimShellPart *scan_test_word(SimShellParser *parser)
{
    static const char *const symbols[] = {"&&", "||", "(", ")", "<", ">"};
    if (sees(parser, "!("))
        return sim_shell_text_part(parser, parser->at++, 1);
    for (gsize i = 0; i < G_N_ELEMENTS(symbols); i++) {
        if (take(parser, symbols[i]))
            return sim_shell_text_part(parser, symbols[i], strlen(symbols[i]));
    }
    return scan_argument(parser);
}

static SimShellNode *parse_test(SimShellParser *parser)
{
    SimShellNode *node = new_node(parser, SIM_NODE_TEST, NULL);
    SimShellWord **tail = &node->words;
    gboolean is_regex = FALSE;
    for (sim_shell_skip_lines(parser); *parser->at != '\0' && !sees_keyword(parser, "]]");
         sim_shell_skip_lines(parser)) {
        gboolean precedes_regex = sees_keyword(parser, "=~");
        *tail = new_word(parser, is_regex ? sim_shell_scan(parser, "\t \n", FALSE)
                                          : scan_test_word(parser));
        if ((*tail)->parts == NULL)
            reject_symbol(parser);
        tail = &(*tail)->next;
        is_regex = precedes_regex;
    }
    expect(parser, "]]", node);
    return node;
}

static gsize function_name_length(const char *text)
{
    return strcspn(text, " \t\n;|&()<>$`\"'=\\");
}

static SimShellNode *parse_function(SimShellParser *parser)
{
    SimShellNode *node = new_node(parser, SIM_NODE_FUNCTION, NULL);
    sim_shell_skip_blanks(parser);
    node->name = sim_shell_copy(parser, parser->at, function_name_length(parser->at));
    parser->at += strlen(node->name);
    if (take(parser, "("))
        expect(parser, ")", node);
    sim_shell_skip_lines(parser);
    node->first = parse_command(parser);
    return node;
}

static gboolean sees_function(const char *text)
{
    const char *after = text + function_name_length(text);
    after += strspn(after, " \t");
    return after > text && *after == '(' && after[1 + strspn(after + 1, " \t")] == ')';
}

static SimShellNode *parse_compound(SimShellParser *parser)
{
    static const struct {
        const char *keyword;
        SimShellNode *(*parse)(SimShellParser *parser);
    } compounds[] = {{"if", parse_if},
                     {"while", parse_while},
                     {"until", parse_until},
                     {"for", parse_for},
                     {"case", parse_case},
                     {"[[", parse_test},
                     {"function", parse_function}};
    for (gsize i = 0; i < G_N_ELEMENTS(compounds); i++) {
        if (take_keyword(parser, compounds[i].keyword))
            return compounds[i].parse(parser);
    }
    const char *arithmetic = sim_shell_take_arithmetic(parser);
    if (arithmetic != NULL)
        return new_arithmetic(parser, arithmetic);
    gboolean is_group = take_keyword(parser, "{");
    if (!is_group && !take(parser, "("))
        return sees_function(parser->at) ? parse_function(parser) : NULL;
    SimShellNode *node = new_node(parser, is_group ? SIM_NODE_GROUP : SIM_NODE_SUBSHELL, NULL);
    node->first = sim_shell_parse_list(parser);
    expect(parser, is_group ? "}" : ")", node);
    return node;
}

static SimShellNode *parse_command(SimShellParser *parser)
{
    sim_shell_descend(parser);
    SimShellNode *node = parse_compound(parser);
    while (node != NULL && parse_redirect(parser, node))
        continue;
    node = node != NULL ? node : parse_simple(parser);
    parser->depth--;
    return node;
}

static SimShellNode *parse_pipeline(SimShellParser *parser)
{
    take_keyword(parser, "time");
    gboolean is_negated = take_keyword(parser, "!");
    SimShellNode *node = parse_command(parser);
    while (!sees(parser, "||") && (take(parser, "|&") || take(parser, "|"))) {
        sim_shell_skip_lines(parser);
        node = new_node(parser, SIM_NODE_PIPE, node);
        node->second = parse_command(parser);
    }
    return is_negated ? new_node(parser, SIM_NODE_NOT, node) : node;
}

/* statement = pipeline {("&&" | "||") pipeline} ["&" | ";"] */
static SimShellNode *parse_statement(SimShellParser *parser)
{
    SimShellNode *node = parse_pipeline(parser);
    for (gboolean is_and; (is_and = take(parser, "&&")) || take(parser, "||");) {
        sim_shell_skip_lines(parser);
        node = new_node(parser, SIM_NODE_AND_OR, node);
        *(is_and ? &node->second : &node->third) = parse_pipeline(parser);
    }
    if (take(parser, "&"))
        return new_node(parser, SIM_NODE_BACKGROUND, node);
    parser->at += parser->at[0] == ';' && parser->at[1] != ';' && parser->at[1] != '&';
    return node;
}

static gboolean sees_closer(SimShellParser *parser)
{
    static const char *const keywords[] = {"then", "elif", "else", "fi", "do", "done", "esac", "}"};
    for (gsize i = 0; i < G_N_ELEMENTS(keywords); i++) {
        if (sees_keyword(parser, keywords[i]))
            return TRUE;
    }
    return strchr(");", *parser->at) != NULL;
}

SimShellNode *sim_shell_parse_list(SimShellParser *parser)
{
    SimShellNode *list = NULL;
    SimShellNode **tail = &list;
    for (sim_shell_skip_lines(parser); !sees_closer(parser); sim_shell_skip_lines(parser)) {
        *tail = parse_statement(parser);
        tail = &(*tail)->next;
    }
    return list;
}

SimShellNode *sim_shell_parse_line(SimShellParser *parser)
{
    /* A list that is cut out of a script may come with its closing bracket. */
    do
        sim_shell_skip_lines(parser);
    while (parser->is_pasted && (take(parser, ")") || take_keyword(parser, "}")));

    SimShellNode *list = NULL;
    const char *ends = parser->is_pasted ? "\n)" : "\n";
    for (SimShellNode **tail = &list; strchr(ends, *parser->at) == NULL; tail = &(*tail)->next) {
        if (sees_closer(parser))
            reject_symbol(parser);
        *tail = parse_statement(parser);
        sim_shell_skip_blanks(parser);
    }
    sim_shell_skip_lines(parser);
    return *parser->error == NULL ? list : NULL;
}
