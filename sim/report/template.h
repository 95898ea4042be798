/* Fills in text from JSON. Most of what the renderers print is such a template:
 *
 *   {memory.name}      the value at a dotted path; "-" if it is missing or null
 *   {step_s:time}      a number in one of the formats of template.c, or in printf's, as {days:%.4g}
 *   {shape:x}          a list, with this between its items; for texts, ", " if none is given
 *   {a/b:share}        the quotient of two numbers; likewise a+b and a-b
 *   [of {x:bytes}]     printed only if its first field is set: not null, false, 0 or empty
 *   [{fits?}yes|no]    the same, with text for the other case; a field with "?" prints nothing
 *
 * In a row of a list, paths start from the item. {} is the item itself, {#} its name, and a path
 * after "$" starts from the JSON that has the list. */
#pragma once

#include "core/io/json.h"
#include "core/units.h"

void sim_fill(GString *out, const cJSON *json, const char *template);

/* Prints @heading, and @row for each item of the list or object at @path. If the rows print
 * nothing, neither does the heading. */
void sim_fill_each(GString *out, const cJSON *json, const char *path, const char *heading,
                   const char *row);

/* The same for at most @n_most items. */
void sim_fill_first(GString *out, const cJSON *json, const char *path, guint n_most,
                    const char *heading, const char *row);

/* A number as a field with @format prints it. */
SimText sim_format_as(const char *format, double value);
