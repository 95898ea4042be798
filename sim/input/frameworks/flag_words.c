#include "input/frameworks/flag_words.h"

#include <string.h>

#include "core/error.h"
#include "input/formats/format.h"

enum { MAX_FLAGS = 2000, MAX_DEPTH = 2000 };

/* What the text behind a marker may hold. */
typedef struct {
    const char *flag; /* the first of those with the most effect, or NULL */
    SimFlagEffect effect;
    gboolean has_value;        /* a word before any flag */
    gboolean has_unknown_text; /* text that is not known, where a flag may stand */
} Summary;

SimFlagEffect sim_flag_effect(const char *name)
{
    const SimFormat *format = &sim_format_megatron;
    if (sim_format_find(format, name) != NULL || sim_list_has(format->refused, name))
        return SIM_FLAG_DEFINES_JOB;
    return sim_list_has(format->unmodelled, name) || !sim_list_has(format->no_effect, name)
               ? SIM_FLAG_UNMODELLED
               : SIM_FLAG_NO_EFFECT;
}

/* A job-defining flag of @one that @other lacks, or has with another value; or NULL. */
static const char *find_difference(const cJSON *one, const cJSON *other)
{
    for (const cJSON *flag = one->child; flag != NULL; flag = flag->next) {
        if (!cJSON_Compare(flag, cJSON_GetObjectItemCaseSensitive(other, flag->string), TRUE) &&
            sim_flag_effect(flag->string) == SIM_FLAG_DEFINES_JOB)
            return flag->string;
    }
    return NULL;
}

const char *sim_flags_differ(const cJSON *one, const cJSON *other)
{
    const char *flag = find_difference(one, other);
    return flag != NULL ? flag : find_difference(other, one);
}

/* With one dash too few, a flag is still reported as unknown. */
char *sim_flag_name(const char *word)
{
    word += strspn(word, "[(");
    gboolean is_flag = word[0] == '-' &&
                       (word[1] == '-' ? g_ascii_isalpha(word[2]) || (guchar)word[2] == SIM_MARKER
                                       : g_ascii_isalpha(word[1]) && strchr(word + 1, '-'));
    return is_flag ? g_strdelimit(g_strndup(word, strcspn(word, "=:,] \t\n")), "_", '-') : NULL;
}

SimFlagReader *sim_flag_reader_new(const SimScript *script)
{
    SimFlagReader reader = {script, .flags = cJSON_CreateObject(),
                            .notes = g_ptr_array_new_with_free_func(g_free)};
    return g_memdup2(&reader, sizeof reader);
}

void sim_flag_reader_free(SimFlagReader *reader)
{
    cJSON_Delete(reader->flags);
    g_ptr_array_unref(reader->notes);
    g_clear_error(&reader->error);
    g_free(reader);
}

/* Text with the names of its markers, and then the cause of the first. The caller frees it. */
static char *spell(const SimScript *script, const char *text)
{
    g_autoptr(GString) spelled = g_string_new("");
    const char *first = sim_find_unknown(text);
    for (const char *marker = first; marker != NULL; marker = sim_find_unknown(text)) {
        g_string_append_len(spelled, text, marker - text);
        g_string_append(spelled, sim_script_unknown(script, marker).name);
        text = marker + SIM_MARKER_BYTES;
    }
    g_string_append(spelled, text);
    if (first != NULL)
        g_string_append_printf(spelled, " (%s)", sim_script_unknown(script, first).cause);
    return g_utf8_make_valid(spelled->str, -1);
}

static char *locate(const SimFlagReader *reader)
{
    return g_strdup_printf(reader->place.line > 0 ? "%s:%u" : "%s", reader->place.file,
                           reader->place.line);
}

static void refuse(SimFlagReader *reader, const char *subject, const char *text)
{
    g_autofree char *place = locate(reader);
    g_autofree char *spelled = spell(reader->script, text);
    g_autofree char *valid = g_utf8_make_valid(subject, -1);
    if (reader->error == NULL)
        (void)sim_refuse(&reader->error,
                         "%s: %s may be in %s, which is not known; write the value into the "
                         "script, or give the log of a run instead",
                         place, valid, spelled);
}

void sim_flag_reader_set(SimFlagReader *reader, const char *name, const char *value)
{
    if (reader->error != NULL)
        return;
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *spelled = spell(reader->script, value);
    cJSON_DeleteItemFromObjectCaseSensitive(reader->flags, valid);
    cJSON_AddItemToObject(reader->flags, valid,
                          *value != '\0' ? cJSON_CreateString(spelled) : cJSON_CreateTrue());
    if (cJSON_GetArraySize(reader->flags) > MAX_FLAGS)
        (void)sim_refuse(&reader->error, "%s: is over the limit of 2,000 flags; give fewer",
                         reader->place.file);
}

/* Only a modelled flag is known to take no value. */
static gboolean takes_value(const char *name)
{
    const SimTheirKey *key = sim_format_find(&sim_format_megatron, name);
    return key == NULL || key->type != SIM_THEIR_FLAG;
}

