/* Files for other programs, made from the tables of commands and keys. The caller frees each. */
#pragma once

char *cli_generate_man_page(void);
char *cli_generate_completion(void);
