/* A framework file is a partial workload. It may also hold "about", a "note" for the user, and
 * "when": a list of {"if": {key: value}, "then": {defaults}}, whose defaults come first. A value
 * may be {"above": number}. A workload may hold the same object, with a "name", as its framework.
 */
#include "input/frameworks/framework.h"

#include "core/error.h"
#include "core/io/catalogue.h"
#include "input/resolved.h"
#include "input/schema.h"

static gboolean value_matches(const cJSON *actual, const cJSON *wanted)
{
    const cJSON *bound = sim_json_member(wanted, "above");
    if (cJSON_IsNumber(bound))
        return (cJSON_IsString(actual) ? g_ascii_strtod(actual->valuestring, NULL)
                                       : actual->valuedouble) > bound->valuedouble;
    if (cJSON_IsString(actual) && cJSON_IsString(wanted))
        return g_ascii_strcasecmp(actual->valuestring, wanted->valuestring) == 0;
    return cJSON_Compare(actual, wanted, TRUE);
}

static gboolean condition_holds(const SimSettings *settings, const cJSON *condition)
{
    for (const cJSON *wanted = condition->child; wanted != NULL; wanted = wanted->next) {
        const SimSetting *actual = sim_settings_get(settings, wanted->string);
        if (actual == NULL || !value_matches(actual->value, wanted))
            return FALSE;
    }
    return TRUE;
}

static gboolean apply_rules(SimSettings *settings, const cJSON *rules, const char *origin,
                            GError **error)
{
    for (const cJSON *rule = rules != NULL ? rules->child : NULL; rule != NULL; rule = rule->next) {
        const cJSON *condition = sim_json_member(rule, "if");
        const cJSON *defaults = sim_json_member(rule, "then");
        if (!cJSON_IsObject(condition) || !cJSON_IsObject(defaults))
            return sim_refuse(error, "%s: when: each entry needs an \"if\" and a \"then\" object",
                              origin);
        if (condition_holds(settings, condition))
            sim_settings_put_default(settings, "", defaults, origin);
    }
    return TRUE;
}

/* Takes a framework that is written out in the workload, and leaves its name. */
static cJSON *take_inline(SimSettings *settings)
{
    cJSON *root = sim_settings_to_json(settings, "framework");
    g_autoptr(cJSON) name = cJSON_DetachItemFromObject(root, "name");
    if (name == NULL)
        name = cJSON_CreateString("custom");
    sim_settings_put(settings, "framework", name, settings->origin);
    return root;
}

gboolean sim_framework_apply(SimSettings *settings, GPtrArray *notes, GError **error)
{
    g_autoptr(cJSON) root = NULL;
    if (sim_settings_is_given(settings, "framework") && !sim_settings_get(settings, "framework"))
        root = take_inline(settings);
    const SimSetting *setting = sim_settings_get(settings, "framework");
    if (setting != NULL && !cJSON_IsString(setting->value))
        return sim_settings_refuse(settings, "framework", error,
                                   "give a name in quotes, such as \"megatron\"");
    const char *name = setting != NULL ? setting->value->valuestring : SIM_DEFAULT_FRAMEWORK;
    if (setting == NULL)
        sim_note(notes, "no framework is named, so the habits of %s are used", name);

    g_autofree char *blame =
        g_strconcat(setting != NULL ? setting->origin : "", ": framework", NULL);
    if (root == NULL && !(root = sim_catalogue_load(SIM_CATALOGUE_FRAMEWORKS, name, blame, error)))
        return FALSE;
    g_autoptr(cJSON) rules = cJSON_DetachItemFromObject(root, "when");
    g_autoptr(cJSON) note = cJSON_DetachItemFromObject(root, "note");
    cJSON_DeleteItemFromObject(root, "about");
    if (cJSON_IsString(note))
        sim_note(notes, "%s", note->valuestring);

    g_autofree char *origin = g_strconcat("framework ", name, NULL);
    if (!apply_rules(settings, rules, origin, error))
        return FALSE;
    sim_settings_put_default(settings, "", root, origin);
    return TRUE;
}
