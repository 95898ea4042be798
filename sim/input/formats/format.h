/* Checks another program's keys against the tables of its format, and translates them into ours. */
#pragma once

#include "input/formats/reader.h"

/* @patterns are globs between spaces, each of which may end in "=text". Gives the text of the first
 * that matches @name, interned: "" if it has none, and NULL if none matches. */
const char *sim_list_look_up(const char *patterns, const char *name);
gboolean sim_list_has(const char *patterns, const char *name);

/* The modelled key called @name, or the first in that section, or NULL. */
const SimTheirKey *sim_format_find(const SimFormat *format, const char *name);

/* Whether that finds @name, or one of the other tables has it. */
gboolean sim_format_knows(const SimFormat *format, const char *name);

/* Checks each value by its type, notes the keys that are not modelled or not known, and adds the
 * format's defaults. */
void sim_format_check(SimReader *reader);

/* Translates the keys that need no code. */
void sim_format_map(SimReader *reader);
void sim_format_map_base(SimReader *reader, const SimFormat *base);
void sim_format_map_key(SimReader *reader, const SimTheirKey *key);
