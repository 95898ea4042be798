/* Opens and writes the output files of commands. */
#include "cli/files.h"

#include "core/io/files_read.h"

gboolean cli_open_file(const CliArguments *arguments, const char *path, SimOutput **output,
                       GError **error)
{
    for (guint i = 0; i < cli_count_operands(arguments); i++)
        sim_files_read_add(arguments->sources.files[i]);
    return path == NULL || (*output = sim_output_open(path, error)) != NULL;
}

gboolean cli_write_file(SimOutput *output, const cJSON *result, SimRenderer render, GError **error)
{
    if (output == NULL)
        return TRUE;
    g_autoptr(GString) text = g_string_new("");
    render(text, result);
    sim_output_write(output, text->str, text->len);
    return sim_output_commit(output, error);
}

gboolean cli_check_writable(const char *path, GError **error)
{
    g_autoptr(SimOutput) output = path != NULL ? sim_output_open(path, error) : NULL;
    return path == NULL || output != NULL;
}

gboolean cli_write_page(SimOutput *output, const char *path, cJSON *result, SimRenderer render,
                        GError **error)
{
    gboolean is_written = cli_write_file(output, result, render, error);
    cJSON_DeleteItemFromObject(result, "timeline");
    if (output != NULL)
        cJSON_AddStringToObject(result, "report_file", path);
    return is_written;
}
