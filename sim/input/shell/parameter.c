/* Variables, the items of arrays, and the operations of ${...}. */
#include <string.h>

#include "input/formats/format.h"
#include "input/shell/state.h"

enum { MAX_INDEX = 1 << 16 };

/* A shell or a login sets these, to values that only it knows. */
static const char always_set[] =
    "HOME USER LOGNAME PATH HOSTNAME SHELL RANDOM SECONDS LINENO UID EUID PPID BASH BASHPID "
    "BASH_VERSION OSTYPE OLDPWD EPOCH* PIPESTATUS FUNCNAME $ ! -";

/* These have a value in any job of Slurm's, whatever it asks for. */
static const char set_by_slurm[] =
    "SLURM_JOBID SLURM_*NODELIST SLURM_PROCID SLURM_NODEID SLURM_LOCALID SLURM_JOB_NAME";

static const char *unknown_variable(SimShell *shell, const char *name)
{
    const char *spelled = sim_shell_format(shell, "$%s", name);
    const char *source = sim_shell_get(shell, ".");
    sim_shell_spend(shell, 4 * (gsize)SIM_WORD_BYTES);
    if (sim_list_has(always_set, name) ||
        (sim_shell_find(shell, "SLURM_JOB_ID") != NULL && sim_list_has(set_by_slurm, name)))
        return sim_shell_unknown(shell, SIM_UNKNOWN_WORD, spelled);
    if (source != NULL && !g_ascii_isdigit(*name))
        return sim_shell_add_unknown(shell,
                                     (SimUnknown){SIM_UNKNOWN_TEXT, spelled, source, {"", ""}});
    return sim_shell_unknown(shell, SIM_UNKNOWN_UNSET, spelled);
}

static gboolean read_number(const char *text, gint64 *number)
{
    return g_ascii_string_to_signed(text, 10, -G_MAXINT, G_MAXINT, number, NULL);
}

/* The place of @index among the items, which may be past their end; or -1 if it is not known. */
static gint64 locate(SimShell *shell, const SimShellVariable *variable, const char **index)
{
    if (variable->keys != NULL) {
        g_autofree char *key = g_strdup(*index);
        gboolean is_quoted = strlen(key) > 1 && strchr("\"'", *key) && key[strlen(key) - 1] == *key;
        key[strlen(key) - is_quoted] = '\0';
        *index = sim_shell_save(shell, key + is_quoted);
        guint place = variable->keys->len;
        sim_shell_spend(shell, 8 * (gsize)place);
        g_ptr_array_find_with_equal_func(variable->keys, *index, g_str_equal, &place);
        return sim_find_unknown(*index) == NULL ? (gint64)place : -1;
    }
    gint64 place = 0;
    *index = sim_shell_calculate(shell, *index);
    if (!read_number(*index, &place) || (place < 0 && variable->words.n_known != G_MAXUINT))
        return -1;
    return place < 0 ? MAX(place + variable->words.items->len, -1) : place;
}

/* NULL if the item is known to be unset. */
static const char *item_at(SimShell *shell, const SimShellWords *words, gint64 place)
{
    if (place < words->n_known || (place == 0 && words->items->len == 1))
        return place < words->items->len ? words->items->pdata[place] : NULL;
    SimShellWords rest = sim_shell_words_from(shell, words, words->n_known);
    const char *text = sim_shell_join(shell, &rest, " ");
    return sim_shell_unknown_from(
        shell, sim_find_unknown(text) ? SIM_UNKNOWN_CHOICE : SIM_UNKNOWN_TEXT, text);
}

static const char *count_items(SimShell *shell, const SimShellWords *words)
{
    guint count = 0;
    for (guint i = 0; i < words->items->len; i++)
        count += words->items->pdata[i] != NULL;
    sim_shell_spend(shell, words->items->len);
    if (words->n_known != G_MAXUINT)
        return sim_shell_unknown_from(shell, SIM_UNKNOWN_WORD,
                                      sim_shell_word(words, words->n_known));
    if (words->may_have_more && g_hash_table_contains(shell->given, "$#"))
        return sim_shell_unknown(shell, SIM_UNKNOWN_WORD, "$#");
    shell->presumed = words->may_have_more ? "$#" : shell->presumed;
    return sim_shell_format(shell, "%u", count);
}

static const SimShellVariable *use(SimShell *shell, const char *name)
{
    gpointer key = NULL;
    if (g_hash_table_lookup_extended(shell->used, name, &key, NULL))
        g_hash_table_insert(shell->used, key, GINT_TO_POINTER(TRUE));
    return sim_shell_find(shell, name);
}

