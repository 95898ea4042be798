/* The library's commands. Each reads options as the program does, and hands on the result that the
 * program prints with --json, or NULL with @error set. */
#pragma once

#include "core/io/json.h"
#include "input/sources.h"

/* @words end with NULL, and may be NULL. The caller frees the result. */
typedef cJSON *SimCommand(const SimSources *sources, const char *const *words, GError **error);

SimCommand sim_command_run, sim_command_memory, sim_command_sweep, sim_command_search;
