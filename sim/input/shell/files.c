/* Further text that a script runs: files that it sources or starts, and the strings of eval. */
#include <glib/gstdio.h>
#include <string.h>

#include "core/error.h"
#include "core/io/file.h"
#include "input/formats/format.h"
#include "input/shell/state.h"

/* Files that set up a login or a Python environment, and so set none of a job's values. */
static const char login_files[] = "/etc/* */activate activate */.*rc */.*profile */profile.d/* "
                                  "*/conda.sh */init/*sh *setvars.sh */set_env.sh */setup-env.sh";

/* Files that probably do the same, if they lie elsewhere. */
static const char site_files[] = "*env* *setup* *module* start* *activate*";

const char *sim_shell_resolve(SimShell *shell, const char *name)
{
    const char *folder = sim_shell_get(shell, "PWD");
    if (*name == '~' || sim_is_unknown_at(name))
        return name;
    g_autofree char *path =
        g_canonicalize_filename(name, folder != NULL && *folder == '/' ? folder : shell->folder);
    return sim_shell_save(shell, path);
}

static const char *load_at(SimShell *shell, const char *path)
{
    const char *written = sim_shell_get(shell, sim_shell_format(shell, ">%s", path));
    GStatBuf status;
    if (written != NULL || sim_find_unknown(path) != NULL || g_stat(path, &status) != 0 ||
        !S_ISREG(status.st_mode) || status.st_size == 0 ||
        status.st_size > SIM_MAX_SCRIPT_KIB << 10 ||
        !sim_shell_spend(shell, 16 * (gsize)SIM_WORD_BYTES))
        return written;
    g_autofree char *text = sim_text_load(path, NULL);
    g_autofree char *plain = text != NULL ? sim_plain_punctuation(text) : NULL;
    return plain != NULL ? sim_shell_save(shell, plain) : NULL;
}

/* Nothing says where the script is started: beside itself, or else in the working directory. */
const char *sim_shell_load(SimShell *shell, const char *name, const char **path)
{
    g_autofree char *beside = g_canonicalize_filename(name, shell->folder);
    g_autofree char *here = g_canonicalize_filename(name, NULL);
    const char *const paths[] = {sim_shell_resolve(shell, name), beside, here};
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
        const char *text = load_at(shell, paths[i]);
        if (text != NULL && path != NULL)
            *path = sim_shell_save(shell, paths[i]);
        if (text != NULL)
            return text;
    }
    return NULL;
}

static void make_file_unknown(SimShell *shell, const char *name)
{
    sim_shell_set(shell, sim_shell_format(shell, ">%s", sim_shell_resolve(shell, name)),
                  sim_shell_unknown(shell, SIM_UNKNOWN_TEXT, "<a changed file>"));
}

void sim_shell_forget_files(SimShell *shell, const char *name, const SimShellWords *words)
{
    const char *last = sim_shell_word(words, words->items->len - 1);
    gboolean copies = sim_list_has("cp mv ln rsync scp", name);
    gboolean edits = FALSE;
    for (guint i = 1; i < words->items->len; i++) {
        const char *word = sim_shell_word(words, i);
        g_autofree char *base = g_path_get_basename(word);
        edits |= g_str_equal(name, "sed") && sim_list_has("-i* -?i --in-place*", word);
        if (edits || (copies && word == last))
            make_file_unknown(shell, word);
        else if (copies) /* the last word may be a folder */
            make_file_unknown(shell, sim_shell_format(shell, "%s/%s", last, base));
    }
}

/* Without the working directory, for messages. */
static const char *shorten(SimShell *shell, const char *path)
{
    g_autofree char *here = g_get_current_dir();
    gboolean is_below = g_str_has_prefix(path, here) && path[strlen(here)] == '/';
    g_autofree char *valid = g_utf8_make_valid(is_below ? path + strlen(here) + 1 : path, -1);
    return sim_shell_save(shell, valid);
}

