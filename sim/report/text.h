/* Turns a JSON result into text. A renderer takes the result, and nothing else, and appends to a
 * GString. It gives the same text for a result that was printed and parsed again. */
#pragma once

#include "report/template.h"

typedef void (*SimRenderer)(GString *out, const cJSON *result);

/* What @render prints, with its tables aligned. A table is a run of lines with columns: "\t" starts
 * one that aligns to the right, and "\v" one that aligns to the left. The caller frees the text. */
char *sim_render(SimRenderer render, const cJSON *result);

#define sim_print g_string_append_printf

/* Fields by a dotted path, such as "memory.peak_bytes". @json may be NULL. Where the field is
 * missing or null, they give NAN, "", FALSE, 0 and NULL. */
double sim_number_at(const cJSON *json, const char *path);
const char *sim_text_at(const cJSON *json, const char *path);
gboolean sim_is_true_at(const cJSON *json, const char *path);
int sim_length_at(const cJSON *json, const char *path);
const cJSON *sim_first_at(const cJSON *json, const char *path); /* of a list or an object */

/* The "#" lines, from "version", "job" and "faults", and an empty line. */
void sim_print_header(GString *out, const cJSON *result);

/* "warnings", "notes", or both. A list that is not empty comes after an empty line. */
void sim_print_warnings(GString *out, const cJSON *result);
void sim_print_notes(GString *out, const cJSON *result);
void sim_print_warnings_and_notes(GString *out, const cJSON *result);

/* "trace_file" and "report_file", and how to open them. */
void sim_print_written_files(GString *out, const cJSON *result);

/* One line of a bar chart, with @value in a template's @format. */
void sim_print_bar(GString *out, const char *label, const char *format, double value, double whole);
