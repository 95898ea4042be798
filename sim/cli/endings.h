/* Ways for the program to end other than by returning. */
#pragma once

enum { CLI_EXIT_ANSWERED = 0, CLI_EXIT_FAILED = 1, CLI_EXIT_BAD_INPUT = 2 };

/* From now on, a closed pipe, a limit on file size and a lack of memory are failures with exit
 * status 1. Neither they nor an interruption leave a part of an output file behind. */
void cli_prepare_endings(void);