static void report_on_text(SimShell *shell, const SimShellParser *parser)
{
    SimScript *script = shell->script;
    const char *file = parser->place.file;
    if (parser->blank_after_backslash_line > 0)
        sim_warn(shell->notes,
                 "%s:%u: blanks follow a backslash, so bash would end the command there; it is "
                 "read as going on",
                 file, parser->blank_after_backslash_line);
    if (parser->program_line > 0 && script->no_job_reason == NULL)
        script->no_job_reason = sim_shell_format(
            shell, "%s:%u: this command is never reached, or is no training job of Megatron's",
            file, parser->program_line);
}

void sim_shell_run_text(SimShell *shell, const char *text, const char *path)
{
    SimShellParser parser = {shell->script->arena, text, .place = shell->place,
                             .error = &shell->error};
    if (path != NULL) {
        g_autofree char *absolute = g_canonicalize_filename(path, NULL);
        parser.counted = text;
        parser.is_pasted = strncmp(text, "#!", 2) != 0;
        parser.place = (SimShellPlace){shorten(shell, path), 1};
        sim_shell_set(shell, "BASH_SOURCE", absolute);
    }
    sim_shell_spend(shell, 64 * strlen(text));
    while (sim_shell_is_live(shell) && *parser.at != '\0') {
        shell->presumed = shell->depth == 0 ? NULL : shell->presumed;
        sim_shell_run(shell, sim_shell_parse_line(&parser));
    }
    report_on_text(shell, &parser);
}

static int skip_missing_file(SimShell *shell, const char *name)
{
    g_autofree char *base = g_path_get_basename(name);
    gboolean is_elsewhere = strchr("/~", *name) != NULL || sim_is_unknown_at(name);
    is_elsewhere &= !g_str_has_prefix(name, shell->folder);
    if (is_elsewhere && sim_list_has(site_files, base))
        sim_warn(shell->notes,
                 "%s:%u: %s is not there, and is taken to set none of the job's values",
                 shell->place.file, shell->place.line, base);
    else
        sim_shell_forget_variables(shell, "the missing file");
    return SIM_STATUS_UNKNOWN;
}

int sim_shell_source(SimShell *shell, const SimShellWords *words)
{
    const char *name = sim_shell_word(words, 1);
    const char *path = NULL;
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    if (sim_list_has(login_files, valid))
        return 0;
    const char *text = sim_shell_load(shell, name, &path);
    if (text == NULL)
        return skip_missing_file(shell, name);

    const SimShellVariable *arguments = sim_shell_find(shell, "@");
    const SimShellVariable *outer_path = sim_shell_find(shell, "BASH_SOURCE");
    SimShellTarget end = {.outer = shell->scope.on_return};
    if (words->items->len > 2)
        sim_shell_store(shell, "@",
                        (SimShellVariable){.words = sim_shell_words_from(shell, words, 2)});
    shell->scope.on_return = &end;
    sim_shell_set_status(shell, 0);
    sim_shell_run_text(shell, text, path);
    shell->scope.on_return = end.outer;
    sim_shell_rejoin(shell, &end);
    sim_shell_restore(shell, "BASH_SOURCE", outer_path);
    if (words->items->len > 2)
        sim_shell_restore(shell, "@", arguments);
    return sim_shell_status(shell);
}

static gboolean is_unexported(gpointer name, gpointer variable, G_GNUC_UNUSED gpointer data)
{
    return *(const char *)name != '>' && !((const SimShellVariable *)variable)->is_exported;
}

void sim_shell_run_child(SimShell *shell, const char *text, const char *path,
                         SimShellWords arguments)
{
    if (!sim_shell_is_live(shell))
        return;
    g_autofree char *absolute = path != NULL ? g_canonicalize_filename(path, NULL) : NULL;
    guint n_conditions = shell->n_conditions;
    g_hash_table_foreach_remove(shell->state->variables, is_unexported, NULL);
    sim_shell_store(shell, "@", (SimShellVariable){.words = arguments});
    sim_shell_set(shell, "0", absolute != NULL ? absolute : "bash");
    sim_shell_set(shell, "IFS", " \t\n");
    sim_shell_set_status(shell, 0);
    shell->n_conditions = 0;
    shell->input = NULL;
    sim_shell_run_text(shell, text, path);
    shell->n_conditions = n_conditions;
}