static const char *find_element(SimShell *shell, const char *name, const char *index)
{
    const SimShellVariable *arguments = sim_shell_find(shell, "@");
    gint64 place = 0;
    if (arguments != NULL && g_str_equal(name, "#"))
        return count_items(shell, &arguments->words);
    if (shell->state != NULL && g_str_equal(name, "?"))
        return shell->state->status < 0 || shell->state->status == SIM_STATUS_FAILED
                   ? sim_shell_unknown(shell, SIM_UNKNOWN_WORD, "$?")
                   : sim_shell_format(shell, "%d", shell->state->status);
    if (arguments != NULL && read_number(name, &place) && place > 0) {
        const char *argument = item_at(shell, &arguments->words, place - 1);
        return argument == NULL && arguments->words.may_have_more ? unknown_variable(shell, name)
                                                                  : argument;
    }
    const SimShellVariable *variable = use(shell, name);
    if (variable == NULL)
        return unknown_variable(shell, name);
    if (index == NULL && variable->keys == NULL)
        return item_at(shell, &variable->words, 0);
    index = index != NULL ? index : "0";
    place = locate(shell, variable, &index);
    if (place >= 0)
        return item_at(shell, &variable->words, place);
    SimUnknown unknown =
        sim_script_unknown(shell->script, sim_shell_unknown_from(shell, SIM_UNKNOWN_CHOICE, index));
    unknown.choices[0] = sim_shell_join(shell, &variable->words, " ");
    return sim_shell_add_unknown(shell, unknown);
}

const char *sim_shell_element(SimShell *shell, const char *name, const char *index)
{
    const char *text = find_element(shell, name, index);
    return text != NULL ? text : "";
}

void sim_shell_set_element(SimShell *shell, const char *name, const char *index, const char *text)
{
    SimShellVariable variable = sim_shell_edit(shell, name);
    GPtrArray *items = variable.words.items;
    if (variable.is_readonly)
        return;
    gint64 place = index != NULL ? locate(shell, &variable, &index) : 0;
    text = variable.is_integer ? sim_shell_calculate(shell, text) : sim_shell_save(shell, text);
    if (index == NULL && items->len <= 1)
        variable.words.n_known = G_MAXUINT;
    if (place < 0 || place >= MIN(variable.words.n_known, MAX_INDEX)) {
        const char *all = sim_shell_format(shell, "%s %s %s", index != NULL ? index : "",
                                           sim_shell_join(shell, &variable.words, " "), text);
        text = sim_shell_unknown_from(shell, SIM_UNKNOWN_CHOICE, all);
        g_ptr_array_set_size(items, 0);
        place = variable.words.n_known = 0;
        variable.keys = NULL;
    }
    if (variable.keys != NULL && place == variable.keys->len)
        g_ptr_array_add(variable.keys, (gpointer)(index != NULL ? index : "0"));
    if (place >= items->len && sim_shell_spend(shell, sizeof text * (gsize)(place - items->len)))
        g_ptr_array_set_size(items, (gint)place + 1);
    if (place < items->len)
        items->pdata[place] = (gpointer)text;
    sim_shell_store(shell, name, variable);
}

static gboolean matches(SimShell *shell, const char *text, gsize length, const char *pattern)
{
    g_autofree char *piece = g_strndup(text, length);
    return sim_shell_match(shell, piece, pattern) == 0;
}

/* ${NAME#pattern}, ##, % and %% */
static const char *trim(SimShell *shell, const char *text, const char *how, const char *pattern)
{
    gsize length = strlen(text);
    for (gsize i = 0; i <= length && shell->error == NULL; i++) {
        gsize cut = how[1] != '\0' ? length - i : i;
        if (*how == '#' && matches(shell, text, cut, pattern))
            return text + cut;
        if (*how == '%' && matches(shell, text + length - cut, cut, pattern))
            return sim_shell_format(shell, "%.*s", (int)(length - cut), text);
    }
    return text;
}

/* The length of the longest match at the start of @text, or 0. */
static gsize match_length(SimShell *shell, const char *text, const char *pattern)
{
    if (strpbrk(pattern, "*?[\\") == NULL)
        return strncmp(text, pattern, strlen(pattern)) == 0 ? strlen(pattern) : 0;
    gsize length = strlen(text);
    while (length > 0 && shell->error == NULL && !matches(shell, text, length, pattern))
        length--;
    return length;
}

