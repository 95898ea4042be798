/* The table of commands and their options. It drives parsing, help, the man page and completion. */
#pragma once

#include "cli/command.h"

extern const CliCommand cli_generate;

extern const CliCommand *const cli_commands[]; /* NULL ends it */

const CliCommand *cli_find_command(const char *name, GError **error);

/* Each SimOption of @command. Those that commands share fill @arguments. The caller frees it. */
GArray *cli_list_options(const CliCommand *command, CliArguments *arguments);

/* Files for other programs, made from the tables of commands and keys. The caller frees each. */
char *cli_generate_man_page(void);
char *cli_generate_completion(void);
