/* A page is one HTML file that needs nothing else: a style, data as JSON, and scripts that draw the
 * data. The style and the scripts are the files of report/pages/, built into the library. Text from
 * users reaches the page only in the title and the data, where it cannot become markup. */
#include "core/io/catalogue.h"
#include "core/io/text.h"
#include "report/text/sections.h"

#define TIMELINE_SCRIPTS "colours.js", "tracks.js", "timeline.js", "memory.js"

/* @name must be listed in report/pages/files.am. */
static const char *read_file(const char *name)
{
    return sim_catalogue_find("pages", name)->text;
}

/* Only a "<" can end a script or open a comment in it, and in JSON it can only be in a string. */
static char *escape_data(const cJSON *data)
{
    g_autofree char *text = sim_json_print(data);
    g_auto(GStrv) pieces = g_strsplit(text, "<", -1);
    return g_strjoinv("\\u003c", pieces);
}

/* The NULL-terminated @scripts run in order, in one scope, after page.js. */
static void print_page(GString *out, const char *title, const cJSON *data,
                       const char *const *scripts)
{
    g_autofree char *valid_title = sim_text_escape_name(title);
    g_autofree char *escaped_title = g_markup_escape_text(valid_title, -1);
    g_autofree char *escaped_data = escape_data(data);
    sim_print(out,
              "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
              "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
              "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
              "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
              "<meta name=\"generator\" content=\"%s\">\n<title>%s</title>\n<style>\n%s</style>\n"
              "<main><noscript>This page needs JavaScript.</noscript></main>\n"
              "<script id=\"data\" type=\"application/json\">%s</script>\n<script>\n%s",
              PACKAGE_STRING, escaped_title, read_file("page.css"), escaped_data,
              read_file("page.js"));
    for (; *scripts != NULL; scripts++)
        g_string_append(out, read_file(*scripts));
    sim_print(out, "document.body.dataset.drawn = \"yes\";\n</script>\n</html>\n");
}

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

void sim_print_run_page(GString *out, const cJSON *result)
{
    /* The page shows these only as text, if at all, and they can be long. */
    static const char *const undrawn[] = {"mesh",       "embedding_plan", "device_map",
                                          "checkpoint", "modules",        "critical_path.legs"};
    g_autoptr(cJSON) data = cJSON_Duplicate(result, TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(undrawn); i++)
        sim_json_set(data, undrawn[i], NULL);
    g_autofree char *details = sim_render(sim_print_details, result);
    cJSON_AddStringToObject(data, "details", details);

    g_autofree char *title = make_title(result);
    print_page(out, title, data,
               (const char *const[]){TIMELINE_SCRIPTS, "floor.js", "machine.js", "run.js", NULL});
}

void sim_print_comparison_page(GString *out, const cJSON *result)
{
    g_autofree char *first = g_path_get_basename(sim_text_at(result, "first"));
    g_autofree char *second = g_path_get_basename(sim_text_at(result, "second"));
    g_autofree char *title = g_strdup_printf("%s against %s", first, second);
    print_page(out, title, result, (const char *const[]){TIMELINE_SCRIPTS, "compare.js", NULL});
}

void sim_print_sweep_page(GString *out, const cJSON *sweep)
{
    g_autoptr(cJSON) data = sim_summarise_sweep(sweep);
    print_page(out, "Sweep", data, (const char *const[]){"sweep.js", NULL});
}
