/* The values that a script holds, known and unknown. */
#include "input/shell/state.h"

#include <string.h>

gboolean sim_shell_is_live(const SimShell *shell)
{
    return shell->state != NULL && shell->error == NULL;
}

gboolean sim_shell_spend(SimShell *shell, gsize bytes)
{
    shell->work_bytes += bytes;
    if (shell->work_bytes > (gsize)SIM_MAX_WORK_MIB << 20 && shell->error == NULL)
        sim_shell_refuse(shell,
                         "the script is over the limit of %d MiB with its variables filled in and "
                         "its loops written out; keep only the job's flags",
                         SIM_MAX_WORK_MIB);
    return shell->error == NULL;
}

const char *sim_shell_save(SimShell *shell, const char *text)
{
    return shell->error == NULL && sim_shell_spend(shell, strlen(text) + 1)
               ? g_string_chunk_insert(shell->script->strings, text)
               : "";
}

const char *sim_shell_format(SimShell *shell, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return sim_shell_save(shell, text);
}

SimShellWords sim_shell_new_words(SimShell *shell)
{
    SimShellWords words = {g_ptr_array_new(), G_MAXUINT, FALSE};
    g_ptr_array_add(shell->script->arrays, words.items);
    sim_shell_spend(shell, SIM_STEP_BYTES);
    return words;
}

void sim_shell_add_word(SimShell *shell, SimShellWords *words, const char *text)
{
    if (sim_shell_spend(shell, sizeof text))
        g_ptr_array_add(words->items, (gpointer)text);
}

SimShellWords sim_shell_one_word(SimShell *shell, const char *text)
{
    SimShellWords words = sim_shell_new_words(shell);
    if (text != NULL)
        sim_shell_add_word(shell, &words, text);
    return words;
}

SimShellWords sim_shell_unknown_list(SimShell *shell, const char *text)
{
    SimShellWords words = sim_shell_one_word(shell, text);
    words.n_known = 0;
    return words;
}

SimShellWords sim_shell_words_from(SimShell *shell, const SimShellWords *words, guint start)
{
    SimShellWords rest = sim_shell_new_words(shell);
    for (guint i = start; i < words->items->len && shell->error == NULL; i++)
        sim_shell_add_word(shell, &rest, words->items->pdata[i]);
    if (words->n_known != G_MAXUINT)
        rest.n_known = words->n_known - MIN(start, words->n_known);
    rest.may_have_more = words->may_have_more;
    return rest;
}

const char *sim_shell_join(SimShell *shell, const SimShellWords *words, const char *between)
{
    g_autoptr(GString) text = g_string_new("");
    const char *before = "";
    for (guint i = 0; i < words->items->len; i++) {
        const char *item = words->items->pdata[i];
        if (item == NULL || shell->error != NULL || !sim_shell_spend(shell, strlen(item)))
            continue;
        g_string_append(g_string_append(text, before), item);
        before = between;
    }
    return sim_shell_save(shell, text->str);
}

const char *sim_shell_word(const SimShellWords *words, guint index)
{
    return index < words->items->len && words->items->pdata[index] != NULL
               ? words->items->pdata[index]
               : "";
}

/* Each marker costs SIM_WORD_BYTES, so the budget ends before their three digits do. */
const char *sim_shell_add_unknown(SimShell *shell, SimUnknown unknown)
{
    guint number = shell->script->unknowns->len;
    sim_shell_spend(shell, SIM_WORD_BYTES);
    g_array_append_val(shell->script->unknowns, unknown);
    const guchar marker[] = {SIM_MARKER, 128 | (number >> 12 & 63), 128 | (number >> 6 & 63),
                             128 | (number & 63), 0};
    return g_string_chunk_insert(shell->script->strings, (const char *)marker);
}

const char *sim_shell_unknown(SimShell *shell, SimUnknownKind kind, const char *name)
{
    const char *cause = sim_shell_format(shell, "%s:%u", shell->place.file, shell->place.line);
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    return sim_shell_add_unknown(shell,
                                 (SimUnknown){kind, sim_shell_save(shell, valid), cause, {"", ""}});
}

const char *sim_shell_unknown_output(SimShell *shell)
{
    return sim_shell_unknown(shell, SIM_UNKNOWN_TEXT, "$(...)");
}

const char *sim_shell_unknown_from(SimShell *shell, SimUnknownKind kind, const char *text)
{
    const char *marker = sim_find_unknown(text);
    marker = marker != NULL ? marker : sim_shell_unknown(shell, kind, "$(...)");
    SimUnknown unknown = sim_script_unknown(shell->script, marker);
    unknown.kind = kind;
    unknown.choices[0] = kind == SIM_UNKNOWN_CHOICE ? sim_shell_save(shell, text) : "";
    unknown.choices[1] = "";
    return sim_shell_add_unknown(shell, unknown);
}

