/* Works out what a launch script would start, by interpreting a subset of bash. Nothing is run, and
 * the environment is not read. docs/launch-scripts.md states the subset. */
#pragma once

#include "input/shell/script.h"

/* @path is that of @text. Files that it sources are looked for beside it. */
SimScript *sim_script_read(const char *text, const char *path, GPtrArray *notes, GError **error);
