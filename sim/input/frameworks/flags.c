/* Which of a script's commands is the job. */
#include "input/frameworks/flags.h"

#include <string.h>

#include "core/error.h"
#include "core/io/json_reader.h"
#include "input/formats/format.h"
#include "input/frameworks/argument_table.h"
#include "input/frameworks/flag_words.h"

/* Programs that take Megatron's flags, and do not train. */
static const char tools[] = "*eval* *convert* *preprocess* *generat* *infer* *server* *merge* "
                            "*download* *tokeniz*";

/* How surely a command is the job: by its name alone, by its flags alone, or by both. */
typedef enum { NOT_THE_JOB, BY_NAME, BY_BARE_FLAGS, BY_FLAGS, BY_NAME_AND_FLAGS } Confidence;

gboolean sim_is_flag_list(const char *text)
{
    g_auto(SimJsonReader) reader = sim_json_start(text, "");
    if (sim_json_peek(&reader) == '{')
        return FALSE;
    if (sim_is_argument_table(text))
        return TRUE;
    g_autofree char *plain = sim_plain_punctuation(text);
    return g_regex_match_simple("(^|[\\s\"'(=])--[a-z]|^#!|^(source|\\.|bash|sbatch) \\S", plain,
                                G_REGEX_MULTILINE, 0);
}

static const SimShellCommand *command_at(const SimScript *script, guint index)
{
    return &g_array_index(script->commands, SimShellCommand, index);
}

static const char *base_of(const char *program)
{
    return strrchr(program, '/') != NULL ? strrchr(program, '/') + 1 : program;
}

static void add_command(SimFlagReader *reader, const SimShellCommand *command)
{
    reader->place = command->place;
    for (guint i = 0; i + 1 < command->world->len; i += 2)
        sim_flag_reader_set(reader, command->world->pdata[i], command->world->pdata[i + 1]);
    sim_flag_reader_add(reader, (const char *const *)command->words->pdata, command->words->len,
                        command->is_flag_line);
}

static SimFlagReader *read_launch(const SimScript *script, const SimShellCommand *command)
{
    SimFlagReader *reader = sim_flag_reader_new(script);
    /* The folder of an example tells its kind of job: examples/multimodal/train.py. */
    const char *example = command->program != NULL ? strstr(command->program, "examples/") : NULL;
    if (command->program != NULL)
        sim_flag_reader_set(reader, "--program",
                            example != NULL ? example : base_of(command->program));
    if (command->unmodelled != NULL)
        sim_warn(reader->notes, "%s:%u: not modelled in the environment:%s", command->place.file,
                 command->place.line, command->unmodelled);
    if (command->warning != NULL)
        sim_warn(reader->notes, "%s:%u: %s", command->place.file, command->place.line,
                 command->warning);
    add_command(reader, command);
    return reader;
}

static gboolean has(const SimFlagReader *reader, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(reader->flags, name) != NULL;
}

static gboolean has_modelled_flag(const SimFlagReader *reader)
{
    for (const cJSON *flag = reader->flags->child; flag != NULL; flag = flag->next) {
        const SimTheirKey *key = sim_format_find(&sim_format_megatron, flag->string);
        if (key != NULL && key->ours != NULL && !g_str_equal(key->ours, "devices"))
            return TRUE;
    }
    return FALSE;
}

static Confidence confidence_of(const SimShellCommand *command, const SimFlagReader *reader)
{
    gboolean has_batch = has(reader, "--micro-batch-size") || has(reader, "--global-batch-size");
    gboolean has_size = has(reader, "--seq-length") || has(reader, "--num-layers");
    if (command->is_flag_line)
        return NOT_THE_JOB;
    if (command->program == NULL)
        return (has_batch && has_size) || reader->hides_flags ? BY_BARE_FLAGS : NOT_THE_JOB;
    g_autofree char *path = g_utf8_make_valid(command->program, -1);
    gboolean trains = sim_list_has("*pretrain* train* *_train* *finetun*", base_of(path));
    const char *folder = g_strrstr(path, "tools/");
    gboolean is_in_tools = folder != NULL && strchr(folder + strlen("tools/"), '/') == NULL;
    if (!trains && (is_in_tools || sim_list_has(tools, base_of(path))))
        return NOT_THE_JOB;
    if (has_batch || reader->hides_flags || (has_size && trains) ||
        (reader->error != NULL && strstr(base_of(path), "pretrain") != NULL))
        return trains && !has(reader, "--skip-train") ? BY_NAME_AND_FLAGS : BY_FLAGS;
    return trains || has_modelled_flag(reader) ? BY_NAME : NOT_THE_JOB;
}

static void check_same_job(SimFlagReader *first, SimFlagReader *again)
{
    const char *flag = sim_flags_differ(first->flags, again->flags);
    if (first->error == NULL && again->error != NULL)
        first->error = g_steal_pointer(&again->error);
    else if (flag != NULL)
        sim_shell_set_error(
            &first->error, again->place,
            "may launch a second job, which differs in %s from the one at %s:%u; keep one", flag,
            first->place.file, first->place.line);
}

