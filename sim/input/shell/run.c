/* The flow of control: lists, tests, loops, pipes and subshells. */
#include <string.h>

#include "input/shell/state.h"

/* After this many passes, a loop is treated as one of unknown length. The lower limit is for a loop
 * that starts programs, such as one that retries a job. */
enum { MAX_LAUNCHING_PASSES = 32, MAX_PASSES = 4096 };

static void run_node(SimShell *shell, const SimShellNode *node);

void sim_shell_run(SimShell *shell, const SimShellNode *list)
{
    for (; list != NULL && sim_shell_is_live(shell); list = list->next)
        run_node(shell, list);
}

/* A command that fails here does not end the script under `set -e`. */
static int run_condition(SimShell *shell, const SimShellNode *list)
{
    shell->n_conditions++;
    sim_shell_run(shell, list);
    shell->n_conditions--;
    return sim_shell_status(shell);
}

/* Gives the state of the other path. */
static SimShellState *fork_state(SimShell *shell, SimShellPlace test)
{
    shell->n_unknown_steps++;
    shell->test = test;
    return sim_shell_copy_state(shell);
}

static void run_branch(SimShell *shell, const SimShellNode *node, int status)
{
    const SimShellNode *branch = status == 0 ? node->second : node->third;
    sim_shell_set_status(shell, branch == NULL && node->kind == SIM_NODE_IF ? 0 : status);
    sim_shell_run(shell, branch);
}

/* if, && and || */
static void run_branches(SimShell *shell, const SimShellNode *node)
{
    int status = run_condition(shell, node->first);
    if (status != SIM_STATUS_UNKNOWN) {
        run_branch(shell, node, status);
        return;
    }
    SimShellState *other = fork_state(shell, node->place);
    run_branch(shell, node, 0);
    SimShellState *one = shell->state;
    shell->state = other;
    shell->test = node->place;
    run_branch(shell, node, SIM_STATUS_FAILED);
    shell->state = sim_shell_merge(shell, one, shell->state, node->place);
}

static int match_item(SimShell *shell, const char *text, const SimShellNode *item)
{
    int status = 1;
    for (const SimShellWord *word = item->words; word != NULL && status != 0; word = word->next) {
        int next = sim_shell_match(shell, text, sim_shell_expand_pattern(shell, word->parts));
        status = next == 1 ? status : next;
    }
    return status;
}

static void run_case(SimShell *shell, const SimShellNode *node)
{
    const char *text = sim_shell_expand_text(shell, node->words->parts);
    SimShellTarget end = {0};
    sim_shell_set_status(shell, 0);
    for (const SimShellNode *item = node->first; item != NULL && sim_shell_is_live(shell);
         item = item->next) {
        int status = match_item(shell, text, item);
        if (status == 1)
            continue;
        SimShellState *unmatched = status != 0 ? fork_state(shell, node->place) : NULL;
        const SimShellNode *last = item;
        for (sim_shell_run(shell, last->first); g_str_equal(last->name, ";&") && last->next != NULL;
             sim_shell_run(shell, last->first))
            last = last->next;
        item = status == 0 ? last : item;
        if (!g_str_equal(last->name, ";;&"))
            sim_shell_jump(shell, &end);
        shell->state = sim_shell_merge(shell, shell->state, unmatched, node->place);
    }
    sim_shell_rejoin(shell, &end);
}

static void run_pass(SimShell *shell, const SimShellNode *loop)
{
    SimShellTarget next = {.outer = shell->scope.on_continue};
    shell->scope.on_continue = &next;
    sim_shell_run(shell, loop->second);
    shell->scope.on_continue = next.outer;
    sim_shell_rejoin(shell, &next);
    run_condition(shell, loop->third);
}

static guint count_unknowns(SimShell *shell)
{
    guint count = 0;
    for (guint i = 0; i < shell->names->len && sim_shell_spend(shell, 16); i++) {
        const SimShellVariable *variable = sim_shell_find(shell, shell->names->pdata[i]);
        count += variable != NULL && sim_find_unknown(sim_shell_join(shell, &variable->words, ""));
    }
    return count;
}

/* A loop of unknown length runs until no further variable turns unknown. */
static void run_unbounded_loop(SimShell *shell, const SimShellNode *loop, const char *item)
{
    for (guint pass = 0, n_unknowns = 0; sim_shell_is_live(shell); pass++) {
        SimShellState *before = fork_state(shell, loop->place);
        if (loop->kind == SIM_NODE_FOR)
            sim_shell_set(shell, loop->name, item);
        run_pass(shell, loop);
        run_condition(shell, loop->first);
        shell->state = sim_shell_merge(shell, before, shell->state, loop->place);
        guint n_before = n_unknowns;
        n_unknowns = count_unknowns(shell);
        if (pass > 0 && n_unknowns <= n_before)
            break;
    }
    sim_shell_set_status(shell, SIM_STATUS_UNKNOWN);
}

