/* Exit statuses, and how the program ends on a signal or without memory. */
#pragma once

#include <signal.h>

#include "core/io/json.h"

enum { CLI_EXIT_ANSWERED = 0, CLI_EXIT_FAILED = 1, CLI_EXIT_BAD_INPUT = 2 };

/* From now on, a closed pipe, a limit on file size and a lack of memory are failures with exit
 * status 1. Neither they nor an interruption leave a part of an output file behind. */
void cli_prepare_endings(gboolean wants_json);

/* From now on, an interruption only sets the flag that this returns. A second ends the program. */
const volatile sig_atomic_t *cli_defer_interruption(void);

int cli_exit_status(const GError *error);

/* Adds "error", which is the message, and "exit_status". */
void cli_add_error(cJSON *root, const GError *error);
