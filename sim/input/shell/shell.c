/* Reading a script from its start, as if it were given no arguments and no environment. */
#include "input/shell/state.h"

enum { MAX_READINGS = 32 };

static SimScript *new_script(void)
{
    SimScript *script = g_new0(SimScript, 1);
    script->commands = g_array_new(FALSE, FALSE, sizeof(SimShellCommand));
    script->lists = g_array_new(FALSE, FALSE, sizeof(SimShellList));
    script->unknowns = g_array_new(FALSE, FALSE, sizeof(SimUnknown));
    script->flag_summaries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    script->strings = g_string_chunk_new(1 << 14);
    script->arena = g_ptr_array_new_with_free_func(g_free);
    script->arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_array_append_val(script->unknowns, ((SimUnknown){SIM_UNKNOWN_TEXT, "$?", "", {"", ""}}));
    return script;
}

void sim_script_free(SimScript *script)
{
    g_array_unref(script->commands);
    g_array_unref(script->lists);
    g_array_unref(script->unknowns);
    g_hash_table_unref(script->flag_summaries);
    g_string_chunk_free(script->strings);
    g_ptr_array_unref(script->arena);
    g_ptr_array_unref(script->arrays);
    g_free(script);
}

static gboolean holds_flags(const char *text)
{
    for (const char *at = text; (at = strstr(at, "--")) != NULL; at++) {
        if (g_ascii_islower(at[2]) && (at == text || g_ascii_isspace(at[-1])))
            return TRUE;
    }
    return FALSE;
}

static void gather_lists(SimShell *shell)
{
    for (guint i = 0; i < shell->names->len; i++) {
        const char *name = shell->names->pdata[i];
        const SimShellVariable *variable = sim_shell_find(shell, name);
        if (variable == NULL || name[sim_shell_name_length(name)] != '\0')
            continue;
        SimShellList list = {name, sim_shell_join(shell, &variable->words, " "),
                             GPOINTER_TO_INT(g_hash_table_lookup(shell->used, name))};
        if (holds_flags(list.text))
            g_array_append_val(shell->script->lists, list);
    }
}

/* Gives whether the script has exited, on every path through it. */
static gboolean read_once(SimShell *shell, const char *text, const char *path)
{
    SimShellTarget on_exit = {0};
    shell->state = g_new0(SimShellState, 1);
    shell->state->variables = g_hash_table_new(g_str_hash, g_str_equal);
    shell->scope.on_exit = &on_exit;
    shell->place = (SimShellPlace){sim_shell_save(shell, path), 1};
    sim_shell_export(shell, "PWD", shell->folder);
    sim_slurm_submit(shell, text, NULL);
    shell->script->world_size = sim_slurm_gpus(shell);
    SimShellWords arguments = sim_shell_new_words(shell);
    arguments.may_have_more = TRUE;
    sim_shell_run_child(shell, text, path, arguments);

    gboolean has_exited = shell->state == NULL;
    if (has_exited)
        shell->script->no_job_reason =
            sim_shell_format(shell, "%s:%u: the script ends here before it launches a training job",
                             shell->place.file, shell->place.line);
    const SimShellVariable *size = sim_shell_find(shell, "WORLD_SIZE");
    if (size != NULL && size->is_exported)
        shell->script->world_size = sim_shell_get(shell, "WORLD_SIZE");
    gather_lists(shell);
    sim_shell_free_state(g_steal_pointer(&shell->state));
    sim_shell_free_state(on_exit.state);
    shell->scope.on_exit = NULL;
    return has_exited;
}

/* Every training command gives a micro-batch size. */
static gboolean launches(const SimScript *script)
{
    for (guint i = 0; i < script->commands->len; i++) {
        const SimShellCommand *command = &g_array_index(script->commands, SimShellCommand, i);
        for (guint j = 0; j < command->words->len; j++) {
            if (g_str_has_prefix(command->words->pdata[j], "--micro"))
                return TRUE;
        }
    }
    return FALSE;
}

/* A script that exits as a variable is unset is read again, with it set but unknown. */
SimScript *sim_script_read(const char *text, const char *path, GPtrArray *notes, GError **error)
{
    g_autoptr(SimScript) script = new_script();
    g_autoptr(GHashTable) given = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    gsize work_bytes = 0;
    for (guint reading = 1;; reading++) {
        g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        SimShell shell = {script,         .folder = folder, .given = given,          .used = used,
                          .names = names, .notes = notes,   .work_bytes = work_bytes};
        gboolean has_exited = read_once(&shell, text, path);
        if (shell.error != NULL) {
            g_propagate_error(error, shell.error);
            return NULL;
        }
        const char *wanted = shell.presumed != NULL ? shell.presumed : shell.emptied;
        if (!has_exited || launches(script) || wanted == NULL || reading == MAX_READINGS ||
            !g_hash_table_add(given, (gpointer)wanted))
            return g_steal_pointer(&script);
        work_bytes = shell.work_bytes;
        script->no_job_reason = NULL;
        g_array_set_size(script->commands, 0);
    }
}