static void run_while(SimShell *shell, const SimShellNode *loop)
{
    guint n_unknown_steps = shell->n_unknown_steps;
    int last_status = 0;
    for (guint pass = 0; sim_shell_is_live(shell); pass++) {
        int status = run_condition(shell, loop->first);
        gboolean has_unknown_steps = n_unknown_steps != shell->n_unknown_steps;
        if (status > 0) {
            sim_shell_set_status(shell, last_status);
            return;
        }
        if (status != 0 || pass == MAX_PASSES ||
            (has_unknown_steps && pass >= MAX_LAUNCHING_PASSES)) {
            run_unbounded_loop(shell, loop, NULL);
            return;
        }
        run_pass(shell, loop);
        last_status = loop->third != NULL ? 0 : sim_shell_status(shell);
    }
}

static void run_for(SimShell *shell, const SimShellNode *loop)
{
    SimShellWords items = sim_shell_new_words(shell);
    for (const SimShellWord *word = loop->words; word != NULL; word = word->next)
        sim_shell_expand(shell, word, &items);
    guint n_commands = shell->script->commands->len;
    sim_shell_set_status(shell, 0);
    for (guint i = 0; i < MIN(items.items->len, items.n_known) && sim_shell_is_live(shell); i++) {
        sim_shell_set(shell, loop->name, items.items->pdata[i]);
        run_pass(shell, loop);
        if (i >= MAX_LAUNCHING_PASSES && shell->script->commands->len > n_commands + i)
            items.n_known = MIN(items.n_known, i + 1);
    }
    if (items.n_known >= items.items->len)
        return;
    SimShellWords rest = sim_shell_words_from(shell, &items, items.n_known);
    const char *text = sim_shell_join(shell, &rest, " ");
    run_unbounded_loop(shell, loop, sim_shell_unknown_from(shell, SIM_UNKNOWN_CHOICE, text));
}

static void run_loop(SimShell *shell, const SimShellNode *loop)
{
    SimShellTarget end = {.outer = shell->scope.on_break};
    shell->scope.on_break = &end;
    (loop->kind == SIM_NODE_FOR ? run_for : run_while)(shell, loop);
    shell->scope.on_break = end.outer;
    sim_shell_rejoin(shell, &end);
}

void sim_shell_enter(SimShell *shell, SimSubshell *subshell)
{
    *subshell = (SimSubshell){shell->state, .scope = shell->scope};
    shell->state = sim_shell_copy_state(shell);
    shell->scope = (SimShellScope){.on_exit = &subshell->on_exit, .on_return = &subshell->on_exit};
}

void sim_shell_leave(SimShell *shell, SimSubshell *subshell)
{
    sim_shell_rejoin(shell, &subshell->on_exit);
    SimShellState *inner = shell->state;
    shell->state = subshell->state;
    shell->scope = subshell->scope;
    if (inner == NULL)
        return;
    GHashTableIter each;
    g_hash_table_iter_init(&each, inner->variables);
    for (gpointer name, variable; g_hash_table_iter_next(&each, &name, &variable);) {
        if (*(const char *)name == '>')
            sim_shell_restore(shell, name, variable);
    }
    sim_shell_set_status(shell, inner->status);
    sim_shell_free_state(inner);
}

static void run_subshell(SimShell *shell, const SimShellNode *list)
{
    SimSubshell subshell;
    sim_shell_enter(shell, &subshell);
    sim_shell_run(shell, list);
    sim_shell_leave(shell, &subshell);
}

/* Runs @list by @run, and gives its output instead of passing that on. */
static const char *capture_output(SimShell *shell, const SimShellNode *list,
                                  void (*run)(SimShell *shell, const SimShellNode *list))
{
    const SimShellVariable *before = sim_shell_find(shell, ">");
    gboolean kept_output = shell->keeps_output;
    sim_shell_restore(shell, ">", NULL);
    shell->keeps_output = TRUE;
    run(shell, list);
    const char *output = sim_shell_get(shell, ">");
    shell->keeps_output = kept_output;
    sim_shell_restore(shell, ">", before);
    return output != NULL ? output : "";
}

const char *sim_shell_capture(SimShell *shell, const SimShellNode *list)
{
    shell->n_conditions++;
    const char *output = capture_output(shell, list, run_subshell);
    shell->n_conditions--;
    return output;
}

/* If the first command may fail, the status depends on pipefail. */
static void run_pipe(SimShell *shell, const SimShellNode *node)
{
    const char *input = shell->input;
    shell->input = sim_shell_capture(shell, node->first);
    int first_status = sim_shell_status(shell);
    run_subshell(shell, node->second);
    shell->input = input;
    if (first_status != 0)
        sim_shell_set_status(shell, SIM_STATUS_UNKNOWN);
}

static void define_function(SimShell *shell, const SimShellNode *node)
{
    sim_shell_store(shell, sim_shell_format(shell, "%s()", node->name),
                    (SimShellVariable){sim_shell_new_words(shell), .function = node->first});
    sim_shell_set_status(shell, 0);
}