/* ${NAME/pattern/text}, //, /# and /% */
static const char *replace(SimShell *shell, const char *text, const char *how, const char *pattern,
                           const char *replacement)
{
    if (how[1] == '#' || how[1] == '%') {
        const char *rest = trim(shell, text, how[1] == '#' ? "##" : "%%", pattern);
        if (*pattern != '\0' && g_str_equal(rest, text))
            return text;
        return sim_shell_format(shell, "%s%s", how[1] == '#' ? replacement : rest,
                                how[1] == '#' ? rest : replacement);
    }
    g_autoptr(GString) result = g_string_new("");
    for (gboolean is_done = FALSE; *text != '\0' && sim_shell_spend(shell, 1);) {
        gsize length = is_done ? 0 : match_length(shell, text, pattern);
        if (length > 0 && sim_shell_spend(shell, strlen(replacement)))
            g_string_append(result, replacement);
        else
            g_string_append_c(result, *text);
        text += MAX(length, 1);
        is_done |= length > 0 && how[1] != '/';
    }
    return sim_shell_save(shell, result->str);
}

static const char *change_case(SimShell *shell, const char *text, const char *how)
{
    g_autofree char *changed = g_strdup(text);
    for (char *at = changed; *at != '\0' && (at == changed || how[1] != '\0'); at++)
        *at = (char)(*how == '^' ? g_ascii_toupper(*at) : g_ascii_tolower(*at));
    return sim_shell_save(shell, changed);
}

/* The range of ${NAME:start:length} among @count things, or FALSE if it is not known. */
static gboolean read_range(SimShell *shell, const SimShellPart *part, gint64 count, gint64 range[2])
{
    gint64 length = count;
    if (!read_number(sim_shell_calculate(shell, sim_shell_expand_text(shell, part->first)),
                     range) ||
        (part->second != NULL &&
         !read_number(sim_shell_calculate(shell, sim_shell_expand_text(shell, part->second)),
                      &length)))
        return FALSE;
    range[0] += range[0] < 0 ? count : 0;
    range[0] = range[0] < 0 ? count : MIN(range[0], count);
    range[1] = length < 0 ? count + length : MIN(range[0] + length, count);
    return range[1] >= range[0];
}

static const char *transform(SimShell *shell, const SimShellPart *part, const char *text)
{
    const char *how = part->operation;
    gint64 range[2];
    if (*how == ':' && g_str_is_ascii(text) && read_range(shell, part, (gint64)strlen(text), range))
        return sim_shell_format(shell, "%.*s", (int)(range[1] - range[0]), text + range[0]);
    const char *pattern = *how != ':' ? sim_shell_expand_pattern(shell, part->first) : "";
    const char *replacement = *how == '/' ? sim_shell_expand_text(shell, part->second) : "";
    const char *all = sim_shell_format(shell, "%s %s %s", text, replacement, pattern);
    if (*how == ':' || !g_str_is_ascii(text) || !g_str_is_ascii(pattern) ||
        strchr(replacement, '&') != NULL || (strchr("^,", *how) != NULL && *pattern != '\0'))
        return sim_shell_unknown_from(shell, SIM_UNKNOWN_CHOICE, all);
    if (strchr("^,", *how) != NULL)
        return change_case(shell, text, how);
    return *how == '/' ? replace(shell, text, how, pattern, replacement)
                       : trim(shell, text, how, pattern);
}

static SimShellWords make_list_unknown(SimShell *shell, const SimShellWords *list)
{
    const char *text = sim_shell_join(shell, list, " ");
    return sim_shell_unknown_list(shell, sim_shell_unknown_from(shell, SIM_UNKNOWN_CHOICE, text));
}

/* The arguments count from 1. */
static SimShellWords slice(SimShell *shell, const SimShellPart *part, const SimShellWords *list)
{
    gint64 shift = part->index == NULL;
    gint64 range[2];
    if (!read_range(shell, part, list->items->len + shift, range) || range[0] < shift ||
        (list->n_known != G_MAXUINT &&
         (range[0] - shift > list->n_known || part->second != NULL)) ||
        g_ptr_array_find(list->items, NULL, NULL))
        return make_list_unknown(shell, list);
    SimShellWords rest = sim_shell_words_from(shell, list, (guint)(range[0] - shift));
    g_ptr_array_set_size(rest.items, (gint)(range[1] - range[0]));
    return rest;
}

/* Bash gives an associative array in the order of its own hash, so that is not known. */
static SimShellWords read_list(SimShell *shell, const SimShellPart *part, const char *name)
{
    const SimShellVariable *variable = use(shell, part->index != NULL ? name : "@");
    if (variable == NULL)
        return sim_shell_unknown_list(shell, unknown_variable(shell, name));
    SimShellWords list = part->prefix == '!' ? sim_shell_new_words(shell) : variable->words;
    for (guint i = 0; part->prefix == '!' && i < variable->words.items->len; i++) {
        if (variable->words.items->pdata[i] != NULL && sim_shell_spend(shell, 16))
            sim_shell_add_word(shell, &list,
                               variable->keys != NULL ? variable->keys->pdata[i]
                                                      : sim_shell_format(shell, "%u", i));
    }
    gboolean is_unordered = variable->keys != NULL && list.items->len > 1 && part->prefix != '#';
    if (is_unordered || (part->prefix == '!' && variable->words.n_known != G_MAXUINT))
        return make_list_unknown(shell, &list);
    return list;
}

