/* A simple command: its assignments, declarations, and the call of a function or a program. */
#include <string.h>

#include "input/formats/format.h"
#include "input/shell/state.h"

/* The elements are expanded before the array is stored, since they may refer to its old value. */
static void assign_list(SimShell *shell, const SimShellWord *word)
{
    SimShellWords plain = sim_shell_new_words(shell);
    SimShellWords indexed = sim_shell_new_words(shell);
    for (const SimShellWord *element = word->elements; element != NULL; element = element->next) {
        if (element->index == NULL) {
            sim_shell_expand(shell, element, &plain);
            continue;
        }
        sim_shell_add_word(shell, &indexed, sim_shell_expand_text(shell, element->index));
        sim_shell_add_word(shell, &indexed, sim_shell_expand_text(shell, element->parts));
    }
    SimShellVariable variable = sim_shell_edit(shell, word->name);
    SimShellWords *words = &variable.words;
    if (variable.is_readonly)
        return;
    if (!word->appends)
        *words = sim_shell_new_words(shell);
    if (!word->appends && variable.keys != NULL)
        g_ptr_array_set_size(variable.keys, 0);
    if (plain.n_known != G_MAXUINT)
        words->n_known = MIN(words->n_known, words->items->len + plain.n_known);
    if (plain.items->len > 0 && (variable.keys != NULL || indexed.items->len > 0)) {
        words->n_known = 0;
        variable.keys = NULL;
    }
    for (guint i = 0; i < plain.items->len; i++)
        sim_shell_add_word(shell, words, plain.items->pdata[i]);
    sim_shell_store(shell, word->name, variable);
    for (guint i = 0; i + 1 < indexed.items->len && shell->error == NULL; i += 2)
        sim_shell_set_element(shell, word->name, indexed.items->pdata[i],
                              indexed.items->pdata[i + 1]);
}

static void mark_exported(SimShell *shell, const char *name, gboolean is_exported)
{
    SimShellVariable variable = sim_shell_edit(shell, name);
    variable.is_exported = is_exported;
    sim_shell_store(shell, name, variable);
}

static void assign(SimShell *shell, const SimShellWord *word)
{
    /* A list that grows from nothing is empty at first, unless unknown text may have started it. */
    const SimShellVariable *old = sim_shell_find(shell, word->name);
    if (word->appends && old == NULL && sim_shell_get(shell, ".") != NULL)
        sim_shell_set(shell, word->name, sim_shell_element(shell, word->name, NULL));
    if (word->is_list) {
        assign_list(shell, word);
        return;
    }
    const char *index = word->index != NULL ? sim_shell_expand_text(shell, word->index) : NULL;
    const char *text = sim_shell_expand_text(shell, word->parts);
    old = sim_shell_find(shell, word->name);
    if (word->appends && old != NULL)
        text = sim_shell_format(shell, old->is_integer ? "%s+(%s)" : "%s%s",
                                sim_shell_element(shell, word->name, index), text);
    sim_shell_set_element(shell, word->name, index, text);
    if (sim_shell_get(shell, "-a") != NULL)
        mark_exported(shell, word->name, TRUE);
}

/* @letters are the options: "x" for export, "r" for readonly, and "L" for a local variable. */
static void declare(SimShell *shell, const SimShellWord *word, gboolean has_value,
                    const char *letters)
{
    const char *name = word->name;
    gboolean is_new_local = shell->scope.shadowed != NULL && strchr(letters, 'L') != NULL &&
                            strchr(letters, 'g') == NULL &&
                            !g_hash_table_contains(shell->scope.shadowed, name);
    if (is_new_local)
        g_hash_table_insert(shell->scope.shadowed, (gpointer)name,
                            (gpointer)sim_shell_find(shell, name));
    SimShellVariable variable = sim_shell_edit(shell, name);
    if (is_new_local && (!has_value || word->appends)) {
        variable =
            (SimShellVariable){sim_shell_new_words(shell), .is_exported = variable.is_exported};
    } else if (sim_shell_find(shell, name) == NULL && strpbrk(letters, "aA") == NULL) {
        if (!word->appends)
            sim_shell_add_word(shell, &variable.words, sim_shell_element(shell, name, NULL));
        variable.words.n_known = word->appends ? G_MAXUINT : 0;
    }
    if (strchr(letters, 'A') != NULL && variable.keys == NULL) {
        variable.words = sim_shell_new_words(shell);
        variable.keys = sim_shell_new_words(shell).items;
    }
    variable.is_integer |= strchr(letters, 'i') != NULL;
    variable.is_exported |= strchr(letters, 'x') != NULL;
    if (!has_value || strpbrk(letters, "iA") != NULL || word->appends)
        sim_shell_store(shell, name, variable);
    if (has_value)
        assign(shell, word);
    variable = sim_shell_edit(shell, name);
    variable.is_exported |= strchr(letters, 'x') != NULL;
    variable.is_readonly |= strchr(letters, 'r') != NULL;
    sim_shell_store(shell, name, variable);
}

