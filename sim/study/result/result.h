/* The part of a JSON result that all commands share: the version, the lines that describe the job,
 * warnings and notes. report/text.h renders it. */
#pragma once

#include "core/io/json.h"

/* A result with "version". The caller frees it. */
cJSON *sim_result_new(void);

/* Adds a line to "job", which the text shows as "# LABEL TEXT". */
void sim_result_describe(cJSON *result, const char *label, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Adds "warnings", which may change the step or the verdict on memory, and "notes", among which the
 * settings that have no effect share one. @notes are those of sim_warn() and sim_note(). */
void sim_result_add_notes(cJSON *result, const GPtrArray *notes);

/* Back from those two members of @result, which may be NULL. The caller frees the list. */
GPtrArray *sim_result_list_notes(const cJSON *result);

/* Appends a new object to @list. */
cJSON *sim_append_object(cJSON *list);

/* Adds @amount to the number at @key, which starts from 0. */
void sim_add_to_sum(cJSON *object, const char *key, double amount);

/* Adds null unless @is_known. */
void sim_add_number_if(cJSON *object, const char *key, gboolean is_known, double value);

/* Each adds null for a @value of 0 or NULL, which stands for unknown. */
void sim_add_if_known(cJSON *object, const char *key, double value);
void sim_add_text_if_known(cJSON *object, const char *key, const char *value);
