#include "report/run_page.h"

#include "report/text/sections.h"

static char *name_model(const cJSON *result)
{
    double n_parameters = sim_number_at(result, "parameters");
    if (sim_json_text(result, "model_name") != NULL)
        return g_strdup(sim_json_text(result, "model_name"));
    if (n_parameters < 1e6)
        return g_strdup("A small model");
    return g_strdup_printf("%.*f%s parameters", n_parameters >= 1e9 && n_parameters < 1e10 ? 1 : 0,
                           n_parameters / (n_parameters >= 1e9 ? 1e9 : 1e6),
                           n_parameters >= 1e9 ? "B" : "M");
}

static char *make_title(const cJSON *result)
{
    double n_devices = sim_number_at(result, "devices");
    if (sim_json_member(result, "trace") != NULL)
        return g_strdup_printf("A trace of %s rank%s", sim_format_count(n_devices).text,
                               sim_plural(n_devices));
    g_autofree char *model = name_model(result);
    g_autofree char *platform = g_path_get_basename(sim_text_at(result, "platform"));
    return g_strdup_printf("%s on %s device%s of %s", model, sim_format_count(n_devices).text,
                           sim_plural(n_devices), platform);
}

void sim_write_run_page(SimOutput *output, const cJSON *result)
{
    /* The page shows these only as text, if at all, and they can be long. */
    static const char *const undrawn[] = {"mesh",       "embedding_plan", "device_map",
                                          "checkpoint", "modules",        "critical_path.legs"};
    g_autoptr(cJSON) data = cJSON_Duplicate(result, TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(undrawn); i++)
        sim_json_set(data, undrawn[i], NULL);
    g_autoptr(GString) details = g_string_new("");
    sim_print_details(details, result);
    cJSON_AddStringToObject(data, "details", details->str);

    g_autofree char *title = make_title(result);
    sim_write_page(output, title, data,
                   (const char *const[]){"colours.js", "tracks.js", "timeline.js", "memory.js",
                                         "run.js", NULL});
}
