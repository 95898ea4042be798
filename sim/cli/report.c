#include "cli/report.h"

#include "report/page.h"

const char *const *cli_label_sides(gboolean is_only_one_measured)
{
    static const char *const labels[2][2] = {{"first", "second"}, {"simulated", "measured"}};
    return labels[is_only_one_measured ? 1 : 0];
}

gboolean cli_write_comparison(const char *path, const cJSON *result, cJSON *timeline,
                              const char *const *labels, GError **error)
{
    if (timeline == NULL)
        return FALSE;
    g_autoptr(cJSON) data = cJSON_Duplicate(result, TRUE);
    cJSON_AddItemToObject(data, "timeline", timeline);
    cJSON_AddItemToObject(data, "labels", cJSON_CreateStringArray(labels, 2));
    g_autoptr(SimOutput) output = sim_output_open(path, error);
    if (output == NULL)
        return FALSE;
    g_autofree char *first = g_path_get_basename(sim_json_member(result, "first")->valuestring);
    g_autofree char *second = g_path_get_basename(sim_json_member(result, "second")->valuestring);
    g_autofree char *title = g_strdup_printf("%s against %s", first, second);
    sim_write_page(output, title, data,
                   (const char *const[]){"colours.js", "tracks.js", "timeline.js", "memory.js",
                                         "compare.js", NULL});
    return sim_output_commit(output, error);
}
