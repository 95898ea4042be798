/* From a word as it is typed to the words that a command gets. */
#include <string.h>

#include "input/shell/state.h"

typedef struct {
    SimShell *shell;
    SimShellWords *words; /* NULL if nothing is split */
    gboolean is_pattern;
    GString *text;
    gboolean is_started; /* it is a word, even if it is empty */
    gboolean may_split;  /* it may be several words, or none */
    gboolean follows_blank;
} Builder;

static void end_word(Builder *builder)
{
    SimShellWords *words = builder->words;
    if (builder->may_split)
        words->n_known = MIN(words->n_known, words->items->len);
    if (builder->is_started && sim_shell_spend(builder->shell, SIM_WORD_BYTES))
        sim_shell_add_word(builder->shell, words,
                           sim_shell_save(builder->shell, builder->text->str));
    g_string_truncate(builder->text, 0);
    builder->is_started = builder->may_split = FALSE;
}

static void add_whole(Builder *builder, const char *text, gboolean is_quoted)
{
    builder->is_started |= is_quoted || *text != '\0';
    builder->follows_blank = FALSE;
    if (builder->shell->error != NULL || !sim_shell_spend(builder->shell, strlen(text)))
        return;
    if (!builder->is_pattern || !is_quoted) {
        g_string_append(builder->text, text);
        return;
    }
    for (; *text != '\0'; text++) {
        if (strchr("\\*?[]().+^$|{}", *text) != NULL)
            g_string_append_c(builder->text, '\\');
        g_string_append_c(builder->text, *text);
    }
}

/* Blanks of IFS part words. Each of its other characters ends one, even an empty one. */
static void add_split(Builder *builder, const char *text)
{
    SimShell *shell = builder->shell;
    const char *separators = sim_shell_get(shell, "IFS");
    separators = separators != NULL ? separators : " \t\n";
    if (sim_find_unknown(separators) != NULL) {
        text = sim_shell_unknown_from(shell, SIM_UNKNOWN_TEXT, separators);
        separators = "";
    }
    while (*text != '\0' && shell->error == NULL) {
        g_autofree char *piece = g_strndup(text, strcspn(text, separators));
        if (*piece != '\0') {
            builder->may_split |=
                strpbrk(piece, "*?") != NULL ||
                (sim_is_all_unknown(piece) && !builder->is_started &&
                 sim_script_unknown(shell->script, piece).kind != SIM_UNKNOWN_WORD);
            add_whole(builder, piece, FALSE);
            text += strlen(piece);
            continue;
        }
        gboolean is_blank = g_ascii_isspace(*text++);
        gboolean ends_word = is_blank && (builder->is_started || builder->follows_blank);
        builder->is_started |= !is_blank && !builder->follows_blank;
        end_word(builder);
        builder->follows_blank = ends_word;
        sim_shell_spend(shell, 1);
    }
}

static void add_value(Builder *builder, const char *text, gboolean is_quoted)
{
    if (is_quoted || builder->words == NULL)
        add_whole(builder, text, is_quoted);
    else
        add_split(builder, text);
}

static gboolean selects(const SimShellPart *part, const char *symbol)
{
    return part->prefix != '#' &&
           g_str_equal(part->index != NULL ? part->index->text : part->text, symbol) &&
           (part->index == NULL || part->index->kind == SIM_PART_TEXT);
}

static void add_list(Builder *builder, const SimShellPart *part, const SimShellWords *list)
{
    SimShell *shell = builder->shell;
    gboolean is_joined = selects(part, "*") && (part->is_quoted || builder->words == NULL);
    if (is_joined || builder->words == NULL) {
        const char *separators = is_joined ? sim_shell_get(shell, "IFS") : NULL;
        const char between[] = {(char)(separators != NULL ? *separators & 127 : ' '), '\0'};
        add_value(builder, sim_shell_join(shell, list, between), part->is_quoted);
        return;
    }
    builder->words->may_have_more |= list->may_have_more;
    for (guint i = 0, n_added = 0; i < list->items->len && sim_shell_spend(shell, 1); i++) {
        if (list->items->pdata[i] == NULL)
            continue;
        if (n_added++ > 0)
            end_word(builder);
        builder->may_split |= i == list->n_known;
        add_value(builder, list->items->pdata[i], part->is_quoted);
    }
}

static void add_parts(Builder *builder, const SimShellPart *parts, gboolean splits_text);

static void add_parameter(Builder *builder, const SimShellPart *part)
{
    SimShellWords value = {0};
    if (!sim_shell_parameter(builder->shell, part, &value))
        add_parts(builder, part->first, TRUE);
    else if (selects(part, "@") || selects(part, "*"))
        add_list(builder, part, &value);
    else
        add_value(builder, sim_shell_word(&value, 0), part->is_quoted);
    builder->is_started |= part->is_quoted && !selects(part, "@");
}

/* The output of a tool that is not modelled takes the name of the whole $(...). */
static const char *substitute(SimShell *shell, const SimShellPart *part)
{
    g_autoptr(GString) output = g_string_new(sim_shell_capture(shell, part->command));
    while (output->len > 0 && output->str[output->len - 1] == '\n')
        g_string_truncate(output, output->len - 1);
    if (sim_is_all_unknown(output->str)) {
        SimUnknown unknown = sim_script_unknown(shell->script, output->str);
        unknown.name = part->source;
        if (g_str_equal(sim_script_unknown(shell->script, output->str).name, "$(...)") &&
            output->len == SIM_MARKER_BYTES)
            return sim_shell_add_unknown(shell, unknown);
    }
    return sim_shell_save(shell, output->str);
}

