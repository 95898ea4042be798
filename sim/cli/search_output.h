/* The forms of a search's answer. */
#pragma once

#include "search/search.h"

typedef struct {
    const SimSpace *space;
    const SimSearch *search;
    const SimCandidate *winner; /* or NULL */
    const char *items;          /* such as "tokens" */
    cJSON *given;               /* a prediction for the files' own layout on as many devices */

    /* The winner in its framework's terms, where there are any, and the keys that those lack. */
    char *megatron_flags;
    const char *megatron_environment; /* NAME=VALUE, or NULL */
    cJSON *deepspeed_config;
    GPtrArray *unsaid;
    GPtrArray *notes;
} CliSearchAnswer;

void cli_print_search(const CliSearchAnswer *answer);
void cli_print_search_json(const CliSearchAnswer *answer);

/* An object with a member on each line. The caller frees it. */
char *cli_format_members(const cJSON *object);
