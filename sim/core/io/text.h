/* Makes users' text safe for a terminal or a document. */
#pragma once

#include <glib.h>

/* @text as valid UTF-8, with each control character spelt as in JSON: \u001b. Those in @spared
 * stay. @length may be -1. The caller frees it. */
char *sim_text_escape(const char *text, gssize length, const char *spared);

/* The same for a name, which keeps to one line. */
static inline char *sim_text_escape_name(const char *name)
{
    return sim_text_escape(name, -1, "");
}

/* Turns the tabs and line breaks of @text into spaces, in place, and returns it. */
static inline char *sim_text_join_lines(char *text)
{
    return g_strdelimit(text, "\t\n", ' ');
}
