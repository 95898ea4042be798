/* What an answer says about itself. Warnings, which may change the step or the verdict on memory,
 * are kept apart from other notes, and the settings that have no effect share one. */
#pragma once

#include "core/io/json.h"

void cli_print_warnings(const GPtrArray *notes);
void cli_print_other_notes(const GPtrArray *notes);

/* Both, for a short answer. */
void cli_print_notes(const GPtrArray *notes);

/* Both, on standard error. */
void cli_report_notes(const GPtrArray *notes);

/* As "warnings" and "notes". */
void cli_add_notes(cJSON *root, const GPtrArray *notes);

/* Back from those two members of @result, which may be NULL. The caller frees the list. */
GPtrArray *cli_list_notes(const cJSON *result);

/* "warning: TEXT" or "note: TEXT". The caller frees it. */
char *cli_label_note(const char *note);