/* The training command, or NULL. Also gives its @index. */
static SimFlagReader *find_launch(const SimScript *script, guint *index, GPtrArray *notes)
{
    SimFlagReader *best = NULL;
    Confidence best_confidence = NOT_THE_JOB;
    for (guint i = 0; i < script->commands->len; i++) {
        g_autoptr(SimFlagReader) reader = read_launch(script, command_at(script, i));
        Confidence confidence = confidence_of(command_at(script, i), reader);
        if (MIN(confidence, best_confidence) == BY_FLAGS && confidence != best_confidence) {
            SimShellPlace place = confidence == BY_FLAGS ? reader->place : best->place;
            sim_note(notes, "%s:%u: this command is taken not to train, and is passed over",
                     place.file, place.line);
        }
        if (confidence > best_confidence) {
            g_clear_pointer(&best, sim_flag_reader_free);
            best = g_steal_pointer(&reader);
            best_confidence = confidence;
            *index = i;
        } else if (confidence == best_confidence && best != NULL) {
            check_same_job(best, reader);
        }
    }
    return best;
}

/* Lines of flags belong to a pasted command that has lost all its backslashes. Elsewhere, bash
 * would take each for a command. */
static void read_flag_lines(SimFlagReader *reader, guint launch, gboolean is_pasted)
{
    const SimScript *script = reader->script;
    const SimShellCommand *command = command_at(script, launch);
    gboolean joins = command->program == NULL || (is_pasted && !command->is_continued);
    for (guint i = 0; i < script->commands->len; i++) {
        const SimShellCommand *line = command_at(script, i);
        if (line->is_flag_line && joins)
            add_command(reader, line);
        else if (line->is_flag_line)
            sim_warn(reader->notes,
                     "%s:%u: bash leaves these flags out of the command at line %u, and so they "
                     "are left out; check the backslashes and comments above",
                     line->place.file, line->place.line, command->place.line);
    }
}

static void note_unused_lists(const SimFlagReader *reader, const char *origin)
{
    for (guint i = 0; i < reader->script->lists->len; i++) {
        const SimShellList *list = &g_array_index(reader->script->lists, SimShellList, i);
        if (!list->is_used)
            sim_note(reader->notes, "%s: no command uses %s, so its flags are left out", origin,
                     list->name);
    }
}

/* With no command to choose among them, all lists count. */
static SimFlagReader *read_lists(const SimScript *script, const char *origin)
{
    SimFlagReader *reader = sim_flag_reader_new(script);
    gboolean has_flag_line = FALSE;
    reader->place.file = origin;
    if (script->world_size != NULL)
        sim_flag_reader_set(reader, "--world-size", script->world_size);
    for (guint i = 0; i < script->lists->len; i++) {
        const SimShellList *list = &g_array_index(script->lists, SimShellList, i);
        sim_flag_reader_add(reader, &list->text, 1, TRUE);
        if (strstr(list->text, ".py ") != NULL || g_str_has_suffix(list->text, ".py"))
            sim_warn(reader->notes,
                     "%s: the command in %s is never run; all variables with flags are read",
                     origin, list->name);
    }
    for (guint i = 0; i < script->commands->len; i++) {
        const SimShellCommand *command = command_at(script, i);
        has_flag_line |= command->is_flag_line;
        if (command->program == NULL)
            add_command(reader, command);
    }
    if (script->no_job_reason != NULL && !has_flag_line) {
        g_clear_error(&reader->error);
        (void)sim_refuse(&reader->error, "%s; give a script that launches one, or only its flags",
                         script->no_job_reason);
    } else if (reader->flags->child == NULL && reader->error == NULL) {
        (void)sim_refuse(&reader->error,
                         "%s: holds neither JSON nor Megatron flags outside comments", origin);
    }
    return reader;
}

static cJSON *read_script(const char *text, const char *origin, GPtrArray *notes, GError **error)
{
    if (strlen(text) > SIM_MAX_SCRIPT_KIB << 10) {
        (void)sim_refuse(error,
                         "%s: is over the limit of %d KiB for a script; keep only the job's flags",
                         origin, SIM_MAX_SCRIPT_KIB);
        return NULL;
    }
    g_autofree char *plain = sim_plain_punctuation(text);
    g_autoptr(SimScript) script = sim_script_read(plain, origin, notes, error);
    if (script == NULL)
        return NULL;
    guint launch = 0;
    g_autoptr(SimFlagReader) reader = find_launch(script, &launch, notes);
    if (reader != NULL) {
        read_flag_lines(reader, launch, !g_str_has_prefix(plain, "#!"));
        note_unused_lists(reader, origin);
    } else {
        reader = read_lists(script, origin);
    }
    if (reader->error != NULL) {
        g_propagate_error(error, g_steal_pointer(&reader->error));
        return NULL;
    }
    for (guint i = 0; i < reader->notes->len; i++)
        sim_note(notes, "%s", (const char *)reader->notes->pdata[i]);
    return g_steal_pointer(&reader->flags);
}

cJSON *sim_flags_parse(const char *text, const char *origin, GPtrArray *notes, GError **error)
{
    g_autoptr(cJSON) flags = sim_is_argument_table(text)
                                 ? sim_argument_table_parse(text, origin, notes, error)
                                 : read_script(text, origin, notes, error);
    return flags != NULL && sim_json_check_object(flags, origin, error) ? g_steal_pointer(&flags)
                                                                        : NULL;
}