static SimShellWords read_scalar(SimShell *shell, const SimShellPart *part, const char *index)
{
    const char *text = find_element(shell, part->text, index);
    if (part->prefix == '!' && text != NULL)
        text = *text != '\0' && (text[sim_shell_name_length(text)] == '\0' ||
                                 text[strspn(text, "0123456789")] == '\0')
                   ? find_element(shell, text, NULL)
                   : sim_shell_unknown_from(shell, SIM_UNKNOWN_TEXT, text);
    return sim_shell_one_word(shell, text);
}

/* The status of "is unset", or with a colon of "is unset or empty". */
static int test_unset(SimShell *shell, const SimShellPart *part, const SimShellWords *value)
{
    const SimShellVariable *variable = sim_shell_find(shell, part->text);
    if (*part->operation != ':' && value->items->len > 0 && variable != NULL &&
        variable->words.n_known > 0)
        return 1;
    const char *presumed = shell->presumed;
    const char *text = sim_shell_join(shell, value, " ");
    int status = *part->operation != ':' && value->items->len > 0 && *text == '\0'
                     ? 1
                     : sim_shell_test_empty(shell, text);
    if (strchr(part->operation, '+') != NULL)
        return status;
    const SimShellPart *fallback = part->first;
    if (status == 0 && *text != '\0' &&
        (fallback == NULL || (*fallback->text == '\0' && fallback->kind == SIM_PART_TEXT)))
        shell->emptied = shell->presumed;
    shell->presumed = presumed;
    return status;
}

/* ${NAME:-word}, :=, :+ and :?, and the same with no colon. */
static gboolean apply_default(SimShell *shell, const SimShellPart *part, const char *index,
                              SimShellWords *value)
{
    char how = part->operation[*part->operation == ':'];
    const char *text = sim_shell_join(shell, value, " ");
    if (how == '?') {
        if (sim_is_all_unknown(text))
            g_hash_table_add(shell->given, (gpointer)sim_script_unknown(shell->script, text).name);
        else if (test_unset(shell, part, value) == 0)
            *value =
                sim_shell_one_word(shell, sim_shell_unknown(shell, SIM_UNKNOWN_TEXT, part->source));
        return TRUE;
    }
    int unset_status = test_unset(shell, part, value);
    if (unset_status == SIM_STATUS_UNKNOWN) {
        SimUnknown unknown = sim_script_unknown(
            shell->script, sim_shell_unknown_from(shell, SIM_UNKNOWN_CHOICE, text));
        unknown.choices[how != '+'] = sim_shell_expand_text(shell, part->first);
        *value = sim_shell_one_word(shell, sim_shell_add_unknown(shell, unknown));
    } else if (how == '+' && unset_status == 0) {
        *value = sim_shell_one_word(shell, NULL);
    } else if (how == '=' && unset_status == 0) {
        *value = sim_shell_one_word(shell, sim_shell_expand_text(shell, part->first));
    } else {
        return unset_status != (how == '+');
    }
    if (how == '=')
        sim_shell_set_element(shell, part->text, index, sim_shell_word(value, 0));
    return TRUE;
}

static const char *measure(SimShell *shell, const char *text)
{
    return g_str_is_ascii(text) ? sim_shell_format(shell, "%zu", strlen(text))
                                : sim_shell_unknown_from(shell, SIM_UNKNOWN_WORD, text);
}

gboolean sim_shell_parameter(SimShell *shell, const SimShellPart *part, SimShellWords *value)
{
    const char *index = part->index != NULL ? sim_shell_expand_text(shell, part->index) : NULL;
    const char *selector = index != NULL ? index : part->text;
    gboolean is_list = g_str_equal(selector, "@") || g_str_equal(selector, "*");
    *value = is_list ? read_list(shell, part, part->text) : read_scalar(shell, part, index);
    if (part->prefix == '#') {
        *value = sim_shell_one_word(shell, is_list ? count_items(shell, value)
                                                   : measure(shell, sim_shell_word(value, 0)));
    } else if (strpbrk(part->operation, "-=+?") != NULL) {
        return apply_default(shell, part, index, value);
    } else if (is_list && *part->operation == ':') {
        *value = slice(shell, part, value);
    } else if (*part->operation != '\0') {
        *value = sim_shell_words_from(shell, value, 0);
        for (guint i = 0; i < value->items->len && shell->error == NULL; i++) {
            gpointer *item = &value->items->pdata[i];
            *item = *item != NULL ? (gpointer)transform(shell, part, *item) : NULL;
        }
    }
    return TRUE;
}
