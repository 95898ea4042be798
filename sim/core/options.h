/* The options of a command, as a table. It drives parsing, for the program and the library, and the
 * program's help, man page and completion. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;
    const char *usage; /* of its value, such as "N"; NULL for a flag */
    const char *help;

    /* Where the value goes: one of these four. Without the option, it stays as it is. */
    gboolean *flag;
    const char **text;
    char ***list;  /* for an option that may repeat */
    gint64 *count; /* from @min to @max */
    gint64 min, max;

    char letter; /* of its short form, or 0 */

    /* What was typed. Texts and lists are only lent from here. */
    char *typed, **all_typed;
} SimOption;

/* An empty array of SimOption. The caller frees it, once it is done with the values. */
GArray *sim_options_new(void);

/* @table ends with an option that has no name, and may be NULL. */
void sim_options_add(GArray *options, const SimOption *table);

/* Takes @options out of *@words, whose first is the program's name. @remedy ends the message about
 * words that @context cannot parse. */
gboolean sim_options_parse(GArray *options, GOptionContext *context, GStrv *words,
                           const char *remedy, GError **error);

static inline gboolean sim_option_is_given(const SimOption *option)
{
    return option->flag != NULL ? *option->flag
                                : option->typed != NULL || option->all_typed != NULL;
}