/* An argument of a declaration that was not typed as NAME=value. */
static void declare_text(SimShell *shell, const char *text, const char *letters)
{
    gsize length = sim_shell_name_length(text);
    const char *name = sim_shell_format(shell, "%.*s", (int)length, text);
    SimShellPart value = {SIM_PART_TEXT, TRUE, .text = text + length + (text[length] == '='),
                          .place = shell->place};
    const char *function = sim_shell_format(shell, "%s()", text);
    if (strchr(letters, 'f') != NULL && sim_shell_find(shell, function) != NULL)
        mark_exported(shell, function, TRUE);
    else if (strchr(letters, 'N') != NULL && sim_shell_find(shell, name) != NULL)
        mark_exported(shell, name, FALSE);
    else if (strpbrk(letters, "fFpN") != NULL)
        return;
    else if (length > 0 && (text[length] == '\0' || text[length] == '='))
        declare(shell, &(SimShellWord){&value, .name = name}, text[length] == '=', letters);
    else if (sim_find_unknown(text) != NULL)
        sim_shell_forget_variables(shell, "the unknown names");
}

static void run_declaration(SimShell *shell, const char *command, const SimShellWord *words)
{
    const char *letters = *command == 'e' ? "x" : *command == 'r' ? "r" : "L";
    for (const SimShellWord *word = words; word != NULL && shell->error == NULL;
         word = word->next) {
        SimShellWords texts = sim_shell_new_words(shell);
        if (word->name != NULL)
            declare(shell, word, TRUE, letters);
        else
            sim_shell_expand(shell, word, &texts);
        for (guint i = 0; i < texts.items->len; i++) {
            const char *text = texts.items->pdata[i];
            if (*command == 'e' && g_str_equal(text, "-n"))
                letters = "N";
            else if (*text == '+' || (*text == '-' && strpbrk(text, "nlu") != NULL))
                sim_shell_refuse(shell, "\"%s %s\" is not read; assign the values plainly", command,
                                 text);
            else if (*text == '-')
                letters = sim_shell_format(shell, "%s%s", letters, text);
            else
                declare_text(shell, text, letters);
        }
    }
    sim_shell_set_status(shell, 0);
}

static void restore_all(SimShell *shell, GHashTable *shadowed)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, shadowed);
    for (gpointer name, variable; g_hash_table_iter_next(&each, &name, &variable);)
        sim_shell_restore(shell, name, variable);
}

static void call_function(SimShell *shell, const SimShellNode *body, const SimShellWords *words)
{
    SimShellScope outer = shell->scope;
    SimShellTarget end = {0};
    g_autoptr(GHashTable) shadowed = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(shadowed, (gpointer) "@", (gpointer)sim_shell_find(shell, "@"));
    sim_shell_store(shell, "@", (SimShellVariable){.words = sim_shell_words_from(shell, words, 1)});
    shell->scope = (SimShellScope){outer.on_exit, .on_return = &end, .shadowed = shadowed};
    sim_shell_run(shell, body);
    sim_shell_rejoin(shell, &end);
    shell->scope = outer;
    restore_all(shell, shadowed);
}

/* Text that eval or source has run, and that is itself not known. Some tools print only the
 * variables of their own environments. */