static gboolean takes_list(const char *name)
{
    return g_str_has_suffix(name, "data-path");
}

static void add_flag(Summary *summary, const Summary *more)
{
    if (summary->flag == NULL || more->effect > summary->effect) {
        summary->flag = more->flag;
        summary->effect = more->effect;
    }
}

static const Summary *summarise(SimFlagReader *reader, const char *text, gsize length, guint depth);

static Summary summarise_text(SimFlagReader *reader, const char *text, guint depth)
{
    g_auto(GStrv) words = g_strsplit_set(text, " \t\n\"'", -1);
    Summary summary = {0};
    gboolean expects_value = FALSE;
    gboolean is_list = FALSE;
    for (char **word = words; *word != NULL && summary.effect != SIM_FLAG_DEFINES_JOB; word++) {
        if (**word == '\0')
            continue;
        g_autofree char *name = sim_flag_name(*word);
        gboolean is_all_unknown = sim_is_all_unknown(*word);
        if (name != NULL)
            add_flag(&summary, summarise(reader, name, strlen(name), depth));
        summary.has_value |= !is_all_unknown && summary.flag == NULL;
        for (const char *marker = *word; (marker = sim_find_unknown(marker)) != NULL; marker++) {
            const Summary *inner = summarise(reader, marker, SIM_MARKER_BYTES, depth + 1);
            summary.has_value |= inner->has_value && summary.flag == NULL;
            summary.has_unknown_text |= inner->has_unknown_text && is_all_unknown &&
                                        (!expects_value || inner->flag != NULL);
            add_flag(&summary, inner);
        }
        is_list = name != NULL ? takes_list(name) : is_list;
        expects_value = is_list || (name != NULL && strchr(*word, '=') == NULL);
    }
    return summary;
}

/* The first @length bytes of @text are a marker, or the name of a flag. */
static const Summary *summarise(SimFlagReader *reader, const char *text, gsize length, guint depth)
{
    g_autofree char *key = g_strndup(text, length);
    Summary *summary = g_hash_table_lookup(reader->script->flag_summaries, key);
    if (summary != NULL)
        return summary;
    const char *name = key;
    summary = g_new0(Summary, 1);
    g_hash_table_insert(reader->script->flag_summaries, g_steal_pointer(&key), summary);
    if (*name == '-') {
        summary->flag = name;
        summary->effect = sim_find_unknown(name) ? SIM_FLAG_DEFINES_JOB : sim_flag_effect(name);
        return summary;
    }
    SimUnknown unknown = sim_script_unknown(reader->script, text);
    summary->has_value = unknown.kind == SIM_UNKNOWN_WORD;
    summary->has_unknown_text = unknown.kind == SIM_UNKNOWN_TEXT;
    if (depth > MAX_DEPTH)
        add_flag(summary, &(Summary){"flags", .effect = SIM_FLAG_DEFINES_JOB});
    for (gsize i = 0; i < G_N_ELEMENTS(unknown.choices) && depth <= MAX_DEPTH; i++) {
        Summary choice = summarise_text(reader, unknown.choices[i], depth);
        summary->has_value |= choice.has_value;
        summary->has_unknown_text |= choice.has_unknown_text;
        add_flag(summary, &choice);
    }
    return summary;
}

/* What follows an unmodelled flag may be its value, unless it is named like $EXTRA_ARGS. */
static gboolean is_named_as_flags(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return sim_list_has("*args* *opts* *options* *flags*", lower);
}

typedef enum { ROLE_VALUE, ROLE_NONE, ROLE_FLAGS } Role;

/* What the @marker in a word is to the flag before it. Refuses if it may change the job. */
static Role classify_unknown(SimFlagReader *reader, const char *marker, gboolean is_all_unknown,
                             gboolean expects_value)
{
    const Summary *summary = summarise(reader, marker, SIM_MARKER_BYTES, 0);
    SimUnknown unknown = sim_script_unknown(reader->script, marker);
    g_autofree char *alone = g_strndup(marker, SIM_MARKER_BYTES);
    g_autofree char *place = locate(reader);
    gboolean may_be_flags = is_all_unknown && !expects_value;
    reader->hides_flags |= summary->effect == SIM_FLAG_DEFINES_JOB;
    if (summary->effect == SIM_FLAG_DEFINES_JOB)
        refuse(reader, summary->flag, alone);
    else if (summary->has_unknown_text &&
             (may_be_flags || (is_all_unknown && summary->flag != NULL)))
        refuse(reader, "flags", alone);
    else if (summary->effect == SIM_FLAG_UNMODELLED)
        sim_warn(reader->notes, "%s: %s is not modelled, and may be in %s (%s)", place,
                 summary->flag, unknown.name, unknown.cause);
    if (may_be_flags && (unknown.kind == SIM_UNKNOWN_UNSET || *unknown.name == '<')) {
        sim_warn(reader->notes, "%s: %s has no value; any flags in it are left out", place,
                 unknown.name);
        return ROLE_NONE;
    }
    if (is_all_unknown && !summary->has_value)
        return summary->flag != NULL ? ROLE_FLAGS : expects_value ? ROLE_VALUE : ROLE_NONE;
    return ROLE_VALUE;
}

