/* The files that a command writes beside its answer. They are opened before the work, so that a bad
 * path costs none. */
#pragma once

#include "cli/command.h"
#include "core/io/output.h"

/* Leaves *@output as it is where @path is NULL. Refuses one of the operands. */
gboolean cli_open_file(const CliArguments *arguments, const char *path, SimOutput **output,
                       GError **error);

/* Writes what @render makes of @result, and commits it. Does nothing where @output is NULL. */
gboolean cli_write_file(SimOutput *output, const cJSON *result, SimRenderer render, GError **error);

/* The same for a page at @path. In @result, "report_file" then takes the place of "timeline". */
gboolean cli_write_page(SimOutput *output, const char *path, cJSON *result, SimRenderer render,
                        GError **error);

/* Finds out before a long run, and leaves no draft behind for Ctrl-C. @path may be NULL. */
gboolean cli_check_writable(const char *path, GError **error);
