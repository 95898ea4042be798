/* Tables of keys. One row drives a key's parsing, its limits, its help and its errors. */
#pragma once

#include "core/job/settings.h"
#include "core/units.h"

enum { SIM_KEY_TRUE = -1 };

typedef enum {
    SIM_KEY_COUNT,         /* gint64 */
    SIM_KEY_NUMBER,        /* double, in the row's unit */
    SIM_KEY_FLAG,          /* gboolean */
    SIM_KEY_FLAG_OR_COUNT, /* gint64: false is 0, true is SIM_KEY_TRUE */
    SIM_KEY_CHOICE,        /* an enum: the index in the row's choices */
    SIM_KEY_CHOICE_SET,    /* guint: bit i for choice i */
    SIM_KEY_TEXT,          /* const char *, interned */
    SIM_KEY_COUNT_LIST,    /* GArray * of gint64, which the target owns */
    SIM_KEY_FREE_FORM, /* no field: a list, or any keys below this one, read from the settings */
} SimKeyType;

typedef struct {
    const char *name; /* NULL ends a table */
    SimKeyType type;
    gsize offset; /* of the field that it fills */
    const char *help;
    double min, max;
    SimUnit unit;
    const char *const *choices;
    const char *fallback; /* the value when absent, as typed after --set */
    gboolean is_required;
} SimKey;

/* Fills @target from the settings named @prefix + a row's name. A field whose key is absent and
 * has no fallback is left as it is. */
gboolean sim_keys_read(const SimKey *keys, const SimSettings *settings, const char *prefix,
                       gpointer target, GError **error);

/* Appends each row's full name to @names, interned. */
void sim_keys_list(const SimKey *keys, const char *prefix, GPtrArray *names);

/* Refuses the first setting that is not among @names, suggesting the closest. */
gboolean sim_keys_check_known(const SimSettings *settings, const GPtrArray *names, GError **error);

/* A value as typed on a command line: JSON, or else a bare word. The caller frees it. */
cJSON *sim_parse_bare_value(const char *text);
