/* compare, where a side is a trace of PyTorch's profiler. */
#pragma once

#include "cli/command.h"

/* Whether either of the two operands is a trace, or a folder, that --trace did not write. */
gboolean cli_compares_profiles(const CliArguments *arguments);

/* @step and @report_path are as typed after --step and --report, or NULL. */
gboolean cli_compare_profiles(const CliArguments *arguments, const char *step,
                              const char *report_path, GError **error);