static gboolean run_unknown_text(SimShell *shell, const SimShellWord *word)
{
    const SimShellPart *part = word->parts;
    const char *marker = part->kind == SIM_PART_TEXT ? sim_find_unknown(part->text) : NULL;
    const char *equals = marker != NULL ? strchr(marker, '=') : NULL;
    if (marker == NULL ||
        (equals == NULL && (word->next != NULL || !sim_is_all_unknown(part->text))))
        return FALSE;
    SimUnknown unknown = sim_script_unknown(shell->script, marker);
    if (unknown.kind != SIM_UNKNOWN_UNSET &&
        !sim_list_has("*conda* *mamba* *module* *lmod* *spack* *pyenv* *-agent*", unknown.name)) {
        sim_shell_forget_variables(shell, "the unknown text");
        shell->script->no_job_reason =
            sim_shell_format(shell, "%s:%u: this runs text that is not known, and no job is seen",
                             shell->place.file, shell->place.line);
    }
    sim_shell_set_status(shell, SIM_STATUS_UNKNOWN);
    return equals != NULL || strstr(unknown.choices[0], "--") == NULL;
}

static void call(SimShell *shell, const SimShellNode *node, SimShellWords words)
{
    const char *name = sim_shell_word(&words, 0);
    const SimShellVariable *function = sim_shell_find(shell, sim_shell_format(shell, "%s()", name));
    gboolean is_exec = g_str_equal(name, "exec") && words.items->len > 1;
    if (function != NULL && function->function != NULL) {
        call_function(shell, function->function, &words);
        return;
    }
    if (is_exec || ((g_str_equal(name, "builtin") || g_str_equal(name, "command")) &&
                    *sim_shell_word(&words, 1) != '-'))
        words = sim_shell_words_from(shell, &words, 1);
    if (!sim_shell_run_builtin(shell, &words) && !sim_shell_run_tool(shell, &words))
        sim_shell_launch(shell, &words, node->is_continued);
    if (is_exec)
        sim_shell_jump(shell, shell->scope.on_exit);
}

/* The status of assignments is that of the last command in them. */
static void run_assignments(SimShell *shell, const SimShellWord *words)
{
    gboolean has_command = FALSE;
    for (const SimShellWord *word = words; word != NULL && word->name != NULL; word = word->next) {
        assign(shell, word);
        for (const SimShellPart *part = word->parts; part != NULL; part = part->next)
            has_command |= part->kind == SIM_PART_COMMAND;
    }
    if (!has_command)
        sim_shell_set_status(shell, 0);
}

void sim_shell_run_simple(SimShell *shell, const SimShellNode *node)
{
    const SimShellWord *first = node->words;
    while (first != NULL && first->name != NULL)
        first = first->next;
    if (first != NULL && sim_shell_declares(first) && first->parts->next == NULL) {
        run_declaration(shell, first->parts->text, first->next);
        return;
    }
    if (first != NULL && run_unknown_text(shell, first))
        return;
    SimShellWords words = sim_shell_new_words(shell);
    for (const SimShellWord *word = first; word != NULL; word = word->next)
        sim_shell_expand(shell, word, &words);
    shell->place = node->place;
    if (words.items->len == 0) {
        run_assignments(shell, node->words);
        if (node->words == NULL && shell->input != NULL) /* $(<file) */
            sim_shell_write(shell, shell->input);
        else if (node->words == NULL && node->redirects != NULL && node->redirects->descriptor == 0)
            sim_shell_write(shell, sim_shell_unknown_output(shell));
        return;
    }
    g_autoptr(GHashTable) shadowed = g_hash_table_new(g_str_hash, g_str_equal);
    for (const SimShellWord *word = node->words; word != first; word = word->next) {
        if (!g_hash_table_contains(shadowed, word->name))
            g_hash_table_insert(shadowed, (gpointer)word->name,
                                (gpointer)sim_shell_find(shell, word->name));
        assign(shell, word);
        mark_exported(shell, word->name, TRUE);
    }
    if (sim_shell_is_live(shell))
        call(shell, node, words);
    restore_all(shell, shadowed);
}