static void dispatch(SimShell *shell, const SimShellNode *node)
{
    switch (node->kind) {
    case SIM_NODE_SIMPLE:
        sim_shell_run_simple(shell, node);
        break;
    case SIM_NODE_GROUP:
        sim_shell_run(shell, node->first);
        break;
    case SIM_NODE_SUBSHELL:
    case SIM_NODE_BACKGROUND:
        run_subshell(shell, node->first);
        sim_shell_set_status(shell, node->kind == SIM_NODE_SUBSHELL ? sim_shell_status(shell) : 0);
        break;
    case SIM_NODE_PIPE:
        run_pipe(shell, node);
        break;
    case SIM_NODE_NOT:
        sim_shell_set_status(shell, sim_shell_negate(run_condition(shell, node->first)));
        break;
    case SIM_NODE_WHILE:
    case SIM_NODE_FOR:
        run_loop(shell, node);
        break;
    case SIM_NODE_CASE:
        run_case(shell, node);
        break;
    case SIM_NODE_TEST:
        sim_shell_set_status(shell, sim_shell_test_brackets(shell, node->words));
        break;
    case SIM_NODE_ARITHMETIC:
        sim_shell_set_status(shell, sim_shell_test_arithmetic(
                                        shell, sim_shell_expand_text(shell, node->words->parts)));
        break;
    case SIM_NODE_FUNCTION:
        define_function(shell, node);
        break;
    default:
        run_branches(shell, node);
    }
}

static void write_to_file(SimShell *shell, const SimShellNode *node, const char *name,
                          gboolean appends)
{
    const char *key = sim_shell_format(shell, ">%s", sim_shell_resolve(shell, name));
    const char *text = capture_output(shell, node, dispatch);
    const char *before = appends ? sim_shell_get(shell, key) : "";
    if (before == NULL || strlen(before) > SIM_MAX_SCRIPT_KIB << 10)
        before = sim_shell_unknown_output(shell);
    sim_shell_set(shell, key, sim_shell_format(shell, "%s%s", before, text));
}

/* For a program, bash does this in the program's own process, where assignments are lost. */
static const char *expand_input(SimShell *shell, const SimShellNode *node,
                                const SimShellRedirect *redirect)
{
    const SimShellPart *name = node->words != NULL ? node->words->parts : NULL;
    if (name == NULL || g_str_equal(name->text, ":") || g_str_equal(name->text, "read"))
        return sim_shell_expand_text(shell, redirect->target);
    SimSubshell subshell;
    sim_shell_enter(shell, &subshell);
    const char *text = sim_shell_expand_text(shell, redirect->target);
    sim_shell_leave(shell, &subshell);
    return text;
}

/* The list of redirections starts with the last, which wins. A compound command's input is taken
 * as unknown, since each command in it would use some up. */
static void run_redirected(SimShell *shell, const SimShellNode *node)
{
    const SimShellRedirect *last[2] = {NULL, NULL};
    for (const SimShellRedirect *each = node->redirects; each != NULL; each = each->next) {
        if (each->descriptor < 2 && last[each->descriptor] == NULL)
            last[each->descriptor] = each;
    }
    const char *input = shell->input;
    gboolean kept_output = shell->keeps_output;
    if (last[0] != NULL && node->kind == SIM_NODE_SIMPLE) {
        const char *text = expand_input(shell, node, last[0]);
        shell->input = g_str_equal(last[0]->operation, "<<<")
                           ? sim_shell_format(shell, "%s\n", text)
                       : last[0]->operation[1] == '<' ? text
                                                      : sim_shell_load(shell, text, NULL);
    } else if (node->kind != SIM_NODE_SIMPLE) {
        shell->input = NULL;
    }
    const char *file = last[1] != NULL ? sim_shell_expand_text(shell, last[1]->target) : NULL;
    shell->keeps_output &= file == NULL;
    if (file == NULL || g_str_equal(last[1]->operation, ">&") || g_str_has_prefix(file, "/dev/"))
        dispatch(shell, node);
    else
        write_to_file(shell, node, file, strstr(last[1]->operation, ">>") != NULL);
    shell->input = input;
    shell->keeps_output = kept_output;
}

static void run_node(SimShell *shell, const SimShellNode *node)
{
    shell->place = node->place;
    if (++shell->depth > SIM_MAX_DEPTH)
        sim_shell_refuse(shell,
                         "is over the limit of %d commands inside one another; keep only the "
                         "job's flags",
                         SIM_MAX_DEPTH);
    if (sim_shell_spend(shell, SIM_STEP_BYTES))
        run_redirected(shell, node);
    shell->depth--;

    if (node->kind <= SIM_NODE_ARITHMETIC && sim_shell_status(shell) > 0 &&
        shell->n_conditions == 0 && g_strcmp0(sim_shell_get(shell, "-e"), "on") == 0)
        sim_shell_jump(shell, shell->scope.on_exit);
}
