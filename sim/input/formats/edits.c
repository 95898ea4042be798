#include "input/formats/edits.h"

#include <string.h>

#include "core/job/keys.h"
#include "input/formats/format.h"
#include "input/formats/readers.h"

/* @assignments are "key=value" between spaces, in which % stands for @value. */
static SimTheirEdit *new_edit(const SimSettings *theirs, const char *assignments, const char *value)
{
    g_autoptr(GString) all = g_string_new(assignments);
    g_string_replace(all, "%", value, 0);
    g_auto(GStrv) parts = g_strsplit(assignments, " ", 2);
    g_auto(GStrv) sides = g_strsplit(parts[0], "=", 2);
    SimTheirEdit edit = {g_strdup(theirs->origin), g_strdup(sides[0]),
                         g_strdup(g_str_equal(sides[1], "%") ? value : sides[1]),
                         .format = theirs->format, .assignments = g_intern_string(all->str)};
    if (parts[1] != NULL) {
        GString *others = g_string_new(parts[1]);
        g_string_replace(others, " ", ", ", 0);
        g_string_replace(others, "=", ": ", 0);
        g_string_replace(others, "%", value, 0);
        edit.others = g_string_free(others, FALSE);
    }
    return g_memdup2(&edit, sizeof edit);
}

static const SimEditRule *find_rule(const SimReader *reader, const char *key, const char *value)
{
    for (const SimFormat *format = reader->format; format != NULL; format = format->base) {
        for (const SimEditRule *rule = format->edits; rule != NULL && rule->ours != NULL; rule++) {
            if (sim_list_has(rule->ours, key) && sim_list_has(rule->values, value) &&
                (rule->needs == NULL || sim_their_holds(reader, rule->needs)))
                return rule;
        }
    }
    return NULL;
}

/* Their first word for our @value, which the caller frees, or NULL. */
static char *find_word(const SimTheirKey *row, const char *value)
{
    if (row->values == NULL)
        return g_strdup(value);
    g_autoptr(GString) plain = g_string_new(value); /* the tables' lists have no quotes */
    g_string_replace(plain, "\"", "", 0);
    g_autofree char *listed = g_strconcat("[", value, "]", NULL);
    g_auto(GStrv) entries = g_strsplit(row->values, " ", -1);
    for (char **entry = entries; *entry != NULL; entry++) {
        const char *equals = strchr(*entry, '=');
        if (equals != NULL && strchr(*entry, '*') == NULL &&
            (g_str_equal(equals + 1, plain->str) || g_str_equal(equals + 1, listed)))
            return g_strndup(*entry, (gsize)(equals - *entry));
    }
    return row->type == SIM_THEIR_COUNT && *row->values != '\0' ? g_strdup(value) : NULL;
}

static SimTheirEdit *reverse_row(const SimReader *reader, const SimTheirKey *row, const char *value,
                                 gboolean may_add)
{
    const SimSetting *setting = sim_their(reader, row->name);
    gboolean is_there = setting != NULL && !setting->is_default;
    g_autofree char *word = find_word(row, value);
    if (word == NULL || (row->needs != NULL && !sim_their_holds(reader, row->needs)) ||
        !(is_there || (may_add && row->new_name == NULL)))
        return NULL;
    g_autofree char *assignment = g_strconcat(row->name, "=%", NULL);
    return new_edit(reader->theirs, assignment, word);
}

static SimTheirEdit *reverse_tables(const SimReader *reader, const char *key, const char *value,
                                    gboolean may_add)
{
    SimTheirEdit *edit = NULL;
    for (const SimFormat *format = reader->format; format != NULL; format = format->base) {
        for (const SimTheirKey *row = format->keys; row->name != NULL && edit == NULL; row++) {
            if (g_strcmp0(row->ours, key) == 0)
                edit = reverse_row(reader, row, value, may_add && !format->is_optional);
        }
    }
    return edit;
}

/* The launcher's files come last and are asked first. Only the trainer's file gains a key for which
 * there is no rule. */