/* @name is the flag before @word, or NULL, and @value what it has so far. */
static Role classify_word(SimFlagReader *reader, const char *word, const char *name,
                          const GString *value)
{
    gboolean is_all_unknown = sim_is_all_unknown(word);
    gboolean expects_value =
        name != NULL && (takes_list(name) || (value->len == 0 && takes_value(name)));
    if (expects_value && is_all_unknown && !takes_list(name) &&
        sim_format_find(&sim_format_megatron, name) == NULL)
        expects_value = !is_named_as_flags(sim_script_unknown(reader->script, word).name);
    Role role = is_all_unknown ? ROLE_NONE : ROLE_VALUE;
    for (const char *marker = word; (marker = sim_find_unknown(marker)) != NULL; marker++) {
        Role own = classify_unknown(reader, marker, is_all_unknown, expects_value);
        role = role == ROLE_NONE ? own : role;
    }
    return role;
}

/* Drops inner quotes, and the commas of a list in Python or JSON. A marker directly before a flag
 * becomes a token of its own. */
static void add_tokens(const char *word, gboolean is_list, GPtrArray *tokens)
{
    g_autofree char *bare = g_malloc0(strlen(word) + 1);
    for (char *end = bare; *word != '\0'; word++) {
        if (strchr("\"'\\", *word) == NULL)
            *end++ = *word;
    }
    g_autofree char *name = sim_flag_name(g_strstrip(bare));
    gboolean is_several = name != NULL && bare[strcspn(bare, "= \t\n")] != '=';
    g_auto(GStrv) pieces = g_strsplit_set(bare, is_list || is_several ? " \t\n" : "", -1);
    for (char **piece = pieces; *piece != NULL; piece++) {
        gsize length = strlen(*piece);
        (*piece)[length - (length > 0 && (*piece)[length - 1] == ',')] = '\0';
        const char *dashes = strstr(*piece, "--");
        g_autofree char *head = g_strndup(*piece, dashes != NULL ? (gsize)(dashes - *piece) : 0);
        gboolean is_glued = sim_is_all_unknown(head);
        if (is_glued)
            g_ptr_array_add(tokens, g_steal_pointer(&head));
        if (**piece != '\0' && !g_str_equal(*piece, "]") && !g_str_equal(*piece, "-"))
            g_ptr_array_add(tokens, g_strdup(is_glued ? dashes : *piece));
    }
}

/* So does one directly after it, if it holds nothing but flags: "--bf16$EXTRA". */
static char *split_tail(SimFlagReader *reader, char *token)
{
    char *marker = (char *)sim_find_unknown(token);
    if (marker == NULL || marker == token || !sim_is_all_unknown(marker))
        return NULL;
    const Summary *summary = summarise(reader, marker, SIM_MARKER_BYTES, 0);
    if (summary->has_value || summary->flag == NULL)
        return NULL;
    char *tail = g_strdup(marker);
    *marker = '\0';
    return tail;
}

/* Reads the flag at @tokens[@at], if there is one, and what follows it up to the next. */
static guint read_flag(SimFlagReader *reader, GPtrArray *tokens, guint at)
{
    g_autofree char *name = NULL;
    g_autoptr(GString) value = g_string_new("");
    gboolean has_ended = FALSE;
    for (guint first = at; at < tokens->len && reader->error == NULL; at++) {
        char *token = tokens->pdata[at];
        char *tail = split_tail(reader, token);
        if (tail != NULL)
            g_ptr_array_insert(tokens, (gint)at + 1, tail);
        g_autofree char *next = sim_flag_name(token);
        if (next != NULL && at > first)
            break;
        if (next != NULL) {
            name = g_steal_pointer(&next);
            g_string_assign(value, strchr(token, '=') != NULL ? strchr(token, '=') + 1 : "");
            if (sim_find_unknown(name) != NULL)
                refuse(reader, "a flag", token);
            classify_word(reader, token, name, value);
            continue;
        }
        gboolean is_program = g_str_has_suffix(token, ".py") && (name == NULL || value->len > 0);
        if (is_program && strstr(token, "train") != NULL)
            sim_flag_reader_set(reader, "--program",
                                strrchr(token, '/') ? strrchr(token, '/') + 1 : token);
        Role role = classify_word(reader, token, name, value);
        has_ended |= role == ROLE_FLAGS || is_program || sim_list_has("-m >* ?>* |* &*", token);
        if (role == ROLE_VALUE && !has_ended)
            g_string_append_printf(value, "%s%s", value->len > 0 ? " " : "", token);
    }
    if (name != NULL)
        sim_flag_reader_set(reader, name, value->str);
    return at;
}

void sim_flag_reader_add(SimFlagReader *reader, const char *const *words, guint n_words,
                         gboolean is_list)
{
    g_autoptr(GPtrArray) tokens = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < n_words; i++)
        add_tokens(words[i], is_list, tokens);
    for (guint at = 0; at < tokens->len && reader->error == NULL;)
        at = read_flag(reader, tokens, at);
}
