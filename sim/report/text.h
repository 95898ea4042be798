/* What the text renderers share. A renderer takes a JSON result, and nothing else, and appends text
 * to a GString. It gives the same text for a result that was printed and parsed again. */
#pragma once

#include "core/io/json.h"
#include "core/units.h"

typedef void (*SimRenderer)(GString *out, const cJSON *result);

void sim_print(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Fields by a dotted path, such as "memory.peak_bytes". @json may be NULL. Where the field is
 * missing or null, they give NAN, "", FALSE, 0 and NULL. */
double sim_number_at(const cJSON *json, const char *path);
const char *sim_text_at(const cJSON *json, const char *path);
gboolean sim_is_true_at(const cJSON *json, const char *path);
int sim_length_at(const cJSON *json, const char *path);
const cJSON *sim_first_at(const cJSON *json, const char *path); /* of a list or an object */

/* The same, formatted. A missing number is "-". */
SimText sim_bytes_at(const cJSON *json, const char *path);
SimText sim_seconds_at(const cJSON *json, const char *path);
SimText sim_count_at(const cJSON *json, const char *path);

/* The strings of @list with commas between them, or @if_empty. The caller frees it. */
char *sim_join_texts(const cJSON *list, const char *if_empty);

/* The "#" lines, from "version", "job" and "faults", and an empty line. */
void sim_print_header(GString *out, const cJSON *result);

/* Each string of @list on a line of its own, after @prefix. */
void sim_print_lines(GString *out, const char *prefix, const cJSON *list);

/* "warnings", "notes", or both. A list that is not empty comes after an empty line. */
void sim_print_warnings(GString *out, const cJSON *result);
void sim_print_notes(GString *out, const cJSON *result);
void sim_print_warnings_and_notes(GString *out, const cJSON *result);

/* One line of a bar chart. */
void sim_print_bar(GString *out, const char *label, const char *value, double share);