SimTheirEdit *sim_their_edit_find(const SimSettings *settings, const char *key, const char *value)
{
    SimTheirEdit *edit = NULL;
    for (guint i = settings->foreign->len; i-- > 0 && edit == NULL;) {
        SimSettings *theirs = settings->foreign->pdata[i];
        SimReader reader = {.format = sim_format_called(theirs->format), .theirs = theirs};
        const SimEditRule *rule = find_rule(&reader, key, value);
        if (rule != NULL)
            return rule->theirs != NULL ? new_edit(theirs, rule->theirs, value) : NULL;
        edit = reverse_tables(&reader, key, value, FALSE);
        if (edit == NULL && i == 0)
            edit = reverse_tables(&reader, key, value, TRUE);
    }
    return edit;
}

void sim_their_edit_free(SimTheirEdit *edit)
{
    g_free(edit->file);
    g_free(edit->key);
    g_free(edit->value);
    g_free(edit->others);
    g_free(edit);
}

/* A flag takes the items of a list as words. */
cJSON *sim_edit_value(const SimEdit *edit)
{
    if (*edit->value != '[')
        return sim_parse_bare_value(edit->value);
    g_auto(GStrv) words = g_strsplit_set(edit->value, "[\",]", -1);
    g_autoptr(cJSON) list = cJSON_CreateArray();
    g_autoptr(GString) text = g_string_new("");
    for (char **word = words; *word != NULL; word++) {
        if (**word == '\0')
            continue;
        cJSON_AddItemToArray(list, cJSON_CreateString(*word));
        g_string_append_printf(text, "%s%s", text->len > 0 ? " " : "", *word);
    }
    return *edit->key == '-' ? cJSON_CreateString(text->str) : g_steal_pointer(&list);
}

static const SimSetting *find_present(const SimSettings *settings, const SimEdit *edit)
{
    const SimSetting *present = NULL;
    for (guint i = 0; i < settings->foreign->len; i++) {
        const SimSettings *theirs = settings->foreign->pdata[i];
        present = theirs->format == edit->format ? sim_settings_get(theirs, edit->key) : present;
    }
    return present;
}

static gboolean is_there(const SimSetting *present, const SimEdit *edit)
{
    g_autoptr(cJSON) value = sim_edit_value(edit);
    return present != NULL && !present->is_default ? cJSON_Compare(present->value, value, TRUE)
                                                   : cJSON_IsNull(value);
}

GArray *sim_list_their_edits(const SimSettings *settings, const char *key, const char *value)
{
    g_autoptr(SimTheirEdit) found = sim_their_edit_find(settings, key, value);
    if (found == NULL)
        return NULL;
    GArray *edits = g_array_new(FALSE, FALSE, sizeof(SimEdit));
    g_auto(GStrv) assignments = g_strsplit(found->assignments, " ", -1);
    for (char **assignment = assignments; *assignment != NULL; assignment++) {
        g_auto(GStrv) sides = g_strsplit(*assignment, "=", 2);
        SimEdit edit = {found->format, g_intern_string(found->file), g_intern_string(sides[0]),
                        g_intern_string(sides[1])};
        const SimSetting *present = find_present(settings, &edit);
        if (present != NULL && g_str_has_prefix(present->origin, "--set"))
            edit.format = edit.file = NULL; /* which would override the file again */
        if (!is_there(present, &edit))
            g_array_append_val(edits, edit);
    }
    return edits;
}

/* A translated value has the origin "file: their key". */
char *sim_describe_undoing(const SimSettings *settings, const char *key)
{
    const SimSetting *ours = sim_settings_get(settings, key);
    const char *colon = ours != NULL ? g_strrstr(ours->origin, ": ") : NULL;
    for (guint i = 0; colon != NULL && i < settings->foreign->len; i++) {
        const SimSetting *cause = sim_settings_get(settings->foreign->pdata[i], colon + 2);
        if (cause != NULL)
            return cJSON_IsTrue(cause->value) && *cause->key != '-'
                       ? g_strdup_printf("write %s: false", cause->key)
                       : g_strconcat("remove ", cause->key, NULL);
    }
    return NULL;
}
