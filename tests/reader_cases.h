/* Other programs' files, and what each must come to. */
#pragma once

#include <glib.h>

typedef struct {
    const char *text;  /* of the file "job"; in JSON, single quotes stand for double ones */
    const char *words; /* the command line */

    /* Between bars: KEY=VALUE in the resolved workload, KEY= for one that is absent, ~ and a part
     * of a note, or ! and a part of the refusal. A case with no ~ has no note on the file. */
    const char *expected;
} ReaderCase;

extern const ReaderCase reader_cases[];
extern const int n_reader_cases;

/* Likewise, but a case with no ~ may have notes, and only no warning. */
extern const ReaderCase recipe_cases[];
extern const int n_recipe_cases;

typedef struct {
    const char *text, *words;
    const char *change;   /* KEY=VALUE of ours */
    const char *expected; /* "FILE KEY: VALUE, OTHERS", or NULL */
} EditCase;

extern const EditCase edit_cases[];
extern const int n_edit_cases;