int sim_shell_test_empty(SimShell *shell, const char *text)
{
    const char *presumed = shell->presumed;
    int status = 0;
    gboolean has_blanks = FALSE;
    while (*text != '\0') {
        if (!sim_is_unknown_at(text)) {
            if (!g_ascii_isspace(*text++))
                return 1;
            has_blanks = TRUE;
            continue;
        }
        SimUnknown unknown = sim_script_unknown(shell->script, text);
        if (unknown.kind == SIM_UNKNOWN_WORD || (unknown.kind == SIM_UNKNOWN_UNSET &&
                                                 g_hash_table_contains(shell->given, unknown.name)))
            return 1;
        status = unknown.kind == SIM_UNKNOWN_UNSET ? status : SIM_STATUS_UNKNOWN;
        presumed = unknown.name;
        text += SIM_MARKER_BYTES;
    }
    if (status == 0 && !has_blanks)
        shell->presumed = presumed;
    return status == 0 ? has_blanks : status;
}

const SimShellVariable *sim_shell_find(const SimShell *shell, const char *name)
{
    return shell->state != NULL ? g_hash_table_lookup(shell->state->variables, name) : NULL;
}

const char *sim_shell_get(const SimShell *shell, const char *name)
{
    const SimShellVariable *variable = sim_shell_find(shell, name);
    return variable != NULL && variable->words.items->len > 0 ? variable->words.items->pdata[0]
                                                              : NULL;
}

SimShellVariable sim_shell_edit(SimShell *shell, const char *name)
{
    const SimShellVariable *old = sim_shell_find(shell, name);
    if (old == NULL)
        return (SimShellVariable){.words = sim_shell_new_words(shell)};
    SimShellVariable copy = *old;
    copy.words = sim_shell_words_from(shell, &old->words, 0);
    if (old->keys != NULL)
        g_ptr_array_add(shell->script->arrays, copy.keys = g_ptr_array_copy(old->keys, NULL, NULL));
    return copy;
}

void sim_shell_restore(SimShell *shell, const char *name, const SimShellVariable *variable)
{
    if (shell->state != NULL && variable != NULL)
        g_hash_table_insert(shell->state->variables, (gpointer)sim_shell_save(shell, name),
                            (gpointer)variable);
    else if (shell->state != NULL)
        g_hash_table_remove(shell->state->variables, name);
}

void sim_shell_store(SimShell *shell, const char *name, SimShellVariable variable)
{
    const SimShellVariable *old = sim_shell_find(shell, name);
    if (!sim_shell_is_live(shell) || (old != NULL && old->is_readonly && !variable.is_readonly))
        return;
    SimShellVariable *stored = g_memdup2(&variable, sizeof variable);
    g_ptr_array_add(shell->script->arena, stored);
    sim_shell_restore(shell, name, stored);
    gpointer kept = (gpointer)sim_shell_save(shell, name);
    if (g_hash_table_insert(shell->used, kept, GINT_TO_POINTER(FALSE)))
        g_ptr_array_add(shell->names, kept);
}

void sim_shell_set(SimShell *shell, const char *name, const char *text)
{
    sim_shell_set_element(shell, name, NULL, text);
}

void sim_shell_make_unknown(SimShell *shell, const char *name)
{
    const char *marker =
        sim_shell_unknown(shell, SIM_UNKNOWN_TEXT, sim_shell_format(shell, "$%s", name));
    sim_shell_store(shell, name,
                    (SimShellVariable){.words = sim_shell_unknown_list(shell, marker)});
}

void sim_shell_export(SimShell *shell, const char *name, const char *text)
{
    SimShellWords words = sim_shell_one_word(shell, sim_shell_save(shell, text));
    sim_shell_store(shell, name, (SimShellVariable){words, .is_exported = TRUE});
}

void sim_shell_write(SimShell *shell, const char *text)
{
    if (!shell->keeps_output || *text == '\0')
        return;
    const char *before = sim_shell_get(shell, ">");
    sim_shell_set(shell, ">", sim_shell_format(shell, "%s%s", before != NULL ? before : "", text));
}

void sim_shell_set_status(SimShell *shell, int status)
{
    if (shell->state != NULL)
        shell->state->status = status;
}

/* With no state, nothing runs, whatever the status. */
int sim_shell_status(const SimShell *shell)
{
    return shell->state != NULL ? shell->state->status : 1;
}
