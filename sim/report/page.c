#include "report/page.h"

#include <string.h>

#include "core/io/catalogue.h"
#include "core/io/text.h"
#include "report/text/sections.h"

static void write_text(SimOutput *output, const char *text)
{
    sim_output_write(output, text, strlen(text));
}

static void write_file(SimOutput *output, const char *name)
{
    const SimCatalogueFile *file = sim_catalogue_find("pages", name);
    g_assert(file != NULL); /* it must be listed in report/pages/files.am */
    write_text(output, file->text);
}

/* Only a "<" can end a script or open a comment in it, and in JSON it can only be in a string. */
static void write_data(SimOutput *output, const cJSON *data)
{
    g_autofree char *text = sim_json_print(data);
    const char *rest = text;
    for (const char *bracket = NULL; (bracket = strchr(rest, '<')) != NULL; rest = bracket + 1) {
        sim_output_write(output, rest, (gsize)(bracket - rest));
        write_text(output, "\\u003c");
    }
    write_text(output, rest);
}

/* @scripts is NULL-terminated. They run in order, in one scope. */
static void write_page(SimOutput *output, const char *title, const cJSON *data,
                       const char *const *scripts)
{
    g_autofree char *valid_title = sim_text_escape_name(title);
    g_autofree char *escaped_title = g_markup_escape_text(valid_title, -1);
    sim_output_printf(output,
                      "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                      "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
                      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                      "<meta name=\"generator\" content=\"%s\">\n<title>%s</title>\n<style>\n",
                      PACKAGE_STRING, escaped_title);
    write_file(output, "page.css");
    write_text(output, "</style>\n<main><noscript>This page needs JavaScript.</noscript></main>\n"
                       "<script id=\"data\" type=\"application/json\">");
    write_data(output, data);
    write_text(output, "</script>\n<script>\n");
    write_file(output, "page.js");
    for (const char *const *script = scripts; *script != NULL; script++)
        write_file(output, *script);
    write_text(output, "document.body.dataset.drawn = \"yes\";\n</script>\n</html>\n");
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

void sim_write_run_page(SimOutput *output, const cJSON *result)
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
    write_page(output, title, data,
               (const char *const[]){"colours.js", "tracks.js", "timeline.js", "memory.js",
                                     "run.js", NULL});
}

void sim_write_comparison_page(SimOutput *output, const cJSON *result)
{
    g_autofree char *first = g_path_get_basename(sim_text_at(result, "first"));
    g_autofree char *second = g_path_get_basename(sim_text_at(result, "second"));
    g_autofree char *title = g_strdup_printf("%s against %s", first, second);
    write_page(output, title, result,
               (const char *const[]){"colours.js", "tracks.js", "timeline.js", "memory.js",
                                     "compare.js", NULL});
}

void sim_write_sweep_page(SimOutput *output, const cJSON *sweep)
{
    g_autoptr(cJSON) data = sim_summarise_sweep(sweep);
    write_page(output, "Sweep", data, (const char *const[]){"sweep.js", NULL});
}