static const char *value_of(SimShell *shell, const SimShellPart *part)
{
    if (part->kind == SIM_PART_COMMAND)
        return substitute(shell, part);
    if (part->kind == SIM_PART_ARITHMETIC)
        return sim_shell_calculate(shell, sim_shell_expand_text(shell, part->first));
    return sim_shell_unknown(shell, *part->source == '<' ? SIM_UNKNOWN_WORD : SIM_UNKNOWN_TEXT,
                             part->source);
}

/* Names of files are not looked up, so a word that may match some is of unknown number. */
static gboolean is_glob(const char *text)
{
    const char *bracket = strpbrk(text, "[{");
    return strpbrk(text, "*?") != NULL || (bracket != NULL && strpbrk(bracket, "]},") != NULL);
}

static void add_parts(Builder *builder, const SimShellPart *parts, gboolean splits_text)
{
    SimShell *shell = builder->shell;
    SimShellPlace place = shell->place;
    shell->depth++;
    for (const SimShellPart *part = parts; part != NULL && sim_shell_spend(shell, 16);
         part = part->next) {
        shell->place = part->place;
        if (part->kind == SIM_PART_PARAMETER)
            add_parameter(builder, part);
        else if (part->kind != SIM_PART_TEXT)
            add_value(builder, value_of(shell, part), part->is_quoted);
        else if (splits_text)
            add_value(builder, part->text, part->is_quoted);
        else
            add_whole(builder, part->text, part->is_quoted);
        builder->may_split |=
            part->kind == SIM_PART_TEXT && !part->is_quoted && is_glob(part->text);
    }
    shell->depth--;
    shell->place = place;
}

/* The items of {1..4} or {a,b}, or NULL. */
static GPtrArray *list_braces(SimShell *shell, const char *inside)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GRegex) range = g_regex_new(
        "^(-?\\d{1,9})\\.\\.(-?\\d{1,9})(?:\\.\\.([1-9]\\d{0,8}))?$", G_REGEX_RAW, 0, NULL);
    SimShellWords items = sim_shell_new_words(shell);
    if (!g_regex_match(range, inside, 0, &match)) {
        g_auto(GStrv) pieces = g_strsplit(inside, ",", -1);
        for (char **piece = pieces; *piece != NULL; piece++)
            sim_shell_add_word(shell, &items, sim_shell_save(shell, *piece));
        return items.items->len > 1 ? items.items : NULL;
    }
    g_auto(GStrv) ends = g_match_info_fetch_all(match);
    gint64 first = g_ascii_strtoll(ends[1], NULL, 10);
    gint64 last = g_ascii_strtoll(ends[2], NULL, 10);
    gint64 step = ends[3] != NULL ? MAX(g_ascii_strtoll(ends[3], NULL, 10), 1) : 1;
    gboolean is_padded = (ends[1][0] == '0' && ends[1][1]) || (ends[2][0] == '0' && ends[2][1]);
    int width = is_padded ? (int)MAX(strlen(ends[1]), strlen(ends[2])) : 0;
    for (gint64 i = 0; i <= ABS(last - first) && sim_shell_spend(shell, SIM_STEP_BYTES); i += step)
        sim_shell_add_word(
            shell, &items,
            sim_shell_format(shell, "%0*" G_GINT64_FORMAT, width, first + (last < first ? -i : i)));
    return items.items;
}

/* Expands the first braces of a word that is plain text. */
static gboolean expand_braces(SimShell *shell, const SimShellPart *part, SimShellWords *words)
{
    if (part == NULL || part->next != NULL || part->kind != SIM_PART_TEXT || part->is_quoted)
        return FALSE;
    const char *open = strchr(part->text, '{');
    const char *close = open != NULL ? strpbrk(open + 1, "{}") : NULL;
    if (close == NULL || *close != '}' || shell->depth > SIM_MAX_DEPTH ||
        !sim_shell_spend(shell, 16 * (gsize)SIM_WORD_BYTES))
        return FALSE;
    g_autofree char *inside = g_strndup(open + 1, (gsize)(close - open - 1));
    GPtrArray *items = list_braces(shell, inside);
    shell->depth++;
    for (guint i = 0; items != NULL && i < items->len && shell->error == NULL; i++) {
        SimShellPart each = *part;
        each.text = sim_shell_format(shell, "%.*s%s%s", (int)(open - part->text), part->text,
                                     (const char *)items->pdata[i], close + 1);
        sim_shell_expand(shell, &(SimShellWord){.parts = &each}, words);
    }
    shell->depth--;
    return items != NULL;
}

void sim_shell_expand(SimShell *shell, const SimShellWord *word, SimShellWords *words)
{
    if (expand_braces(shell, word->parts, words))
        return;
    g_autoptr(GString) text = g_string_new("");
    Builder builder = {shell, words, .text = text};
    add_parts(&builder, word->parts, FALSE);
    end_word(&builder);
}

void sim_shell_split(SimShell *shell, const char *text, SimShellWords *words)
{
    g_autoptr(GString) word = g_string_new("");
    Builder builder = {shell, words, .text = word};
    add_split(&builder, text);
    end_word(&builder);
}

static const char *expand_whole(SimShell *shell, const SimShellPart *parts, gboolean is_pattern)
{
    g_autoptr(GString) text = g_string_new("");
    add_parts(&(Builder){shell, NULL, is_pattern, .text = text}, parts, FALSE);
    return sim_shell_save(shell, text->str);
}

const char *sim_shell_expand_text(SimShell *shell, const SimShellPart *parts)
{
    return expand_whole(shell, parts, FALSE);
}

const char *sim_shell_expand_pattern(SimShell *shell, const SimShellPart *parts)
{
    return expand_whole(shell, parts, TRUE);
}
