/* Checks another program's keys against the tables of its format, and translates them into ours. */
#pragma once

#include "input/formats/reader.h"

/* Whether @name matches one of the glob @patterns, which lie between spaces. */
gboolean sim_list_has(const char *patterns, const char *name);

/* The text after "=" in the first of them that matches @name: "" if it has none, NULL if none
 * matches. The caller frees it. */
char *sim_list_look_up(const char *patterns, const char *name);

/* The modelled key called @name, or the first in that section, or NULL. */
const SimTheirKey *sim_format_find(const SimFormat *format, const char *name);

/* Whether that finds @name, or one of the other tables has it. */
gboolean sim_format_knows(const SimFormat *format, const char *name);

/* Checks each value by its type, and notes the keys that are not modelled or not known. */
void sim_format_check(SimReader *reader);

/* Translates the keys that need no code. */
void sim_format_map(SimReader *reader);
void sim_format_map_key(SimReader *reader, const SimTheirKey *key);
