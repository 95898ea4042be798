#include "input/flags.h"

#include <string.h>

#include "core/error.h"
#include "core/file.h"
#include "core/json_reader.h"
#include "input/format.h"
#include "input/shell.h"

enum { MAX_SCRIPT_BYTES = 128 << 10 };

/* Commands whose flags are not the job's. */
static const char other_commands[] =
    "echo printf if elif while for case [ [[ test cd mkdir rm cp mv ln ls cat tee chmod touch tar "
    "set source . git pip pip3 conda module apt apt-get wget curl date hostname scontrol sleep "
    "grep sed awk head tail wandb nvidia-smi huggingface-cli getopt exit";

/* Launchers whose own flags, up to the next program, say nothing about the job. */
static const char wrappers[] = "srun sbatch mpirun docker singularity apptainer nsys numactl";
static const char programs[] = "*.py *python *python3 *torchrun deepspeed";

typedef struct {
    cJSON *flags;
    const char *origin;
    GPtrArray *notes;
} Parser;

/* Undoes what editors and web pages do to pasted text. The caller frees the result. */
static char *straighten(const char *text)
{
    static const char *const pairs[][2] = {
        {"\u00a0", " "},  {"\u200b", ""},  {"\ufeff", ""},  {"\u2013-", "--"}, {"\u2013", "--"},
        {"\u2014", "--"}, {"\u2011", "-"}, {"\u2212", "-"}, {"\u201c", "\""},  {"\u201d", "\""},
        {"\u2018", "'"},  {"\u2019", "'"}, {"```", "\n#"},
    };
    GString *straight = g_string_new("");
    while (*text != '\0') {
        gsize i = *text == '`' || (guchar)*text > 0x7f ? 0 : G_N_ELEMENTS(pairs);
        while (i < G_N_ELEMENTS(pairs) && strncmp(text, pairs[i][0], strlen(pairs[i][0])) != 0)
            i++;
        if (i < G_N_ELEMENTS(pairs)) {
            g_string_append(straight, pairs[i][1]);
            text += strlen(pairs[i][0]);
        } else {
            g_string_append_c(straight, *text++);
        }
    }
    return g_string_free(straight, FALSE);
}

gboolean sim_is_flag_list(const char *text)
{
    SimJsonReader reader = sim_json_start(text, "");
    if (sim_json_peek(&reader) == '{')
        return FALSE;
    g_autofree char *straight = straighten(text);
    return g_regex_match_simple("(^|[\\s\"'(=])--[a-z]", straight, 0, 0);
}

/* With one dash too few, a flag is still reported as unknown. */
static gboolean is_flag(const char *word)
{
    return word[0] == '-' && (word[1] == '-' ? g_ascii_isalpha(word[2])
                                             : g_ascii_isalpha(word[1]) && strchr(word + 1, '-'));
}

static void set_flag(const Parser *parser, const char *name, const char *value)
{
    cJSON_DeleteItemFromObjectCaseSensitive(parser->flags, name);
    cJSON_AddItemToObject(parser->flags, name,
                          *value != '\0' ? cJSON_CreateString(value) : cJSON_CreateTrue());
}

static gboolean takes_no_value(const char *name)
{
    const SimTheirKey *key = sim_format_find(&sim_format_megatron, name);
    return key != NULL && key->type == SIM_THEIR_FLAG;
}

/* A variable that is not set, where no value is due, may have held flags. */
static gboolean is_lost_flags(const char *word)
{
    return *word == '$' && word[1] != '\0' && strpbrk(word, "/.") == NULL;
}

static void note_lost_flags(const Parser *parser, const char *word)
{
    sim_note(parser->notes, "%s: %s has no value; any flags in it are left out", parser->origin,
             word);
}

static gboolean ends_values(const char *word)
{
    return word == NULL || *word == '\0' || is_flag(word) || sim_list_has(">* ?>* |* &*", word) ||
           sim_list_has(programs, word) || g_str_equal(word, "-m");
}

/* Reads the flag at @words and its values. Returns the word after them. */
static char **read_flag(const Parser *parser, char **words)
{
    const char *equals = strchr(*words, '=');
    g_autofree char *name = g_strndup(*words, strcspn(*words, "=:"));
    g_strdelimit(name, "_", '-');
    g_autoptr(GString) value = g_string_new(equals != NULL ? equals + 1 : "");
    while (!ends_values(*++words)) {
        if (is_lost_flags(*words) && (value->len > 0 || takes_no_value(name)))
            note_lost_flags(parser, *words);
        else
            g_string_append_printf(value, "%s%s", value->len > 0 ? " " : "", *words);
    }
    set_flag(parser, name, value->str);
    return words;
}

