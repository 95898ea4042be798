#include "platform/entry.h"

#include "core/error.h"
#include "core/io/catalogue.h"

/* As a JSON merge patch (RFC 7386). */
static void override(cJSON *base, const cJSON *own)
{
    for (const cJSON *item = own->child; item != NULL; item = item->next) {
        cJSON *inherited = cJSON_GetObjectItemCaseSensitive(base, item->string);
        if (cJSON_IsObject(item) && cJSON_IsObject(inherited)) {
            override(inherited, item);
            continue;
        }
        cJSON_DeleteItemFromObjectCaseSensitive(base, item->string);
        if (!cJSON_IsNull(item))
            cJSON_AddItemToObject(base, item->string, cJSON_Duplicate(item, TRUE));
    }
}

/* Only the catalogue is inherited from, so users' files cannot name one another in a circle. */
static gboolean check_relative(const char *name, const cJSON *relative, GError **error)
{
    const char *text = cJSON_IsString(relative) ? relative->valuestring : "";
    if (sim_catalogue_find(SIM_CATALOGUE_PLATFORMS, text) != NULL)
        return TRUE;
    g_autofree const char **names = sim_catalogue_names(SIM_CATALOGUE_PLATFORMS);
    g_autofree char *choices = sim_describe_choices(text, names);
    return sim_refuse(error, "%s: inherits: must name a machine of the catalogue; %s", name,
                      choices);
}

cJSON *sim_load_platform_entry(const char *name, const char *blame, GPtrArray *notes,
                               GError **error)
{
    g_autoptr(cJSON) own = sim_catalogue_load(SIM_CATALOGUE_PLATFORMS, name, blame, error);
    if (own == NULL)
        return NULL;
    cJSON_DeleteItemFromObjectCaseSensitive(own, "about");
    cJSON_DeleteItemFromObjectCaseSensitive(own, "sources");
    g_autoptr(cJSON) relative = cJSON_DetachItemFromObjectCaseSensitive(own, "inherits");
    if (relative == NULL)
        return g_steal_pointer(&own);
    if (!check_relative(name, relative, error))
        return NULL;

    if (notes != NULL)
        sim_note(notes,
                 "%s inherits from %s the efficiencies and latencies that were not measured on it",
                 name, relative->valuestring);
    cJSON *entry = sim_load_platform_entry(relative->valuestring, blame, NULL, error);
    if (entry != NULL)
        override(entry, own);
    return entry;
}
