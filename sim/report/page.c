#include "report/page.h"

#include <string.h>

#include "core/io/catalogue.h"
#include "core/io/json.h"
#include "core/io/text.h"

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

void sim_write_page(SimOutput *output, const char *title, const cJSON *data,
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