/* Quotes that lay inside others go, and the commas of a list in Python or JSON. */
static char **split_words(const char *command)
{
    g_autoptr(GString) bare = g_string_new(command);
    g_string_append_c(bare, ' ');
    g_string_replace(bare, "\"", "", 0);
    g_string_replace(bare, "'", "", 0);
    g_string_replace(bare, "\\", "", 0);
    return g_regex_split_simple(",?\\s+", g_strchug(bare->str), 0, 0);
}

static void read_command(const Parser *parser, const char *command)
{
    g_auto(GStrv) words = split_words(command);
    if (words[0] == NULL || sim_list_has(other_commands, words[0]))
        return;
    gboolean is_wrapper = FALSE;
    for (char **word = words; *word != NULL && **word != '\0';) {
        is_wrapper =
            sim_list_has(wrappers, *word) || (is_wrapper && !sim_list_has(programs, *word));
        if (is_flag(*word) && (!is_wrapper || sim_format_find(&sim_format_megatron, *word))) {
            word = read_flag(parser, word);
            continue;
        }
        if (sim_list_has("*pretrain_*.py", *word))
            set_flag(parser, "--program", g_strrstr(*word, "pretrain_"));
        else if (is_lost_flags(*word) && !is_wrapper && strstr(command, ".py") != NULL)
            note_lost_flags(parser, *word);
        word++;
    }
}

static gboolean holds_flags(const SimShellVariable *variable)
{
    return g_regex_match_simple("(^|\\s)--[a-z]", variable->value, 0, 0);
}

static gboolean starts_program(const char *command)
{
    g_auto(GStrv) words = split_words(command);
    return words[0] != NULL && !sim_list_has(other_commands, words[0]) &&
           g_regex_match_simple("\\.py\\s.*--", command, G_REGEX_DOTALL, 0);
}

/* Lists of flags count by themselves, unless the script has a command that leaves them out. */
static void read_script(const Parser *parser, const SimScript *script)
{
    gboolean has_launch = FALSE;
    for (guint i = 0; i < script->commands->len; i++)
        has_launch |= starts_program(script->commands->pdata[i]);
    for (guint i = 0; i < script->variables->len; i++) {
        const SimShellVariable *variable = script->variables->pdata[i];
        if (!holds_flags(variable) || (variable->is_used && has_launch))
            continue;
        if (has_launch)
            sim_note(parser->notes, "%s: no command uses %s, so its flags are left out",
                     parser->origin, variable->name);
        else
            read_command(parser, variable->value);
    }
    for (guint i = 0; i < script->commands->len; i++)
        read_command(parser, script->commands->pdata[i]);
}

cJSON *sim_flags_parse(const char *text, const char *origin, GPtrArray *notes, GError **error)
{
    g_autofree char *straight = straighten(text);
    g_autoptr(SimScript) script =
        strlen(text) <= MAX_SCRIPT_BYTES ? sim_script_parse(straight) : NULL;
    if (script == NULL || script->work_bytes > SIM_MAX_SCRIPT_WORK_BYTES) {
        (void)sim_refuse(error,
                         "%s: is over the limit of 128 KiB for a script, or 8 MiB with its "
                         "variables filled in; keep only the job's flags",
                         origin);
        return NULL;
    }
    g_autoptr(cJSON) flags = cJSON_CreateObject();
    read_script(&(Parser){flags, origin, notes}, script);
    if (script->has_branches)
        sim_note(notes,
                 "%s: every branch of the script is read, and the last value wins; check the "
                 "outcome with --resolved",
                 origin);

    if (script->open_quote != NULL)
        (void)sim_refuse(error, "%s:%u: a quote is not closed; close it, or remove it", origin,
                         sim_line_of(straight, script->open_quote));
    else if (flags->child == NULL)
        (void)sim_refuse(error, "%s: holds neither JSON nor Megatron flags outside comments",
                         origin);
    else if (sim_json_check_object(flags, origin, error))
        return g_steal_pointer(&flags);
    return NULL;
}
